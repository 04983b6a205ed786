"""A model's rows and pages, fitted to a pane's width."""

from dataclasses import replace

from ...registry import Target
from ...registry.models import Model, Node, OpUse, Report, inspect_node
from ...registry.spelling import plural, shorten
from ..render.findings import remark
from ..render.nodes import node_lines
from ..text import Line, heading, line, table
from .findings import MARKS, fixes_first
from .op_pages import sizes_text
from .paint import named, spread, width_of

_STATUS = {**MARKS, "ok": ("✓", "ok"), "not checked": ("?", "dim")}


def use_titles(width: int) -> Line:
    return spread(line(("  op", "dim")), line(("nodes ", "dim")), width)


def use_row(use: OpUse, width: int) -> Line:
    kind = f" {use.kind}" if use.kind and width > 32 else ""
    return line(_STATUS[use.status], " ") + named(use.name, line((kind, "dim"), f" {use.count:,} "), width - 2)


def _verdict(report: Report) -> Line:
    sign, style = _STATUS[report.status]
    return line((f"{sign} {report.status}", style), (f": {report.summary}", "bold"))


def verdict(report: Report) -> list[Line]:
    return [_verdict(report), *(remark("note", note) for note in report.notes)]


def about(model: Model, report: Report | None) -> list[Line]:
    if report is None:
        return [line(f"{model.kind}, {plural(len(model.nodes), 'node')}")]
    lines = [_verdict(report), *table((), [((title, "dim"), text) for title, text in report.facts], "  ")]
    lines += [remark("note", note) for note in report.notes if report.findings]
    for title, entries in report.header.sections if report.header else ():
        lines += heading(title, str(len(entries))) + [line("  ", entry) for entry in entries]
    return lines


def node(model: Model, chosen: Node, target: Target, report: Report | None, width: int) -> list[Line]:
    view = inspect_node(model, chosen, target)
    lines = node_lines(view)
    top = lines.index([]) if view.attrs else 0
    if top and width_of(lines[top + 1]) + 17 > width:
        lines = lines[: top + 1]
        for attr in view.attrs:
            is_list, _, kind, _ = attr.metadata
            value = shorten(str(attr.value), 200) + (f" = {attr.preview}" if attr.preview else "")
            aside = ", ".join(filter(None, (sizes_text(attr.metadata), "default" * attr.is_default)))
            kind = f"list({kind or '?'})" if is_list else kind or "not set"
            lines.append(line((attr.name, "name"), (f": {kind} = ", "dim"), value, (aside and f"  {aside}", "dim")))
    for finding in report.findings_for(chosen) if report else ():
        lines += [[], *fixes_first(replace(finding, nodes=()))]
    return lines
