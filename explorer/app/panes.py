"""The two widgets that nearly everything is drawn in. Both paint only the lines that are visible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...registry import KexploreError
from ..text import Line, line, literal, plain
from .paint import as_text, fit, problem_lines, segments, wrap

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


class Pane(Widget, can_focus=True):
    """Scrolls by itself: a ScrollView lays out and repaints the whole screen whenever its content changes length."""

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
        self._room = self._height = 0
        self.top = 0  # the first line in sight
        self.length = 0  # of all the lines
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
        self._base, self._room, self._height = self.rich_style, self.room, self.size.height
        return super().render_lines(crop)

    def row(self, y: int) -> tuple[Line, str]:
        """What line `y` of the pane shows, and the style behind it."""
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        spans, wash = self.row(y)
        spare, edge = self.length - self._height, " "
        if spare > 0:
            size = max(self._height**2 // self.length, 1)
            start = round(self.top / spare * (self._height - size))
            edge = "▐" if start <= y < start + size else " "
        palette = shell_of(self).palette
        painted = segments(fit(spans, self._room), palette, self._base + palette[wash])
        return Strip([*painted, Segment(edge, self._base + palette["faint"])], self._room + 1)

    def scroll_top(self, top: int) -> None:
        top = max(0, min(top, self.length - self.size.height))
        if top != self.top:
            self.top = top
            self.refresh()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_top(self.top + 3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_top(self.top - 3)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (at := event.get_content_offset(self)) and at.x >= self.room:
            self.capture_mouse()
            self._drag(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _drag(self, event: events.MouseEvent) -> None:
        share = event.get_content_offset_capture(self).y / max(self.size.height - 1, 1)
        self.scroll_top(round(share * (self.length - self.size.height)))

    def action_step(self, count: int) -> None:
        self.scroll_top(self.top + count)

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
        self._drawn_for = self.top = 0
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
            self.length = len(self._rows)
            if self.snug:
                self.need(len(self._rows))
            self.refresh()

    def on_resize(self) -> None:
        self._lay_out()
        self.scroll_top(self.top)

    def on_show(self) -> None:
        self._lay_out()

    def row(self, y: int) -> tuple[Line, str]:
        return self._rows[self.top + y] if self.top + y < self.length else [], ""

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
        self._fixed = 1 if header else 0  # lines that do not scroll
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
        self.length = len(items) + self._fixed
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
        height = self.size.height - self._fixed
        if height > 0:
            margin, top = min(2, (height - 1) // 2), self.top
            if not top - height < self.cursor < top + 2 * height:
                top = self.cursor - height // 2
            top = max(min(top, self.cursor - margin), self.cursor + margin + 1 - height)
            self.scroll_top(top)

    def on_resize(self) -> None:
        self._reveal()

    def move_to(self, index: int, direction: int = 1) -> None:
        before = self.cursor
        self._place(index, direction)
        if self.cursor != before:
            for index in (before, self.cursor):
                self.refresh(Region(0, index + self._fixed - self.top, self.size.width, 1))
            self.post_message(self.Moved(self))

    def action_step(self, count: int) -> None:
        self.move_to(self.cursor + count, 1 if count > 0 else -1)

    def action_choose(self) -> None:
        if self.current is not None:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if (
            at
            and at.x < self.room
            and at.y >= self._fixed
            and (index := at.y - self._fixed + self.top) < len(self.items)
        ):
            self.move_to(index)
            if event.chain > 1 or self.has_class("-menu"):
                self.action_choose()

    def row(self, y: int) -> tuple[Line, str]:
        width, index = self._room - 1, y - self._fixed + self.top
        if not self.items:
            rows = [row for spans in self._empty for row in wrap(spans, width)]
            return [(" ", ""), *rows[y]] if y < len(rows) else [], ""
        if self._header and y == 0:
            return [(" ", ""), *self._header(width)], ""
        if index >= len(self.items):
            return [], ""
        item = self.items[index]
        if isinstance(item, Heading):
            return line(" ", (item.title, "help"), (f"  {item.aside}", "dim")), ""
        if index != self.cursor:
            return [(" ", ""), *self._draw(item, width)], ""
        active = self.has_focus or self.lit
        return [("▌", "key" if active else "dim"), *self._draw(item, width)], self.wash(active)

    def wash(self, active: bool) -> str:
        return "cursor" if active else "resting"

    def text(self) -> str:
        if self.current is None:
            return ""
        return self._name_of(self.current) if self._name_of else " ".join(plain(self._draw(self.current, 400)).split())
