"""Cutting a tensor into pieces."""

from itertools import accumulate
from typing import Any

from ...registry import KexploreError
from ..checks import check_axis, dims, require, scalar, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import along, check_most_dims, check_shape

_GRID = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]


def _cut(x: Array, index: tuple[Any, ...]) -> Array:
    piece = x[index]
    if 0 < piece.size < x.size:
        check_most_dims(x.ndim, 8)
    return piece


@kernel("Slice", samples=[Sample("a size of -1 takes the rest", input=_GRID, begin=[1, 1], size=[-1, 2])])
def slice_box(x: Array, begin: Array, size: Array) -> Array:
    """Cuts out a box, given its first corner and its size."""
    check_shape(begin, "begin", (x.ndim,))
    check_shape(size, "size", (x.ndim,))
    index = []
    for start, length, limit in zip(begin.tolist(), size.tolist(), x.shape):
        stop = limit if length == -1 else start + length
        if not 0 <= start <= stop <= limit:
            raise KexploreError(f"a slice of size {length} from {start} does not fit in a dimension of size {limit}")
        index.append(slice(start, stop))
    return _cut(x, (*index, ...))


@kernel(
    "StridedSlice",
    samples=[
        Sample(
            "x[1, ::-1]",
            input=_GRID,
            begin=[1, 0],
            end=[2, 0],
            strides=[1, -1],
            begin_mask=2,
            end_mask=2,
            shrink_axis_mask=1,
        ),
        Sample("x[..., 1:3]", input=_GRID, begin=[0, 1], end=[0, 3], strides=[1, 1], ellipsis_mask=1),
    ],
)
def strided_slice(
    x: Array,
    begin: Array,
    end: Array,
    strides: Array,
    *,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> Array:
    """Indexes as Python's `x[a:b:c, i, ..., None]` does. Bit n of each mask speaks of item n."""
    starts, stops, steps = vector(begin, "begin"), vector(end, "end"), vector(strides, "strides")
    require(len(starts) == len(stops) == len(steps) < 32, "`begin`, `end` and `strides` must have one length, below 32")
    require(not ellipsis_mask & (ellipsis_mask - 1), "`ellipsis_mask` may have only one bit set")
    listed = (1 << len(steps)) - 1
    indexed = (listed & ~ellipsis_mask & ~new_axis_mask).bit_count()
    if indexed > x.ndim:
        raise KexploreError(f"{indexed} dimensions are indexed, but the shape is {dims(x.shape)}")
    index: list[Any] = []
    axis = 0
    for item, (start, stop, step) in enumerate(zip(starts, stops, steps)):
        bit = 1 << item
        if ellipsis_mask & bit:
            index.append(...)
            axis += x.ndim - indexed
        elif new_axis_mask & bit:
            index.append(None)
        elif shrink_axis_mask & bit:
            require(step > 0, "the stride of a single index must be positive")
            if not -x.shape[axis] <= start < x.shape[axis]:
                raise KexploreError(f"index {start} is out of range for dimension {axis} of the shape {dims(x.shape)}")
            index.append(start)
            axis += 1
        else:
            require(step, "a stride cannot be 0")
            index.append(slice(None if begin_mask & bit else start, None if end_mask & bit else stop, step))
            axis += 1
    return _cut(x, tuple(index) if ellipsis_mask & listed else (*index, ...))


@kernel("Split", samples=[Sample("two halves of each row", split_dim=1, value=_GRID, num_split=2)])
def split(split_dim: Array, value: Array, *, num_split: int) -> list[Array]:
    """Cuts a tensor into equal pieces along an axis."""
    axis = check_axis(scalar(split_dim, "split_dim"), value.ndim, "split_dim")
    length, rest = divmod(value.shape[axis], num_split)
    if rest:
        raise KexploreError(f"a dimension of size {value.shape[axis]} does not split into {num_split} equal pieces")
    return [value[along(axis, slice(piece * length, (piece + 1) * length))] for piece in range(num_split)]


@kernel("SplitV", samples=[Sample("-1 takes the rest", value=_GRID, size_splits=[1, -1], split_dim=1, num_split=2)])
def split_sizes(value: Array, size_splits: Array, split_dim: Array, *, num_split: int) -> list[Array]:
    """Cuts a tensor into pieces of the given sizes along an axis."""
    require(split_dim.size == 1, "`split_dim` must hold exactly one value")
    axis = check_axis(split_dim.item(), value.ndim, "split_dim")
    check_shape(size_splits, "size_splits", (num_split,))
    sizes, total = size_splits.tolist(), value.shape[axis]
    if -1 in sizes and num_split > 1:
        sizes[sizes.index(-1)] = total - sum(sizes) - 1
    if min(sizes) < 0 or sum(sizes) != total:
        raise KexploreError(f"a dimension of size {total} does not split into the sizes {dims(size_splits.tolist())}")
    return [value[along(axis, slice(stop - size, stop))] for size, stop in zip(sizes, accumulate(sizes))]


@kernel("Unpack", samples=[Sample("the columns", value=[[1, 2], [3, 4], [5, 6]], num=2, axis=1)])
def unpack(value: Array, *, num: int, axis: int) -> list[Array]:
    """Takes a tensor apart along an axis, which the pieces lose."""
    if not num:
        return []  # TensorFlow does not run an op that has no outputs
    axis = check_axis(axis, value.ndim)
    if value.shape[axis] != num:
        raise KexploreError(f"`num` is {num}, but dimension {axis} has size {value.shape[axis]}")
    return [value[along(axis, piece)] for piece in range(num)]
