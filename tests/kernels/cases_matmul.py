from itertools import product

from kernel_cases import Case, cases

SHAPES = [((3, 3), (3, 3)), ((2, 3), (3, 4)), ((3, 2), (4, 3)), ((2, 0), (0, 3)), ((0, 3), (3, 3)), ((3,), (3, 3))]
SHAPES += [((2, 3, 3), (2, 3, 3)), ((2, 1, 2, 3), (4, 3, 2)), ((2, 3, 3), (3, 3)), ((2, 3, 3), (3, 3, 3))]
FLAGS = list(product([False, True], repeat=2))


@cases("MatMul", slack=8)
def matrices(g):
    for (first, second), (a, b) in product(SHAPES, FLAGS):
        yield Case(g.tensor(*first), g.tensor(*second), transpose_a=a, transpose_b=b)
    if "int" in g.dtype:
        for high in (100, 30_000, 2**30):
            yield Case(g.tensor(50, 60, low=-high, high=high), g.tensor(60, 40, low=-high, high=high))


@cases("BatchMatMul", "BatchMatMulV2", slack=8)
def batches(g):
    for (first, second), (x, y) in product(SHAPES, FLAGS):
        yield Case(g.tensor(*first), g.tensor(*second), adj_x=x, adj_y=y)
    yield Case(*(g.tensor(35, 80, 80, low=-1, high=1) for _ in range(2)), adj_y=True)  # enough for threads


@cases("BatchMatMulV3", over="Ta", slack=8)
def mixed(g):
    for other, result in product({g.dtype: 0, "int8": 0, "uint8": 0, "bfloat16": 0}, [g.dtype, "int32", "bfloat16"]):
        x, y = g.tensor(2, 3, 3, high=100 if "int" in g.dtype else 4), g.tensor(3, 2, dtype=other)
        yield Case(x, y, Tout=result, adj_x=g.choice(False, True))
