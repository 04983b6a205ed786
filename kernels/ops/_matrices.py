"""What the linear algebra ops share."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import dims
from ..tensors import Array


def check_square(tensor: Array, name: str) -> None:
    if tensor.ndim < 2 or tensor.shape[-1] != tensor.shape[-2]:
        raise KexploreError(f"`{name}` must hold square matrices, but its shape is {dims(tensor.shape)}")


def adjoint_of(matrix: Array) -> Array:
    return (matrix.conj() if matrix.dtype.kind == "c" else matrix).swapaxes(-1, -2)


@cache
def roundoff(dtype: np.dtype[Any]) -> float:
    return float(np.finfo(dtype).eps)


def fit_in_doubles(a: Array, b: Array, terms: int) -> bool:
    """Whether these are integers, and a double holds any sum of this many of their products exactly."""
    return a.dtype.kind == "i" and math.prod(max(int(x.max()), -int(x.min())) for x in (a, b)) * terms < 2**53


def in_doubles(product: Callable[[Array, Array], Array], a: Array, b: Array) -> Array:
    """BLAS has no integers, and NumPy's own loops are 30 times slower. The result wraps round as integers do."""
    return product(a.astype(np.float64), b.astype(np.float64)).astype(np.int64).astype(a.dtype)
