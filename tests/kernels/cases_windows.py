import numpy as np
from kernel_cases import Case, cases

ONES = [1, 1, 1, 1]


def spoiled(g, tensor):
    """The tensor with about a fifth of its values NaN, infinite or at the ends of their range."""
    return np.where(g.rng.random(tensor.shape) < 0.2, g.rng.choice(g.extremes(), tensor.shape), tensor)


def framed(g, rank=2, high=3):
    return [1, *g.shape(rank, 1, high), 1]


def paddings(g, explicit=True, most=3):
    padding = g.choice("SAME", "VALID", *["EXPLICIT"] * explicit)
    amounts = {"explicit_paddings": [0, 0, *g.shape(4, 0, most), 0, 0]} if padding == "EXPLICIT" else {}
    return {"padding": padding, **amounts}


def bad_lists(rank=4):
    middle = [1] * (rank - 3)
    wrong = [[2, 1, *middle, 1], [1, 1, *middle, 2], [1, 0, *middle, 1], [1, *middle, -1, 1], [1, 2**31, *middle, 1]]
    return [*wrong, [1] * (rank - 1), [1] * (rank + 1)]


def bad_paddings():
    yield {"padding": "FULL"}
    yield {"padding": "SAME", "explicit_paddings": [0] * 8}
    for amounts in [], [1] * 4, [1] + [0] * 7, [0] * 7 + [1], [0, 0, -1, 0, 0, 0, 0, 0]:
        yield {"padding": "EXPLICIT", "explicit_paddings": amounts}


def weights(g, *shape):
    return g.tensor(*shape, low=-1, high=1)


@cases("Conv2D", slack=3)
def convolutions(g):
    for _ in range(50):
        groups, depth = g.choice(1, 1, 2, 3), g.integer(1, 3)
        images = g.tensor(g.integer(1, 2), *g.shape(2, 1, 9), groups * depth)
        filter = weights(g, *g.shape(2), depth, groups * g.integer(1, 3))
        yield Case(images, filter, strides=framed(g, high=4), dilations=g.choice(ONES, framed(g)), **paddings(g))
    for _ in range(40):
        first = g.choice(True, False)
        attrs = {"data_format": "NCHW", "strides": [1, 1, 2, 1]} if first else {"strides": framed(g)}
        yield Case(g.tensor(*g.shape(4, 0, 3)), weights(g, *g.shape(4, 0, 2)), **attrs, **paddings(g))
    yield Case(g.tensor(2, 70, 60, 8), weights(g, 3, 3, 8, 2) * g.array(0.25), strides=ONES, padding="SAME")
    yield Case(g.tensor(2, 3, 3, 2), weights(g, 3, 3, 2, 4), strides=ONES, padding="VALID")
    yield Case(spoiled(g, g.tensor(1, 6, 6, 2)), weights(g, 2, 1, 2, 2), strides=ONES, padding="SAME")
    yield Case(g.tensor(1, 4, 4, 2), spoiled(g, weights(g, 2, 1, 2, 5)), strides=ONES, padding="SAME")


@cases("DepthwiseConv2dNative", slack=3)
def depthwise(g):
    for low in [1] * 40 + [0] * 30:
        images = g.tensor(g.integer(low, 2), *g.shape(2, low, 9 if low else 3), g.choice(low, 2, 3, 9))
        filter, stride = weights(g, *g.shape(2, low), images.shape[3], g.integer(low, 3)), g.integer(1, 3)
        yield Case(images, filter, strides=[1, stride, stride, 1], **paddings(g))
    yield Case(g.tensor(1, 40, 30, 16), weights(g, 3, 3, 16, 1), strides=ONES, padding="SAME")
    yield Case(g.tensor(2, 65, 64, 64), weights(g, 3, 3, 64, 1), strides=ONES, padding="SAME")  # enough for threads
    yield Case(spoiled(g, g.tensor(1, 6, 6, 2)), weights(g, 2, 1, 2, 2), strides=ONES, padding="SAME")


