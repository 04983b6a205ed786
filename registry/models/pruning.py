"""The nodes of a function that TensorFlow can optimize away before it needs their kernels."""

from ..target import Target
from .model import Model, Scope
from .reach import spread

DEAD = "dead"  # no result or side effect needs it
FOLDED = "folded"  # it depends only on constants, so the CPU can compute it ahead of XLA


def spared_nodes(scope: Scope, model: Model, target: Target) -> list[str]:
    """DEAD, FOLDED or empty, for each node."""
    stateful = {}
    for form in scope.members:
        op = model.functions[form.op].signature if form.op in model.functions else target.ops.get(form.op)
        stateful[form] = op is None or "stateful" in op.flags
    live = [int(stateful[form]) for form in scope.forms]
    for position in map(scope.source, scope.returns):
        if position is not None:
            live[position] = 1
    spread(live, scope.sources)
    constant: set[int | None] = set()
    for position, (form, inputs) in enumerate(zip(scope.forms, scope.inputs)):
        data = [scope.source(tensor) for tensor in inputs if not tensor.startswith("^")]
        if not stateful[form] and (data or form.op == "Const") and constant.issuperset(data):
            constant.add(position)
    return [DEAD if not alive else FOLDED if position in constant else "" for position, alive in enumerate(live)]
