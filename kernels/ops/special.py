"""Special functions. SciPy is loaded only when one of them runs.

SciPy works one double at a time. For a large float32 tensor, polynomials fitted to its values are many times quicker.
"""

from functools import cache

import numpy as np

from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import CACHED, elementwise

_TAILS = [Sample("centre and tails", x=[-3.0, -0.5, 0.0, 0.5, 3.0])]
_ERF_END = 4.0  # from here on, erf is 1 in float32


@cache
def _coefficients() -> tuple[Array, Array]:
    """P with erf(x) = tanh(x P(x²)), and Q with erfc(x) = exp(-x²) t Q(t) for t = 2 / (2 + x)."""
    import scipy.special

    x = np.linspace(1e-3, _ERF_END, 1000)
    value = scipy.special.erf(x)
    # Weighted by how far an error in P moves erf, relative to its value.
    p = np.polyfit(x * x, np.arctanh(value) / x, 6, w=x * (1 - value * value) / value)
    t = np.linspace(0.15, 1, 1000)
    scaled = scipy.special.erfcx(2 / t - 2) / t
    return p.astype(np.float32), np.polyfit(t, scaled, 8, w=1 / scaled).astype(np.float32)


def _times_polynomial(factor: Array, coefficients: Array, x: Array) -> Array:
    result = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        result += coefficient
        result *= x
    result += coefficients[-1]
    result *= factor
    return result


def _fitted_erf(x: Array, out: Array | None = None) -> Array:
    x = x.clip(-_ERF_END - 0.5, _ERF_END + 0.5)
    return np.tanh(_times_polynomial(x, _coefficients()[0], x * x), out=out)


def _fitted_erfc(x: Array, out: Array | None = None) -> Array:
    t = 2 / (np.abs(x) + 2)
    tail = _times_polynomial(t, _coefficients()[1], t)
    tail *= np.exp(-x * x)
    # erfc(-x) is 2 - erfc(x).
    return np.abs((x < 0) * np.float32(2) - tail, out=out)


@kernel("Erf", widen=True, samples=_TAILS)
def erf(x: Array) -> Array:
    """The Gauss error function."""
    import scipy.special

    return elementwise(_fitted_erf if x.size > CACHED and x.itemsize == 4 else scipy.special.erf, x)


@kernel("Erfc", widen=True, samples=_TAILS)
def erfc(x: Array) -> Array:
    """1 - erf(x), without the loss of digits for large x."""
    import scipy.special

    return elementwise(_fitted_erfc if x.size > CACHED and x.itemsize == 4 else scipy.special.erfc, x)


@kernel("Lgamma", widen=True, samples=[Sample("log factorials, and a pole", x=[1.0, 3.0, 5.0, 0.5, -1.0])])
def lgamma(x: Array) -> Array:
    """The logarithm of the gamma function's absolute value."""
    import scipy.special

    # SciPy keeps the sign of -inf.
    return np.where(np.isinf(x), np.inf, elementwise(scipy.special.gammaln, x))
