"""The ops that TensorFlow's graph optimizer makes from a product, a bias or batch norm, and an activation."""

from typing import Any

import numpy as np

from ..checks import require
from ..definition import Sample, kernel
from ..tensors import Array
from ._windows import BOX, GRID, Ints, channels_last
from .activations import elu, leaky_relu, relu, relu6, sigmoid
from .convolution import conv2d
from .matmul import matmul
from .normalization import rescaled

_ACTIVATIONS = {"Relu": relu, "Relu6": relu6, "Elu": elu, "Tanh": np.tanh, "Sigmoid": sigmoid}
_RECTIFIERS = ("Relu", "Relu6", "Elu", "LeakyRelu")
_BIAS_AND_RELU: dict[str, Any] = {"args": [[-15.0]], "fused_ops": ["BiasAdd", "Relu"]}


def _check_fusion(fused_ops: tuple[str, ...], firsts: tuple[str, ...], seconds: tuple[str, ...]) -> None:
    if not (
        1 <= len(fused_ops) <= 2 and fused_ops[0] in firsts and fused_ops[-1] in (seconds if fused_ops[1:] else firsts)
    ):
        require(False, f"`fused_ops` must be {' or '.join(firsts)}, then perhaps one of {', '.join(seconds)}")


def _finished(product: Array, args: list[Array], fused_ops: tuple[str, ...], epsilon: float, alpha: float) -> Array:
    count = 1 if fused_ops[0] == "BiasAdd" else 4
    require(len(args) == count, f"{fused_ops[0]} takes {count} of `args`")
    if not product.size:
        return product
    require(all(arg.shape == product.shape[-1:] for arg in args), "each of `args` must have a value per output channel")
    if count == 1:
        product += args[0]
    else:
        scale, offset, mean, variance = args
        rows = product.reshape(-1, len(scale))
        product = rescaled(rows, mean, scale / np.sqrt(variance + epsilon), offset).reshape(product.shape)
    for name in fused_ops[1:]:
        product = leaky_relu(product, alpha=alpha) if name == "LeakyRelu" else _ACTIVATIONS[name](product)
    return product


@kernel(
    "_FusedConv2D",
    widen=True,
    dtypes=["bfloat16", "float32", "float64"],  # the other kernels are registered, but refuse to run on a CPU
    samples=[
        Sample(
            "bias and Relu",
            input=GRID,
            filter=BOX,
            host_args=[],
            num_args=1,
            strides=[1, 1, 1, 1],
            padding="VALID",
            **_BIAS_AND_RELU,
        )
    ],
)
def fused_conv2d(
    input: Array,
    filter: Array,
    args: list[Array],
    host_args: list[Array],
    *,
    num_args: int,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints,
    data_format: str,
    dilations: Ints,
    fused_ops: tuple[str, ...],
    epsilon: float,
    leakyrelu_alpha: float,
) -> Array:
    """Conv2D, then BiasAdd or FusedBatchNorm, then perhaps an activation."""
    _check_fusion(fused_ops, ("BiasAdd", "FusedBatchNorm"), _RECTIFIERS)
    channels_last(data_format)
    require(num_args == len(args), "`num_args` must be the number of `args`")
    require(all(arg.dtype == input.dtype for arg in args), "`args` must have the input's dtype")
    attrs = {"strides": strides, "explicit_paddings": explicit_paddings, "dilations": dilations}
    product = conv2d(input, filter, padding=padding, data_format=data_format, **attrs)
    require(not product.size or input.shape[3] == filter.shape[2], "a fused convolution cannot have groups")
    return _finished(product, args, fused_ops, epsilon, leakyrelu_alpha)


@kernel(
    "_FusedMatMul",
    widen=True,
    samples=[Sample("bias and Relu", a=[[1.0, 2.0], [3.0, 4.0]], b=[[1.0], [5.0]], **_BIAS_AND_RELU)],
)
def fused_matmul(
    a: Array,
    b: Array,
    args: list[Array],
    *,
    transpose_a: bool,
    transpose_b: bool,
    fused_ops: tuple[str, ...],
    leakyrelu_alpha: float,
) -> Array:
    """MatMul, then BiasAdd, then perhaps an activation."""
    _check_fusion(fused_ops, ("BiasAdd",), (*_RECTIFIERS, "Tanh", "Sigmoid"))
    product = matmul(a, b, transpose_a=transpose_a, transpose_b=transpose_b)
    if len(args) == 1 and not a.size:
        return product  # with nothing to multiply, TensorFlow skips the bias too
    return _finished(product, args, fused_ops, 0, leakyrelu_alpha)
