"""Tensors made from a few numbers: constants, ranges and one-hot codes."""

import math

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, check_size, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import blank, counting, filled, single


@kernel("Fill", samples=[Sample("two rows of sevens", dims=[2, 3], value=7)])
def fill(shape: Array, value: Array) -> Array:
    """Makes a tensor of the given shape that holds one value throughout."""
    require(shape.ndim <= 1, "`dims` must be a vector")
    single(value, "value")
    return filled(tuple(shape.ravel().tolist()), value.reshape(()))


@kernel("ZerosLike", samples=[Sample("the zero of strings is empty", x=[b"a", b"b"])])
def zeros_like(x: Array) -> Array:
    """Makes zeros of a tensor's shape and dtype."""
    return blank(x.shape, x.dtype)


@kernel("OnesLike", samples=[Sample("a matrix", x="float32[2,3]")])
def ones_like(x: Array) -> Array:
    """Makes ones of a tensor's shape and dtype."""
    return np.ones(x.shape, x.dtype)


@kernel("Range", samples=[Sample("the limit is left out", start=10, limit=1, delta=-3)])
def count_up(start: Array, limit: Array, delta: Array) -> Array:
    """Counts from `start` in steps of `delta`, stopping short of `limit`."""
    first, last, step = single(start, "start"), single(limit, "limit"), single(delta, "delta")
    require(step != 0, "`delta` cannot be 0")
    if not (first <= last if step > 0 else first >= last):
        raise KexploreError(f"steps of {step} do not lead from {first} to {last}")
    dtype = start.dtype
    if dtype.kind == "i":
        count = -((first - last) // step)
    else:
        steps = abs((limit - start) / delta).item()
        require(math.isfinite(steps), "the range has no end")
        count = math.ceil(steps)
    values = counting(count, dtype)
    values *= delta
    values += start
    return values


@kernel("LinSpace", samples=[Sample("both ends are included", start=0.0, stop=1.0, num=5)])
def lin_space(start: Array, stop: Array, num: Array) -> Array:
    """Spaces `num` values evenly from `start` to `stop`."""
    check_rank(start, "start", 0)
    check_rank(stop, "stop", 0)
    count = scalar(num, "num")
    require(count > 0, "`num` must be positive")
    values = counting(count, start.dtype)
    values *= (stop - start) / start.dtype.type(count - 1)
    values += start
    values[-1] = stop
    values[0] = start
    return values


def _range_lengths(starts: Array, limits: Array, deltas: Array) -> Array:
    """As float64, which holds every length that could be allocated."""
    if starts.dtype.kind == "f":
        lengths = np.ceil((limits - starts) / deltas, dtype=np.float64)
        return np.maximum(lengths, 0, out=lengths)
    # Unsigned, since the distance between two integers may not fit in their dtype.
    unsigned, rising = f"u{starts.itemsize}", deltas > 0
    low, high = np.where(rising, starts, limits), np.where(rising, limits, starts)
    return ((high - low - 1).view(unsigned) // abs(deltas).view(unsigned) + 1.0) * (low < high)


def _stepped(starts: Array, deltas: Array, splits: Array, lengths: Array) -> Array:
    """Float ranges. TensorFlow adds each step to the value before, so rounding builds up along a row."""
    values = np.empty(splits[-1], starts.dtype)
    magnitudes = np.frexp(lengths)[1]
    for magnitude in np.unique(magnitudes[lengths > 0]).tolist():  # rows of like length are summed as one matrix
        (rows,) = (magnitudes == magnitude).nonzero()
        columns = np.arange(lengths[rows].max())
        sums = np.where(columns, deltas[rows, None], starts[rows, None]).cumsum(1)
        used = columns < lengths[rows, None]
        values[(splits[rows, None] + columns)[used]] = sums[used]
    return values


@kernel("RaggedRange", samples=[Sample("a backward range is empty", starts=[0, 5, 8], limits=[3, 2, 10], deltas=1)])
def ragged_range(starts: Array, limits: Array, deltas: Array, *, Tsplits: str) -> tuple[Array, Array]:
    """Makes several ranges at once: where each row starts, and all their values."""
    shapes = {starts.shape, limits.shape, deltas.shape} - {()} or {(1,)}
    shape = shapes.pop()
    require(not shapes and len(shape) == 1, "`starts`, `limits` and `deltas` must be scalars or vectors of one length")
    starts, limits, steps = (each if each.ndim else each.repeat(shape) for each in (starts, limits, deltas))
    require(np.count_nonzero(steps) == len(steps), "`deltas` cannot hold 0")
    lengths = _range_lengths(starts, limits, steps)
    splits = np.zeros(len(lengths) + 1)
    np.add.accumulate(lengths, out=splits[1:])
    require(splits[-1] < 2**31, "the ranges have no end, or are too long")
    splits, lengths = splits.astype(Tsplits), lengths.astype(np.intp)
    if starts.dtype.kind == "f":
        check_size((int(splits[-1]),), starts.dtype)
        return splits, _stepped(starts, steps, splits, lengths)
    values = counting(int(splits[-1]), starts.dtype)
    values *= steps.repeat(lengths) if deltas.ndim else deltas
    values += (starts - splits[:-1].astype(starts.dtype) * steps).repeat(lengths)
    return splits, values


@kernel(
    "OneHot",
    samples=[Sample("an index out of range sets nothing", indices=[0, 2, -1], depth=3, on_value=1.0, off_value=0.0)],
)
def one_hot(indices: Array, depth: Array, on_value: Array, off_value: Array, *, axis: int) -> Array:
    """Turns each index into `depth` values, of which only the one at that index is on."""
    if not -1 <= axis <= indices.ndim:
        raise KexploreError(f"`axis` must be from -1 to {indices.ndim}, not {axis}")
    check_rank(on_value, "on_value", 0)
    check_rank(off_value, "off_value", 0)
    count = scalar(depth, "depth")
    axis = indices.ndim if axis == -1 else axis
    result = filled((*indices.shape[:axis], count, *indices.shape[axis:]), off_value)
    if result.size:
        inner = math.prod(indices.shape[axis:])
        hot = indices.ravel().astype(np.int64)
        (at,) = (hot.view(np.uint64) < count).nonzero()
        result.ravel()[at + (at // inner * (count - 1) + hot[at]) * inner] = on_value
    return result
