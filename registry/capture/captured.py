"""What a capture found, before it is written."""

from dataclasses import replace
from typing import NamedTuple

from ..build import Build
from ..files import StrPath
from ..ops import Kernel, Op
from ..snapshot import write_snapshot


class Captured(NamedTuple):
    build: Build
    ops: tuple[Op, ...]
    kernels: tuple[Kernel, ...] = ()
    notes: tuple[str, ...] = ()  # what the user should know about the result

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
