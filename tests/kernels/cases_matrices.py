import numpy as np
from kernel_cases import Case, cases

NOT_SQUARE = [(), (3,), (2, 3), (0, 2), (2, 3, 2)]
SIZES = [0, 1, 1, 2, 2, 3, 3, 4, 5, 8, 20, 40]


def batch(g):
    return g.choice((), (), (1,), (3,), (2, 2), (0,))


def adjoint(x):
    return x.conj().swapaxes(-1, -2)


def steady(g, *shape):
    """Well conditioned matrices, whose rows need swapping."""
    size = shape[-1]
    return g.array(g.tensor(*shape, low=-1, high=1) / max(size, 1) + 2 * np.eye(size)[g.rng.permutation(size)])


def awkward(g):
    """Singular in a way that rounding cannot hide, or not finite."""
    yield from (
        [[0]],
        [[1, 2], [2, 4]],
        [[0, 0], [0, 0]],
        [[1, 0, 2], [3, 0, 4], [5, 0, 6]],
        [np.eye(2), np.ones((2, 2))],
    )
    yield [[1, 2, 4], [2, 1, 1], [1, 2, 4]]
    if "float" in g.dtype:
        yield from ([[np.nan]], [[np.inf]], [[np.nan, 2], [2, 4]], [[1, 2], [2, np.nan]], [[1, 2], [np.nan, 3]])
        yield from ([[np.inf, 2], [2, 4]], [np.eye(3), np.diag([1, np.nan, 1])], [[1, np.nan], [0, 1]])


def only_refusals(results, case):
    return [np.array(result.shape) for result in results]


def solving(g, matrix, **attrs):
    sides = [g.tensor(*matrix.shape[:-1], g.choice(0, 1, 1, 2, 5))] if g.op == "MatrixSolve" else []
    return Case(matrix, *sides, **attrs)


@cases("MatrixInverse", "MatrixSolve", slack=3)
def systems(g):
    for size in SIZES * 2:
        yield solving(g, steady(g, *batch(g), size, size), adjoint=g.choice(True, False))
    yield from (solving(g, g.array(matrix)) for matrix in awkward(g))
    yield from (solving(g, g.tensor(*shape)) for shape in NOT_SQUARE)
    yield solving(g, g.array(np.diag([1e-4, 1e4, 1])))
    for shape in [(2,), (3, 1), (1, 2, 1), (2, 3, 1), (2, 1)] if g.op == "MatrixSolve" else []:
        yield Case(steady(g, 2, 2, 2), g.tensor(*shape))


@cases("MatrixInverse", "MatrixSolve", view=only_refusals)
def borderline(g):
    """Singular, but whether a pivot comes out as 0 depends on rounding."""
    for size in [2, 3, 4, 6] * 8 if g.dtype in ("float32", "float64") else [1]:
        yield solving(g, g.array(g.rng.integers(-5, 6, (size, size - 1)) @ g.rng.integers(-5, 6, (size - 1, size))))
    if g.dtype in ("float32", "float64"):
        yield solving(g, g.array(np.arange(1, 10).reshape(3, 3)))


@cases("MatrixTriangularSolve", slack=3)
def triangles(g):
    for size in SIZES * 3:
        first, second = g.choice((batch(g),) * 2, ((2, 1), (3,)), ((), (2,)), ((2,), ()), ((2,), (3,)))
        matrix = g.array(g.tensor(*first, size, size, low=-1, high=1) / max(size, 1) + 2 * np.eye(size))
        attrs = {"lower": g.choice(True, False), "adjoint": g.choice(True, False)}
        yield Case(matrix, g.tensor(*second, size, g.integer(0, 4)), **attrs)
    for matrix in map(g.array, awkward(g)) if "float" in g.dtype else ():
        yield from (Case(matrix, g.tensor(matrix.shape[-1], 2), lower=lower) for lower in (True, False))
    yield from (Case(g.tensor(*shape), g.tensor(2, 2)) for shape in NOT_SQUARE)
    yield from (Case(steady(g, 2, 2), g.tensor(*shape)) for shape in [(2,), (3, 1)])


@cases("MatrixDeterminant", slack=10)
def determinants(g):
    yield from (Case(steady(g, *batch(g), size, size)) for size in SIZES * 2)
    yield from (Case(g.array(matrix)) for matrix in awkward(g))
    yield from (Case(g.tensor(*shape)) for shape in NOT_SQUARE)


def lower_triangles(results, case):
    """Where it fails, TensorFlow leaves the upper triangle unwritten."""
    (factor,) = results
    failed = np.isnan(factor[..., :1, :1]) | (factor[..., :1, :1] == 0)
    return [np.where(failed, np.tril(factor), factor)]


