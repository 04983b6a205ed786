"""A list of findings with the chosen one in full, for Diagnose and Model."""

from collections.abc import Sequence
from dataclasses import replace

from ...registry import Finding, Verdict
from ...registry.findings import ERROR, WARNING
from ...registry.spelling import plural
from ..render.findings import finding_lines, verdict_lines
from ..text import Line, line
from .paint import as_text, spread
from .panes import Page, Rows, label

MARKS = {ERROR: ("✗", "error"), WARNING: ("!", "warning")}


def fixes_first(finding: Finding, where: str = "") -> list[Line]:
    """In a short pane, the fixes must not be the part that is scrolled out of sight."""
    head = finding_lines(replace(finding, reached_by=(), notes=(), near=()), where)
    whole = finding_lines(finding, where)
    return head + [spans for spans in whole if spans not in head]


def answer_lines(verdict: Verdict) -> list[Line]:
    if verdict.ok:
        return verdict_lines(verdict)
    return [spans for found in verdict.findings for spans in (*fixes_first(found, verdict.target.name), [])][:-1]


def tally(findings: Sequence[Finding]) -> str:
    counts = {severity: sum(found.severity == severity for found in findings) for severity in MARKS}
    return ", ".join(plural(count, severity) for severity, count in counts.items() if count)


def _row(finding: Finding, width: int) -> Line:
    nodes = f" {plural(len(finding.nodes), 'node')} " if finding.nodes else ""
    return spread(line(MARKS[finding.severity], " ", finding.message), line((nodes, "dim")), width)


class FindingList(Rows[Finding]):
    def __init__(self) -> None:
        super().__init__(_row, "findings", "Findings", name_of=lambda finding: as_text(finding_lines(finding)))
        self.page = Page("finding", "Cause and fixes")

    def fill(self, findings: Sequence[Finding], otherwise: Sequence[Line] = ()) -> None:
        """The cursor stays with its op. `otherwise` is for the page when there are no findings."""
        op = self.held and self.held.op
        self.need(len(findings))
        self.show(findings, next((index for index, found in enumerate(findings) if found.op == op), 0))
        label(self, aside=tally(findings))
        self.page.show(otherwise)
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        if finding := self.current:
            self.page.show(fixes_first(finding))
