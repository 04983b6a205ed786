"""What becomes of a case in a whole graph, where lookup is not the last word."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..build import version_key
from ..devices import CPU, is_jit
from ..lookup import Attrs
from ..target import Target
from ..validation import Fault
from ..values import AttrValue, Tensor
from ..verdict import Verdict, judge
from .cases import Case
from .model import META_GRAPH, MXNET, Model
from .nodes import typed_parameters
from .pruning import FOLDED

LOAD_CAUSES = frozenset({"unknown_op", "unknown_attr", "missing_attr", "attr_not_allowed"})
"""These stop a node from being built at all; the rest matter only once it needs a kernel."""
_NO_KERNEL = frozenset({"no_kernels", "no_kernel_for_device", "constraint_mismatch"})
_MXNET_HIDDEN = ("ctx_group", "lr_mult", "wd_mult", "force_mirroring", "mirror_stage")
_ONE = AttrValue("int", 1)


class Ruling(NamedTuple):
    verdict: Verdict
    runs_as: tuple[Verdict, ...] = ()  # what runs in its place: the node on the CPU, or the nodes of a rewrite

    @property
    def faults(self) -> list[Fault]:
        return [fault for fault in self.verdict.faults if not (self.runs_as and fault.cause in _NO_KERNEL)]

    @property
    def falls_back(self) -> bool:
        return any(other.device != self.verdict.device for other in self.runs_as)


def rewrite(op: str, attrs: Attrs) -> list[tuple[str, Attrs]]:
    """The nodes that TensorFlow puts in place of an op that has no working kernel of its own."""
    if op not in ("AccumulateNV2", "ParallelConcat") or not {"T", "shape"} <= attrs.keys():
        return []
    typed, made = {"T": attrs["T"]}, {"dtype": attrs["T"], "shape": attrs["shape"]}
    if op == "ParallelConcat":
        return [("_ParallelConcatStart", made), ("_ParallelConcatUpdate", {**typed, "loc": _ONE}), ("Identity", typed)]
    return [
        *((name, typed) for name in ("Shape", "Fill", "Assign", "AssignAdd")),
        ("Const", constant(attrs["T"])),
        ("TemporaryVariable", made),
        ("DestroyTemporaryVariable", {**typed, "var_name": AttrValue("string", b"sum")}),
        ("AddN", {**typed, "N": _ONE}),  # inside a loop
    ]


def too_late_to_rewrite(case: Case) -> bool:
    return case.op == "AccumulateNV2" and case.inlined


def constant(dtype: AttrValue) -> Attrs:
    return {"dtype": dtype, "value": AttrValue("tensor", Tensor(str(dtype), ()))}


def _mxnet_attrs(model: Model, target: Target, case: Case) -> Attrs:
    attrs, op = case.attrs, target.ops.get(case.op)
    # MXNet moves these aside, as `__lr_mult__`, when it upgrades a file from an older release.
    if version_key(model.version) < version_key(target.build.version):
        prefixes = ("", *(f"{arg.name}_" for arg in (op.inputs if op else ())))
        hidden = {prefix + key for prefix in prefixes for key in _MXNET_HIDDEN}
        attrs = {name: value for name, value in attrs.items() if name not in hidden}
    return typed_parameters(op, attrs)


def holds_producer_default(model: Model, case: Case, attr: str) -> bool | None:
    """None if the file does not say what the default was."""
    op = model.producer_op(case.op)
    return None if op is None or attr not in op.defaults else str(op.defaults[attr]) == str(case.attrs[attr])


def _graph_faults(model: Model, case: Case, verdict: Verdict) -> Iterator[Fault]:
    """The verdict's faults as the model's loader sees them, and those that a lone node cannot have."""
    unbound = case.unbound
    for fault in verdict.faults:
        if unbound and fault.cause in _NO_KERNEL:
            continue  # the caller has yet to say what to look up
        if (
            fault.cause == "unknown_attr"
            and model.kind == META_GRAPH
            and holds_producer_default(model, case, fault.attr)
        ):
            fault = fault._replace(fatal=False, note="tf.train.import_meta_graph drops it")
        yield fault
    for name in (name for name in unbound if (op := verdict.definition) and name in op.attrs and case.needed):
        message = f"`{case.op}` takes attr `{name}` from its caller's {case.attrs[name]}, which no caller sets"
        yield Fault("missing_attr", message, name)
    value, dtype = case.attrs.get("value"), case.attrs.get("dtype")
    if case.op == "Const" and verdict.ok and not unbound and value and dtype and value.value.dtype != dtype.value:
        yield Fault("other", f"`Const` has dtype={dtype}, but holds a {value.value.dtype} tensor")


def rule(model: Model, target: Target, case: Case) -> Ruling:
    attrs = _mxnet_attrs(model, target, case) if model.kind == MXNET else case.attrs
    verdict = judge(target, case.op, case.device, attrs, True, model.producer)
    if model.kind == MXNET:
        return Ruling(verdict)
    if (faults := tuple(_graph_faults(model, case, verdict))) != verdict.faults:
        verdict = replace(verdict, faults=faults)
    if not (verdict.ok or verdict.cause in _NO_KERNEL):
        return Ruling(verdict)
    compiled = is_jit(case.device)
    rewritten = not (compiled or too_late_to_rewrite(case)) and target.build.framework == "tensorflow"
    steps = rewrite(case.op, attrs) if rewritten else []
    if verdict.ok and not steps:
        return Ruling(verdict)
    movable = case.spared == FOLDED if compiled else case.device not in (CPU, case.pin)
    tried: tuple[Verdict, ...] = ()
    for device in [case.device] * bool(steps) + [CPU] * movable:
        tried = tuple(verdict.retry(op=op, attrs=given, device=device) for op, given in steps or [(case.op, attrs)])
        if all(other.ok for other in tried):
            return Ruling(verdict, tried)
    if steps:
        failed = next(other for other in tried if not other.ok)
        note = f"TensorFlow rewrites `{case.op}` into other ops, and {failed.message}"
        fault = Fault("constraint_mismatch", f"`{case.op}` cannot run for T={attrs['T']}", note=note)
        verdict = replace(verdict, faults=(fault,), kernel=None)
    return Ruling(verdict)


def blocks(case: Case, fault: Fault) -> bool:
    """Whether the fault stops the model from loading or running."""
    return fault.fatal and (case.loaded if fault.cause in LOAD_CAUSES else case.needed)


def refuses_version(model: Model, target: Target) -> str:
    """Why the build will not open the graph at all; empty if it will."""
    own = target.build.graph_def_version
    if model.producer is None or not own:
        return ""
    if model.producer < 0:
        return f"the graph's producer version, {model.producer}, is below the least that TensorFlow accepts"
    if model.min_consumer > own:
        return f"the graph needs GraphDef version {model.min_consumer} or later, and {target.name} has {own}"
    return f"the graph bans GraphDef version {own}, which {target.name} has" if own in model.bad_consumers else ""
