"""Operations on the bits of integers."""

import numpy as np

from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import check_pair, clamped

_BITS = [Sample("1100 with 1010, and with all ones", x=12, y=[10, -1])]
_SHIFTS = [Sample("counts are held within the width", x="int8([5, -5, 5, -5])", y=[1, 1, -1, 100])]


def _counts(x: Array, y: Array) -> Array:
    check_pair(x, y)
    return clamped(y, y.dtype.type(0), y.dtype.type(8 * y.itemsize - 1))


@kernel("BitwiseAnd", samples=_BITS)
def bitwise_and(x: Array, y: Array) -> Array:
    """The bits set in both."""
    check_pair(x, y)
    return np.bitwise_and(x, y)


@kernel("BitwiseOr", samples=_BITS)
def bitwise_or(x: Array, y: Array) -> Array:
    """The bits set in either."""
    check_pair(x, y)
    return np.bitwise_or(x, y)


@kernel("BitwiseXor", samples=_BITS)
def bitwise_xor(x: Array, y: Array) -> Array:
    """The bits set in just one."""
    check_pair(x, y)
    return np.bitwise_xor(x, y)


@kernel("Invert", samples=[Sample("unsigned bytes", x="uint8([0, 1, 255])")])
def invert(x: Array) -> Array:
    """Flips every bit."""
    return np.invert(x)


@kernel("LeftShift", samples=_SHIFTS)
def left_shift(x: Array, y: Array) -> Array:
    """x << y."""
    return np.left_shift(x, _counts(x, y))


@kernel("RightShift", samples=_SHIFTS)
def right_shift(x: Array, y: Array) -> Array:
    """x >> y, keeping the sign."""
    return np.right_shift(x, _counts(x, y))
