"""The same data under another dtype or shape."""

import math

import numpy as np

from ...registry import KexploreError
from ...registry.dtypes import COMPLEX, FLOATS, SIGNED, UNSIGNED
from ..checks import check_size, dims, require, vector
from ..definition import Sample, kernel
from ..tensors import Array, numpy_dtype
from ._halves import converted

_MANTISSA_BITS = {"float64": 52, "float32": 23, "float16": 10, "bfloat16": 7, "float8_e4m3fn": 3, "float8_e5m2": 2}
_MANTISSA_BITS |= {"complex128": 52, "complex64": 23}
_INTEGERS = {*SIGNED, *UNSIGNED}
_COMMON = {*FLOATS, *COMPLEX, *_INTEGERS, "bool"}
_FLOAT8, _INT4 = {"float8_e5m2", "float8_e4m3fn"}, {"int4", "uint4"}
_HALVES = {"float16", "bfloat16"}
_CONVERTIBLE = (
    (_COMMON | _FLOAT8, _COMMON),
    ({*FLOATS, *_FLOAT8}, _FLOAT8),
    (_INTEGERS | _INT4, _INTEGERS | _INT4),
)


def _truncated(x: Array, SrcT: str, DstT: str) -> Array:
    """Clears the bits that the narrower float would round."""
    dropped = _MANTISSA_BITS.get(SrcT, 0) - _MANTISSA_BITS.get(DstT, 64)
    if dropped <= 0 or (DstT == "bfloat16" and SrcT != "float32"):
        return x
    flat = x.flatten()
    parts = flat.view(flat.real.dtype) if SrcT in COMPLEX else flat
    bits = parts.view(f"u{parts.itemsize}")
    shift = bits.dtype.type(dropped)
    np.copyto(bits, bits >> shift << shift, where=~np.isnan(parts))
    return flat.reshape(x.shape)


@kernel(
    "Cast",
    samples=[
        Sample("floats lose their fraction", x=[-1.9, 0.5, 2.9], DstT="int32"),
        Sample("integers wrap round", x=[-1, 255, 256], DstT="uint8"),
    ],
)
def cast(x: Array, *, SrcT: str, DstT: str, Truncate: bool) -> Array:
    """Converts to another dtype."""
    if SrcT == DstT:
        return x
    if "string" in (SrcT, DstT):
        raise KexploreError(f"cannot cast {SrcT} to {DstT}; AsString and StringToNumber convert strings")
    if not any(SrcT in sources and DstT in results for sources, results in _CONVERTIBLE):
        raise KexploreError(f"cannot cast {SrcT} to {DstT}")
    dtype = numpy_dtype(DstT)
    if dtype.itemsize > x.itemsize and x.size > 2**20:
        check_size(x.shape, dtype)
    if Truncate:
        x = _truncated(x, SrcT, DstT)
    if SrcT in COMPLEX and DstT not in COMPLEX:
        x = x.real
    if "int4" in SrcT:
        x = x.astype(np.int8)
    elif "float32" not in (SrcT, DstT) and (SrcT in _HALVES or DstT in _HALVES or SrcT in _FLOAT8):
        # TensorFlow goes through float32, and so rounds a double twice.
        x = converted(x, numpy_dtype("float32"))
    return converted(x, dtype)


@kernel("Bitcast", samples=[Sample("the bytes of a float", input=[1.0, -2.0], type="uint8")])
def bitcast(input: Array, *, type: str) -> Array:
    """Reads the same bytes as another dtype. The last axis comes or goes where the widths differ."""
    dtype, shape = numpy_dtype(type), input.shape
    if dtype.itemsize > input.itemsize:
        ratio = dtype.itemsize // input.itemsize
        require(shape[-1:] == (ratio,), f"the last axis of {dims(shape)} must have size {ratio} to make one {type}")
        shape = shape[:-1]
    elif dtype.itemsize < input.itemsize:
        shape += (input.itemsize // dtype.itemsize,)
    return input.ravel().view(dtype).reshape(shape)


@kernel("Reshape", samples=[Sample("-1 takes what is left", tensor=[1, 2, 3, 4, 5, 6], shape=[2, -1])])
def reshape(tensor: Array, shape: Array) -> Array:
    """The same elements in another shape."""
    # Old graphs give a scalar for a shape of one dimension.
    sizes = vector(shape, "shape") if shape.ndim else [shape.item()]
    if -1 in sizes:
        if sizes.count(-1) > 1 or min(sizes) < -1:
            raise KexploreError(f"only one size of {dims(sizes)} may be negative, and it must be -1")
        # Where both shapes have a zero, the zeros are left out of the sum.
        have = math.prod(filter(None, tensor.shape)) if 0 in sizes else tensor.size
        missing, left = divmod(have, -math.prod(filter(None, sizes)))
        if not left or not tensor.size:
            sizes[sizes.index(-1)] = missing
    if math.prod(sizes) != tensor.size or (sizes and min(sizes) < 0):
        raise KexploreError(f"a tensor of shape {dims(tensor.shape)} cannot take the shape {dims(sizes)}")
    return tensor.reshape(sizes)
