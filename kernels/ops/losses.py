"""Cross-entropy losses, each with its gradient."""

import numpy as np

from ..checks import broadcast_shape, check_indices, check_rank, check_size, require
from ..definition import Sample, kernel
from ..tensors import Array

_LOGITS = [[1.0, 2.0, 3.0], [1000.0, 0.0, 0.0]]


def _softmax(logits: Array) -> tuple[Array, Array, Array]:
    """The probabilities; and the shifted logits and log-sums, whose difference is their logarithm."""
    shifted = logits - np.maximum.reduce(logits, 1, keepdims=True, initial=-np.inf)
    powers = np.exp(shifted)
    totals = np.einsum("ij->i", powers)[:, None]
    powers /= totals
    return powers, shifted, np.log(totals)


@kernel(
    "SoftmaxCrossEntropyWithLogits",
    widen=True,
    samples=[Sample("a fair and a bad guess", features=_LOGITS, labels=[[0.0, 0.5, 0.5], [0.0, 1.0, 0.0]])],
)
def softmax_cross_entropy(features: Array, labels: Array) -> tuple[Array, Array]:
    """Each row's cross-entropy between the labels and the softmax of the logits, and its gradient."""
    if features.shape != labels.shape:
        check_size(broadcast_shape(features.shape, labels.shape), features.dtype)
        features, labels = np.broadcast_arrays(features, labels)
    require(features.ndim == 2, "`features` and `labels` must broadcast to a matrix")
    gradient, shifted, log_totals = _softmax(features)
    gradient -= labels
    return np.einsum("ij,ij->i", labels, np.subtract(log_totals, shifted, shifted)), gradient


@kernel(
    "SparseSoftmaxCrossEntropyWithLogits",
    widen=True,
    samples=[Sample("a good and a bad guess", features=_LOGITS, labels=[2, 1])],
)
def sparse_softmax_cross_entropy(features: Array, labels: Array) -> tuple[Array, Array]:
    """Each row's cross-entropy given the number of its true class, and its gradient."""
    check_rank(features, "features", 2)
    require(labels.shape == features.shape[:1], "`labels` must be a vector with a class for each row of `features`")
    require(features.shape[1], "there must be at least one class")
    check_indices(labels, features.shape[1], "labels")
    gradient, shifted, log_totals = _softmax(features)
    truth = np.arange(len(labels)), labels
    gradient[truth] -= 1
    return log_totals[:, 0] - shifted[truth], gradient
