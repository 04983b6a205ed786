"""What a kernel can ask of the graph that is running it."""

import threading
from typing import TYPE_CHECKING

from ...registry import KexploreError
from ..tensors import Opaque

if TYPE_CHECKING:
    from ..graph.machine import Machine


class _Running(threading.local):
    machine: "Machine | None" = None


running = _Running()


class Dead(Opaque):
    """The tensor on the branch that a Switch does not take."""

    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def __repr__(self) -> str:
        return "dead"


def current_run() -> "Machine":
    run = running.machine
    if run is None:
        raise KexploreError("this op only means something inside a graph; see `kexplore run`")
    return run
