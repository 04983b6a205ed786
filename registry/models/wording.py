"""What to say about a node because of where it stands in a model."""

from collections.abc import Iterator
from dataclasses import replace

from ..devices import CPU, is_jit
from ..findings import ERROR, WARNING, Finding, Fix
from ..spelling import listing
from ..validation import Fault
from ..verdict import Verdict
from .cases import Case
from .model import SAVED_MODEL, Model
from .pruning import DEAD
from .reach import LOAD, PLACED, PYTHON, SAVE
from .rules import LOAD_CAUSES, holds_producer_default, too_late_to_rewrite

_SESSION_LOADERS = "TensorFlow Serving, C, Java and the v1 Python loader"
REPAIR = Fix("TensorFlow does not write such graphs: export the model again, or fix the tool that edited it")
CLUSTER_PIN = Finding(
    WARNING,
    "other",
    "nodes are pinned to a job of the cluster that made the model",
    notes=("outside that cluster this is fatal unless soft placement is on",),
    fixes=(Fix("export or import the graph with clear_devices=True"),),
)


def _consequence(case: Case, fault: Fault) -> str:
    """When the fault strikes, where that is not simply when the model runs."""
    if case.spared == DEAD and fault.cause not in LOAD_CAUSES:
        return "no result needs the node, so XLA drops it before it compiles"
    if (
        fault.fatal
        and fault.cause not in LOAD_CAUSES
        and case.roots & (case.walk.reach.computing | LOAD)
        and not case.needed
    ):
        return "no result needs the node, so a session prunes it; called as a tf.function, the function would fail"
    if case.roots & case.walk.reach.computing or not fault.fatal:
        return ""
    saved, in_function = case.walk.model.kind == SAVED_MODEL, any(site.scope.signature for site in case.sites)
    if fault.cause in LOAD_CAUSES and in_function:
        if not case.loaded:
            return "nothing calls this function, so the graph loads and runs"
        if saved and not case.roots & PLACED:
            return f"tf.saved_model.load builds every function and fails on it; {_SESSION_LOADERS} do not"
        return "loading fails on it, even though no output needs it"
    if case.needed:
        why = "loading runs it" if case.roots & LOAD else "a session needs every top-level node, used or not"
        return f"{why}, so {_SESSION_LOADERS} fail; tf.saved_model.load may not" if saved else why
    if case.roots & PYTHON:
        return "no signature needs it, but calling this tf.function on the loaded model fails"
    return "it fails only if the loaded model is saved" if case.roots & SAVE else "nothing runs it"


def _notes(case: Case, fault: Fault) -> Iterator[str]:
    if consequence := _consequence(case, fault):
        yield consequence
    if (
        fault.cause == "unknown_attr"
        and (is_default := holds_producer_default(case.walk.model, case, fault.attr)) is not None
    ):
        if is_default:
            yield "it holds the default of the build that made the model, so nothing is lost without it"
        else:
            yield "it is not at the default of the build that made the model, so results may change without it"
    if fault.cause not in LOAD_CAUSES and fault.fatal:
        if is_jit(case.device) and case.device != case.walk.device:
            yield "the node is in a function that must be compiled with XLA (jit_compile=True)"
        elif case.pin == case.device != CPU:
            yield f"the node is pinned to the {case.pin}, so it moves elsewhere only with soft placement"


def fault_finding(case: Case, verdict: Verdict, fault: Fault) -> Finding:
    from ..describe import describe

    if fault.cause == "other":
        return Finding(ERROR, "other", fault.message, case.op, case.device, case.attrs, fixes=(REPAIR,))
    finding = describe(verdict, fault)
    fixes = finding.fixes
    if fault.cause == "unknown_attr" and holds_producer_default(case.walk.model, case, fault.attr):
        strip = Fix("export the model again with strip_default_attrs=True", "attr")
        fixes = fixes if any(fix.kind == "attr" for fix in fixes) else (strip, *fixes)
    if too_late_to_rewrite(case) and fault.cause == "no_kernels":
        fixes = (Fix("use tf.add_n: TensorFlow does not rewrite `AccumulateNV2` in a nested function"),)
    return replace(finding, notes=(*finding.notes, *_notes(case, fault)), fixes=fixes)


def fallback_finding(case: Case, verdict: Verdict, fault: Fault) -> Finding:
    if is_jit(case.device):
        message = f"{fault.message}, but its inputs are constants, so the CPU computes it before XLA compiles"
        return Finding(WARNING, fault.cause, message, case.op, case.device, case.attrs)
    from ..fixes.node import values

    message = f"{fault.message}, so it runs on the CPU"
    return Finding(WARNING, fault.cause, message, case.op, case.device, case.attrs, fixes=tuple(values(verdict, fault)))


def pin_finding(case: Case) -> Finding:
    return Finding(
        WARNING,
        "other",
        f"nodes are pinned to a {case.pin}, and were checked for a host without one",
        device=case.pin,
        notes=(
            f"with no {case.pin} this is fatal unless soft placement is on, as in eager Python but not in a session",
        ),
        fixes=(Fix("set allow_soft_placement=True in the session's config, or export again with clear_devices=True"),),
    )


def python_finding(case: Case) -> Finding:
    return Finding(
        WARNING,
        "other",
        f"`{case.op}` calls a Python function, which is not saved with the model",
        case.op,
        case.device,
        notes=("this is fatal in TensorFlow Serving, Java and C, and in any Python process but the one that made it",),
        fixes=(Fix("replace tf.py_function or tf.numpy_function with TensorFlow ops, or move it out of the model"),),
    )


def model_notes(model: Model, flex_ops: list[str], others: bool) -> Iterator[str]:
    if len(model.tag_sets) > 1:
        rest = (f"`{','.join(tags)}`" for tags in model.tag_sets if tags != model.tags)
        yield f"only this meta graph was checked; --tags picks {listing(rest, 'or')}"
    if flex_ops:
        yield (
            f"the Flex delegate must be linked, and runs {listing(flex_ops)} on the CPU: on Android add "
            "tensorflow-lite-select-tf-ops, on iOS the pod TensorFlowLiteSelectTfOps with -force_load, in C++ "
            "libtensorflowlite_flex; in Python use a TensorFlow wheel older than 2.20"
        )
    if others:
        yield "builtin and custom ops belong to the TFLite runtime, so they are listed but not checked"
    if model.framework == "mxnet":
        yield "MXNet does not report kernels, so only op names and parameters are checked"
