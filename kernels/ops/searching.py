"""Finding elements: the true ones, the largest, or their places in an order."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import check_most_dims, check_shape, coordinates


@kernel("Where", samples=[Sample("a row for each true value", input=[[True, False], [True, True]])])
def where(x: Array) -> Array:
    """Lists the coordinates of the values that are true or not zero."""
    require(x.dtype != np.float16, "TensorFlow's kernel is registered for float16, but refuses it")
    check_rank(x, "input", 1, or_more=True)
    check_most_dims(x.ndim, 8)
    return coordinates(x.astype(bool, copy=False).ravel().nonzero()[0], x.shape)


def _descending(rows: Array) -> Array:
    """Keys that sort the other way. `~` serves for integers, where `-` would overflow."""
    return -rows if rows.dtype.kind == "f" else ~rows


def _best(rows: Array, count: int) -> Array:
    """The flat indices of the `count` largest values of each row, largest first. NaN comes last."""
    width = rows.shape[1]
    firsts = np.arange(0, rows.size, width)[:, None]
    if count == 1:
        best = rows.argmax(1)[:, None] + firsts
        if not np.count_nonzero(np.isnan(rows.take(best))):
            return best
    keys = _descending(rows)
    if rows.size < 512 or count * 4 > width:
        return keys.argsort(kind="stable")[:, :count] + firsts
    # Partitioning finds each row's cut-off but scrambles ties, so all that reach the cut-off are sorted.
    cutoffs = np.partition(keys, count - 1)[:, count - 1 : count]
    (reached,) = (~(keys > cutoffs)).ravel().nonzero()
    ranked = reached[np.lexsort((keys.take(reached), reached // width))]
    return ranked[reached.searchsorted(firsts) + np.arange(count)]


@kernel("TopKV2", widen=True, samples=[Sample("ties go to the lower index", input=[1.0, 5.0, 3.0, 5.0], k=3)])
def top_k(x: Array, k: Array, *, index_type: str) -> tuple[Array, Array]:
    """Finds the `k` largest values along the last axis, and their indices."""
    check_rank(x, "input", 1, or_more=True)
    count, width = scalar(k, "k"), x.shape[-1]
    if not 0 <= count <= width:
        raise KexploreError(f"`k` must be from 0 to {width}, the size of the last dimension, not {count}")
    if index_type == "int16" and width >= 2**15:
        raise KexploreError(f"int16 indices cannot address {width} elements")
    shape = (*x.shape[:-1], count)
    if 0 in shape:
        return np.empty(shape, x.dtype), np.empty(shape, index_type)
    best = _best(x.reshape(-1, width), count).reshape(shape)
    return x.take(best), best % width


@kernel(
    "InTopKV2",
    samples=[Sample("a tie counts as in", predictions=[[0.1, 0.7, 0.2], [0.4, 0.4, 0.2]], targets=[2, 1], k=1)],
)
def in_top_k(predictions: Array, targets: Array, k: Array) -> Array:
    """Says for each row whether its target class is among the `k` best predictions."""
    check_rank(predictions, "predictions", 2)
    rows, classes = predictions.shape
    check_shape(targets, "targets", (rows,))
    count = scalar(k, "k")
    if not classes:
        return np.zeros(rows, bool)
    scores = predictions.take(np.arange(0, predictions.size, classes) + targets, mode="clip")
    hits = (targets >= 0) & (targets < classes)
    if classes > 256:  # the first few classes rule out most misses
        hits &= _count_above(predictions[:, :32], scores) < count
    open_rows = predictions[hits]
    hits[hits] = (_count_above(open_rows, scores[hits]) < count) & np.isfinite(open_rows).all(1)
    return hits


def _count_above(rows: Array, scores: Array) -> Array:
    return np.add.reduce((rows > scores[:, None]).view(np.uint8), 1, np.min_scalar_type(rows.shape[1]))


def _bisect(rows: Array, values: Array, right: bool) -> Array:
    """A binary search of every row at once, with the probes of C++'s, so unsorted rows give the same answer too."""
    width = rows.shape[1]
    if values.size <= 64 and rows.size <= 1024:  # Python's own search makes the same probes
        search = bisect_right if right else bisect_left
        found = [search(row, value) for row, wanted in zip(rows.tolist(), values.tolist()) for value in wanted]
        return np.array(found, np.int32).reshape(values.shape)
    counter = np.min_scalar_type(width)
    low, length = np.zeros(values.shape, counter), np.full(values.shape, width, counter)
    flat, firsts = rows.ravel(), np.arange(len(rows))[:, None] * width
    at, probes = np.empty(values.shape, np.intp), np.empty_like(values, order="C")
    for _ in range(width.bit_length()):
        half = length // 2
        flat.take(np.add(firsts, low + half, out=at), out=probes, mode="clip")
        onward = (~(values < probes) if right else probes < values) & (length > 0)
        low += onward * (half + 1)
        length = (length - onward) // 2
    return low


def _bound(sorted_inputs: Array, values: Array, right: bool) -> Array:
    check_rank(sorted_inputs, "sorted_inputs", 2)
    check_rank(values, "values", 2)
    require(len(sorted_inputs) == len(values), "`sorted_inputs` and `values` must have the same number of rows")
    return _bisect(sorted_inputs, values, right)


_SEARCH = {"sorted_inputs": [[1, 3, 3, 7]], "values": [[0, 3, 9]]}


@kernel("LowerBound", widen=True, samples=[Sample("before equal values", **_SEARCH)])
def lower_bound(sorted_inputs: Array, values: Array) -> Array:
    """Finds the first place in a sorted row at which each value could be inserted."""
    return _bound(sorted_inputs, values, right=False)


@kernel("UpperBound", widen=True, samples=[Sample("after equal values", **_SEARCH)])
def upper_bound(sorted_inputs: Array, values: Array) -> Array:
    """Finds the last place in a sorted row at which each value could be inserted."""
    return _bound(sorted_inputs, values, right=True)


@kernel(
    "Bucketize", samples=[Sample("a boundary opens its bucket", input=[-5.0, 0.0, 9.0, 10.0], boundaries=[0.0, 10.0])]
)
def bucketize(x: Array, *, boundaries: tuple[float, ...]) -> Array:
    """Numbers each value by how many of the boundaries it has reached."""
    require(not any(after < before for before, after in pairwise(boundaries)), "`boundaries` must be sorted")
    edges = np.array([boundaries], x.dtype if x.dtype.kind == "f" else np.float32)
    if x.dtype.kind == "i":
        x = x.astype(np.float32)  # as C++ does to compare an integer with a float
    return _bisect(edges, x.reshape(1, -1), right=True).reshape(x.shape)
