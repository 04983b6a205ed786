"""Between arrays and TensorProto."""

import math
from typing import Any

import numpy as np

from ..registry import KexploreError, Tensor
from ..registry.dtypes import dtype_name, dtype_number
from ..registry.proto import pb
from .checks import check_size, dims
from .tensors import Array, dtype_of, numpy_dtype

# The repeated field that holds a dtype, and the dtype of that field. All other dtypes use `int_val`.
_FIELDS = {
    "float32": ("float_val", "float32"),
    "float64": ("double_val", "float64"),
    "complex64": ("scomplex_val", "float32"),
    "complex128": ("dcomplex_val", "float64"),
    "float16": ("half_val", "int32"),
    "bfloat16": ("half_val", "int32"),
    "int64": ("int64_val", "int64"),
    "uint32": ("uint32_val", "uint32"),
    "uint64": ("uint64_val", "uint64"),
    "bool": ("bool_val", "bool"),
    "string": ("string_val", "object"),
}


def _packed_strings(content: bytes, count: int) -> Array:
    """All the lengths as varints, then all the bytes."""
    lengths, position, length, shift = [], 0, 0, 0
    while len(lengths) < count and position < len(content) and shift < 64:
        length |= (content[position] & 0x7F) << shift
        shift += 7
        if content[position] < 0x80:
            lengths.append(length)
            length = shift = 0
        position += 1
    if len(lengths) < count or position + sum(lengths) != len(content):
        raise KexploreError("a string tensor's content does not match its shape")
    ends = np.cumsum([position, *lengths]).tolist()
    return np.array([content[start:end] for start, end in zip(ends, ends[1:])], object)


def _listed(proto: pb.TensorProto, name: str) -> Array:
    dtype = numpy_dtype(name)
    if name.startswith(("float8", "float4")):
        return np.frombuffer(proto.float8_val, dtype)
    field, stored = _FIELDS.get(name, ("int_val", "int32"))
    values = np.array(list(getattr(proto, field)), stored)
    if field == "half_val":
        return values.astype(np.uint16).view(dtype)
    return values[: len(values) // 2 * 2].view(dtype) if dtype.kind == "c" else values.astype(dtype)


def from_proto(proto: pb.TensorProto) -> Array:
    """The result may be read-only."""
    name, shape = dtype_name(proto.dtype), [dim.size for dim in proto.tensor_shape.dim]
    dtype = numpy_dtype(name)
    check_size(shape, dtype)
    count = math.prod(shape)
    if content := proto.tensor_content:
        if name == "string":
            return _packed_strings(content, count).reshape(shape)
        if len(content) != count * dtype.itemsize:
            raise KexploreError(f"a {name}{dims(shape)} tensor cannot be made of {len(content):,} bytes")
        return np.frombuffer(content, dtype).reshape(shape)
    values = _listed(proto, name)[:count]
    if len(values) < count:
        # The last value stands for all that follow it.
        filled = np.empty(count, dtype)
        filled[: len(values)] = values
        filled[len(values) :] = values[-1] if len(values) else b"" if name == "string" else 0
        values = filled
    return values.reshape(shape)


def to_proto(array: Array) -> pb.TensorProto:
    dtype: Any = dtype_number(dtype_of(array))
    shape = pb.TensorShapeProto(dim=[pb.TensorShapeProto.Dim(size=size) for size in array.shape])
    if array.dtype == object:
        return pb.TensorProto(dtype=dtype, tensor_shape=shape, string_val=array.ravel().tolist())
    return pb.TensorProto(dtype=dtype, tensor_shape=shape, tensor_content=array.tobytes())


def from_attr(tensor: Tensor) -> Array:
    if not tensor.proto:
        raise KexploreError("a tensor attr needs its values; give it as an array")
    return from_proto(pb.TensorProto.FromString(tensor.proto))