@cases("Conv2D", "DepthwiseConv2dNative", over="")
def bad_convolutions(g):
    g.dtype = "float32"
    images, filter, good = g.tensor(1, 4, 4, 2), weights(g, 2, 2, 2, 2), {"strides": ONES, "padding": "SAME"}
    for values in [*bad_lists(), [1, 1, 2, 1]]:
        yield Case(images, filter, **good | {"strides": values})
        yield Case(images, filter, **good | {"dilations": values})
    for attrs in [*bad_paddings(), {"data_format": "NCHW"}]:
        yield Case(images, filter, **good | attrs)
    for shape in (2, 2, 2), (2, 2, 3, 2), (2, 2, 1, 3), (2, 2, 4, 2), (1, 2, 2, 2, 2):
        yield Case(images, weights(g, *shape), **good)
    yield Case(images[0], filter, **good)
    yield Case(images, g.array(filter, "float64"), **good)
    yield Case(images[:0].reshape(0, 2, 4, 4), filter, data_format="NCHW", **good)


@cases("Conv3D", slack=3)
def volumes(g):
    for low in [1] * 30 + [0] * 15:
        images = g.tensor(g.integer(low, 2), *g.shape(3, low, 6), g.integer(low, 3))
        # Small weights, since TensorFlow's 16-bit sums lose digits here.
        filter = g.tensor(*g.shape(3, 1, 3), images.shape[4], g.integer(low, 3), low=-0.15, high=0.15)
        yield Case(images, filter, strides=framed(g, 3, 4), **paddings(g, False))
    images, filter, good = g.tensor(1, 2, 2, 2, 2), weights(g, 1, 1, 1, 2, 2), {"strides": [1] * 5, "padding": "SAME"}
    for values in bad_lists(5):
        yield Case(images, filter, **good | {"strides": values})
    for some in images, images[:0], images[:, :0]:
        yield from (Case(some, filter, dilations=values, **good) for values in [[1, 2, 1, 1, 1], *bad_lists(5)])
    yield Case(images, filter, data_format="NCDHW", **good)
    yield Case(images, filter[:, :, :, :1], **good)
    yield Case(images[0], filter[0], **good)


