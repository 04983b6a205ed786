"""Sums, extremes and running totals along axes."""

import math
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import check_axis, check_size, dims, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import SMALL
from ._pieces import CACHED, pieces
from ._reducing import reduce_axes

_LONG_ROW = 64
_MATRIX = [[1.0, 5.0, 3.0], [4.0, 2.0, 6.0]]
_ROWS = [
    Sample("along each row", input=_MATRIX, reduction_indices=[1]),
    Sample("over nothing", input="float32[2,0]", reduction_indices=[1]),
]
_FLAGS = [Sample("along each row", input=[[True, True], [True, False], [False, False]], reduction_indices=[1])]
_TIES = [Sample("the first of a tie wins", input=[[1, 7, 7, 1], [9, 2, 2, 9]], dimension=1)]
_RUNNING = [
    Sample("along a vector", x=[1, 2, 3, 4], axis=0),
    Sample("from the end, leaving each value out", x=[1, 2, 3, 4], axis=0, exclusive=True, reverse=True),
]


def _axes(input: Array, indices: Array) -> tuple[int, ...]:
    axes = tuple([check_axis(axis, input.ndim) for axis in indices.ravel().tolist()])
    if len(axes) > 1 and len(set(axes)) < len(axes):
        raise KexploreError(f"`reduction_indices` {dims(indices.ravel().tolist())} names an axis twice")
    if not input.size:
        check_size([size for axis, size in enumerate(input.shape) if axis not in axes], input.dtype)
    return axes


def _limit(dtype: np.dtype[Any], sign: int) -> Any:
    if dtype.kind == "f":
        return sign * np.inf
    return np.iinfo(dtype).max if sign > 0 else np.iinfo(dtype).min


@kernel("Sum", widen=True, samples=_ROWS)
def reduce_sum(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """The sum along some axes."""
    return reduce_axes(np.add, input, _axes(input, reduction_indices), keep_dims, 0)


@kernel("Prod", widen=True, samples=_ROWS)
def reduce_prod(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """The product along some axes."""
    return reduce_axes(np.multiply, input, _axes(input, reduction_indices), keep_dims, 1)


@kernel("Mean", widen=True, samples=[*_ROWS, Sample("integers", input=[[1, 2], [-1, -2]], reduction_indices=[1])])
def reduce_mean(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """The mean along some axes; for integers, rounded towards zero."""
    axes = _axes(input, reduction_indices)
    count = math.prod([input.shape[axis] for axis in axes])
    if input.dtype.kind in "fc":
        # The mean of nothing is NaN for real floats, and 0 for all other dtypes.
        divisor = input.dtype.type(count or input.dtype.kind == "c")
        return reduce_axes(np.add, input, axes, keep_dims, 0) / divisor
    wide = np.dtype(f"{input.dtype.kind}8")
    total, divisor = np.add.reduce(input, axes, wide, keepdims=keep_dims), wide.type(count or 1)
    return ((total - np.fmod(total, divisor)) // divisor).astype(input.dtype)


@kernel("Max", widen=True, samples=_ROWS)
def reduce_max(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """The largest value along some axes."""
    return reduce_axes(np.maximum, input, _axes(input, reduction_indices), keep_dims, _limit(input.dtype, -1))


@kernel("Min", widen=True, samples=_ROWS)
def reduce_min(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """The smallest value along some axes."""
    return reduce_axes(np.minimum, input, _axes(input, reduction_indices), keep_dims, _limit(input.dtype, 1))


@kernel("All", samples=_FLAGS)
def reduce_all(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """Whether every value along some axes is true."""
    return reduce_axes(np.logical_and, input, _axes(input, reduction_indices), keep_dims, True)


@kernel("Any", samples=_FLAGS)
def reduce_any(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """Whether any value along some axes is true."""
    return reduce_axes(np.logical_or, input, _axes(input, reduction_indices), keep_dims, False)


@kernel("EuclideanNorm", widen=True, samples=[Sample("rows", input=[[3.0, 4.0], [5.0, 12.0]], reduction_indices=[1])])
def euclidean_norm(input: Array, reduction_indices: Array, *, keep_dims: bool) -> Array:
    """The square root of the sum of squares along some axes."""
    axes, other = _axes(input, reduction_indices), input.conj() if input.dtype.kind == "c" else input
    if input.size > SMALL and input.ndim - 1 in axes and _LONG_ROW < input.shape[-1] <= CACHED:
        squares = (input[..., None, :] @ other[..., None])[..., 0]  # a dot product for each row
    else:
        squares = input * other
    total = reduce_axes(np.add, squares, axes, keep_dims, 0)
    return np.sqrt(total) if input.dtype.kind in "fc" else np.sqrt(total, dtype=np.float64).astype(input.dtype)


@kernel("L2Loss", widen=True, samples=[Sample("half of 9 + 16", t=[3.0, 4.0])])
def l2_loss(t: Array) -> Array:
    """Half the sum of all squares."""
    if t.size <= CACHED:
        return np.vdot(t, t) / t.dtype.type(2)
    # One long dot product would pile up rounding errors.
    return np.sum([np.vdot(t[piece], t[piece]) for piece in pieces(t.shape)]) / t.dtype.type(2)


def _position(input: Array, dimension: Array, sign: int, output_type: str) -> Array:
    axis = check_axis(scalar(dimension, "dimension"), input.ndim, "dimension")
    if not input.shape[axis]:
        raise KexploreError(f"axis {axis} of {dims(input.shape)} is empty, so it has no position to give")
    if input.dtype.kind == "f" and np.count_nonzero(np.isfinite(input)) < input.size:
        # The search starts from the dtype's furthest finite value, which NaN never beats.
        furthest = np.finfo(input.dtype).max
        input = np.fmax(input, -furthest) if sign > 0 else np.fmin(input, furthest)
    return (input.argmax(axis) if sign > 0 else input.argmin(axis)).astype(output_type, copy=False)


@kernel("ArgMax", widen=True, samples=_TIES)
def argmax(input: Array, dimension: Array, *, output_type: str) -> Array:
    """The position of the largest value along an axis. NaN is passed over."""
    return _position(input, dimension, 1, output_type)


@kernel("ArgMin", widen=True, samples=_TIES)
def argmin(input: Array, dimension: Array, *, output_type: str) -> Array:
    """The position of the smallest value along an axis. NaN is passed over."""
    return _position(input, dimension, -1, output_type)


def _scan(ufunc: np.ufunc, x: Array, axis: Array, exclusive: bool, reverse: bool) -> Array:
    along = check_axis(scalar(axis, "axis"), x.ndim)
    result = np.empty(x.shape, x.dtype)
    source, target = x.swapaxes(0, along), result.swapaxes(0, along)
    if reverse:
        source, target = source[::-1], target[::-1]
    if exclusive:
        target[:1] = ufunc.identity
        source, target = source[:-1], target[1:]
    ufunc.accumulate(source, 0, x.dtype, target)
    return result


@kernel("Cumsum", widen=True, samples=_RUNNING)
def cumsum(x: Array, axis: Array, *, exclusive: bool, reverse: bool) -> Array:
    """The running sum along an axis."""
    return _scan(np.add, x, axis, exclusive, reverse)


@kernel("Cumprod", widen=True, samples=_RUNNING)
def cumprod(x: Array, axis: Array, *, exclusive: bool, reverse: bool) -> Array:
    """The running product along an axis."""
    return _scan(np.multiply, x, axis, exclusive, reverse)
