"""Reading models, checking them against a target, and working out the header that they need."""

from .checker import check
from .model import Model, Node, Scope, Signature
from .nodes import NodeAttr, NodeView, inspect_node
from .reader import read_model, target_for
from .registration import Header, header_for
from .report import Addon, Floor, OpUse, Report, reports_json

__all__ = [
    "Addon",
    "Floor",
    "Header",
    "Model",
    "Node",
    "NodeAttr",
    "NodeView",
    "OpUse",
    "Report",
    "Scope",
    "Signature",
    "check",
    "header_for",
    "inspect_node",
    "read_model",
    "reports_json",
    "target_for",
]
