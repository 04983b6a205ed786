"""What a pasted error means."""

from ...registry.messages import Explanation
from ..text import Line, line
from .findings import findings_lines


def explanation_lines(explanation: Explanation) -> list[Line]:
    return [*findings_lines(explanation.findings), [], line((f"target: {explanation.target.name}", "dim"))]
