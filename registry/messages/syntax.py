"""The pieces that TensorFlow's messages are made of: nodes, attrs, kernel lists and op definitions.

Patterns are written with spaces, to be read, and matched without them. `~` skips a line break with whatever a
logger put there.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from .. import dtypes
from ..errors import KexploreError
from ..ops import Attr, Constraint, Kernel
from ..parse import to_value
from ..values import AttrValue, list_of
from .undress import Stretch

OP = r"[\w>]{1,120}+"
NODE = r"[\w./>-]{1,1000}+"
DEVICE = r"XLA_[CGT]PU_JIT|XLA_[CG]PU|TPU_SYSTEM|[CGTXN]PU|DML|SYCL"
ELIDED = "..."

_SPELLINGS = sorted({*dtypes.ALL, "half", "float", "double"}, key=len, reverse=True)
DTYPE = f"(?:{'|'.join(_SPELLINGS)})"
STRING = r'"(?:[^"\\]|\\.){0,2000}+"'
_FLAT = rf'(?:[^][""]|{STRING})'
_LIST = rf"\[(?:{_FLAT}|\[(?:{_FLAT}|\[{_FLAT}*+\])*+\])*+\]"
_VALUE = (
    rf"(?:{STRING} | DT_{DTYPE.upper()}(?:_REF)? | true | false | -?\d++(?:\.\d++)?+(?:e[-+]?\d++)?+(?!\Z) | {_LIST}"
    rf"| (?:Tensor)?<[^>]{{0,2000}}+>+ | (?!DT_|\d)[\w$<>-]++(?:{_LIST})?)(?:\{{attr_hash=\d++\}})?"
)
_KERNEL = r"device='(\w++)' ((?:; (?:label='[^']{0,200}' | \w{1,80}in \[[^][]{0,2000}+\] (?:\{attr_hash=\d+\})?))*+)"
_AFTER_KERNELS = r"\[\[ | \[Op: | \)\{*node | === Source | Caused by op"

RawAttrs = tuple[tuple[str, str], ...]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", "").replace("~", ".{0,250}?"))


class Listed(NamedTuple):
    """The kernels that a message lists. Unless something that ends a list follows, the paste may have lost some."""

    kernels: tuple[Kernel, ...]
    closed: bool


class Cursor:
    """A place in one message, which starts after its opening words and ends no later than their next use."""

    def __init__(self, stretch: Stretch, before: str, text: str) -> None:
        self.stretch, self.before, self.text = stretch, before, text
        self.position = 0

    def peek(self, pattern: str) -> re.Match[str] | None:
        return compiled(pattern).match(self.text, self.position)

    def take(self, pattern: str) -> re.Match[str] | None:
        match = self.peek(pattern)
        self.position = match.end() if match else self.position
        return match

    def word(self, pattern: str) -> str:
        """The first group of `pattern`, or nothing."""
        match = self.take(pattern)
        return match[1] or "" if match else ""

    def behind(self, pattern: str) -> str:
        """The first group of the last match in the text before the message."""
        return next(reversed(compiled(pattern).findall(self.before)), "")

    def node(self) -> str:
        """`{{node a/b}}`, `node a/b (defined at f.py:7)` or `a/b`."""
        match = self.take(rf"\{{\{{node ({NODE})\}}\}} | node ({NODE}) ~\(defined at .{{0,500}}?:\d+\) | ({NODE})(?==)")
        return match[match.lastindex or 0] if match else ""

    def attrs(self) -> RawAttrs:
        """`a=1, b="x"`."""
        found = {}
        while match := self.take(rf"(\w{{1,80}}+) = ({_VALUE})"):
            text = self.stretch.spaced_strings.get(match[0], match[0]) if match[2][0] == '"' else match[0]
            found[match[1]] = text.partition("=")[2]
            if not self.take(","):
                break
        # The other private attrs say where a node came from, and play no part in lookup.
        return tuple(sorted(item for item in found.items() if item[0][0] != "_" or item[0] == "_kernel"))

    def call(self) -> tuple[str, RawAttrs]:
        """`= Op[attrs](inputs)`, which follows a node's name."""
        op = self.word(rf"= ({OP}) \[")
        attrs = self.attrs() if op else ()
        self.take(r"\] (?:\([^()]*+\))?")
        return op, attrs

    def trailer(self) -> tuple[str, str, RawAttrs]:
        """The node in the `[[...]]` that ends a message. Until 1.12 its op and attrs are there too."""
        if not self.take(r"~ \[\[ (?:Node:)?"):
            return "", "", ()
        return self.node() or self.word(rf"({NODE}) \]\]"), *self.call()

    def eager_op(self) -> str:
        match = self.peek(rf"~ \[Op: (?!__inference)({OP}) \]")
        return match[1] if match else ""

    def kernels(self) -> Listed:
        if self.take("~ <no registered kernels"):
            return Listed((), True)
        skipped = rf"(?:(?!{_AFTER_KERNELS} | egistered).){{0,250}}?"
        text = self.word(rf"((?:{skipped} {_KERNEL})*+)")
        kernels, has_gaps = _read_kernels(text)
        if self.peek(";"):
            return Listed(kernels[:-1], False)
        end = self.peek(rf"\) | {skipped} (?:{_AFTER_KERNELS})")
        return Listed(kernels, bool(end) and not has_gaps and not _is_gap(end[0]))

    def definition(self) -> tuple[str, tuple[Attr, ...] | None]:
        """`Op<name=...>` as the op and its attrs; None for those if the text stops short of them all."""
        op = self.word(rf"~ Op<name= ({OP}) ;")
        attrs = []
        if not op or not self.take(r"signature= [\w:,*()>-]*+"):
            return op, None
        pattern = (
            rf";attr= (\w++) : (list\(\w++\) | string|int|float|bool|type|shape|tensor|func) (?:,default={_VALUE})?"
        )
        while match := self.take(pattern):
            minimum, allowed = self.word(r",min= (-?\d{1,18})"), self.word(rf",allowed= ({_LIST})")
            values = list_of(*read_elements(allowed)) if allowed else None
            attrs.append(Attr(match[1], match[2], allowed=values, minimum=int(minimum) if minimum else None))
        closed = (
            self.take(r"(?:; \w++=true)*+ (?:> | (?=;NodeDef | This may | \[Op:))")
            or self.text[: self.position][-1] == ">"
        )
        return op, tuple(attrs) if closed else None


