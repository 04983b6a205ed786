"""What a selective-registration header keeps, and a build trimmed by one."""

from collections.abc import Iterable
from typing import NamedTuple

from .devices import CPU
from .errors import KexploreError
from .ops import Entry, Kernel
from .target import Target

SYSTEM_OPS = frozenset({"_Arg", "_DeviceArg", "_Retval", "_DeviceRetval"})
"""Registered, with their CPU kernels, whatever the header says."""


def class_key(class_name: str) -> str:
    """Headers compare class names without their spaces."""
    return class_name.replace(" ", "")


class Selection(NamedTuple):
    name: str  # the header's file name
    ops: frozenset[str] | None  # None keeps all
    classes: frozenset[str] | None  # as `class_key` gives them; None keeps all
    gradient: bool = False

    def keeps_op(self, op: str) -> bool:
        return self.ops is None or op in self.ops or op in SYSTEM_OPS

    def keeps_class(self, kernel: Kernel) -> bool:
        if self.classes is None or (kernel.op in SYSTEM_OPS and kernel.device == CPU):
            return True
        return class_key(kernel.class_name) in self.classes


class Trimmed(Target):
    def __init__(self, base: Target, selection: Selection) -> None:
        if base.build.framework != "tensorflow":
            raise KexploreError(f"a header trims a TensorFlow build, and {base.name} is not one")
        super().__init__(base.build, base.aliases, base.test_ops)
        self.selection = self._kept = selection
        self._base = base

    @property
    def name(self) -> str:
        return f"{self._base.name} trimmed by {self._kept.name}"

    @property
    def untrimmed(self) -> Target:
        return self._base

    def _names(self) -> Iterable[str]:
        return filter(self._kept.keeps_op, self._base.names)

    def _read(self, name: str) -> Entry | None:
        entry = self._base.entry(name) if self._kept.keeps_op(name) else None
        return entry and Entry(entry.op, tuple(filter(self._kept.keeps_class, entry.kernels)))
