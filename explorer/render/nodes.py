"""A node and its attrs."""

from ...registry.models import NodeAttr, NodeView
from ...registry.spelling import listing, shorten
from ..text import Line, Part, line, table


def _row(attr: NodeAttr) -> list[Part]:
    is_list, list_size, kind, total_size = attr.metadata
    value = shorten(str(attr.value), 200) + (f" = {attr.preview}" if attr.preview else "")
    return [
        (attr.name, "name"),
        f"list({kind or '?'})" if is_list else kind or "not set",
        *("-" if size < 0 else str(size) for size in (list_size, total_size)),
        (f"{value}  (default)", "dim") if attr.is_default else value,
    ]


def node_lines(view: NodeView) -> list[Line]:
    node = view.node
    facts = {"function": node.function, "device": node.device, "inputs": listing(node.inputs)}
    if node.form.role in ("builtin", "custom"):
        facts["options"] = f"not read, since this is a TFLite {node.form.role} op"
    lines = [line((node.name, "bold"), "  ", (node.op, "name"))]
    lines += table((), [[(title, "dim"), text] for title, text in facts.items() if text], indent="  ")
    if not view.attrs:
        return [*lines, line(("  no attrs", "dim"))]
    lines += [[], *table(("attr", "type", "list size", "total size", "value"), map(_row, view.attrs), right=(2, 3))]
    if any(attr.is_default for attr in view.attrs):
        lines += [[], line((f"Defaults are those of {view.target.name}.", "dim"))]
    return lines
