"""TensorFlow's ops as NumPy functions, and the `Operation` that runs them."""

from .definition import GraphSample, Sample, kernel
from .operation import Operation, WrapperOperation, run
from .plan import NoKernel
from .target import numpy_target
from .tensors import Opaque

__all__ = [
    "GraphSample",
    "NoKernel",
    "Opaque",
    "Operation",
    "Sample",
    "WrapperOperation",
    "kernel",
    "numpy_target",
    "run",
]
