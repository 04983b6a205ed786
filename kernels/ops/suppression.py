"""Non-max suppression: picking the best boxes that do not overlap too much."""

import heapq
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ...registry import KexploreError
from ..checks import check_rank, check_size, dims, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import pieces

Entry = tuple[float, int, int]
"""A waiting box: minus its score, its index, and how many of the kept boxes it has met."""

_BLOCK = 128
_TINY = float(np.finfo(np.float32).tiny)
_BOXES: dict[str, Any] = {
    "boxes": [[0.0, 0.0, 1.0, 1.0], [0.0, 0.1, 1.0, 1.1], [0.0, 2.0, 1.0, 3.0]],
    "scores": [0.8, 0.9, 0.3],
    "max_output_size": 3,
    "iou_threshold": 0.5,
}
_NO_THRESHOLD = np.array(-np.inf, np.float32)


def _ranked(scores: Array, threshold: Any) -> Iterator[Array]:
    """Blocks of the indices that score above the threshold: best first, and the lower index first among equals."""
    waiting, count = scores > threshold, 16 * _BLOCK
    # Few are usually needed, so only the best of those waiting are sorted each time.
    while (rest := scores[waiting]).size:
        best = waiting & (scores >= np.partition(rest, -count)[-count]) if rest.size > count else waiting
        indices = best.nonzero()[0]
        indices = indices[(-scores[indices]).argsort(kind="stable")]
        yield from (indices[start : start + _BLOCK] for start in range(0, len(indices), _BLOCK))
        if best is waiting:
            return
        waiting, count = waiting ^ best, count * 8


def _measured(boxes: Array) -> Array:
    """Five rows: top, left, bottom, right and area. A box may name any two opposite corners."""
    corners = boxes.T.astype(np.float32, order="C")
    first, second = corners[:2], corners[2:]
    # Of a number and a NaN, TensorFlow keeps whichever comes first.
    low, high = np.minimum(first, np.fmin(first, second)), np.maximum(first, np.fmax(first, second))
    sides = high - low
    return np.concatenate([low, high, sides[:1] * sides[1:]])


def _overlaps(these: Array, those: Array) -> Array:
    """The intersection over the union, for every pair of measured boxes."""
    these, those = these[:, :, None], those[:, None]
    sides = np.minimum(these[2:4], those[2:4])
    sides -= np.maximum(these[:2], those[:2])
    np.maximum(sides, 0, out=sides)
    shared = sides[0] * sides[1]
    shared /= these[4] + those[4] - shared
    return shared


@cache
def _earlier() -> Array:
    return ~np.tri(_BLOCK, dtype=bool)


def _greedy(boxes: Array, scores: Array, limit: int, most: Any, threshold: Any) -> Array | None:
    """Keeps each box that overlaps no better box that was kept. None if a box is not finite."""
    chosen, kept = [np.empty(0, np.intp)], np.empty((5, 0), np.float32)
    for block in _ranked(scores, threshold):
        measured = _measured(boxes.take(block, 0))
        if not measured[4].max() < np.inf:
            return None
        for piece in pieces(kept.shape[1:], _BLOCK) if kept.size else ():
            clear = ~(_overlaps(kept[:, *piece], measured).astype(most.dtype, copy=False) > most).any(0)
            block, measured = block[clear], measured[:, clear]
        beats = (_overlaps(measured, measured).astype(most.dtype, copy=False) > most) & _earlier()[
            : len(block), : len(block)
        ]
        # A beaten box beats no other. Each round settles at least one more box, and usually nearly all.
        alive, before = ~beats.any(0), b"\1" * len(block)
        while before != (before := alive.tobytes()):
            alive = ~beats[alive].any(0)
        chosen.append(block[alive])
        if kept.shape[1] + len(chosen[-1]) >= limit or len(scores) <= _BLOCK:
            break
        kept = np.concatenate([kept, measured[:, alive]], 1)
    return np.concatenate(chosen)[:limit]


def _decayed(measured: Array, entries: list[Entry], kept: Array, most: Any, sigma: Any) -> dict[int, float]:
    """By index, the scores after meeting the boxes kept since they were last seen. NaN for a box that drops out."""
    costs, indices, met = zip(*entries)
    since, number = min(met), most.dtype.type
    these, others = measured.take(indices, 1), kept[:, since:][:, ::-1]  # the latest first
    overlaps = _overlaps(others, these).astype(number, copy=False)
    if since < max(met):
        overlaps[np.arange(kept.shape[1] - 1, since - 1, -1)[:, None] < met] = 0
    overlaps[np.fmin(others[4, :, None], these[4]) <= 0] = 0
    if sigma > 0:
        # NumPy's float32 exp can be a bit off, which would break ties another way.
        weights = np.exp(number(-0.5) / sigma * overlaps * overlaps, dtype=np.float64).astype(number)
    else:
        weights = np.where(overlaps > most, number(np.nan), overlaps <= most)
    weights[0] *= np.array(costs, number)
    return dict(zip(indices, (-np.multiply.reduce(weights)).tolist()))


