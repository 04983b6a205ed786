"""Reads the messages of a lookup that found no kernel, or two."""

from collections.abc import Iterator

from .. import history
from .missing_kernel import EAGER, missing_kernel
from .report import Answer, Context, Reader, Report, cut_short, named
from .suspects import typed_attrs
from .syntax import OP, Cursor


def _in_graph(text: Cursor) -> Iterator[Report]:
    op = text.word(rf"['\"]? ({OP}) (?:['\"] | (?<=withtheseattrs))")
    if not op:
        yield Report(cut_short)
        return
    node = ""
    if text.take("used by"):
        node = text.word(r"node ([\w./-]{1,1000}?) (?=with these attrs)") or text.node()
    attrs = text.attrs() if text.take(r".{0,1500}? with these attrs (?:: \[ | \[(?!\[))?") else ()
    devices = text.word(r"~ Registered devices: \[([\w,]*)\]")
    listed = text.kernels() if text.take("~ Registered kernels:") else None
    last, _, late_attrs = text.trailer()
    yield Report(
        missing_kernel,
        op,
        attrs=attrs or late_attrs,
        devices=tuple(filter(None, devices.split(","))),
        listed=listed,
        nodes=named(node, last),
    )


def _eager(text: Cursor) -> Iterator[Report]:
    text.take(r": | \.? ~ Node:")
    node = text.node()
    op, attrs = text.call()
    listed_op = text.word(rf".{{0,2000}}? All kernels registered for op ({OP}) :")
    listed = text.kernels() if listed_op else None
    op = op or listed_op or text.eager_op()
    yield (
        Report(missing_kernel, op, attrs=attrs, detail=(EAGER,), listed=listed, nodes=named(node))
        if op
        else Report(cut_short)
    )


def _on_device(text: Cursor) -> Iterator[Report]:
    head = text.take(rf"({OP})' OpKernel for ('?)(\w{{1,40}}?)'? devices (?:compatible with node)?")
    if head is None:
        yield from [Report(cut_short)] if text.peek(rf"{OP}' OpKernel") else []
        return
    op, quoted, device = head.groups()
    # The quoted form comes from making a kernel on a real device. The other may be a mere query.
    devices = (device,) if quoted else ()
    node = text.node()
    _, attrs = text.call()
    cause = "no_kernel_for_device" if text.peek(r"\) | ~ (?:\. Registered: | Stacktrace: | === Source)") else ""
    if text.take(r"~ \(OpKernel was found, but attributes didn'*t match\)"):
        cause = "constraint_mismatch"
        attrs = text.attrs() if text.take("Requested Attributes:") else attrs
    listed = text.kernels() if text.take(r"~ \. Registered:") else None
    yield Report(missing_kernel, op, device, attrs, cause, devices=devices, listed=listed, nodes=named(node))


def _ambiguous(report: Report, context: Context) -> Answer:
    subject = f"two {report.device} kernels of `{report.op}`" if report.op else "two kernels"
    notes = ["standard builds have no such pair; a device plug-in or an op library has registered a kernel again"]
    fixes = [
        "install the release of the plug-in or op library that was built for your TensorFlow, and load it only once",
        'until then, wrap the op in tf.device("/CPU:0")' if report.device == "GPU" else "",
    ]
    message = f"{subject} match the node, and neither outranks the other"
    return Answer(report.finding("ambiguous_kernel", message, notes, fixes, typed_attrs(report, context)))


def _two_kernels(text: Cursor) -> Iterator[Report]:
    text.take("(?:at the same priority)? '")
    node = text.node()
    _, attrs = text.call()
    kernel = text.take(rf'~ op: "({OP})" device_type: "(\w++)"')
    op, device = kernel.groups() if kernel else ("", "")
    yield Report(_ambiguous, op, device, attrs, nodes=named(node))


def _unmatchable(report: Report, context: Context) -> Answer:
    (name,) = report.detail
    declared = [entry.op.attrs for entry in history.entries(report.op).values() if entry.op]
    attrs = typed_attrs(report, context)
    if declared and not any(name in attr_names for attr_names in declared):
        note = f"its kernels are constrained on attr `{name}`, which the op does not declare: a fault in TensorFlow"
        fix = f"replace the op; `kexplore ops {report.op}` lists its relatives"
        return Answer(
            report.finding("constraint_mismatch", f"`{report.op}` has no usable kernel", [note], [fix], attrs)
        )
    message = f"`{report.op}` needs attr `{name}` to pick a kernel, and the node lacks it"
    return Answer(report.finding("missing_attr", message, fixes=[f"set `{name}` on the node"], attrs=attrs))


def _constraint(text: Cursor) -> Iterator[Report]:
    op, name = text.behind(rf"OpKernel '({OP})\Z"), text.word(r"(\w++)' not in NodeDef '\[?")
    if op and name:
        attrs, device = text.attrs(), text.word(r'~ device_type: "(\w++)"')
        text.take(r"[^']*+ '")
        yield Report(_unmatchable, op, device, attrs, detail=(name,), nodes=named(text.trailer()[0]))


READERS: dict[str, Reader] = {
    "No OpKernel was registered to support Op": _in_graph,
    "Could not find device for node": _eager,
    "Could not find valid device for node": _eager,
    "No registered '": _on_device,
    "OpKernel registrations match NodeDef": _two_kernels,
    "' has constraint on attr '": _constraint,
}
