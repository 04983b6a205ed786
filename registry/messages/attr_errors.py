"""A node that does not fit its op's definition."""

from collections.abc import Iterator
from dataclasses import replace

from .. import history
from ..devices import CPU
from ..dtypes import find_dtype
from ..findings import Fix
from ..fixes.casts import substitutes
from ..ops import Attr, Op
from ..spelling import listing
from ..target import Target
from ..timeline import span_text
from ..values import list_of
from ..verdict import judge
from .report import NAME_THE_MODEL, Answer, Context, Reader, Report, cut_short, named
from .suspects import Reported, Suspects, declared_attrs, typed_attrs
from .syntax import DTYPE, ELIDED, OP, STRING, Cursor, compiled, read_elements


def _shape(attrs: tuple[Attr, ...]) -> list[object]:
    """What a printed definition and a bundled one can be compared on."""
    return [(attr.name, attr.type, attr.minimum) for attr in attrs]


def _same_values(printed: Attr, bundled: Attr) -> bool:
    ours, theirs = (attr.allowed.elements if attr.allowed else () for attr in (printed, bundled))
    return ours[:5] + ours[-5:] == theirs[:5] + theirs[-5:] if ELIDED in ours else set(ours) == set(theirs)


def _fitting(report: Report, context: Context) -> Suspects:
    """The builds that define the op as the message does; without its definition, all that have it."""

    def fits(target: Target) -> bool:
        op, printed = target.ops.get(report.op), report.definition
        if op is None or printed is None:
            return op is not None
        return _shape(printed) == _shape(op.attr_list) and all(map(_same_values, printed, op.attr_list))

    return Suspects.of(report, context).where(fits)


def _fit_notes(suspects: Suspects, report: Report) -> list[str]:
    if suspects:
        return [f"the message fits {suspects.releases}", suspects.mismatch]
    return ["no bundled build defines the op as this message does" if report.definition is not None else ""]


def _unknown(report: Report, context: Context) -> Answer:
    (name,) = report.detail
    suspects = _fitting(report, context).where(lambda target: name not in target.ops[report.op].attrs)
    suspects = suspects.prefer(lambda target: target.build.rejects_unknown_attrs == report.fatal).worded(report)
    attrs, attr = typed_attrs(report, context), declared_attrs(report.op, context).get(name)
    definitions = {build: history.view(build.name).ops.get(report.op) for build in history.releases()}
    having = [build for build, op in definitions.items() if op and name in op.attrs]
    notes = ["" if report.fatal else "this is only a log line: the attr is ignored, and the model runs without it"]
    fixes = []
    if having:
        span = span_text([build.release for build in having])
        notes.append(f"the op has `{name}` in TensorFlow {span}, so one of those made the model")
        fixes.append(Fix(f"load the model with TensorFlow {having[0].release}", "release", target=having[0].name))
    if attr and attr.default is not None and attrs.get(name, attr.default) == attr.default:
        condition = "it holds" if name in attrs else f"only if `{name}` holds"
        fixes.append(
            Fix(f"{condition} its default, {attr.default}: export again with strip_default_attrs=True", "attr")
        )
    if not having:
        notes.append(f"no bundled release has `{name}` on this op")
        fixes.append(Fix("load the model with the build that made it, or remove the attr if nothing depends on it"))
    message = f"`{report.op}` has no attr `{name}` in your build"
    finding = report.finding("unknown_attr", message, notes + _fit_notes(suspects, report), fixes, attrs)
    return Answer(finding, suspects.best if suspects else None)


def _missing(report: Report, context: Context) -> Answer:
    suspects = _fitting(report, context).worded(report)
    newest = declared_attrs(report.op, context)
    declared = newest | {attr.name: attr for attr in report.definition or ()}
    notes, fixes = [], []
    for name in report.detail:
        attr = declared.get(name)
        kind = f": {attr.type}{f', one of {attr.allowed}' if attr.allowed else ''}" if attr else ""
        fixes.append(Fix(f"set `{name}` on the node{kind}", "attr"))
        if name in newest and newest[name].default is not None:
            notes.append(f"in the newest release `{name}` defaults to {newest[name].default}, so a model may omit it")
    names = listing(f"`{name}`" for name in report.detail)
    message = f"`{report.op}` needs attr{'s' if report.detail[1:] else ''} {names}, which the node lacks"
    finding = report.finding(
        "missing_attr", message, notes + _fit_notes(suspects, report), fixes, typed_attrs(report, context)
    )
    return Answer(finding, suspects.best if suspects else None)


