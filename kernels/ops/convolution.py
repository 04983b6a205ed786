"""Convolutions."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, check_size, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import SMALL
from ._matrices import fit_in_doubles, in_doubles
from ._pieces import pieces
from ._windows import (
    BOX,
    GRID,
    ONES,
    PATCHES,
    Ints,
    Slide,
    Slides,
    centered,
    channels_last,
    each_tap,
    in_bands,
    result_shape,
    same_channels,
    slides,
    spatial,
    undilated,
    windows,
)

_LONG_LINE = 128  # elements in one line of a window


def _line_by_line(images: Array, filter: Array, moves: Slides, shape: Ints) -> Array:
    """Windows that move down by one share their lines. Each line is copied once, and meets every line of the filter."""
    down, result = moves[0], np.zeros(shape, images.dtype)
    view = windows(images, (Slide(down.reach, before=down.before), *moves[1:]))
    weights = filter.reshape(down.taps, -1, shape[-1])
    for batch, part, *rest in pieces(view.shape[: len(shape) - 1], weights.shape[1], max(PATCHES, filter.size)):
        some, top = view[batch, part, *rest], part.start or 0
        lines = some.reshape(*some.shape[:2], -1, weights.shape[1])
        for tap, matrix in enumerate(weights):
            start = top - tap * down.dilation
            out = result[batch, max(start, 0) : max(start + lines.shape[1], 0), *rest]
            used = lines[:, max(-start, 0) :][:, : out.shape[1]]
            out += (used.reshape(len(used), -1, len(matrix)) @ matrix).reshape(out.shape)
    return result


def _correlate(images: Array, filter: Array, moves: Slides) -> Array:
    """Each window, as a row, times the filter, as a matrix."""
    depth, outputs = filter.shape[-2:]
    shape = result_shape(images, moves, outputs)
    if not images.size or 0 in shape:
        return np.zeros(shape, images.dtype)
    require(filter.size, "the filter cannot be empty")
    if images.size > SMALL and fit_in_doubles(images, filter, filter.size):
        return in_doubles(partial(_correlate, moves=moves), images, filter)
    groups, length = images.shape[-1] // depth, filter.size // outputs
    require(outputs % groups == 0, "the filter's output channels must divide evenly among the groups")
    # With long windows and few outputs, copying the windows can cost as much as multiplying them.
    mostly_copying = images.size > PATCHES and length >= _LONG_LINE * len(filter) and outputs <= 64
    if mostly_copying and groups == moves[0].stride == 1 < len(filter):
        return _line_by_line(images, filter, moves, shape)
    view, result = windows(images, moves), np.empty(shape, images.dtype)
    for piece in pieces(shape[:-1], length * groups, max(PATCHES, filter.size)):
        if groups == 1:
            np.dot(view[piece].reshape(-1, length), filter.reshape(length, -1), result[piece].reshape(-1, outputs))
        else:
            rows = np.moveaxis(view[piece].reshape(*view[piece].shape[:-1], groups, depth), -2, 0)
            products = rows.reshape(groups, -1, length) @ filter.reshape(length, groups, -1).swapaxes(0, 1)
            result[piece] = products.swapaxes(0, 1).reshape(result[piece].shape)
    return result


def _channels_first(
    convolve: Callable[..., Array], input: Array, filter: Array, strides: Ints, padding: str, pads: Ints, gaps: Ints
) -> Array:
    """TensorFlow's CPU kernels object to NCHW only when there is something to compute."""

    def moved(values: Ints, each: int = 1) -> Ints:
        return values[:each] + values[2 * each :] + values[each : 2 * each]

    attrs = {"strides": moved(strides), "dilations": moved(gaps), "explicit_paddings": moved(pads, 2)}
    result = convolve(input.transpose(0, 2, 3, 1), filter, padding=padding, data_format="NHWC", **attrs)
    if input.size and result.size:
        channels_last("NCHW")
    return result.transpose(0, 3, 1, 2)


@kernel(
    "Conv2D",
    widen=True,
    samples=[
        Sample("sums of 2×2 windows", input=GRID, filter=BOX, strides=ONES, padding="VALID"),
        Sample("SAME pads the far side first", input=GRID, filter=BOX, strides=ONES, padding="SAME"),
    ],
)
def conv2d(
    input: Array,
    filter: Array,
    *,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints,
    data_format: str,
    dilations: Ints,
) -> Array:
    """Slides a [height, width, in, out] filter over images. A filter with fewer channels works on groups of them."""
    check_rank(input, "input", 4)
    check_rank(filter, "filter", 4)
    if data_format == "NCHW":
        return _channels_first(conv2d, input, filter, strides, padding, explicit_paddings, dilations)
    height, width, depth, outputs = filter.shape
    require(depth, "the filter's input channels cannot be 0")
    if input.shape[3] % depth:
        raise KexploreError(f"a filter of shape {dims(filter.shape)} does not divide {input.shape[3]} channels evenly")
    steps, gaps = spatial(strides, "strides"), spatial(dilations, "dilations")
    return _correlate(input, filter, slides(input.shape[1:3], (height, width), steps, padding, explicit_paddings, gaps))


