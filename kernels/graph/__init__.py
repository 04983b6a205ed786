"""Runs frozen TensorFlow graphs on the NumPy kernels.

`forms` reads nodes, `scope` finds the edges between them, `order` puts them in order, `program` turns that into
steps, and `machine` takes the steps. `Graph` joins these.
"""

from .errors import MissingOps, StepLimit
from .runner import MAX_STEPS, Graph, run_graph

__all__ = ["MAX_STEPS", "Graph", "MissingOps", "StepLimit", "run_graph"]
