"""Random tensors. They follow TensorFlow's distributions, not its exact numbers, and repeat if a seed is not 0."""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..checks import check_rank, check_size, require, scalar, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import pieces

_SAMPLES = [Sample("seeded", shape=[2, 3], dtype="float32", seed=1)]
_FRACTION_BITS = {"float16": 10, "bfloat16": 7}


@cache
def _unseeded() -> "np.random.Generator":
    return np.random.Generator(np.random.SFC64())


@lru_cache(256)
def _entropy(seed: int, seed2: int) -> "np.random.SeedSequence":
    return np.random.SeedSequence([seed % 2**64, seed2 % 2**64])


def _generator(seed: int, seed2: int) -> "np.random.Generator":
    return np.random.Generator(np.random.SFC64(_entropy(seed, seed2))) if seed or seed2 else _unseeded()


def _shape(shape: Array, dtype: str) -> list[int]:
    sizes = vector(shape, "shape")
    check_size(sizes, dtype)
    return sizes


def _drawn_as(dtype: str) -> Any:
    return np.float64 if dtype == "float64" else np.float32


@kernel("RandomUniform", samples=_SAMPLES)
def random_uniform(shape: Array, *, dtype: str, seed: int, seed2: int) -> Array:
    """Uniform floats in [0, 1)."""
    sizes, generator = _shape(shape, dtype), _generator(seed, seed2)
    if bits := _FRACTION_BITS.get(dtype):
        # Rounding a wider float could give 1.
        return generator.integers(2**bits, size=sizes, dtype=np.uint16) / np.float32(2**bits)
    return generator.random(sizes, _drawn_as(dtype))


@kernel("RandomUniformInt", samples=[Sample("dice", shape=[8], minval=1, maxval=7, seed=1)])
def random_uniform_int(shape: Array, minval: Array, maxval: Array, *, Tout: str, seed: int, seed2: int) -> Array:
    """Uniform integers in [minval, maxval)."""
    low, high, sizes = scalar(minval, "minval"), scalar(maxval, "maxval"), _shape(shape, Tout)
    if 0 in sizes:
        return np.empty(sizes, Tout)
    require(low < high, "`minval` must be less than `maxval`")
    return _generator(seed, seed2).integers(low, high, sizes, minval.dtype)


@kernel("RandomStandardNormal", samples=_SAMPLES)
def random_standard_normal(shape: Array, *, dtype: str, seed: int, seed2: int) -> Array:
    """Normal floats with a mean of 0 and a standard deviation of 1."""
    return _generator(seed, seed2).standard_normal(_shape(shape, dtype), _drawn_as(dtype))


@kernel("TruncatedNormal", samples=_SAMPLES)
def truncated_normal(shape: Array, *, dtype: str, seed: int, seed2: int) -> Array:
    """Standard normal floats, drawn again until they lie between -2 and 2."""
    sizes, generator = _shape(shape, dtype), _generator(seed, seed2)
    result, done = np.empty(math.prod(sizes), _drawn_as(dtype)), 0
    while missing := len(result) - done:
        drawn = generator.standard_normal(min(missing + 8, 2**16), result.dtype)
        drawn = drawn[abs(drawn) < 2][:missing]
        result[done : done + len(drawn)] = drawn
        done += len(drawn)
    return result.reshape(sizes)


@kernel("RandomShuffle", samples=[Sample("rows stay whole", value=[[1, 10], [2, 20], [3, 30], [4, 40]], seed=1)])
def random_shuffle(value: Array, *, seed: int, seed2: int) -> Array:
    """Shuffles along the first axis."""
    return value.take(_generator(seed, seed2).permutation(len(value)), 0) if value.size > 1 else value


def _count_up_to(edges: Array, values: Array) -> Array:
    """How many of a row's sorted edges are at most each of its values: a binary search of all rows at once."""
    length = edges.shape[1]
    if length <= 8:
        return (edges[:, None] <= values[:, :, None]).sum(2)
    places = starts = np.arange(0, edges.size, length)[:, None]
    while half := length // 2:
        places = places + (edges.take(places + (half - 1)) <= values) * half
        length -= half
    return places - starts + (edges.take(places) <= values)


@kernel(
    "Multinomial",
    widen=True,
    samples=[Sample("mostly the last class", logits=[[0.0, 0.0, 2.0]], num_samples=10, seed=1)],
)
def multinomial(logits: Array, num_samples: Array, *, output_dtype: str, seed: int, seed2: int) -> Array:
    """Draws classes for each row, with the softmax of its finite logits as their probabilities."""
    check_rank(logits, "logits", 2)
    require(logits.shape[1], "there must be at least one class")
    shape = (len(logits), scalar(num_samples, "num_samples"))
    check_size(shape, output_dtype)
    result, generator = np.empty(shape, output_dtype), _generator(seed, seed2)
    for piece in pieces(shape[:1], logits.shape[1] + shape[1]):
        finite = np.isfinite(logits[piece])
        rows = logits[piece] if finite.all() else np.where(finite, logits[piece], -np.inf)
        totals = np.fmax(np.exp(rows - rows.max(1, keepdims=True)), 0).cumsum(1, np.float64)
        result[piece] = _count_up_to(totals, generator.random((len(rows), shape[1])) * totals[:, -1:])
    return result
