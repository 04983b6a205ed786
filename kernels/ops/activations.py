"""Activations."""

import numpy as np

from ..checks import check_rank
from ..definition import Sample, kernel
from ..tensors import Array


@kernel("LeakyRelu", widen=True, samples=[Sample("slope above one", features=[-2.0, 3.0], alpha=2.0)])
def leaky_relu(features: Array, *, alpha: float) -> Array:
    """Scales the negative values by `alpha`."""
    # max(x, alpha * x) picks the wrong side once alpha > 1.
    return np.where(features > 0, features, features * features.dtype.type(alpha))


@kernel("Softmax", widen=True, samples=[Sample("huge logits do not overflow", logits=[[1.0, 2.0], [1000.0, 1001.0]])])
def softmax(logits: Array) -> Array:
    """Turns the last axis into probabilities."""
    check_rank(logits, "logits", 1, or_more=True)
    powers = np.exp(logits - logits.max(-1, keepdims=True, initial=-np.inf))
    return powers / powers.sum(-1, keepdims=True)
