"""Reading and writing slices at listed indices."""

import math

import numpy as np

from ...registry import KexploreError
from ..checks import check_axis, check_indices, check_rank, check_size, dims, require, scalar, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import blank, check_most_dims, check_reach, combine_at, locate

_GRID = [[1, 2, 3], [4, 5, 6]]


def _gather(params: Array, indices: Array, axis: int, batch_dims: int) -> Array:
    size = params.shape[axis]
    check_reach(size, indices)
    shape = (*params.shape[:axis], *indices.shape[batch_dims:], *params.shape[axis + 1 :])
    check_size(shape, params.dtype)
    if 0 in shape:
        return np.empty(shape, params.dtype)
    check_indices(indices, size)
    if not batch_dims:
        return params.take(indices.ravel(), axis, mode="clip").reshape(shape)
    batches, outer = math.prod(params.shape[:batch_dims]), math.prod(params.shape[:axis])
    firsts = np.arange(0, outer * size, size).reshape(batches, -1, 1)
    return (
        params.reshape(outer * size, -1).take(firsts + indices.reshape(batches, 1, -1), 0, mode="clip").reshape(shape)
    )


@kernel("Gather", samples=[Sample("rows may repeat", params=_GRID, indices=[1, 1, 0])])
def gather_rows(params: Array, indices: Array) -> Array:
    """Picks slices along the first axis."""
    check_rank(params, "params", 1, or_more=True)
    return _gather(params, indices, 0, 0)


@kernel(
    "GatherV2",
    samples=[
        Sample("two columns", params=_GRID, indices=[2, 0], axis=1),
        Sample("each row has its own indices", params=_GRID, indices=[[2], [0]], axis=1, batch_dims=1),
    ],
)
def gather(params: Array, indices: Array, axis: Array, *, batch_dims: int) -> Array:
    """Picks slices along an axis, separately for each entry of the first `batch_dims` dimensions."""
    at = check_axis(scalar(axis, "axis"), params.ndim)
    if batch_dims:
        require(abs(batch_dims) <= indices.ndim, "`batch_dims` cannot exceed the rank of `indices`")
        batch_dims += indices.ndim if batch_dims < 0 else 0
        require(batch_dims <= at, "`axis` must come after the batch dimensions")
        if params.shape[:batch_dims] != indices.shape[:batch_dims]:
            raise KexploreError(f"the batch dimensions of {dims(params.shape)} and {dims(indices.shape)} differ")
    return _gather(params, indices, at, batch_dims)


def _ignores(policy: str) -> bool:
    if policy not in ("", "DEFAULT", "ERROR", "IGNORE"):
        raise KexploreError(f"`bad_indices_policy` must be DEFAULT, ERROR or IGNORE, not {policy!r}")
    return policy == "IGNORE"


@kernel("GatherNd", samples=[Sample("two corners", params=_GRID, indices=[[0, 0], [1, 2]])])
def gather_nd(params: Array, indices: Array, *, bad_indices_policy: str) -> Array:
    """Picks the elements or slices whose coordinates lie along the last axis of `indices`."""
    ignore = _ignores(bad_indices_policy)
    check_rank(params, "params", 1, or_more=True)
    check_rank(indices, "indices", 1, or_more=True)
    depth, count = indices.shape[-1], math.prod(indices.shape[:-1])
    if depth > params.ndim:
        raise KexploreError(f"indices of {depth} coordinates are too long for the shape {dims(params.shape)}")
    check_reach(params.size, indices)
    shape = indices.shape[:-1] + params.shape[depth:]
    check_size(shape, params.dtype)
    if not count:
        return np.empty(shape, params.dtype)
    require(params.size, "`params` is empty, so nothing can be picked from it")
    check_most_dims(depth, 7)
    flat, inside = locate(indices.reshape(count, depth), params.shape, ignore)
    picked = params.reshape(-1, math.prod(params.shape[depth:])).take(flat, 0, mode="clip")
    if inside is None:
        return picked.reshape(shape)
    result = blank((count, picked.shape[1]), params.dtype)
    result[inside] = picked
    return result.reshape(shape)


def _scatter(result: Array, indices: Array, updates: Array, combine: np.ufunc | None, policy: str) -> Array:
    """Writes into `result`, one update after another."""
    ignore = _ignores(policy)
    check_rank(result, "the result", 1, or_more=True)
    check_rank(indices, "indices", 1, or_more=True)
    check_rank(updates, "updates", 1, or_more=True)
    depth = indices.shape[-1]
    if depth > result.ndim or updates.shape != indices.shape[:-1] + result.shape[depth:]:
        raise KexploreError(
            f"updates of shape {dims(updates.shape)} do not fit indices of shape {dims(indices.shape)} "
            f"and a result of shape {dims(result.shape)}"
        )
    if indices.shape == result.shape[:1] == (0,):
        return result
    check_rank(indices, "indices", 2, or_more=True)
    require(depth, "each index must have at least one coordinate")
    if not indices.size:
        return result
    require(result.size, "the result is empty, so nothing can be written to it")
    check_most_dims(depth, 7)
    flat, inside = locate(indices.reshape(-1, depth), result.shape, ignore)
    width = math.prod(result.shape[depth:])
    rows, changes = result.reshape(-1, width), updates.reshape(-1, width)
    if inside is not None:
        changes = changes[inside]
    if combine:
        combine_at(combine, rows, flat, changes)
    else:
        rows[flat] = changes
    return result


@kernel("ScatterNd", samples=[Sample("repeats add up", indices=[[1], [3], [1]], updates=[10, 20, 30], shape=[5])])
def scatter_nd(indices: Array, updates: Array, shape: Array, *, bad_indices_policy: str) -> Array:
    """Adds updates into a tensor of zeros at the listed coordinates."""
    return _scatter(blank(tuple(vector(shape, "shape")), updates.dtype), indices, updates, np.add, bad_indices_policy)


_SCATTER = {"tensor": [1, 2, 3, 4], "indices": [[1], [3], [1]], "updates": [30, 0, 10]}


@kernel("TensorScatterUpdate", samples=[Sample("the last write wins", **_SCATTER)])
def tensor_scatter_update(tensor: Array, indices: Array, updates: Array, *, bad_indices_policy: str) -> Array:
    """Copies a tensor, with updates written at the listed coordinates."""
    return _scatter(tensor.copy(), indices, updates, None, bad_indices_policy)


@kernel("TensorScatterAdd", samples=[Sample("repeats add up", **_SCATTER)])
def tensor_scatter_add(tensor: Array, indices: Array, updates: Array, *, bad_indices_policy: str) -> Array:
    """Copies a tensor, with updates added at the listed coordinates."""
    return _scatter(tensor.copy(), indices, updates, np.add, bad_indices_policy)


@kernel("TensorScatterMax", samples=[Sample("a smaller update changes nothing", **_SCATTER)])
def tensor_scatter_max(tensor: Array, indices: Array, updates: Array, *, bad_indices_policy: str) -> Array:
    """Copies a tensor, raising it to the updates at the listed coordinates."""
    if tensor.dtype.kind not in "iu":
        updates = np.fmax(updates, updates.dtype.type(-np.inf))  # a NaN in `tensor` stays, but one in `updates` is lost
    return _scatter(tensor.copy(), indices, updates, np.maximum, bad_indices_policy)
