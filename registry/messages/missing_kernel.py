"""Why a node has no kernel in the build that printed the message."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .. import history
from ..devices import CPU, GPU, MAIN, is_jit
from ..findings import WARNING, Finding, Fix
from ..fixes import advice, node
from ..lookup import LABEL, candidates, label_of
from ..ops import Attr, Entry, Op
from ..spelling import listing
from ..support import allowed_dtypes, covered, reaches, type_attrs
from ..target import Target
from ..timeline import span_text
from ..validation import Fault
from ..verdict import Verdict, judge
from . import origin as origins
from .clues import CUDA_FAILED, OLD_WORDING, plugin_name
from .origin import Comparison, Origin, find_origin, origin_note, plugin_note, uses_plugin
from .report import NAME_THE_MODEL, Answer, Context, Report
from .suspects import Reported, Suspects, header_finding, typed_attrs

EAGER = "eager"  # such a message names no device, and old releases print it without validating the node first

SHOW_GPU = (
    "make the GPU visible: check nvidia-smi, CUDA_VISIBLE_DEVICES and the CUDA and cuDNN libraries, until "
    'tf.config.list_physical_devices("GPU") lists it'
)
REBUILD = Fix(
    "rebuild with the op and its kernel class in ops_to_register.h (`kexplore header MODEL` writes it), and the "
    "kernel's source file in the build"
)
_ALL_TYPES = Fix("mobile builds keep only a few dtypes of each kernel; -D__ANDROID_TYPES_FULL__ compiles the rest")
_NO_CUDNN = Fix(
    "Keras picks cuDNN if it sees any GPU; avoid that with keras.layers.RNN(keras.layers.LSTMCell(units)) or GRUCell"
)
_MORE_BLOCKERS = Fix("XLA stops at the first op that it lacks; `kexplore check MODEL -d xla` lists them all")
# TensorFlow's own two causes, each with the finer one that it can stand for.
_FINER = {"constraint_mismatch": "attr_not_allowed", "no_kernel_for_device": "no_kernels"}


def cuda_note(context: Context) -> str:
    return "the log shows that CUDA failed to start" if CUDA_FAILED in context.clues else ""


def _device(report: Report, context: Context) -> str:
    if report.device or context.device in report.devices or (context.device and not report.devices):
        return report.device or context.device
    kernels = {kernel.device for kernel in report.listed.kernels} if report.listed else set()
    return GPU if CPU not in kernels and GPU in kernels and GPU in report.devices else CPU


def _is_open(verdict: Verdict) -> bool:
    """Whether the kernel was found only by choosing attrs that the message does not state."""
    return bool(verdict.kernel and any(c.attr not in verdict.given for c in verdict.kernel.constraints))


class _Case:
    """One failed lookup, answered from the best evidence that there is: its own list, the snapshots, or neither."""

    def __init__(self, report: Report, context: Context) -> None:
        self.report, self.context = report, context
        self.device, self.attrs = _device(report, context), typed_attrs(report, context)
        self.suspects = Suspects.of(report, context)

    def lookup(self, target: Target) -> Verdict:
        """The node got as far as lookup, so neither an unknown attr nor a deprecation is what stopped it."""
        op = target.ops.get(self.report.op)
        known = {name: value for name, value in self.attrs.items() if not op or name in op.attrs or name == LABEL}
        return judge(target, self.report.op, self.device, known, stored=False, producer=-1)

    def agrees(self, verdict: Verdict) -> bool:
        stated = self.report.cause
        if stated == "no_kernel_for_device" and verdict.cause == "constraint_mismatch":
            # TensorFlow does not count kernels with another label as found.
            entry = Entry(None, verdict.target.kernels(verdict.op))
            return not candidates(entry, verdict.target.build, self.device, label_of(verdict.given))
        return verdict.cause in ((stated, _FINER[stated]) if stated else (*_FINER, *_FINER.values()))

    def validated(self, suspects: Suspects) -> Suspects:
        if EAGER in self.report.detail:
            return suspects
        return suspects.prefer(lambda target: self.lookup(target).cause != "attr_not_allowed")

    def standard_builds(self) -> list[str]:
        """The releases whose standard build has the kernel."""
        builds = [build for build in history.releases() if self.device in build.devices]
        return [build.release for build in builds if self.lookup(history.view(build.name)).ok]

    def usable(self, fixes: Iterable[Fix], kind: str) -> Iterator[Fix]:
        """The fixes that hold for this kind of binary."""
        for fix in fixes:
            there = fix.change.get("device", self.device)
            needs_cuda = GPU in there and ("target" in fix.change or is_jit(there) or GPU not in self.report.devices)
            if needs_cuda and (kind in (origins.PLUGIN, origins.REDUCED) or plugin_name(self.context.clues)):
                continue
            if kind == origins.PLUGIN and self.report.op.startswith("CudnnRNN") and not fix.change:
                fix = _NO_CUDNN
            # A binary of unknown age has no nearest release, and other devices come and go with the release.
            if "target" in fix.change and (kind in (origins.REDUCED, origins.CUSTOM) or there not in MAIN):
                continue
            if fix.kind == "device" and there == GPU and not self.report.device and GPU not in self.report.devices:
                fix = Fix(f"it has a GPU kernel, so {SHOW_GPU}", "device", device=GPU)
            yield fix

    def binary(self, origin: Origin) -> Target:
        """The user's build: the listed kernels, under the op's definition in the build that fits best."""
        valid = self.validated(origin.suspects)
        best = origin.best if origin.best in valid else valid.best
        op = best.ops.get(self.report.op) or Op(self.report.op)
        seen = {c.attr: c.kind for kernel in origin.kernels for c in kernel.constraints}
        seen |= {name: value.type for name, value in self.attrs.items() if name != LABEL}
        extra = [Attr(name, kind) for name, kind in seen.items() if name not in op.attrs]
        devices = {kernel.device for kernel in origin.kernels}
        cuda = origin.kind != origins.NO_CUDA and (origin.kind in origins.STANDARD or GPU in devices)
        name = f"tensorflow-cpu-{best.build.release}" if origin.kind == origins.NO_CUDA else best.name
        op = replace(op, attr_list=(*op.attr_list, *extra), deprecation=None)
        devices |= {*best.build.devices, self.device}
        return Reported(best, op, origin.kernels, name=name, cuda=cuda, devices=tuple(devices))

    def without_attrs(self, verdict: Verdict, definition_known: bool) -> Finding:
        """The list has kernels for the device, and the message leaves out the attrs that none of them takes."""
        build, op = verdict.target.build, verdict.target.ops[verdict.op]
        kernels = reaches(Entry(op, verdict.target.kernels(op.name)), build, self.device)
        taken = {attr.name: covered(kernels, attr.name) for attr in type_attrs(op)}
        notes = ["cannot tell which dtype: the message does not state it"]
        notes += [f"{self.device} kernels take {name} as {listing(dtypes, 'or')}" for name, dtypes in taken.items()]
        fixes = [Fix(f"find the dtypes of its inputs; `kexplore why {op.name} T=DTYPE` names the nearest that works")]
        if values := {name: verdict.attrs[name] for name in taken if name in verdict.attrs and name not in op.defaults}:
            chosen = ", ".join(f"{name}={value}" for name, value in values.items())
            fixes.insert(0, Fix(f"cast the inputs to a dtype with a kernel, such as {chosen}", "dtype", attrs=values))
        served = sum(math.prod(map(len, reach.values())) for _, reach in kernels)
        allowed = math.prod(len(allowed_dtypes(attr, build)) for attr in type_attrs(op))
        by_dtype = all(c.kind == "type" for kernel, _ in kernels for c in kernel.constraints)
        if definition_known and by_dtype and served == allowed:
            notes.append("that is every dtype that the op definition allows, so the one passed is outside it")
            cause, message = "attr_not_allowed", f"`{op.name}` was given a dtype that it does not allow"
        else:
            cause, message = "constraint_mismatch", f"`{op.name}` has no {self.device} kernel for this node"
        return self.report.finding(cause, message, notes, fixes)

    def trimmed(self, releases: list[str], has_kernels: bool) -> tuple[list[str], list[Fix]]:
        notes = [f"your binary is trimmed: standard builds of TensorFlow {span_text(releases)} have this kernel"]
        if OLD_WORDING in self.report.wording:
            notes.append("the wording is that of TensorFlow 1.12 or earlier, so it may also be just too old")
        return notes, [_ALL_TYPES, REBUILD] if has_kernels else [REBUILD]

    def from_list(self, origin: Origin) -> Answer | None:
        """None if the list does not account for the failure."""
        report, verdict = self.report, self.lookup(self.binary(origin))
        if verdict.kernel and verdict.kernel.device == self.device and report.cause == "no_kernel_for_device":
            message = f"`{report.op}` has {self.device} kernels, but none with the node's label"
            finding = report.finding("constraint_mismatch", message, fixes=[f"remove the `{LABEL}` attr from the node"])
        elif _is_open(verdict):
            finding = self.without_attrs(verdict, definition_known=origin.kind in origins.STANDARD)
        elif self.agrees(verdict):
            finding = verdict.findings[0]
        else:
            return None
        notes, fixes = [origin_note(origin, report, self.context)], list(self.usable(finding.fixes, origin.kind))
        foreign = origin.kind in (origins.REDUCED, origins.CUSTOM) and GPU not in self.device
        if releases := foreign and not verdict.ok and self.standard_builds():
            if origin.kind == origins.REDUCED:
                notes, rebuild = self.trimmed(releases, bool(origin.kernels))
                fixes = [*(fix for fix in fixes if fix.change), *rebuild]
            text = f"use a standard build: it works in TensorFlow {span_text(releases, open_ended=False)}"
            fixes.append(Fix(text, "release", target=f"tensorflow-{releases[-1]}"))
        if any(fix.change.get("device") == GPU for fix in fixes):
            notes.append(cuda_note(self.context))
        notes.append(origin.suspects.mismatch)
        cause = "no_kernels" if report.listed and not report.listed.kernels else finding.cause
        fixes = fixes or [advice.last_resort(verdict, Fault(cause, ""))]
        finding = replace(finding, cause=cause, notes=(*finding.notes, *filter(None, notes)), fixes=tuple(fixes))
        return Answer(finding, origin.best)

    def from_snapshots(self) -> Answer | None:
        """The verdict of the builds that fail as the message says; None if there are none."""
        report = self.report
        knowing = self.suspects.where(
            lambda t: self.device in t.build.devices and (t.build.cuda or GPU not in self.device)
        )
        failing = knowing.where(lambda target: self.agrees(self.lookup(target)))
        if report.listed:
            failing = failing.where(Comparison(report.op, report.listed).within)
        if not failing or uses_plugin(report, self.context) or (report.listed and report.listed.closed):
            return None
        failing = self.validated(failing).worded(report)
        finding = self.lookup(failing.best).findings[0]
        notes = [*finding.notes, f"{self.lacking}; of the bundled builds, it fits {failing.releases}", failing.mismatch]
        if self.device == GPU:
            notes.append("that holds for CUDA; Metal and DirectML also call themselves GPU, and have other kernels")
        fixes = tuple(self.usable(finding.fixes, origins.CUDA)) or (Fix(NAME_THE_MODEL),)
        return Answer(replace(finding, notes=tuple(filter(None, notes)), fixes=fixes), failing.best)

    @property
    def lacking(self) -> str:
        if self.report.listed is None:
            return "the message lists no kernels"
        return "the message lists a kernel that fits" if self.report.listed.closed else "the kernel list is cut short"

    def unexplained(self) -> Answer:
        """No snapshot can stand in for the user's build, so only what the message says counts."""
        report, device, best = self.report, self.device, self.suspects.worded(self.report).best
        verdict = self.lookup(best)
        has_some = candidates(Entry(None, report.listed.kernels if report.listed else ()), best.build, device)
        fault = Fault(report.cause or ("constraint_mismatch" if has_some else "no_kernel_for_device"), "")
        fixes = list(advice.by_name(verdict, fault))
        if device != CPU and verdict.definition:
            fixes += [fix for fix in node.devices(verdict, fault) if fix.change["device"] == CPU]
        if uses_plugin(report, self.context):
            notes = [plugin_note(self.context)]
            fixes.append(Fix("the plug-in's release notes say which ops and dtypes it has"))
        elif verdict.definition is None:
            notes = ["no bundled release or add-on has this op, so it is a custom one"]
            fixes.append(
                Fix(f"register {device} kernels for it in its op library, or run it on a device that has them")
            )
        else:
            notes = [f"cannot tell why: {self.lacking}"]
            if span := span_text(self.standard_builds()):
                has = f"{device} kernels for some dtypes" if _is_open(verdict) else "this kernel"
                notes.append(f"standard Linux builds of TensorFlow {span} have {has}")
            if GPU in device:
                notes.append("Metal and DirectML also call themselves GPU, and have fewer kernels than CUDA")
            elif device == CPU and (OLD_WORDING in report.wording or (self.attrs and not _is_open(verdict))):
                fixes.append(Fix(f"if that is the whole message, your binary is trimmed or older: {REBUILD}"))
            fixes.append(Fix("paste the whole message, to its last line; `kexplore capture` records your build for -t"))
        dtypes = ", ".join(f"{name}={value}" for name, value in self.attrs.items() if value.kind == "type")
        which = "" if report.cause == "no_kernel_for_device" else f" for {dtypes or 'this node'}"
        return Answer(report.finding(fault.cause, f"`{report.op}` has no {device} kernel{which}", notes, fixes), best)


def missing_kernel(report: Report, context: Context) -> Answer:
    case = _Case(report, context)
    if left_out := header_finding(report, context, case.device):
        finding, target = left_out, context.target
    else:
        origin = find_origin(report, context, case.suspects)
        finding, target = (origin and case.from_list(origin)) or case.from_snapshots() or case.unexplained()
    if is_jit(case.device):
        finding = replace(finding, fixes=(*finding.fixes, _MORE_BLOCKERS))
    device = None if EAGER in report.detail and not context.device else case.device
    severity = finding.severity if report.fatal else WARNING
    return Answer(replace(finding, severity=severity, device=device, attrs=case.attrs, nodes=report.nodes), target)