@kernel(
    "Conv3D",
    widen=True,
    samples=[Sample("two frames", input=[GRID * 2], filter=[BOX, BOX], strides=[1] * 5, padding="VALID")],
)
def conv3d(input: Array, filter: Array, *, strides: Ints, padding: str, data_format: str, dilations: Ints) -> Array:
    """Slides a [depth, height, width, in, out] filter over volumes."""
    check_rank(input, "input", 5)
    check_rank(filter, "filter", 5)
    channels_last(data_format)
    require(filter.size, "the filter cannot be empty")
    same_channels(input.shape[4], filter.shape[3])
    steps, gaps = spatial(strides, "strides", 5), spatial(dilations, "dilations", 5)
    moves = slides(input.shape[1:4], filter.shape[:3], steps, padding, (), gaps)
    if len(input) and all(move.places for move in moves):
        undilated(dilations, 5)
    return _correlate(centered(input, moves) if padding == "SAME" else input, filter, moves)


def _by_pixels(weights: Array, images: Array, moves: Slides, out: Array) -> None:
    np.einsum("nyxijc,ijc->nyxc", windows(images, moves), weights, out=out)


def _by_rows(spread: Array, images: Array, moves: Slides, out: Array) -> None:
    """NumPy is much quicker along whole rows than pixel by pixel, even if a stride then drops some of the work."""
    down, across = moves
    places = spread.shape[2] // out.shape[3]
    view = windows(images, (down, across._replace(places=places, stride=1))).transpose(0, 1, 3, 4, 2, 5)
    rows = view.reshape(*view.shape[:4], -1)
    if across.stride == 1:
        np.einsum("nyijk,ijk->nyk", rows, spread, out=out.reshape(*out.shape[:2], -1))
    else:
        out[:] = np.einsum("nyijk,ijk->nyk", rows, spread).reshape(*out.shape[:2], places, -1)[:, :, :: across.stride]


@kernel(
    "DepthwiseConv2dNative",
    samples=[Sample("two filters", input=GRID, filter=[[[[1.0, 1.0]], [[1.0, -1.0]]]], strides=ONES, padding="VALID")],
)
def depthwise_conv2d(
    input: Array,
    filter: Array,
    *,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints,
    data_format: str,
    dilations: Ints,
) -> Array:
    """Filters each channel apart from the others, with a [height, width, in, multiplier] filter."""
    check_rank(input, "input", 4)
    check_rank(filter, "filter", 4)
    if data_format == "NCHW":
        return _channels_first(depthwise_conv2d, input, filter, strides, padding, explicit_paddings, dilations)
    undilated(dilations, len(dilations))
    height, width, depth, multiplier = filter.shape
    same_channels(input.shape[3], depth)
    steps = spatial(strides, "strides")
    require(steps[0] == steps[1], "the strides along the height and the width must be equal")
    moves = slides(input.shape[1:3], (height, width), steps, padding, explicit_paddings)
    shape = result_shape(input, moves, depth * multiplier)
    if not input.size or not filter.size or 0 in shape:
        return np.zeros(shape, input.dtype)
    if depth == 1:
        wide = np.float32 if input.itemsize == 2 else input.dtype
        return _correlate(input.astype(wide, copy=False), filter.astype(wide, copy=False), moves)
    if multiplier > 1:
        check_size((*input.shape, multiplier), input.dtype)
        input = input.repeat(multiplier, 3)
    weights = filter.reshape(height, width, 1, -1)
    if input.itemsize == 2:
        # TensorFlow rounds these sums to 16 bits at every step.
        result = np.zeros(shape, input.dtype)
        for tap, values in each_tap(windows(input, moves)):
            result = (result + values * weights[tap].astype(np.float32)).astype(input.dtype)
        return result
    across = moves[1]
    if height * width > shape[1] or (across.stride > 1 and across.stride * shape[3] > 32):
        return in_bands(partial(_by_pixels, weights[:, :, 0]), input, moves, np.empty(shape, input.dtype))
    spread = weights.repeat((across.places - 1) * across.stride + 1, 2).reshape(height, width, -1)
    return in_bands(partial(_by_rows, spread), input, moves, np.empty(shape, input.dtype))
