"""The kernels on a million elements in other dtypes and layouts than kernels.py has, to find NumPy's slow loops.

Usage: python benchmarks/variants.py [GROUP]...
"""

import runpy
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import harness
import numpy as np

from kernels import FLOOR, Size, timed
from kexplore.registry import KexploreError

Call = tuple[str, list[Any], dict[str, Any]]


def changed(change: Callable[[np.ndarray], np.ndarray]) -> Iterator[Call]:
    """The usual calls that `change` alters."""
    for path in sorted(Path(__file__).with_name("kernel_cases").glob("*.py")):
        if path.stem in ("strings", "matrices"):
            continue
        for op, inputs, attrs in runpy.run_path(str(path))["cases"](Size(1000)):
            new = [list(map(change, value)) if isinstance(value, list) else change(value) for value in inputs]
            first, other = (value[0] if isinstance(value, list) else value for value in (inputs[0], new[0]))
            if first is not other:
                yield op, new, attrs


def in_dtype(dtype: str) -> Iterator[Call]:
    def change(x: np.ndarray) -> np.ndarray:
        return (abs(x) * 20 + 1 if "int" in dtype else x).astype(dtype) if x.dtype == np.float32 else x

    return changed(change)


def in_rows(length: int) -> Iterator[Call]:
    calls = changed(lambda x: x.reshape(-1, length) if x.shape == (1000, 1000) else x)
    # The size of these results follows the number of rows.
    return (call for call in calls if call[0] not in ("Multinomial", "MatMul"))


def aligned(x: np.ndarray) -> np.ndarray:
    """A copy that starts on a multiple of 64 bytes. TensorFlow reads such an array in place, and copies any other."""
    memory = np.empty(x.nbytes + 64, np.uint8)
    copy = np.ndarray(x.shape, x.dtype, memory, -memory.ctypes.data % 64)
    copy[...] = x
    return copy


def feature_maps() -> Iterator[Call]:
    """What image models do, from the first layer to the last."""
    floats = Size(1000).floats
    for shape in (1, 577, 577, 3), (1, 112, 112, 96), (8, 28, 28, 160), (16, 7, 7, 1280):
        images, side, channels = floats(*shape), shape[1], shape[3]
        for taps, stride in (3, 1), (3, 2), (5, 1):
            attrs = {"strides": [1, stride, stride, 1], "padding": "SAME"}
            yield "Conv2D", [images, floats(taps, taps, channels, 32)], attrs
            yield "DepthwiseConv2dNative", [images, floats(taps, taps, channels, 1)], attrs
            yield from ((op, [images], {**attrs, "ksize": [1, taps, taps, 1]}) for op in ("MaxPool", "AvgPool"))
        for op in "ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor":
            yield from ((op, [images, np.int32([new, new])], {}) for new in (side // 2, side * 2))
        for op in "Sum", "Prod", "Mean", "Max":
            yield from ((op, [images, np.int32(axes)], {}) for axes in ([1, 2], [3]))
        yield "Transpose", [images, np.int32([0, 3, 1, 2])], {}
        yield "BiasAdd", [images, floats(channels)], {}
        yield "Softmax", [images], {}


GROUPS: dict[str, Callable[[], Iterator[Call]]] = {
    "aligned": partial(changed, aligned),
    "feature_maps": feature_maps,
    "rows_of_4": partial(in_rows, 4),
    "rows_of_32": partial(in_rows, 32),
    **{dtype: partial(in_dtype, dtype) for dtype in ("float64", "int32", "float16")},
}


def row(group: str) -> list[object]:
    ratios = []
    for op, inputs, attrs in GROUPS[group]():
        try:
            ours, theirs = timed(op, inputs, attrs)
        except KexploreError:
            continue  # the op does not take this dtype or shape
        ratios.append((theirs / ours, op))
    slow = [f"{op} {ratio:.2f}×" for ratio, op in sorted(ratios) if ratio < FLOOR]
    mean = statistics.geometric_mean(ratio for ratio, _ in ratios)
    return [group, len(ratios), f"{mean:.2g}×", len(slow), ", ".join(slow)]


if __name__ == "__main__":
    header = ["Group", "Calls", "Geometric mean", f"Under {FLOOR}×", "Which"]
    harness.print_table("Kernels on other inputs", header, map(row, sys.argv[1:] or GROUPS))
