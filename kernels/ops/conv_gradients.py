"""The gradients of a convolution."""

import math
from functools import partial

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, check_size, dims, require, vector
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
    Slides,
    channels_last,
    each_tap,
    framed,
    same_channels,
    slides,
    spatial,
    undilated,
    windows,
)


def _gradient_slides(
    images: Ints, filter: Ints, gradient: Array, strides: Ints, padding: str, explicit: Ints, dilations: Ints
) -> Slides:
    """The windows of the convolution that is being differentiated."""
    require(len(images) == len(filter) == 4, "the input and the filter must both have rank 4")
    undilated(dilations)
    require(filter[2], "the filter's input channels cannot be 0")
    moves = slides(images[1:3], filter[:2], spatial(strides, "strides"), padding, explicit)
    expected = (images[0], moves[0].places, moves[1].places, filter[3])
    if gradient.shape != expected:
        raise KexploreError(f"`out_backprop` must have the shape {dims(expected)}, not {dims(gradient.shape)}")
    return moves


def _spread_back(filter: Array, out_backprop: Array, shape: Ints, moves: Slides) -> Array:
    result = np.zeros(shape, filter.dtype)
    if not (result.size and filter.size and out_backprop.size):
        return result
    if out_backprop.size > SMALL and fit_in_doubles(filter, out_backprop, filter.size):
        return in_doubles(partial(_spread_back, shape=shape, moves=moves), filter, out_backprop)
    result, view = framed(result, moves)
    weights = filter.reshape(-1, *filter.shape[2:]).swapaxes(1, 2)
    for piece in pieces(view.shape[:3], len(weights) * shape[3], max(PATCHES, filter.size)):
        shares = out_backprop[piece].reshape(-1, filter.shape[3]) @ weights
        # Windows overlap, so they can only be added to one tap at a time.
        for (_, values), share in zip(each_tap(view[piece]), shares):
            values += share.reshape(values.shape)
    return result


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
    same_channels(shape[3], filter.shape[2])
    return _spread_back(filter, out_backprop, shape, moves)


@kernel(
    "Conv2DBackpropFilter",
    widen=True,
    samples=[
        Sample(
            "each weight meets four pixels",
            input=GRID,
            filter_sizes=[2, 2, 1, 1],
            out_backprop=[[[[1.0], [1.0]], [[1.0], [1.0]]]],
            strides=ONES,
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
    # Groups are only accepted for an empty filter.
    if input.shape[3] % shape[2] or 0 not in shape:
        same_channels(input.shape[3], shape[2])
    length = math.prod(shape[:3])
    result = np.zeros((length, shape[3]), input.dtype)
    if result.size and input.size and out_backprop.size:
        view = windows(input, moves)
        for piece in pieces(view.shape[:3], length, max(PATCHES, result.size)):
            result += view[piece].reshape(-1, length).T @ out_backprop[piece].reshape(-1, shape[3])
    return result.reshape(shape)
