"""A node that cannot go on the device that it is pinned to: either the device or the kernel is missing."""

from collections.abc import Iterator
from dataclasses import replace

from .. import history
from ..devices import GPU, device_type
from ..spelling import listing
from .clues import plugin_name
from .missing_kernel import SHOW_GPU, cuda_note, missing_kernel
from .report import NAME_THE_MODEL, Answer, Context, Reader, Report, cut_short, named
from .suspects import Suspects, known_start, typed_attrs
from .syntax import DEVICE, NODE, OP, Cursor, compiled

_PART = r"/job:[a-z_]++ | /(?:replica|task):\d++ | /device:[A-Za-z_]++(?::[\d*]++)? | /(?i:[cg]pu):[\d*]++"
_SPEC = rf"(?:{_PART})++"
_PINNED = "explicitly assigned to | required incompatible device ' | explicit device specification '"
_SOFT = "turn on soft placement: tf.config.set_soft_device_placement(True), or allow_soft_placement=True in a session"
_CLEAR = "remove the pin; for a saved graph, load it with clear_devices=True"
_NO_CUDA = "CUDA is not enabled"


def _absent(report: Report, context: Context) -> Answer:
    spec, available, built = report.detail
    subject = f"`{report.op}`" if report.op else "a node"
    notes = [f"the process has only {available}" if available else ""]
    fixes, target = [_SOFT, _CLEAR], None
    if built == _NO_CUDA:
        cause, message = "no_kernel_for_device", f"{subject} is pinned to {spec}, and this build cannot use a GPU"
        wheels = Suspects.of(report, context, has_op=False).where(lambda target: not target.build.cuda)
        notes += ["it is a CPU wheel, or another build without CUDA", wheels.mismatch]
        target = wheels.worded(report).best
        fixes.append(
            "to use an NVIDIA GPU, install the CUDA wheel: `tensorflow` on Linux (`tensorflow-gpu` before 2.1)"
        )
        if not report.op:
            notes.append("the message does not name the op, so cannot tell whether a CUDA wheel has its GPU kernel")
            fixes.append("`kexplore check MODEL -d GPU` names each node's op and looks up its kernel")
    else:
        cause, message = "other", f"not a missing kernel: {subject} is pinned to {spec}, a device that is not there"
        if report.device == GPU and GPU not in report.devices and not plugin_name(context.clues):
            notes += ["TensorFlow found no GPU, as when a CUDA wheel cannot load the driver or its libraries"]
            notes += [cuda_note(context)]
            fixes.insert(0, SHOW_GPU)
    return Answer(report.finding(cause, message, notes, fixes, typed_attrs(report, context)), target)


def _unnamed(report: Report, context: Context) -> Answer:
    message = f"a node is pinned to {report.device}, which has no kernel for it"
    note = "cannot tell which op: the text names none, and the colocation block that would is not in it"
    return Answer(report.finding("no_kernel_for_device", message, [note], [_SOFT, NAME_THE_MODEL]))


def _conflict(report: Report, context: Context) -> Answer:
    message = "not a missing kernel: nodes that must share a device are pinned to different ones"
    return Answer(
        report.finding("other", message, fixes=["put a variable and the ops that update it on one device", _SOFT])
    )


def _culprit(report: Report, context: Context) -> Answer:
    finding, target = missing_kernel(report, context)
    notes = list(finding.notes)
    if report.detail:
        others = listing(f"`{op}`" for op in report.detail)
        notes.insert(0, f"it must share a device with {others}, which cannot run on {report.device} either")
    if not report.fatal:
        notes.insert(0, "soft placement moved the whole colocation group to another device, so the model still runs")
    return Answer(replace(finding, notes=tuple(notes)), target)


def _op_in(text: str, members: dict[str, str]) -> str:
    """The op that `text` ends with; a log prefix may be stuck to its front."""
    endings = (text[start:] for start in range(len(text)))
    return next((name for name in endings if name in members or (not members and name in history.op_names())), text)


def _group(text: Cursor) -> tuple[dict[str, list[str]], dict[str, str]]:
    """A colocation block: the devices that each op supports, and a node of each op."""
    if not text.take(r".{0,1000}? had the following types and (?:supported)? devices:"):
        return {}, {}
    text.take(r"~ Root Member\( .{0,1000}? possible_devices_=\[[^]]*+\]")
    row = rf"({OP}) : ((?:{DEVICE})++) (?!:\d)"
    table = text.word(rf"((?:(?:(?!Colocation members | \[\[ | Op:[A-Z]).){{0,150}}? (?<![\w>](?=[a-z])) {row})*+)")
    members: dict[str, str] = {}
    if text.take("~ Colocation members .{0,80}? if any:"):
        member = rf"(?:(?!\[\[ | Op:[A-Z]).){{0,150}}? ({NODE}) \(([A-Z_][\w>]*+)\)"
        member += rf"(?:{_PART} | framework assigned device=)*+"
        while match := text.take(member):
            members.setdefault(match[2], match[1])
    rows = compiled(row).findall(table)
    return {_op_in(op, members): compiled(DEVICE).findall(devices) for op, devices in rows}, members


