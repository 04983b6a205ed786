import numpy as np
from kernel_cases import SWEPT, Case, cases

NARROW = ("float8_e5m2", "float8_e4m3fn", "int4", "uint4")


@cases("Cast", over="SrcT", slack=0)
def pairs(g):
    for dtype in (*SWEPT, *NARROW):
        yield Case(g.tensor(40, low=0, high=7), DstT=dtype)
        yield Case(g.tensor(0), DstT=dtype)
        if (g.dtype, dtype) != ("float64", "complex64"):  # there TensorFlow clears bits of the exponent too
            yield Case(g.tensor(40, low=0, high=7), DstT=dtype, Truncate=True)
        if dtype in NARROW:
            yield Case(g.tensor(9, dtype=dtype, low=0), DstT=g.dtype)
        elif "int" in g.dtype or "int" not in dtype:
            yield Case(g.extremes(), DstT=dtype)
        elif g.dtype != "string":
            yield Case(g.array([-1.5, -100.9, 0.9, 200, 300, 40000]), DstT=dtype)
    if g.dtype.startswith("complex"):
        yield Case(g.array([1j, 1, 0]), DstT="bool")


@cases("Bitcast", view=lambda results, case: [results[0].shape, results[0].ravel().view(np.uint8)])
def widths(g):
    for dtype in SWEPT:
        for shape in [(), (3, 2), (4,), (0, 8)]:
            yield Case(g.tensor(*shape), type=dtype)


@cases("Reshape", slack=0)
def shapes(g):
    wanted = [
        [6],
        [-1],
        [3, -1],
        [1, 2, -1, 1],
        [],
        [4, -1],
        [-1, -1],
        [-2, -3],
        [5],
        6,
        [[6]],
        [0, -1],
        [0],
        [-1, 0, 3],
    ]
    for shape in [(2, 3), (), (0, 6), (1,), (7, 0)]:
        for sizes in wanted:
            yield Case(g.tensor(*shape), np.array(sizes, g.choice("int32", "int64")))
