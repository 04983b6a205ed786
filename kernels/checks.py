"""The refusals that many kernels share. The op's name is added to each message on its way out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..registry import KexploreError, limits
from .tensors import Array, numpy_dtype

MAX_RANK = 32  # NumPy's own limit before 2.0, and still that of its broadcasting


def dims(shape: Sequence[int]) -> str:
    """A shape for a message. Unlike a declared shape, it may hold negative sizes."""
    return f"[{','.join(map(str, shape))}]"


def require(condition: Any, message: str) -> None:
    if not condition:
        raise KexploreError(message)


def check_size(shape: Sequence[int], dtype: np.dtype[Any] | str) -> None:
    """Call this before allocating anything that can be larger than the inputs. `shape` holds Python ints."""
    if len(shape) > MAX_RANK:
        raise KexploreError(f"a tensor of rank {len(shape)} is past the limit of {MAX_RANK} dimensions")
    if shape and min(shape) < 0:
        raise KexploreError(f"a tensor cannot have the shape {dims(shape)}, with a negative size")
    size = math.prod(shape) * (numpy_dtype(dtype) if isinstance(dtype, str) else dtype).itemsize
    if size > limits.TENSOR_BYTES:
        needed = limits.size_text(size) if size < 2**70 else "more than an exabyte"
        limit = limits.size_text(limits.TENSOR_BYTES)
        raise KexploreError(f"a tensor of shape {dims(shape)} needs {needed}, past the limit of {limit}")


def check_rank(tensor: Array, name: str, rank: int, *, or_more: bool = False) -> None:
    if tensor.ndim != rank and not (or_more and tensor.ndim > rank):
        wanted = f"have rank {rank} or more" if or_more else "be a scalar" if rank == 0 else f"have rank {rank}"
        raise KexploreError(f"`{name}` must {wanted}, but its shape is {dims(tensor.shape)}")


def scalar(tensor: Array, name: str) -> Any:
    """A rank-0 input as a Python value."""
    check_rank(tensor, name, 0)
    return tensor.item()


def vector(tensor: Array, name: str) -> list[Any]:
    """A rank-1 input as a Python list."""
    check_rank(tensor, name, 1)
    return tensor.tolist()


def check_axis(axis: int, rank: int, name: str = "axis") -> int:
    """`axis` counted from the front."""
    if not -rank <= axis < rank:
        raise KexploreError(f"{name} {axis} is out of range for a tensor of rank {rank}")
    return axis % rank


def check_indices(indices: Array, size: int, name: str = "indices") -> None:
    """NumPy would wrap a negative index round."""
    # For a few indices, argmin is several times quicker than min.
    for value in (indices.item(indices.argmin()), indices.item(indices.argmax())) if indices.size else ():
        if not 0 <= value < size:
            raise KexploreError(f"`{name}` holds {value}, which is not in [0, {size})")


def broadcast_shape(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
    if first == second or not second:
        return first
    extra = len(first) - len(second)
    shape = []
    for a, b in zip((1,) * -extra + first, (1,) * extra + second):
        if a != b and a != 1 and b != 1:
            raise KexploreError(f"the shapes {dims(first)} and {dims(second)} do not broadcast together")
        shape.append(b if a == 1 else a)
    return tuple(shape)
