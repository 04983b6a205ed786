"""Why a node has no kernel in the build that printed the message."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .. import history
from ..devices import CPU, GPU, is_jit
from ..findings import Finding, Fix
from ..fixes import advice, node
from ..lookup import LABEL, candidates
from ..ops import Attr, Entry, Op
from ..spelling import listing
from ..support import allowed_dtypes, covered, reaches, type_attrs
from ..target import Target
from ..timeline import span_text
from ..validation import Fault
from ..values import AttrValue
from ..verdict import Verdict, judge
from .clues import CUDA_FAILED
from .origin import CUSTOM, PLUGIN, REDUCED, STANDARD, Origin, find_origin, origin_note, plugin_note, uses_plugin
from .report import NAME_THE_MODEL, Answer, Context, Report
from .suspects import Reported, Suspects, header_finding, typed_attrs

EAGER = "eager"  # such a message names no device, and before 2.5 or so comes before the node is validated
Attrs = dict[str, AttrValue]

SHOW_GPU = (
    "make the GPU visible: check nvidia-smi, CUDA_VISIBLE_DEVICES and the CUDA and cuDNN libraries, until "
    'tf.config.list_physical_devices("GPU") lists it'
)
REBUILD = (
    "rebuild with the op and its kernel class in ops_to_register.h (`kexplore header MODEL` writes it), and the "
    "kernel's source file in the build"
)
_ALL_TYPES = "mobile builds keep only a few dtypes of each kernel; compile with -D__ANDROID_TYPES_FULL__ for the rest"


def cuda_note(context: Context) -> str:
    return "the log shows that CUDA failed to start" if CUDA_FAILED in context.clues else ""


def _lookup(target: Target, report: Report, device: str, attrs: Attrs) -> Verdict:
    """The node got as far as lookup, so neither an unknown attr nor a deprecation is what stopped it."""
    op = target.ops.get(report.op)
    known = {name: value for name, value in attrs.items() if op is None or name in op.attrs or name == LABEL}
    return judge(target, report.op, device, known, stored=False, producer=-1)


def _device(report: Report, context: Context) -> str:
    if report.device or context.device in report.devices or (context.device and not report.devices):
        return report.device or context.device
    kernels = {kernel.device for kernel in report.listed.kernels} if report.listed else set()
    return GPU if CPU not in kernels and GPU in kernels and GPU in report.devices else CPU


def _definition(origin: Origin, report: Report, device: str, attrs: Attrs) -> tuple[Target, Op]:
    """The op in the build that fits best, or as far as the message shows it if no build has it."""
    suspects = origin.suspects
    if EAGER not in report.detail:
        suspects = suspects.prefer(lambda target: _lookup(target, report, device, attrs).cause != "attr_not_allowed")
    best = suspects.best
    op = best.ops.get(report.op) or Op(report.op)
    seen = {c.attr: c.kind for kernel in origin.kernels for c in kernel.constraints}
    seen |= {name: value.type for name, value in attrs.items() if name != LABEL}
    extra = [Attr(name, kind) for name, kind in seen.items() if name not in op.attrs]
    return best, replace(op, attr_list=(*op.attr_list, *extra), deprecation=None)


def _subject(report: Report, device: str, attrs: Attrs) -> str:
    dtypes = ", ".join(f"{name}={value}" for name, value in attrs.items() if value.kind == "type")
    if report.cause == "no_kernel_for_device":
        return f"`{report.op}` has no {device} kernel"
    return f"`{report.op}` has no {device} kernel for {dtypes or 'this node'}"


def _stock(report: Report, device: str, attrs: Attrs) -> list[str]:
    """The releases whose standard build has the kernel."""
    return [b.release for b in history.releases() if _lookup(history.view(b.name), report, device, attrs).ok]


def _without_attrs(verdict: Verdict, report: Report, sure: bool) -> Finding:
    """The list has kernels for the device, and the message leaves out the attrs that none of them takes."""
    target, op, device = verdict.target, verdict.target.ops[report.op], verdict.device
    entry = target.entry(op.name) or Entry(op, ())
    kernels = reaches(entry, target.build, device)
    taken = {attr.name: covered(kernels, attr.name) for attr in type_attrs(op)}
    combinations = 1
    for dtypes in taken.values():
        combinations *= len(dtypes)
    plain = all(c.kind == "type" for kernel, _ in kernels for c in kernel.constraints)
    complete = all(allowed_dtypes(attr, target.build) <= set(taken[attr.name]) for attr in type_attrs(op))
    notes = [f"{device} kernels take {name} as {listing(dtypes, 'or')}" for name, dtypes in taken.items()]
    fixes = [
        Fix(f"find the dtypes of the op's inputs; `kexplore why {op.name} T=DTYPE` then names the nearest that works")
    ]
    if values := {name: value for name, value in verdict.attrs.items() if name in taken and name not in op.defaults}:
        chosen = ", ".join(f"{name}={value}" for name, value in values.items())
        fixes.insert(0, Fix(f"cast the inputs to a dtype that has a kernel, such as {chosen}", "dtype", attrs=values))
    if sure and taken and plain and complete and (len(taken) == 1 or combinations <= len(kernels)):
        notes.append("that is every dtype that the op definition allows, so the one passed is outside it")
        cause, message = "attr_not_allowed", f"`{op.name}` was given a dtype that it does not allow"
    else:
        cause, message = "constraint_mismatch", f"`{op.name}` has no {device} kernel for this node"
    return report.finding(cause, message, ["cannot tell which dtype: the message does not state it", *notes], fixes)


def _usable(fixes: Iterable[Fix], kind: str, report: Report, device: str) -> Iterator[Fix]:
    """The fixes that hold for this kind of binary."""
    for fix in fixes:
        there = fix.change.get("device", device)
        if "target" in fix.change and (kind in (REDUCED, CUSTOM) or (kind == PLUGIN and GPU in there)):
            continue
        if kind == PLUGIN and is_jit(there) and GPU in there:
            continue
        if fix.kind == "device" and there == GPU and not report.device and GPU not in report.devices:
            yield Fix(f"it has a GPU kernel, so {SHOW_GPU}", "device", device=GPU)
        else:
            yield fix


def _from_list(origin: Origin, report: Report, context: Context, device: str, attrs: Attrs) -> Answer | None:
    """None if the list has a kernel for the node after all."""
    best, op = _definition(origin, report, device, attrs)
    has_gpu = any(kernel.device == GPU for kernel in origin.kernels)
    cuda = any(target.build.cuda for target in origin.suspects) if origin.kind == STANDARD else has_gpu
    devices = tuple({*best.build.devices, *(kernel.device for kernel in origin.kernels)})
    verdict = _lookup(Reported(best, op, origin.kernels, cuda=cuda, devices=devices), report, device, attrs)
    if verdict.kernel and any(c.attr not in attrs for c in verdict.kernel.constraints):
        finding = _without_attrs(verdict, report, sure=origin.kind == STANDARD)
    elif verdict.ok or verdict.cause == "ambiguous_kernel":
        return None
    else:
        finding = verdict.findings[0]
    notes = [*finding.notes, origin_note(origin, report, context), origin.suspects.mismatch]
    fixes = list(_usable(finding.fixes, origin.kind, report, device))
    if any(fix.change.get("device") == GPU for fix in fixes):
        notes.append(cuda_note(context))
    stock = _stock(report, device, attrs) if origin.kind in (REDUCED, CUSTOM) and GPU not in device else []
    if stock and origin.kind == REDUCED:
        span = span_text(stock)
        notes[len(finding.notes)] = f"your binary is trimmed: standard builds of TensorFlow {span} have this kernel"
        if stock[0] != history.releases()[0].release or not origin.kernels:
            notes.append("a release older than those would lack it too")
        fixes = [fix for fix in fixes if fix.change]
        fixes += [Fix(text) for text in ([_ALL_TYPES] if origin.kernels else []) + [REBUILD]]
    if stock:
        text = f"use a standard build: it works in TensorFlow {span_text(stock, open_ended=False)}"
        fixes.append(Fix(text, "release", target=f"tensorflow-{stock[-1]}"))
    cause = "no_kernels" if report.listed and not report.listed.kernels else finding.cause
    fixes = fixes or [advice.last_resort(verdict, Fault(cause, ""))]
    return Answer(replace(finding, cause=cause, notes=tuple(filter(None, notes)), fixes=tuple(fixes)), best)


def _unexplained(suspects: Suspects, report: Report, context: Context, device: str, attrs: Attrs) -> Answer:
    """No snapshot can stand in for the user's build, so only what the message says counts."""
    best = suspects.worded(report).best
    verdict = _lookup(best, report, device, attrs)
    shown = Entry(None, report.listed.kernels if report.listed else ())
    cause = report.cause or ("constraint_mismatch" if candidates(shown, best.build, device) else "no_kernel_for_device")
    fault = Fault(cause, "")
    fixes = list(advice.by_name(verdict, fault))
    if device != CPU and verdict.definition:
        fixes += [fix for fix in node.devices(verdict, fault) if fix.kind == "device"][:1]
    if uses_plugin(report, context):
        notes = [plugin_note(context)]
        fixes = [fix for fix in fixes if fix.change.get("device") != GPU]
        fixes.append(Fix("the plug-in's release notes say which ops and dtypes it has"))
    elif verdict.definition is None:
        notes = ["no bundled release or add-on has this op, so it is a custom one"]
        fixes.append(Fix(f"register {device} kernels for it in its op library, or run it on a device that has them"))
    else:
        has = "have this kernel" if attrs else f"have {device} kernels for some dtypes"
        stock = span_text(_stock(report, device, attrs))
        lacks = "its kernel list is cut short" if report.listed and not report.listed.closed else "it lists no kernels"
        notes = [
            f"cannot tell why: {'it lists a kernel that fits' if report.listed and report.listed.closed else lacks}"
        ]
        notes += [f"standard Linux builds of TensorFlow {stock} {has}"] if stock else []
        if GPU in device:
            notes.append("Metal and DirectML also call themselves GPU, and have fewer kernels than CUDA")
        fixes.append(Fix("paste the whole message, to its last line; `kexplore capture` records your build for -t"))
    return Answer(report.finding(cause, _subject(report, device, attrs), notes, fixes or [NAME_THE_MODEL]), best)


