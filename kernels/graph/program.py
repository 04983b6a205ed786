"""From the nodes that are needed to steps, which read and write numbered slots."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...registry import KexploreError
from ...registry.convert import value_from_proto
from ...registry.dtypes import dtype_name
from ...registry.proto import pb
from ...registry.spelling import plural, shorten
from ..checks import check_size
from ..protos import from_proto
from .errors import at
from .forms import Form
from .order import Frame, frames
from .scope import CONTROL, GIVEN, Edge, Scope

_SMALL = 2**16  # elements


@dataclass(slots=True)
class Step:
    node: str
    form: Form
    attrs: list[tuple[str, Any]]
    inputs: list[int]
    controls: Sequence[int]
    outputs: Sequence[tuple[int, int]]  # the number of each output that is used, and its slot
    frees: Sequence[int]  # the slots that no later step reads


class Loop(NamedTuple):
    steps: list["Step | Loop"]
    carried: list[tuple[int, int]]  # from where a NextIteration writes to where the next iteration reads
    invariants: list[int]


class Body(NamedTuple):
    """A function, or the top level. The first slots hold what it is given."""

    steps: list[Step | Loop]
    slots: int
    input_dtypes: tuple[str, ...]
    results: list[int]


def _constant(value: pb.AttrValue) -> Any:
    """The array, unless a few values stand for a great many: those are spread out only while they are needed."""
    tensor = value.tensor
    if not tensor.tensor_content:
        shape = [dim.size for dim in tensor.tensor_shape.dim]
        check_size(shape, dtype_name(tensor.dtype))
        if math.prod(shape) > _SMALL + tensor.ByteSize():
            return value_from_proto(value, contents=True)
    array = from_proto(tensor)
    array.flags.writeable = False
    return array


class _Compiler:
    def __init__(self, scope: Scope, inputs: Mapping[int, list[Edge]], given: tuple[str, ...]) -> None:
        self.scope, self.inputs, self.given = scope, inputs, given
        self.slots: dict[Edge, int] = {(GIVEN, number): number for number in range(len(given))}
        self.outputs: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.freed: set[int] = set()

    def slot(self, edge: Edge) -> int:
        if edge not in self.slots:
            self.outputs[edge[0]].append((edge[1], len(self.slots)))
            self.slots[edge] = len(self.slots)
        return self.slots[edge]

    def dtype(self, edge: Edge) -> str:
        return self.given[edge[1]] if edge[0] == GIVEN else self.scope.dtype(edge)

    def check(self, form: Form, data: list[Edge]) -> None:
        if len(data) != len(form.inputs):
            raise KexploreError(f"`{form.op}` takes {plural(len(form.inputs), 'input')} here, not {len(data)}")
        for number, (edge, wanted) in enumerate(zip(data, form.inputs)):
            if (found := self.dtype(edge)) != wanted:
                source = "what it is given" if edge[0] == GIVEN else f"`{shorten(self.scope.label(edge[0]))}`"
                raise KexploreError(f"input {number} of `{form.op}` must be {wanted}, but {source} is {found}")

    def step(self, position: int) -> Step:
        scope, edges = self.scope, self.inputs[position]
        form = scope.form(position)
        data = [edge for edge in edges if edge[1] != CONTROL]
        attrs = form.passed
        try:
            self.check(form, data)
            if form.op == "Const" and (value := scope.nodes[position].attr["value"]).HasField("tensor"):
                attrs = [*attrs, ("value", _constant(value))]
        except KexploreError as error:
            raise at(scope.label(position), str(error)) from None
        controls = [self.slots[edge] for edge in edges if edge[1] == CONTROL] if len(data) < len(edges) else ()
        inputs = [self.slots[edge] for edge in data]
        return Step(scope.label(position), form, attrs, inputs, controls, self.outputs.get(position, ()), ())

    def loop(self, frame: Frame) -> Loop:
        enters = [
            unit for unit in frame.enters if type(unit) is int and self.scope.form(unit).attrs["is_constant"].value
        ]
        invariants = [slot for position in enters for _, slot in self.outputs[position]]
        self.freed.update(invariants)
        loop = Loop(self.steps(frame), [], invariants)
        for step in loop.steps:
            if isinstance(step, Step) and step.form.op == "NextIteration":
                # This iteration may not yet have read the old value, so the new one waits in a slot of its own.
                waiting = [(port, self.slot((GIVEN, -1 - slot))) for port, slot in step.outputs]
                loop.carried.extend((new, old) for (_, new), (_, old) in zip(waiting, step.outputs))
                step.outputs = waiting
        return loop

    def steps(self, frame: Frame) -> list[Step | Loop]:
        steps = [self.loop(unit) if isinstance(unit, Frame) else self.step(unit) for unit in frame.units]
        freed = self.freed
        for step in reversed(steps):
            if isinstance(step, Step):
                step.frees = [slot for slot in (*step.inputs, *step.controls) if slot not in freed]
                freed.update(step.frees)
        return steps


def compile_body(
    scope: Scope, inputs: Mapping[int, list[Edge]], given: tuple[str, ...], results: Sequence[Edge]
) -> tuple[Body, tuple[str, ...]]:
    """The body that computes `results` from arguments of the `given` dtypes, and the dtypes of those results."""
    compiler = _Compiler(scope, inputs, given)
    for position, edges in inputs.items():
        if (form := scope.form(position)).error:
            form.check(scope.label(position))
        for edge in edges:
            compiler.slot(edge)
    slots = [compiler.slot(edge) for edge in results]
    compiler.freed.update(slots)
    steps = compiler.steps(frames(scope, inputs, results))
    return Body(steps, len(compiler.slots), given, slots), tuple(map(compiler.dtype, results))
