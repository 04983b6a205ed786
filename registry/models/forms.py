"""Sorting TensorFlow nodes into forms, so that a graph of any size needs only a few hundred lookups."""

from typing import Any

from ..convert import value_from_proto
from ..lookup import LABEL
from ..proto import pb
from .model import LOWERED, MUST_COMPILE, Form

_TELLING = (LABEL, MUST_COMPILE, LOWERED)  # of the attrs that start with `_`, which no op declares
# Free text that differs from node to node and that no build constrains.
_NAMES = {"shared_name", "debug_name", "var_name", "frame_name", "tensor_array_name", "tensor_name"}
_NAMES |= {"message", "template", "pattern", "token"}
_REMEMBERED_BYTES = 2000


class _AttrNumbers(dict[bytes, int]):
    """Numbers serialized attrs. Those that cannot change a verdict are 0, and those that act alike share one."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {None: 0}
        self.colocations: set[bytes] = set()

    def _essence(self, name: str, stored: pb.AttrValue) -> Any:
        field = stored.WhichOneof("value")
        if name == "_class":
            self.colocations.update(stored.list.s[:])
            return None
        if name.startswith("_") and name not in _TELLING and field != "func":
            return None
        if field == "tensor":
            return name, field, stored.tensor.dtype
        if field in ("shape", "f") or (field == "s" and name in _NAMES):
            return name, field
        value = value_from_proto(stored)
        return (name, value.type, len(value.elements)) if value.kind in ("shape", "float") else (name, value)

    def __missing__(self, data: bytes) -> int:
        attr = pb.AttrEntry.FromString(data)
        number = self._numbers.setdefault(self._essence(attr.key, attr.value), len(self._numbers))
        if len(data) <= _REMEMBERED_BYTES:
            self[data] = number
        return number


class Forms:
    def __init__(self) -> None:
        numbers = _AttrNumbers()
        self._number, self.colocations = numbers.__getitem__, numbers.colocations
        self._as_stored: dict[tuple[Any, ...], Form] = {}
        self._in_any_order: dict[tuple[Any, ...], Form] = {}

    def of(self, node: pb.NodeOutline) -> Form:
        key = (node.op, node.device, *map(self._number, node.attr[:]))
        return self._as_stored.get(key) or self._add(key, node)

    def _add(self, key: tuple[Any, ...], node: pb.NodeOutline) -> Form:
        op, device, *numbers = key
        unordered = (op, device, *sorted(filter(None, numbers)))
        if unordered not in self._in_any_order:
            entries = [pb.AttrEntry.FromString(data) for data, number in zip(node.attr, numbers) if number]
            attrs = {entry.key: value_from_proto(entry.value) for entry in entries}
            self._in_any_order[unordered] = Form(op, device, dict(sorted(attrs.items())))
        self._as_stored[key] = self._in_any_order[unordered]
        return self._as_stored[key]
