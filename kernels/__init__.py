"""TensorFlow's ops as NumPy functions, the `Operation` that runs them, and an executor for whole graphs."""

from typing import TYPE_CHECKING, Any

from .definition import GraphSample, Sample, kernel
from .operation import Operation, WrapperOperation, run
from .plan import NoKernel
from .target import numpy_target
from .tensors import Opaque
from .wrappers import CheckFinite, NotFinite, Timing, Trace

if TYPE_CHECKING:
    from .graph import Graph, run_graph

__all__ = [
    "CheckFinite",
    "Graph",
    "GraphSample",
    "NoKernel",
    "NotFinite",
    "Opaque",
    "Operation",
    "Sample",
    "Timing",
    "Trace",
    "WrapperOperation",
    "kernel",
    "numpy_target",
    "run",
    "run_graph",
]


def __getattr__(name: str) -> Any:
    """The executor needs protobuf, which a single op does not."""
    if name not in ("Graph", "run_graph"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import graph

    return getattr(graph, name)
