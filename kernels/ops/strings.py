"""Measuring, changing, cutting and joining strings, which are bytes in no particular encoding."""

import math
import re
from collections.abc import Iterable
from itertools import repeat
from operator import getitem

import numpy as np

from ...registry import KexploreError
from ..checks import broadcast_shape, check_axis, check_rank, check_size, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import blank, check_most_dims, check_shape, extent, ramps
from ._text import byte_lengths, check_text_size, gathered, text_size

_CONTINUATIONS = bytes(range(0x80, 0xC0))
_CHARACTER = rb"(?s).[\x80-\xbf]*"  # as TensorFlow counts them, valid or not
_NAIVE = "Naïve".encode()


@kernel(
    "StringLength",
    samples=[Sample("in bytes", input=[_NAIVE]), Sample("in characters", input=[_NAIVE], unit="UTF8_CHAR")],
)
def string_length(x: Array, *, unit: str) -> Array:
    """Measures each string, in bytes or in UTF-8 characters."""
    if unit == "BYTE":
        return byte_lengths(x).astype(np.int32)
    return gathered(map(len, map(bytes.translate, x.flat, repeat(None), repeat(_CONTINUATIONS))), x.shape, "int32")


def _decoded(x: Array, encoding: str) -> Iterable[str]:
    if encoding != "utf-8":
        raise KexploreError(f"`encoding` must be utf-8 or empty, not {encoding!r}")
    # TensorFlow hands ICU a C string, which ends at the first NUL.
    return (text.partition(b"\0")[0].decode("utf-8", "replace") for text in x.flat)


@kernel("StringLower", samples=[Sample("only ASCII, unless given an encoding", input=["ÉCOLE".encode()])])
def string_lower(x: Array, *, encoding: str) -> Array:
    """Turns letters to lower case."""
    texts = map(str.encode, map(str.lower, _decoded(x, encoding))) if encoding else map(bytes.lower, x.flat)
    return gathered(texts, x.shape)


@kernel("StringUpper", samples=[Sample("a string can grow", input=["straße".encode()], encoding="utf-8")])
def string_upper(x: Array, *, encoding: str) -> Array:
    """Turns letters to upper case."""
    texts = map(str.encode, map(str.upper, _decoded(x, encoding))) if encoding else map(bytes.upper, x.flat)
    return gathered(texts, x.shape)


@kernel("StringStrip", samples=[Sample("inner spaces stay", input=[b"  two words\n"])])
def string_strip(x: Array) -> Array:
    """Removes ASCII white space from both ends."""
    return gathered(map(bytes.strip, x.flat), x.shape)


def _cut_bytes(text: bytes, start: int, length: int) -> bytes:
    if abs(start) > len(text):
        raise KexploreError(f"position {start} is out of range for a string of {len(text)} bytes")
    return text[start:] if length < 0 else text[start:][:length]


def _cut_characters(text: bytes, start: int, length: int) -> bytes:
    characters = text if text.isascii() else re.findall(_CHARACTER, text)
    if abs(start) > len(characters) or (start < 0 and length < 0):
        raise KexploreError(f"{length} characters from {start} are out of range for a string of {len(characters)}")
    piece = characters[start:][: max(length, 0)]
    return piece if isinstance(piece, bytes) else b"".join(piece)


@kernel("Substr", samples=[Sample("a negative position counts from the end", input=[b"kernel", b"op"], pos=-2, len=5)])
def substr(x: Array, pos: Array, length: Array, *, unit: str) -> Array:
    """Cuts `len` bytes or characters out of each string, starting at `pos`."""
    check_shape(length, "len", pos.shape)
    if unit == "BYTE" and not pos.ndim:  # one slice then serves all
        start, size = pos.item(), length.item()
        if start and x.size:
            _cut_bytes(min(x.flat, key=len), start, size)
        stop = None if size < 0 or start < 0 <= start + size else start + size
        return gathered(map(getitem, x.flat, repeat(slice(start, stop))), x.shape)
    shape = broadcast_shape(x.shape, pos.shape)
    if pos.ndim and pos.shape != x.shape:
        check_most_dims(len(shape), 2)
        check_size(shape, x.dtype)
    columns = [each.ravel().tolist() for each in np.broadcast_arrays(x, pos, length)]
    return gathered(map(_cut_bytes if unit == "BYTE" else _cut_characters, *columns), shape)


