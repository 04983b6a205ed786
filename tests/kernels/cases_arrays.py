"""Shapes, slicing, joining, padding and reordering."""

import numpy as np
from array_calls import below, drawn, index_type, ints, some_axis, some_shape, some_tensor, values
from kernel_cases import Case, cases


@cases("Shape", "Size", slack=0)
@drawn(3, misses=0)
def measures(g):
    return Case(some_tensor(g), out_type=index_type(g))


@cases("Shape", over="")
def too_long_for_int32(g):
    for out_type in ("int32", "int64"):
        yield Case(np.empty((0, 2**31), np.int8), out_type=out_type)


@cases("ShapeN", slack=0)
@drawn(3, misses=0)
def several(g):
    return Case([some_tensor(g) for _ in range(g.integer(1, 3))], out_type=index_type(g))


@cases("Rank", "ZerosLike", "OnesLike", slack=0)
@drawn(4, misses=0)
def any_tensor(g):
    return Case(some_tensor(g))


@cases("EnsureShape", slack=0)
@drawn(4)
def partial_shapes(g):
    x = some_tensor(g)
    return Case(x, shape=g.choice(None, *[[g.choice(size, size, -1) for size in x.shape]] * 4))


@cases("ExpandDims", slack=0)
@drawn(6)
def new_axes(g):
    x = some_tensor(g)
    return Case(x, ints(some_axis(g, x.ndim + 1), index_type(g)))


@cases("Squeeze", slack=0)
@drawn(6)
def unit_axes(g):
    x = values(g, *g.shape(g.integer(0, 4), g.choice(0, 1, 1), 2))
    axes = [axis - g.choice(0, x.ndim) for axis in range(x.ndim) if x.shape[axis] == 1 and g.integer(0, 1)]
    return Case(x, squeeze_dims=axes)


def _narrowed(g, shape):
    return [g.choice(size, 1) for size in shape[g.integer(0, len(shape)) :]]


@cases("BroadcastArgs")
@drawn(40, misses=2)
def shape_pairs(g):
    shape = some_shape(g)
    return Case(g.array(_narrowed(g, shape)), g.array(_narrowed(g, shape)))


@cases("BroadcastTo", slack=0)
@drawn(8, misses=2)
def wider(g):
    shape = some_shape(g)
    return Case(values(g, *_narrowed(g, shape)), ints(shape, index_type(g)))


