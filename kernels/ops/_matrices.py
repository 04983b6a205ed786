"""What the linear algebra ops share."""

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
