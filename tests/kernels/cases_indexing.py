"""Filling, gathering, scattering and searching."""

import numpy as np
from array_calls import below, drawn, index_type, ints, some_axis, some_shape, some_tensor, values
from kernel_cases import Case, cases

POLICIES = ("", "", "DEFAULT", "ERROR", "IGNORE", "IGNORE", "IGNORE", "IGNORE", "ignore")


@cases("Fill", slack=0)
@drawn(6, misses=2)
def constants(g):
    return Case(ints(some_shape(g), index_type(g)), values(g))


@cases("Range", slack=0)
@drawn(50)
def ranges(g):
    start, delta = g.tensor(low=-50, high=50), g.choice(g.tensor(), g.array(g.choice(1, -1, 0.1, 0.3, -0.7, 2)))
    steps = g.choice(0, 1, g.integer(0, 12), g.rng.uniform(-1, 12), g.integer(250, 300))
    return Case(start, g.array(float(start) + steps * float(delta)), delta)


@cases("Range", slack=0)
def extreme_ranges(g):
    if "int" in g.dtype:
        low, high = np.iinfo(g.dtype).min, np.iinfo(g.dtype).max
        calls = [(low, high, high), (high, low, low), (high - 3, high, 2), (low + 3, low, -2), (0, 1, high)]
    else:
        calls = [(0, 1, np.inf), (0, np.inf, 1), (np.nan, 1, 1), (0, np.nan, 1), (1, 0, np.nan), (0, 1, np.nan)]
        calls += [(-6e4, 6e4, 3e4), (-3e38, 3e38, 1e38), (0, 3000, 1), (2**24, 2**24 + 8, 1), (1, 0, -np.inf)]
    for call in calls:
        yield Case(*map(g.array, call))


@cases("LinSpace", slack=0)
@drawn(30)
def spaces(g):
    return Case(values(g), values(g), ints(g.choice(1, 2, g.integer(0, 9), 200), index_type(g)))


@cases("RaggedRange", slack=0)
@drawn(40)
def ragged_ranges(g):
    count = g.integer(0, 4)
    starts, limits = (g.tensor(*g.choice((), (count,), (count,)), low=-20, high=20) for _ in range(2))
    steps = [1, 2, -1, -3, 7] + ([0.1, -0.3] if "float" in g.dtype else [])
    return Case(starts, limits, g.array(g.rng.choice(steps, g.choice((), (count,)))), Tsplits=index_type(g))


@cases("RaggedRange", slack=0)
def extreme_ragged_ranges(g):
    for case in extreme_ranges(g):
        yield Case(*case.inputs, Tsplits="int32")


@cases("OneHot", slack=0)
@drawn(8, misses=2)
def codes(g):
    indices = g.tensor(*some_shape(g, most=3), dtype=g.choice("uint8", "int8", "int32", "int64"), low=-2, high=5)
    depth = g.choice(*range(6), 300 if indices.size < 5 else 2)
    return Case(indices, ints(depth), values(g), values(g), axis=g.integer(-1, indices.ndim))


def _any_index_type(g):
    return g.choice("int16", "int32", "int64")


@cases("Gather", slack=0)
@drawn(8, misses=2)
def rows(g):
    x = some_tensor(g, 1)
    indices = below(g, len(x), *some_shape(g, most=2), dtype=index_type(g))
    return Case(x, indices, validate_indices=g.choice(True, False))


@cases("GatherV2", slack=0)
@drawn(20, misses=2)
def batches(g):
    x = some_tensor(g, 1)
    axis = some_axis(g, x.ndim)
    batch_dims = g.integer(0, axis % x.ndim)
    indices = below(g, x.shape[axis], *x.shape[:batch_dims], *some_shape(g, most=2), dtype=_any_index_type(g))
    return Case(x, indices, ints(axis, index_type(g)), batch_dims=batch_dims - g.choice(0, 0, indices.ndim))


def _points(g, shape, least, dtype):
    depth, outer = g.integer(least, len(shape)), some_shape(g, most=2)
    points = ints(g.rng.integers(0, np.maximum(shape[:depth], 1), (*outer, depth)), dtype)
    if points.size and not g.integer(0, 4):
        points.flat[g.integer(0, points.size - 1)] = g.choice(-1, 4, np.iinfo(dtype).max, np.iinfo(dtype).min)
    return points


