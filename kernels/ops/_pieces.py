"""Work in pieces: small enough for the processor's cache, or one for each core."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from ..quiet import quiet
from ..tensors import Array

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


def on_all_cores(function: Callable[..., object], inputs: Sequence[Array], out: Array, axis: int = 0) -> Array:
    """`function(*inputs, out=out)`, shared out along an axis. Starting the threads takes about 0.1 ms."""
    from concurrent.futures import ThreadPoolExecutor

    cores = min(os.cpu_count() or 1, out.shape[axis], 8)
    parts = zip(*(np.array_split(array, cores, axis) for array in (out, *inputs)))
    own, *others = [partial(function, *rest, out=part) for part, *rest in parts]
    with ThreadPoolExecutor(cores) as pool:
        waiting = [pool.submit(quiet().run, work) for work in others]
        own()
        for future in waiting:
            future.result()
    return out
