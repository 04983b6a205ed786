"""MXNet's messages. Its snapshot has ops and parameters, and nothing on devices."""

from collections.abc import Iterator

from ..catalog import load
from ..devices import CPU, GPU
from ..findings import Fix
from ..target import Target
from ..values import AttrValue
from ..verdict import judge
from .report import Answer, Context, Reader, Report, named
from .syntax import Cursor, compiled
from .unknown_ops import plausible_fixes

_NAME = r"[\w.]{1,120}"
_NO_CUDA = "built without CUDA"


def _target(context: Context) -> Target:
    return context.target if context.target and context.target.build.framework == "mxnet" else load("mxnet")


def _unknown(report: Report, context: Context) -> Answer:
    target = _target(context)
    fixes = [
        "if it comes from a fork or a project's own operator sources, build MXNet with those",
        "otherwise replace the op in the symbol JSON with standard ones that compute the same",
    ]
    if report.op in target.ops:
        note = f"{target.name} has it, so your MXNet is older, or was built without it"
        fixes.insert(0, Fix(f"use MXNet {target.build.version}", "release", target=target.name))
    else:
        note = f"{target.name} does not have it either"
        verdict = judge(target, report.op, CPU, {}, stored=False, producer=None)
        fixes = [*(fix for fix in plausible_fixes(verdict) if fix.kind == "spelling"), *fixes]
    message = f"`{report.op}` is not a registered op in your MXNet"
    return Answer(report.finding("unknown_op", message, [note], fixes), target)


def _python_op(report: Report, context: Context) -> Answer:
    message = "the op_type of a `Custom` node is not registered"
    fix = "import the Python module that calls mx.operator.register for that type before loading the model"
    return Answer(report.finding("unknown_op", message, fixes=[fix]), _target(context))


def _no_kernel(report: Report, context: Context) -> Answer:
    subject = f"`{report.op}` is not implemented for {report.device}" if report.op else "this MXNet cannot use a GPU"
    notes = [
        f"this MXNet is {_NO_CUDA}" if report.detail else "MXNet does not report kernels, so no other device is checked"
    ]
    fixes = ["use ctx=mx.cpu()" if report.device == GPU else "try it on a GPU, with ctx=mx.gpu()"]
    fixes += ["to use an NVIDIA GPU, install the mxnet-cu wheel for your CUDA release"] if report.detail else []
    return Answer(report.finding("no_kernel_for_device", subject, notes, fixes), _target(context))


def _parameter(report: Report, context: Context) -> Answer:
    target, (name, allowed) = _target(context), report.detail
    op = target.ops.get(report.op)
    attr = op.attrs.get(name) if op else None
    subject = f"`{report.op}`" if report.op else "an op"
    attrs = {key: AttrValue("string", value.encode()) for key, value in report.attrs}
    notes = ["" if report.op else "cannot tell which op: the text does not name it"]
    if report.cause == "missing_attr":
        message = f"{subject} needs parameter `{name}`, which the node lacks"
        fixes = [f"set `{name}` on the node{f': {attr.native_type or attr.type}' if attr else ''}"]
    elif report.cause == "unknown_attr":
        message = f"{subject} has no parameter `{name}` in your MXNet"
        fixes = [f"remove `{name}`, or load the model with the MXNet that made it"]
    else:
        message = f"{subject} does not allow {f'{name}={attrs[name]}' if name in attrs else 'one of its values'}"
        fixes = [f"set {f'`{name}`' if name else 'it'} to {allowed}"]
    value = attrs.get(name)
    if attr and value and (report.cause == "unknown_attr" or (attr.allowed and value.value in attr.allowed.elements)):
        fixes.insert(0, Fix(f"use MXNet {target.build.version}, which takes it", "release", target=target.name))
    return Answer(report.finding(report.cause, message, notes, fixes, attrs), target)


def _in_operator(text: Cursor, cause: str, name: str, allowed: str = "", value: str | None = None) -> Report:
    """Reads `, in operator Pooling(name="pool1", kernel="(2, 2)")`."""
    call = text.take(rf'.{{0,20000}}? in operator ({_NAME}) \(name="([^"]*+)"((?:,\w++="[^"]*+")*+)\)')
    op, node, rest = call.groups() if call else ("", "", "")
    given = dict(compiled(r'(\w+)="([^"]*)"').findall(rest))
    name = name or next((key for key, found in given.items() if found == value), "")
    attrs = ((name, given.get(name, value or "")),) if name in given or (name and value) else ()
    return Report(_parameter, op, attrs=attrs, cause=cause, detail=(name, allowed), nodes=named(node))


def _enum(text: Cursor) -> Iterator[Report]:
    if match := text.take(r"([^']{0,200}+)', valid values are: \{([^}]{0,2000}+)\}"):
        yield _in_operator(text, "attr_not_allowed", "", f"one of {match[2].replace(',', ', ')}", match[1])


def _format(text: Cursor) -> Iterator[Report]:
    if match := text.take(r"(\w{1,80}?) expect (.{1,80}?) but value='([^']{0,200}+)'"):
        yield _in_operator(text, "attr_not_allowed", match[1], f"a value of type {match[2]}", match[3])


def _required(text: Cursor) -> Iterator[Report]:
    # The name may hold "of" too, as `offset` does; the type never does, but for `tuple of`.
    if name := text.word(r"(\w{1,80}) (?<!oftuple) of (?=[a-zS]) .{1,60}? is not presented"):
        yield _in_operator(text, "missing_attr", name)


def _argument(text: Cursor) -> Iterator[Report]:
    if name := text.word(r"(\w++)', Possible Arguments"):
        yield _in_operator(text, "unknown_attr", name)


def _not_registered(text: Cursor) -> Iterator[Report]:
    if op := text.word(rf"\)? :? Operator ({_NAME}?) is not registered"):
        node = text.behind(r"Failed loading Op ([\w./-]{1,300}?) of type") if f"oftype{op}:" in text.before else ""
        yield Report(_unknown, op, nodes=named(node))


def _not_in_registry(text: Cursor) -> Iterator[Report]:
    if op := text.word(rf"({_NAME}?) in registry"):
        yield Report(_unknown, op)


def _custom(text: Cursor) -> Iterator[Report]:
    yield Report(_python_op, "Custom")


def _not_implemented(text: Cursor) -> Iterator[Report]:
    if (device := text.word("(?i:([CG]PU))")) and (op := text.behind(rf"Operator ({_NAME})\Z")):
        yield Report(_no_kernel, op, device.upper(), detail=(_NO_CUDA,) if "USE_CUDA=1" in text.before else ())


def _gpu_only(text: Cursor) -> Iterator[Report]:
    if op := text.behind(rf"(?:MXNetError | \.cc:\d++) : ({_NAME})\Z"):
        yield Report(_no_kernel, op, CPU)


def _no_cuda(text: Cursor) -> Iterator[Report]:
    yield Report(_no_kernel, device=GPU, detail=(_NO_CUDA,))


READERS: dict[str, Reader] = {
    "op != nullptr": _not_registered,
    "Cannot find Operator": _not_in_registry,
    "Cannot find custom operator": _custom,
    "is not implemented for": _not_implemented,
    "is only available for GPU": _gpu_only,
    "USE_CUDA=1 to enable GPU": _no_cuda,
    "Invalid Input: '": _enum,
    "Invalid Parameter format for": _format,
    "Required parameter": _required,
    "Cannot find argument '": _argument,
}
