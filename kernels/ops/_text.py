"""What the string kernels have in common. A string tensor is an object array of bytes."""

import math
from collections.abc import Iterable

import numpy as np

from ...registry import KexploreError, limits
from ..tensors import Array


def gathered(values: Iterable[object], shape: tuple[int, ...], dtype: type | str = object) -> Array:
    """NumPy's own string dtypes would drop trailing NULs, so each result stays a Python object."""
    return np.fromiter(values, dtype, math.prod(shape)).reshape(shape)


def text_size(x: Array) -> int:
    return sum(map(len, x.flat))


def check_text_size(size: int) -> None:
    if size > limits.TENSOR_BYTES:
        raise KexploreError(f"the strings would need more than the limit of {limits.size_text(limits.TENSOR_BYTES)}")
