"""What TensorArrays and TensorLists share: partly known shapes, and joining or splitting their elements."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...registry import KexploreError
from ...registry.limits import LIST_ELEMENTS
from ...registry.values import Shape, shape_text
from ..checks import check_rank, check_size, vector
from ..tensors import Array, numpy_dtype


def check_length(length: int, name: str) -> int:
    if length < 0:
        raise KexploreError(f"`{name}` cannot be negative, and it is {length}")
    if length > LIST_ELEMENTS:
        raise KexploreError(f"{length:,} elements are past the limit of {LIST_ELEMENTS:,}")
    return length


def check_dtype(held: str, dtype: str) -> None:
    if dtype != held:
        raise KexploreError(f"the elements are {held}, not {dtype}")


def is_known(shape: Shape) -> bool:
    return shape is not None and -1 not in shape


def fits(first: Shape, second: Shape) -> bool:
    if first is None or second is None or first == second:
        return True
    return len(first) == len(second) and all(a == b or a < 0 or b < 0 for a, b in zip(first, second))


def merged(first: Shape, *others: Shape) -> Shape:
    """All that these say about one shape."""
    for other in others:
        if not fits(first, other):
            raise KexploreError(f"the element shapes {shape_text(first)} and {shape_text(other)} do not agree")
        if other is not None:
            first = other if first is None else tuple(map(max, first, other))
    return first


def shapes_of(items: Iterable[Any]) -> Iterable[tuple[int, ...]]:
    """The different shapes among the elements that are set."""
    return dict.fromkeys([item.shape for item in items if item is not None])


def known(shape: Shape, what: str) -> tuple[int, ...]:
    if shape is None or -1 in shape:
        raise KexploreError(f"{what}, and the element shape {shape_text(shape)} is not known well enough to make zeros")
    return shape


def zeros(shape: Sequence[int], dtype: str) -> Array:
    """What an element that was never set reads as. It takes no memory."""
    check_size(shape, dtype)
    return np.broadcast_to(np.array(b"" if dtype == "string" else 0, numpy_dtype(dtype)), shape)


def stacked(items: Sequence[Array | None], shape: tuple[int, ...], dtype: str) -> Array:
    check_size((len(items), *shape), dtype)
    blank = zeros(shape, dtype)
    if not items:
        return zeros((0, *shape), dtype)
    parts = [blank if item is None else item for item in items]
    # NumPy would keep 0-d object arrays as elements.
    return np.stack(parts) if dtype == "string" else np.array(parts, blank.dtype)


def joined(items: Sequence[Array], rest: tuple[int, ...], dtype: str) -> tuple[Array, list[int]]:
    """The elements end to end, and the length of each."""
    lengths = [len(item) for item in items]
    check_size((sum(lengths), *rest), dtype)
    return np.concatenate(items) if items else zeros((0, *rest), dtype), lengths


def rows(tensor: Array, name: str) -> list[Array]:
    check_rank(tensor, name, 1, or_more=True)
    return [tensor[row, ...] for row in range(check_length(len(tensor), name))]


def rows_at(indices: Array, tensor: Array, name: str) -> list[tuple[int, Array]]:
    places, items = vector(indices, "indices"), rows(tensor, name)
    if len(places) != len(items):
        raise KexploreError(f"`indices` has {len(places)} values, but `{name}` has {len(items)} rows")
    return list(zip(places, items))


def pieces(tensor: Array, name: str, lengths: Array) -> list[Array]:
    check_rank(tensor, name, 1, or_more=True)
    sizes = vector(lengths, "lengths")
    check_length(len(sizes), "lengths")
    if min(sizes, default=0) < 0 or sum(sizes) != len(tensor):
        raise KexploreError(f"`lengths` must not be negative, and must add up to the {len(tensor)} rows of `{name}`")
    return [tensor[start:end] for start, end in itertools.pairwise([0, *itertools.accumulate(sizes)])]
