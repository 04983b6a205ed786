"""Comparisons and logic. NaN is unequal to everything, itself included."""

import numpy as np

from ...registry import KexploreError
from ..checks import broadcast_shape
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import check_pair

_NUMBERS = [Sample("below, at, above and NaN", x="[1, 2, 3, nan]", y=2.0)]
_MISMATCH = Sample("shapes that do not broadcast", x=[1, 2], y=[1, 2, 3], incompatible_shape_error=False)
_TRUTH_TABLE = [Sample("the truth table", x=[[False], [True]], y=[False, True])]


@kernel("Equal", widen=True, samples=[*_NUMBERS, _MISMATCH])
def equal(x: Array, y: Array, *, incompatible_shape_error: bool) -> Array:
    """x == y."""
    if not incompatible_shape_error:
        try:
            broadcast_shape(x.shape, y.shape)
        except KexploreError:
            return np.array(False)
    check_pair(x, y)
    return np.equal(x, y)


@kernel("NotEqual", widen=True, samples=[*_NUMBERS, _MISMATCH])
def not_equal(x: Array, y: Array, *, incompatible_shape_error: bool) -> Array:
    """x != y."""
    return np.logical_not(equal(x, y, incompatible_shape_error=incompatible_shape_error))


@kernel("Less", widen=True, samples=_NUMBERS)
def less(x: Array, y: Array) -> Array:
    """x < y."""
    check_pair(x, y)
    return np.less(x, y)


@kernel("LessEqual", widen=True, samples=_NUMBERS)
def less_equal(x: Array, y: Array) -> Array:
    """x <= y."""
    check_pair(x, y)
    return np.less_equal(x, y)


@kernel("Greater", widen=True, samples=_NUMBERS)
def greater(x: Array, y: Array) -> Array:
    """x > y."""
    check_pair(x, y)
    return np.greater(x, y)


@kernel("GreaterEqual", widen=True, samples=_NUMBERS)
def greater_equal(x: Array, y: Array) -> Array:
    """x >= y."""
    check_pair(x, y)
    return np.greater_equal(x, y)


@kernel("LogicalAnd", samples=_TRUTH_TABLE)
def logical_and(x: Array, y: Array) -> Array:
    """True where both are."""
    check_pair(x, y)
    return np.logical_and(x, y)


@kernel("LogicalOr", samples=_TRUTH_TABLE)
def logical_or(x: Array, y: Array) -> Array:
    """True where either is."""
    check_pair(x, y)
    return np.logical_or(x, y)


@kernel("LogicalNot", samples=[Sample("both values", x=[False, True])])
def logical_not(x: Array) -> Array:
    """True where x is not."""
    return np.logical_not(x)
