"""Tensors are NumPy arrays. This module names their dtypes and makes them from Python values."""

from functools import cache
from operator import countOf
from typing import Any

import numpy as np

from ..registry import KexploreError, dtypes
from ..registry.spelling import shorten
from ..registry.values import shape_text

Array = np.ndarray[Any, Any]

OPAQUE = ("resource", "variant")
HELD = tuple(name for name in dtypes.ALL if name not in (*dtypes.QUANTIZED, *OPAQUE))
"""The dtypes that an array can have."""
_NATIVE = ("float16", "float32", "float64", *dtypes.COMPLEX, *dtypes.SIGNED, *dtypes.UNSIGNED, "bool")
_NAMES: dict[Any, str] = {np.dtype(name): name for name in _NATIVE} | {np.dtype(object): "string"}
_DEFAULTS = {"bool": "bool", "int": "int32", "float": "float32", "complex": "complex128", "string": "string"}
_KINDS = {bool: "bool", int: "int", float: "float", complex: "complex", bytes: "string", str: "string"}


class Opaque:
    """A value that is no array, such as a TensorList. Only kernels declared `opaque` take one."""

    dtype: str = "variant"
    shape: tuple[int, ...] = ()


@cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    if name == "string":
        return np.dtype(object)
    if name in _NATIVE:
        return np.dtype(name)
    import ml_dtypes

    if name not in HELD or not hasattr(ml_dtypes, name):
        raise KexploreError(f"NumPy cannot hold a {name} tensor")
    return np.dtype(getattr(ml_dtypes, name))


def dtype_of(tensor: Array | Opaque) -> str:
    dtype = tensor.dtype
    if isinstance(dtype, str):
        return dtype
    if dtype not in _NAMES:
        if dtype.name not in HELD:
            raise KexploreError(f"TensorFlow has no dtype like NumPy's {dtype}")
        _NAMES[dtype] = dtype.name
    return _NAMES[dtype]


def type_text(tensor: Array | Opaque) -> str:
    """`float32[2,3]`."""
    return dtype_of(tensor) + shape_text(tensor.shape)


def _encode(item: Any) -> bytes:
    if isinstance(item, bytes):
        return bytes(item)
    if isinstance(item, str):
        return item.encode("utf-8", "surrogateescape")
    raise KexploreError(f"a string tensor holds only bytes or str, not {shorten(repr(item))}")


def _strings(array: Array) -> Array:
    if array.dtype.kind == "O" and countOf(map(type, array.ravel().flat), bytes) == array.size:
        return array
    return np.array(list(map(_encode, array.ravel().tolist())), object).reshape(array.shape)


def is_literal(value: Any) -> bool:
    """Plain Python values have no dtype of their own."""
    for _ in range(64):
        if not (isinstance(value, list | tuple) and value):
            break
        value = value[0]
    return not hasattr(value, "dtype") and not hasattr(value, "__array__")


def literal_kind(value: Any) -> tuple[str, Array]:
    """A literal's widest element kind (empty if it has no elements), and its elements as an object array."""
    try:
        items = np.array(value, object)
    except ValueError:
        items = np.array([[], None], object)
    classes = set(map(type, items.ravel().tolist()))
    if classes & {list, tuple, np.ndarray}:
        raise KexploreError("the rows of a tensor must all have the same length")
    kinds = {_KINDS.get(type(np.zeros((), cls).item()) if issubclass(cls, np.generic) else cls) for cls in classes}
    if None in kinds or (len(kinds) > 1 and "string" in kinds):
        raise KexploreError(f"a tensor holds either numbers or strings, not {shorten(repr(value))}")
    return next((kind for kind in reversed(_DEFAULTS) if kind in kinds), ""), items


def _from_literal(kind: str, items: Array, dtype: str) -> Array | None:
    """None where the dtype cannot hold these values."""
    if not kind:
        return np.empty(items.shape, numpy_dtype(dtype))
    if kind == "string" or dtype in ("string", "bool"):
        return None if kind != dtype else _strings(items) if kind == "string" else items.astype(bool)
    if "int" in dtype:
        if kind not in ("int", "bool") or not -(2**63) <= items.min() <= items.max() < 2**64:
            return None
        wide = np.array(items.tolist(), np.uint64 if items.min() >= 0 and items.max() >= 2**63 else None)
        array = wide.astype(numpy_dtype(dtype))
        return array if array.astype(object).tolist() == items.tolist() else None
    if kind == "complex" and dtype not in dtypes.COMPLEX:
        return None
    try:
        with np.errstate(all="ignore"):
            return items.astype(complex if kind == "complex" else float).astype(numpy_dtype(dtype))
    except OverflowError:
        return None


def to_tensor(value: Any, dtype: str = "", preferred: str = "") -> Any:
    """`value` as an array. A literal takes `dtype`, else `preferred` if it fits, else what TensorFlow gives it."""
    if type(value) is np.ndarray and value.dtype.kind == "O":
        return _strings(value)
    if isinstance(value, Opaque):
        return value
    if type(value) is np.ndarray or not is_literal(value):
        try:
            array = np.asarray(value)
        except (ValueError, TypeError):
            raise KexploreError("the rows of a tensor must all have the same length") from None
        if array.dtype.kind in "OSUT":
            return _strings(array)
        return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    kind, items = literal_kind(value)
    natural = _DEFAULTS[kind or "float"]
    choices = [dtype] if dtype else [preferred, natural, *(["int64", "uint64"] if kind == "int" else [])]
    for choice in choices:
        if choice in HELD and (array := _from_literal(kind, items, choice)) is not None:
            return array
    raise KexploreError(f"{shorten(repr(value), 40)} does not fit in {dtype or choices[-1]}")


def is_inexact(value: Any) -> bool:
    """An array that can hold NaN."""
    return isinstance(value, np.ndarray) and (value.dtype.kind == "c" or "float" in dtype_of(value))
