from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    def ints(values: Any) -> np.ndarray:
        return np.array(values, np.int32)

    def number(value: float) -> np.ndarray:
        return np.array(value, np.float32)

    x, side, count = size.floats(), size.side, size.count
    yield "Fill", [ints([side, side]), number(2)], {}
    yield "ZerosLike", [x], {}
    yield "OnesLike", [x], {}
    yield "Range", [ints(0), ints(count), ints(1)], {}
    yield "LinSpace", [number(0), number(1), ints(count)], {}
    yield "RaggedRange", [size.ints(side, high=2), size.ints(side, high=2 * side), ints(1)], {}
    yield "OneHot", [size.ints(count // 8, high=8), ints(8), number(1), number(0)], {}
    yield "Gather", [x, size.ints(side, high=side)], {}
    yield "GatherV2", [x.ravel(), size.ints(count, high=count), ints(0)], {}
    yield "GatherV2", [x, size.ints(side, high=side), ints(1)], {}
    yield "GatherV2", [x, size.ints(high=side), ints(1)], {"batch_dims": 1}
    points, updates = size.ints(count // 2, 2, high=side), size.floats(count // 2)
    yield "GatherNd", [x, points], {}
    yield "ScatterNd", [points, updates, ints(x.shape)], {}
    for op in ("TensorScatterUpdate", "TensorScatterAdd", "TensorScatterMax"):
        yield op, [x, points, updates], {}
    yield "TensorScatterAdd", [x, size.ints(side, 1, high=side), x], {}
    yield "Where", [x > 0], {}
    for k in (1, min(10, side - 1), side):
        yield "TopKV2", [x, ints(k)], {}
    yield "TopKV2", [x.ravel(), ints(side // 2)], {}
    yield "InTopKV2", [x, size.ints(side, high=side), ints(2)], {}
    yield "LowerBound", [np.sort(x), size.floats()], {}
    yield "UpperBound", [np.sort(x.reshape(-1, 8)), size.floats(count // 8, 8)], {}
    yield "Bucketize", [x], {"boundaries": [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5]}
