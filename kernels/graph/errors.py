"""The ways of failing that a caller may want to tell apart."""

import re
from collections.abc import Mapping, Sequence

from ...registry import Finding, KexploreError, Target
from ...registry.spelling import listing, plural, shorten

_VARIABLE = re.compile(r"Variable|^Var(Handle|IsInitialized)Op$|^Assign(Add|Sub)?$|^Resource(Gather|Scatter|Apply)")
_TABLE = re.compile(r"HashTable|LookupTable|InitializeTable")
_FREEZE = (
    "this model needs variables, whose values are not in the graph. Freeze it in TensorFlow, then run the file "
    "that this writes:\n"
    "  from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2\n"
    "  model = tf.saved_model.load(path)\n"
    '  frozen = convert_variables_to_constants_v2(model.signatures["serving_default"])\n'
    '  tf.io.write_graph(frozen.graph, ".", "frozen.pb", as_text=False)\n'
    "for a TensorFlow 1 checkpoint, use tf.compat.v1.graph_util.convert_variables_to_constants"
)
_NO_TABLES = (
    "this model needs lookup tables, which freezing does not turn into constants. Look the values up beforehand and "
    "feed them as the lookup node's output, or freeze the part of the model that follows it"
)


def at(node: str, message: str) -> KexploreError:
    return KexploreError(f"node `{shorten(node, 200)}`: {message}")


class MissingOps(KexploreError):
    """The fetches need ops that have no NumPy kernel. `ops` has the nodes of each."""

    def __init__(self, ops: Mapping[str, Sequence[str]]) -> None:
        self.ops = {op: tuple(ops[op]) for op in sorted(ops)}
        lines = [f"the fetches need {plural(len(ops), 'op')} with no NumPy kernel:"]
        for op, nodes in self.ops.items():
            lines.append(f"  {shorten(op)}, in {listing((f'`{shorten(node)}`' for node in nodes), most=1)}")
        advice = [text for kind, text in ((_VARIABLE, _FREEZE), (_TABLE, _NO_TABLES)) if any(map(kind.search, ops))]
        super().__init__("\n".join(lines + (advice or ["to run the rest, feed the outputs of those nodes"])))


class BuildFails(KexploreError):
    """The target would not load or run the graph. `findings` say why, and what fixes it."""

    def __init__(self, target: Target, findings: Sequence[Finding]) -> None:
        self.target, self.findings = target, tuple(findings)
        reasons = [str(at(found.nodes[0], found.message)) if found.nodes else found.message for found in findings]
        super().__init__("\n  ".join([f"{target.name} cannot run this graph:", *reasons]))


class StepLimit(KexploreError):
    """The run took more steps than it was allowed."""

    def __init__(self, node: str, steps: int) -> None:
        advice = "a loop may be endless; if it is only long, raise the limit with --max-steps (in Python, max_steps)"
        super().__init__(*at(node, f"stopped at the limit of {plural(steps, 'step')}; {advice}").args)
