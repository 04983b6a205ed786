"""Reducing groups of rows, and counting values."""

from functools import cache, reduce
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import check_indices, check_rank, check_size, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import blank, check_prefix, check_reach, check_shape, combine_at, extent, filled, ramps


def _runs(segment_ids: Array) -> tuple[Array, Array]:
    """Where each run of equal ids starts, and its length."""
    edges = np.empty(len(segment_ids) + 1, bool)
    edges[0] = edges[-1] = True
    np.not_equal(segment_ids[1:], segment_ids[:-1], out=edges[1:-1])
    (bounds,) = edges.nonzero()
    return bounds[:-1], bounds[1:] - bounds[:-1]


def _reduce_halves(combine: np.ufunc, rows: Array, lengths: Array, in_lanes: bool) -> Array:
    """A sum or product of 16-bit floats. TensorFlow rounds after each row, so the order shows in the result.

    With `in_lanes`, whole groups of 8 columns deal a run of 16 rows or more to four running totals. These are then
    combined, and last come the up to three rows left over.
    """
    width = rows.shape[1]
    places, sizes = ramps(lengths), lengths.repeat(lengths)
    lanes = (places % 4 + 4 * (places >= sizes // 4 * 4)) * (sizes >= 16)
    lanes = lanes[:, None] * (np.arange(width) < width // 8 * 8 * in_lanes)
    totals = np.full((7, len(lengths), width), combine.identity, rows.dtype)
    combine.at(totals, (lanes, np.arange(len(lengths)).repeat(lengths)[:, None], np.arange(width)), rows)
    return reduce(combine, totals)


def _reduce_in_step(combine: np.ufunc, rows: Array, at: Array, lengths: Array, picks: Array | None) -> Array:
    """All runs take in their next row together. They come shortest first, so those that have ended are a prefix."""
    totals = rows.take(at if picks is None else picks.take(at), 0)
    for ended in np.bincount(lengths).cumsum()[1:-1].tolist():
        at[ended:] += 1
        places = at[ended:] if picks is None else picks.take(at[ended:])
        combine(totals[ended:], rows.take(places, 0, mode="clip"), out=totals[ended:])
    return totals


def _reduce_runs(combine: np.ufunc, rows: Array, picks: Array | None, starts: Array, lengths: Array) -> Array:
    """Reduces each run of the rows, or of the picked rows."""
    width = rows.shape[1]
    if width * len(starts) < 2048:
        return combine.reduceat(rows if picks is None else rows.take(picks, 0), starts, dtype=rows.dtype)
    # `reduceat` is slow on many runs and on wide ones, so short runs go in step, and others stacked by length.
    longest = lengths.max()
    order = lengths.astype(np.min_scalar_type(longest)).argsort(kind="stable")
    if longest <= 64 and width > 1:
        back = np.empty_like(order)
        back[order] = np.arange(len(order))
        return _reduce_in_step(combine, rows, starts[order], lengths, picks).take(back, 0)
    reduced = np.empty((len(starts), width), rows.dtype)
    for alike in np.split(order, _runs(lengths[order])[0][1:]):
        steps = np.arange(lengths.item(alike[0]))[:, None]
        batch = 2**17 // (len(steps) * width) + 1  # about what the processor's cache holds
        for first in range(0, len(alike), batch):
            runs = alike[first : first + batch]
            at = steps + starts[runs]
            stack = rows.take(at if picks is None else picks.take(at), 0)
            reduced[runs] = combine.reduce(stack, 0, rows.dtype)
    return reduced


def _sorted(combine: np.ufunc, data: Array, segment_ids: Array, divisor: str = "", picks: Array | None = None) -> Array:
    """Reduces each segment. One with no rows gets 0, or 1 in a product."""
    check_rank(data, "data", 1, or_more=True)
    check_shape(segment_ids, "segment_ids", data.shape[:1] if picks is None else picks.shape)
    if not len(segment_ids):
        return data[:0]
    starts, lengths = _runs(segment_ids)
    ids = segment_ids[starts]
    require(ids.item(0) >= 0, "`segment_ids` cannot be negative")
    require(not np.count_nonzero(ids[1:] < ids[:-1]), "`segment_ids` must be sorted")
    shape = (ids.item(-1) + 1, *data.shape[1:])
    check_size(shape, data.dtype)
    rows = data.reshape(len(data), -1)
    if data.itemsize == 2 and data.dtype.kind not in "iu" and combine.identity is not None:
        reduced = _reduce_halves(combine, rows, lengths, in_lanes=not divisor)
    else:
        reduced = _reduce_runs(combine, rows, picks, starts, lengths)
    if divisor:
        reduced = _divided(reduced, (np.sqrt(lengths) if divisor == "root" else lengths).astype(data.dtype)[:, None])
    if len(ids) == shape[0]:
        return reduced.reshape(shape)
    result = (np.ones if combine is np.multiply else np.zeros)((shape[0], reduced.shape[1]), data.dtype)
    result[ids] = reduced
    return result.reshape(shape)


def _divided(sums: Array, counts: Array) -> Array:
    if sums.dtype.kind == "c":
        return np.where(counts == 1, sums, sums / counts)  # dividing by 1 would turn an infinite part into NaN
    if sums.dtype.kind not in "iu":
        return sums / counts
    require(counts.all(), "a segment's length overflows the dtype to 0, so its mean divides by zero")
    return (sums - np.fmod(sums, counts)) // counts  # towards zero


_SORTED = Sample("segment 1 has no rows", data=[1.0, 2.0, 3.0, 4.0], segment_ids=[0, 0, 2, 2])


@kernel("SegmentSum", samples=[_SORTED])
def segment_sum(data: Array, segment_ids: Array) -> Array:
    """Adds up the rows of each segment. The ids must be sorted."""
    return _sorted(np.add, data, segment_ids)


@kernel("SegmentProd", samples=[_SORTED])
def segment_prod(data: Array, segment_ids: Array) -> Array:
    """Multiplies the rows of each segment. The ids must be sorted."""
    return _sorted(np.multiply, data, segment_ids)


@kernel("SegmentMax", widen=True, samples=[_SORTED])
def segment_max(data: Array, segment_ids: Array) -> Array:
    """Takes the maximum over the rows of each segment. The ids must be sorted."""
    return _sorted(np.maximum, data, segment_ids)


@kernel("SegmentMin", widen=True, samples=[_SORTED])
def segment_min(data: Array, segment_ids: Array) -> Array:
    """Takes the minimum over the rows of each segment. The ids must be sorted."""
    return _sorted(np.minimum, data, segment_ids)


@kernel("SegmentMean", samples=[_SORTED])
def segment_mean(data: Array, segment_ids: Array) -> Array:
    """Averages the rows of each segment. The ids must be sorted."""
    return _sorted(np.add, data, segment_ids, "length")


def _sparse(data: Array, indices: Array, segment_ids: Array, divisor: str = "") -> Array:
    check_rank(data, "data", 1, or_more=True)
    check_rank(indices, "indices", 1)
    check_indices(indices, len(data))
    check_size((len(indices), *data.shape[1:]), data.dtype)
    return _sorted(np.add, data, segment_ids, divisor, indices)


_SPARSE = Sample(
    "rows 0 and 2, then row 1", data=[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], indices=[0, 2, 1], segment_ids=[0, 0, 1]
)


@kernel("SparseSegmentSum", widen=True, samples=[_SPARSE])
def sparse_segment_sum(data: Array, indices: Array, segment_ids: Array) -> Array:
    """Picks rows and adds up those of each segment, as an embedding lookup does."""
    return _sparse(data, indices, segment_ids)


@kernel("SparseSegmentMean", widen=True, samples=[_SPARSE])
def sparse_segment_mean(data: Array, indices: Array, segment_ids: Array) -> Array:
    """Picks rows and averages those of each segment."""
    return _sparse(data, indices, segment_ids, "length")


@kernel("SparseSegmentSqrtN", widen=True, samples=[_SPARSE])
def sparse_segment_sqrt_n(data: Array, indices: Array, segment_ids: Array) -> Array:
    """Picks rows, adds up those of each segment, and divides by the square root of their number."""
    return _sparse(data, indices, segment_ids, "root")


def _unsorted(combine: np.ufunc, start: float, data: Array, segment_ids: Array, num_segments: Array) -> Array:
    rest, count = check_prefix(data, segment_ids, "segment_ids"), scalar(num_segments, "num_segments")
    check_reach(count, segment_ids)
    result = filled((count, *rest), np.array(start, data.dtype))
    if data.size:
        ids, rows = segment_ids.ravel(), data.reshape(segment_ids.size, -1)
        least, greatest = extent(ids)
        if greatest >= count:
            raise KexploreError(f"`segment_ids` holds {greatest}, but there are only {count} segments")
        if least < 0:
            ids, rows = ids[ids >= 0], rows[ids >= 0]
        combine_at(combine, result.reshape(count, rows.shape[1]), ids, rows)
    return result


@cache
def _finite_range(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    if dtype.kind in "iu":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    largest = np.nextafter(np.array(np.inf, dtype), np.array(0, dtype))
    return -largest, largest


_UNSORTED = Sample("a negative id drops its row", data=[1, 2, 3, 4], segment_ids=[2, 0, 2, -1], num_segments=3)


@kernel("UnsortedSegmentSum", samples=[_UNSORTED])
def unsorted_segment_sum(data: Array, segment_ids: Array, num_segments: Array) -> Array:
    """Adds up the rows of each segment, whatever their order."""
    return _unsorted(np.add, 0, data, segment_ids, num_segments)


@kernel("UnsortedSegmentProd", samples=[_UNSORTED])
def unsorted_segment_prod(data: Array, segment_ids: Array, num_segments: Array) -> Array:
    """Multiplies the rows of each segment, whatever their order."""
    return _unsorted(np.multiply, 1, data, segment_ids, num_segments)


@kernel("UnsortedSegmentMax", samples=[_UNSORTED])
def unsorted_segment_max(data: Array, segment_ids: Array, num_segments: Array) -> Array:
    """Takes the maximum of each segment. An empty one gets the dtype's lowest finite value."""
    return _unsorted(np.maximum, _finite_range(data.dtype)[0], data, segment_ids, num_segments)


@kernel("UnsortedSegmentMin", samples=[_UNSORTED])
def unsorted_segment_min(data: Array, segment_ids: Array, num_segments: Array) -> Array:
    """Takes the minimum of each segment. An empty one gets the dtype's highest finite value."""
    return _unsorted(np.minimum, _finite_range(data.dtype)[1], data, segment_ids, num_segments)


def _count(rows: Array, size: int, weights: Array, binary: bool) -> Array:
    """A histogram of each row of a matrix."""
    require(size >= 0, "`size` cannot be negative")
    result = blank((len(rows), size), weights.dtype)
    if not rows.size:
        return result
    least, greatest = extent(rows)
    require(least >= 0, "the values to count cannot be negative")
    bins = (rows + np.arange(len(rows))[:, None] * size if len(rows) > 1 else rows).ravel()
    amounts = weights.ravel()
    if greatest >= size:
        kept = rows.ravel() < size
        bins, amounts = bins[kept], amounts[kept] if amounts.size else amounts
    if binary:
        result.ravel()[bins] = 1
    else:
        np.add.at(result.ravel(), bins, amounts if weights.size else weights.dtype.type(1))
    return result


@kernel("Bincount", samples=[Sample("no weights, and 9 is past the end", arr=[1, 1, 3, 9], size=4, weights="int32[0]")])
def bincount(arr: Array, size: Array, weights: Array) -> Array:
    """Counts how often each value below `size` occurs, or adds up its weights."""
    require(weights.size in (0, arr.size), "`weights` must be empty or hold one for each value")
    return _count(arr.reshape(1, -1), scalar(size, "size"), weights, binary=False)[0]


@kernel("DenseBincount", samples=[Sample("row by row", input=[[1, 1, 2], [0, 2, 2]], size=3, weights="int32[0]")])
def dense_bincount(x: Array, size: Array, weights: Array, *, binary_output: bool) -> Array:
    """Counts the values of a vector, or of each row of a matrix."""
    require(x.ndim <= 2, "`input` must have rank 2 or less")
    if weights.size:
        check_shape(weights, "weights", x.shape)
    counts = _count(np.atleast_2d(x), scalar(size, "size"), weights, binary_output)
    return counts if x.ndim == 2 else counts[0]
