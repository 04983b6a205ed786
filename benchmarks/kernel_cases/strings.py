from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    def ints(values: Any) -> np.ndarray:
        return np.array(values, np.int32)

    def strings(values: Any) -> np.ndarray:
        return np.array(values, object)

    numbers = size.ints(size.count, high=10**6)
    lines = strings([b" Row %d, ok" % number for number in numbers.tolist()])
    for op in ("StringLength", "StringLower", "StringUpper", "StringStrip"):
        yield op, [lines], {}
    yield "Substr", [lines, ints(1), ints(5)], {}
    yield "StringJoin", [[lines, lines]], {"separator": "/"}
    yield "ReduceJoin", [lines.reshape(size.side, -1), ints(1)], {"separator": " "}
    yield "StringSplit", [lines, strings(b" ,")], {}
    yield "StringSplitV2", [lines, strings(b", ")], {}
    yield "AsString", [numbers], {}
    yield "AsString", [size.floats()], {}
    yield "StringToNumber", [strings([b"%.4f" % number for number in size.floats(size.count).tolist()])], {}
    yield "StaticRegexFullMatch", [lines], {"pattern": r" \w+ \d*[05], .*"}
    yield "StaticRegexReplace", [lines], {"pattern": r"\s+", "rewrite": "_"}
    yield "StaticRegexReplace", [lines], {"pattern": r"(\w+) (\d+)", "rewrite": r"\2 \1"}
