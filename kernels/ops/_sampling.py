"""What the ops that read between pixels share."""

import numpy as np

from ...registry import KexploreError
from ..checks import dims, vector
from ..tensors import Array


def image_size(size: Array, name: str) -> tuple[int, int]:
    values = vector(size, name)
    if len(values) != 2 or min(values) <= 0:
        raise KexploreError(f"`{name}` must be a positive height and width, not {dims(values)}")
    return values[0], values[1]


def rounded(x: Array) -> Array:
    """Halves go away from zero, as in C; NumPy would send them to the even side."""
    return np.trunc(x + np.copysign(np.float32(0.49999997), x))


def lerp(start: Array, end: Array, fraction: Array, out: Array | None = None) -> Array:
    step = np.subtract(end, start, out)
    step *= fraction
    step += start
    return step
