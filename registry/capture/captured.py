"""What a capture found, before it is written."""

from dataclasses import replace
from typing import Any, NamedTuple

from ..build import Build
from ..files import StrPath
from ..frameworks import FRAMEWORKS
from ..ops import Kernel, Op
from ..snapshot import write_snapshot
from ..spelling import plural


class Captured(NamedTuple):
    build: Build
    ops: tuple[Op, ...]
    kernels: tuple[Kernel, ...] = ()
    notes: tuple[str, ...] = ()  # what the user should know about the result

    @property
    def summary(self) -> str:
        framework = FRAMEWORKS[self.build.framework]
        kernels = f" and {plural(len(self.kernels), 'kernel')}" if framework.reports_kernels else ""
        return f"{plural(len(self.ops), 'op')}{kernels} of {framework.title} {self.build.version}"

    def to_json(self) -> dict[str, Any]:
        kernels = len(self.kernels) if FRAMEWORKS[self.build.framework].reports_kernels else None
        return {"ops": len(self.ops), "kernels": kernels, "notes": list(self.notes), "build": self.build._asdict()}

    def write(self, path: StrPath) -> None:
        write_snapshot(path, self.build, self.ops, self.kernels)

    def without_docs(self) -> "Captured":
        return self._replace(ops=tuple(map(_without_docs, self.ops)))


def with_docs(op: Op, text: str) -> Op:
    """The first paragraph of `text` is the summary."""
    summary, _, description = text.strip().partition("\n\n")
    return replace(op, summary=" ".join(summary.split()), description=description.strip())


def _without_docs(op: Op) -> Op:
    return replace(
        with_docs(op, ""),
        inputs=tuple(arg._replace(description="") for arg in op.inputs),
        outputs=tuple(arg._replace(description="") for arg in op.outputs),
        attr_list=tuple(attr._replace(description="") for attr in op.attr_list),
    )
