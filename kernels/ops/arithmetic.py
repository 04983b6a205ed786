"""Arithmetic on two tensors that broadcast together. Integers wrap round when they overflow."""

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import check_pair, replace_where
from ._pieces import elementwise

_BROADCAST = [Sample("a row broadcasts down a matrix", x=[[1.0, 2.0], [3.0, 4.0]], y=[10.0, 20.0])]
_OVERFLOW = Sample("integers wrap round", x="int8([127, -128])", y=2)
_SIGNS = [Sample("every pair of signs", x=[7, -7, 7, -7], y=[2, 2, -2, -2])]
_BY_ZERO = [Sample("zero divisors", x=[1.0, -1.0, 0.0, 3.0], y=[0.0, 0.0, 0.0, 2.0])]
_ZERO_X = [Sample("x is zero", x=[0.0, 0.0, 2.0], y=[0.0, 5.0, 5.0])]
_WITH_NAN = [Sample("NaN wins", x="[1, 5, nan]", y=3.0)]


def _check_divisor(x: Array, y: Array) -> None:
    check_pair(x, y)
    if y.dtype.kind in "iu" and x.size and np.count_nonzero(y) < y.size:
        raise KexploreError("integer division by zero")


@kernel("Add", widen=True, samples=[*_BROADCAST, Sample("strings are joined", x=[b"a", b"b"], y=b"!")])
@kernel("AddV2", widen=True, samples=[*_BROADCAST, _OVERFLOW])
def add(x: Array, y: Array) -> Array:
    """x + y."""
    check_pair(x, y)
    return np.add(x, y)


@kernel("Sub", widen=True, samples=_BROADCAST)
def subtract(x: Array, y: Array) -> Array:
    """x - y."""
    check_pair(x, y)
    return np.subtract(x, y)


@kernel("Mul", widen=True, samples=[*_BROADCAST, _OVERFLOW])
def multiply(x: Array, y: Array) -> Array:
    """x * y."""
    check_pair(x, y)
    return np.multiply(x, y)


@kernel("MulNoNan", widen=True, samples=[Sample("zero beats NaN", x="[nan, inf, 2]", y=[0.0, 0.0, 3.0])])
def multiply_no_nan(x: Array, y: Array) -> Array:
    """x * y, but 0 where y is 0, whatever x is."""
    return replace_where(y == 0, x.dtype.type(0), multiply(x, y))


@kernel("RealDiv", widen=True, samples=_BY_ZERO)
@kernel("Div", widen=True, samples=_SIGNS, summary="x / y; integers round towards zero.")
def divide(x: Array, y: Array) -> Array:
    """x / y."""
    _check_divisor(x, y)
    if x.dtype.kind == "i" and x.itemsize == 8:
        return (x - np.fmod(x, y)) // y
    if x.dtype.kind == "i":
        # A double holds the quotient closely enough to truncate it right.
        return np.divide(x, y, dtype=np.float64).astype(x.dtype)
    return np.floor_divide(x, y) if x.dtype.kind == "u" else np.divide(x, y)


@kernel("TruncateDiv", samples=_SIGNS)
def truncate_divide(x: Array, y: Array) -> Array:
    """x / y, rounded towards zero."""
    return divide(x, y) if x.dtype.kind in "iu" else np.trunc(divide(x, y))


@kernel("FloorDiv", samples=_SIGNS)
def floor_divide(x: Array, y: Array) -> Array:
    """x / y, rounded down."""
    _check_divisor(x, y)
    # For floats the rounded quotient is floored, so 1 / 0.1 gives 10 where Python's // gives 9.
    return elementwise(np.floor_divide, x, y) if x.dtype.kind in "iu" else np.floor(x / y)


@kernel("DivNoNan", widen=True, samples=_BY_ZERO)
def divide_no_nan(x: Array, y: Array) -> Array:
    """x / y, but 0 where y is 0."""
    return replace_where(y == 0, x.dtype.type(0), divide(x, y))


