"""Fitting styled lines to a width, and turning them into what Textual paints. No text passes through markup."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from ..text import Line, line, literal, plain
from .theme import Palette


def width_of(spans: Line) -> int:
    text = plain(spans)
    return len(text) if text.isascii() else cell_len(text)


def fit(spans: Line, width: int) -> Line:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    spare = width - width_of(spans)
    if spare >= 0:
        return [*spans, (" " * spare, "")]
    kept, room = [], width - 1
    for text, style in spans:
        if cell_len(text) > room:
            return [*kept, (set_cell_size(text, room) + "…", style)] if width > 0 else []
        kept.append((text, style))
        room -= cell_len(text)
    return kept


def spread(left: Line, right: Line, width: int) -> Line:
    """`left` gives way to `right`."""
    return [*fit(left, width - width_of(right)), *right]


def squeeze(text: str, width: int) -> str:
    """Drops the middle of a name, since it is often the end that tells it from its neighbours."""
    keep = max(width - 1, 2)
    return text if len(text) <= width else f"{text[: keep // 2]}…{text[keep // 2 - keep :]}"


def named(name: str, right: Line, width: int, style: str = "") -> Line:
    """A list's row: a name, with marks on the right."""
    return spread([(squeeze(literal(name), width - width_of(right)), style)], right, width)


def _hanging_indent(spans: Line, width: int) -> int:
    """Under the last column of a table or a remark, where that leaves room."""
    spans = [span for span in spans if span[0]]
    before, whole = plain(spans[:-1]), plain(spans)
    if before.endswith(" ") and cell_len(before) <= width - 22:
        return cell_len(before)
    return min(len(whole) - len(whole.lstrip()) + (2 if before else 0), width // 2)


def _slice(spans: Line, start: int, end: int) -> Line:
    found, at = [], 0
    for text, style in spans:
        if at < end and at + len(text) > start:
            found.append((text[max(start - at, 0) : end - at], style))
        at += len(text)
    return found


def wrap(spans: Line, width: int) -> list[Line]:
    if width < 8 or width_of(spans) <= width:
        return [spans]
    indent, text = _hanging_indent(spans, width), plain(spans)
    rows: list[Line] = []
    start = 0
    while start < len(text):
        room = width - indent * bool(rows)
        end = start + len(chop_cells(text[start : start + room], room)[0])
        # Break at a space, unless that would leave a row with next to nothing on it.
        space = text.rfind(" ", start, end + 1)
        if end < len(text) and space > start + (0 if rows else indent):
            end = space
        rows.append([(" " * indent * bool(rows), ""), *_slice(spans, start, end)])
        start = end
        while text[start : start + 1] == " ":
            start += 1
    return rows


def segments(spans: Line, palette: Palette, base: Style) -> list[Segment]:
    return [Segment(text, base + palette[style]) for text, style in spans if text]


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(plain(spans).rstrip() for spans in lines)


def problem_lines(message: str) -> list[Line]:
    first, *rest = message.split("\n")
    return [line(("error: ", "error"), first), *map(line, rest)]


def hints(pairs: Sequence[tuple[str, str]]) -> list[Line]:
    """Keys and what they do, for a pane that has nothing else to show yet."""
    width = max(len(key) for key, _ in pairs)
    return [line((f"  {key:>{width}}  ", "key"), text) for key, text in pairs]
