from collections.abc import Iterator
from typing import Any


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    for op in ("LeakyRelu", "Softmax"):
        yield op, [size.floats()], {}