def _soft(boxes: Array, scores: Array, limit: int, most: Any, threshold: Any, sigma: Any) -> tuple[Array, Array]:
    """Takes the best box again and again, and keeps it once the boxes already kept no longer lower its score."""
    blocks, unseen, least = _ranked(scores, threshold), set(), float(threshold)
    queue: list[Entry] = []
    chosen, final, known = [], [], {}
    measured, kept = np.empty((5, len(boxes)), np.float32), np.empty((5, min(limit, len(boxes))), np.float32)
    while len(chosen) < limit:
        if not unseen and (block := next(blocks, None)) is not None:
            unseen, measured[:, block] = set(block.tolist()), _measured(boxes.take(block, 0))
            for score, index in zip(scores[block].tolist(), block.tolist()):
                heapq.heappush(queue, (-score, index, 0))
        if not queue:
            break
        cost, index, met = queue[0]
        if met < len(chosen) and index not in known:
            # The boxes near the top of the heap come next, so they are worked out together.
            known |= _decayed(measured, queue[:_BLOCK], kept[:, : len(chosen)], most, sigma)
        score = known[index] if met < len(chosen) else -cost
        if met < len(chosen) and abs(score) < _TINY:
            score = 0.0  # TensorFlow has no subnormal numbers
        heapq.heappop(queue)
        unseen.discard(index)
        if score == -cost:
            kept[:, len(chosen)], known = measured[:, index], {}
            chosen.append(index)
            final.append(score)
        elif score > least:
            heapq.heappush(queue, (-score, index, len(chosen)))
    return np.array(chosen, np.int32), np.array(final, boxes.dtype)


def _suppress(
    boxes: Array, scores: Array, size: Array, iou: Array, least: Array, sigma: Any = 0, pad: bool = False
) -> tuple[Array, Array, int]:
    """The indices and scores of the boxes that are kept, and how many they are."""
    if scores.ndim != 1 or boxes.shape != (len(scores), 4):
        raise KexploreError(
            f"`boxes` and `scores` must have shapes [n,4] and [n], not {dims(boxes.shape)} and {dims(scores.shape)}"
        )
    limit = scalar(size, "max_output_size")
    require(limit >= 0, "`max_output_size` cannot be negative")
    most, threshold = (boxes.dtype.type(scalar(*pair)) for pair in ((iou, "iou_threshold"), (least, "score_threshold")))
    require(0 <= most <= 1, "`iou_threshold` must be in [0, 1]")
    if pad:
        check_size((limit,), "int32")
    if sigma == 0 and (chosen := _greedy(boxes, scores, limit, most, threshold)) is not None:
        final = scores[chosen]
    else:
        chosen, final = _soft(boxes, scores, limit, most, threshold, sigma)
    count = len(chosen)
    if pad:
        chosen, final = (
            np.concatenate([part, np.zeros(limit - count, part.dtype)]) for part in (chosen.astype(np.int32), final)
        )
    return chosen, final, count


@kernel("NonMaxSuppressionV2", samples=[Sample("the first two overlap", **_BOXES)])
def non_max_suppression_v2(boxes: Array, scores: Array, max_output_size: Array, iou_threshold: Array) -> Array:
    """The indices of the best boxes, leaving out any that overlaps a better one by more than the threshold."""
    return _suppress(boxes, scores, max_output_size, iou_threshold, _NO_THRESHOLD)[0]


@kernel("NonMaxSuppressionV3", samples=[Sample("the first two overlap", score_threshold=0.0, **_BOXES)])
def non_max_suppression_v3(
    boxes: Array, scores: Array, max_output_size: Array, iou_threshold: Array, score_threshold: Array
) -> Array:
    """Non-max suppression of the boxes that score above a threshold."""
    return _suppress(boxes, scores, max_output_size, iou_threshold, score_threshold)[0]


@kernel("NonMaxSuppressionV4", samples=[Sample("padded", score_threshold=0.5, pad_to_max_output_size=True, **_BOXES)])
def non_max_suppression_v4(*inputs: Array, pad_to_max_output_size: bool) -> tuple[Array, int]:
    """Non-max suppression that can pad its result with zeros, and says how many indices are real."""
    chosen, _, count = _suppress(*inputs, pad=pad_to_max_output_size)
    return chosen, count


@kernel(
    "NonMaxSuppressionV5", samples=[Sample("overlap costs score", score_threshold=0.0, soft_nms_sigma=0.5, **_BOXES)]
)
def non_max_suppression_v5(*inputs: Array, pad_to_max_output_size: bool) -> tuple[Array, Array, int]:
    """Soft non-max suppression: with a sigma above 0, overlap lowers a box's score instead of dropping the box."""
    *inputs_of_v4, sigma = inputs
    check_rank(sigma, "soft_nms_sigma", 0)
    require(sigma >= 0, "`soft_nms_sigma` cannot be negative")
    return _suppress(*inputs_of_v4, sigma=sigma[()], pad=pad_to_max_output_size)
