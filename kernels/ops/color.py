"""Color spaces. Each step is rounded to the images' own dtype, as in TensorFlow."""

from collections.abc import Callable

import numpy as np

from ..checks import require
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import choose
from ._pieces import on_all_cores


def _converted(images: Array, convert: Callable[[Array, Array], None]) -> Array:
    """`convert` reads three rows, one per channel, and fills three others."""
    require(images.shape[-1:] == (3,), "the last axis of `images` must have 3 channels")
    pixels = images.reshape(-1, 3)
    result = np.empty(pixels.shape, pixels.dtype)
    on_all_cores(lambda piece: convert(pixels[piece].T.copy(), result[piece].T), pixels.shape[:1], 3)
    return result.reshape(images.shape)


def _to_hsv(rgb: Array, hsv: Array) -> None:
    number = rgb.dtype.type
    red, green, blue = rgb
    zero = np.zeros_like(red)
    # A NaN hides the channels before it, and counts only if it is the last.
    value = np.maximum(np.fmax(np.maximum(np.fmax(red, green), green), blue), blue)
    spread = value - np.minimum(np.fmin(np.minimum(np.fmin(red, green), green), blue), blue)
    unit = np.reciprocal(spread) * (number(1) / number(6))
    hue = choose(green == value, unit * (blue - red) + number(2 / 6), unit * (red - green) + number(4 / 6))
    hue = choose(spread > 0, choose(red == value, unit * (green - blue), hue), zero)
    hsv[0], hsv[1], hsv[2] = hue + (hue < 0), choose(value > 0, spread / value, zero), value


def _to_rgb(hsv: Array, rgb: Array) -> None:
    number = hsv.dtype.type
    hue, saturation, value = hsv
    distances = abs(hue * number(6) - np.array([[3], [2], [4]], number))
    distances[0] -= number(1)
    np.subtract(number(2), distances[1:], distances[1:])
    shares = distances.clip(number(0), number(1))
    rgb[0], rgb[1], rgb[2] = (number(1) - saturation + saturation * shares) * value


@kernel("RGBToHSV", samples=[Sample("red, teal and gray", images=[[1.0, 0.0, 0.0], [0.0, 0.5, 0.5], [0.5, 0.5, 0.5]])])
def rgb_to_hsv(images: Array) -> Array:
    """Turns red, green and blue into hue, saturation and value, all in [0, 1]."""
    return _converted(images, _to_hsv)


@kernel("HSVToRGB", samples=[Sample("red, teal and gray", images=[[0.0, 1.0, 1.0], [0.5, 1.0, 0.5], [0.0, 0.0, 0.5]])])
def hsv_to_rgb(images: Array) -> Array:
    """Turns hue, saturation and value into red, green and blue."""
    return _converted(images, _to_rgb)
