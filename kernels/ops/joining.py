"""Putting tensors together, and dealing one out to be put together again."""

import numpy as np

from ...registry import KexploreError
from ..checks import check_axis, check_indices, check_size, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import blank, check_prefix, extent, single


@kernel("ConcatV2", samples=[Sample("side by side", values=[[[1], [2]], [[3, 4], [5, 6]]], axis=-1)])
def concat(values: list[Array], axis: Array) -> Array:
    """Joins tensors along an axis that they have."""
    first = values[0].shape
    at = check_axis(single(axis, "axis"), len(first))
    before, after, total = first[:at], first[at + 1 :], 0
    for value in values:
        shape = value.shape
        if len(shape) != len(first) or shape[:at] != before or shape[at + 1 :] != after:
            raise KexploreError(f"the shapes {dims(first)} and {dims(shape)} may differ only in dimension {at}")
        total += shape[at]
    check_size((*before, total, *after), values[0].dtype)
    return np.concatenate(values, at)


@kernel("Concat", samples=[Sample("end to end", concat_dim=0, values=[[1, 2], [3]])])
def concat_axis_first(concat_dim: Array, values: list[Array]) -> Array:
    """Joins tensors along an axis, which is the first input."""
    return concat(values, concat_dim)


@kernel("Pack", samples=[Sample("vectors become columns", values=[[1, 2, 3], [4, 5, 6]], axis=1)])
def pack(values: list[Array], *, axis: int) -> Array:
    """Stacks tensors of one shape along a new axis."""
    shape = values[0].shape
    axis = check_axis(axis, len(shape) + 1)
    for value in values:
        if value.shape != shape:
            raise KexploreError(f"all inputs must have one shape, not {dims(shape)} and {dims(value.shape)}")
    check_size((len(values), *shape), values[0].dtype)
    expanded = (*shape[:axis], 1, *shape[axis:])
    return np.concatenate([value.reshape(expanded) for value in values], axis)


@kernel(
    "DynamicPartition",
    samples=[Sample("order is kept", data=[10, 20, 30, 40], partitions=[1, 0, 0, 1], num_partitions=2)],
)
def dynamic_partition(data: Array, partitions: Array, *, num_partitions: int) -> list[Array]:
    """Deals slices out to the outputs that `partitions` names."""
    rows = data.reshape(partitions.size, *check_prefix(data, partitions, "partitions"))
    owners = partitions.ravel()
    check_indices(owners, num_partitions, "partitions")
    if num_partitions <= 8:  # a pass for each output beats a sort
        return [rows.compress(owners == number, 0) for number in range(num_partitions)]
    order = owners.astype(np.min_scalar_type(num_partitions)).argsort(kind="stable")
    return np.split(rows.take(order, 0), np.bincount(owners, minlength=num_partitions).cumsum()[:-1])


@kernel("DynamicStitch", samples=[Sample("the last write wins", indices=[[0, 2], [1, 2]], data=[[10, 20], [30, 40]])])
def dynamic_stitch(indices: list[Array], data: list[Array]) -> Array:
    """Interleaves slices of several tensors, each at the row that its index names."""
    slices = {check_prefix(part, rows, "indices") for rows, part in zip(indices, data)}
    require(len(slices) == 1, "the slices of all `data` tensors must have one shape")
    every = np.concatenate(indices, None)
    count = max(extent(every)[1] + 1, 0) if every.size else 0
    check_indices(every, count)
    merged = blank((count, *slices.pop()), data[0].dtype)
    for rows, part in zip(indices, data):
        merged[rows.ravel().astype(np.intp)] = part.reshape(rows.size, *merged.shape[1:])
    return merged
