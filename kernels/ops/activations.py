"""Activations."""

import numpy as np

from ..checks import check_rank
from ..definition import Sample, kernel
from ..tensors import Array
from ._elementwise import choose, clamped
from ._pieces import elementwise
from ._reducing import reduce_axes

_FEATURES = [Sample("both signs", features=[-8.0, -1.0, 0.0, 1.0, 8.0])]
_LOGITS = [Sample("huge logits do not overflow", logits=[[1.0, 2.0, 3.0], [1001.0, 1002.0, 1003.0]])]
_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


@kernel("Relu", widen=True, samples=_FEATURES)
def relu(features: Array) -> Array:
    """Replaces negative values with 0."""
    return features if features.dtype.kind == "u" else np.maximum(features, features.dtype.type(0))


@kernel("Relu6", widen=True, samples=_FEATURES)
def relu6(features: Array) -> Array:
    """Clips to [0, 6]."""
    return features.clip(features.dtype.type(0), features.dtype.type(6))


@kernel("LeakyRelu", widen=True, samples=[*_FEATURES, Sample("slope above one", features=[-2.0, 3.0], alpha=2.0)])
def leaky_relu(features: Array, *, alpha: float) -> Array:
    """Scales the negative values by `alpha`."""
    scaled = features * features.dtype.type(alpha)
    # The maximum is quicker, but picks the wrong side once alpha > 1.
    return np.maximum(features, scaled) if 0 < alpha <= 1 else choose(features > 0, features, scaled)


def _exponential_unit(features: Array, alpha: float) -> Array:
    # Each term is 0 on the other's side, which is quicker than choosing between them.
    zero, infinity = features.dtype.type(0), features.dtype.type(np.inf)
    result = np.exp(clamped(features, -infinity, zero))
    result -= 1
    if alpha != 1:
        result *= alpha
    result += clamped(features, zero, infinity)
    return result


@kernel("Elu", widen=True, samples=_FEATURES)
def elu(features: Array) -> Array:
    """x where it is positive, else exp(x) - 1."""
    return _exponential_unit(features, 1)


@kernel("Selu", widen=True, samples=_FEATURES)
def selu(features: Array) -> Array:
    """Elu, scaled so that layers keep a mean of 0 and a variance of 1."""
    return _exponential_unit(features, _SELU_ALPHA) * features.dtype.type(_SELU_SCALE)


@kernel("Softplus", widen=True, samples=_FEATURES)
def softplus(features: Array) -> Array:
    """log(1 + exp(x)), a smooth Relu."""
    result = np.log1p(np.exp(-np.abs(features)))
    result += relu(features)
    return result


@kernel("Softsign", widen=True, samples=_FEATURES)
def softsign(features: Array) -> Array:
    """x / (1 + |x|)."""
    return features / (np.abs(features) + features.dtype.type(1))


@kernel("Sigmoid", widen=True, samples=[Sample("both tails", x=[-100.0, -1.0, 0.0, 1.0, 100.0])])
def sigmoid(x: Array) -> Array:
    """1 / (1 + exp(-x))."""
    result = np.negative(x, out=np.empty_like(x))
    np.exp(result, out=result)
    result += 1
    return np.reciprocal(result, out=result)


def _shifted(logits: Array, out: Array | None) -> Array:
    """With each row's largest logit at 0, so that exp cannot overflow."""
    check_rank(logits, "logits", 1, or_more=True)
    return np.subtract(logits, reduce_axes(np.maximum, logits, (logits.ndim - 1,), True, -np.inf), out)


def _row_sums(x: Array) -> Array:
    return reduce_axes(np.add, x, (x.ndim - 1,), True, 0)


def _softmax(logits: Array, out: Array | None = None) -> Array:
    powers = _shifted(logits, out)
    np.exp(powers, out=powers)
    powers /= _row_sums(powers)
    return powers


def _log_softmax(logits: Array, out: Array | None = None) -> Array:
    shifted = _shifted(logits, out)
    shifted -= np.log(_row_sums(np.exp(shifted)))
    return shifted


@kernel("Softmax", widen=True, samples=_LOGITS)
def softmax(logits: Array) -> Array:
    """Turns the last axis into probabilities."""
    return elementwise(_softmax, logits, whole_axes=1)


@kernel("LogSoftmax", widen=True, samples=_LOGITS)
def log_softmax(logits: Array) -> Array:
    """Turns the last axis into logarithms of probabilities."""
    return elementwise(_log_softmax, logits, whole_axes=1)
