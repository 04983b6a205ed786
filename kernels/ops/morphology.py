"""Grayscale dilation, and cutting images into patches."""

import math

import numpy as np

from ..checks import check_rank
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import pieces
from ._windows import (
    GRID,
    ONES,
    Ints,
    lowest,
    result_shape,
    same_channels,
    slides,
    spatial,
    windows,
)


@kernel(
    "Dilation2D",
    samples=[Sample("a flat filter", input=GRID, filter=[[[0.0], [0.0]]], strides=ONES, rates=ONES, padding="SAME")],
)
def dilation2d(input: Array, filter: Array, *, strides: Ints, rates: Ints, padding: str) -> Array:
    """Grayscale dilation: the largest sum of a pixel and its weight in each window."""
    check_rank(input, "input", 4)
    check_rank(filter, "filter", 3)
    same_channels(input.shape[3], filter.shape[2])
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
    samples=[Sample("2×2 patches", images=GRID, ksizes=[1, 2, 2, 1], strides=ONES, rates=ONES, padding="VALID")],
)
def extract_image_patches(images: Array, *, ksizes: Ints, strides: Ints, rates: Ints, padding: str) -> Array:
    """Lays each window's pixels out along the channels."""
    check_rank(images, "images", 4)
    taps = spatial(ksizes[:4], "ksizes")
    moves = slides(images.shape[1:3], taps, spatial(strides[:4], "strides"), padding, (), spatial(rates[:4], "rates"))
    shape = result_shape(images, moves, math.prod(taps) * images.shape[3])
    return np.zeros(shape, images.dtype) if 0 in shape else windows(images, moves).copy().reshape(shape)
