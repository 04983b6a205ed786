"""The two widgets that nearly everything is drawn in. Both paint only the lines that are visible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from ...registry import KexploreError
from ..text import Line, line, literal, plain
from .paint import as_text, problem_lines, strip, wrap

if TYPE_CHECKING:
    from .shell import Explorer

T = TypeVar("T")
FAR = 10**9


def shell_of(widget: Widget) -> "Explorer":
    return cast("Explorer", widget.app)


def label(widget: Widget, title: str | None = None, aside: str | None = None) -> None:
    """Sets the text in a pane's top and bottom border."""
    if title is not None:
        widget.border_title = Content(literal(title))
    if aside is not None:
        widget.border_subtitle = Content(literal(aside)) if aside else None


class Pane(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("down,j", "step(1)", "Down", show=False),
        Binding("up,k", "step(-1)", "Up", show=False),
        Binding("pagedown,ctrl+d", "leap(1)", "A page down", show=False),
        Binding("pageup,ctrl+u", "leap(-1)", "A page up", show=False),
        Binding("home,g", f"step({-FAR})", "To the top", show=False),
        Binding("end,G", f"step({FAR})", "To the bottom", show=False),
        Binding("left,h", "sideways(-1)", "Left, or the tab before", show=False),
        Binding("right,l", "sideways(1)", "Right, or the next tab", show=False),
    ]

    def __init__(self, id: str | None = None, title: str = "", classes: str = "pane") -> None:
        super().__init__(id=id, classes=classes)
        self._base = Style()
        self._room = 0
        self._needed: int | None = None
        self._limited = True
        if title:
            label(self, title)

    @property
    def room(self) -> int:
        """The width for text. The scrollbar's column is always kept free, so that text never reflows around it."""
        return max(self.size.width - 1, 0)

    def need(self, lines: int | None) -> None:
        """Takes no more height than this many lines need, and leaves the rest to its neighbours."""
        self._needed = lines
        self.limit_height(self._limited)

    def limit_height(self, limited: bool) -> None:
        self._limited = limited
        self.styles.max_height = self._needed + 2 if limited and self._needed else None

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base, self._room = self.rich_style, self.room
        return super().render_lines(crop)

    def paint(self, spans: Line, wash: str = "") -> Strip:
        palette = shell_of(self).palette
        painted = strip(spans, palette, self._base + palette[wash], self._room)
        return painted.extend_cell_length(self._room + 1, self._base)

    def action_step(self, count: int) -> None:
        self.scroll_to(y=self.scroll_y + count, animate=False)

    def action_leap(self, direction: int) -> None:
        self.action_step(direction * max(self.size.height - 2, 1))

    def action_sideways(self, direction: int) -> None:
        shell_of(self).view.action_turn(direction)

    def text(self) -> str:
        """What `y` copies."""
        raise NotImplementedError


class Page(Pane):
    """Lines to read, wrapped to the pane."""

    def __init__(self, id: str | None = None, title: str = "", classes: str = "pane") -> None:
        super().__init__(id, title, classes)
        self._draw: Callable[[int], Sequence[Line]] = lambda width: ()
        self._rows: list[Line] = []
        self._drawn_for = 0
        self.snug = False  # takes no more height than its text needs

    def show(self, lines: Sequence[Line] | Callable[[int], Sequence[Line]]) -> None:
        """A function is given the width, and is not called while the page is hidden."""
        self._draw = lines if callable(lines) else lambda width: lines
        self._drawn_for = 0
        self.scroll_to(y=0, animate=False)
        self._lay_out()

    def show_problem(self, message: str) -> None:
        self.show(problem_lines(message))

    def _lines(self, width: int) -> Sequence[Line]:
        try:
            return self._draw(width)
        except KexploreError as error:
            return problem_lines(str(error))

    def _lay_out(self) -> None:
        width = self.room
        if width and width != self._drawn_for:
            self._drawn_for = width
            self._rows = [row for spans in self._lines(width) for row in wrap(spans, width)]
            self.virtual_size = Size(0, len(self._rows))
            if self.snug:
                self.need(len(self._rows))
            self.refresh()

    def on_resize(self) -> None:
        self._lay_out()

    def on_show(self) -> None:
        self._lay_out()

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        return self.paint(self._rows[row] if row < len(self._rows) else [])

    def text(self) -> str:
        return as_text(self._lines(max(self.room, 120)))


