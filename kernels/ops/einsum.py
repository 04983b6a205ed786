"""Einsum, worked out as diagonals, sums and one batched matrix product."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...registry import KexploreError
from ..checks import broadcast_shape, check_size, dims, require
from ..definition import Sample, kernel
from ..tensors import Array
from .matmul import matrix_product

Shape = tuple[int, ...]
Labels = list[str | int]
"""A letter for each named axis. The axes of an ellipsis are numbered back from its end, as they broadcast."""


class Operand(NamedTuple):
    """How to make an input into a stack of matrices."""

    axes: list[int]
    kept: list[int]
    """In the order wanted. Other axes are summed, and repeated ones give their diagonal."""
    shape: Shape


class Steps(NamedTuple):
    operands: list[Operand]
    shape: Shape
    """Of the product, with an axis for each label."""
    axes: list[int]
    """For each axis of the result, that of the product."""


def _labels(term: str, spare: int) -> Labels:
    before, ellipsis, after = term.partition("...")
    require("." not in before + after, "a term can have one ellipsis, and no other dots")
    return [*before, *range(-spare if ellipsis else 0, 0), *after]


def _parsed(equation: str, shapes: tuple[Shape, ...]) -> tuple[list[Labels], Labels, dict[str | int, int]]:
    """The labels of the inputs and of the output, and the size of each label."""
    require(equation.count("->") == 1, "the equation must have exactly one `->`")
    left, right = equation.encode("utf-8", "surrogateescape").decode("latin-1").split("->")  # a label is a byte
    terms = left.split(",")
    require(len(terms) <= 2, "the equation can have one or two inputs")
    require(len(terms) == len(shapes), f"the equation has {len(terms)} inputs, but {len(shapes)} were given")
    inputs, sizes, spread = [], {}, ()
    for term, shape in zip(terms, shapes):
        inputs.append(labels := _labels(term, len(shape) - len(term) + 3))
        require(len(labels) == len(shape), f"the term `{term}` does not fit a tensor of shape {dims(shape)}")
        spread = broadcast_shape(spread, tuple(size for label, size in zip(labels, shape) if isinstance(label, int)))
        for label, size in zip(labels, shape):
            if isinstance(label, str) and sizes.setdefault(label, size) != size:
                raise KexploreError(f"the label `{label}` stands for both {sizes[label]} and {size}")
    require(not spread or "..." in right, "the inputs have axes under an ellipsis, so the output needs one too")
    output, sizes = _labels(right, len(spread)), sizes | dict(enumerate(spread, -len(spread)))
    require(sizes.keys() >= set(output), "every label of the output must be in an input")
    return inputs, output, sizes


@lru_cache(1024)
def _steps(equation: str, shapes: tuple[Shape, ...], dtype: np.dtype) -> Steps:
    inputs, output, sizes = _parsed(equation, shapes)
    check_size([sizes[label] for label in output], dtype)
    wanted = list(dict.fromkeys(output))
    shared = [label for label in dict.fromkeys(inputs[0]) if len(inputs) == 2 and label in inputs[1]]
    batch, inner = [label for label in wanted if label in shared], [label for label in shared if label not in wanted]
    free = [[label for label in wanted if label in labels and label not in shared] for labels in inputs]
    operands = []
    for labels, shape, (rows, columns) in zip(inputs, shapes, [(free[0], inner), (inner, free[-1])]):
        own = dict(zip(labels, shape))
        matrix = [math.prod(own[label] for label in group) for group in (rows, columns)]
        axes, kept = ([labels.index(label) for label in group] for group in (labels, batch + rows + columns))
        operands.append(Operand(axes, kept, (*[own[label] for label in batch], *matrix)))
    order = sum(free, batch)
    return Steps(operands, tuple(sizes[label] for label in order), [order.index(label) for label in output])


def _matrices(tensor: Array, operand: Operand) -> Array:
    if len(operand.kept) == tensor.ndim:
        return tensor.transpose(operand.kept).reshape(operand.shape)
    return np.einsum(tensor, operand.axes, operand.kept).reshape(operand.shape)


@kernel(
    "Einsum",
    widen=True,
    samples=[
        Sample("a matrix times a vector", inputs=[[[1.0, 2.0], [3.0, 4.0]], [1.0, 10.0]], equation="ij,j->i"),
        Sample("a trace", inputs=[[[1.0, 2.0], [3.0, 4.0]]], equation="ii->"),
    ],
)
def einsum(inputs: list[Array], *, equation: str) -> Array:
    """Multiplies one or two tensors along labelled axes, and sums over the labels that the output lacks."""
    operands, shape, axes = _steps(equation, tuple([tensor.shape for tensor in inputs]), inputs[0].dtype)
    matrices = list(map(_matrices, inputs, operands))
    product = (matrix_product(*matrices) if len(matrices) == 2 else matrices[0]).reshape(shape)
    if len(axes) == len(shape):
        return product.transpose(axes)
    # A label that the output repeats is laid along a diagonal.
    result = np.zeros([shape[axis] for axis in axes], product.dtype)
    steps = [sum(step for step, own in zip(result.strides, axes) if own == axis) for axis in range(len(shape))]
    np.lib.stride_tricks.as_strided(result, shape, steps)[...] = product
    return result
