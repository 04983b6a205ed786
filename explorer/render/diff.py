"""The differences between two targets."""

from itertools import groupby

from ...registry.diff import Diff, Difference
from ..text import Line, line
from .findings import remark

SIGNS = {"gained": ("+", "ok"), "lost": ("-", "error"), "changed": ("~", "warning")}


def difference_line(found: Difference) -> Line:
    return line(SIGNS[found.change], (f" {found.subject:6} ", "dim"), found.detail or found.op)


def summary_line(diff: Diff) -> Line:
    counts = [
        f"{subject}s +{len(diff.select(subject, 'gained')):,} -{len(diff.select(subject, 'lost')):,}"
        + (f" ~{len(diff.select(subject, 'changed')):,}" if subject == "attr" else "")
        for subject in ("op", "attr", "kernel")
    ]
    return line((f"{diff.old} → {diff.new}", "bold"), ": ", ", ".join(counts) if diff.differences else "no differences")


def diff_lines(diff: Diff) -> list[Line]:
    lines = []
    for op, differences in groupby(diff.differences, key=lambda found: found.op):
        lines += [line((op, "name")), *([("  ", ""), *difference_line(found)] for found in differences)]
    return [*lines, *([[]] if lines else []), summary_line(diff), *(remark("note", note) for note in diff.notes)]
