"""Ops that the TensorFlow Lite converter or interpreter lacks. No snapshot has Lite's own ops."""

from collections.abc import Iterator

from .. import history
from ..timeline import timeline
from .report import Answer, Context, Reader, Report
from .suspects import known_start
from .syntax import OP, Cursor, compiled

_LIST_FLEX = "`kexplore check MODEL.tflite` lists every Flex and custom op in the file"
_SELECT = "add tf.lite.OpsSet.SELECT_TF_OPS to converter.target_spec.supported_ops, and link the Flex delegate"
_REWRITE = "rewrite that part of the model with ops that Lite has built in, and convert it again"
_REGISTER = "register a Lite kernel for it with the interpreter's op resolver"
_LINK_FLEX = (
    "link the Flex delegate: org.tensorflow:tensorflow-lite-select-tf-ops on Android, the TensorFlowLiteSelectTfOps "
    "pod with -force_load on iOS, //tensorflow/lite/delegates/flex:delegate in C++",
    "in Python, use the interpreter of a TensorFlow wheel that links it: 2.15 does; 2.22 and tflite-runtime do not",
)
_FLEX, _CUSTOM = "flex", "custom"


def _in_tensorflow(op: str) -> str:
    return f"it is {timeline(op).summary}; only Lite lacks it" if history.entries(op) else ""


def _unlinked(report: Report, context: Context) -> Answer:
    subject = f"`{report.op}` is a Flex op" if report.op else "the model has Flex ops"
    message = f"{subject}, and this Lite interpreter has no Flex delegate"
    note = _in_tensorflow(report.op) if report.op else "cannot tell which ops: the text names none"
    return Answer(report.finding("unknown_op", message, [note], [*_LINK_FLEX, _REWRITE, _LIST_FLEX]))


def _unconverted(report: Report, context: Context) -> Answer:
    if report.detail == (_CUSTOM,):
        message = f"Lite has `{report.op}` neither as a builtin op nor among its Flex ops"
        fixes = [_REWRITE, f"or set converter.allow_custom_ops = True, and {_REGISTER}"]
    else:
        message = f"Lite has no builtin op for `{report.op}`"
        fixes = [_SELECT if report.detail else f"if it is one of Lite's Flex ops, {_SELECT}", _REWRITE]
    return Answer(report.finding("unknown_op", message, [_in_tensorflow(report.op)], fixes))


def _unresolved(report: Report, context: Context) -> Answer:
    message = f"the custom op `{report.op}` is not registered with this Lite interpreter"
    fixes = [_REGISTER, _LIST_FLEX]
    if report.op == "edgetpu-custom-op":
        fixes[0] = "the model is compiled for an Edge TPU: give the interpreter the libedgetpu delegate"
    elif history.entries(report.op):
        fixes.insert(0, f"convert it again without allow_custom_ops; if it is one of Lite's Flex ops, {_SELECT}")
    return Answer(report.finding("unknown_op", message, [_in_tensorflow(report.op)], fixes))


def _old_interpreter(report: Report, context: Context) -> Answer:
    message = f"this Lite interpreter lacks {report.detail[0]}"
    notes = ["the interpreter is older than the converter, or was built with only some ops"]
    fixes = [
        "upgrade the Lite runtime to the converter's release, or convert with the runtime's",
        "if you pick the ops yourself, as in Lite Micro, add this one to the op resolver",
    ]
    return Answer(report.finding("unknown_op", message, notes, fixes))


def _at_runtime(name: str) -> Report:
    return Report(_unlinked, name[4:]) if name.startswith("Flex") and name[4:] else Report(_unresolved, name)


def _no_delegate(text: Cursor) -> Iterator[Report]:
    yield Report(_unlinked, text.word(rf".{{0,800}}? Node number \d++ \(Flex({OP})\)"))


def _custom(text: Cursor) -> Iterator[Report]:
    if name := text.word(r"'? ([\w>:-]{1,120}+) ['.]"):
        yield _at_runtime(name)


def _builtin(text: Cursor) -> Iterator[Report]:
    if match := text.take(r"(\w++)' (?:version '(\d{1,3})')?"):
        version = f"version {match[2]} of " if match[2] else ""
        yield Report(_old_interpreter, match[1], detail=(f"{version}the builtin op `{match[1]}`",))


def _out_of_range(text: Cursor) -> Iterator[Report]:
    if code := text.word(r"(\d{1,4})\."):
        yield Report(_old_interpreter, detail=(f"the builtin op with code {code}",))


def _neither(text: Cursor) -> Iterator[Report]:
    if op := text.behind(rf"'tf\.({OP})\Z"):
        yield Report(_unconverted, op)


def _listed(*kind: str) -> Reader:
    def read(text: Cursor) -> Iterator[Report]:
        names = text.word(r"([\w>,]{1,20000}?) (?:Details: | [^\w>,])").split(",")
        # Nothing marks the end of the last name.
        yield from (
            Report(_unconverted, op, detail=kind) for op in (*names[:-1], known_start(names[-1])) if op[:1].isupper()
        )

    return read


def _summarised(kind: str) -> Reader:
    def read(text: Cursor) -> Iterator[Report]:
        block = text.word(r"((?:(?:(?!Ops that).){0,100}? tf\.[A-Z][\w>]*+ \{[^{}]*+\})++)")
        yield from (Report(_unconverted, op, detail=(kind,)) for op in compiled(rf"tf\.({OP})\{{").findall(block))

    return read


READERS: dict[str, Reader] = {
    "not supported by this interpreter": _no_delegate,
    "Encountered unresolved custom op:": _custom,
    "find custom op for name": _custom,
    "find op for builtin opcode '": _builtin,
    "Op builtin_code out of range:": _out_of_range,
    "' op is neither a custom op nor a flex op": _neither,
    "TF Select ops:": _listed(_FLEX),
    "Custom ops:": _listed(_CUSTOM),
    "for which you will need custom implementations:": _listed(),
    "-emit-select-tf-ops flag):": _summarised(_FLEX),
    "-emit-custom-ops flag):": _summarised(_CUSTOM),
}
