"""The wrappers behind --trace, --timing and --check-finite. They stack in any order."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..registry import AttrValue, Kernel, KexploreError
from .checks import dims
from .operation import Operation, WrapperOperation
from .tensors import is_inexact


class Step(NamedTuple):
    """One call that finished."""

    op: str
    node: str
    device: str
    kernel: Kernel | None
    inputs: Mapping[str, Any]
    attrs: Mapping[str, AttrValue]
    outputs: Mapping[str, Any]


class Trace(WrapperOperation):
    """Hands each finished call to `listener`, or without one keeps them all in `steps`."""

    def __init__(
        self, backing_operation: Operation | None = None, listener: Callable[[Step], None] | None = None
    ) -> None:
        super().__init__(backing_operation)
        self.steps: list[Step] = []
        self._listener = listener or self.steps.append

    def execute(self) -> tuple[Any, ...]:
        results = super().execute()
        outputs = dict(zip(self.output_names, results))
        self._listener(Step(self.name, self.node, self.device, self.kernel, self.inputs, self.attrs, outputs))
        return results


@dataclass
class Total:
    calls: int = 0
    seconds: float = 0.0


class Timing(WrapperOperation):
    """Adds up calls and seconds by op, in `totals`. An If or While is not charged for the nodes of its body."""

    def __init__(self, backing_operation: Operation | None = None) -> None:
        super().__init__(backing_operation)
        self.totals: dict[str, Total] = {}
        self._counted = 0.0

    def execute(self) -> tuple[Any, ...]:
        _ = self.kernel  # does the lookup, which is no part of the op's time
        total = self.totals.setdefault(self.name, Total())
        before, start = self._counted, time.perf_counter()
        try:
            return super().execute()
        finally:
            elapsed = time.perf_counter() - start
            total.calls += 1
            total.seconds += elapsed - (self._counted - before)
            self._counted = before + elapsed


class NotFinite(KexploreError):
    """A result holds NaN or infinity."""


def _first_bad(value: Any) -> str:
    """`nan at [0,2]`, or empty."""
    if not is_inexact(value):
        return ""
    with np.errstate(all="ignore"):
        finite = np.isfinite(value)
    if finite.all():
        return ""
    place = [int(index) for index in np.unravel_index(finite.argmin(), value.shape)]
    return f"{value[tuple(place)]}" + (f" at {dims(place)}" if place else "")


class CheckFinite(WrapperOperation):
    """Stops at the first result that holds NaN or infinity."""

    def execute(self) -> tuple[Any, ...]:
        results = super().execute()
        for number, result in enumerate(results):
            if found := _first_bad(result):
                raise NotFinite(self._message(self.output_names[number], found))
        return results

    def _message(self, output: str, found: str) -> str:
        message = (f"node `{self.node}`: " if self.node else "") + f"{self.name} gave {found} in `{output}`"
        for name, value in self.inputs.items():
            if any(map(_first_bad, value if isinstance(value, list) else [value])):
                return f"{message}; its input `{name}` was not finite either"
        return message + (" from finite inputs" if self.inputs else "")