def _is_gap(text: str) -> bool:
    """Whether text between two lines says that some were left out."""
    return bool(compiled(r"\.\.\. | truncated | omitted | identical \d | device=' | in\[DT_").search(text))


def read_elements(text: str) -> tuple[str, tuple[object, ...]]:
    """The kind and values of `DT_HALF, DT_FLOAT` or `"SAME", "VALID"`. A long list has ELIDED in its middle."""
    items = compiled(rf"{STRING} | [\w.-]++").findall(text)
    if all(item[0] == '"' for item in items):
        return "string", tuple(item[1:-1].encode() for item in items)
    if all(item in ("true", "false") for item in items):
        return "bool", tuple(item == "true" for item in items)
    if all(compiled(r"-?\d{1,18}").fullmatch(item) for item in items):
        return "int", tuple(map(int, items))
    return "type", tuple(dtypes.find_dtype(item) or item for item in items)


@lru_cache(maxsize=64)
def _read_kernels(text: str) -> tuple[tuple[Kernel, ...], bool]:
    kernels = []
    for device, rest in compiled(_KERNEL).findall(text):
        label = compiled("label='([^']*)'").search(rest)
        found = compiled(r"; (\w{1,80})in \[([^]]*)\]").findall(rest)
        constraints = tuple(Constraint(name, *read_elements(values)) for name, values in found)
        kernels.append(Kernel("", device, constraints, label=label[1] if label else ""))
    return tuple(kernels), _is_gap(compiled(_KERNEL).sub("", text))


def _typed(name: str, text: str, attr: Attr | None) -> AttrValue:
    if text.startswith('"'):
        # C escapes, as TensorFlow writes them; a JSON string doubles their backslashes.
        escaped = text[1:-1].replace("\\\\", "\\") if text.startswith('"\\\\') else text[1:-1]
        if not compiled(r"(?:[^\\] | \\[nrt\\'\"] | \\[0-3][0-7]{2})*+").fullmatch(escaped):
            return AttrValue("string", escaped.encode())
        return AttrValue("string", escaped.encode().decode("unicode_escape").encode("latin-1"))
    if tensor := compiled(rf"Tensor<type: ({DTYPE}) shape: (\[[\d,?]*\])").match(text):
        return to_value(name, tensor[1] + tensor[2], Attr(name, "tensor"))
    if ELIDED in text:
        raise KexploreError(f"only a part of {name} is shown")
    return to_value(name, text.partition("[")[0] if attr and attr.type == "func" else text, attr)


def read_attrs(raw: Iterable[tuple[str, str]], declared: Mapping[str, Attr]) -> dict[str, AttrValue]:
    """Values in the order of the op's definition. One that the message shows only in part is left out."""
    attrs = {}
    for name, text in raw:
        with suppress(KexploreError):
            attrs[name] = _typed(name, text, declared.get(name))
    return {name: attrs[name] for name in (*declared, *attrs) if name in attrs}
