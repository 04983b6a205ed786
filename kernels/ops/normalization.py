"""Batch normalization and local response normalization."""

from functools import lru_cache
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import CACHED, pieces

_INPUTS = {"x": [[[[1.0], [2.0], [6.0]]]], "scale": [1.0], "offset": [0.0], "mean": [2.0], "variance": [4.0]}
_SAMPLES = [Sample("inference", is_training=False, **_INPUTS), Sample("training uses the batch's moments", **_INPUTS)]
_WIDEST_BAND = 384


def rescaled(rows: Array, mean: Array, factor: Array, offset: Array) -> Array:
    """`(rows - mean) * factor + offset`, for a matrix with a column per channel."""
    if rows.size <= CACHED:
        return (rows - mean) * factor + offset
    # NumPy is slow along short rows, so the vectors are tiled to the size of a piece.
    count = max(1, CACHED // 4 // rows.shape[1])
    tiles = np.array([mean, factor, offset])[:, None].repeat(count, 1)
    result = np.empty(rows.shape, rows.dtype)
    for start in range(0, len(rows), count):
        part = result[start : start + count]
        np.subtract(rows[start : start + count], tiles[0, : len(part)], part)
        part *= tiles[1, : len(part)]
        part += tiles[2, : len(part)]
    return result


def _moments(rows: Array) -> tuple[Any, Any]:
    """Each column's mean and variance."""
    parts = [rows[piece] for piece in pieces(rows.shape[:1], rows.shape[1])]
    ones = np.ones(len(parts[0]), rows.dtype)
    mean = sum(ones[: len(part)] @ part for part in parts) / np.float32(len(rows))
    return mean, sum(ones[: len(part)] @ np.square(part - mean) for part in parts) / np.float32(len(rows))


@kernel("FusedBatchNorm", samples=_SAMPLES)
@kernel("FusedBatchNormV2", widen=True, samples=_SAMPLES)
def fused_batch_norm(
    x: Array,
    scale: Array,
    offset: Array,
    mean: Array,
    variance: Array,
    *,
    epsilon: float,
    exponential_avg_factor: float,
    data_format: str,
    is_training: bool,
) -> tuple[Array, ...]:
    """Normalizes each channel by the given mean and variance, or in training by its own, then scales and shifts it."""
    require(x.ndim in (4, 5), "`x` must have rank 4 or 5")
    channels_first = data_format[1] == "C"
    if channels_first:
        x = np.moveaxis(x, 1, -1)
    blend = exponential_avg_factor
    used = 2 if is_training and blend == 1 else 4
    for number, (name, vector) in enumerate(
        zip(("scale", "offset", "mean", "variance"), (scale, offset, mean, variance))
    ):
        if vector.ndim != 1 or (number < used and len(vector) != x.shape[-1]):
            raise KexploreError(f"`{name}` must have the shape [{x.shape[-1]}], not {dims(vector.shape)}")
    if not x.size:
        y, statistics = x, [np.full(scale.shape, np.nan) for _ in range(4)]
    else:
        rows = x.reshape(-1, len(scale))
        center, spread = _moments(rows) if is_training else (mean, variance)
        y = rescaled(rows, center, scale / np.sqrt(spread + epsilon), offset).reshape(x.shape)
        if is_training:
            unbiased = spread * (len(rows) / max(len(rows) - 1, 1))
            mean = center if blend == 1 else (1 - blend) * mean + blend * center
            variance = unbiased if blend == 1 else (1 - blend) * variance + blend * unbiased
        statistics = [mean.copy(), variance.copy(), center.copy(), spread.copy()]
    return np.moveaxis(y, -1, 1) if channels_first else y, *statistics


@kernel("FusedBatchNormV3", widen=True, samples=_SAMPLES)
def fused_batch_norm_v3(
    *inputs: Array, epsilon: float, exponential_avg_factor: float, data_format: str, is_training: bool
) -> tuple[Array | float, ...]:
    """FusedBatchNorm with one more output, which only a GPU uses."""
    results = fused_batch_norm(
        *inputs,
        epsilon=epsilon,
        exponential_avg_factor=exponential_avg_factor,
        data_format=data_format,
        is_training=is_training,
    )
    return *results, 0.0


@lru_cache(8)
def _band(channels: int, radius: int) -> Array:
    return (abs(np.arange(channels) - np.arange(channels)[:, None]) <= radius).astype(np.float32)


def _sums_of_neighbors(rows: Array, radius: int) -> Array:
    channels = rows.shape[1]
    if channels <= _WIDEST_BAND:
        return rows @ _band(channels, radius)
    totals, index = np.pad(rows, np.array([[0, 0], [1, 0]])).cumsum(1, np.float64), np.arange(channels)
    return totals[:, np.minimum(index + radius + 1, channels)] - totals[:, np.maximum(index - radius, 0)]


@kernel("LRN", widen=True, samples=[Sample("loud neighbors", input=[[[[1.0, 1.0, 1.0, 10.0]]]], depth_radius=1)])
def local_response_normalization(input: Array, *, depth_radius: int, bias: float, alpha: float, beta: float) -> Array:
    """Divides each value by `(bias + alpha * s) ** beta`, where s sums the squares of nearby channels."""
    check_rank(input, "input", 4)
    require(0 <= depth_radius < 2**31 - input.shape[3], "`depth_radius` must be an int32 that is not negative")
    if not input.size:
        return input
    rows = input.reshape(-1, input.shape[3])
    result = np.empty(rows.shape, rows.dtype)
    for piece in pieces(rows.shape[:1], rows.shape[1]):
        base = _sums_of_neighbors(np.square(rows[piece]), depth_radius) * alpha + bias
        if beta in (0.5, 1):
            np.divide(rows[piece], base if beta == 1 else np.sqrt(base), result[piece])
        else:
            np.multiply(rows[piece], np.exp(np.log(base) * -beta), result[piece])
    return result.reshape(input.shape)
