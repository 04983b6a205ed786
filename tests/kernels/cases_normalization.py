import numpy as np
from cases_windows import spoiled
from kernel_cases import Case, cases


def defined(results, case):
    """TensorFlow leaves the reserve spaces unwritten unless it trains on something."""
    return results if case.attrs.get("is_training", True) and results[0].size else results[:3]


@cases("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3", slack=4, view=defined)
def batches(g):
    def vectors(*sizes):
        return [g.tensor(size, dtype="float32", low=0.1 if number == 3 else -2) for number, size in enumerate(sizes)]

    for low in [1] * 40 + [0] * 8:
        x = g.tensor(*g.shape(g.choice(4, 4, 5), low))
        data_format = g.choice("NHWC", "NCHW", *["NDHWC", "NCDHW"] * g.op.endswith("3"))
        attrs = {"epsilon": g.choice(1e-4, 1e-3, 0.5), "exponential_avg_factor": g.choice(1.0, 0.25, 0.0)}
        channels = x.shape[1 if data_format[1] == "C" else -1]
        x = g.choice(x, x, x, spoiled(g, x))
        yield Case(x, *vectors(*[channels] * 4), data_format=data_format, is_training=g.choice(True, False), **attrs)
    for is_training in True, False:
        for sizes in (2, 2, 0, 0), (1, 2, 2, 2), (2, 3, 2, 2), (2, 2, 1, 2), (2, 2, 2, 3):
            yield Case(g.tensor(2, 2, 2, 2), *vectors(*sizes), is_training=is_training)
        yield Case(g.tensor(2, 2, 2), *vectors(2, 2, 2, 2), is_training=is_training)
        yield Case(g.tensor(3, 40, 41, 17), *vectors(17, 17, 17, 17), is_training=is_training)
        yield Case(g.tensor(1, 1, 1, 2), *vectors(2, 2, 2), np.float32([-1, 0]), is_training=is_training, epsilon=0.0)
        yield Case(g.tensor(1, 1, 1, 1), *vectors(1, 1, 1), np.float32(1), is_training=is_training)
    yield Case(g.tensor(2, 2, 2, 2), *vectors(2, 2, 0, 0), exponential_avg_factor=0.5)


@cases("LRN", slack=3)
def neighbors(g):
    for low in [1] * 40 + [0] * 6:
        x = g.tensor(*g.shape(3, low, 3), g.choice(low, 2, 7, 20, 400 if g.dtype == "float32" else 40))
        attrs = {
            "bias": g.choice(1.0, 2.0, 0.5),
            "alpha": g.choice(1.0, 1e-4, 0.0),
            "beta": g.choice(0.5, 1.0, 0.75, 0.0),
        }
        yield Case(x, depth_radius=g.choice(0, 1, 2, 5, 30), **attrs)
    for beta in 0.5, 1.0, 0.75, -1.0:
        yield Case(spoiled(g, g.tensor(1, 2, 4, 5)), depth_radius=1, beta=beta)
        yield Case(g.tensor(1, 1, 2, 3), bias=-100.0, beta=beta)
    yield Case(g.tensor(2, 2, 2))
    yield Case(g.tensor(1, 1, 1, 2), depth_radius=-1)
    yield Case(g.tensor(1, 1, 1, 2), depth_radius=2**31)


@cases("FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel", over="", slack=0)
def levels(g):
    def call(x, low, high, **attrs):
        if g.op.endswith("Args"):
            return Case(x, min=float(low), max=float(high), **attrs)
        shape = x.shape[-1:] if g.op.endswith("Channel") else ()
        scales = np.float32(g.rng.integers(np.isinf([low, high]).any(), 4, shape) if shape else 1)
        return Case(x, np.float32(low) * scales, np.float32(high) * scales, **attrs)

    g.dtype = "float32"
    for _ in range(150):
        x = g.tensor(*g.shape(g.integer(0, 4), g.choice(0, 2, 2, 2), 5))
        x = g.choice(x, spoiled(g, x), np.asarray(np.round(x * 4) / 4))
        ends = g.choice(
            np.sort(g.rng.uniform(-4, 4, 2)), np.sort(g.rng.integers(-6, 7, 2) / 2), (-1, 1), (0, 0), (2, 1)
        )
        yield call(x, *ends, num_bits=g.choice(2, 3, 4, 8, 8, 16), narrow_range=g.choice(True, False))
    x = g.tensor(2, 3)
    yield from (call(x, -1, 1, num_bits=bits) for bits in (1, 17, 0, -1))
    yield from (call(x, *ends) for ends in [(np.nan, 1), (-np.inf, 1), (0, np.inf)])
    for low, high in [] if g.op.endswith("Args") else [((1,), (1,)), ((), (3,)), ((3,), (2,)), ((1, 3), (1, 3))]:
        yield Case(x, g.tensor(*low, high=0), g.tensor(*high, low=1))
    x = spoiled(g, g.tensor(700, 4))
    yield from (call(x, *ends) for ends in [(-1, 1), (0.5, 3), (2, 1), (np.nan, 1), (0, np.inf)])


@cases("SoftmaxCrossEntropyWithLogits", slack=3)
def dense_losses(g):
    for _ in range(20):
        shape = g.shape(2, g.choice(0, 1, 1), 9)
        logits = g.tensor(*shape)
        yield Case(g.choice(logits, spoiled(g, logits), g.array(logits * 200)), g.tensor(*shape, low=0, high=1))
    shapes = [(2, 3), (3,), (1, 3), (2, 1), (), (2, 2), (1, 2, 3), (1, 1)]
    yield from (Case(g.tensor(*first), g.tensor(*second, low=0, high=1)) for first in shapes for second in shapes)
    yield Case(g.array([[-np.inf, 1], [np.inf, 1], [1, 2]]), g.array([[0, 1], [1, 0], [0, 0]]))


@cases("SparseSoftmaxCrossEntropyWithLogits", slack=3)
def sparse_losses(g):
    for _ in range(25):
        logits = g.tensor(g.integer(0, 6), g.integer(1, 9))
        labels = g.tensor(len(logits), dtype=g.choice("int32", "int64"), low=0, high=logits.shape[1] - 1)
        yield Case(g.choice(logits, spoiled(g, logits), g.array(logits * 200)), labels)
    yield from (Case(g.tensor(2, 3), np.int32(labels)) for labels in ([0, 3], [-1, 0], [0], [[0], [1]], 0))
    yield from (Case(g.tensor(*shape), np.int32([0] * shape[0])) for shape in [(2,), (2, 0), (0, 0), (2, 2, 2)])