@cases("GatherNd", slack=0)
@drawn(16)
def points(g):
    x = some_tensor(g, 1)
    return Case(x, _points(g, x.shape, 0, _any_index_type(g)), bad_indices_policy=g.choice(*POLICIES))


@cases("GatherV2", "GatherNd", over="")
def reach_of_indices(g):
    axis = [ints(0)] if g.op == "GatherV2" else []
    for shape in [(32767,), (32768,), (200, 200)]:
        yield Case(np.zeros(shape, np.int8), ints([[5]], "int16"), *axis)
    for rank in (7, 8):
        yield Case(np.ones((1,) * rank, np.int8), ints([[0] * rank]), *axis)


@cases("ScatterNd", "TensorScatterUpdate", "TensorScatterAdd", "TensorScatterMax", slack=0)
@drawn(20, misses=2)
def updates(g):
    shape = some_shape(g, 1, 3) + g.choice(*[()] * 15, (260,))
    indices = _points(g, shape, g.choice(0, 1, 1, 1, 1), index_type(g))
    changes = values(g, *indices.shape[:-1], *shape[indices.shape[-1] :])
    if indices.ndim == 2 and indices.shape[1] == 1 and g.integer(0, 1):
        indices = indices[:, 0]
    inputs = (
        (indices, changes, ints(shape, indices.dtype)) if g.op == "ScatterNd" else (values(g, *shape), indices, changes)
    )
    return Case(*inputs, bad_indices_policy=g.choice(*POLICIES))


@cases("Where")
@drawn(8, misses=0)
def nonzeros(g):
    x = some_tensor(g)
    x[g.tensor(*x.shape, dtype="bool")] = 0
    return Case(x)


def _without_nan(x):
    x[x != x] = 0
    return x


@cases("TopKV2", over="")
def reach_of_results(g):
    for width in (32767, 32768):
        yield Case(np.zeros(width, np.int8), ints(2), index_type="int16")


@cases("TopKV2", slack=0)
@drawn(16)
def largest(g):
    shape = (*some_shape(g, most=2), g.choice(g.integer(0, 6), 40, 700))
    x = g.choice(_without_nan(values(g, *shape)), g.array(g.rng.integers(0, 3, shape)))
    k = g.choice(1, shape[-1], g.integer(0, shape[-1]), g.integer(0, min(shape[-1], 9)))
    return Case(x, ints(k, _any_index_type(g)), index_type=_any_index_type(g))


@cases("InTopKV2")
@drawn(60)
def hits(g):
    count, classes = g.integer(0, 5), g.choice(g.integer(0, 5), g.integer(0, 5), 300)
    scores = g.rng.choice([0, 1, 2, 3] * (2 * classes + 1) + [np.nan, np.inf, -np.inf], (count, classes)).astype(
        np.float32
    )
    return Case(scores, g.tensor(count, low=-1, high=classes), g.tensor(low=-1, high=6))


@cases("LowerBound", "UpperBound")
@drawn(16)
def bounds(g):
    count = g.integer(0, 3)
    table, wanted = values(g, count, g.choice(g.integer(0, 9), 33)), values(g, count, g.choice(g.integer(0, 5), 70))
    if g.integer(0, 3):
        table = np.take_along_axis(table, table.astype(float).argsort(), 1)
    return Case(table, g.choice(wanted, wanted, table), out_type=index_type(g))


@cases("Bucketize")
@drawn(30)
def buckets(g):
    edges = sorted(
        g.rng.choice([-np.inf, -3, -1, 0, 0.1, 0.5, 1, 2, 7, 2**24, 2**31, np.inf], g.integer(0, 6)).tolist()
    )
    near = g.array([0.1, 0.5, 1, 2**24 - 1, 2**24 + 1, 2**31 - 2])
    return Case(g.choice(some_tensor(g), near), boundaries=g.choice(edges, edges, edges, [*edges, np.nan, *edges]))