@kernel("StringJoin", samples=[Sample("a scalar joins each", inputs=[[b"a", b"b"], b"txt"], separator=".")])
def string_join(inputs: list[Array], *, separator: str) -> Array:
    """Joins several string tensors, element by element."""
    shapes = {x.shape for x in inputs} - {()} or {()}
    require(len(shapes) == 1, "the inputs must be scalars or have one shape")
    shape, glue = shapes.pop(), separator.encode("utf-8", "surrogateescape")
    count = math.prod(shape)
    check_text_size(sum([count * len(glue) + text_size(x) * (1 if x.ndim else count) for x in inputs]))
    columns = [x.flat if x.ndim else repeat(x.item(), count) for x in inputs]
    return gathered(map(glue.join, zip(*columns) if inputs else [()]), shape)


@kernel(
    "ReduceJoin",
    samples=[Sample("along rows", inputs=[[b"a", b"b"], [b"c", b"d"]], reduction_indices=1, separator="-")],
)
def reduce_join(x: Array, reduction_indices: Array, *, keep_dims: bool, separator: str) -> Array:
    """Joins strings along axes, of which the first listed varies fastest."""
    axes = [check_axis(axis, x.ndim) for axis in reduction_indices.ravel().tolist()]
    require(len(set(axes)) == len(axes), "`reduction_indices` names a dimension twice")
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    shape = tuple([x.shape[axis] if axis in kept else 1 for axis in (range(x.ndim) if keep_dims else kept)])
    if not x.size:
        return blank(shape, x.dtype)
    glue = separator.encode("utf-8", "surrogateescape")
    check_text_size(x.size * len(glue) + text_size(x))
    rows = x.transpose(kept + axes[::-1]).reshape(math.prod(shape), -1)
    groups = map(np.ndarray.tolist, rows) if rows.shape[1] > 16 else zip(*rows.T.tolist())
    return gathered(map(glue.join, groups), shape)


def _sparse_rows(rows: Iterable[Iterable[bytes]]) -> tuple[Array, Array, list[int]]:
    """Lists of tokens as a sparse matrix. Each list is dropped at once, which spares the garbage collector."""
    tokens: list[bytes] = []
    ends = np.array([0, *[tokens.extend(row) or len(tokens) for row in rows]])
    lengths = ends[1:] - ends[:-1]
    indices = np.empty((len(tokens), 2), np.int64)
    indices[:, 0], indices[:, 1] = np.arange(len(lengths)).repeat(lengths), ramps(lengths)
    return indices, gathered(tokens, (len(tokens),)), [len(lengths), extent(lengths)[1] if lengths.size else 0]


@kernel("StringSplit", samples=[Sample("each byte is a delimiter", input=[b"a,b;;c", b"d"], delimiter=b",;")])
def split_at_bytes(x: Array, delimiter: Array, *, skip_empty: bool) -> tuple[Array, Array, list[int]]:
    """Splits strings at any of a set of bytes, or into single bytes, giving a sparse matrix."""
    check_rank(x, "input", 1)
    marks, texts = scalar(delimiter, "delimiter"), x.flat
    if not marks:
        return _sparse_rows(map(re.compile(rb"(?s).").findall, texts))
    if len(marks) > 1:
        texts = map(bytes.translate, texts, repeat(bytes.maketrans(marks, marks[:1] * len(marks))))
    if skip_empty:
        return _sparse_rows(map(filter, repeat(None), map(bytes.split, texts, repeat(marks[:1]))))
    return _sparse_rows(text.split(marks[:1]) if text else () for text in texts)


def _split_words(text: bytes, most: int) -> list[bytes]:
    words = text.split(None, most)
    return [*words, b""] if len(words) == most else words  # unlike Python, TensorFlow keeps an empty remainder


@kernel("StringSplitV2", samples=[Sample("empty tokens stay", input=[b"a, b, , c", b"d"], sep=b", ")])
def split_at_separator(x: Array, sep: Array, *, maxsplit: int) -> tuple[Array, Array, list[int]]:
    """Splits strings at a separator, or else at white space, giving a sparse matrix."""
    check_rank(x, "input", 1)
    separator = scalar(sep, "sep")
    if not maxsplit:
        return _sparse_rows(zip(x.flat))
    if not separator and maxsplit > 0:
        return _sparse_rows(map(_split_words, x.flat, repeat(maxsplit)))
    return _sparse_rows(map(bytes.split, x.flat, repeat(separator or None), repeat(maxsplit)))
