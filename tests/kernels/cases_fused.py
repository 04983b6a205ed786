from cases_windows import ONES, framed, paddings, spoiled, weights
from kernel_cases import Case, cases

ACTIVATIONS = [[], ["Relu"], ["Relu6"], ["Elu"], ["LeakyRelu"], ["Tanh"], ["Sigmoid"], ["GeluExact"], ["Add"]]
MISFUSED = [[], ["Relu"], ["Relu", "BiasAdd"], ["BiasAdd", "Relu", "Relu"], ["BiasAdd", "BiasAdd"]]


def extras(g, first, channels):
    return [g.tensor(channels, low=low, high=2) for low in ([-2] if first == "BiasAdd" else [-2, -2, -2, 0.5])]


@cases("_FusedConv2D", slack=6)
def convolutions(g):
    def call(images, filter, args, fused_ops, **attrs):
        attrs = {"strides": ONES, "padding": "SAME", "num_args": len(args)} | attrs
        return Case(images, filter, args, [], fused_ops=fused_ops, **attrs)

    for first in "BiasAdd", "FusedBatchNorm":
        for activation in ACTIVATIONS:
            for low in 1, 1, 1, 0:
                images = g.tensor(g.integer(low, 2), *g.shape(2, 2, 7), g.integer(1, 3))
                filter = weights(g, *g.shape(2, 1, 3), images.shape[3], g.integer(low, 4))
                attrs = {"strides": framed(g), "dilations": framed(g, high=2), **paddings(g)}
                attrs |= {"epsilon": g.choice(1e-3, 0.5), "leakyrelu_alpha": g.choice(0.2, 3.0, -1.0)}
                images = g.choice(images, images, spoiled(g, weights(g, *images.shape)))
                yield call(images, filter, extras(g, first, filter.shape[3]), [first, *activation], **attrs)
    images, filter, bias = g.tensor(1, 2, 2, 2), weights(g, 1, 1, 2, 2), g.tensor(2)
    yield from (call(images, filter, [bias], fused_ops) for fused_ops in [*MISFUSED, ["FusedBatchNorm"]])
    yield from (call(images, filter, args, ["BiasAdd"]) for args in ([bias, bias], [bias[None]]))
    yield call(images, filter[:, :, :1], [bias], ["BiasAdd"])
    yield call(images, filter, [bias], ["BiasAdd"], data_format="NCHW")
    yield call(images, filter, [bias], ["BiasAdd"], num_args=2)
    yield call(images, filter, [bias], ["BiasAdd"], filter_format="OIHW")


@cases("_FusedMatMul", slack=3)
def products(g):
    for activation in [*ACTIVATIONS, ["GeluApproximate"]]:
        for low in 1, 1, 1, 1, 0:
            (rows, inner, columns), flips = g.shape(3, low, 5), (g.choice(True, False), g.choice(True, False))
            a, b = g.tensor(rows, inner), weights(g, inner, columns)
            a = g.choice(a, a, spoiled(g, a))
            attrs = {"transpose_a": flips[0], "transpose_b": flips[1], "leakyrelu_alpha": g.choice(0.2, 3.0, -1.0)}
            inputs = a.T if flips[0] else a, b.T if flips[1] else b, [g.tensor(columns)]
            yield Case(*inputs, fused_ops=["BiasAdd", *activation], **attrs)
    a, bias = g.tensor(2, 2), g.tensor(2)
    yield from (Case(a, a, [bias], fused_ops=fused_ops) for fused_ops in MISFUSED)
    yield Case(a, a, [bias] * 4, fused_ops=["FusedBatchNorm"])
    for inputs in (a, a, [bias] * 2), (a, a, [a]), (a, a[:1], [bias]), (bias, a, [bias]), (a[:, :0], a[:0], [bias]):
        yield Case(*inputs, fused_ops=["BiasAdd"])
