"""Pooling: the largest or the mean value in each window."""

from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ..checks import check_rank, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import LIGHT, pieces
from ._windows import (
    Ints,
    Slide,
    Slides,
    centered,
    channels_last,
    each_tap,
    in_bands,
    lowest,
    result_shape,
    slides,
    spatial,
    windows,
)

_FEW = 256  # elements, below which one NumPy call for all the windows is quickest
_IMAGE = [[[[1.0], [5.0], [2.0]], [[4.0], [3.0], [6.0]]]]
_PAIRS: dict[str, Any] = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "SAME"}
_CUBES: dict[str, Any] = {"ksize": [1, 2, 2, 2, 1], "strides": [1, 2, 2, 2, 1], "padding": "SAME"}


@lru_cache(1024)
def _slides(shape: Ints, ksize: Ints, strides: Ints, padding: str, explicit: Ints = (), rank: int = 4) -> Slides:
    """The windows, less the taps that only ever meet padding."""
    require(len(shape) == rank, f"the input must have rank {rank}, not {len(shape)}")
    taps, steps = spatial(ksize, "ksize", rank), spatial(strides, "strides", rank, any_channels=rank == 4)
    moves = slides(shape[1:-1], taps, steps, padding, explicit)
    fits = all(amount < taps[side // 2] for side, amount in enumerate(explicit[2:6]))
    require(fits, "the padding must be smaller than the window")
    trimmed = []
    for move, size in zip(moves, shape[1:]):
        cut = max(0, move.before - (move.places - 1) * move.stride)
        trimmed.append(move._replace(taps=min(move.taps, size + move.before) - cut, before=move.before - cut))
    return tuple(trimmed)


def _along(function: np.ufunc, images: Array, axis: int, move: Slide, start: Any, result: Array | None = None) -> Array:
    """Pools one axis, with no padded copy: the windows that lie inside go together, and the rest one by one."""
    lines = images.swapaxes(0, axis)
    if result is None:
        result = np.empty((*images.shape[:axis], move.places, *images.shape[axis + 1 :]), images.dtype)
    out = result.swapaxes(0, axis)
    first = min(-(-move.before // move.stride), move.places)
    end = min(max(first, (len(lines) + move.before - move.taps) // move.stride + 1), move.places)
    if first < end:
        low, inside = first * move.stride - move.before, out[first:end]
        # Along a row, a stride leaves NumPy short runs. Working out every window and dropping half is quicker.
        stride = 1 if axis == images.ndim - 2 and move.stride == 2 and images.shape[-1] <= 128 else move.stride
        span = (end - first - 1) * move.stride + 1
        taps = (lines[low + tap : low + tap + span : stride] for tap in range(move.taps))
        pooled = function(next(taps), next(taps, start), out=inside if stride == move.stride else None)
        for values in taps:
            function(pooled, values, out=pooled)
        if pooled is not inside:
            inside[:] = pooled[:: move.stride]
    for place in (*range(first), *range(end, move.places)):
        low = place * move.stride - move.before
        function.reduce(lines[max(low, 0) : low + move.taps], 0, out=out[place], initial=start)
    return result


def _pooled(function: np.ufunc, images: Array, moves: Slides, start: Any) -> Array:
    shape = result_shape(images, moves, images.shape[-1])
    if not images.size or 0 in shape:
        return np.full(shape, start, images.dtype)
    if images.size < _FEW:
        taps = tuple(range(images.ndim - 1, 2 * images.ndim - 3))
        return function.reduce(windows(images, moves, start), taps, images.dtype, initial=start)

    def pool(images: Array, moves: Slides, out: Array) -> None:
        for axis, move in enumerate(moves, 1):
            images = _along(function, images, axis, move, start, out if axis == len(moves) else None)
        if function is np.fmax and not out.min() >= start:
            np.fmax(out, start, out=out)  # a window of only NaNs

    return in_bands(pool, images, moves, np.empty(shape, images.dtype), LIGHT)


@kernel("MaxPool", samples=[Sample("2×2 windows", input=_IMAGE, **_PAIRS)])
def max_pool(
    input: Array, *, ksize: Ints, strides: Ints, padding: str, explicit_paddings: Ints, data_format: str
) -> Array:
    """The largest value in each window of pixels, or in each run of channels. NaN is skipped."""
    channels_last(data_format)
    if len(ksize) == 4 and ksize[3] > 1:
        return _max_of_channels(input, ksize, strides, padding)
    moves = _slides(input.shape, ksize, strides, padding, explicit_paddings if padding == "EXPLICIT" else ())
    return _pooled(np.fmax, input, moves, lowest(input.dtype))


def _max_of_channels(images: Array, ksize: Ints, strides: Ints, padding: str) -> Array:
    check_rank(images, "input", 4)
    spatial(strides, "strides", any_channels=True)
    run = ksize[3]
    require(ksize[:3] == (1, 1, 1), "a window spans either pixels or channels, not both")
    require(strides[3] == run and images.shape[3] % run == 0, "windows over channels must tile them exactly")
    require(padding != "EXPLICIT", "windows over channels cannot have EXPLICIT padding")
    runs = images.reshape(*images.shape[:3], images.shape[3] // run, run)
    return np.maximum(runs[..., 0], np.fmax.reduce(runs, 4))  # a NaN counts only if it comes first


@kernel("MaxPoolV2", samples=[Sample("2×2 windows", input=_IMAGE, **_PAIRS)])
def max_pool_v2(input: Array, ksize: Array, strides: Array, *, padding: str, data_format: str) -> Array:
    """MaxPool whose window and strides are inputs."""
    window, steps = tuple(ksize.ravel().tolist()), tuple(strides.ravel().tolist())
    return max_pool(input, ksize=window, strides=steps, padding=padding, explicit_paddings=(), data_format=data_format)


def _volumes(input: Array, ksize: Ints, strides: Ints, padding: str) -> tuple[Array, Slides]:
    moves = _slides(input.shape, ksize, strides, padding, rank=5)
    return centered(input, moves) if padding == "SAME" else input, moves


@kernel("MaxPool3D", samples=[Sample("2×2×2 windows", input=[_IMAGE * 2], **_CUBES)])
def max_pool3d(input: Array, *, ksize: Ints, strides: Ints, padding: str, data_format: str) -> Array:
    """The largest value in each window of a volume."""
    channels_last(data_format)
    volumes, moves = _volumes(input, ksize, strides, padding)
    result = _pooled(np.maximum, volumes, moves, -np.inf)
    if np.isfinite(result).all():
        return result
    # In TensorFlow a NaN hides the values before it, and counts only if it is the last of its window.
    moves = slides(input.shape[1:4], ksize[1:4], strides[1:4], padding)
    taps = (values for _, values in each_tap(windows(volumes, moves, lowest(input.dtype))))
    return reduce(lambda best, values: np.where(best > values, best, values), taps)


@kernel("MaxPoolWithArgmax", samples=[Sample("flat positions", input=_IMAGE, **_PAIRS)])
def max_pool_with_argmax(
    input: Array, *, ksize: Ints, strides: Ints, padding: str, include_batch_in_index: bool
) -> tuple[Array, Array]:
    """The largest value in each window, and where it first occurs in the flattened image."""
    require(input.size, "the input cannot be empty")
    if len(ksize) == 4 and ksize[3] > 1:
        _max_of_channels(input, ksize, strides, padding)
    moves = _slides(input.shape, (*ksize[:-1], 1), strides, padding)
    start = lowest(input.dtype) if input.dtype.kind in "iu" else -np.inf
    largest = _pooled(np.fmax, input, moves, start)
    if not largest.size:
        return largest, largest
    batch, height, width, channels = input.shape
    # Earlier pixels rank higher, and padding lowest of all.
    countdown = np.arange(height * width, 0, -1, dtype=np.uint32).reshape(1, height, width, 1)
    view, ranks = (windows(array, moves).transpose(3, 4, 0, 1, 2, 5) for array in (input, countdown))
    best = np.empty(largest.shape, np.uint32)
    for piece in pieces(largest.shape[:3], moves[0].taps * moves[1].taps * channels):
        wins = np.equal(view[:, :, *piece], largest[piece], order="C")
        np.maximum.reduce(wins * ranks[:, :, :, *piece[1:]], (0, 1), out=best[piece])
    if input.dtype.kind not in "iu" and np.isnan(input.max()):
        # Nothing compares as larger than a NaN that comes first in its window.
        first = ranks.max((0, 1))
        stuck = np.isnan(input.reshape(batch, -1, channels)[:, height * width - first[0, :, :, 0]])
        largest[stuck], best = np.nan, np.where(stuck, first, best)
    ends = np.arange(channels) + height * width * channels
    if include_batch_in_index:
        ends = ends + np.arange(0, input.size, input.size // batch).reshape(-1, 1, 1, 1)
    return largest, ends - best.astype(np.int64) * channels


@lru_cache(64)
def _covered(shape: Ints, moves: Slides) -> tuple[Array, ...]:
    """Along each axis, how many taps of each window are not padding."""
    counts = []
    for axis, (move, size) in enumerate(zip(moves, shape[1:])):
        starts = np.arange(move.places) * move.stride - move.before
        taps = np.minimum(starts + move.taps, size) - np.maximum(starts, 0)
        taps = taps[:1] if taps.min() == taps.max() else taps
        counts.append(taps.astype(np.float32).reshape(-1, *[1] * (len(moves) - axis)))
    return tuple(counts)


def _sums_in_16_bits(images: Array, moves: Slides) -> Array:
    """Each window added up in row order, and rounded at every step."""
    view = windows(images, moves)
    sums = np.empty(result_shape(images, moves, images.shape[3]), images.dtype)
    for piece in pieces(sums.shape[:3], view[0, 0, 0].size):
        rows = view[piece].reshape(*sums[piece].shape[:3], -1, images.shape[3])
        sums[piece] = np.add.accumulate(rows, 3)[:, :, :, -1]
    return sums


def _averaged(images: Array, moves: Slides) -> Array:
    if not images.size or not all(move.places for move in moves):
        return _pooled(np.add, images, moves, 0)
    counts = reduce(np.multiply, _covered(images.shape, moves))
    if images.itemsize == 2:
        # TensorFlow counts in 16 bits too, where adding 1 soon changes nothing.
        most = 2048 if images.dtype == np.float16 else 256
        return _sums_in_16_bits(images, moves) / np.minimum(counts, most).astype(images.dtype)
    sums = _pooled(np.add, images, moves, 0)
    return np.divide(sums, counts, sums)


@kernel("AvgPool", samples=[Sample("padding does not count", value=_IMAGE, **_PAIRS)])
def avg_pool(value: Array, *, ksize: Ints, strides: Ints, padding: str, data_format: str) -> Array:
    """The mean of each window's pixels."""
    channels_last(data_format)
    return _averaged(value, _slides(value.shape, ksize, strides, padding))


@kernel("AvgPool3D", widen=True, samples=[Sample("padding does not count", input=[_IMAGE * 2], **_CUBES)])
def avg_pool3d(input: Array, *, ksize: Ints, strides: Ints, padding: str, data_format: str) -> Array:
    """The mean of each window of a volume."""
    channels_last(data_format)
    return _averaged(*_volumes(input, ksize, strides, padding))