def _forbidden(report: Report, context: Context) -> Answer:
    """`detail` has the attr, the rule that it breaks, and the values that the message allows."""
    name, rule, listed = report.detail
    attrs, device = typed_attrs(report, context), context.device or CPU
    allowed = list_of(*read_elements(listed)) if listed else None

    def forbids(target: Target) -> bool:
        attr = target.ops[report.op].attrs.get(name)
        return attr is not None and _same_values(attr._replace(allowed=allowed or attr.allowed), attr)

    suspects = _fitting(report, context).where(forbids).worded(report)
    target = suspects.best if suspects else None
    if target is None and allowed and (others := _fitting(report._replace(definition=None), context)):
        op: Op = others.best.ops[report.op]
        changed = tuple(attr._replace(allowed=allowed) if attr.name == name else attr for attr in op.attr_list)
        target = Reported(others.best, replace(op, attr_list=changed), others.best.kernels(op.name))
    if target and name in attrs:
        verdict = judge(target, report.op, device, {name: attrs[name]}, stored=False, producer=-1)
        if verdict.cause == "attr_not_allowed":
            found = verdict.findings[0]
            fixes = [fix for fix in found.fixes if suspects or "target" not in fix.change] or [f"`{name}` must {rule}"]
            notes = [*found.notes, *_fit_notes(suspects, report)]
            return Answer(
                report.finding(found.cause, found.message, notes, fixes, attrs), suspects.best if suspects else None
            )
    subject = f"`{report.op}`" if report.op else "an op"
    message = f"{subject} does not allow {f'{name}={attrs[name]}' if name in attrs else f'this value of `{name}`'}"
    notes = _fit_notes(suspects, report) if report.op else ["cannot tell which op: the text does not name it"]
    finding = report.finding("attr_not_allowed", message, notes, [f"change `{name}`: it must {rule}"], attrs)
    return Answer(finding, suspects.best if suspects else None)


def _wrong_input(report: Report, context: Context) -> Answer:
    """Python checks an input's dtype itself, and says neither the op nor the attr."""
    name, dtype, listed = report.detail
    arg = next((a for e in history.entries(report.op).values() if e.op for a in e.op.inputs if a.name == name), None)
    if arg and arg.type_attr:
        detail = (arg.type_attr, f"be one of {listed}", listed)
        return _forbidden(report._replace(attrs=((arg.type_attr, dtype),), detail=detail), context)
    allowed = listed.split(", ")
    # With no op there is no lookup to confirm a dtype, and float32 is the one that nearly every kernel takes.
    example = next((f", such as {other}" for other in ("float32", *substitutes(dtype)) if other in allowed), "")
    notes = [f"the op definition allows only {listing(allowed)}", "cannot tell which op: the text does not name it"]
    fixes = [
        f"cast `{name}` to one of those{example}, along with any input that must match it",
        f"the traceback shows the call; `kexplore why OP T={dtype}` then checks its kernels and other releases",
    ]
    message = f"an op does not allow {dtype} for its input `{name}`"
    return Answer(report._replace(op="").finding("attr_not_allowed", message, notes, fixes))


def _with_node(report: Report, text: Cursor, node_first: bool = False) -> Report:
    """Adds the definition and the node that end a message, in either order."""

    def node() -> tuple[str, str, tuple[tuple[str, str], ...]]:
        return (text.node(), *text.call()) if text.take("~ NodeDef:") else ("", "", ())

    name, op, attrs = node() if node_first else ("", "", ())
    defined, definition = text.definition()
    if not node_first:
        name, op, attrs = node()
    # oneDNN swaps an op for a private twin before it is checked.
    if defined.startswith("_Mkl") and (eager := text.eager_op()):
        defined, definition, name = eager, None, ""
    op = defined or op or text.eager_op()
    return report._replace(op=op, attrs=attrs or report.attrs, definition=definition, nodes=named(name))


def _mentions(text: Cursor) -> Iterator[Report]:
    match = text.take(r"'(\w++)' not in | ibute (\w{1,80}?) which is not in the op definition:")
    report = _with_node(Report(_unknown, detail=(match[1] or match[2],), fatal=bool(match[1])), text) if match else None
    yield report if report and report.op else Report(cut_short)


