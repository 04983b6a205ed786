"""Between float16 and float32. NumPy converts one element at a time; whole-array steps are quicker."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..tensors import Array
from ._pieces import CACHED, on_all_cores

_LARGEST = 65504
_EXPONENT = 0x7F800000
_DROPPED = 13  # mantissa bits that float16 lacks
_REBIAS = 127 - 15


def _widen(x: Array, out: Array) -> None:
    bits = out.view(np.int32)
    bits[...] = x.view(np.int16)
    bits <<= _DROPPED
    bits &= ~(0b111 << 28)  # copies of the sign
    out *= np.float32(2.0**_REBIAS)
    if out.max() > _LARGEST or out.min() < -_LARGEST:  # infinity or NaN
        out[...] = x


def _narrow(x: Array, out: Array) -> None:
    size = np.abs(x)
    if not size.max() <= _LARGEST:
        out[...] = x
        return
    # Adding a power of two that is 13 bits larger makes the processor round, and leaves the mantissa in the low bits.
    power = (size.view(np.int32) & _EXPONENT).clip(np.int32(_REBIAS + 1 << 23), np.int32(_EXPONENT))
    power += _DROPPED << 23
    size += power.view(np.float32)
    bits = size.view(np.int32)
    power >>= _DROPPED
    power -= _REBIAS + 1 + _DROPPED << 10
    bits += power
    np.right_shift(x.view(np.int32), 16, out=power)
    power &= 0x8000
    bits |= power
    out.view(np.int16)[...] = bits


_QUICK: dict[Any, Callable[[Array, Array], None]] = {
    (np.float16, np.float32): _widen,
    (np.float32, np.float16): _narrow,
}


def converted(x: Array, dtype: np.dtype[Any]) -> Array:
    """`x.astype(dtype)`."""
    if x.size <= CACHED or not (convert := _QUICK.get((x.dtype.type, dtype.type))):
        return x.astype(dtype)
    result = np.empty(x.shape, dtype)
    on_all_cores(lambda piece: convert(x[piece], result[piece]), x.shape)
    return result
