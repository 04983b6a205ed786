"""A model's report: what it is, which ops it uses, what is wrong, and the verdict last."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from ...registry import Finding
from ...registry.models import OpUse, Report
from ...registry.spelling import listing, plural
from ..text import Line, heading, line, table
from .findings import finding_lines, remark

_STYLES = {"error": "error", "warning": "warning", "ok": "ok", "not checked": "dim"}
_SHOWN = 12  # of a list that nobody has to act on
_GLUE = "\u00a0"  # keeps an op and its count on one line


def _op_lines(ops: tuple[OpUse, ...], width: int) -> list[Line]:
    groups: dict[tuple[str, str], list[str]] = {}
    for op in sorted(ops, key=lambda op: list(_STYLES).index(op.status)):
        groups.setdefault((op.status, op.kind), []).append(f"{op.name}{_GLUE}×{op.count:,}")
    titles = {key: ", ".join(filter(None, reversed(key))) for key in groups}
    room = max(20, width - max(map(len, titles.values()), default=0) - 4)
    rows = []
    for key, items in groups.items():
        for number, text in enumerate(textwrap.wrap(", ".join(items), room, break_long_words=False)):
            rows.append([("" if number else titles[key], _STYLES[key[0]]), text.replace(_GLUE, " ")])
    return table((), rows, indent="  ")


def _brief(finding: Finding) -> Line:
    aside = f"  {plural(len(finding.nodes), 'node')}, reached by {' and '.join(finding.reached_by)}"
    return line("  ", (f"warning[{finding.cause}]", "warning"), f": {finding.message}", (aside, "dim"))


def _one_for_each_addon(report: Report) -> Iterator[Finding]:
    """The ops of one add-on share one remedy, so the first speaks for the rest."""
    addon_of = {op: addon for addon in report.addons for op in addon.ops}
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(report.main):
        addon = addon_of.get(finding.op or "") if finding.cause == "unknown_op" else None
        groups.setdefault((addon, finding.severity) if addon else number, []).append(finding)
    for first, *rest in groups.values():
        also = f"the same goes for {listing(sorted(f'`{finding.op}`' for finding in rest), most=5)}"
        yield replace(first, notes=(also, *first.notes)) if rest else first


def report_lines(report: Report, width: int = 100, full: bool = False) -> list[Line]:
    """With `full`, minor warnings and long lists are not cut short."""
    lines = [line((report.model.path, "bold"))]
    lines += table((), [[(title, "dim"), text] for title, text in report.facts], indent="  ")
    lines += heading("ops") + _op_lines(report.ops, width)
    for finding in report.findings if full else _one_for_each_addon(report):
        lines += [[], *finding_lines(finding)]
    if report.asides and not full:
        lines += heading("minor warnings", "no output needs these nodes; --verbose says more")
        lines += map(_brief, report.asides)
    for title, entries in report.header.sections if report.header else ():
        shown = entries if full or " to add to " in title else entries[:_SHOWN]
        lines += heading(title, str(len(entries))) + [line("  ", entry) for entry in shown]
        if len(shown) < len(entries):
            lines.append(line((f"  and {len(entries) - len(shown):,} more; --verbose lists them", "dim")))
    verdict = line((report.status, _STYLES[report.status]), (f": {report.summary}", "bold"))
    return [*lines, [], verdict, *(remark("note", note) for note in report.notes)]
