"""Convolutions, their gradients, and other ops that slide a filter over images."""

import math
from collections.abc import Callable

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, check_size, dims, require, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import pieces
from ._windows import (
    Ints,
    Slides,
    centered,
    channels_last,
    each_tap,
    framed,
    lowest,
    result_shape,
    slides,
    spatial,
    windows,
)

_PATCHES = 2**18  # elements copied out of the windows for one matrix product
_ONES = (1, 1, 1, 1)
GRID = [[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]], [[7.0], [8.0], [9.0]]]]
BOX = [[[[1.0]], [[1.0]]], [[[1.0]], [[1.0]]]]


def _correlate(images: Array, filter: Array, moves: Slides) -> Array:
    """Each window, as a row, times the filter, as a matrix."""
    depth, outputs = filter.shape[-2:]
    shape = result_shape(images, moves, outputs)
    if not images.size or 0 in shape:
        return np.zeros(shape, images.dtype)
    require(filter.size, "the filter cannot be empty")
    view, result = windows(images, moves), np.empty(shape, images.dtype)
    groups, length = images.shape[-1] // depth, filter.size // outputs
    require(outputs % groups == 0, "the filter's output channels must divide evenly among the groups")
    for piece in pieces(shape[:-1], length * groups, max(_PATCHES, filter.size)):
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
        Sample("sums of 2×2 windows", input=GRID, filter=BOX, strides=_ONES, padding="VALID"),
        Sample("SAME pads the far side first", input=GRID, filter=BOX, strides=_ONES, padding="SAME"),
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
    _undilated(dilations, 5)
    require(filter.size, "the filter cannot be empty")
    _same_channels(input.shape[4], filter.shape[3])
    moves = slides(input.shape[1:4], filter.shape[:3], spatial(strides, "strides", 5), padding)
    return _correlate(centered(input, moves) if padding == "SAME" else input, filter, moves)


def _undilated(dilations: Ints, rank: int = 4) -> None:
    if dilations != (1,) * rank:
        raise KexploreError(f"on a CPU `dilations` must be {dims((1,) * rank)}, not {dims(dilations)}")


def _same_channels(images: int, filter: int) -> None:
    if images != filter:
        raise KexploreError(f"the filter is for {filter} channels, but the input has {images}")


