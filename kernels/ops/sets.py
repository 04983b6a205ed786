"""Distinct values, and the sets that they make."""

from itertools import count

import numpy as np

from ...registry import KexploreError
from ..checks import check_axis, check_rank, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import coordinates, ramps


def _first_equal(x: Array) -> Array:
    """For each element of a vector, the index of the first that equals it. A NaN equals nothing."""
    size = len(x)
    if x.dtype.kind == "O":
        return np.fromiter(map({}.setdefault, x.tolist(), count()), np.intp, size)
    if x.dtype.kind in "iub":
        return _first_key(x.view(f"u{x.itemsize}"))
    # Adding 0 turns -0 into 0. TensorFlow hashes 16-bit floats by their bits, which keeps the two apart.
    firsts = _first_key((x if x.itemsize == 2 else x + 0).view(f"u{x.itemsize}"))
    (nans,) = np.isnan(x).nonzero()
    firsts[nans] = nans
    return firsts


def _first_key(keys: Array) -> Array:
    size = len(keys)
    if size < 64:
        return np.fromiter(map({}.setdefault, keys.tolist(), count()), np.intp, size)
    # Each round drops the keys into a table by their hash, and settles those that find their own value there.
    firsts = waiting = np.arange(size)
    multiplier = 0x9E3779B97F4A7C15
    while len(keys):
        bits = len(keys).bit_length()
        slots = keys * np.uint64(multiplier)
        slots >>= np.uint64(64 - bits)
        slots = slots.view(np.int64)
        table = np.empty(1 << bits, np.int32 if size < 2**31 else np.int64)
        table[slots[::-1]] = np.arange(len(keys), dtype=table.dtype)[::-1]
        found = table.take(slots)
        (clashes,) = (keys.take(found) != keys).nonzero()
        if firsts is waiting:
            firsts = found
        else:
            firsts[waiting] = waiting.take(found)
        keys, waiting = keys[clashes], waiting[clashes]
        multiplier = multiplier * 6364136223846793005 % 2**64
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
    places, numbers = _numbered(_first_equal(x))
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
    if x.ndim == 1 or not axis.size:
        return unique(x)
    rows = x.swapaxes(0, at).reshape(x.shape[at], x.size // (x.shape[at] or 1))
    if rows.dtype.kind == "O":
        keys = map(tuple, rows.tolist())
    else:
        plain = np.ascontiguousarray(rows + 0 if rows.dtype.kind == "f" and rows.itemsize > 2 else rows)
        keys = plain.view(f"V{plain[0].nbytes}").ravel().tolist() if rows.size else [b""] * len(rows)
    firsts = np.fromiter(map({}.setdefault, keys, count()), np.intp, len(rows))
    if rows.dtype.kind not in "Oiub":
        (nans,) = np.isnan(rows).any(1).nonzero()
        firsts[nans] = nans
    places, numbers = _numbered(firsts)
    return x.take(places, at), numbers


@kernel("ListDiff", samples=[Sample("repeats and order are kept", x=[4, 1, 4, 2, 3], y=[1, 3])])
def list_diff(x: Array, y: Array) -> tuple[Array, Array]:
    """Lists the values of `x` that are not in `y`, and their indices."""
    check_rank(x, "x", 1)
    check_rank(y, "y", 1)
    (places,) = (_first_equal(np.concatenate([y, x]))[len(y) :] >= len(y)).nonzero()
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
