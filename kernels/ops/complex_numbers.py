"""Putting complex numbers together and taking them apart."""

import numpy as np

from ..checks import require
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import check_pair

_POINTS = [Sample("three points", input=[3 + 4j, -1j, -2 + 0j])]


@kernel("Complex", samples=[Sample("one imaginary part for all", real=[1.0, 2.0], imag=0.5)])
def make_complex(real: Array, imag: Array, *, Tout: str) -> Array:
    """Complex numbers from their two parts."""
    check_pair(real, imag)
    # real + 1j * imag would turn an infinite part into NaN.
    result = np.empty(np.broadcast(real, imag).shape, Tout)
    result.real, result.imag = real, imag
    return result


@kernel("Real", samples=_POINTS)
def real(input: Array) -> Array:
    """The real part."""
    return input.real


@kernel("Imag", samples=_POINTS)
def imag(input: Array) -> Array:
    """The imaginary part."""
    return input.imag


@kernel("Conj", samples=_POINTS)
def conj(input: Array) -> Array:
    """Flips the sign of the imaginary part."""
    return np.conj(input)


@kernel("Angle", samples=_POINTS)
def angle(input: Array) -> Array:
    """The angle from the positive real axis, in radians."""
    return np.arctan2(input.imag, input.real)


@kernel("ComplexAbs", samples=[Sample("a 3-4-5 triangle", x=[3 + 4j, -1j])])
def complex_abs(x: Array, *, Tout: str) -> Array:
    """The distance from zero."""
    require(x.real.dtype == Tout, "Tout must be float32 for complex64, and float64 for complex128")
    return np.abs(x)
