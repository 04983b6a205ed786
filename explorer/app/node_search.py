"""Searching a model's nodes. A node is its index in `model.nodes`, so that a long list costs little."""

from collections.abc import Sequence

from ...registry import Finding, KexploreError
from ...registry.models import Model
from ...registry.spelling import plural
from .panes import Heading


class NodeIndex:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._texts = [[f"{name} {op}".lower() for name, op in zip(scope.names, scope.ops)] for scope in model.scopes]

    def place(self, label: str) -> int | None:
        start = 0
        for scope in self._model.scopes:
            position = scope.positions.get(label.removesuffix(f"@{scope.name}") if scope.name else label)
            if position is not None and scope.label(position) == label:
                return start + position
            start += len(scope)
        return None

    def search(self, text: str, findings: Sequence[Finding]) -> tuple[list[int | Heading], int]:
        """The nodes under their functions' names, and their count.

        A word matches a node's name, op or function. `op:NAME` and `finding:NUMBER` are exact.
        """
        words, ops, labels = [], set(), None
        for word in text.lower().split():
            key, colon, value = word.partition(":")
            if colon and key == "op":
                ops.update(filter(None, value.split(",")))
            elif colon and key == "finding":
                if value not in map(str, range(1, len(findings) + 1)):
                    raise KexploreError(f"`finding:` takes a finding's number; there are {len(findings)}")
                labels = set(findings[int(value) - 1].nodes)
            else:
                words += word.split("@")
        items: list[int | Heading] = []
        start = count = 0
        for scope, texts in zip(self._model.scopes, self._texts):
            found: Sequence[int] = range(len(texts))
            for word in words:
                if word not in scope.name.lower():
                    found = [at for at in found if word in texts[at]]
            if ops:
                named = {op for op in set(scope.ops) if op.lower() in ops}
                found = [at for at in found if scope.ops[at] in named]
            if labels is not None:
                found = [at for at in found if scope.label(at) in labels]
            if found and len(self._texts) > 1:
                items.append(Heading(scope.name or "top level", plural(len(found), "node")))
            items += [start + at for at in found] if start else found
            start, count = start + len(texts), count + len(found)
        return items, count