def _from_snapshots(suspects: Suspects, report: Report, context: Context, device: str, attrs: Attrs) -> Answer | None:
    """The verdict of the builds that fail as the message says; None if there are none."""
    from .origin import Comparison

    def fails(target: Target) -> bool:
        cause = _lookup(target, report, device, attrs).cause
        stated = {"constraint_mismatch": ("attr_not_allowed",), "no_kernel_for_device": ("no_kernels",)}
        fits = not report.cause or cause in (report.cause, *stated[report.cause])
        return cause not in (None, "unknown_op") and fits and (target.build.cuda or GPU not in device)

    failing = suspects.where(fails)
    if report.listed:
        failing = failing.where(Comparison(report.op, report.listed).within)
    if not failing or uses_plugin(report, context):
        return None
    failing = failing.prefer(lambda target: _lookup(target, report, device, attrs).cause != "attr_not_allowed")
    failing = failing.worded(report)
    verdict = _lookup(failing.best, report, device, attrs)
    finding = verdict.findings[0]
    lacks = "its kernel list is cut short" if report.listed else "the message lists no kernels"
    notes = [*finding.notes, f"{lacks}; of the bundled builds, it fits {failing}", failing.mismatch]
    if device == GPU:
        notes.append("that holds for CUDA; Metal and DirectML also call themselves GPU, and have other kernels")
    fixes = tuple(_usable(finding.fixes, STANDARD, report, device))
    cause = report.cause if is_jit(device) and report.cause else finding.cause
    return Answer(replace(finding, cause=cause, notes=tuple(filter(None, notes)), fixes=fixes), failing.best)


def missing_kernel(report: Report, context: Context) -> Answer:
    device, attrs = _device(report, context), typed_attrs(report, context)
    suspects = Suspects.of(report, context)
    if trimmed := header_finding(report, context, device):
        answer = Answer(trimmed, context.target)
    elif origin := find_origin(report, context, suspects):
        answer = _from_list(origin, report, context, device, attrs)
    else:
        answer = None
    if answer is None and not (report.listed and report.listed.closed):
        answer = _from_snapshots(suspects, report, context, device, attrs)
    finding, target = answer or _unexplained(suspects, report, context, device, attrs)
    shown = None if EAGER in report.detail and not context.device else device
    severity = finding.severity if report.fatal else "warning"
    return Answer(replace(finding, severity=severity, device=shown, attrs=attrs, nodes=report.nodes), target)
