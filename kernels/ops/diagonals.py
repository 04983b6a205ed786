"""Diagonals and bands of matrices."""

import math
from collections.abc import Iterator

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, dims, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import blank, check_shape, filled

_SQUARE = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@kernel("Diag", samples=[Sample("a vector becomes a matrix", diagonal=[1, 2, 3])])
def diag(diagonal: Array) -> Array:
    """Puts a tensor on the diagonal of one of twice its rank."""
    check_rank(diagonal, "diagonal", 1, or_more=True)
    result = blank(diagonal.shape * 2, diagonal.dtype)
    result.ravel()[:: diagonal.size + 1] = diagonal.ravel()
    return result


@kernel("DiagPart", samples=[Sample("a square matrix", input=_SQUARE)])
def diag_part(x: Array) -> Array:
    """Takes the diagonal of a tensor whose shape is the same thing twice."""
    half = x.shape[: x.ndim // 2]
    if half * 2 != x.shape:
        raise KexploreError(f"the shape {dims(x.shape)} does not consist of two equal halves")
    return x.ravel()[:: math.prod(half) + 1].reshape(half)


@kernel("MatrixBandPart", samples=[Sample("the upper triangle", input=_SQUARE, num_lower=0, num_upper=-1)])
def band_part(x: Array, num_lower: Array, num_upper: Array) -> Array:
    """Zeroes what lies outside a band round the diagonal. A negative count keeps that whole side."""
    check_rank(x, "input", 2, or_more=True)
    rows, columns = x.shape[-2:]
    lower, upper = scalar(num_lower, "num_lower"), scalar(num_upper, "num_upper")
    if lower > rows or upper > columns:
        raise KexploreError(f"a band of {lower} below and {upper} above is too wide for the shape {dims(x.shape)}")
    if not x.size:
        return x
    # One flag for each diagonal; each row of the mask is the row above, moved along by one.
    kept = np.zeros(rows + columns + 1, bool)
    kept[0 if lower < 0 else rows - lower : None if upper < 0 else rows + upper + 1] = True
    result = np.zeros(x.shape, x.dtype)
    np.copyto(result, x, where=np.ndarray((rows, columns), bool, kept, rows, (-1, 1)))
    return result


def _band(k: Array) -> tuple[int, int]:
    require(k.shape in ((), (1,), (2,)), "`k` must be one diagonal, or a pair of the lowest and the highest")
    ends = k.ravel().tolist()
    require(ends[0] <= ends[-1], "the first value of `k` cannot exceed the second")
    return ends[0], ends[-1]


def _packed_shape(shape: tuple[int, ...], lower: int, upper: int) -> tuple[int, ...]:
    """The shape that holds these diagonals of matrices of the given shape."""
    *batch, rows, columns = shape
    for k in (lower, upper):
        if k and not -rows < k < columns:
            raise KexploreError(f"a matrix of shape {dims((rows, columns))} has no diagonal {k}")
    longest = min(rows + min(upper, 0), columns - max(lower, 0))
    return (*batch, longest) if lower == upper else (*batch, upper - lower + 1, longest)


def _pairs(matrices: Array, packed: Array, lower: int, upper: int, align: str) -> Iterator[tuple[Array, Array]]:
    """Each diagonal, from the highest down, as a view of `matrices` and a view of its place in `packed`."""
    if not matrices.size or not packed.size:
        return
    rows, columns = matrices.shape[-2:]
    flat = matrices.reshape(-1, rows * columns)
    packed = packed.reshape(len(flat), upper - lower + 1, -1)
    above, below = align.split("_")
    for k in range(min(upper, columns - 1), max(lower, 1 - rows) - 1, -1):
        length = min(rows + min(k, 0), columns - max(k, 0))
        is_left = (k >= 0 and above == "LEFT") or (k <= 0 and below == "LEFT")
        place = slice(length) if is_left else slice(-length, None)
        yield flat[:, max(k, -k * columns) :: columns + 1][:, :length], packed[:, upper - k, place]


@kernel("MatrixDiagPartV3", samples=[Sample("three diagonals, padded", input=_SQUARE, k=[-1, 1], padding_value=0)])
def matrix_diag_part(x: Array, k: Array, padding_value: Array, *, align: str) -> Array:
    """Takes a range of diagonals from each matrix."""
    check_rank(x, "input", 2, or_more=True)
    require(padding_value.size == 1, "`padding_value` must hold exactly one value")
    lower, upper = _band(k)
    packed = filled(_packed_shape(x.shape, lower, upper), padding_value.reshape(()))
    for diagonal, place in _pairs(x, packed, lower, upper, align):
        place[...] = diagonal
    return packed


@kernel("MatrixSetDiagV3", samples=[Sample("the diagonal above the main one", input=_SQUARE, diagonal=[0, 0], k=1)])
def matrix_set_diag(x: Array, diagonal: Array, k: Array, *, align: str) -> Array:
    """Copies matrices, with a range of diagonals replaced."""
    check_rank(x, "input", 2, or_more=True)
    lower, upper = _band(k)
    check_shape(diagonal, "diagonal", _packed_shape(x.shape, lower, upper))
    result = x.copy()
    for place, values in _pairs(result, diagonal, lower, upper, align):
        place[...] = values
    return result


@kernel(
    "MatrixDiagV3",
    samples=[Sample("-1 infers the size", diagonal=[1, 2], k=1, num_rows=-1, num_cols=-1, padding_value=0)],
)
def matrix_diag(
    diagonal: Array, k: Array, num_rows: Array, num_cols: Array, padding_value: Array, *, align: str
) -> Array:
    """Builds matrices from a range of diagonals."""
    lower, upper = _band(k)
    own_dims = 1 if lower == upper else 2
    check_rank(diagonal, "diagonal", own_dims, or_more=True)
    check_rank(padding_value, "padding_value", 0)
    require(
        lower == upper or diagonal.shape[-2] == upper - lower + 1, "`diagonal` must have a row for each diagonal in `k`"
    )
    least = diagonal.shape[-1] - min(upper, 0), diagonal.shape[-1] + max(lower, 0)
    given = scalar(num_rows, "num_rows"), scalar(num_cols, "num_cols")
    size = [max(least)] * 2 if given == (-1, -1) else [b if a == -1 else a for a, b in zip(given, least)]
    if min(size[0] - least[0], size[1] - least[1]) != 0:
        raise KexploreError(f"the diagonals need matrices of shape {dims(least)}, or longer one way, not {dims(size)}")
    result = filled((*diagonal.shape[:-own_dims], *size), padding_value)
    for place, values in _pairs(result, diagonal, lower, upper, align):
        place[...] = values
    return result
