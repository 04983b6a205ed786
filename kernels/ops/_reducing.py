"""Reducing along axes. NumPy starts its loop afresh on every run of the last axis, so short runs are rearranged."""

import math
from typing import Any

import numpy as np

from ..tensors import Array
from ._elementwise import SMALL
from ._pieces import Piece, on_all_cores

_SHORT_ROW = 48
_FOLDS = 5


def _short_rows(ufunc: np.ufunc, rows: Array) -> Array:
    return ufunc.reduce(rows.T.copy(), 0, rows.dtype)


def _long_rows(ufunc: np.ufunc, rows: Array) -> Array:
    if ufunc is np.add and rows.shape[1] <= SMALL:
        return np.einsum("ij->i", rows)  # quicker than NumPy's pairwise sum, which only longer rows need
    if ufunc is not np.multiply:
        return ufunc.reduceat(rows.ravel(), np.arange(0, rows.size, rows.shape[1]), dtype=rows.dtype)
    # NumPy multiplies along a row one element at a time, but two long runs quickly.
    while (length := rows.shape[1]) > _SHORT_ROW:
        width = length // _FOLDS
        folded = rows[:, :width] * rows[:, width : 2 * width]
        for start in range(2 * width, length, width):
            folded[:, : length - start] *= rows[:, start : start + width]
        rows = folded
    return _short_rows(ufunc, rows)


def _folded(ufunc: np.ufunc, x: Array, lanes: int) -> Array:
    """Reduces the middle one of three axes to `lanes` partial results."""
    outer, length, inner = x.shape
    whole = length - length % lanes
    partial = ufunc.reduce(x[:, :whole].reshape(outer, -1, lanes, inner), 1, x.dtype)
    ufunc(partial[:, : length - whole], x[:, whole:], out=partial[:, : length - whole])
    return partial


def _middle(ufunc: np.ufunc, x: Array) -> Array:
    """Reduces the middle one of three axes."""
    outer, length, inner = x.shape
    if inner > 1:
        lanes = min(SMALL // inner, math.isqrt(length))
        return ufunc.reduce(_folded(ufunc, x, lanes) if lanes > 3 else x, 1, x.dtype)
    # A product's rows are folded first, which pays only for longer ones.
    if length > _SHORT_ROW * (2 if ufunc is np.multiply else 1) or (ufunc is np.add and length > _SHORT_ROW // 4):
        return _long_rows(ufunc, x[:, :, 0])
    result = np.empty(outer, x.dtype)

    def work(piece: Piece) -> None:
        result[piece] = _short_rows(ufunc, x[*piece, :, 0])

    on_all_cores(work, (outer,), length)
    return result


def reduce_axes(ufunc: np.ufunc, x: Array, axes: tuple[int, ...], keep_dims: bool, initial: Any) -> Array:
    """`ufunc.reduce` in the tensor's own dtype."""
    if x.size < SMALL or not axes or max(axes) - min(axes) >= len(axes):
        return ufunc.reduce(x, axes, x.dtype, keepdims=keep_dims, initial=initial)
    before, after = x.shape[: min(axes)], x.shape[max(axes) + 1 :]
    result = _middle(ufunc, x.reshape(math.prod(before), -1, math.prod(after)))
    return result.reshape(before + (1,) * len(axes) * keep_dims + after)
