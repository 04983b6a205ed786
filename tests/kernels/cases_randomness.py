import numpy as np
from kernel_cases import TOLERANCE, Case, cases

MANY = 40_000
CHANCE = 0.02  # over five standard deviations of the gap between two shares of that many draws
SHAPES = [[], [0], [3], [2, 0, 3], [1, 2, 3], [-1], [2, -2], 3, [[2]]]


def shares(drawn, rows):
    """Each row's share of values below each of some edges, in units that make CHANCE the dtype's tolerance."""
    below = rows[..., None] < np.arange(-4, 8, 0.25) + 0.01
    return below.mean(-2) / CHANCE * TOLERANCE.get(drawn.dtype.name, TOLERANCE["float64"])


def distribution(results, case):
    (drawn,) = results
    if drawn.size < MANY:
        return [np.array(drawn.shape)]
    rows = drawn.astype(np.float64).reshape(-1, MANY)
    ends = [rows.min(1) < 0, rows.max(1) >= 1, abs(rows).max(1) > 2]
    return [np.array(drawn.shape), np.array(ends), shares(drawn, rows), shares(drawn, np.diff(rows))]


def seeds(g):
    return {"seed": g.integer(1, 99), "seed2": g.choice(0, -5, 2**40)}


@cases("RandomUniform", "RandomStandardNormal", "TruncatedNormal", over="dtype", view=distribution)
def floats(g):
    for shape in [*SHAPES, [200, 200], [3, MANY]]:
        yield Case(np.array(shape, g.choice("int32", "int64")), dtype=g.dtype, **seeds(g))
    yield Case([2], dtype=g.dtype)


@cases("RandomUniformInt", over="Tout", view=distribution)
def integers(g):
    yield from (Case(np.int32(shape), g.array(1), g.array(5), **seeds(g)) for shape in SHAPES)
    for low, high in (0, 1), (-3, 4), (0, 6), (-(2**31), 2**31 - 1), (2, 2), (3, 1), ([0], 2), (0, [2]):
        yield from (Case([size], g.array(low), g.array(high), **seeds(g)) for size in (MANY, 0))


@cases("Multinomial", view=distribution)
def classes(g):
    odd = [[np.nan, np.inf, 0, -np.inf], [-np.inf] * 4, [1000, 1000, 0, 1001], [-np.inf, 0, 0, -np.inf]]
    for logits in g.tensor(3, 6, low=-2, high=2), g.tensor(2, 1), g.array(odd), g.array(np.repeat(odd, 3, 1)[:, 1:]):
        yield Case(logits, MANY, output_dtype=g.choice("int32", "int64"), **seeds(g))
    yield from (Case(g.tensor(*shape), 2, **seeds(g)) for shape in [(2, 3), (0, 3), (2, 0), (0, 0), (3,), (1, 2, 3)])
    yield from (Case(g.tensor(2, 3), count, **seeds(g)) for count in (0, -1, [2]))


def rows_in_order(results, case):
    (value,) = results
    return [value[np.argsort([repr(row) for row in value.tolist()])] if value.ndim and value.size else value]


@cases("RandomShuffle", slack=0, view=rows_in_order)
def shuffles(g):
    yield from (
        Case(g.tensor(*shape), **seeds(g)) for shape in [(), (0,), (1,), (9,), (5, 2), (1, 4), (3, 0), (4, 2, 2)]
    )
