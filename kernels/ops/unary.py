"""Functions of one tensor, element by element."""

import numpy as np

from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import replace_where
from ._pieces import elementwise

_SIGNS = [Sample("both signs", x=[-2.5, -0.0, 0.5, 3.0])]
_HALVES = [Sample("halves", x=[-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 2.6])]
_ANGLES = [Sample("angles in radians", x=[0.0, 0.5235988, 1.5707964, 3.1415927])]
_UNIT = [Sample("inside and outside [-1, 1]", x=[-1.0, 0.0, 0.5, 1.0, 2.0])]
_DOMAIN = [Sample("zero and below", x=[-1.0, 0.0, 1.0, 4.0])]
_TINY = [Sample("accurate near zero", x=[1e-10, 1.0, -1.0])]
_SPECIAL = [Sample("NaN and infinity", x="[1.5, nan, inf, -inf]")]


@kernel("Abs", widen=True, samples=[*_SIGNS, Sample("the lowest integer stays negative", x="int8([-128, -127])")])
def absolute(x: Array) -> Array:
    """The absolute value."""
    return np.abs(x)


@kernel("Neg", widen=True, samples=_SIGNS)
def negative(x: Array) -> Array:
    """Flips the sign."""
    return np.negative(x)


@kernel("Sign", widen=True, samples=_SIGNS)
def sign(x: Array) -> Array:
    """-1, 0 or 1 by the sign; for a complex number, its direction."""
    if x.dtype.kind == "c":
        return np.where(x == 0, 0, x / np.abs(x))
    signs = ((x > 0).view(np.int8) - (x < 0).view(np.int8)).astype(x.dtype)
    return replace_where(np.isnan(x), x, signs)


@kernel("Square", widen=True, samples=_SIGNS)
def square(x: Array) -> Array:
    """x times x."""
    return np.square(x)


@kernel("Sqrt", widen=True, samples=_DOMAIN)
def sqrt(x: Array) -> Array:
    """The square root."""
    return np.sqrt(x)


@kernel("Rsqrt", widen=True, samples=_DOMAIN)
def rsqrt(x: Array) -> Array:
    """1 over the square root."""
    return elementwise(lambda x, out=None: np.reciprocal(np.sqrt(x, out), out), x)


@kernel("Inv", widen=True, samples=_DOMAIN)
@kernel("Reciprocal", widen=True, samples=_DOMAIN)
def reciprocal(x: Array) -> Array:
    """1 over x."""
    return np.reciprocal(x)


@kernel("Exp", widen=True, samples=_SIGNS)
def exp(x: Array) -> Array:
    """e to the power of x."""
    return np.exp(x)


@kernel("Expm1", widen=True, samples=_TINY)
def expm1(x: Array) -> Array:
    """exp(x) - 1, without the loss of digits near zero."""
    return np.expm1(x)


@kernel("Log", widen=True, samples=_DOMAIN)
def log(x: Array) -> Array:
    """The natural logarithm."""
    return np.log(x)


@kernel("Log1p", widen=True, samples=_TINY)
def log1p(x: Array) -> Array:
    """log(1 + x), without the loss of digits near zero."""
    return np.log1p(x)


@kernel("Floor", widen=True, samples=_HALVES)
def floor(x: Array) -> Array:
    """Rounds down."""
    return np.floor(x)


@kernel("Ceil", widen=True, samples=_HALVES)
def ceil(x: Array) -> Array:
    """Rounds up."""
    return np.ceil(x)


@kernel("Rint", samples=_HALVES)
@kernel("Round", widen=True, samples=_HALVES)
def rint(x: Array) -> Array:
    """Rounds to the nearest integer, and halves to the even one."""
    return x if x.dtype.kind == "i" else np.rint(x)


@kernel("Sin", widen=True, samples=_ANGLES)
def sin(x: Array) -> Array:
    """The sine."""
    return np.sin(x)


@kernel("Cos", widen=True, samples=_ANGLES)
def cos(x: Array) -> Array:
    """The cosine."""
    return np.cos(x)


@kernel("Tan", widen=True, samples=_ANGLES)
def tan(x: Array) -> Array:
    """The tangent."""
    return np.tan(x)


@kernel("Asin", widen=True, samples=_UNIT)
def asin(x: Array) -> Array:
    """The inverse sine, in radians."""
    return np.arcsin(x)


@kernel("Acos", widen=True, samples=_UNIT)
def acos(x: Array) -> Array:
    """The inverse cosine, in radians."""
    return np.arccos(x)


@kernel("Atan", widen=True, samples=_SIGNS)
def atan(x: Array) -> Array:
    """The inverse tangent, in radians."""
    return np.arctan(x)


@kernel("Sinh", widen=True, samples=_SIGNS)
def sinh(x: Array) -> Array:
    """The hyperbolic sine."""
    return np.sinh(x)


@kernel("Cosh", widen=True, samples=_SIGNS)
def cosh(x: Array) -> Array:
    """The hyperbolic cosine."""
    return np.cosh(x)


@kernel("Tanh", widen=True, samples=_SIGNS)
def tanh(x: Array) -> Array:
    """The hyperbolic tangent."""
    return np.tanh(x)


@kernel("Asinh", widen=True, samples=_SIGNS)
def asinh(x: Array) -> Array:
    """The inverse hyperbolic sine."""
    return np.arcsinh(x)


@kernel("Acosh", widen=True, samples=_UNIT)
def acosh(x: Array) -> Array:
    """The inverse hyperbolic cosine."""
    return np.arccosh(x)


@kernel("Atanh", widen=True, samples=_UNIT)
def atanh(x: Array) -> Array:
    """The inverse hyperbolic tangent."""
    return np.arctanh(x)


@kernel("IsNan", widen=True, samples=_SPECIAL)
def is_nan(x: Array) -> Array:
    """True where x is NaN."""
    return np.isnan(x)


@kernel("IsInf", widen=True, samples=_SPECIAL)
def is_inf(x: Array) -> Array:
    """True where x is infinite."""
    return np.isinf(x)


@kernel("IsFinite", widen=True, samples=_SPECIAL)
def is_finite(x: Array) -> Array:
    """True where x is neither NaN nor infinite."""
    return np.isfinite(x)
