"""Builds, their ops and kernels, and why a node has none. Nothing here loads NumPy or prints."""

from .build import Build
from .catalog import default_target, load, targets
from .errors import KexploreError
from .findings import Finding, Fix
from .ops import Arg, Attr, Constraint, Kernel, Op
from .target import Target
from .values import AttrMetadata, AttrValue, Func, Tensor
from .verdict import Verdict

__all__ = [
    "Arg",
    "Attr",
    "AttrMetadata",
    "AttrValue",
    "Build",
    "Constraint",
    "Finding",
    "Fix",
    "Func",
    "Kernel",
    "KexploreError",
    "Op",
    "Target",
    "Tensor",
    "Verdict",
    "default_target",
    "load",
    "targets",
]
