"""A sequence that is changed by making a new one, in constant time: the two share all but one path of a tree.

A TensorList is a value, so a loop that copied it for each item would take quadratic time.
"""

from collections.abc import Sequence
from typing import Any

Tree = list[Any] | None
"""Four levels of 64 branches: room for limits.LIST_ELEMENTS. None stands for a part in which nothing is set."""

_WIDTH = 64
_SHIFTS = (18, 12, 6, 0)
_BLANK: list[Any] = [None] * _WIDTH


def tree_of(items: Sequence[Any]) -> Tree:
    level = list(items)
    for _ in _SHIFTS:
        level += _BLANK[: -len(level) % _WIDTH]
        level = [level[start : start + _WIDTH] for start in range(0, len(level), _WIDTH)]
    return level[0] if level else None


def item_at(tree: Tree, index: int) -> Any:
    node: Any = tree
    for shift in _SHIFTS:
        if node is None:
            break
        node = node[(index >> shift) % _WIDTH]
    return node


def with_item(tree: Tree, index: int, item: Any) -> Tree:
    root = node = list(tree or _BLANK)
    for shift in _SHIFTS[:-1]:
        place = (index >> shift) % _WIDTH
        child: list[Any] = list(node[place] or _BLANK)
        node[place] = child
        node = child
    node[index % _WIDTH] = item
    return root


def first_items(tree: Tree, count: int) -> list[Any]:
    level: list[Any] = [tree]
    for shift in _SHIFTS:
        level = [child for node in level for child in node or _BLANK][: (count >> shift) + 1]
    return level[:count]
