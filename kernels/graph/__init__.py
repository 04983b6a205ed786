"""Runs frozen TensorFlow graphs on the NumPy kernels.

`forms` reads nodes, `scope` finds the edges between them, `order` puts them in order, `program` turns that into
steps, and `machine` takes the steps. `Graph` joins these.
"""

from .errors import BuildFails, MissingOps, StepLimit
from .runner import Graph, run_graph

__all__ = ["BuildFails", "Graph", "MissingOps", "StepLimit", "run_graph"]