@cases("Cholesky", slack=3, view=lower_triangles)
def roots(g):
    for size in SIZES * 2:
        root = steady(g, *batch(g), size, size)
        yield Case(root @ adjoint(root) + np.triu(g.tensor(size, size), 1))
    large = steady(g, 520, 520)
    yield Case(large @ adjoint(large) + np.triu(large, 1))
    yield from (Case(g.tensor(3, size, size)) for size in (1, 2, 3, 5))
    yield from (Case(g.array(matrix)) for matrix in awkward(g))
    yield from (Case(g.tensor(*shape)) for shape in NOT_SQUARE)


def signed_factors(results, case):
    """Signs count, except in float16, where TensorFlow takes a small column for zeros and does not reflect it."""
    q, r = results
    return (abs(q), abs(r), q @ r) if q.dtype == np.float16 else results


@cases("Qr", slack=10, view=signed_factors)
def reflections(g):
    for full_matrices in True, False:
        for _ in range(14):
            rows, columns = g.shape(2, 0, 7)
            matrix = g.array(g.tensor(*batch(g), rows, columns, low=-1, high=1) + 4 * np.eye(rows, columns))
            yield Case(matrix, full_matrices=full_matrices)
        for matrix in np.eye(3), np.zeros((3, 2)), -np.eye(2, 3), [[0, 1], [1, 0]], [[0, 1], [0, 2], [0, 3]], [1, 2]:
            yield Case(g.array(matrix), full_matrices=full_matrices)
    if "float" in g.dtype:
        yield Case(g.array([[np.nan, 2], [2, 4]]))


def recomposed(results, case):
    """Vectors are only unique up to sign, so this compares what they multiply out to."""
    values, *factors = results
    if not factors[0].ndim:
        return [values]
    left, right = (factor[..., : values.shape[-1]] for factor in (factors[0], factors[-1]))
    product = left * values[..., None, :] @ adjoint(right)
    return [values, product, *(adjoint(factor) @ factor for factor in factors)]


@cases("Svd", slack=20, view=recomposed)
def singular_values(g):
    for _ in range(30):
        matrix = g.tensor(*batch(g), *g.shape(2, 0, g.choice(4, 20)), low=-1, high=1)
        yield Case(matrix, compute_uv=g.choice(True, True, False), full_matrices=g.choice(True, False))
    yield from (Case(g.array(matrix), compute_uv=uv) for matrix in [*awkward(g), [1, 2]] for uv in (True, False))


@cases("SelfAdjointEigV2", slack=20, view=recomposed)
def eigenvalues(g):
    for size in SIZES * 2:
        yield Case(g.tensor(*batch(g), size, size, low=-1, high=1), compute_v=g.choice(True, True, False))
    with np.errstate(all="ignore"):
        yield from (Case(g.array(matrix), compute_v=False) for matrix in [*awkward(g), np.diag([1, np.inf, 1])])
    yield from (Case(g.tensor(*shape)) for shape in NOT_SQUARE)


EQUATIONS = """
    ij,jk->ik ij,kj->ki bij,bjk->bik i,i-> i,j->ij ij,ij->ij ij,ij->j ,-> ,i->i ij-> ij->ji ii->i ii-> i->ii iij->ji
    iji,jk->ki ij,k->i ij,jk->iik ijk->kiki -> ...->... ...ij,...jk->...ik i...,...i->... ...i,j->j...i i...i->...i
    ...,...->... a...b,b...->a... ij,jk->...ik aA,AB->Ba bhqd,bhkd->bhqk 1é,é->1
"""


@cases("Einsum", slack=4)
def contractions(g):
    def operands(equation, low=1):
        sizes, spread = dict.fromkeys(equation.encode(), 0), g.shape(g.integer(0, 2), low, 3)
        sizes = {label: g.integer(low, 3) for label in sizes}
        for term in equation.partition("->")[0].split(","):
            before, ellipsis, after = (part.encode() for part in term.partition("..."))
            middle = [g.choice(size, size, 1) for size in spread[g.integer(0, 1) :]] if ellipsis else []
            yield g.tensor(*map(sizes.get, before), *middle, *map(sizes.get, after), low=-2, high=2)

    for equation in EQUATIONS.split():
        yield from (Case(list(operands(equation, low)), equation=equation) for low in (1, g.choice(0, 2)))
    for _ in range(20):
        terms = ["".join(g.rng.choice(list("abcd"), g.integer(1, 4))) for _ in range(g.integer(1, 2))]
        equation = ",".join(terms) + "->" + "".join(g.rng.choice(list("".join(terms)), g.integer(0, 3)))
        yield Case(list(operands(equation)), equation=equation)
    square, wide = g.tensor(2, 2), g.tensor(2, 3)
    for equation in "ij", "ij->i->j", "i->i", "ijk->i", "ii->i", "ij,jk->ik", "...i->i", "...ijk->...", "ij -> ji":
        yield Case([wide], equation=equation)
    for equation in "ij,ij->ij", "ij->ij", "...,...->...":
        yield Case([square, wide], equation=equation)
    yield Case([square, square[:1]], equation="bi,bi->b")
    yield Case([square] * 3, equation="ij,jk,kl->il")
    yield Case([g.extremes()[None]] * 2, equation="ai,aj->ij")
