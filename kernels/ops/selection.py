"""Choosing, clipping and checking elements."""

import numpy as np

from ...registry import KexploreError
from ..checks import broadcast_shape, check_size, dims
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import choose, clamped

_SIDES = {"condition": [True, False], "t": [[1, 2], [3, 4]], "e": [[-1, -2], [-3, -4]]}


@kernel("Select", samples=[Sample("a vector picks whole rows", **_SIDES)])
def select(condition: Array, t: Array, e: Array) -> Array:
    """`t` where the condition holds, else `e`. A vector condition picks along the first axis."""
    if t.shape != e.shape:
        raise KexploreError(f"`t` and `e` must have one shape, not {dims(t.shape)} and {dims(e.shape)}")
    if condition.shape not in ((), t.shape, t.shape[:1]):
        raise KexploreError(
            f"`condition` is {dims(condition.shape)}, but must be a scalar, "
            f"have the shape {dims(t.shape)}, or have one value per row"
        )
    return choose(condition.reshape(condition.shape + (1,) * (t.ndim - condition.ndim)), t, e)


@kernel("SelectV2", samples=[Sample("a vector broadcasts, so it picks columns", **_SIDES)])
def select_v2(condition: Array, t: Array, e: Array) -> Array:
    """`t` where the condition holds, else `e`. All three broadcast."""
    if not condition.shape == t.shape == e.shape:
        check_size(broadcast_shape(broadcast_shape(t.shape, e.shape), condition.shape), t.dtype)
    return choose(condition, t, e)


@kernel(
    "ClipByValue",
    widen=True,
    samples=[Sample("into [0, 1]", t=[-0.5, 0.5, 1.5], clip_value_min=0.0, clip_value_max=1.0)],
)
def clip_by_value(t: Array, clip_value_min: Array, clip_value_max: Array) -> Array:
    """Keeps values between two bounds. Where the bounds cross, the lower one wins."""
    for bound in (clip_value_min, clip_value_max):
        if bound.ndim and bound.shape != t.shape:
            raise KexploreError(
                f"each bound must be a scalar or have the shape {dims(t.shape)}, not {dims(bound.shape)}"
            )
    if t.dtype.kind == "c":
        result = np.empty_like(t)
        result.real = clip_by_value(t.real, clip_value_min.real, clip_value_max.real)
        result.imag = clip_by_value(t.imag, clip_value_min.imag, clip_value_max.imag)
        return result
    return clamped(t, clip_value_min, clip_value_max)


@kernel("CheckNumerics", samples=[Sample("finite values pass; try nan", tensor=[1.0, 2.0], message="the loss")])
def check_numerics(tensor: Array, *, message: str) -> Array:
    """Passes a tensor on, or fails if it holds NaN or infinity."""
    if not np.isfinite(tensor).all():
        found = [name for name, test in (("NaN", np.isnan), ("infinity", np.isinf)) if test(tensor).any()]
        raise KexploreError(f"{message}: the tensor holds {' and '.join(found)}")
    return tensor
