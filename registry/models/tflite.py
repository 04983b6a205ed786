"""TFLite files: their operators, and the NodeDef inside each Flex one.

The flatbuffers package would load NumPy and trusts its offsets, so the few tables needed are read here.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import KexploreError
from ..proto import UNPARSABLE, pb
from .forms import Forms
from .model import TFLITE, Form, Model, Node, Scope
from .tflite_builtins import BUILTINS

_CUSTOM = BUILTINS.index("CUSTOM")


class _File:
    def __init__(self, data: bytes) -> None:
        self.data = data
        # Offsets may point at one object many times over, so a small file could otherwise cost any amount of work.
        self._budget = 8 * len(data) + (1 << 16)

    def take(self, start: int, size: int) -> bytes:
        self._budget -= size
        if start < 0 or start + size > len(self.data) or self._budget < 0:
            raise ValueError("offset out of range")
        return self.data[start : start + size]

    def number(self, start: int, size: int = 4, signed: bool = False) -> int:
        if not 0 <= start <= len(self.data) - size:
            raise ValueError("offset out of range")
        return int.from_bytes(self.data[start : start + size], "little", signed=signed)


class _Table(NamedTuple):
    file: _File
    start: int

    def _field(self, slot: int) -> int | None:
        layout = self.start - self.file.number(self.start, signed=True)
        entry = 4 + 2 * slot
        offset = self.file.number(layout + entry, 2) if entry < self.file.number(layout, 2) else 0
        return self.start + offset if offset else None

    def number(self, slot: int, size: int = 4) -> int:
        field = self._field(slot)
        return 0 if field is None else self.file.number(field, size)

    def _vector(self, slot: int, width: int) -> tuple[int, bytes]:
        if (field := self._field(slot)) is None:
            return 0, b""
        start = field + self.file.number(field)
        return start + 4, self.file.take(start + 4, width * self.file.number(start))

    def blob(self, slot: int) -> bytes:
        return self._vector(slot, 1)[1]

    def text(self, slot: int) -> str:
        return self.blob(slot).decode("utf-8", "replace")

    def ints(self, slot: int) -> list[int]:
        return [number for (number,) in struct.iter_unpack("<i", self._vector(slot, 4)[1])]

    def tables(self, slot: int) -> Iterator["_Table"]:
        start, offsets = self._vector(slot, 4)
        for number, (offset,) in enumerate(struct.iter_unpack("<I", offsets)):
            yield _Table(self.file, start + 4 * number + offset)


def _flex_node(options: bytes) -> bytes:
    """The second string of a FlexBuffer vector; the first is the op's name."""
    buffer = _File(options)
    root_width, width = options[-1], 1 << (options[-2] & 3)
    root = len(options) - 2 - root_width
    vector = root - buffer.number(root, root_width)
    count = buffer.number(vector - width, width)
    if count < 2:
        raise ValueError("no NodeDef")
    length_width = 1 << (buffer.number(vector + count * width + 1, 1) & 3)
    string = vector + width - buffer.number(vector + width, width)
    return buffer.take(string, buffer.number(string - length_width, length_width))


class _LiteModel(Model):
    stored: dict[Node, bytes]

    def node_def(self, node: Node) -> pb.NodeDef | None:
        try:
            return pb.NodeDef.FromString(self.stored[node]) if node in self.stored else None
        except UNPARSABLE:
            raise KexploreError(f"{self.path} is damaged: part of it does not parse") from None


def _operator_code(code: _Table) -> Form:
    # Older files have only the one-byte field, and newer ones cap it at 127.
    number = max(code.number(0, 1), code.number(3))
    if number != _CUSTOM:
        return Form(BUILTINS[number] if number < len(BUILTINS) else f"BUILTIN_{number}", role="builtin")
    name = code.text(1)
    return Form(name[4:]) if name.startswith("Flex") and name[4:] else Form(name or "CUSTOM", role="custom")


def _read(path: str, file: _File) -> Model:
    root = _Table(file, file.number(0))
    codes = [_operator_code(code) for code in root.tables(1)]
    forms, scopes, stored = Forms(), {}, {}
    for number, subgraph in enumerate(root.tables(2)):
        title = subgraph.text(4)
        scope = Scope("" if number == 0 else title if title not in scopes else f"subgraph_{number}")
        scopes[scope.name] = scope
        tensors = [tensor.text(3) or f"tensor_{index}" for index, tensor in enumerate(subgraph.tables(0))]
        taken = set()
        for position, operator in enumerate(subgraph.tables(3)):
            form = codes[operator.number(0)]
            if form.role == "op":
                options = operator.blob(5) or file.take(operator.number(9, 8), operator.number(10, 8))
                data = stored[Node(scope, position)] = _flex_node(options) if options else b""
                node = pb.NodeOutline.FromString(data)
                node.op, node.device = node.op or form.op, ""
                form = forms.of(node)
            # Operators have no names, so each goes by its first result.
            inputs, outputs = ([tensors[index] for index in operator.ints(slot) if index >= 0] for slot in (1, 2))
            name = outputs[0] if outputs and outputs[0] not in taken else f"{form.op}#{position}"
            taken.add(name)
            scope.add(name, form, inputs)
    model = _LiteModel(path, TFLITE, tuple(scopes.values()))
    model.stored = stored
    return model


def read_tflite(path: str, data: bytes) -> Model:
    try:
        return _read(path, _File(data))
    except (ValueError, IndexError, *UNPARSABLE):
        raise KexploreError(f"{path} is a TFLite model, but truncated or damaged") from None
