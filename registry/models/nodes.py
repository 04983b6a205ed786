"""One node's attrs, with their metadata and a glimpse of each tensor."""

import json
import math
import struct
from typing import Any, NamedTuple

from ..convert import attrs_from_proto, shape_from_proto
from ..dtypes import dtype_name
from ..errors import KexploreError
from ..lookup import Attrs
from ..ops import Op
from ..parse import to_value
from ..proto import pb
from ..spelling import shorten
from ..target import Target
from ..values import AttrMetadata, AttrValue, element_json, element_text
from .model import MXNET, Model, Node
from .reader import require_match

_SHOWN = 8
# A dtype's struct code in `tensor_content`, and the field that holds its elements otherwise.
_STORAGE = {
    "float32": ("f", "float_val"), "float64": ("d", "double_val"), "bool": ("?", "bool_val"),
    "float16": ("H", "half_val"), "bfloat16": ("H", "half_val"), "string": ("", "string_val"),
    "complex64": ("f", "scomplex_val"), "complex128": ("d", "dcomplex_val"),
    "int8": ("b", "int_val"), "int16": ("h", "int_val"), "int32": ("i", "int_val"), "int64": ("q", "int64_val"),
    "uint8": ("B", "int_val"), "uint16": ("H", "int_val"), "uint32": ("I", "uint32_val"), "uint64": ("Q", "uint64_val"),
}  # fmt: skip


class NodeAttr(NamedTuple):
    name: str
    value: AttrValue
    metadata: AttrMetadata
    is_default: bool = False  # not in the file; filled in from the op's definition
    preview: str = ""  # a tensor's first elements

    def to_json(self) -> dict[str, Any]:
        extra = {"preview": self.preview} if self.preview else {}
        return {**self.metadata._asdict(), "value": self.value.to_json(), "is_default": self.is_default, **extra}


class NodeView(NamedTuple):
    node: Node
    target: Target
    attrs: tuple[NodeAttr, ...]

    def to_json(self) -> dict[str, Any]:
        node = self.node
        return {
            "target": self.target.name,
            "node": node.name,
            "function": node.function or None,
            "op": node.op,
            "device": node.device,
            "inputs": node.inputs,
            "attrs": {attr.name: attr.to_json() for attr in self.attrs},
        }


def _first_elements(tensor: pb.TensorProto, dtype: str, count: int) -> list[Any]:
    code, field = _STORAGE[dtype]
    parts = 2 if dtype.startswith("complex") else 1
    if code and (content := tensor.tensor_content):
        items = list(struct.unpack_from(f"<{count * parts}{code}", content))
    else:
        # The last element given stands for all the rest, and none at all means zeros.
        items = getattr(tensor, field)[: count * parts]
        zero = {"string": b"", "bool": False}.get(dtype, 0.0 if code in "fd" else 0)
        items += (items[-parts:] or [zero] * parts) * (count - len(items) // parts)
    if dtype == "float16":
        return [struct.unpack("<e", struct.pack("<H", bits & 0xFFFF))[0] for bits in items]
    if dtype == "bfloat16":
        return [struct.unpack("<f", struct.pack("<I", (bits & 0xFFFF) << 16))[0] for bits in items]
    if parts == 2:
        items = [float(element_json("float", part)) for part in items]
        return [complex(real, imaginary) for real, imaginary in zip(items[::2], items[1::2])]
    return items


def _element_text(element: Any, dtype: str) -> str:
    if isinstance(element, bytes):
        return shorten(element_text("string", element[:200]), 40)
    if isinstance(element, bool):
        return json.dumps(element)
    return element_text("float", element) if isinstance(element, float) and dtype != "float64" else str(element)


def preview(tensor: pb.TensorProto) -> str:
    """The first few elements, flattened. Nothing is built at the tensor's full size."""
    dtype, shape = dtype_name(tensor.dtype).removeprefix("q"), shape_from_proto(tensor.tensor_shape)
    if dtype not in _STORAGE or shape is None or min(shape, default=0) < 0:
        return ""
    size = math.prod(sorted(shape, key=lambda length: length == 1)[:64]) if all(shape) else 0
    if dtype == "string" and tensor.tensor_content:
        return "(packed strings)"
    try:
        texts = [_element_text(element, dtype) for element in _first_elements(tensor, dtype, min(size, _SHOWN))]
    except struct.error:
        return "(fewer bytes than the shape needs)"
    return f"[{', '.join(texts + ['…'] * (size > _SHOWN))}]" if shape else texts[0]


def typed_parameters(op: Op | None, texts: Attrs) -> dict[str, AttrValue]:
    """MXNet stores every parameter as text. Text that does not parse stays text, for validation to refuse."""
    typed = dict(texts)
    for name, attr in op.attrs.items() if op else ():
        if name in texts:
            try:
                typed[name] = to_value(name, texts[name].value.decode(), attr)
            except KexploreError:
                continue
    return typed


def inspect_node(model: Model, node: Node, target: Target) -> NodeView:
    """The node's attrs in name order, with the defaults that `target` would fill in."""
    require_match(model, target)
    op = target.untrimmed.ops.get(node.op) if node.form.role == "op" else None
    if node.op in model.functions:
        op = model.functions[node.op].signature
    op = op or model.producer_op(node.op) or Op(node.op)
    stored = model.node_def(node)
    given = attrs_from_proto(stored.attr) if stored else node.form.attrs
    if model.kind == MXNET:
        given = typed_parameters(op, given)
    attrs = []
    for name, value in sorted({**op.defaults, **given}.items()):
        tensors = []
        if stored and value.kind == "tensor" and name in given:
            tensors = stored.attr[name].list.tensor[:_SHOWN] if value.is_list else [stored.attr[name].tensor]
        glimpse = ", ".join(filter(None, map(preview, tensors)))
        attrs.append(NodeAttr(name, value, op.metadata(name, value), name not in given, glimpse))
    return NodeView(node, target, tuple(attrs))
