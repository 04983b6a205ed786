"""One run: takes the steps of a program, each through the `Operation`.

A slot holds None unless it has a live value. So a node on a branch not taken finds None among its inputs, does not
run, and leaves None for the nodes after it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...registry import AttrValue, Func, KexploreError, limits
from ...registry.spelling import shorten
from ..operation import Operation
from ..ops._running import Dead
from ..tensors import Array, dtype_of
from .errors import StepLimit, at
from .program import Body, Loop, Step

_SEED_STRIDE = 0x9E3779B97F4A7C15 >> 1
_STEPS_PER_REPORT = 10_000


class Machine:
    def __init__(
        self,
        operation: Operation,
        functions: Mapping[Func, Body],
        placeholders: Mapping[str, Array],
        producer: int,
        max_steps: int | None,
        progress: Callable[[str], None] | None,
    ) -> None:
        self.operation = operation
        self.placeholders = placeholders
        self.mailbox: dict[tuple[str, ...], Array] = {}
        self._functions = functions
        self._producer = producer
        self._max_steps = max_steps
        self._progress = progress
        self._steps = 0
        self._depth = 0

    def run(self, body: Body, arguments: Sequence[Any]) -> list[Any]:
        values = [*arguments, *[None] * (body.slots - len(arguments))]
        self._take(body.steps, values)
        return [values[slot] for slot in body.results]

    def call(self, func: Func, arguments: Sequence[Any]) -> list[Any]:
        body = self._functions[func]
        if (dtypes := tuple(map(dtype_of, arguments))) != body.input_dtypes:
            wanted = ", ".join(body.input_dtypes)
            raise KexploreError(f"function `{shorten(func.name)}` takes ({wanted}), not ({', '.join(dtypes)})")
        if self._depth >= limits.NESTING:
            problem = f"calls nest deeper than the limit of {limits.NESTING}"
            raise KexploreError(f"{problem}; function `{shorten(func.name)}` may be calling itself without end")
        if not body.steps:
            self._count(self.operation.node)  # else a loop of empty functions would never reach the limit
        self._depth += 1
        results = self.run(body, arguments)
        self._depth -= 1
        for result in results:
            if result is None:
                raise KexploreError(f"function `{shorten(func.name)}` returns a tensor from a branch not taken")
        return results

    def _count(self, node: str) -> None:
        if self._steps == self._max_steps:
            raise StepLimit(node, self._steps)
        self._steps += 1
        if self._progress and not self._steps % _STEPS_PER_REPORT:
            self._progress(f"step {self._steps:,}, node {node}")

    def _take(self, steps: Sequence[Step | Loop], values: list[Any]) -> None:
        for step in steps:
            if isinstance(step, Step):
                self._step(step, values)
            else:
                self._loop(step, values)

    def _loop(self, loop: Loop, values: list[Any]) -> None:
        again = True
        while again:
            self._take(loop.steps, values)
            again = False
            for waiting, slot in loop.carried:
                if values[waiting] is not None:
                    values[slot], values[waiting], again = values[waiting], None, True
        for slot in loop.invariants:
            values[slot] = None

    def _step(self, step: Step, values: list[Any]) -> None:
        form = step.form
        inputs: list[Any] = []
        dead = 0
        for slot in step.inputs:
            inputs.append(values[slot])
            dead += values[slot] is None
        if form.merges:
            inputs = [Dead(form.inputs[0]) if value is None else value for value in inputs]
            dead = dead == len(inputs)
        else:
            for slot in step.controls:
                dead += values[slot] is None
        for slot in step.frees:
            values[slot] = None
        if dead:
            return
        self._count(step.node)
        if form.call:
            results = self._call_op(step.node, form.call, inputs)
        else:
            operation = self.operation
            operation.reset(form.op, form.device, node=step.node, producer=self._producer)
            for name, value in step.attrs:
                operation.set_attr(name, value)
            if form.groups is None:
                for value in inputs:
                    operation.add_input(value)
            else:
                for group in form.groups:
                    if isinstance(group, slice):
                        operation.add_input_list(inputs[group])
                    else:
                        operation.add_input(inputs[group])
            results = operation.execute()
            if form.seeded:
                _next_seed(step)
        for port, slot in step.outputs:
            if port < 0:
                values[slot] = True
            elif type(results[port]) is not Dead:
                values[slot] = results[port]

    def _call_op(self, node: str, func: Func, inputs: Sequence[Any]) -> list[Any]:
        """A function used as an op has no kernel; the nodes of its body have."""
        try:
            return self.call(func, inputs)
        except KexploreError as error:
            if str(error).startswith("node `"):
                raise
            raise at(node, str(error)) from None


def _next_seed(step: Step) -> None:
    """A seeded node repeats its whole series of draws, not its first draw."""
    attrs = dict(step.attrs)
    seed = attrs["seed2"].value if "seed2" in attrs else 0
    step.attrs = list((attrs | {"seed2": AttrValue("int", (seed + _SEED_STRIDE) % 2**63)}).items())
