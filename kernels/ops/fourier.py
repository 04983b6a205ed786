"""Discrete Fourier transforms, over the last axes."""

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, check_size, require
from ..definition import Sample, kernel
from ..tensors import Array

_LARGE = 2**17
_WAVE = [Sample("one turn of a cosine", input="complex64([1, 0, -1, 0])")]
_SQUARE = [Sample("stripes", input="complex64([[1, -1], [1, -1]])")]


def _transformed(name: str, input: Array, length: int | None = None, axis: int = -1) -> Array:
    if input.size < _LARGE:
        return getattr(np.fft, name)(input, length, axis)
    # SciPy is slow to load, but a few times quicker.
    import scipy.fft

    return getattr(scipy.fft, name)(input, length, axis, workers=-1)


def _complex(name: str, input: Array, rank: int) -> Array:
    check_rank(input, "input", rank, or_more=True)
    for axis in range(-rank, 0) if input.size else ():
        input = _transformed(name, input, None, axis)
    return input


@kernel("FFT", samples=_WAVE)
def fft(input: Array) -> Array:
    """The Fourier transform of the last axis."""
    return _complex("fft", input, 1)


@kernel("IFFT", samples=_WAVE)
def ifft(input: Array) -> Array:
    """The inverse Fourier transform of the last axis."""
    return _complex("ifft", input, 1)


@kernel("FFT2D", samples=_SQUARE)
def fft2d(input: Array) -> Array:
    """The Fourier transform of the last two axes."""
    return _complex("fft", input, 2)


@kernel("IFFT2D", samples=_SQUARE)
def ifft2d(input: Array) -> Array:
    """The inverse Fourier transform of the last two axes."""
    return _complex("ifft", input, 2)


def _length(input: Array, fft_length: Array, real: str, complex: str) -> int:
    check_rank(input, "input", 1, or_more=True)
    require(fft_length.shape == (1,), "`fft_length` must be a vector of one number")
    require((real == "float32") == (complex == "complex64"), "float32 goes with complex64, and float64 with complex128")
    length = fft_length.item()
    require(length > 0 or (length == 0 and not input.size), "`fft_length` must be positive")
    return length


def _check_enough(input: Array, needed: int) -> None:
    """NumPy would pad with zeros."""
    if 0 < input.shape[-1] < needed:
        raise KexploreError(f"this `fft_length` needs {needed} values in the last axis, but it has {input.shape[-1]}")


def _zeros(input: Array, length: int, dtype: str) -> Array:
    check_size((*input.shape[:-1], length), dtype)
    return np.zeros((*input.shape[:-1], length), dtype)


@kernel("RFFT", samples=[Sample("one turn of a cosine", input=[1.0, 0.0, -1.0, 0.0], fft_length=[4])])
def rfft(input: Array, fft_length: Array, *, Treal: str, Tcomplex: str) -> Array:
    """The frequencies that are not negative, from the first `fft_length` real values of the last axis."""
    length = _length(input, fft_length, Treal, Tcomplex)
    _check_enough(input, length)
    return _transformed("rfft", input, length) if input.size else _zeros(input, length and length // 2 + 1, Tcomplex)


@kernel("IRFFT", samples=[Sample("one turn of a cosine", input="complex64([0, 2, 0])", fft_length=[4])])
def irfft(input: Array, fft_length: Array, *, Treal: str, Tcomplex: str) -> Array:
    """The inverse of RFFT: a real signal of `fft_length` values."""
    length = _length(input, fft_length, Treal, Tcomplex)
    _check_enough(input, length // 2 + 1)
    return _transformed("irfft", input, length) if input.size else _zeros(input, length, Treal)