@cases("Conv2DBackpropInput", "Conv2DBackpropFilter", slack=6)
def gradients(g):
    def call(images, filter, gradient, **attrs):
        gradient = weights(g, *gradient)
        if g.op == "Conv2DBackpropFilter":
            return Case(weights(g, *images), list(filter), gradient, **attrs)
        return Case(list(g.choice(images, images[1:3])), weights(g, *filter), gradient, **attrs)

    for low in [1] * 40 + [0] * 30:
        images = (g.integer(low, 2), *g.shape(2, low, 7), g.integer(low, 3))
        filter = (*g.shape(2, low, 3), images[3], g.integer(low, 3))
        attrs = {"strides": framed(g), **paddings(g)}
        extra = np.reshape(attrs.get("explicit_paddings", [0] * 8), (4, 2)).sum(1)[1:3]
        room = np.array(images[1:3]) - 1 if attrs["padding"] == "SAME" else images[1:3] + extra - filter[:2]
        gradient = (images[0], *np.maximum(room // attrs["strides"][1:3] + 1, 0), filter[3])
        # TensorFlow crashes on some empty tensors, unless the result or the batch is empty too.
        if 0 not in (*images, *filter, *gradient) or 0 in (images[0], images[3]):
            yield call(images, filter, gradient, **attrs)
    good, shapes = {"strides": ONES, "padding": "SAME"}, [(1, 3, 3, 2), (2, 2, 2, 2), (1, 3, 3, 2)]
    for attrs in [*bad_paddings(), {"data_format": "NCHW"}, {"dilations": [1, 2, 2, 1]}]:
        yield call(*shapes, **good | attrs)
    for values in bad_lists():
        yield call(*shapes, **good | {"strides": values})
    for gradient in (2, 3, 3, 2), (1, 2, 3, 2), (1, 3, 3, 1), (3, 3, 2):
        yield call(*shapes[:2], gradient, **good)
    yield call(shapes[0], (2, 2, 1, 2), shapes[2], **good)
    yield call(shapes[0], (2, 2, 2), shapes[2], **good)
    for batch, channels, outputs in (0, 4, 2), (1, 0, 2), (1, 4, 0):
        yield call((batch, 3, 3, channels), (1, 1, 2, outputs), (batch, 3, 3, outputs), **good)
    if g.dtype == "float64":
        yield call((2, 70, 60, 8), (3, 3, 8, 2), (2, 70, 60, 2), **good)


@cases("Dilation2D", slack=0)
def dilations(g):
    for low in [1] * 14 + [0] * 6:
        images = spoiled(g, g.tensor(g.integer(low, 2), *g.shape(2, low, 8), g.integer(low, 3)))
        filter = spoiled(g, g.tensor(*g.shape(2, low, 3), images.shape[3]))
        yield Case(images, filter, strides=framed(g), rates=framed(g), **paddings(g, False))
    if g.dtype == "float32":
        images, good = g.tensor(2, 50, 50, 2), {"strides": ONES, "rates": ONES, "padding": "SAME"}
        for shape in (3, 3, 2), (3, 3, 1), (3, 3):
            yield Case(images, g.tensor(*shape), **good)
        for values in bad_lists():
            yield Case(images[:, :4, :4], g.tensor(2, 2, 2), **good | {g.choice("strides", "rates"): values})


@cases("ExtractImagePatches", slack=0)
def patches(g):
    for low in [1] * 12 + [0] * 3:
        images = g.tensor(g.integer(low, 2), *g.shape(2, low, 9), g.integer(low, 3))
        yield Case(images, ksizes=framed(g), strides=framed(g, high=5), rates=framed(g), **paddings(g, False))
    good = {"ksizes": ONES, "strides": ONES, "rates": ONES, "padding": "SAME"}
    yield Case(g.tensor(2, 2, 2), **good)
    for values in bad_lists():
        yield Case(g.tensor(1, 2, 2, 2), **good | {g.choice("ksizes", "strides", "rates"): values})


def pool(g, images, ksize, strides, **attrs):
    if g.op == "MaxPoolV2":
        return Case(images, ksize, strides, **attrs)
    if g.op == "MaxPoolWithArgmax":
        attrs |= {"include_batch_in_index": g.choice(True, False), "Targmax": g.choice("int32", "int64")}
    return Case(images, ksize=ksize, strides=strides, **attrs)


@cases("AvgPool", "AvgPool3D", slack=2)
@cases("MaxPool", "MaxPoolV2", "MaxPoolWithArgmax", "MaxPool3D", slack=0)
def pools(g):
    rank = 3 if "3D" in g.op else 2
    for low in [1] * 18 + [0] * 4:
        images = g.tensor(g.integer(low, 3), *g.shape(rank, low, 10), g.choice(low, 2, 3, 9))
        # With more channels, what TensorFlow's 3-D pools make of a NaN depends on the processor's vector width.
        odd = spoiled(g, images[..., : 3 if rank == 3 else None])
        images = g.choice(images, odd, g.array(g.rng.integers(0, 2, images.shape)))
        yield pool(g, images, framed(g, rank, 4), framed(g, rank, 4), **paddings(g, g.op == "MaxPool", 1))
    ones = [1] * (rank + 2)
    yield pool(g, g.tensor(1, *[3] * rank, 2), [1, *[10**6 if rank == 2 else 11] * rank, 1], ones, padding="SAME")
    yield pool(g, g.tensor(2, *[7] * rank, 2), [1, *[7] * rank, 1], ones, padding="VALID")
    # TensorFlow's AvgPool3D sums bfloat16 in 16 bits, which drifts by 5% over a window this large.
    if (g.op, g.dtype) != ("AvgPool3D", "bfloat16"):
        side, window = (60, 50) if rank == 2 else (9, 8)
        yield pool(g, g.tensor(1, *[side] * rank, 1, low=0), [1, *[window] * rank, 1], ones, padding="VALID")
    images = g.tensor(2, *[2] * rank, 6)
    for run, stride in (2, 2), (3, 3), (6, 6), (4, 4), (2, 1):
        yield pool(g, images, [*ones[1:], run], [*ones[1:], stride], padding="VALID")
    if g.dtype != "float32":
        return
    yield pool(g, g.tensor(2, *[40] * rank, 24 // rank**2), [1, *[3] * rank, 1], ones, padding="SAME")
    yield pool(g, spoiled(g, images), [*ones[1:], 2], [*ones[1:], 2], padding="SAME")
    yield pool(g, images, [*ones[1:], 2], [1, 2, *ones[3:], 2], padding="VALID")
    yield pool(g, images, [1, 2, *ones[3:], 2], [*ones[1:], 2], padding="VALID")
    yield pool(g, images[0], ones, ones, padding="SAME")
    for values in bad_lists(rank + 2):
        yield pool(g, images, values, ones, padding="SAME")
        yield pool(g, images, ones, values, padding="SAME")
    if g.op != "MaxPoolWithArgmax":
        yield pool(g, images, ones, ones, padding="SAME", data_format="NCDHW" if rank == 3 else "NCHW")
    for attrs in bad_paddings() if g.op == "MaxPool" else ():
        yield pool(g, images, [1, 2, 2, 1], ones, **attrs)
