"""`kernels.run` beside `tf.raw_ops`, arrays in and out, on tiny inputs and on a million elements.

Usage: python benchmarks/kernels.py [FAMILY or OP]...
Each module in kernel_cases/ has `cases(size)`, which yields (op, inputs, attrs) with about `size.count` elements.
"""

import inspect
import os
import runpy
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import harness
import numpy as np

from kexplore import kernels

TARGETS = {"tiny": 4, "large": 1.2}
FLOOR = 0.33


class Size:
    """Seeded inputs of one size: `count` elements, or a square of `side` by `side`."""

    def __init__(self, side: int) -> None:
        self.side, self.count, self.large = side, side * side, side > 100
        self.rng = np.random.default_rng(0)

    def floats(self, *shape: int, low: float = -2, high: float = 2) -> np.ndarray:
        return self.rng.uniform(low, high, shape or (self.side, self.side)).astype(np.float32)

    def ints(self, *shape: int, low: int = 0, high: int = 100) -> np.ndarray:
        """`high` is left out."""
        return self.rng.integers(low, high, shape or (self.side, self.side), np.int32)


def in_tensorflow(op: str, inputs: list[Any], attrs: dict[str, Any]) -> Callable[[], object]:
    os.environ.update(harness.QUIET)
    import tensorflow as tf

    function = getattr(tf.raw_ops, op)
    named = dict(zip(inspect.signature(function).parameters, inputs))
    named |= {"axis" if name == "squeeze_dims" else name: value for name, value in attrs.items()}

    def call() -> object:
        results = function(**named)
        return [result.numpy() for result in results] if isinstance(results, list | tuple) else results.numpy()

    return call


def timed(op: str, inputs: list[Any], attrs: dict[str, Any]) -> tuple[float, float]:
    """Our seconds and TensorFlow's. The rounds are short and alternate, so that other work weighs on neither side."""
    sides = partial(kernels.run, op, *inputs, **attrs), in_tensorflow(op, inputs, attrs)
    ours, theirs = map(min, zip(*[[harness.call(side, 0.004) for side in sides] for _ in range(4)]))
    return ours, theirs


def measure(wanted: list[str], ratios: dict[str, list[tuple[float, str]]]) -> Iterator[list[str]]:
    for path in sorted(Path(__file__).with_name("kernel_cases").glob("*.py")):
        cases = runpy.run_path(str(path))["cases"]
        for pair in zip(cases(Size(4)), cases(Size(1000)), strict=True):
            if wanted and not {path.stem, pair[0][0]}.intersection(wanted):
                continue
            row = [path.stem, pair[0][0]]
            for size, (op, inputs, attrs) in zip(TARGETS, pair):
                ours, theirs = timed(op, inputs, attrs)
                ratios[size].append((theirs / ours, op))
                row += [harness.duration(ours), harness.duration(theirs), f"{theirs / ours:.2f}×"]
            yield row


def main(wanted: list[str]) -> None:
    ratios: dict[str, list[tuple[float, str]]] = {size: [] for size in TARGETS}
    header = ["Family", "Op", "Tiny", "TensorFlow", "Speed-up", "A million", "TensorFlow", "Speed-up"]
    harness.print_table("Kernels, op by op", header, measure(wanted, ratios))
    rows = []
    for size, found in ratios.items():
        mean = statistics.geometric_mean(ratio for ratio, _ in found)
        slow = ", ".join(f"{op} {ratio:.2f}×" for ratio, op in sorted(found) if ratio < FLOOR)
        worst, op = min(found)
        rows.append([size, len(found), harness.against(mean, TARGETS[size]), f"{op} {worst:.2f}×", slow or "none"])
    harness.print_table("Kernels", ["Inputs", "Calls", "Geometric mean", "Slowest", f"Under {FLOOR}×"], rows)
    if not wanted:
        ours, theirs = harness.process([harness.KEXPLORE, "try", "MatMul"]), harness.process(harness.TENSORFLOW_STARTS)
        row = ["`try MatMul`", ours, theirs, harness.against(theirs.seconds / ours.seconds, 12)]
        harness.print_table("From a cold start", ["Work", "kexplore", "TensorFlow", "Speed-up"], [row])


if __name__ == "__main__":
    main(sys.argv[1:])
