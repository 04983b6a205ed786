"""Adding borders."""

from itertools import pairwise

from ...registry import KexploreError
from ..checks import check_rank
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import check_most_dims, check_shape, padded


def _borders(x: Array, paddings: Array, most_dims: int) -> list[list[int]]:
    check_most_dims(x.ndim, most_dims)
    check_shape(paddings, "paddings", (x.ndim, 2))
    return paddings.tolist()


def _constant_borders(x: Array, paddings: Array) -> list[list[int]]:
    borders = _borders(x, paddings, 8)
    if x.ndim > 6:
        # Neighbouring dimensions without a border count as one.
        check_most_dims(1 + sum(any(a + b) for a, b in pairwise(borders)), 6)
    return borders


@kernel("Pad", samples=[Sample("a row above, two columns after", input=[[1, 2], [3, 4]], paddings=[[1, 0], [0, 2]])])
def pad(x: Array, paddings: Array) -> Array:
    """Surrounds a tensor with zeros."""
    return padded(x, _constant_borders(x, paddings))


@kernel("PadV2", samples=[Sample("a border of -1", input=[1, 2], paddings=[[1, 2]], constant_values=-1)])
def pad_with(x: Array, paddings: Array, constant_values: Array) -> Array:
    """Surrounds a tensor with a constant."""
    check_rank(constant_values, "constant_values", 0)
    return padded(x, _constant_borders(x, paddings), constant_values)


@kernel(
    "MirrorPad",
    samples=[
        Sample("REFLECT does not repeat the edge", input=[1, 2, 3], paddings=[[2, 2]], mode="REFLECT"),
        Sample("SYMMETRIC does", input=[1, 2, 3], paddings=[[2, 2]], mode="SYMMETRIC"),
    ],
)
def mirror_pad(x: Array, paddings: Array, *, mode: str) -> Array:
    """Surrounds a tensor with mirror images of its edges."""
    borders = _borders(x, paddings, 5)
    skip = int(mode == "REFLECT")
    for size, border in zip(x.shape, borders):
        if max(border) > size - skip:
            raise KexploreError(
                f"a dimension of size {size} is too short to mirror {max(border)} values in mode {mode}"
            )
    result = padded(x, borders)
    for axis, (size, (before, after)) in enumerate(zip(x.shape, borders)):
        lines, end = result.swapaxes(0, axis), before + size
        lines[:before] = lines[before + skip : 2 * before + skip][::-1]
        lines[end:] = lines[end - skip - after : end - skip][::-1]
    return result
