"""Between protobuf messages and the registry's own values."""

from collections.abc import Iterable, Mapping
from typing import Any

from .dtypes import dtype_name, dtype_number
from .ops import Arg, Attr, Constraint, Deprecation, Kernel, Op
from .proto import pb
from .values import EMPTY_LIST, NOTHING, AttrValue, Func, Shape, Tensor

# In TensorFlow's order: when a list fills several fields, the first decides.
_KINDS = {"s": "string", "i": "int", "f": "float", "b": "bool", "type": "type", "shape": "shape", "tensor": "tensor"}
_KINDS["func"] = "func"
_FIELDS = {kind: field for field, kind in _KINDS.items()}
_FLAGS = ("is_stateful", "is_commutative", "is_aggregate", "allows_uninitialized_input", "is_distributed_communication")


def shape_from_proto(shape: pb.TensorShapeProto) -> Shape:
    return None if shape.unknown_rank else tuple(dim.size for dim in shape.dim)


def _element(field: str, item: Any, contents: bool) -> Any:
    match field:
        case "type":
            return dtype_name(item)
        case "shape":
            return shape_from_proto(item)
        case "tensor":
            data = item.SerializeToString(deterministic=True) if contents else b""
            return Tensor(dtype_name(item.dtype), shape_from_proto(item.tensor_shape), data)
        case "func":
            return Func(item.name, tuple(sorted(attrs_from_proto(item.attr, contents).items())))
    return item


def value_from_proto(value: pb.AttrValue, contents: bool = False) -> AttrValue:
    """Tensors can be huge, so their elements are copied only with `contents`."""
    field = value.WhichOneof("value")
    if field is None:
        return NOTHING
    if field != "list":
        return AttrValue(_KINDS.get(field, "placeholder"), _element(field, getattr(value, field), contents))
    for field, kind in _KINDS.items():
        if items := getattr(value.list, field):
            return AttrValue(kind, tuple(_element(field, item, contents) for item in items), True)
    return EMPTY_LIST


def attrs_from_proto(attrs: Mapping[str, pb.AttrValue], contents: bool = False) -> dict[str, AttrValue]:
    return {name: value_from_proto(attrs[name], contents) for name in attrs}


def _element_proto(kind: str, element: Any) -> Any:
    match kind:
        case "type":
            return dtype_number(element)
        case "shape":
            dims = [pb.TensorShapeProto.Dim(size=size) for size in element or ()]
            return pb.TensorShapeProto(dim=dims, unknown_rank=element is None)
        case "tensor":
            if element.proto:
                return pb.TensorProto.FromString(element.proto)
            dtype: Any = dtype_number(element.dtype)
            return pb.TensorProto(dtype=dtype, tensor_shape=_element_proto("shape", element.shape))
        case "func":
            return pb.NameAttrList(name=element.name, attr={k: value_to_proto(v) for k, v in element.attrs})
    return element


def value_to_proto(value: AttrValue) -> pb.AttrValue:
    field = _FIELDS.get(value.kind, value.kind)
    items = [_element_proto(value.kind, element) for element in value.elements]
    if value.is_list:
        return pb.AttrValue(list=pb.AttrValue.ListValue(**({field: items} if items else {})))
    return pb.AttrValue(**({field: items[0]} if items else {}))


def node_proto(op: str, device: str, attrs: Mapping[str, AttrValue]) -> pb.NodeDef:
    protos = {name: value_to_proto(value) for name, value in attrs.items()}
    return pb.NodeDef(name="node", op=op, device=f"/device:{device}:0", attr=protos)


def _arg(arg: pb.OpDef.ArgDef) -> Arg:
    dtype = dtype_name(arg.type) if arg.type else ""
    return Arg(arg.name, dtype, arg.type_attr, arg.number_attr, arg.type_list_attr, arg.is_ref, False, arg.description)


def _attr(attr: pb.OpDef.AttrDef) -> Attr:
    return Attr(
        attr.name,
        attr.type,
        default=value_from_proto(attr.default_value, contents=True) if attr.HasField("default_value") else None,
        allowed=value_from_proto(attr.allowed_values) if attr.HasField("allowed_values") else None,
        minimum=attr.minimum if attr.has_minimum else None,
        description=attr.description,
    )


def op_from_proto(op: pb.OpDef) -> Op:
    removed = op.deprecation
    return Op(
        op.name,
        inputs=tuple(map(_arg, op.input_arg)),
        outputs=tuple(map(_arg, op.output_arg)),
        attr_list=tuple(map(_attr, op.attr)),
        flags=tuple(flag.removeprefix("is_") for flag in _FLAGS if getattr(op, flag)),
        deprecation=Deprecation(removed.version, removed.explanation) if op.HasField("deprecation") else None,
        summary=op.summary,
        description=op.description,
    )


def kernel_from_proto(kernel: pb.KernelDef, class_name: str = "") -> Kernel:
    allowed = [(constraint.name, value_from_proto(constraint.allowed_values)) for constraint in kernel.constraint]
    constraints = tuple(Constraint(name, value.kind, value.elements) for name, value in allowed)
    host_memory = tuple(kernel.host_memory_arg)
    return Kernel(kernel.op, kernel.device_type, constraints, host_memory, kernel.label, kernel.priority, class_name)


def kernel_list_proto(kernels: Iterable[Kernel]) -> pb.KernelList:
    result = pb.KernelList()
    for kernel in kernels:
        proto = result.kernel.add(op=kernel.op, device_type=kernel.device, label=kernel.label, priority=kernel.priority)
        proto.host_memory_arg.extend(kernel.host_memory)
        for attr, kind, values in kernel.constraints:
            proto.constraint.add(name=attr, allowed_values=value_to_proto(AttrValue(kind, values, True)))
    return result
