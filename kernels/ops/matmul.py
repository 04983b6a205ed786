"""Matrix products."""

import numpy as np

from ...registry import KexploreError
from ..checks import broadcast_shape, check_rank, check_size, dims
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import SMALL
from ._matrices import fit_in_doubles, in_doubles
from ._pieces import on_all_cores

_ONE_CORE = 2**20  # BLAS does not share out a product with fewer multiplications
_BATCH = [[[1.0, 2.0], [3.0, 4.0]], [[0.0, 1.0], [1.0, 0.0]]]
_BROADCAST = Sample("one matrix for the whole batch", x=_BATCH, y=[[1.0], [10.0]])


def matrix_product(a: Array, b: Array) -> Array:
    """`a @ b` for two tensors of one dtype and of rank 2 or more."""
    (rows, inner), columns = a.shape[-2:], b.shape[-1]
    if inner != b.shape[-2]:
        raise KexploreError(f"cannot multiply {dims(a.shape)} by {dims(b.shape)}: {inner} columns, {b.shape[-2]} rows")
    check_size((*broadcast_shape(a.shape[:-2], b.shape[:-2]), rows, columns), a.dtype)
    if min(a.size, b.size) > SMALL and fit_in_doubles(a, b, inner):
        return in_doubles(np.matmul, a, b)
    if a.ndim > 2 and a.shape[:-2] == b.shape[:-2] and rows * inner * columns <= _ONE_CORE < a.size * columns // 16:
        result = np.empty((*a.shape[:-1], columns), a.dtype)
        on_all_cores(lambda at: np.matmul(a[at], b[at], result[at]), a.shape[:-2], rows * max(inner, columns))
        return result
    return np.matmul(a, b)


@kernel(
    "MatMul",
    widen=True,
    samples=[
        Sample("two square matrices", a=[[1.0, 2.0], [3.0, 4.0]], b=[[5.0, 6.0], [7.0, 8.0]]),
        Sample("an outer product", a=[[1.0, 2.0, 3.0]], b=[[1.0, 10.0]], transpose_a=True),
    ],
)
def matmul(a: Array, b: Array, *, transpose_a: bool, transpose_b: bool) -> Array:
    """The product of two matrices."""
    check_rank(a, "a", 2)
    check_rank(b, "b", 2)
    return matrix_product(a.T if transpose_a else a, b.T if transpose_b else b)


def _adjoint(x: Array) -> Array:
    return (x.conj() if x.dtype.kind == "c" else x).swapaxes(-1, -2)


@kernel("BatchMatMulV2", widen=True, samples=[_BROADCAST])
def batch_matmul_v2(x: Array, y: Array, *, adj_x: bool, adj_y: bool) -> Array:
    """Multiplies the matrices in the last two axes. The other axes broadcast."""
    check_rank(x, "x", 2, or_more=True)
    check_rank(y, "y", 2, or_more=True)
    return matrix_product(_adjoint(x) if adj_x else x, _adjoint(y) if adj_y else y)


@kernel("BatchMatMul", widen=True, samples=[Sample("two pairs of matrices", x=_BATCH, y=_BATCH)])
def batch_matmul(x: Array, y: Array, *, adj_x: bool, adj_y: bool) -> Array:
    """Multiplies the matrices in the last two axes. The other axes must be equal."""
    if x.shape[:-2] != y.shape[:-2]:
        raise KexploreError(f"{dims(x.shape)} and {dims(y.shape)} differ in their batch axes; BatchMatMulV2 broadcasts")
    return batch_matmul_v2(x, y, adj_x=adj_x, adj_y=adj_y)


@kernel(
    "BatchMatMulV3",
    widen=True,
    samples=[Sample("bytes summed in int32", x="int8([[100, 100]])", y="int8([[100], [100]])", Tout="int32")],
)
def batch_matmul_v3(x: Array, y: Array, *, adj_x: bool, adj_y: bool, Tout: str) -> Array:
    """BatchMatMulV2 with a result dtype of its own."""
    dtype = "float32" if Tout in ("float16", "bfloat16") else Tout
    return batch_matmul_v2(x.astype(dtype, copy=False), y.astype(dtype, copy=False), adj_x=adj_x, adj_y=adj_y)
