from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    def ints(values: Any) -> np.ndarray:
        return np.array(values, np.int32)

    x, side, count = size.floats(), size.side, size.count
    images = x.reshape((4, 250, 250, 4) if size.large else (1, 2, 2, 4))
    yield "SpaceToDepth", [images], {"block_size": 2}
    yield "DepthToSpace", [images], {"block_size": 2}
    yield "SpaceToBatchND", [images, ints([2, 2]), ints([[1, 1], [0, 2]])], {}
    yield "BatchToSpaceND", [x.reshape(4, side // 4, -1, 4), ints([2, 2]), ints([[0, 1], [0, 0]])], {}
    zero = np.array(0, np.float32)
    yield "Diag", [x[0]], {}
    yield "DiagPart", [x], {}
    yield "MatrixBandPart", [x, ints(-1), ints(0)], {}
    yield "MatrixDiagPartV3", [x, ints([-1, 1]), zero], {}
    yield "MatrixSetDiagV3", [x, x[0], ints(0)], {}
    yield "MatrixDiagV3", [x[0], ints(0), ints(-1), ints(-1), zero], {}

    # Long rows, short rows and single values take different paths.
    for data in (x, x.reshape(-1, 8), x.ravel()):
        segments = len(data) // 8 + 2
        ids = size.ints(len(data), high=segments)
        for name in ("Sum", "Prod", "Max", "Min") if data is x else ("Sum", "Max"):
            yield f"Segment{name}", [data, np.sort(ids)], {}
            yield f"UnsortedSegment{name}", [data, ids, ints(segments)], {}
        yield "SegmentMean", [data, np.sort(ids)], {}
        for name in ("Sum", "Mean", "SqrtN") if data is x else ("Sum",):
            yield f"SparseSegment{name}", [data, size.ints(len(data), high=len(data)), np.sort(ids)], {}
    yield "Bincount", [size.ints(count), ints(100), ints([])], {}
    yield "DenseBincount", [size.ints(), ints(100), x], {}

    yield "Unique", [size.ints(count, high=side)], {}
    yield "Unique", [x.ravel()], {}
    yield "UniqueWithCounts", [size.ints(count, high=count)], {}
    yield "UniqueV2", [size.ints(count // 4, 4, high=10), ints([0])], {}
    yield "ListDiff", [size.ints(count, high=count), size.ints(side, high=count)], {}
    yield "DenseToDenseSetOperation", [size.ints(high=side), size.ints(high=side)], {"set_operation": "intersection"}

    shape = np.array([2 * side, side], np.int64)
    points = np.argwhere((size.rng.random(shape) < 0.5) & (np.arange(2 * side) % 5 > 0)[:, None]).copy()
    entries = size.floats(len(points))
    yield "SparseToDense", [points, shape, entries, zero], {}
    yield "SparseReshape", [points, shape, np.array([-1, 4], np.int64)], {}
    yield "SparseFillEmptyRows", [points, entries, shape, zero], {}
