import numpy as np
from kernel_cases import SWEPT, Case, cases

from kexplore.kernels.ops._pieces import CACHED

ROUNDED = """Sqrt Rsqrt Inv Reciprocal Exp Expm1 Log Log1p Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh
    Erf Erfc Lgamma Sign Square Sigmoid Elu Selu Softplus Softsign LeakyRelu""".split()  # noqa: SIM905
EXACT = "Abs Neg Floor Ceil Rint Round IsNan IsInf IsFinite Relu Relu6 Invert Conj".split()  # noqa: SIM905
DIVISIONS = "Div RealDiv TruncateDiv FloorDiv Mod TruncateMod FloorMod".split()  # noqa: SIM905
ARITHMETIC = "Add AddV2 Sub Mul MulNoNan DivNoNan Xdivy Xlogy Pow SquaredDifference Atan2".split()  # noqa: SIM905
COMPARISONS = """Equal NotEqual Less LessEqual Greater GreaterEqual Maximum Minimum
    BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift""".split()  # noqa: SIM905
PAIRS = [((), ()), ((5,), ()), ((), (2, 3)), ((2, 1, 3), (4, 1)), ((37,), (37,)), ((0, 3), (1, 3)), ((2, 3), (2,))]
PAIRS += [((0,), (2,)), ((2, 1, 2, 1, 2, 1), (1, 2, 1, 2, 1, 2)), ((2, 2, 1, 1, 2, 2, 1), (2, 1, 2, 2, 2, 2))]


@cases(*ROUNDED, slack=4)
@cases(*EXACT, slack=0)
def unary(g):
    for shape in [(), (0, 2), (3,), (2, 3, 7), (3000,)]:
        yield Case(g.tensor(*shape))
    yield Case(g.tensor(20, low=-1, high=1))
    values = g.extremes()
    if (g.op, g.dtype) == ("Erf", "float64"):
        values = values[~np.isinf(values)]  # TensorFlow gives NaN there
    yield Case(values)
    yield Case(np.tile(values, 5))


@cases("Erf", "Erfc", over="", slack=0.1)
def fitted(g):
    g.dtype = "float32"
    yield Case(g.array([0.5, 3]))
    yield Case(np.concatenate([g.extremes(), g.tensor(CACHED + 10_000, low=-12, high=12)]))


@cases("LogicalNot", "LogicalAnd", "LogicalOr")
def logic(g):
    for shapes in PAIRS:
        yield Case(*(g.tensor(*shape, dtype="bool") for shape in shapes[: 1 if g.op == "LogicalNot" else 2]))


@cases(*ARITHMETIC, *DIVISIONS, slack=4)
@cases(*COMPARISONS, slack=0)
def binary(g):
    for first, second in PAIRS:
        yield Case(g.tensor(*first), g.tensor(*second))
        yield Case(g.tensor(*first), g.tensor(*second, low=1))
    values = g.extremes()
    yield Case(values[:, None], values)
    if "int" in g.dtype:
        yield Case(values[:, None], values[values > 0])
        yield Case(values[1:, None], values[values != 0])
        yield Case(g.tensor(0), g.array([0]))
    # Which part of a complex number over zero is NaN depends on TensorFlow's vector width.
    if g.dtype != "string" and not (g.dtype.startswith("complex") and g.op in ("Div", "RealDiv", "Xdivy")):
        yield Case(g.array([[0], [2]]), g.array([0, 1, 2]))


@cases("AddV2", "Equal", over="")
def mixed_dtypes_and_literals(g):
    for first, second in zip(SWEPT, SWEPT[1:]):
        yield Case(g.tensor(2, dtype=first), g.tensor(2, dtype=second))
    for dtype in ("float16", "float64", "int8", "int64", "complex64"):
        for literal in (2, [1, 3], 2.5, [], b"a", [[1], [2, 3]]):
            yield Case(g.tensor(1, dtype=dtype), literal)
            yield Case(literal, g.tensor(1, dtype=dtype))
    for first, second in [
        (1, 2),
        (1.5, 2),
        (1, True),
        (1, 2.5),
        (2**40, 1),
        ([1, 2.5], 1),
        (1j, 1),
        (True, True),
        ([], []),
    ]:
        yield Case(first, second)