@kernel(
    "DepthwiseConv2dNative",
    samples=[Sample("two filters", input=GRID, filter=[[[[1.0, 1.0]], [[1.0, -1.0]]]], strides=_ONES, padding="VALID")],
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
    _undilated(dilations, len(dilations))
    height, width, depth, multiplier = filter.shape
    _same_channels(input.shape[3], depth)
    steps = spatial(strides, "strides")
    require(steps[0] == steps[1], "the strides along the height and the width must be equal")
    moves = slides(input.shape[1:3], (height, width), steps, padding, explicit_paddings)
    shape = result_shape(input, moves, depth * multiplier)
    if not input.size or not filter.size or 0 in shape:
        return np.zeros(shape, input.dtype)
    if depth == 1:
        return _correlate(*(x.astype(np.float32) if x.itemsize == 2 else x for x in (input, filter)), moves)
    if multiplier > 1:
        check_size((*input.shape, multiplier), input.dtype)
        input = input.repeat(multiplier, 3)
    view, weights = windows(input, moves), filter.reshape(height, width, 1, -1)
    if input.itemsize == 2:
        # TensorFlow rounds these sums to 16 bits at every step.
        result = np.zeros(shape, input.dtype)
        for tap, values in each_tap(view):
            result = (result + values * weights[tap].astype(np.float32)).astype(input.dtype)
        return result
    if steps[1] == 1 and height * width <= shape[1]:
        weights = weights.repeat(shape[2], 2)  # lets NumPy run along whole rows, not pixel by pixel
    return np.einsum("nyxijc,ijxc->nyxc", view, weights, order="C")


def _gradient_slides(
    images: Ints, filter: Ints, gradient: Array, strides: Ints, padding: str, explicit: Ints, dilations: Ints
) -> Slides:
    """The windows of the convolution that is being differentiated."""
    require(len(images) == len(filter) == 4, "the input and the filter must both have rank 4")
    _undilated(dilations)
    require(filter[2], "the filter's input channels cannot be 0")
    moves = slides(images[1:3], filter[:2], spatial(strides, "strides"), padding, explicit)
    expected = (images[0], moves[0].places, moves[1].places, filter[3])
    if gradient.shape != expected:
        raise KexploreError(f"`out_backprop` must have the shape {dims(expected)}, not {dims(gradient.shape)}")
    # Groups are only accepted where there is nothing to compute.
    if images[3] % filter[2] or (0 not in images and 0 not in filter and gradient.size):
        _same_channels(images[3], filter[2])
    return moves


@kernel(
    "Conv2DBackpropInput",
    widen=True,
    samples=[
        Sample(
            "doubles an image",
            input_sizes=[1, 2, 4, 1],
            filter=BOX,
            out_backprop=[[[[1.0], [2.0]]]],
            strides=[1, 2, 2, 1],
            padding="VALID",
        )
    ],
)
def conv2d_backprop_input(
    input_sizes: Array,
    filter: Array,
    out_backprop: Array,
    *,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints,
    data_format: str,
    dilations: Ints,
) -> Array:
    """The gradient of Conv2D for its input, also known as a transposed convolution."""
    channels_last(data_format)
    check_rank(filter, "filter", 4)
    check_rank(out_backprop, "out_backprop", 4)
    shape = tuple(vector(input_sizes, "input_sizes"))
    if len(shape) == 2:
        shape = (len(out_backprop), *shape, filter.shape[2])
    check_size(shape, filter.dtype)
    moves = _gradient_slides(shape, filter.shape, out_backprop, strides, padding, explicit_paddings, dilations)
    result = np.zeros(shape, filter.dtype)
    if not (result.size and filter.size and out_backprop.size):
        return result
    result, view = framed(result, moves)
    weights = filter.reshape(-1, *filter.shape[2:]).swapaxes(1, 2)
    for piece in pieces(view.shape[:3], len(weights) * shape[3], max(_PATCHES, filter.size)):
        shares = out_backprop[piece].reshape(-1, filter.shape[3]) @ weights
        # Windows overlap, so they can only be added to one tap at a time.
        for (_, values), share in zip(each_tap(view[piece]), shares):
            values += share.reshape(values.shape)
    return result


@kernel(
    "Conv2DBackpropFilter",
    widen=True,
    samples=[
        Sample(
            "each weight meets four pixels",
            input=GRID,
            filter_sizes=[2, 2, 1, 1],
            out_backprop=[[[[1.0], [1.0]], [[1.0], [1.0]]]],
            strides=_ONES,
            padding="VALID",
        )
    ],
)
def conv2d_backprop_filter(
    input: Array,
    filter_sizes: Array,
    out_backprop: Array,
    *,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints,
    data_format: str,
    dilations: Ints,
) -> Array:
    """The gradient of Conv2D for its filter."""
    channels_last(data_format)
    shape = tuple(vector(filter_sizes, "filter_sizes"))
    check_size(shape, input.dtype)
    moves = _gradient_slides(input.shape, shape, out_backprop, strides, padding, explicit_paddings, dilations)
    length = math.prod(shape[:3])
    result = np.zeros((length, shape[3]), input.dtype)
    if result.size and input.size and out_backprop.size:
        view = windows(input, moves)
        for piece in pieces(view.shape[:3], length, max(_PATCHES, result.size)):
            result += view[piece].reshape(-1, length).T @ out_backprop[piece].reshape(-1, shape[3])
    return result.reshape(shape)


@kernel(
    "Dilation2D",
    samples=[Sample("a flat filter", input=GRID, filter=[[[0.0], [0.0]]], strides=_ONES, rates=_ONES, padding="SAME")],
)
def dilation2d(input: Array, filter: Array, *, strides: Ints, rates: Ints, padding: str) -> Array:
    """Grayscale dilation: the largest sum of a pixel and its weight in each window."""
    check_rank(input, "input", 4)
    check_rank(filter, "filter", 3)
    _same_channels(input.shape[3], filter.shape[2])
    steps, gaps = spatial(strides, "strides"), spatial(rates, "rates")
    moves = slides(input.shape[1:3], filter.shape[:2], steps, padding, (), gaps)
    least = lowest(input.dtype)
    result = np.full(result_shape(input, moves, input.shape[3]), least)
    if not (result.size and input.size and filter.size):
        return result
    # Padding never wins: fmax skips NaN, and integers, which have no NaN, are masked.
    integers = input.dtype.kind in "iu"
    view = windows(input, moves, 0 if integers else np.nan).transpose(3, 4, 0, 1, 2, 5)
    inside = windows(np.ones(input.shape, bool), moves).transpose(3, 4, 0, 1, 2, 5) if integers else None
    for piece in pieces(result.shape[:3], filter.size):
        index = (..., *piece, slice(None))
        sums = np.add(view[index], filter[:, :, None, None, None], order="C")
        np.fmax.reduce(sums, (0, 1), out=result[piece], initial=least, where=True if inside is None else inside[index])
    return result


@kernel(
    "ExtractImagePatches",
    samples=[Sample("2×2 patches", images=GRID, ksizes=[1, 2, 2, 1], strides=_ONES, rates=_ONES, padding="VALID")],
)
def extract_image_patches(images: Array, *, ksizes: Ints, strides: Ints, rates: Ints, padding: str) -> Array:
    """Lays each window's pixels out along the channels."""
    check_rank(images, "images", 4)
    taps = spatial(ksizes[:4], "ksizes")
    moves = slides(images.shape[1:3], taps, spatial(strides[:4], "strides"), padding, (), spatial(rates[:4], "rates"))
    shape = result_shape(images, moves, math.prod(taps) * images.shape[3])
    return np.zeros(shape, images.dtype) if 0 in shape else windows(images, moves).copy().reshape(shape)
