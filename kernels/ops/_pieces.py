"""Work in pieces, so that intermediates stay small enough for the processor's cache."""

import itertools
import math
from collections.abc import Iterable, Sequence

CACHED = 2**16
"""The elements in a piece of elementwise work."""


def pieces(shape: Sequence[int], cost: int = 1, budget: int = CACHED) -> Iterable[tuple[slice, ...]]:
    """Indices that cut `shape` into blocks of about `budget` elements, where each position stands for `cost`."""
    whole = (slice(None),) * len(shape)
    if math.prod(shape) * cost <= budget:
        return (whole,)
    axis = len(shape) - 1
    while cost * shape[axis] <= budget:
        cost *= shape[axis]
        axis -= 1
    steps = [1] * axis + [max(1, budget // cost)]
    cuts = [[slice(start, start + step) for start in range(0, size, step)] for size, step in zip(shape, steps)]
    return (index + whole[axis + 1 :] for index in itertools.product(*cuts))
