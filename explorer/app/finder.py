"""Text boxes, and a list under a search box."""

import re
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Static

from ..text import literal
from .panes import Rows, label, shell_of

T = TypeVar("T")
_PROSE = re.compile(r"(?:\b[A-Za-z]{2,30}:? ){2}['`\"]?[A-Za-z]{2}")
_STRINGS = re.compile(r"""(string\()?\[+\s*b?["']""")  # a tensor of sentences is meant for its field


class Box(Input):
    """One line of text. An error message pasted here goes to Diagnose, as it does anywhere else."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        text = event.text.strip()
        if len(text) > 30 and not _STRINGS.match(text) and _PROSE.search(text) and not self.screen.is_modal:
            shell_of(self).diagnose(event.text)
        else:
            self.replace(literal(re.sub(r"\s*[\r\n\t]\s*", " ", text)), *self.selection)


class Remark(Static):
    """A message under a box, which takes no room while it is empty."""

    def say(self, message: str) -> None:
        if message or self.display:
            self.update(Content(literal(message.replace("\n", " "))))
            self.display = bool(message)


class SearchBox(Box):
    BINDINGS = [
        Binding("enter", "submit", "Done", tooltip="Leave the search box, keeping the filter"),
        Binding("down", "steer(1)", "Move", key_display="↑↓", tooltip="Move in the list while typing"),
        Binding("up", "steer(-1)", show=False),
        Binding("pagedown", "steer(10)", show=False),
        Binding("pageup", "steer(-10)", show=False),
    ]

    def __init__(self, rows: Rows, placeholder: str) -> None:
        super().__init__(placeholder=placeholder)
        self._rows = rows

    def action_steer(self, count: int) -> None:
        self._rows.action_step(count)

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self._rows.lit = _has_focus
        self._rows.refresh()


class Finder(Vertical, Generic[T]):
    def __init__(self, rows: Rows[T], placeholder: str, id: str | None = None, title: str = "") -> None:
        super().__init__(id=id, classes="pane")
        rows.remove_class("pane")
        self.rows, self.box, self.remark = rows, SearchBox(rows, placeholder), Remark()
        label(self, title)

    def compose(self) -> ComposeResult:
        yield from (self.box, self.remark, self.rows)

    def set_text(self, text: str) -> None:
        """Without the message that typing sends."""
        with self.box.prevent(Input.Changed):
            self.box.value = text
            self.box.cursor_position = len(text)

    def on_input_submitted(self) -> None:
        if self.rows.can_focus:
            self.screen.set_focus(self.rows)
