"""Resizing images. Coordinates are float32, as in TensorFlow, since their rounding decides which pixel is read."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..checks import check_rank, check_size, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import Piece, on_all_cores
from ._sampling import image_size, lerp, rounded

_ROW = {"images": [[[[0.0], [10.0], [20.0]]]], "size": [1, 6]}
_SAMPLES = [
    Sample("twice as wide", **_ROW),
    Sample("as tf.image.resize does it", half_pixel_centers=True, **_ROW),
    Sample("corners aligned", align_corners=True, **_ROW),
]


class Taps(NamedTuple):
    """For each new pixel along an axis, the old pixels that it reads and their weights, a row for each tap."""

    indices: Array
    weights: Array


def _positions(old: int, new: int, align_corners: bool, centers: bool) -> Array:
    ends = align_corners and old > 1 and new > 1
    scale = np.float32(old - ends) / np.float32(new - ends)
    return (np.arange(new, dtype=np.float32) + np.float32(centers / 2)) * scale


def _nearest(old: int, new: int, align_corners: bool, centers: bool) -> Taps:
    positions = _positions(old, new, align_corners, centers)
    indices = (rounded(positions) if align_corners else positions).astype(np.intp)
    return Taps(np.minimum(indices, old - 1)[None], np.empty((0, new)))


def _linear(old: int, new: int, align_corners: bool, centers: bool) -> Taps:
    positions = _positions(old, new, align_corners, centers) - np.float32(centers / 2)
    sides = np.array([np.floor(positions), np.ceil(positions)])
    return Taps(sides.astype(np.intp).clip(0, old - 1), positions - sides[:1])


def _cubic(old: int, new: int, align_corners: bool, centers: bool) -> Taps:
    positions = _positions(old, new, align_corners, centers) - np.float32(centers / 2)
    offsets = np.arange(-1, 3)[:, None]
    indices = np.floor(positions).astype(np.intp) + offsets
    x = abs(np.rint((positions - np.floor(positions)) * 1024) / 1024 - offsets)  # TensorFlow's table has 1024 steps
    a = -0.5 if centers else -0.75
    weights = np.where(x <= 1, ((a + 2) * x - (a + 3)) * x * x + 1, a * (((x - 5) * x + 8) * x - 4))
    if centers:
        weights[(indices < 0) | (indices >= old)] = 0
        weights /= weights.sum(0)
    return Taps(indices.clip(0, old - 1), weights.astype(np.float32))


def _grid(method: Callable[..., Taps], old: tuple[int, ...], new: tuple[int, int], *flags: bool) -> tuple[Taps, Taps]:
    """The taps down the rows, and across a row whose pixels and channels are flattened together."""
    down, across = method(old[0], new[0], *flags), method(old[1], new[1], *flags)
    indices = (across.indices[..., None] * old[2] + np.arange(old[2])).reshape(len(across.indices), -1)
    return Taps(down.indices, down.weights[..., None]), Taps(indices, across.weights.repeat(old[2], 1))


_small_grid = lru_cache(64)(_grid)


def _prepared(
    method: Callable[..., Taps], images: Array, size: Array, align_corners: bool, centers: bool
) -> tuple[tuple[int, ...], Taps, Taps]:
    require(not (align_corners and centers), "`align_corners` and `half_pixel_centers` cannot both be true")
    check_rank(images, "images", 4)
    require(0 not in images.shape[1:], "the images' height, width and channels cannot be 0")
    new = image_size(size, "size")
    shape = (len(images), *new, images.shape[3])
    check_size(shape, images.dtype if method is _nearest else "float32")
    length = new[0] + new[1] * shape[3]
    if length > 2**13:
        check_size((4, length), "int64")
    return shape, *(_grid if length > 2**13 else _small_grid)(method, images.shape[1:], new, align_corners, centers)


def _rows(images: Array) -> Array:
    batch, height, width, channels = images.shape
    return np.ascontiguousarray(images).reshape(batch, height, width * channels)  # else each `take` copies it all


def _tapped(rows: Array, across: Taps, channels: int, chosen: Array | None = None) -> Array:
    """The taps across all the rows, or the chosen ones. Many channels move quicker as whole pixels."""
    if channels <= 4:
        return (rows if chosen is None else rows.take(chosen, 1)).take(across.indices, 2)
    batch, count, length = rows.shape
    starts = (np.arange(count) if chosen is None else chosen) * length
    pixels = rows.reshape(batch, count * length // channels, channels)
    taps = pixels.take(np.add.outer(starts, across.indices[:, ::channels]) // channels, 1)
    return taps.reshape(batch, len(starts), *across.indices.shape)


@kernel("ResizeNearestNeighbor", samples=_SAMPLES)
def resize_nearest_neighbor(images: Array, size: Array, *, align_corners: bool, half_pixel_centers: bool) -> Array:
    """Resizes images by copying the nearest pixel."""
    shape, down, across = _prepared(_nearest, images, size, align_corners, half_pixel_centers)
    require(max(images.shape[1:3]) < 2**24, "the images' height and width must be less than 2**24")
    rows, columns = down.indices[0], across.indices[0, :: shape[3]] // shape[3]
    if shape[1] < images.shape[1]:
        return images.take(rows, 1).take(columns, 2)
    return images.take(columns, 2).take(rows, 1)


@kernel("ResizeBilinear", samples=_SAMPLES)
def resize_bilinear(images: Array, size: Array, *, align_corners: bool, half_pixel_centers: bool) -> Array:
    """Resizes images by blending the four nearest pixels."""
    shape, down, across = _prepared(_linear, images, size, align_corners, half_pixel_centers)
    if shape == images.shape:
        return images
    rows = _rows(images)
    result = np.empty((*shape[:2], across.indices.shape[1]), np.float32)

    def blend(piece: Piece) -> None:
        batch, part = piece
        sources = down.indices[:, part]
        first, last = sources[0, 0], sources[1, -1]
        # When enlarging, neighboring rows share their sources, which are then widened only once.
        shared = last - first < sources.size
        lines, chosen = (rows[batch, first : last + 1], None) if shared else (rows[batch], sources.ravel())
        sides = _tapped(lines, across, shape[3], chosen).astype(np.float32, copy=False)
        lines = lerp(sides[:, :, 0], sides[:, :, 1], across.weights[0])
        ends = lines.take(sources - first, 1) if shared else lines.reshape(len(lines), *sources.shape, lines.shape[2])
        lerp(ends[:, 0], ends[:, 1], down.weights[0, part], result[batch, part])

    on_all_cores(blend, shape[:2], max(rows.shape[2], result.shape[2]))
    return result.reshape(shape)


@kernel("ResizeBicubic", samples=_SAMPLES)
def resize_bicubic(images: Array, size: Array, *, align_corners: bool, half_pixel_centers: bool) -> Array:
    """Resizes images by fitting a cubic to the sixteen nearest pixels."""
    shape, down, across = _prepared(_cubic, images, size, align_corners, half_pixel_centers)
    rows = _rows(images)
    result = np.empty((*shape[:2], across.indices.shape[1]), np.float32)

    def blend(piece: Piece) -> None:
        batch, part = piece
        lines = rows[batch].take(down.indices[:, part], 1).astype(np.float32, copy=False)
        lines = np.einsum("ntyx,ty->nyx", lines, down.weights[:, part, 0])
        np.einsum("nytx,tx->nyx", _tapped(lines, across, shape[3]), across.weights, out=result[batch, part])

    on_all_cores(blend, shape[:2], 2 * max(rows.shape[2], result.shape[2]))
    return result.reshape(shape)
