"""Solving, inverting and determinants, for each matrix in the last two axes."""

from functools import lru_cache

import numpy as np

from ..checks import broadcast_shape, check_rank, check_size, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._matrices import adjoint_of, check_square, roundoff

_MATRIX = [[2.0, 1.0], [1.0, 3.0]]


def _substitute(lower: Array, x: Array) -> None:
    """Solves for `x` in place, half of the rows at a time. Only the lower triangle is read."""
    half = lower.shape[-1] // 2
    if not half:
        x /= lower
        return
    top, bottom = x[..., :half, :], x[..., half:, :]
    _substitute(lower[..., :half, :half], top)
    bottom -= lower[..., half:, :half] @ top
    _substitute(lower[..., half:, half:], bottom)


def _triangular(matrix: Array, x: Array, lower: bool) -> Array:
    if lower:
        _substitute(matrix, x)
        return x
    # Read backwards, an upper triangle is a lower one.
    backwards = x[..., ::-1, :].copy()
    _substitute(matrix[..., ::-1, ::-1].copy(), backwards)
    return backwards[..., ::-1, :].copy()


def _eliminated(matrix: Array, rhs: Array) -> Array:
    """Gaussian elimination, rounded as in TensorFlow, where a matrix is singular only if a pivot comes out as 0."""
    size = matrix.shape[-1]
    rows = np.concatenate([matrix, rhs], -1).reshape(-1, size, size + rhs.shape[-1])
    each = np.arange(len(rows))
    for step in range(size):
        sizes = abs(rows[:, step:, step])
        sizes[:, 1:][np.isnan(sizes[:, 1:])] = 0
        best = step + sizes.argmax(1)
        rows[each, step], rows[each, best] = rows[each, best], rows[each, step]
        pivots = rows[:, step, None, step, None]
        require((pivots != 0).all() and (step or not np.isnan(pivots).any()), "the matrix is not invertible")
        rows[:, step + 1 :, step + 1 :] -= rows[:, step + 1 :, step, None] / pivots * rows[:, step, None, step + 1 :]
    return _triangular(rows[..., :size], rows[..., size:], lower=False).reshape(rhs.shape)


def _trusted(matrix: Array, inverse: Array) -> Array:
    """Whether each matrix is clearly invertible, going by the size of its inverse or of a column of that."""
    # TensorFlow's rounding can only be followed in small matrices, so large ones are doubted only if truly singular.
    error = roundoff(matrix.dtype if matrix.shape[-1] <= 64 else np.dtype(np.float64))
    return np.maximum.reduce(abs(matrix), (-2, -1)) * np.maximum.reduce(abs(inverse), (-2, -1)) < 0.01 / error


@lru_cache(16)
def _probe(size: int) -> Array:
    """A column with no pattern, which a singular matrix is most unlikely to solve for."""
    return np.cos(np.arange(size, dtype=np.float32)[:, None] ** 2)


def _check_sides(matrix: Array, rhs: Array) -> None:
    check_square(matrix, "matrix")
    check_rank(rhs, "rhs", 2, or_more=True)
    require(matrix.shape[-1] == rhs.shape[-2], "`matrix` and `rhs` must have the same number of rows")


@kernel("MatrixSolve", samples=[Sample("two equations", matrix=_MATRIX, rhs=[[3.0], [4.0]])])
def matrix_solve(matrix: Array, rhs: Array, *, adjoint: bool) -> Array:
    """The x for which `matrix @ x` is `rhs`."""
    _check_sides(matrix, rhs)
    require(matrix.shape[:-2] == rhs.shape[:-2], "`matrix` and `rhs` must have the same batch axes")
    if not rhs.size:
        return rhs
    matrix = adjoint_of(matrix) if adjoint else matrix
    sides = np.empty((*rhs.shape[:-1], rhs.shape[-1] + 1), rhs.dtype)
    sides[..., :-1], sides[..., -1:] = rhs, _probe(rhs.shape[-2])
    try:
        solved = np.linalg.solve(matrix, sides)
    except np.linalg.LinAlgError:
        return _eliminated(matrix, rhs)
    result, doubtful = solved[..., :-1].copy(), ~_trusted(matrix, solved[..., -1:])
    if doubtful.any():
        result[doubtful] = _eliminated(matrix[doubtful], rhs[doubtful])
    return result


@kernel("MatrixInverse", widen=True, samples=[Sample("a 2×2 matrix", input=_MATRIX)])
def matrix_inverse(input: Array, *, adjoint: bool) -> Array:
    """The inverse of each matrix."""
    check_square(input, "input")
    if not input.size:
        return input
    matrix = adjoint_of(input) if adjoint else input
    try:
        result = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        result = np.full_like(matrix, np.nan)
    if (doubtful := ~_trusted(matrix, result)).any():
        hard = matrix[doubtful]
        result[doubtful] = _eliminated(hard, np.broadcast_to(np.eye(hard.shape[-1], dtype=hard.dtype), hard.shape))
    return result


@kernel("MatrixTriangularSolve", samples=[Sample("the upper triangle is ignored", matrix=_MATRIX, rhs=[[2.0], [4.0]])])
def matrix_triangular_solve(matrix: Array, rhs: Array, *, lower: bool, adjoint: bool) -> Array:
    """Solves `matrix @ x = rhs`, reading one triangle of the matrix. The batch axes broadcast."""
    _check_sides(matrix, rhs)
    shape = broadcast_shape(matrix.shape[:-2], rhs.shape[:-2]) + rhs.shape[-2:]
    check_size(shape, rhs.dtype)
    x = np.empty(shape, rhs.dtype)
    x[...] = rhs
    return _triangular(adjoint_of(matrix) if adjoint else matrix, x, lower != adjoint) if x.size else x


@kernel("MatrixDeterminant", samples=[Sample("a 2×2 matrix", input=_MATRIX)])
def matrix_determinant(input: Array) -> Array:
    """The determinant of each matrix."""
    check_square(input, "input")
    result = np.linalg.det(input)
    # LAPACK can take a NaN pivot for 0.
    return result if result.all() else np.where(np.isnan(input).any((-2, -1)), np.nan, result)