@cases("Equal", "NotEqual")
def incompatible_shapes(g):
    for first, second in PAIRS[:-2]:
        yield Case(g.tensor(*first), g.tensor(*second), incompatible_shape_error=False)


@cases("LeakyRelu")
def slopes(g):
    for alpha in (0.01, 1.0, 2.0, 0.0, -1.5):
        yield Case(g.tensor(3000), alpha=alpha)
        yield Case(g.extremes(), alpha=alpha)
    yield Case([-1, 2])


@cases("Softmax", "LogSoftmax", slack=2)
def rows(g):
    for shape in [(), (3,), (2, 5), (2, 3, 4), (0, 3), (3, 0), (700, 3)]:
        yield Case(g.tensor(*shape))
    if g.dtype in ("float32", "float64"):
        yield Case(g.tensor(3, 1000))
    yield Case(g.array([[1000, 1004], [-np.inf, 0], [np.inf, 0], [np.nan, 1], [-np.inf, -np.inf]]))


@cases("Real", "Imag", "Angle", "ComplexAbs")
def parts(g):
    for part in ("float32", "float64"):
        for shape in [(), (0,), (2, 9)]:
            yield Case(g.tensor(*shape), Tout=part)


@cases("Complex", slack=0)
def from_parts(g):
    for whole in ("complex64", "complex128"):
        for first, second in PAIRS:
            yield Case(g.tensor(*first), g.tensor(*second), Tout=whole)
        yield Case(g.extremes()[:, None], g.extremes(), Tout=whole)


@cases("AddN", slack=4)
def lists(g):
    for count in (1, 2, 3, 10):
        for shape in [(), (0,), (2, 3)]:
            yield Case([g.tensor(*shape, low=0) for _ in range(count)])
    yield Case([g.tensor(2), g.tensor(1)])
    yield Case([])


@cases("BiasAdd")
def channels(g):
    for layout in ("NHWC", "NCHW"):
        for shape in [(3,), (2, 3), (2, 3, 3), (2, 3, 4, 3), (1, 3, 2, 2, 3), (0, 3), (3, 2), (1, 3, 1, 2, 1, 3)]:
            yield Case(g.tensor(*shape), g.tensor(3), data_format=layout)
        yield Case(g.tensor(2, 3), g.tensor(1), data_format=layout)
        yield Case(g.tensor(2, 3), g.tensor(1, 3), data_format=layout)


@cases("Select", "SelectV2", slack=0)
def choices(g):
    for condition in [(), (2,), (3,), (2, 3), (1, 3), (1,), (4, 1, 1)]:
        for first, second in [((2, 3), (2, 3)), ((2, 3), (3,)), ((), ()), ((1,), (1,)), ((2, 0), (2, 0))]:
            yield Case(g.tensor(*condition, dtype="bool"), g.tensor(*first), g.tensor(*second))
    yield Case(g.tensor(3000, dtype="bool"), g.tensor(3000), g.tensor(3000))
    yield Case(g.tensor(3000, dtype="bool"), g.tensor(), g.tensor(3000))


@cases("ClipByValue", slack=0)
def bounds(g):
    for low in [(), (2, 9), (9,)]:
        for high in [(), (2, 9), (1,)]:
            yield Case(g.tensor(2, 9), g.tensor(*low, high=1), g.tensor(*high, low=1))
            yield Case(g.tensor(2, 9), g.tensor(*low), g.tensor(*high))
    yield Case(g.extremes(), g.array(1), g.array(2))
    for low, high in [(1, 2), (2, 1)]:
        yield Case(np.tile(g.extremes(), 1100), g.array(low), g.array(high))


@cases("CheckNumerics", slack=0)
def finite(g):
    for values in (g.tensor(), g.tensor(0), g.tensor(2, 3), g.array([1, np.nan]), g.array([-np.inf])):
        yield Case(values, message="checked")
