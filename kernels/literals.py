"""Tensors typed as text: `[[1,2],[3,4]]`, `uint8([1,2])`, `float32[2,3]` (seeded random) and `@file.npy`."""

import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..registry import KexploreError, limits
from ..registry.dtypes import find_dtype, parse_dtype
from ..registry.spelling import shorten
from .checks import MAX_RANK, check_size
from .npy import load_array
from .tensors import Array, dtype_of, numpy_dtype, to_tensor

_SPACE = re.compile(r"\s*")
_QUOTED = re.compile(r"""b?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')""", re.DOTALL)
_ESCAPE = re.compile(rb"""\\(x[0-9a-fA-F]{2}|[nrt\\"'])""")
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}
_TYPED = re.compile(r"([A-Za-z][\w.]*)\s*(?=[\[(])")
_SHAPE = re.compile(r"\[([^\[\]]*)\]")
_WORD = re.compile(r"[^\s,\[\]()]+")
_PHRASE = re.compile(r"[^,\[\]]+")
_CLOSERS = {"[": "]", "(": ")"}
_FORMS = 'write [1,2], "text", float32[2,3] for random values, or @file.npy'
_FRUIT = (b"apple", b"banana", b"cherry", b"date", b"elder", b"fig", b"grape", b"hazel")


def random_tensor(dtype: str, shape: Sequence[int], seed: str) -> Array:
    """Floats in [-1, 1), integers from 0 to 9. The same seed always gives the same values."""
    check_size(shape, dtype)
    rng = np.random.default_rng(zlib.crc32(seed.encode("utf-8", "replace")))
    if dtype == "string":
        return np.array(_FRUIT, object)[rng.integers(len(_FRUIT), size=shape, dtype=np.uint8).ravel()].reshape(shape)
    if dtype == "bool" or "int" in dtype:
        values = rng.integers(2 if dtype == "bool" else 10, size=shape, dtype=np.uint8)
    else:
        is_complex = dtype.startswith("complex")
        values = rng.random((*shape, 2) if is_complex else shape, np.float32)
        values *= 2
        values -= 1
        values = values.view(np.complex64)[..., 0] if is_complex else values
    return np.asarray(values, numpy_dtype(dtype))


def _unescaped(match: re.Match[bytes]) -> bytes:
    return bytes.fromhex(match[1][1:].decode()) if len(match[1]) == 3 else _ESCAPED.get(match[1], match[1])


def _number(word: str) -> Any:
    if word.lower() in ("true", "false"):
        return word.lower() == "true"
    for kind in (int, float, complex):
        try:
            return kind(word)
        except ValueError:
            continue
    raise KexploreError(f"cannot read `{shorten(word, 40)}` as a number; {_FORMS}")