def _lacks(text: Cursor) -> Iterator[Report]:
    names = compiled(r"\w+").findall(text.word(r"s? ((?:'\w++',?)++) from"))
    report = _with_node(Report(_missing, detail=tuple(sorted(names))), text)
    yield report if names and report.op else Report(cut_short)


def _allowed(text: Cursor) -> str:
    items = compiled(f"{STRING} | {DTYPE}").findall(
        text.word(rf"((?:{STRING} | {DTYPE}) (?:, (?:{STRING} | {DTYPE}))*+)")
    )
    return ", ".join(item if item[0] == '"' else find_dtype(item) or item for item in items)


def _value(text: Cursor) -> Iterator[Report]:
    if match := text.take(rf"(\w++)' of ({STRING} | \w{{1,30}}?) is not in the list of allowed values:"):
        listed = _allowed(text)
        detail = (match[1], f"be one of {listed or 'the allowed values'}", listed if text.peek("~ NodeDef") else "")
    elif match := text.take(r"(\w++)' of (-?\d{1,18}) must be at least minimum (-?\d{1,3})"):
        detail = (match[1], f"be at least {match[3]}", "")
    else:
        yield Report(cut_short)
        return
    yield _with_node(Report(_forbidden, attrs=((match[1], match[2]),), detail=detail), text, node_first=True)


def _length(text: Cursor) -> Iterator[Report]:
    if match := text.take(r"(\w++)' of \d++ must be at least minimum (\d)"):
        yield _with_node(Report(_forbidden, detail=(match[1], f"have at least {match[2]} elements", "")), text, True)


def _kind(text: Cursor) -> Iterator[Report]:
    if match := text.take(r"([\w()]++)' when '([\w()]++)' expected ~ for attr '(\w++)'"):
        yield _with_node(Report(_forbidden, detail=(match[3], f"be {match[2]}, not {match[1]}", "")), text, True)


def _passed(text: Cursor) -> Iterator[Report]:
    head = compiled(rf"Attr '(\w++)' of '({OP})\Z").search(text.before[-300:])
    if head is None:
        return
    name, op = head.groups()
    if match := text.take(r"string '([^']{0,200})' not in:"):
        listed = _allowed(text)
        yield Report(_forbidden, op, attrs=((name, f'"{match[1]}"'),), detail=(name, f"be one of {listed}", listed))
    elif match := text.take(r"(-?\d{1,18}) less than minimum (-?\d{1,18})\."):
        yield Report(_forbidden, op, attrs=((name, match[1]),), detail=(name, f"be at least {match[2]}", ""))
    elif match := text.take(r"list of length \d++ less than minimum (\d{1,18})\."):
        yield Report(_forbidden, op, detail=(name, f"have at least {match[1]} elements", ""))


def _parameter(text: Cursor) -> Iterator[Report]:
    match = text.take(rf"(\w++)' has DataType ({DTYPE}) not in list of allowed values:")
    if match is None or not (listed := _allowed(text)):
        yield Report(cut_short)
        return
    # An unfiltered traceback shows the generated call: "Sqrt", x=x, name=name)
    calls = compiled(rf'gen_\w{{1,40}}_ops\.py ~ "({OP})", ((?:\w++=\w++,)*+)').findall(text.before)
    op = calls[-1][0] if calls and f"{match[1]}={match[1]}," in calls[-1][1] else ""
    yield Report(_wrong_input, op, detail=(match[1], find_dtype(match[2]) or match[2], listed))


def _mismatched(report: Report, context: Context) -> Answer:
    message = f"not a missing kernel: a `{report.op}` node has the wrong number of inputs"
    notes = _fit_notes(_fitting(report, context), report)
    fixes = [f"`kexplore show {report.op}` gives the inputs that it takes", NAME_THE_MODEL]
    return Answer(report.finding("other", message, notes, fixes))


def _inputs(text: Cursor) -> Iterator[Report]:
    if (
        text.take(r"[^']{0,2000}+' do not match \d++ inputs specified")
        and (report := _with_node(Report(_mismatched), text)).op
    ):
        yield report


READERS: dict[str, Reader] = {
    "NodeDef mentions attr": _mentions,
    "NodeDef missing attr": _lacks,
    "Value for attr '": _value,
    "Length for attr '": _length,
    "AttrValue had value with type '": _kind,
    "' Op passed": _passed,
    "Value passed to parameter '": _parameter,
    "NodeDef expected inputs '": _inputs,
}
