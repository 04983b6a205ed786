"""Sliding windows over a batch of images or volumes, for convolution, pooling and patches."""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...registry import KexploreError
from ..checks import check_size, dims, require
from ..tensors import Array
from ._pieces import Piece, is_large, on_all_cores

Ints = tuple[int, ...]

PATCHES = 2**19  # elements copied out of the windows for one matrix product

# For samples.
ONES = (1, 1, 1, 1)
GRID = [[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]], [[7.0], [8.0], [9.0]]]]
BOX = [[[[1.0]], [[1.0]]], [[[1.0]], [[1.0]]]]


class Slide(NamedTuple):
    """How a window moves along one axis."""

    places: int
    taps: int = 1
    stride: int = 1
    dilation: int = 1
    before: int = 0

    @property
    def reach(self) -> int:
        """The length that the windows cover, with the padding."""
        return (self.places - 1) * self.stride + (self.taps - 1) * self.dilation + 1


Slides = tuple[Slide, ...]


def channels_last(data_format: str) -> None:
    if data_format not in ("NHWC", "NDHWC"):
        raise KexploreError(f"on a CPU the channels must come last, so data_format cannot be {data_format}")


def undilated(dilations: Ints, rank: int = 4) -> None:
    if dilations != (1,) * rank:
        raise KexploreError(f"on a CPU `dilations` must be {dims((1,) * rank)}, not {dims(dilations)}")


def same_channels(images: int, filter: int) -> None:
    if images != filter:
        raise KexploreError(f"the filter is for {filter} channels, but the input has {images}")


@lru_cache(1024)
def spatial(values: Ints, name: str, rank: int = 4, *, any_channels: bool = False) -> Ints:
    """The middle of an attr that has a number for every axis, from the batch to the channels."""
    require(len(values) == rank, f"`{name}` must have {rank} numbers, not {dims(values)}")
    require(0 < min(values) <= max(values) < 2**31, f"`{name}` must be positive int32s, not {dims(values)}")
    require(values[0] == 1, f"`{name}` must be 1 for the batch, but it is {dims(values)}")
    require(any_channels or values[-1] == 1, f"`{name}` must be 1 for the channels, but it is {dims(values)}")
    return values[1:-1]


@lru_cache(1024)
def slides(sizes: Ints, taps: Ints, strides: Ints, padding: str, explicit: Ints = (), dilations: Ints = ()) -> Slides:
    """Where the windows go. `explicit` has two numbers for every axis; the others have one per spatial axis."""
    if padding == "EXPLICIT":
        require(len(explicit) == 8, f"`explicit_paddings` must have 8 numbers, not {dims(explicit)}")
        require(min(explicit) >= 0, f"`explicit_paddings` cannot be negative, but it is {dims(explicit)}")
        require(not any(explicit[:2] + explicit[6:]), "`explicit_paddings` cannot pad the batch or the channels")
    else:
        require(not explicit, f"`explicit_paddings` goes with EXPLICIT padding, not with {padding}")
    found = []
    for axis, (size, count, stride) in enumerate(zip(sizes, taps, strides)):
        dilation = dilations[axis] if dilations else 1
        span = (count - 1) * dilation + 1
        if padding == "SAME":
            places = -(-size // stride)
            before = max(0, (places - 1) * stride + span - size) // 2
        else:
            before, after = explicit[2 * axis + 2 : 2 * axis + 4] or (0, 0)
            room = before + size + after - span + stride
            # A window that is only a little too long gives an empty result.
            require(room > -stride, f"a window of {span} does not fit in an axis of {before + size + after}")
            places = max(0, room // stride)
        found.append(Slide(places, count, stride, dilation, before))
    return tuple(found)


def centered(volumes: Array, moves: Slides) -> Array:
    """Where SAME windows leave the end of an axis unread, TensorFlow's 3-D kernels skip half as much at its start."""
    skips = [slice(max(0, size - move.reach) // 2, None) for move, size in zip(moves, volumes.shape[1:])]
    return volumes[:, *skips]


def result_shape(images: Array, moves: Slides, channels: int) -> Ints:
    shape = (len(images), *[move.places for move in moves], channels)
    check_size(shape, images.dtype)
    return shape


@lru_cache(1024)
def _layout(shape: Ints, dtype: np.dtype[Any], moves: Slides) -> tuple[Ints, tuple[slice, ...], Ints, Ints]:
    """The padded shape and the images' place in it; then the shape and byte strides of the view."""
    batch, *sizes, channels = shape
    padded = (batch, *[max(move.reach, move.before + size) for move, size in zip(moves, sizes)], channels)
    check_size(padded, dtype)
    inside = (slice(None), *[slice(move.before, move.before + size) for move, size in zip(moves, sizes)])
    first, *steps, last = (dtype.itemsize * np.cumprod((1, *padded[:0:-1]))[::-1]).tolist()
    places, taps, strides, dilations, _ = zip(*moves)
    jumps = [step * count for step, count in zip(steps * 2, strides + dilations)]
    return padded, inside, (batch, *places, *taps, channels), (first, *jumps, last)


def framed(images: Array, moves: Slides, fill: Any = 0) -> tuple[Array, Array]:
    """The images inside their padding, and the windows on that same memory: [batch, *places, *taps, channels]."""
    shape, inside, view, strides = _layout(images.shape, images.dtype, moves)
    if shape == images.shape:
        padded = images = np.ascontiguousarray(images)
    else:
        padded = np.full(shape, fill, images.dtype) if fill else np.zeros(shape, images.dtype)
        padded[inside] = images
        images = padded[inside]
    return images, np.ndarray(view, images.dtype, padded, 0, strides)


def windows(images: Array, moves: Slides, fill: Any = 0) -> Array:
    """A view of every window: [batch, *places, *taps, channels]."""
    return framed(images, moves, fill)[1]


def in_bands(
    work: Callable[[Array, Slides, Array], object], images: Array, moves: Slides, result: Array, as_one: int = 1
) -> Array:
    """Fills `result` on all cores, by calling `work(images, moves, out)` for bands of its rows."""
    down, size = moves[0], max(images.size, result.size) // as_one
    # Neighbouring bands both read the rows where they meet, which only pays while the windows are short.
    if not is_large(size) or (down.taps - 1) * down.dilation > 8 * down.stride:
        work(images, moves, result)
        return result

    def band(piece: Piece) -> None:
        start, stop, _ = piece[1].indices(down.places)
        first = start * down.stride - down.before
        move = down._replace(places=stop - start, before=max(-first, 0))
        work(images[piece[0], max(first, 0) : max(first + move.reach, 0)], (move, *moves[1:]), result[piece])

    on_all_cores(band, result.shape[:2], -(-size // math.prod(result.shape[:2])))
    return result


def each_tap(view: Array) -> Iterator[tuple[Ints, Array]]:
    """Each position in a window, in row order, and what all the windows hold there."""
    for tap in np.ndindex(view.shape[view.ndim // 2 : -1]):
        yield tap, view[(..., *tap, slice(None))]


@cache
def lowest(dtype: np.dtype[Any]) -> Any:
    """The least finite value."""
    if dtype.kind in "iu":
        return dtype.type(np.iinfo(dtype).min)
    return np.nextafter(dtype.type(-np.inf), dtype.type(0))
