"""Tensors as statistics and as JSON."""

import math
from typing import Any

import numpy as np

from .tensors import Array, Opaque, dtype_of, is_inexact

JSON_ELEMENTS = 2**20
"""A larger tensor's values are left out of JSON."""


def statistics(array: Array) -> dict[str, float]:
    """`min`, `max` and `mean` of a real tensor's finite values, and counts of `nan` and `inf` if it has any."""
    if array.dtype.kind in "bO":
        return {}
    found: dict[str, float] = {}
    if array.dtype.kind == "V":
        array = array.astype(np.float32 if is_inexact(array) else np.int8)
    with np.errstate(all="ignore"):
        if is_inexact(array) and not (finite := np.isfinite(array)).all():
            nan = int(np.isnan(array).sum())
            found = {name: count for name, count in (("nan", nan), ("inf", int((~finite).sum()) - nan)) if count}
            array = array[finite]
        if array.size and array.dtype.kind != "c":
            found = {
                "min": array.min().item(),
                "max": array.max().item(),
                "mean": float(array.mean(dtype=float)),
            } | found
    return found


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, complex):
        return {"real": _plain(value.real), "imag": _plain(value.imag)}
    # JSON has no NaN or infinity.
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def tensor_json(tensor: Any, most: int = JSON_ELEMENTS) -> Any:
    """`dtype`, `shape`, `values` and `statistics`. A list input gives a list of those."""
    if isinstance(tensor, list):
        return [tensor_json(item, most) for item in tensor]
    described = {"dtype": dtype_of(tensor), "shape": list(tensor.shape), "values": None}
    if isinstance(tensor, Opaque):
        return described
    if math.prod(filter(None, tensor.shape)) <= most:
        described["values"] = _plain(tensor.tolist())
    return described | {"statistics": {name: _plain(value) for name, value in statistics(tensor).items()}}