class Heading(NamedTuple):
    """A row that the cursor passes over."""

    title: str
    aside: str = ""


class Rows(Pane, Generic[T]):
    """A list with a cursor. Its cost does not depend on its length."""

    @dataclass
    class Moved(Message):
        rows: "Rows[Any]"

    @dataclass
    class Chosen(Message):
        rows: "Rows[Any]"

    BINDINGS = [Binding("enter", "choose", "Open", show=False)]

    def __init__(
        self,
        draw: Callable[[T, int], Line],
        id: str | None = None,
        title: str = "",
        classes: str = "pane",
        header: Callable[[int], Line] | None = None,
        name_of: Callable[[T], str] | None = None,
    ) -> None:
        super().__init__(id, title, classes)
        self._draw, self._header, self._name_of = draw, header, name_of
        self._top = 1 if header else 0
        self._empty: Sequence[Line] = ()
        self.items: Sequence[T | Heading] = ()
        self.cursor = 0
        self.held: T | None = None
        self.lit = False  # a search box is steering the cursor

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.items else None
        return None if isinstance(item, Heading) else item

    def show(self, items: Sequence[T | Heading], cursor: int = 0, empty: Sequence[Line] = ()) -> None:
        self.items, self._empty = items, empty
        self.virtual_size = Size(0, len(items) + self._top)
        self._place(cursor, 1)
        self.refresh()

    def hold(self) -> None:
        """Empties the list while its new items are worked out, remembering the cursor's item as `held`."""
        self.held = self.current or self.held
        self.show([])

    def _place(self, index: int, direction: int) -> None:
        last = len(self.items) - 1
        index = max(0, min(index, last))
        for step in (direction, -direction):
            while 0 <= index + step <= last and isinstance(self.items[index], Heading):
                index += step
        self.cursor = index
        self._reveal()

    def _reveal(self) -> None:
        height = self.size.height - self._top
        if height > 0:
            margin, top = min(2, (height - 1) // 2), self.scroll_offset.y
            if not top - height < self.cursor < top + 2 * height:
                top = self.cursor - height // 2
            top = max(min(top, self.cursor - margin), self.cursor + margin + 1 - height)
            self.scroll_target_y = self.scroll_y = max(0, min(top, len(self.items) - height))

    def on_resize(self) -> None:
        self._reveal()

    def move_to(self, index: int, direction: int = 1) -> None:
        before = self.cursor
        self._place(index, direction)
        if self.cursor != before:
            self.refresh_line(before + self._top)
            self.refresh_line(self.cursor + self._top)
            self.post_message(self.Moved(self))

    def action_step(self, count: int) -> None:
        self.move_to(self.cursor + count, 1 if count > 0 else -1)

    def action_choose(self) -> None:
        if self.current is not None:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and at.y >= self._top and (index := at.y - self._top + self.scroll_offset.y) < len(self.items):
            self.move_to(index)
            if event.chain > 1 or self.has_class("-menu"):
                self.action_choose()

    def render_line(self, y: int) -> Strip:
        width = self._room - 1
        if not self.items:
            rows = [row for spans in self._empty for row in wrap(spans, width)]
            return self.paint([(" ", ""), *rows[y]] if y < len(rows) else [])
        if self._header and y == 0:
            return self.paint([(" ", ""), *self._header(width)])
        index = y - self._top + self.scroll_offset.y
        if index >= len(self.items):
            return self.paint([])
        item = self.items[index]
        if isinstance(item, Heading):
            return self.paint(line(" ", (item.title, "help"), (f"  {item.aside}", "dim")))
        if index != self.cursor:
            return self.paint([(" ", ""), *self._draw(item, width)])
        active = self.has_focus or self.lit
        return self.paint([("▌", "key" if active else "dim"), *self._draw(item, width)], self.wash(active))

    def wash(self, active: bool) -> str:
        return "cursor" if active else "resting"

    def text(self) -> str:
        if self.current is None:
            return ""
        return self._name_of(self.current) if self._name_of else " ".join(plain(self._draw(self.current, 400)).split())
