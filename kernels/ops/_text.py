"""What the string kernels have in common. A string tensor is an object array of bytes."""

import math
from collections.abc import Iterable

import numpy as np

from ...registry import KexploreError, limits
from ..tensors import Array


def gathered(values: Iterable[object], shape: tuple[int, ...], dtype: type | str = object) -> Array:
    """NumPy's own string dtypes would drop trailing NULs, so each result stays a Python object."""
    return np.fromiter(values, dtype, math.prod(shape)).reshape(shape)


def joined(x: Array, separator: bytes = b"") -> bytes:
    """`bytes.join` sets 80 bytes aside for each string, so many strings are several times quicker in pieces."""
    flat = x.ravel()
    return separator.join([separator.join(flat[at : at + 1024].tolist()) for at in range(0, x.size, 1024)])


def byte_lengths(x: Array) -> Array:
    try:
        return np.frombuffer(bytearray(map(len, x.flat)), np.uint8).reshape(x.shape)  # the quickest, for short strings
    except ValueError:
        return gathered(map(len, x.flat), x.shape, "int64")


def text_size(x: Array) -> int:
    return sum(map(len, x.flat))


def check_text_size(size: int) -> None:
    if size > limits.TENSOR_BYTES:
        raise KexploreError(f"the strings would need more than the limit of {limits.size_text(limits.TENSOR_BYTES)}")
