"""Attr values and their metadata. Values are hashable, so equal nodes can share one lookup."""

import json
import math
import struct
from typing import Any, NamedTuple

Shape = tuple[int, ...] | None
"""None is an unknown rank, and -1 an unknown dimension."""


class Tensor(NamedTuple):
    dtype: str
    shape: Shape
    proto: bytes = b""  # the serialized TensorProto; empty where only dtype and shape matter


class Func(NamedTuple):
    name: str
    attrs: tuple[tuple[str, "AttrValue"], ...] = ()


class AttrMetadata(NamedTuple):
    """What `TF_OperationGetAttrMetadata` reports. -1 means that a size does not apply."""

    is_list: bool
    list_size: int
    type: str | None
    total_size: int


class AttrValue(NamedTuple):
    """One attr's value. For a list, `value` is a tuple of elements.

    | kind | element |
    | string | bytes |
    | int, float, bool | the Python type |
    | type | a dtype name |
    | shape, tensor, func | Shape, Tensor, Func |
    | placeholder | the name of the calling node's attr |
    | none | nothing is set, or the list is empty |
    """

    kind: str
    value: Any
    is_list: bool = False

    @property
    def elements(self) -> tuple[Any, ...]:
        if self.is_list:
            return self.value
        return () if self.kind == "none" else (self.value,)

    @property
    def type(self) -> str:
        """The type as an op definition writes it: `int` or `list(int)`."""
        return f"list({self.kind})" if self.is_list else self.kind

    def metadata(self, declared_kind: str | None = None) -> AttrMetadata:
        """An empty list has no kind of its own, so it takes `declared_kind` from the op definition."""
        kind = self.kind if self.kind != "none" else declared_kind if self.is_list else None
        total = -1
        if self.kind == "string":
            total = sum(map(len, self.elements))
        elif self.kind == "shape" and self.value is not None:
            total = sum(len(shape or ()) for shape in self.elements)
        return AttrMetadata(self.is_list, len(self.elements) if self.is_list else -1, kind, total)

    def to_json(self) -> Any:
        items = [element_json(self.kind, element) for element in self.elements]
        return items if self.is_list else items[0] if items else None

    def __str__(self) -> str:
        text = ", ".join(element_text(self.kind, element) for element in self.elements)
        return f"[{text}]" if self.is_list else text or "None"


NOTHING = AttrValue("none", None)
EMPTY_LIST = AttrValue("none", (), True)


def list_of(kind: str, elements: Any) -> AttrValue:
    items = tuple(elements)
    return AttrValue(kind, items, True) if items else EMPTY_LIST


def shape_text(shape: Shape) -> str:
    return "<unknown>" if shape is None else f"[{','.join('?' if size < 0 else str(size) for size in shape)}]"


def _short_float(number: float) -> float:
    """Attrs are float32, whose 0.2 would otherwise print as 0.20000000298023224."""
    if math.isfinite(number) and abs(number) < 3.4e38:
        for digits in range(1, 10):
            short = float(f"{number:.{digits}g}")
            if struct.unpack("f", struct.pack("f", short))[0] == number:
                return short
    return number


def element_json(kind: str, element: Any) -> Any:
    match kind:
        case "string":
            return element.decode("utf-8", "backslashreplace")
        case "float":  # JSON has no NaN or infinity
            return _short_float(element) if math.isfinite(element) else str(element)
        case "shape":
            return None if element is None else list(element)
        case "tensor":
            return {"dtype": element.dtype, "shape": element_json("shape", element.shape)}
        case "func":
            return {"name": element.name, "attrs": {name: value.to_json() for name, value in element.attrs}}
        case "placeholder":
            return f"${element}"
    return element


def element_text(kind: str, element: Any) -> str:
    match kind:
        case "string" | "bool":
            return json.dumps(element_json(kind, element), ensure_ascii=False)
        case "shape":
            return shape_text(element)
        case "tensor":
            return element.dtype + shape_text(element.shape)
        case "func":
            attrs = ", ".join(f"{name}={value}" for name, value in element.attrs)
            return f"{element.name}[{attrs}]" if attrs else element.name
    return str(element_json(kind, element))
