"""Every node of a model against a target."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..devices import CPU, GPU, XLA_CPU, XLA_GPU, is_jit
from ..findings import ERROR, WARNING, Finding, Fix
from ..headers.fit import HeaderFit, fit
from ..target import Target
from ..validation import Fault
from ..verdict import Verdict
from . import wording
from .cases import Case, Walk
from .model import MXNET, TFLITE, Model, Progress, quiet
from .reader import require_match
from .registration import control_flow_note, header_pairs
from .releases import find_addons, find_floor, made_by
from .report import NOT_CHECKED, OK, Floor, OpUse, Report
from .rules import Ruling, blocks, refuses_version, rule
from .structure import malformations
from .tally import Tally

_PYTHON_OPS = ("PyFunc", "PyFuncStateless", "EagerPyFunc")
_STATUSES = (OK, NOT_CHECKED, WARNING, ERROR)


class _Check:
    def __init__(self, model: Model, target: Target, device: str) -> None:
        self.model, self.target, self.whole = model, target, target.untrimmed
        self.walk = Walk(model, target, device)
        self.tally = Tally(self.walk.reach)
        self.status: dict[tuple[str, str], str] = {}
        self.missing_ops: set[str] = set()
        self.missing_classes: set[str] = set()
        self.is_malformed = False  # so that no release would run it

    def _mark(self, op: str, role: str, status: str) -> None:
        self.status[op, role] = max(self.status.get((op, role), OK), status, key=_STATUSES.index)

    def _add(self, case: Case, finding: Finding) -> None:
        self.tally.add_finding(finding, case.sites)
        self._mark(case.op, case.role, finding.severity)

    def _fault(self, case: Case, verdict: Verdict, fault: Fault, is_error: bool, detail: str = "") -> None:
        describe = partial(wording.fault_finding, case, verdict, fault)
        self.tally.add((fault.cause, fault.message, detail), is_error, case.sites, describe)
        self._mark(case.op, case.role, ERROR if is_error else WARNING)

    def judge(self, case: Case) -> None:
        self._mark(case.op, case.role, OK if case.role == "op" else NOT_CHECKED)
        if case.pin and case.pin not in (CPU, self.walk.host) and not is_jit(case.device):
            self.tally.add_finding(wording.pin_finding(case), case.sites)
        if re.search(r"(^|/)job:(?!localhost\b|\*)", case.placement):
            self.tally.add_finding(wording.CLUSTER_PIN, case.sites)
        if case.role != "op":
            return
        ruling = rule(self.model, self.whole, case)
        for fault in ruling.faults:
            self._fault(case, ruling.verdict, fault, blocks(case, fault))
        if ruling.falls_back:
            for fault in (fault for fault in ruling.verdict.faults if fault.fatal):
                describe = partial(wording.fallback_finding, case, ruling.verdict, fault)
                self.tally.add(("fallback", fault.message), False, case.sites, describe)
                self._mark(case.op, case.role, WARNING)
        if case.op in _PYTHON_OPS:
            self._add(case, wording.python_finding(case))
        if self.model.kind == MXNET and case.op == "Custom":
            self._mark(case.op, case.role, NOT_CHECKED)
            message = f"`Custom` op `{case.attrs.get('op_type', '')}` is Python code, which is not saved with the model"
            fix = Fix("register it with mx.operator.register before loading; without that, loading fails")
            self.tally.add_finding(Finding(WARNING, "other", message, case.op, fixes=(fix,)), case.sites)
        self._judge_header(case, ruling)

    def _judge_header(self, case: Case, ruling: Ruling) -> None:
        selection = self.target.selection
        if selection is None or ruling.verdict.cause == "unknown_op":
            return
        for whole in (ruling.verdict, *ruling.runs_as):
            lacks_op = not selection.keeps_op(whole.op)
            # XLA registers its kernels by a mechanism of its own, and a rewritten node never uses its stub.
            kernel = None if is_jit(whole.device) or (ruling.runs_as and whole is ruling.verdict) else whole.kernel
            trimmed = whole.retry(target=self.target)
            class_name = kernel.class_name if kernel and not trimmed.ok and not selection.keeps_class(kernel) else ""
            if not lacks_op and not class_name:
                continue
            self.missing_ops.update([whole.op] * lacks_op)
            self.missing_classes.update(filter(None, [class_name]))
            fault = Fault("not_in_header", f"{selection.name} leaves out the op `{whole.op}`")
            fault = trimmed.faults[0] if trimmed.cause == "not_in_header" else fault
            is_error = case.needed or (lacks_op and case.loaded)
            if is_error and not lacks_op and whole.device not in (CPU, case.pin):
                is_error = not trimmed.retry(device=CPU).ok
            self._fault(case, trimmed, fault, is_error, class_name)
        if case.op == "SymbolicGradient" and not selection.gradient:
            message = f"{selection.name} leaves out the gradient functions that `SymbolicGradient` calls"
            fix = Fix("define SHOULD_REGISTER_OP_GRADIENT as true and rebuild", "header")
            self._add(case, Finding(ERROR if case.needed else WARNING, "not_in_header", message, case.op, fixes=(fix,)))

    def judge_structure(self) -> None:
        if refusal := refuses_version(self.model, self.whole):
            fix = Fix("use a newer TensorFlow, or export the model with an older one")
            self.tally.add_finding(Finding(ERROR, "other", refusal, fixes=(fix,)))
        for finding, sites in malformations(self.walk, self.whole):
            self.tally.add_finding(finding, sites)
            self.is_malformed |= finding.severity == ERROR
            if finding.op:
                self._mark(finding.op, "op", finding.severity)

    def ops(self) -> Iterator[OpUse]:
        counts: Counter[tuple[str, str]] = Counter()
        for scope in self.model.scopes:
            for form, positions in scope.members.items():
                if form.role != "variable" and form.op not in self.model.functions:
                    counts[form.op, form.role] += len(positions)
        for (op, role), count in sorted(counts.items()):
            kind = "" if self.model.kind != TFLITE else "Flex" if role == "op" else role
            yield OpUse(op, count, self.status.get((op, role), NOT_CHECKED), kind)

    def header_fit(self) -> HeaderFit | None:
        if (selection := self.target.selection) is None:
            return None
        if not selection.keeps_op("NoOp"):
            message = f"{selection.name} leaves out `NoOp`, which TensorFlow adds to every graph that it runs"
            fix = Fix('add the op "NoOp" and the class "NoOp"', "header")
            self.tally.add_finding(Finding(WARNING, "not_in_header", message, "NoOp", fixes=(fix,)))
        used = header_pairs(self.walk, self.whole, control_flow=True)
        return fit(selection, self.whole, used, self.missing_ops, self.missing_classes)


def check(
    model: Model, target: Target, device: str = CPU, progress: Progress | None = None, *, releases: bool = True
) -> Report:
    """Whether `model` loads and runs on `target`, and if not, why. `releases` adds the oldest release and add-ons."""
    require_match(model, target)
    progress, asked = progress or quiet, target.device(device)
    no_cuda = asked in (GPU, XLA_GPU) and not target.build.cuda and target.name.startswith("tensorflow-cpu")
    progress(f"following calls in {model.path}")
    work = _Check(model, target, {GPU: CPU, XLA_GPU: XLA_CPU}[asked] if no_cuda else asked)
    if no_cuda:
        message = f"{target.name} is built without CUDA, so every node was checked for the CPU"
        fix = Fix(f"install the CUDA wheel, which is the target tensorflow-{target.build.release}")
        work.tally.add_finding(Finding(WARNING, "no_kernel_for_device", message, device=asked, fixes=(fix,)))
    cases = work.walk.cases
    for number, case in enumerate(cases):
        if number % 1000 == 0:
            progress(f"looking up kernels: {number:,} of {len(cases):,}")
        work.judge(case)
    if model.kind not in (TFLITE, MXNET):
        progress("checking connections")
        work.judge_structure()
    header = work.header_fit()
    progress("working out fixes")
    ops = tuple(work.ops())
    flex = [op.name for op in ops if op.kind == "Flex"]
    notes = [*wording.model_notes(model, flex, model.kind == TFLITE and len(flex) < len(ops))]
    if header and target.selection:
        notes += header.notes + control_flow_note(work.walk, work.whole, target.selection.keeps_op)
    main, asides = work.tally.findings()
    report = Report(model, target, work.walk.device, main, asides, ops, tuple(notes), made_by(model))
    if not releases or model.kind == MXNET or report.status == NOT_CHECKED:
        return replace(report, header=header)
    progress("looking for the oldest release that runs it")
    floor = Floor(None, ()) if work.is_malformed else find_floor(model, cases)
    addons = find_addons({case.op for case in cases if case.role == "op"}, work.whole)
    return replace(report, floor=floor, addons=addons, header=header)
