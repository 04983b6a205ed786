"""Work in pieces: small enough for the processor's cache, and shared between its cores."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..quiet import quiet
from ..tensors import Array

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Piece = tuple[slice, ...]

CACHED = 2**16
"""The elements in a piece of elementwise work."""

SHARE = 2**17
"""The elements that a core takes at a time. With fewer, the threads spend their time waiting for Python's lock."""

LIGHT = 4
"""Work that makes only a pass or two over its elements counts this many of them as one."""

_HELPERS = min(os.cpu_count() or 1, 4) - 1


def pieces(shape: Sequence[int], cost: int = 1, budget: int = CACHED) -> Iterable[Piece]:
    """Indices that cut `shape` into blocks of about `budget` elements, where each position stands for `cost`."""
    whole = (slice(None),) * len(shape)
    if math.prod(shape) * cost <= budget or not shape:
        return (whole,)
    axis = len(shape) - 1
    while cost * shape[axis] <= budget:
        cost *= shape[axis]
        axis -= 1
    steps = [1] * axis + [max(1, budget // cost)]
    cuts = [[slice(start, start + step) for start in range(0, size, step)] for size, step in zip(shape, steps)]
    return (index + whole[axis + 1 :] for index in itertools.product(*cuts))


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """One for each process, since threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_HELPERS, "kexplore")


def is_large(count: int) -> bool:
    """Whether work on this many elements is worth sharing."""
    return count > 1.5 * SHARE


def on_all_cores(work: Callable[[Piece], object], shape: Sequence[int], cost: int = 1) -> None:
    """Calls `work` on each piece of `shape`. The cuts depend on the sizes alone, so results repeat on any machine."""
    if not is_large(math.prod(shape) * cost):
        work((slice(None),) * len(shape))
        return
    parts = list(pieces(shape, cost, SHARE))
    waiting, helpers = iter(parts), []

    def take_turns() -> None:
        for piece in waiting:
            work(piece)

    try:
        with suppress(RuntimeError):  # no threads are to be had, as when Python is shutting down
            for _ in range(min(_HELPERS, len(parts) - 1)):
                helpers.append(_pool(os.getpid()).submit(quiet().run, take_turns))
        take_turns()
    finally:
        parts.clear()  # after an error or Ctrl-C, the helpers stop too
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def elementwise(function: Callable[..., Array], x: Array, *others: Array, whole_axes: int = 0) -> Array:
    """`function(x, *others)` on all cores. It must take `out`, and keep the shape and dtype of `x`.

    The last `whole_axes` axes are never cut.
    """
    if not is_large(x.size) or any(other.ndim and other.shape != x.shape for other in others):
        return function(x, *others)
    result, cut = np.empty(x.shape, x.dtype), x.ndim - whole_axes

    def work(piece: Piece) -> None:
        function(x[piece], *[other[piece] if other.ndim else other for other in others], out=result[piece])

    on_all_cores(work, x.shape[:cut], math.prod(x.shape[cut:]))
    return result
