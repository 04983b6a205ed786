"""Distinct values, and the sets that they make."""

from itertools import count
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import check_axis, check_rank, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import coordinates, extent, ramps


def _first_item(items: list[Any]) -> Array:
    return np.fromiter(map({}.setdefault, items, count()), np.intp, len(items))


def _first_in_slot(slots: Array, table_size: int) -> Array:
    table = np.empty(table_size, np.int32 if len(slots) < 2**31 else np.int64)
    table[slots[::-1]] = np.arange(len(slots) - 1, -1, -1, dtype=table.dtype)  # backwards, as the last write wins
    return table.take(slots)


def _first_key(keys: Array) -> Array:
    """`_first_equal` for unsigned integers, by a hash table that NumPy fills and reads whole."""
    size, width = keys.shape
    if size < 64 or not width:
        return _first_item(keys.ravel().tolist() if width == 1 else list(map(tuple, keys.tolist())))
    if width == 1 and (span := extent(keys)[1] + 1) <= 2 * size:  # small keys need no hash
        return _first_in_slot(keys[:, 0].astype(np.intp), span)
    firsts = waiting = np.arange(size)
    odd = np.full(width, 0x9E3779B97F4A7C15, np.uint64).cumprod()
    while len(keys):
        # Each round settles the keys that find their own value in their slot. The others try another hash.
        bits = len(keys).bit_length()
        slots = keys[:, 0] * odd if width == 1 else np.einsum("ij,j", keys, odd)
        slots >>= np.uint64(64 - bits)
        found = _first_in_slot(slots.view(np.int64), 1 << bits)
        clashes = (keys.take(found, 0) != keys).ravel().nonzero()[0] // width
        clashes = clashes[np.diff(clashes, prepend=-1) > 0]
        if firsts is waiting:
            firsts = found
        else:
            firsts[waiting] = waiting.take(found)
        keys, waiting, odd = keys.take(clashes, 0), waiting[clashes], odd * odd[0]
    return firsts


def _first_equal(rows: Array) -> Array:
    """For each row of a matrix, the index of the first row that equals it. A NaN equals nothing."""
    kind, unsigned = rows.dtype.kind, f"u{rows.itemsize}"
    if kind == "O":
        firsts = _first_item(rows.ravel().tolist())
        return firsts if rows.shape[1] == 1 else _first_key(firsts.view(np.uintp).reshape(rows.shape))
    if kind in "iub":
        return _first_key(rows.view(unsigned))
    # Adding 0 turns -0 into 0. TensorFlow hashes 16-bit floats by their bits, which keeps the two apart.
    firsts = _first_key((rows if rows.itemsize == 2 else rows + 0).view(unsigned))
    nans = np.isnan(rows).ravel().nonzero()[0] // (rows.shape[1] or 1)
    firsts[nans] = nans
    return firsts


def _numbered(firsts: Array) -> tuple[Array, Array]:
    """Where each distinct value first appears, and which of them each element is."""
    (places,) = (firsts == np.arange(len(firsts), dtype=firsts.dtype)).nonzero()
    numbers = np.empty(len(firsts), firsts.dtype)
    numbers[places] = np.arange(len(places))
    return places, numbers.take(firsts)


@kernel("Unique", samples=[Sample("in order of first appearance", x=[7, 3, 7, 1, 3])])
def unique(x: Array) -> tuple[Array, Array]:
    """Lists the distinct values of a vector, and which of them each element is."""
    check_rank(x, "x", 1)
    places, numbers = _numbered(_first_equal(x[:, None]))
    return x[places], numbers


@kernel("UniqueWithCounts", samples=[Sample("in order of first appearance", x=[7, 3, 7, 1, 3])])
def unique_with_counts(x: Array) -> tuple[Array, Array, Array]:
    """Lists the distinct values of a vector, which of them each element is, and how often each occurs."""
    values, numbers = unique(x)
    return values, numbers, np.bincount(numbers)


@kernel("UniqueV2", samples=[Sample("distinct rows", x=[[1, 2], [3, 4], [1, 2]], axis=[0])])
def unique_slices(x: Array, axis: Array) -> tuple[Array, Array]:
    """Lists the distinct slices along an axis, and which of them each slice is."""
    require(axis.shape in ((0,), (1,)), "`axis` must be a vector of at most one value")
    at = check_axis(axis.item(), x.ndim) if axis.size else 0
    if not axis.size:
        return unique(x)
    rows = x.swapaxes(0, at).reshape(x.shape[at], x.size // (x.shape[at] or 1))
    places, numbers = _numbered(_first_equal(rows))
    return x.take(places, at), numbers


@kernel("ListDiff", samples=[Sample("repeats and order are kept", x=[4, 1, 4, 2, 3], y=[1, 3])])
def list_diff(x: Array, y: Array) -> tuple[Array, Array]:
    """Lists the values of `x` that are not in `y`, and their indices."""
    check_rank(x, "x", 1)
    check_rank(y, "y", 1)
    (places,) = (_first_equal(np.concatenate([y, x])[:, None])[len(y) :] >= len(y)).nonzero()
    return x[places], places


# Which values are kept, by where they occur: bit 1 for the first set only, 2 for the second only, 3 for both.
_KEPT = {"a-b": 0b0010, "b-a": 0b0100, "intersection": 0b1000, "union": 0b1110}


@kernel(
    "DenseToDenseSetOperation",
    samples=[Sample("row by row", set1=[[3, 1, 2], [4, 5, 5]], set2=[[2, 3], [5, 6]], set_operation="intersection")],
)
def set_operation(set1: Array, set2: Array, *, set_operation: str) -> tuple[Array, Array, list[int]]:
    """Combines the rows of two tensors as sets, into a sparse tensor of sorted rows."""
    if (kept := _KEPT.get(set_operation.lower())) is None:
        raise KexploreError(f"`set_operation` must be a-b, b-a, intersection or union, not {set_operation!r}")
    check_rank(set1, "set1", 2, or_more=True)
    groups = set1.shape[:-1]
    if groups != set2.shape[:-1]:
        raise KexploreError(f"the shapes {dims(set1.shape)} and {dims(set2.shape)} may differ only in their last size")
    rows = np.concatenate([set1, set2], -1)
    if not rows.size:
        return np.empty((0, set1.ndim), np.int64), rows.ravel(), [*groups, 0]
    width = rows.shape[-1]
    rows = rows.reshape(-1, width)
    order = rows.argsort()
    values = rows.take(order + np.arange(0, rows.size, width)[:, None]).ravel()
    is_new = np.ones(rows.size, bool)
    is_new[1:] = values[1:] != values[:-1]
    is_new[::width] = True
    (starts,) = is_new.nonzero()
    sides = np.bitwise_or.reduceat((order.ravel() >= set1.shape[-1]) + np.uint8(1), starts)
    starts = starts[(kept >> sides & 1).astype(bool)]
    owners = starts // width
    lengths = np.bincount(owners)
    longest = int(lengths.max(initial=0))
    return coordinates(owners * longest + ramps(lengths), (*groups, longest)), values[starts], [*groups, longest]