@cases("Slice", slack=0)
@drawn(10, misses=2)
def boxes(g):
    x, dtype = some_tensor(g), index_type(g)
    begin = [g.integer(0, g.choice(size, size // 2)) for size in x.shape]
    sizes = [g.choice(-1, g.integer(0, size - start), size - start) for start, size in zip(begin, x.shape)]
    return Case(x, ints(begin, dtype), ints(sizes, dtype))


@cases("StridedSlice", slack=0)
@drawn(60)
def masks(g):
    x, dtype = some_tensor(g, most=5), g.choice("int16", "int32", "int32", "int64")
    count, far = g.integer(0, x.ndim + 1), np.iinfo(dtype).max
    ends = [[g.choice(*[g.integer(-3, 3)] * 6, 9, -9, far, -far - 1) for _ in range(count)] for _ in range(2)]
    strides = [g.choice(1, 1, 1, 1, 1, -1, -1, 2, -2, 3, 100, -100) for _ in range(count)]

    def bits(chance):
        return sum(1 << bit for bit in range(count + 1) if g.rng.random() < chance)

    attrs = {"begin_mask": bits(0.5), "end_mask": bits(0.5), "new_axis_mask": bits(0.2), "shrink_axis_mask": bits(0.2)}
    inputs = [ints(row, dtype) for row in (*ends, strides)]
    return Case(x, *inputs, ellipsis_mask=g.choice(0, 1 << g.integer(0, count)), **attrs)


def _with_axis(g, size):
    """A tensor, and one of its axes, which has the given size."""
    shape = list(some_shape(g, 1))
    axis = some_axis(g, len(shape))
    shape[axis] = size
    return values(g, *shape), axis


@cases("Split", slack=0)
@drawn(8, misses=2)
def equal_pieces(g):
    count = g.integer(1, 4)
    x, axis = _with_axis(g, count * g.integer(0, 3))
    return Case(ints(axis), x, num_split=count)


@cases("SplitV", slack=0)
@drawn(10, misses=2)
def sized_pieces(g):
    sizes = list(g.shape(g.integer(1, 4), 0, 3))
    x, axis = _with_axis(g, sum(sizes))
    if g.integer(0, 1):
        sizes[g.integer(0, len(sizes) - 1)] = -1
    return Case(x, ints(sizes, g.choice("int8", "int32", "int64")), ints(axis), num_split=len(sizes))


@cases("Unpack", slack=0)
@drawn(8)
def layers(g):
    count = g.integer(0, 4)
    x, axis = _with_axis(g, count)
    return Case(x, num=count, axis=axis)


@cases("Concat", "ConcatV2", slack=0)
@drawn(10, misses=2)
def parts(g):
    shape = list(some_shape(g, g.choice(0, 1, 1, 1)))
    axis, tensors = some_axis(g, len(shape)), []
    for _ in range(g.integer(2, 4)):
        if shape:
            shape[axis] = g.integer(0, 3)
        tensors.append(values(g, *shape))
    return Case(ints(axis), tensors) if g.op == "Concat" else Case(tensors, ints(axis, index_type(g)))


@cases("Pack", slack=0)
@drawn(8)
def stacks(g):
    shape = some_shape(g, most=3)
    return Case([values(g, *shape) for _ in range(g.integer(1, 4))], axis=some_axis(g, len(shape) + 1))


@cases("DynamicPartition", slack=0)
@drawn(8, misses=2)
def deals(g):
    x, count = some_tensor(g), g.choice(1, 2, 3, 12)
    return Case(x, below(g, count, *x.shape[: g.integer(0, x.ndim)]), num_partitions=count)


@cases("DynamicStitch", slack=0)
def interleavings(g):
    # Rows that no index names are left uninitialised by TensorFlow, so every row is named.
    for _ in range(10):
        rest, count = some_shape(g, most=2), g.integer(0, 5)
        indices = [below(g, count, *some_shape(g, most=2)) for _ in range(g.integer(0, 2) if count else 0)]
        indices.insert(g.integer(0, len(indices)), ints(g.rng.permutation(count)))
        data = [values(g, *rows.shape, *rest) for rows in indices]
        yield Case(indices, data)
    yield Case([ints([0, -1])], [values(g, 2)])
    yield Case([ints([-1])], [values(g, 1)])
    yield Case([ints([0, -1])], [values(g, 2, 0)])
    yield Case([ints([0, 1])], [values(g, 3)])
    yield Case([ints([0]), ints([1])], [values(g, 1, 2), values(g, 1, 3)])
    yield Case([ints([0]), ints([1])], [values(g, 1)])


@cases("Pad", "PadV2", slack=0)
@drawn(8, misses=2)
def borders(g):
    x = some_tensor(g)
    return Case(x, below(g, 3, x.ndim, 2, dtype=index_type(g)), *([values(g)] if g.op == "PadV2" else []))


@cases("MirrorPad", slack=0)
@drawn(10, misses=2)
def mirrors(g):
    x, mode = some_tensor(g), g.choice("REFLECT", "SYMMETRIC")
    paddings = [below(g, size + (mode == "SYMMETRIC"), 2) for size in x.shape]
    return Case(x, ints(paddings, index_type(g)).reshape(-1, 2), mode=mode)


@cases("Transpose", "ConjugateTranspose", slack=0)
@drawn(8, misses=2)
def permutations(g):
    x = some_tensor(g, most=5)
    if (g.op, g.dtype) == ("ConjugateTranspose", "string"):
        x = values(g, *g.shape(3, 2))  # TensorFlow aborts where it has only to conjugate the strings
    return Case(x, ints(g.rng.permutation(x.ndim) - g.choice(0, 0, 0, x.ndim), index_type(g)))


@cases("InvertPermutation")
@drawn(20, misses=2)
def inverses(g):
    return Case(g.array(g.rng.permutation(g.integer(0, 9))))


@cases("Reverse", "ReverseV2", slack=0)
@drawn(8, misses=2)
def flips(g):
    x = some_tensor(g)
    flags = g.tensor(x.ndim, dtype="bool")
    return Case(x, flags if g.op == "Reverse" else ints(np.flatnonzero(flags) - g.choice(0, x.ndim), index_type(g)))


@cases("ReverseSequence", slack=0)
@drawn(8, misses=2)
def sequences(g):
    shape = list(some_shape(g, 2))
    batch_dim, seq_dim = g.rng.permutation(len(shape))[:2].tolist()
    shape[seq_dim] = g.choice(*[shape[seq_dim]] * 7, 130)
    lengths = below(g, shape[seq_dim] + 1, shape[batch_dim], dtype=index_type(g))
    return Case(values(g, *shape), lengths, seq_dim=seq_dim, batch_dim=batch_dim)


@cases("Roll", slack=0)
@drawn(8, misses=2)
def shifts(g):
    x, shape = some_tensor(g, 1), g.choice((), (g.integer(0, 4),))
    axes = ints(g.rng.integers(-x.ndim, x.ndim, shape), index_type(g))
    return Case(x, g.tensor(*shape, dtype=index_type(g), low=-11, high=11), axes)


@cases("Tile", slack=0)
@drawn(8, misses=2)
def repeats(g):
    x = some_tensor(g)
    return Case(x, ints(g.shape(x.ndim, g.choice(0, 1, 1), 3), index_type(g)))


@cases(
    "BroadcastTo",
    "Slice",
    "StridedSlice",
    "Pad",
    "MirrorPad",
    "Transpose",
    "ReverseV2",
    "ReverseSequence",
    "Tile",
    "Roll",
    "Where",
    over="",
)
def high_ranks(g):
    for rank in range(5, 11):
        x, ones = g.tensor(*[2] * rank, dtype="int8"), np.ones(rank, np.int32)
        match g.op:
            case "BroadcastTo":
                yield Case(x[(slice(1), slice(2)) * (rank // 2)], 2 * ones)
                yield Case(x[:1], 2 * ones)
                yield Case(x[(0,) * rank][...], 2 * ones)
            case "Slice":
                yield from (Case(x, begin * ones, size * ones) for begin, size in [(0, 2), (1, 1), (0, 0)])
            case "StridedSlice":
                yield from (Case(x, begin * ones, end * ones, ones) for begin, end in [(0, 2), (1, 2), (0, 0)])
            case "Pad":
                yield from (Case(x, ints([[size, 0]] * rank)) for size in (0, 1))
                yield Case(x, ints([[1, 0]] + [[0, 0]] * (rank - 1)))
            case "MirrorPad":
                yield from (Case(x, ints([[size, 0]] * rank), mode="REFLECT") for size in (0, 1))
            case "Transpose":
                yield Case(x, ints(g.rng.permutation(rank)))
            case "ReverseV2":
                yield from (Case(x, ints(axes)) for axes in ([], [0, 2]))
                yield Case(x[:0], ints([1]))
            case "ReverseSequence":
                yield Case(x, ints([1, 2]), seq_dim=3)
            case "Tile":
                yield Case(x, ints([2, 1] * rank)[:rank])
            case "Roll":
                yield Case(x, ints([1, 1]), ints([0, -1]))
            case "Where":
                yield Case(x)