@kernel("Xdivy", widen=True, samples=_ZERO_X)
def xdivy(x: Array, y: Array) -> Array:
    """x / y, but 0 where x is 0."""
    return replace_where(x == 0, x, divide(x, y))


@kernel("Xlogy", widen=True, samples=_ZERO_X)
def xlogy(x: Array, y: Array) -> Array:
    """x * log(y), but 0 where x is 0."""
    return replace_where(x == 0, x, multiply(x, np.log(y)))


@kernel("Mod", samples=_SIGNS)
@kernel("TruncateMod", samples=_SIGNS)
def truncate_mod(x: Array, y: Array) -> Array:
    """The remainder of x / y, with the sign of x."""
    _check_divisor(x, y)
    return elementwise(np.fmod, x, y)


@kernel("FloorMod", widen=True, samples=_SIGNS)
def floor_mod(x: Array, y: Array) -> Array:
    """The remainder of x / y, with the sign of y."""
    _check_divisor(x, y)
    remainder = elementwise(np.remainder, x, y)
    return replace_where(remainder == 0, np.copysign(remainder, x), remainder) if x.dtype.kind == "f" else remainder


@kernel(
    "Pow", widen=True, samples=[Sample("roots and negative bases", x=[2.0, 9.0, -8.0, 0.0], y=[3.0, 0.5, 0.5, 0.0])]
)
def power(x: Array, y: Array) -> Array:
    """x to the power of y."""
    check_pair(x, y)
    if y.dtype.kind == "i" and x.size and y.size and y.min() < 0:
        raise KexploreError("an integer cannot be raised to a negative power")
    if x.dtype.kind == "c":
        # Through the logarithm, as in C++, so 0 to the power of 0 is NaN.
        return np.exp(y * np.log(x))
    return elementwise(np.power, x, y)


@kernel("SquaredDifference", widen=True, samples=_BROADCAST)
def squared_difference(x: Array, y: Array) -> Array:
    """The square of the distance between x and y."""
    difference = subtract(x, y)
    if x.dtype.kind == "c":
        return difference.conj() * difference
    difference *= difference
    return difference


@kernel("Maximum", widen=True, samples=_WITH_NAN)
def maximum(x: Array, y: Array) -> Array:
    """The larger of x and y."""
    check_pair(x, y)
    return np.maximum(x, y)


@kernel("Minimum", widen=True, samples=_WITH_NAN)
def minimum(x: Array, y: Array) -> Array:
    """The smaller of x and y."""
    check_pair(x, y)
    return np.minimum(x, y)


@kernel("Atan2", widen=True, samples=[Sample("four quadrants", y=[1.0, 1.0, -1.0, -1.0], x=[1.0, -1.0, -1.0, 1.0])])
def atan2(y: Array, x: Array) -> Array:
    """The angle of the point (x, y), in radians."""
    check_pair(y, x)
    return np.arctan2(y, x)


@kernel("AddN", widen=True, samples=[Sample("three vectors", inputs=[[1, 2], [10, 20], [100, 200]])])
def add_n(inputs: list[Array]) -> Array:
    """The sum of tensors that all have one shape."""
    total = inputs[0]
    for count, tensor in enumerate(inputs[1:]):
        if tensor.shape != total.shape:
            raise KexploreError(f"all inputs must have one shape, not {dims(total.shape)} and {dims(tensor.shape)}")
        total = np.add(total, tensor, out=total if count and total.ndim else None)
    return total


@kernel("BiasAdd", widen=True, samples=[Sample("a bias per channel", value=[[1.0, 2.0], [3.0, 4.0]], bias=[0.5, -0.5])])
def bias_add(value: Array, bias: Array, *, data_format: str) -> Array:
    """Adds a vector along the channel axis."""
    check_rank(value, "value", 2, or_more=True)
    check_rank(bias, "bias", 1)
    axis = 1 if data_format == "NCHW" else value.ndim - 1
    require(value.shape[axis] == len(bias), f"`bias` has {len(bias)} values for {value.shape[axis]} channels")
    return value + bias.reshape(bias.shape + (1,) * (value.ndim - 1 - axis))
