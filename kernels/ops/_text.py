"""What the string kernels have in common. A string tensor is an object array of bytes."""

import math
from collections.abc import Iterable

import numpy as np

from ...registry import KexploreError, limits
from ..tensors import Array


def gathered(values: Iterable[object], shape: tuple[int, ...], dtype: type | str = object) -> Array:
    """NumPy's own string dtypes would drop trailing NULs, so each result stays a Python object."""
    return np.fromiter(values, dtype, math.prod(shape)).reshape(shape)


def joined(texts: list[bytes], separator: bytes = b"") -> bytes:
    """`bytes.join` sets 80 bytes aside for each string, so a long list is several times quicker in pieces."""
    if len(texts) > 1024:
        texts = [separator.join(texts[start : start + 1024]) for start in range(0, len(texts), 1024)]
    return separator.join(texts)


def text_size(x: Array) -> int:
    return sum(map(len, x.flat))


def check_text_size(size: int) -> None:
    if size > limits.TENSOR_BYTES:
        raise KexploreError(f"the strings would need more than the limit of {limits.size_text(limits.TENSOR_BYTES)}")
