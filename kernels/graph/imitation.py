"""Failing where another build would."""

from ...registry import Target
from ...registry.findings import ERROR
from ...registry.models import Model, check
from ...registry.models.reader import parse_model
from ...registry.models.rules import LOAD_CAUSES
from ...registry.proto import pb
from .errors import BuildFails


def check_build(source: Model | pb.GraphDef, target: Target, device: str, functions: set[str]) -> None:
    """A session wants a kernel for every top-level node, needed or not, and for both sides of every branch.

    Only the functions of a SavedModel's other signatures, which are not among `functions`, may go without.
    """
    model = source if isinstance(source, Model) else parse_model("the graph", source.SerializeToString())
    scopes = [scope for scope in model.scopes if not scope.signature or scope.name in functions]
    errors = [finding for finding in check(model, target, device, releases=False).findings if finding.severity == ERROR]
    if errors and model.signatures:
        used = {scope.label(position) for scope in scopes for position in range(len(scope))}
        errors = [
            found
            for found in errors
            if found.cause in LOAD_CAUSES or "loading" in found.reached_by or not found.nodes or used & {*found.nodes}
        ]
    if errors:
        raise BuildFails(target, errors)
