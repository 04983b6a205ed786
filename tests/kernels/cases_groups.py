"""Blocks, diagonals, segments, sets and sparse tensors."""

import math

import numpy as np
from array_calls import below, drawn, index_type, ints, some_axis, some_shape, some_tensor, values
from kernel_cases import Case, cases

ALIGNMENTS = ("LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT")


@cases("SpaceToDepth", "DepthToSpace", slack=0)
@drawn(6, misses=2)
def pixels(g):
    block = g.integer(2, 3)
    shape = np.array(g.choice(*[some_shape(g, 4, 4)] * 11, (2, 12, 9, 5)))
    shape *= (1, block, block, 1) if g.op == "SpaceToDepth" else (1, 1, 1, block**2)
    return Case(values(g, *shape), block_size=block, data_format=g.choice(*["NHWC"] * 9, "NCHW", "NCHW_VECT_C"))


@cases("SpaceToBatchND", "BatchToSpaceND", slack=0)
@drawn(12, misses=2)
def dilations(g):
    count = g.choice(0, 1, 1, 2, 2, 2, 3, 5)
    blocks, sizes = ints(g.shape(count, 1, 2 if count > 3 else 3)), ints(g.shape(count, g.choice(0, 1, 1, 1), 2))
    before = below(g, 3, count) % (blocks * sizes + 1) * g.integer(0, 1)
    after = below(g, 2, count) % (blocks * sizes - before + 1)
    batch, rest = g.choice(0, 1, 1, 2, 2), some_shape(g, most=2)
    if g.op == "SpaceToBatchND":
        x = values(g, batch, *(blocks * sizes - before - after), *rest)
    else:
        x = values(g, batch * blocks.prod(), *sizes, *rest)
    return Case(x, ints(blocks, index_type(g)), ints(np.stack([before, after], 1), index_type(g)))


@cases("Diag", "DiagPart", slack=0)
@drawn(8)
def whole_diagonals(g):
    return Case(values(g, *some_shape(g, most=3) * (1 if g.op == "Diag" else 2)))


@cases("MatrixBandPart", slack=0)
@drawn(10)
def bands(g):
    x, dtype = some_tensor(g, 2), index_type(g)
    return Case(x, *(ints(g.integer(-2, size), dtype) for size in x.shape[-2:]))


@cases("MatrixDiagPartV3", "MatrixSetDiagV3", "MatrixDiagV3", slack=0)
@drawn(16, misses=2)
def diagonal_ranges(g):
    x, align = some_tensor(g, 2), g.choice(*ALIGNMENTS)
    *batch, rows, columns = x.shape
    lower, upper = sorted(g.integer(min(1 - rows, 0), max(columns - 1, 0)) for _ in range(2))
    k = ints(g.choice(lower, [lower], [lower, lower]) if lower == upper else [lower, upper])
    longest = min(rows + min(upper, 0), columns - max(lower, 0))
    packed = values(g, *batch, *([] if lower == upper else [upper - lower + 1]), max(longest, 0))
    if g.op == "MatrixDiagV3":
        return Case(packed, k, ints(g.choice(-1, rows)), ints(g.choice(-1, columns)), values(g), align=align)
    return Case(x, k, values(g), align=align) if g.op == "MatrixDiagPartV3" else Case(x, packed, k, align=align)


def _rows(g):
    shape = g.choice(*[some_shape(g, 1, 3)] * 4, (g.integer(5, 12),), (40,), (30, 3), (7, 260), (9, 1100))
    return g.tensor(*shape, low=-2, high=2) if len(shape) > 1 and shape[0] > 4 else values(g, *shape)


def _sorted_ids(g, count):
    return np.sort(below(g, g.choice(2, 6), count, dtype=index_type(g)))


@cases("SegmentSum", "SegmentProd", "SegmentMax", "SegmentMin", "SegmentMean", slack=2)
@drawn(12)
def sorted_segments(g):
    data = _rows(g)
    return Case(data, _sorted_ids(g, len(data)))


@cases("SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN")
@drawn(12, misses=2)
def picked_segments(g):
    data, count = _rows(g), g.choice(g.integer(0, 6), 25)
    return Case(data, below(g, len(data), count, dtype=index_type(g)), _sorted_ids(g, count))


@cases("UnsortedSegmentSum", "UnsortedSegmentProd", "UnsortedSegmentMax", "UnsortedSegmentMin")
@drawn(12)
def unsorted_segments(g):
    data, count = g.choice(_rows(g), _rows(g), some_tensor(g)), g.integer(0, 5)
    # A long complex product overflows, and whether to NaN or to infinity is the C++ library's choice.
    shape = data.shape[: g.integer(0, 1 if data.size > 100 and "complex" in g.dtype else data.ndim)]
    dtype = g.choice("int16", "int32", "int64")
    ids = g.tensor(*shape, dtype=dtype, low=g.choice(-2, min(0, count - 1)), high=count - 1)
    return Case(data, ids, ints(count, index_type(g)))


