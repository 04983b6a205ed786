"""What `why`, `explain` and `check` report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from .ops import Constraint, Kernel
from .values import AttrValue

ERROR, WARNING = "error", "warning"


class Fix(str):
    """One remedy, as a sentence. `change` has what lookup confirmed: a new `op`, `device`, `target` or `attrs`."""

    kind: str  # dtype, attr, device, xla, release, addon, rename, spelling, header or advice
    change: Mapping[str, Any]

    def __new__(cls, text: str, kind: str = "advice", **change: Any) -> Self:
        fix = super().__new__(cls, text)
        fix.kind, fix.change = kind, change
        return fix


class NearMiss(NamedTuple):
    kernel: Kernel
    fails: tuple[Constraint, ...]

    def __str__(self) -> str:
        return f"{self.kernel.class_name or self.kernel.device} needs {'; '.join(map(str, self.fails))}"


@dataclass(frozen=True)
class Finding:
    severity: str  # error: will fail; warning: runs, with a catch
    cause: str
    message: str
    op: str | None = None
    device: str | None = None
    attrs: Mapping[str, AttrValue] = field(default_factory=dict)
    nodes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()
    near: tuple[NearMiss, ...] = ()
    reached_by: tuple[str, ...] = ()  # in a model, what runs the nodes

    def to_json(self) -> dict[str, Any]:
        return {
            "severity": self.severity,
            "cause": self.cause,
            "message": self.message,
            "op": self.op,
            "device": self.device,
            "attrs": {name: value.to_json() for name, value in self.attrs.items()},
            "nodes": list(self.nodes),
            "notes": list(self.notes),
            "fixes": list(map(str, self.fixes)),
            "nearest_kernels": [{**miss.kernel.to_json(), "fails": list(map(str, miss.fails))} for miss in self.near],
            "reached_by": list(self.reached_by),
        }
