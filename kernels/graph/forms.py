"""What nodes with the same op and attrs share, worked out once for all of them."""

from collections.abc import Mapping
from typing import Any

from ... import registry
from ...registry import Arg, AttrValue, Func, KexploreError, Op, Target
from ...registry.convert import op_from_proto, value_from_proto
from ...registry.devices import CPU, device_type
from ...registry.lookup import LABEL
from ...registry.models.cases import substitute
from ...registry.proto import pb
from ...registry.validation import validate
from ...registry.values import EMPTY_LIST, NOTHING
from ...registry.verdict import judge
from ..inference import flat_outputs
from ..plan import NoKernel
from ..target import REFERENCE, numpy_target
from .errors import at

Attrs = Mapping[str, AttrValue]


def expanded(op: Op, args: tuple[Arg, ...], attrs: Attrs) -> list[tuple[str, ...]]:
    """The dtypes of the tensors behind each argument."""
    try:
        return [tuple(dtype for _, dtype in flat_outputs(Op(op.name, outputs=(arg,)), attrs)) for arg in args]
    except (KeyError, TypeError):
        raise KexploreError(f"the attrs do not give every dtype and length in {op.signature}") from None


def _kept(stored: Attrs, ours: Op, theirs: Op) -> dict[str, AttrValue]:
    """As in TensorFlow, attrs that the build does not know are ignored, and one with nothing set is empty."""
    known = {name: value for name, value in stored.items() if name in ours.attrs and name in theirs.attrs}
    empty = {name: EMPTY_LIST for name in known if ours.attrs[name].is_list}
    return empty | {name: value for name, value in known.items() if value != NOTHING}


class Form:
    """An op with its attrs. The op may be a function of the graph's library."""

    device = ""  # the Operation's own
    error: KexploreError | None = None  # raised only if such a node is needed
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] | None = None  # None where they cannot be told
    ports: Mapping[str, range] = {}  # each output argument's place among the results
    groups: list[int | slice] | None = None  # where an input is a list, each input's place among the tensors

    def __init__(self, op: str, stored: Attrs, function: pb.FunctionDef | None, target: Target) -> None:
        ours = op_from_proto(function.signature) if function else numpy_target().ops.get(op)
        theirs = ours if function else target.untrimmed.ops.get(op)
        # The outputs of an op that we lack can still be fed, so their dtypes matter.
        found = ours or theirs or registry.load(REFERENCE).ops.get(op)
        self.op, self.lacking, self.merges = op, ours is None, op == "Merge"
        self.definition = definition = found or Op(op)
        own = dict(stored) if function else _kept(stored, definition, theirs or definition)
        self.attrs = {**definition.defaults, **own}
        self.call = Func(op, tuple(sorted(own.items()))) if function else None
        funcs = [item for value in own.values() if value.kind == "func" for item in value.elements]
        self.functions: list[Func] = [self.call] if self.call else funcs
        self.stateful = "stateful" in definition.flags
        self.seeded = "seed2" in definition.attrs and any(own.get(name, NOTHING).value for name in ("seed", "seed2"))
        inferred = {name for arg in definition.inputs for name in (arg.type_attr, arg.number_attr, arg.type_list_attr)}
        self.passed: list[tuple[str, Any]] = [(name, value) for name, value in own.items() if name not in inferred]
        if LABEL in stored:
            self.passed.append((LABEL, stored[LABEL]))
        try:
            if ours:
                self._validate()
            if found:
                self._expand()
        except KexploreError as error:
            self.error = error

    def _validate(self) -> None:
        for name, value in self.attrs.items():
            if value.kind == "placeholder":
                raise KexploreError(f"attr `{name}` stands for the caller's attr `{value.value}`, which is not set")
        ours = numpy_target()
        if self.call:
            declared = {name: value for name, value in self.attrs.items() if name in self.definition.attrs}
            for fault in validate(self.definition, declared, ours.build, ours.framework, True, 0):
                raise KexploreError(f"{fault.message}; {fault.note}" if fault.note else fault.message)
        elif not (verdict := judge(ours, self.op, CPU, self.attrs, True, None)).ok:
            raise NoKernel(verdict)

    def _expand(self) -> None:
        op = self.definition
        inputs, outputs = expanded(op, op.inputs, self.attrs), expanded(op, op.outputs, self.attrs)
        self.inputs = tuple(dtype for dtypes in inputs for dtype in dtypes)
        self.outputs = tuple(dtype for dtypes in outputs for dtype in dtypes)
        self.ports = places(op.outputs, outputs)
        if any(arg.is_list for arg in op.inputs):
            spans = zip(op.inputs, places(op.inputs, inputs).values())
            self.groups = [slice(span.start, span.stop) if arg.is_list else span.start for arg, span in spans]

    def check(self, node: str) -> None:
        if isinstance(self.error, NoKernel):
            raise NoKernel(self.error.verdict, node)
        if self.error:
            raise at(node, str(self.error))


def places(args: tuple[Arg, ...], dtypes: list[tuple[str, ...]]) -> dict[str, range]:
    """Where each argument lies in the flat list of tensors."""
    found, start = {}, 0
    for arg, own in zip(args, dtypes):
        found[arg.name] = range(start, start + len(own))
        start += len(own)
    return found


class Forms:
    """Finds each node's form."""

    def __init__(self, library: pb.FunctionDefLibrary, target: Target, device: str) -> None:
        self.functions = {function.signature.name: function for function in library.function}
        self.target, self.device = target, device
        self._forms: dict[Any, Form] = {}

    def of(self, node: pb.NodeDef, bound: tuple[tuple[str, AttrValue], ...]) -> Form:
        """`bound` has the attrs of the function that holds the node."""
        op, attrs = node.op, node.attr
        names = [name for name in attrs if name[:1] != "_" or name == LABEL]
        # Each constant keeps its own value, which can be huge.
        own_value = op == "Const" and "value" in names and attrs["value"].HasField("tensor")
        if own_value:
            names.remove("value")
        key = (op, node.device, bound, own_value, *names, *[attrs[name].SerializeToString() for name in names])
        form = self._forms.get(key)
        if form is None:
            stored = {name: substitute(value_from_proto(attrs[name], True), dict(bound)) for name in names}
            if own_value:
                stored["value"] = value_from_proto(attrs["value"])
            form = self._forms[key] = Form(op, stored, self.functions.get(op), self.target)
            if own_value:
                form.passed = [pair for pair in form.passed if pair[0] != "value"]
            if self.device != CPU and not self._stays(form, device_type(node.device)):
                form.device = CPU
        return form

    def _stays(self, form: Form, pin: str) -> bool:
        """TensorFlow moves a node to the CPU if it asks for that, or if the chosen device has no kernel for it."""
        return pin != CPU and judge(self.target, form.op, self.device, form.attrs, True, 0).ok
