"""Fake quantization: floats rounded to the levels that a small integer could tell apart."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..checks import check_rank, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import clamped
from ._sampling import rounded

_VALUES = [-2.0, -0.4, 0.0, 0.3, 0.6, 2.0]


def _levels(low: Any, high: Any, num_bits: int, narrow_range: bool) -> tuple[Any, ...]:
    """The range, nudged so that 0 is a level; the step between levels and its inverse; and the number of 0's level."""
    require(2 <= num_bits <= 16, "`num_bits` must be from 2 to 16")
    first, last = np.float32(narrow_range), np.float32(2**num_bits - 1)
    step, inverse = (high - low) / (last - first), (last - first) / (high - low)
    zero = rounded(np.fmin(np.fmax(first - low / step, first), last))
    low, high = (first - zero) * step, (last - zero) * step
    return low, high, step, inverse, np.floor(np.float32(0.5) - low * inverse)


@lru_cache(1024)
def _scalar_levels(low: float, high: float, num_bits: int, narrow_range: bool) -> tuple[Any, ...]:
    return tuple(map(np.array, _levels(np.float32(low), np.float32(high), num_bits, narrow_range)))


def _quantized(inputs: Array, levels: tuple[Any, ...], *, divide: bool = False) -> Array:
    low, high, step, inverse, zero = levels
    x = np.asarray(clamped(inputs, low, high))
    x -= low
    # The two differ in the last bit, which decides the level of a value halfway between two.
    x = np.divide(x, step, x) if divide else np.multiply(x, inverse, x)
    x -= zero
    x += 0.5
    return np.multiply(np.floor(x, x), step, x)


@kernel("FakeQuantWithMinMaxArgs", samples=[Sample("four levels", inputs=_VALUES, min=-0.5, max=1.0, num_bits=2)])
def fake_quant_with_min_max_args(inputs: Array, *, min: float, max: float, num_bits: int, narrow_range: bool) -> Array:
    """Clips to [min, max] and rounds to one of 2**num_bits even levels, of which 0 is always one."""
    require(min < max, "`min` must be less than `max`")
    return _quantized(inputs, _scalar_levels(min, max, num_bits, narrow_range))


@kernel("FakeQuantWithMinMaxVars", samples=[Sample("four levels", inputs=_VALUES, min=-0.5, max=1.0, num_bits=2)])
def fake_quant_with_min_max_vars(inputs: Array, min: Array, max: Array, *, num_bits: int, narrow_range: bool) -> Array:
    """Fake quantization whose range is an input."""
    low, high = scalar(min, "min"), scalar(max, "max")
    levels = _scalar_levels(low, high, num_bits, narrow_range)
    return np.zeros_like(inputs) if low == high == 0 else _quantized(inputs, levels, divide=True)


@kernel(
    "FakeQuantWithMinMaxVarsPerChannel",
    samples=[Sample("a narrow and a wide range", inputs=[[0.3, 0.3]], min=[0.0, 0.0], max=[0.75, 3.0], num_bits=2)],
)
def fake_quant_per_channel(inputs: Array, min: Array, max: Array, *, num_bits: int, narrow_range: bool) -> Array:
    """Fake quantization with a range for each position along the last axis."""
    check_rank(inputs, "inputs", 1, or_more=True)
    require(min.shape == max.shape == inputs.shape[-1:], "`min` and `max` must be vectors with a value per channel")
    result = _quantized(inputs, _levels(min, max, num_bits, narrow_range))
    result[..., (min == 0) & (max == 0)] = 0
    return result