def _available(text: Cursor) -> list[str]:
    opening = (
        r"~ (?:available devices are \[ | All available devices \[ | available devices: | candidate devices are \[)"
    )
    name = rf"/job:\w++ /replica:\d++ /task:\d++ (?:{_PART})"
    return compiled(name).findall(text.word(rf"{opening} ((?:(?:(?!\]\. | \[\[ | Colocation).){{0,150}}? {name})++)"))


def _short(spec: str) -> str:
    return spec.removeprefix("/job:localhost/replica:0/task:0")


def _pin_report(spec: str, available: list[str], built: str = "") -> Report:
    devices = tuple(dict.fromkeys(map(device_type, available)))
    detail = (_short(spec), listing(map(_short, available), most=8), built)
    return Report(_absent, device=device_type(spec), detail=detail, devices=devices)


def _blame(report: Report, supported: dict[str, list[str]], members: dict[str, str]) -> Report:
    """The node that TensorFlow was placing need not be the one in its group that lacks the kernel."""
    culprits = [op for op, devices in supported.items() if report.device not in devices]
    if culprits and report.op not in culprits:
        op = culprits[0]
        report = report._replace(op=op, attrs=(), listed=None, nodes=named(members.get(op, "")))
    others = tuple(sorted(set(culprits) - {report.op}))
    return report._replace(answer=_culprit if report.op else _unnamed, detail=others)


def _assign(text: Cursor) -> Iterator[Report]:
    if not text.take("for operation | to node"):
        return
    node = text.word(rf"'?({NODE})'? :")
    if text.take("Cannot (?:merge | colocate)"):
        yield Report(_conflict, nodes=named(node))
        return
    lacking = text.take(r"Could not satisfy explicit device specification '([^']*+)' because no supported kernel")
    pin = lacking[1] if lacking else text.word(rf".{{0,4000}}? (?:{_PINNED}) ({_SPEC})")
    if not pin:
        yield Report(cut_short)
        return
    available = [] if lacking else _available(text)
    built = _NO_CUDA if text.peek(f"~ but {_NO_CUDA}") else ""
    if not lacking and not available and not text.peek("~ no devices matching"):
        yield Report(cut_short)
        return
    supported, members = _group(text)
    op = known_start(text.word(r"~ Op: ([\w>]{1,250}?) (?:[^\w>]~)?? Node attrs:"))
    attrs = text.attrs() if op else ()
    listed = text.kernels() if text.take("~ Registered kernels:") else None
    _, last_op, last_attrs = text.trailer()
    op = op or last_op or next((name for name, member in members.items() if node and member.endswith(node)), "")
    report = _pin_report(pin, available, built)._replace(op=op, attrs=attrs or last_attrs, nodes=named(node))
    if lacking:
        yield _blame(report._replace(devices=(report.device,), listed=listed), supported, members)
    elif report.device in report.devices and any(report.device not in devices for devices in supported.values()):
        yield _blame(report, supported, members)
    else:
        yield report


def _eager(text: Cursor) -> Iterator[Report]:
    spec, types = text.word(rf"({_SPEC})'"), text.take(r"~ Supported device types \[([\w,]*)\]")
    report = _pin_report(spec, _available(text))._replace(op=text.eager_op())
    if not report.devices:
        yield Report(cut_short)
    elif types and report.device in report.devices and report.device not in types[1].split(","):
        yield _blame(report, {}, {})
    else:
        yield report


def _moved(text: Cursor) -> Iterator[Report]:
    available = _available(text) if text.take(".{0,400}? (?=Current candidate)") else []
    pin = text.peek(rf".{{0,600}}? (?:requested|resource)_device_name_='({_SPEC})'")
    supported, members = _group(text)
    if pin and supported:
        report = _pin_report(pin[1], available)._replace(fatal=False)
        # The candidates are the devices that the whole group supports, so only the table shows what else there is.
        present = any(report.device in devices for devices in supported.values())
        blamed = _blame(report._replace(devices=(report.device,)), supported, members)
        yield blamed if present and blamed.op else report._replace(detail=(report.detail[0], "", ""))


def _unknown(text: Cursor) -> Iterator[Report]:
    if spec := text.behind(rf"({_SPEC})\Z"):
        yield _pin_report(spec, [])


def _edge(text: Cursor) -> Iterator[Report]:
    yield Report(_conflict)


READERS: dict[str, Reader] = {
    "Cannot assign a device": _assign,
    "Could not satisfy device specification '": _eager,
    "Failed to place the graph without changing": _moved,
    "unknown device.": _unknown,
    "connects colocation groups with incompatible": _edge,
}
