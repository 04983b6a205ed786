"""Reading models, checking them against a target, and working out the header that they need."""

from .model import Model, Node, Scope, Signature
from .nodes import NodeAttr, NodeView, inspect_node
from .reader import read_model, target_for

__all__ = ["Model", "Node", "NodeAttr", "NodeView", "Scope", "Signature", "inspect_node", "read_model", "target_for"]
