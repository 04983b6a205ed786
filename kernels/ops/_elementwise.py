"""What elementwise kernels share: broadcasting, and quicker ways round NumPy's slow loops."""

from itertools import groupby
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import broadcast_shape, check_size, dims
from ..tensors import Array

SMALL = 2048
"""Below this many elements the number of NumPy calls costs more than the work in them."""

_MOST_GROUPS = 5


def check_pair(x: Array, y: Array) -> None:
    """Refuses two inputs that TensorFlow cannot broadcast, or whose result would be too large."""
    if x.shape == y.shape or not y.ndim or not x.ndim:
        return
    shape = broadcast_shape(x.shape, y.shape)
    if shape != x.shape:
        check_size(shape, x.dtype)
    if len(shape) > _MOST_GROUPS and all(shape):
        # Neighbouring axes that broadcast the same way count as one.
        padded = [(1,) * (len(shape) - side.ndim) + side.shape for side in (x, y)]
        ways = [(a == 1, b == 1) for a, b in zip(*padded) if a != 1 or b != 1]
        if len(list(groupby(ways))) > _MOST_GROUPS:
            raise KexploreError(f"broadcasting {dims(x.shape)} with {dims(y.shape)} alternates more than five times")


def choose(condition: Any, chosen: Any, other: Any) -> Array:
    """`np.where` for two arrays of one dtype. That one branches, so an irregular mask slows it several times."""
    size, shape = chosen.dtype.itemsize, condition.shape
    same = {chosen.shape, other.shape} <= {shape, ()}
    if condition.size < SMALL or not same or size > 8 or chosen.dtype == object:
        return np.where(condition, chosen, other)
    bits = np.dtype(f"u{size}")
    result = np.bitwise_xor(chosen.view(bits), other.view(bits), out=np.empty(shape, bits))
    result *= condition
    result ^= other.view(bits)
    return result.view(chosen.dtype)


def clamped(x: Array, low: Any, high: Any) -> Array:
    """Where the bounds cross, the lower one wins. `clip` does not do that, but is far quicker with scalar bounds."""
    if x.size > SMALL and not low.ndim and not high.ndim and low <= high:
        return x.clip(low, high)
    return np.maximum(np.minimum(x, high), low)


def replace_where(condition: Any, replacement: Any, values: Any) -> Array:
    """`np.where` for a condition that seldom holds."""
    return np.where(condition, replacement, values) if np.count_nonzero(condition) else values