class _Reader:
    def __init__(self, text: str, seed: str, files: bool) -> None:
        self.text, self.seed, self.files = text, seed, files
        self.at = 0
        self.made = 0  # bytes of random values and files so far

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def peek(self) -> str:
        self.take(_SPACE)
        return self.text[self.at : self.at + 1]

    def unexpected(self) -> KexploreError:
        if not self.peek():
            return KexploreError("a bracket is not closed")
        return KexploreError(f"unexpected `{shorten(self.text[self.at :], 20)}` at character {self.at + 1}; {_FORMS}")

    def counted(self, array: Array) -> Array:
        self.made += array.nbytes
        if self.made > limits.TENSOR_BYTES:
            raise KexploreError(f"these tensors pass the limit of {limits.size_text(limits.TENSOR_BYTES)}")
        return array

    def file(self, path: str) -> Array:
        if not self.files:
            raise KexploreError("files cannot be read from here; type the values, or float32[2,3] for random ones")
        return self.counted(load_array(path))

    def items(self, closer: str, strings: bool, depth: int) -> tuple[list[Any], bool]:
        """The values up to `closer`, and whether a comma came among them. As NumPy prints them, there is none."""
        if depth > MAX_RANK + 1:
            raise KexploreError(f"brackets nest deeper than the limit of {MAX_RANK}")
        found, comma = [], False
        while self.peek() != closer:
            found.append(self.value(strings, depth + 1))
            if self.peek() == ",":
                self.at, comma = self.at + 1, True
        self.at += len(closer)
        return found, comma

    def group(self, closer: str, strings: bool, depth: int) -> Any:
        """Like Python's parentheses: one value alone is itself."""
        found, comma = self.items(closer, strings, depth)
        return found[0] if len(found) == 1 and not comma else found

    def typed(self, dtype: str, depth: int) -> Array:
        if self.peek() == "(":
            self.at += 1
            return as_dtype(self.group(")", dtype == "string", depth), dtype)
        match = self.take(_SHAPE)
        sizes = match[1].replace(",", " ").split() if match else ["?"]
        if not all(size.isdecimal() and len(size) < 20 for size in sizes):
            raise KexploreError(f"{dtype}[...] takes a shape, such as {dtype}[2,3]; for values write {dtype}([2,3])")
        return self.counted(random_tensor(dtype, list(map(int, sizes)), f"{self.seed} {self.made}"))

    def value(self, strings: bool, depth: int) -> Any:
        first = self.peek()
        if first in _CLOSERS:
            self.at += 1
            return self.items("]", strings, depth)[0] if first == "[" else self.group(")", strings, depth)
        if match := self.take(_QUOTED):
            return _ESCAPE.sub(_unescaped, (match[1] or match[2] or "").encode("utf-8", "surrogateescape"))
        if (match := _TYPED.match(self.text, self.at)) and (not strings or find_dtype(match[1])):
            self.at = match.end()
            return self.typed(parse_dtype(match[1]), depth)
        # A shell strips quotes, so where strings are expected a bare phrase is one.
        if not (match := self.take(_PHRASE if first == "@" or strings else _WORD)):
            raise self.unexpected()
        word = match[0].strip()
        if strings and word.endswith(")") and "(" not in word:
            self.at = match.start() + len(word) - 1
            word = word[:-1].strip()
            if not word:
                raise self.unexpected()
        if first == "@":
            return self.file(word[1:])
        return word.encode("utf-8", "surrogateescape") if strings else _number(word)


def parse_value(text: str, *, strings: bool = False, files: bool = True, seed: str = "") -> Any:
    """Nested lists of Python values and arrays. With `strings`, quotes are optional."""
    if len(text) > limits.VALUE_CHARS:
        raise KexploreError(f"the text is longer than the limit of {limits.VALUE_CHARS:,} characters; use @file.npy")
    reader, bare = _Reader(text, seed, files), text.strip()
    if bare.startswith("@"):
        return reader.file(bare[1:].strip())
    if strings and not (bare.startswith(("[", "string[", "string(")) or _QUOTED.fullmatch(bare)):
        return text.encode("utf-8", "surrogateescape")
    if not bare:
        raise KexploreError(f"no value is given; {_FORMS}")
    return reader.group("", strings, 0)


def as_dtype(value: Any, dtype: str) -> Array:
    """A parsed value as an array. One that has its own dtype must have this one."""
    array = to_tensor(value, dtype)
    if dtype and dtype_of(array) != dtype:
        raise KexploreError(f"expected {dtype} values, not {dtype_of(array)}")
    return array


def parse_tensor(text: str, dtype: str = "", files: bool = True, seed: str = "") -> Array:
    """One tensor. Plain values take `dtype`, if given; a file or a typed form keeps its own."""
    return to_tensor(parse_value(text, strings=dtype == "string", files=files, seed=seed), dtype)


def literal_text(value: Any) -> str:
    """A Python literal in the form that `parse_value` reads."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal_text, value))}]"
    if isinstance(value, bytes):
        text = value.replace(b"\\", b"\\\\").replace(b'"', b'\\"').decode("utf-8", "backslashreplace")
        shown = (c if c.isprintable() else "".join(f"\\x{byte:02x}" for byte in c.encode()) for c in text)
        return f'"{"".join(shown)}"'
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).strip("()") if isinstance(value, complex) else str(value)