@cases("SegmentSum", "SegmentMax", "SegmentMean", "SparseSegmentSum")
def many_segments(g):
    for shape, segments in [((7000,), 3000), ((2000, 3), 900), ((300, 2), 1)]:
        data, ids = g.tensor(*shape), np.sort(below(g, segments, shape[0]))
        yield Case(data, below(g, len(data), len(data)), ids) if "Sparse" in g.op else Case(data, ids)


@cases("SegmentSum", "SegmentProd", "SegmentMean", over="", slack=0)
def rounding_of_halves(g):
    for dtype in ("float16", "bfloat16"):
        for shape in [(40,), (33, 8), (70, 19), (1500, 9)]:
            yield Case(g.tensor(*shape, dtype=dtype, low=0.8, high=1.2), np.sort(below(g, 2, shape[0])))


@cases("Bincount", "DenseBincount")
@drawn(14, misses=2)
def counts(g):
    dtype = "int32" if g.op == "Bincount" else index_type(g)
    x = below(g, 7, *some_shape(g, most=3 if g.op == "Bincount" else 2), dtype=dtype)
    attrs = {} if g.op == "Bincount" else {"binary_output": g.choice(False, False, True)}
    return Case(x, ints(g.integer(0, 8), dtype), g.tensor(*g.choice(x.shape, (0,))), **attrs)


def _repeating(g, *shape):
    pool = values(g, g.choice(2, 5, 300))
    if g.dtype in ("float16", "bfloat16"):
        pool[pool == 0] = 0  # whether -0 equals 0 there depends on a randomly seeded hash table
    return pool[below(g, len(pool), *shape).ravel()].reshape(shape)


@cases("Unique", "UniqueWithCounts", slack=0)
@drawn(10)
def distinct(g):
    return Case(_repeating(g, g.choice(g.integer(0, 9), 70, 500)), out_idx=index_type(g))


@cases("UniqueV2", slack=0)
@drawn(14)
def distinct_slices(g):
    x = _repeating(g, *g.choice(some_shape(g, 1, 3), (9, 2), (2, 9), (150, 3), (2, 70, 2)))
    axis = [] if x.ndim == 1 and g.integer(0, 1) else [some_axis(g, x.ndim)]
    return Case(x, ints(axis, index_type(g)), out_idx=index_type(g))


@cases("ListDiff", slack=0)
@drawn(10)
def differences(g):
    both, cut = _repeating(g, g.choice(g.integer(0, 12), 200)), g.integer(0, 5)
    return Case(both[cut:], both[:cut], out_idx=index_type(g))


@cases("DenseToDenseSetOperation")
@drawn(24)
def set_rows(g):
    both, cut = _repeating(g, *some_shape(g, 1, 3), g.integer(0, 9)), g.integer(0, 5)
    operation = g.choice(*["a-b", "b-a", "intersection", "union"] * 4, "UNION", "xor")
    return Case(both[..., :cut], both[..., cut:], set_operation=operation, validate_indices=g.choice(True, False))


def _entries(g, shape):
    """Some coordinates within `shape`: in order, or not."""
    points = np.argwhere(g.rng.random(shape) < g.choice(0.2, 0.6)).astype(np.int64)
    return g.choice(points, points, points[below(g, len(points), len(points))])


@cases("SparseToDense", slack=0)
@drawn(12, misses=2)
def densities(g):
    shape, dtype = some_shape(g, 1, 3), index_type(g)
    points = _entries(g, shape).astype(dtype)
    entries = values(g, *g.choice((), (len(points),), (len(points),)))
    if len(shape) == 1 and g.integer(0, 1):
        points = points.squeeze()
    return Case(points, ints(shape, dtype), entries, values(g), validate_indices=g.choice(True, False))


@cases("SparseReshape")
@drawn(150, misses=2)
def reshapes(g):
    shape = some_shape(g)
    cut = g.integer(0, len(shape))
    new = g.choice(list(shape), list(shape[::-1]), [math.prod(shape[:cut]), *shape[cut:]], [*shape, 1])
    if new and g.integer(0, 1):
        new[g.integer(0, len(new) - 1)] = -1
    return Case(_entries(g, shape), ints(shape, "int64"), ints(new, "int64"))


@cases("SparseFillEmptyRows", slack=0)
@drawn(10, misses=2)
def gaps(g):
    shape = some_shape(g, 1, 3)
    points = _entries(g, shape)
    return Case(points, values(g, len(points)), ints(shape, "int64"), values(g))
