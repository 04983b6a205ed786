"""Losses, fake quantization and random tensors."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    x, shape = size.floats(), np.int32([size.side, size.side])
    yield "SoftmaxCrossEntropyWithLogits", [x, size.floats(low=0, high=1)], {}
    yield "SparseSoftmaxCrossEntropyWithLogits", [x, size.ints(size.side, high=size.side)], {}
    yield "FakeQuantWithMinMaxArgs", [x], {"min": -1.0, "max": 1.0}
    yield "FakeQuantWithMinMaxVars", [x, np.array(-1, np.float32), np.array(1, np.float32)], {}
    ends = size.floats(size.side, low=0.5)
    yield "FakeQuantWithMinMaxVarsPerChannel", [x, -ends, ends], {}
    for op in "RandomUniform", "RandomStandardNormal", "TruncatedNormal":
        yield op, [shape], {"dtype": "float32"}
    yield "RandomUniformInt", [shape, np.array(0, np.int32), np.array(100, np.int32)], {}
    yield "RandomShuffle", [x], {}
    yield "Multinomial", [x, np.array(size.side // 4, np.int32)], {}
