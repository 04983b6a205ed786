"""What reaches a node: a signature, loading, saving or nothing. A set of roots is an int, one bit for each."""

from collections.abc import Callable

from .model import Model

PLACED = 1  # the top level, and what it refers to: a session loads all of it, wanted or not
SAVE, LOAD = 2, 4
PYTHON = 8  # a tf.function of the loaded object
GRAPH = 16  # any top-level node of a model that names no outputs
_FIRST_SIGNATURE = 5


def spread(roots: list[int], needs: Callable[[int], list[int]]) -> None:
    """Hands each item's roots on to all the items that it needs."""
    edges: dict[int, list[int]] = {}
    finished = []
    stack = [item for item, own in enumerate(roots) if own]
    while stack:
        if (item := stack.pop()) < 0:
            finished.append(~item)
        elif item not in edges:
            edges[item] = needs(item)
            stack += (~item, *edges[item])
    # Users come before what they need, so only a cycle sends an item round again.
    done = set()
    while finished:
        done.add(item := finished.pop())
        for needed in edges[item]:
            if roots[item] & ~roots[needed]:
                roots[needed] |= roots[item]
                if needed in done:
                    finished.append(needed)


class Reach:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._signatures = {name: 1 << bit for bit, name in enumerate(model.signatures, _FIRST_SIGNATURE)}
        # The roots that the model is there for. Without signatures, Python calls are the only way in.
        self.computing = sum(self._signatures.values()) or GRAPH | PYTHON

    def top_level(self) -> list[int] | int:
        """The roots of each top-level node, or one value for them all."""
        model, scope = self._model, self._model.scopes[0]
        starts = [(SAVE, model.save_nodes), (LOAD, model.load_nodes)]
        starts += [
            (bit, tensors)
            for name, bit in self._signatures.items()
            for tensors in model.signatures[name].outputs.values()
        ]
        if not model.signatures and not any(tensors for _, tensors in starts):
            return GRAPH | PLACED
        roots = [0] * len(scope)
        for bit, tensors in starts:
            for position in map(scope.source, tensors):
                if position is not None:
                    roots[position] |= bit
        spread(roots, scope.sources)
        if not model.signatures and not model.python_functions:
            roots = [found or GRAPH for found in roots]
            spread(roots, scope.sources)
        return [found | PLACED for found in roots]

    def describe(self, roots: int) -> tuple[str, ...]:
        names = [f"signature `{name}`" for name, bit in self._signatures.items() if roots & bit]
        names += ["the graph"] if roots & GRAPH else []
        names += ["Python calls on the loaded model"] if roots & PYTHON and not names else []
        names += ["loading"] if roots & LOAD else []
        names += ["saving" if names else "saving only"] if roots & SAVE else []
        return tuple(names) or ("nothing",)
