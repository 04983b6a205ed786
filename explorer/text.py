"""Styled lines that both the commands and the app can draw. Text is never parsed as markup."""

import re
from collections.abc import Iterable, Sequence

Span = tuple[str, str]
"""Text and its style: error, warning, ok, help, note, bold, dim, name, or empty."""
Line = list[Span]
Part = str | Span

# C0 and C1 controls move the cursor or start escape sequences; the rest reorder or break lines.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def literal(text: str) -> str:
    """`text` with control characters written out as escapes."""
    return text if text.isprintable() else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def line(*parts: Part) -> Line:
    return [(literal(part), "") if isinstance(part, str) else (literal(part[0]), part[1]) for part in parts]


def plain(spans: Line) -> str:
    return "".join(text for text, _ in spans)


def heading(title: str, aside: str = "") -> list[Line]:
    return [[], line((title, "bold"), (f"  {aside}" if aside else "", "dim"))]


def table(
    header: Sequence[str], rows: Iterable[Sequence[Part]], indent: str = "", right: Sequence[int] = ()
) -> list[Line]:
    """Rows in aligned columns, under `header` unless it is empty. Columns in `right` are right-aligned."""
    cells = [line(*row) for row in rows]
    if header:
        cells.insert(0, line(*((title, "dim") for title in header)))
    widths = [max(len(text) for text, _ in column) for column in zip(*cells)]
    lines = []
    for row in cells:
        while row and not row[-1][0]:
            row.pop()
        spans = [(indent, "")]
        for column, (text, style) in enumerate(row):
            last = column == len(row) - 1
            text = text.rjust(widths[column]) if column in right else text if last else text.ljust(widths[column])
            spans.append((text if last else text + "  ", style))
        lines.append(spans)
    return lines
