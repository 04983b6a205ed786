"""What a kernel can ask of the graph that is running it."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

from ...registry import KexploreError
from ..tensors import Opaque

if TYPE_CHECKING:
    from ..graph.machine import Machine

running: "ContextVar[Machine | None]" = ContextVar("running", default=None)


class Dead(Opaque):
    """The tensor on the branch that a Switch does not take."""

    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def __repr__(self) -> str:
        return "dead"


def current_run() -> "Machine":
    run = running.get()
    if run is None:
        raise KexploreError("this op only means something inside a graph; see `kexplore run`")
    return run
