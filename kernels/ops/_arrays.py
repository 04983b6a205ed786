"""What the kernels that move elements about have in common."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import check_size, dims
from ..tensors import Array
from ._pieces import CACHED, pieces


def blank(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Zeros, or empty strings."""
    check_size(shape, dtype)
    return np.full(shape, b"", object) if dtype.kind == "O" else np.zeros(shape, dtype)


def filled(shape: tuple[int, ...], value: Array) -> Array:
    check_size(shape, value.dtype)
    result = np.empty(shape, value.dtype)
    result[...] = value
    return result


def single(tensor: Array, name: str) -> Any:
    """The value of a scalar. Older ops also take a vector of one."""
    if tensor.shape not in ((), (1,)):
        raise KexploreError(f"`{name}` must be a scalar, but its shape is {dims(tensor.shape)}")
    return tensor.item()


def check_shape(tensor: Array, name: str, shape: tuple[int, ...]) -> None:
    if tensor.shape != shape:
        raise KexploreError(f"`{name}` must have the shape {dims(shape)}, not {dims(tensor.shape)}")


def check_prefix(data: Array, indices: Array, name: str) -> tuple[int, ...]:
    """`data` must hold a slice for each index. Returns the shape of one."""
    if data.shape[: indices.ndim] != indices.shape:
        raise KexploreError(
            f"the shape of `data`, {dims(data.shape)}, must start with that of `{name}`, {dims(indices.shape)}"
        )
    return data.shape[indices.ndim :]


def check_most_dims(rank: int, most: int) -> None:
    """Many of TensorFlow's kernels are compiled once for each rank, up to some limit."""
    if rank > most:
        raise KexploreError(f"TensorFlow's kernel handles at most {most} dimensions, not {rank}")


def check_reach(count: int, indices: Array) -> None:
    if count >= 1 << (8 * indices.itemsize - 1):
        raise KexploreError(f"{indices.dtype} indices cannot address {count} elements")


def extent(x: Array) -> tuple[Any, Any]:
    """The least and the greatest element. On small arrays this is five times quicker than `min` and `max`."""
    return x.item(x.argmin()), x.item(x.argmax())


def counting(count: int, dtype: np.dtype[Any]) -> Array:
    """0, 1, ... `count` - 1, each rounded to the dtype."""
    check_size((count,), dtype)
    if dtype.itemsize == 2:
        return np.arange(count).astype(dtype)
    if count < 8192:
        return np.arange(count, dtype=dtype)
    # Adding a row to a column uses the processor's vector instructions, which `arange` does not.
    return (np.arange(0, count, 4096).astype(dtype)[:, None] + np.arange(4096, dtype=dtype)).ravel()[:count]


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """A NumPy index that applies `index` to one axis. The ellipsis keeps a rank-0 result an array."""
    return (*(slice(None),) * axis, index, ...)


def ramps(lengths: Array) -> Array:
    """0, 1, ... up to each of the lengths in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    starts = (np.add.accumulate(lengths) - lengths).repeat(lengths)
    return np.subtract(np.arange(len(starts)), starts, out=starts)


def combine_at(combine: np.ufunc, rows: Array, targets: Array, changes: Array) -> None:
    """Folds row i of the matrix `changes` into row `targets[i]` of the contiguous matrix `rows`, in order."""
    width = rows.shape[1]
    if width >= 256:
        for target, change in zip(targets.tolist(), changes):
            row = rows[target]
            combine(row, change, out=row)
    else:
        # `ufunc.at` is quick only in one dimension.
        places = targets if width == 1 else (targets.astype(np.intp)[:, None] * width + np.arange(width)).ravel()
        combine.at(rows.ravel(), places, changes.ravel())


def padded(x: Array, borders: list[list[int]], value: Array | None = None) -> Array:
    """`x` with a (before, after) border of `value`, or of zeros, in each dimension."""
    shape, middle = [], []
    for size, (before, after) in zip(x.shape, borders):
        if before < 0 or after < 0:
            raise KexploreError(f"paddings cannot be negative, as {dims((before, after))} is")
        shape.append(before + size + after)
        middle.append(slice(before, before + size))
    result = blank(tuple(shape), x.dtype) if value is None else filled(tuple(shape), value)
    result[(*middle, ...)] = x
    return result


def transposed(x: Array, order: list[int]) -> Array:
    """`x.transpose(order)`, for a caller that is about to copy it."""
    is_plain = x.size > 4096 and x.flags.c_contiguous and x.dtype.kind != "O"
    if is_plain and order[-1] == x.ndim - 1 and x.shape[-1] < 256:
        # NumPy copies short runs slowly, so each run of the last axis is moved as one wide element.
        runs = x.view(f"V{x.shape[-1] * x.itemsize}")
        return np.ascontiguousarray(runs.transpose(order)).view(x.dtype)
    view = x.transpose(order)
    if not is_plain or x.size <= CACHED or view.shape[-1] < 64 or view.strides[-1] < 256:
        return view
    # Reading down a whole column overflows the cache, and soonest where the rows' length is a large power of two.
    result, row = np.empty(view.shape, x.dtype), view.strides[-1] // x.itemsize
    target = result.transpose(np.argsort(order))
    for piece in pieces(x.shape, budget=max(CACHED // 8, row * (64 if view.strides[-1] % 2048 else 16))):
        target[piece] = x[piece]
    return result


def coordinates(flat: Array, shape: Sequence[int]) -> Array:
    """Flat indices into `shape`, as a row of coordinates each."""
    check_size((len(flat), len(shape)), flat.dtype)
    result = np.empty((len(flat), len(shape)), np.int64)
    for axis in range(len(shape) - 1, 0, -1):
        outer = flat // shape[axis]
        np.subtract(flat, outer * shape[axis], out=result[:, axis])
        flat = outer
    result[:, :1] = flat[:, None]
    return result


def locate(points: Array, shape: Sequence[int], ignore: bool = False) -> tuple[Array, Array | None]:
    """Rows of coordinates as flat indices.

    Those outside `shape` are refused. With `ignore` they are dropped, and the second result marks the rows that stay.
    """
    sizes = tuple(shape[: points.shape[1]])
    if not sizes or not len(points):
        return np.zeros(len(points), np.intp), None
    with suppress(ValueError):
        return np.ravel_multi_index(tuple([points[:, axis] for axis in range(len(sizes))]), sizes), None
    inside = np.logical_and.reduce((points >= 0) & (points < sizes), 1)
    if not ignore:
        raise KexploreError(f"the index {dims(points[inside.argmin()].tolist())} is outside the shape {dims(shape)}")
    return locate(points[inside], shape)[0], inside
