from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    def ints(values: Any) -> np.ndarray:
        return np.array(values, np.int32)

    x, side, half = size.floats(), size.side, size.side // 2
    cube = size.floats(*((100, 100, 100) if size.large else (2, 2, 4)))
    for op in ("Shape", "Size", "Rank"):
        yield op, [x], {}
    yield "ShapeN", [[x, x]], {}
    yield "EnsureShape", [x], {"shape": [side, side]}
    yield "ExpandDims", [x, ints(1)], {}
    yield "Squeeze", [x[None]], {}
    yield "BroadcastArgs", [ints([side, 1]), ints([side])], {}
    yield "BroadcastTo", [x[0], ints([side, side])], {}
    yield "Slice", [x, ints([1, 1]), ints([-1, half])], {}
    yield "StridedSlice", [x, ints([1, 0]), ints([0, 0]), ints([1, 2])], {"end_mask": 3}
    yield "Split", [ints(1), x], {"num_split": 2}
    yield "SplitV", [x, ints([1, -1]), ints(1)], {"num_split": 2}
    yield "Unpack", [x.reshape(4, -1)], {"num": 4}
    halves = [size.floats(side, half), size.floats(side, half)]
    yield "Concat", [ints(0), halves], {}
    yield "ConcatV2", [halves, ints(1)], {}
    yield "Pack", [halves], {}
    yield "Pack", [halves], {"axis": -1}
    yield "DynamicPartition", [x, size.ints(high=3)], {"num_partitions": 3}
    yield "DynamicPartition", [x, size.ints(side, high=3)], {"num_partitions": 3}
    order = ints(size.rng.permutation(size.count))
    yield "DynamicStitch", [list(order.reshape(2, -1)), list(x.reshape(2, -1))], {}
    borders = ints([[1, 2], [2, 1]])
    yield "Pad", [x, borders], {}
    yield "PadV2", [x, borders, np.array(1, np.float32)], {}
    yield "MirrorPad", [x, borders], {"mode": "REFLECT"}
    yield "Transpose", [x, ints([1, 0])], {}
    yield "Transpose", [cube, ints([2, 0, 1])], {}
    yield "Transpose", [x.reshape(half, -1, 4), ints([1, 0, 2])], {}
    yield "ConjugateTranspose", [x + 1j * x, ints([1, 0])], {}
    yield "InvertPermutation", [order], {}
    yield "Reverse", [x, np.array([True, False])], {}
    yield "ReverseV2", [x, ints([1])], {}
    yield "ReverseV2", [x.reshape(-1, 4), ints([1])], {}
    yield "ReverseSequence", [x, size.ints(side, high=side)], {"seq_dim": 1}
    yield "ReverseSequence", [cube, size.ints(len(cube), high=len(cube))], {"seq_dim": 1}
    yield "Roll", [x, ints([1, 2]), ints([0, 1])], {}
    yield "Tile", [size.floats(half, half), ints([2, 2])], {}
