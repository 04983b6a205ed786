from itertools import product

import numpy as np
from kernel_cases import Case, cases

AXES = [[], [0], [-1], 1, [0, 2], [2, 0, 1], [[0], [1]], [3], [-4], [0, 0], [1, -2]]


@cases("Sum", "Prod", "Mean", "EuclideanNorm", slack=8)
@cases("Max", "Min", "All", "Any", slack=0)
def axes(g):
    if g.op in ("All", "Any"):
        g.dtype = "bool"
    high = 2 if g.op == "Prod" else 4
    for shape, indices in product([(2, 3, 4), (2, 0, 3), (1, 1, 1)], AXES):
        indices = np.array(indices, g.choice("int32", "int64"))
        yield Case(g.tensor(*shape, low=-high, high=high), indices, keep_dims=g.choice(False, True))
    for shape, indices in [((700, 3), [1]), ((2, 400, 3), [0, 2]), ((20, 150), [1]), ((2, 10, 130), [0, 2])]:
        if g.dtype not in ("float16", "bfloat16") or shape[0] == 700:  # TensorFlow's rounding errors pile up there
            values = g.tensor(*shape, low=0, high=2)
            values = values if g.dtype == "bool" or "int" in g.dtype else g.array(1 + values / 1000)
            yield Case(values, indices, keep_dims=g.choice(False, True))
    for indices in ([], [0], [-1]):
        yield Case(g.tensor(), np.array(indices, "int32"))
    if g.op != "EuclideanNorm":
        values = g.extremes()
        yield Case(np.stack(np.broadcast_arrays(values[:, None], values)), 0)


@cases("L2Loss", slack=8)
def everything(g):
    for shape in [(), (0,), (7,), (2, 3, 4)]:
        yield Case(g.tensor(*shape))
    if g.dtype in ("float32", "float64"):
        yield Case(g.tensor(300, 500))


@cases("ArgMax", "ArgMin")
def positions(g):
    for shape, axis in product([(), (9,), (3, 4, 5), (2, 0), (0, 2)], [0, 1, -1, 3]):
        values = g.array(g.tensor(*shape, dtype="int32", low=0))
        yield Case(values, np.array(axis, g.choice("int32", "int64")), output_type=g.choice("int32", "int64"))
    yield Case(g.tensor(2, 3), [0])
    yield Case(g.tensor(2, 3), [0, 1])
    yield Case(g.tensor(2, 3), 1, output_type="uint16")
    yield Case(g.tensor(*[2] * 7), 3)
    values = g.extremes()
    yield Case(np.stack(np.broadcast_arrays(values[:, None], values)), 0)
    yield Case(np.tile(values, 5), 0)


@cases("Cumsum", "Cumprod", slack=8)
def scans(g):
    for exclusive, reverse in product([False, True], repeat=2):
        for shape, axis in [((5,), 0), ((2, 3, 4), 1), ((2, 3, 4), -1), ((0, 2), 0), ((2, 1), 1), ((), 0), ((2,), 1)]:
            yield Case(
                g.tensor(*shape), np.array(axis, g.choice("int32", "int64")), exclusive=exclusive, reverse=reverse
            )
    yield Case(g.tensor(3), [0])
