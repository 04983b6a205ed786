"""Linear algebra, Einsum and Fourier transforms."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    matrix = size.floats()
    steady = matrix / size.side + np.eye(size.side, dtype=np.float32)
    yield "Einsum", [[matrix, matrix]], {"equation": "ij,kj->ik"}
    yield "Cholesky", [steady @ steady.T], {}
    yield "MatrixDeterminant", [steady], {}
    yield "MatrixInverse", [steady], {}
    yield "MatrixSolve", [steady, matrix], {}
    yield "MatrixTriangularSolve", [steady, matrix], {}
    for op in "Qr", "Svd", "SelfAdjointEigV2":
        yield op, [matrix], {}
    waves = (matrix + 1j * size.floats()).astype(np.complex64)
    for op in "FFT", "IFFT", "FFT2D", "IFFT2D":
        yield op, [waves], {}
    yield "RFFT", [matrix, np.int32([size.side])], {}
    yield "IRFFT", [waves[:, : size.side // 2 + 1].copy(), np.int32([size.side])], {}
