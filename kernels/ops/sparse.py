"""Sparse tensors, which travel as three dense ones: coordinates, values and a shape."""

import math

import numpy as np

from ...registry import KexploreError
from ..checks import check_indices, check_rank, check_size, dims, require, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import check_shape, coordinates, filled, locate


@kernel(
    "SparseToDense",
    samples=[
        Sample(
            "two entries", sparse_indices=[[0, 1], [1, 2]], output_shape=[2, 3], sparse_values=[5, 7], default_value=0
        )
    ],
)
def sparse_to_dense(
    indices: Array, output_shape: Array, values: Array, default: Array, *, validate_indices: bool
) -> Array:
    """Writes a sparse tensor out in full."""
    require(indices.ndim <= 2, "`sparse_indices` must have rank 2 or less")
    points = indices if indices.ndim == 2 else indices.reshape(-1, 1)
    check_shape(output_shape, "output_shape", points.shape[1:])
    if values.ndim:
        check_shape(values, "sparse_values", points.shape[:1])
    check_rank(default, "default_value", 0)
    shape = tuple(output_shape.tolist())
    dense = filled(shape, default)
    flat, _ = locate(points, shape)
    if validate_indices and np.count_nonzero(unordered := flat[1:] <= flat[:-1]):
        raise KexploreError(f"the index {dims(points[unordered.argmax() + 1].tolist())} is repeated or out of order")
    dense.reshape(-1)[flat] = values
    return dense


@kernel(
    "SparseReshape",
    samples=[Sample("-1 takes the rest", input_indices=[[0, 1], [1, 2]], input_shape=[2, 3], new_shape=[3, -1])],
)
def sparse_reshape(indices: Array, input_shape: Array, new_shape: Array) -> tuple[Array, list[int]]:
    """Gives the coordinates of a sparse tensor's values under another shape."""
    check_rank(indices, "input_indices", 2)
    old, new = vector(input_shape, "input_shape"), vector(new_shape, "new_shape")
    check_shape(input_shape, "input_shape", indices.shape[1:])
    size = math.prod(old)
    require(min(old, default=0) >= 0 and size < 2**63, "`input_shape` is negative or too large")
    if new.count(-1) == 1 and (known := -math.prod(new)) > 0:
        new[new.index(-1)] = size // known
    if min(new, default=0) < 0 or math.prod(new) != size:
        raise KexploreError(f"the shape {dims(old)} cannot become {dims(new_shape.tolist())}")
    if old == new:
        return indices, new
    require(size or not len(indices), "a sparse tensor with an empty shape cannot hold values")
    flat = np.zeros(len(indices), np.int64)
    for column, length in zip(indices.T, old):
        flat *= length
        flat += column
    # TensorFlow does not check the coordinates, and C++ divides negative ones towards zero.
    if flat.min(initial=0) < 0:
        return coordinates(abs(flat), new) * np.sign(flat)[:, None], new
    return coordinates(flat, new), new


@kernel(
    "SparseFillEmptyRows",
    samples=[Sample("row 1 is empty", indices=[[0, 1], [2, 0]], values=[5, 7], dense_shape=[3, 2], default_value=-1)],
)
def fill_empty_rows(
    indices: Array, values: Array, dense_shape: Array, default: Array
) -> tuple[Array, Array, Array, Array]:
    """Gives each empty row one default value. Also says which rows were empty, and where each value went."""
    check_rank(indices, "indices", 2)
    check_shape(values, "values", indices.shape[:1])
    check_shape(dense_shape, "dense_shape", indices.shape[1:])
    check_rank(default, "default_value", 0)
    require(dense_shape.size, "`dense_shape` cannot be empty")
    height, rows = int(dense_shape[0]), indices[:, 0]
    check_size((height, len(dense_shape)), indices.dtype)
    check_indices(rows, height)
    is_empty = np.ones(height, bool)
    is_empty[rows] = False
    (empty,) = is_empty.nonzero()
    # A value moves to its place in row order, plus one for each empty row above it.
    places = np.arange(len(rows))
    if np.count_nonzero(rows[1:] < rows[:-1]):
        places[rows.argsort(kind="stable")] = places.copy()
    places += is_empty.cumsum().take(rows)
    sources = np.full(len(rows) + len(empty), -1)
    sources[places] = np.arange(len(rows))
    (added,) = (sources < 0).nonzero()
    all_indices = indices.take(sources, 0) if len(rows) else np.empty((height, len(dense_shape)), np.int64)
    all_indices[added] = 0
    all_indices[added, 0] = empty
    all_values = filled(sources.shape, default)
    all_values[places] = values
    return all_indices, all_values, is_empty, places
