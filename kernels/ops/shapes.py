"""Reading shapes, and changing them without moving an element."""

from itertools import groupby

import numpy as np

from ...registry import KexploreError
from ...registry.values import shape_text
from ..checks import broadcast_shape, check_axis, dims, require, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import check_most_dims, filled


@kernel("Shape", opaque=True, samples=[Sample("a batch of images", input="float32[2,4,4,3]")])
def shape_of(x: Array, *, out_type: str) -> Array:
    """Gives the size of each dimension."""
    if out_type == "int32" and max(x.shape, default=0) >= 2**31:
        raise KexploreError(f"the shape {dims(x.shape)} does not fit in int32")
    return np.array(x.shape, out_type)


@kernel("ShapeN", opaque=True, samples=[Sample("a matrix and a vector", input=[[[1, 2, 3]], [4, 5]])])
def shapes_of(tensors: list[Array], *, out_type: str) -> list[Array]:
    """Gives the shape of each of several tensors."""
    return [shape_of(x, out_type=out_type) for x in tensors]


@kernel("Size", samples=[Sample("a matrix", input="float32[2,3]")])
def size_of(x: Array, *, out_type: str) -> Array:
    """Counts the elements."""
    require(out_type == "int64" or x.size < 2**31, "the number of elements does not fit in int32")
    return np.array(x.size, out_type)


@kernel("Rank", opaque=True, samples=[Sample("not the rank of linear algebra", input="float32[3,3]")])
def rank_of(x: Array) -> Array:
    """Counts the dimensions."""
    return np.array(len(x.shape), np.int32)


@kernel("EnsureShape", opaque=True, samples=[Sample("any number of rows", input="float32[2,3]", shape=[-1, 3])])
def ensure_shape(x: Array, *, shape: tuple[int, ...] | None) -> Array:
    """Passes a tensor on if it fits `shape`, and fails if not."""
    if shape is not None and (len(shape) != len(x.shape) or any(a not in (-1, b) for a, b in zip(shape, x.shape))):
        raise KexploreError(f"the shape {dims(x.shape)} does not fit the expected {shape_text(shape)}")
    return x


@kernel("ExpandDims", samples=[Sample("-1 appends a dimension", input=[1, 2, 3], dim=-1)])
def expand_dims(x: Array, dim: Array) -> Array:
    """Inserts a dimension of size 1."""
    require(dim.size == 1, "`dim` must hold exactly one value")
    axis = check_axis(dim.item(), x.ndim + 1, "dim")
    return x.reshape((*x.shape[:axis], 1, *x.shape[axis:]))


@kernel("Squeeze", samples=[Sample("only the first dimension", input="float32[1,3,1]", squeeze_dims=[0])])
def squeeze(x: Array, *, squeeze_dims: tuple[int, ...]) -> Array:
    """Removes dimensions of size 1: those listed, or else all."""
    axes = {check_axis(axis, x.ndim) for axis in squeeze_dims}
    for axis in axes:
        if x.shape[axis] != 1:
            raise KexploreError(f"dimension {axis} of the shape {dims(x.shape)} cannot be removed, as it is not 1")
    return x.squeeze(tuple(axes) or None)


@kernel("BroadcastArgs", samples=[Sample("a column and a row", s0=[3, 1], s1=[4])])
def broadcast_args(s0: Array, s1: Array) -> Array:
    """Gives the shape that two shapes broadcast to."""
    return np.array(broadcast_shape(tuple(vector(s0, "s0")), tuple(vector(s1, "s1"))), s0.dtype)


@kernel("BroadcastTo", samples=[Sample("a row, twice", input=[1, 2, 3], shape=[2, 3])])
def broadcast_to(x: Array, shape: Array) -> Array:
    """Repeats a tensor along its missing and size-1 dimensions to reach a shape."""
    wanted = tuple(vector(shape, "shape"))
    if broadcast_shape(x.shape, wanted) != wanted:
        raise KexploreError(f"the shape {dims(x.shape)} does not broadcast to {dims(wanted)}")
    if len(wanted) > 5 and 0 not in wanted:
        # Neighbouring dimensions that are both repeated, or both not, count as one.
        repeated = [a != b for a, b in zip((1,) * (len(wanted) - x.ndim) + x.shape, wanted) if b != 1]
        check_most_dims(len(list(groupby(repeated))), 5)
    return filled(wanted, x)
