"""Special functions. SciPy is loaded only when one of them runs."""

import numpy as np

from ..definition import Sample, kernel
from ..tensors import Array

_TAILS = [Sample("centre and tails", x=[-3.0, -0.5, 0.0, 0.5, 3.0])]


@kernel("Erf", widen=True, samples=_TAILS)
def erf(x: Array) -> Array:
    """The Gauss error function."""
    import scipy.special

    return scipy.special.erf(x)


@kernel("Erfc", widen=True, samples=_TAILS)
def erfc(x: Array) -> Array:
    """1 - erf(x), without the loss of digits for large x."""
    import scipy.special

    return scipy.special.erfc(x)


@kernel("Lgamma", widen=True, samples=[Sample("log factorials, and a pole", x=[1.0, 3.0, 5.0, 0.5, -1.0])])
def lgamma(x: Array) -> Array:
    """The logarithm of the gamma function's absolute value."""
    import scipy.special

    # SciPy keeps the sign of -inf.
    return np.where(np.isinf(x), np.inf, scipy.special.gammaln(x))
