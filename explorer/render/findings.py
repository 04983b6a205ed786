"""Findings and verdicts in the shape of a compiler's diagnostics."""

from collections.abc import Iterable

from ...registry import Finding, Verdict
from ...registry.spelling import listing
from ..text import Line, line


def remark(label: str, text: str) -> Line:
    """An indented `note:` or `help:` line."""
    return line("  ", (f"{label}:", label), " ", text)


def finding_lines(finding: Finding, where: str = "") -> list[Line]:
    """`where` is the model or target that the finding is about."""
    lines = [line((f"{finding.severity}[{finding.cause}]", finding.severity), (f": {finding.message}", "bold"))]
    place = [where] if where else []
    if finding.nodes:
        more = len(finding.nodes) - 1
        place.append(f"node `{finding.nodes[0]}`" + (f" (and {more:,} more)" if more else ""))
    if place:
        lines.append(line(("  --> ", "note"), ", ".join(place)))
    if finding.reached_by:
        lines.append(remark("note", f"reached by {listing(finding.reached_by, most=5)}"))
    lines += [remark("note", note) for note in finding.notes]
    lines += [remark("note", f"nearest kernel: {miss}") for miss in finding.near[:2]]
    return lines + [remark("help", fix) for fix in finding.fixes]


def findings_lines(findings: Iterable[Finding], where: str = "") -> list[Line]:
    return [spans for finding in findings for spans in (*finding_lines(finding, where), [])][:-1]


def verdict_lines(verdict: Verdict) -> list[Line]:
    lines = findings_lines(verdict.findings, verdict.target.name)
    if not verdict.ok:
        return lines
    return [
        *lines,
        *([[]] if lines else []),
        line(("ok", "ok"), (f": {verdict.message}", "bold")),
        line(("  --> ", "note"), verdict.target.name),
        *(remark("note", note) for note in verdict.notes),
    ]
