"""A list to choose from as you type, and a page to read, each over the view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input

from ...registry.search import match_names
from ..text import Line, line
from .finder import Finder
from .paint import spread
from .panes import Page, Rows, label


class Choice(NamedTuple):
    title: str
    act: Callable[[], Any]
    aside: str = ""
    current: bool = False
    style: str = ""


def _draw(choice: Choice, width: int) -> Line:
    mark = ("● ", "key") if choice.current else "  "
    return spread(line(mark, (choice.title, choice.style)), line((f" {choice.aside} ", "dim")), width)


class Dialog(ModalScreen[None]):
    BINDINGS = [Binding("escape,ctrl+c", "close", "Close")]

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()


class Chooser(Dialog):
    """`preview` is told each title that the cursor rests on, and None if nothing is chosen."""

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice] = (),
        placeholder: str = "type to filter",
        preview: Callable[[str | None], Any] = lambda title: None,
    ) -> None:
        super().__init__()
        self._choices = {choice.title: choice for choice in choices}
        self._preview = preview
        self.rows = Rows(_draw, classes="-menu")
        self.rows.can_focus = False
        self.finder = Finder(self.rows, placeholder, title=title)
        label(self.finder, aside="↑↓ move · enter choose · esc close")
        if choices:
            self.finder.styles.height = min(len(choices) + 4, 26)

    def compose(self) -> ComposeResult:
        yield self.finder

    def on_mount(self) -> None:
        self.refill()

    def matching(self, text: str) -> Sequence[Choice]:
        return [self._choices[title] for title in match_names(text.split(), self._choices)]

    def refill(self) -> None:
        text = self.finder.box.value
        found = self.matching(text)
        cursor = 0 if text else next((index for index, choice in enumerate(found) if choice.current), 0)
        self.rows.show(found, cursor, [line(("Nothing matches.", "dim"))])

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.refill()
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        if self.rows.current:
            self._preview(self.rows.current.title)

    def on_input_submitted(self) -> None:
        self.on_rows_chosen()

    def on_rows_chosen(self) -> None:
        if self.is_active and (choice := self.rows.current):
            self.choose(choice)

    def choose(self, choice: Choice) -> None:
        self.dismiss()
        self.app.call_later(choice.act)

    def action_close(self) -> None:
        self._preview(None)
        super().action_close()


class Reader(Dialog):
    BINDINGS = [Binding("q,question_mark,f1,enter", "close", "Close")]

    def __init__(self, title: str, draw: Callable[[int], Sequence[Line]]) -> None:
        super().__init__()
        self._page = Page(title=title)
        self._draw = draw
        label(self._page, aside="↑↓ scroll · esc close")

    def compose(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._page.show(self._draw)
