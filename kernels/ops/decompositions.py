"""Factorizations of each matrix in the last two axes."""

import numpy as np

from ..checks import check_rank, check_size, require
from ..definition import Sample, kernel
from ..tensors import Array
from ._matrices import adjoint_of, check_square, roundoff

_SYMMETRIC = [[4.0, 2.0], [2.0, 10.0]]
_TALL = [[3.0, 0.0], [4.0, 5.0], [0.0, 0.0]]


def _cholesky_by_lapack(input: Array) -> Array:
    if input.ndim > 2 or len(input) < 512:
        return np.linalg.cholesky(input)
    # SciPy is slow to load, but it does not widen to float64 as NumPy does.
    import scipy.linalg

    return scipy.linalg.cholesky(input.T, check_finite=False).T


def _cholesky_by_columns(matrices: Array) -> Array:
    """Rounded as in TensorFlow, since that decides whether a borderline matrix is positive definite."""
    lower, failed = np.tril(matrices), np.zeros(len(matrices), bool)
    for step in range(lower.shape[-1]):
        column = lower[:, step:, step]
        column -= np.einsum("nij,nj->ni", lower[:, step:, :step], lower[:, step, :step].conj())
        failed |= column[:, 0].real <= 0
        root = np.sqrt(column[:, :1].real)
        column[:, :1], column[:, 1:] = root, column[:, 1:] / root
    # TensorFlow's complex NaN is 0.
    lower[failed] = 0 if lower.dtype.kind == "c" else np.tril(np.full(lower.shape[1:], np.nan))
    return lower


@kernel(
    "Cholesky",
    samples=[Sample("positive definite", input=_SYMMETRIC), Sample("not so", input=[[1.0, 2.0], [2.0, 1.0]])],
)
def cholesky(input: Array) -> Array:
    """The lower triangle L for which L times its adjoint is the matrix; NaN if that is not positive definite."""
    check_square(input, "input")
    try:
        lower = _cholesky_by_lapack(input)
        pivots = np.square(lower.diagonal(0, -2, -1).real)
        if (pivots > input.diagonal(0, -2, -1).real * (100 * roundoff(input.dtype))).all():
            return lower
    except np.linalg.LinAlgError:
        pass
    return _cholesky_by_columns(input.reshape(-1, *input.shape[-2:])).reshape(input.shape)


def _check_factors(input: Array, *sides: int) -> None:
    for side in sides:
        check_size((*input.shape[:-2], side, side), input.dtype)


@kernel("Qr", widen=True, samples=[Sample("a tall matrix", input=_TALL)])
def qr(input: Array, *, full_matrices: bool) -> tuple[Array, Array]:
    """Factors each matrix into orthonormal columns Q and an upper triangle R."""
    check_rank(input, "input", 2, or_more=True)
    if full_matrices:
        _check_factors(input, input.shape[-2])
    return np.linalg.qr(input, "complete" if full_matrices else "reduced")


def _finite(input: Array) -> tuple[Array, Array | None]:
    """The input with zeros for each matrix that has a NaN or an infinity, and which those are, if any."""
    finite = np.isfinite(input)
    if finite.all():
        return input, None
    spoiled = np.asarray(~finite.all((-2, -1)))
    return np.where(spoiled[..., None, None], 0, input), spoiled


@kernel("Svd", samples=[Sample("a tall matrix", input=_TALL)])
def svd(input: Array, *, compute_uv: bool, full_matrices: bool) -> tuple[Array, Array, Array]:
    """The singular values s, largest first, and the U and V for which the matrix is U diag(s) V*."""
    check_rank(input, "input", 2, or_more=True)
    input, spoiled = _finite(input)
    if compute_uv:
        _check_factors(input, *input.shape[-2:] if full_matrices else ())
        u, s, v = np.linalg.svd(input, full_matrices)
        results = s, u, adjoint_of(v)
    else:
        results = np.linalg.svd(input, compute_uv=False), np.zeros(()), np.zeros(())
    for result in results[: 3 if compute_uv else 1] if spoiled is not None else ():
        result[spoiled] = 0 if input.dtype.kind == "c" else np.nan
    return results


@kernel("SelfAdjointEigV2", samples=[Sample("a symmetric matrix", input=_SYMMETRIC)])
def self_adjoint_eig(input: Array, *, compute_v: bool) -> tuple[Array, Array]:
    """The eigenvalues, smallest first, and eigenvectors of each Hermitian matrix, read from its lower triangle."""
    check_square(input, "input")
    spoiled = None
    if input.shape[-1] > 1 and not np.isfinite(input).all():
        lower = np.tril(input)
        require(
            input.shape[-1] == 2 and not np.isnan(lower).any() or np.isfinite(lower).all(), "the matrix is not finite"
        )
        input, spoiled = _finite(lower)
    values, vectors = np.linalg.eigh(input) if compute_v else (np.linalg.eigvalsh(input), np.zeros(()))
    if spoiled is not None:
        values[spoiled] = np.nan
    return values, vectors
