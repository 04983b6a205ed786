"""An op's inputs and attrs as text boxes, each with its own mistake under it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Static

from ..text import literal
from .finder import Box, Remark

if TYPE_CHECKING:
    from ...kernels.fields import Field


class FieldBox(Box):
    BINDINGS = [
        Binding("enter", "submit", "Run"),
        Binding("down", "move(1)", "Field", key_display="↑↓"),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.select_on_focus = True

    def action_move(self, direction: int) -> None:
        boxes = self.query_ancestor(Form).boxes
        self.screen.set_focus(boxes[(boxes.index(self) + direction) % len(boxes)])


class _Row(Vertical):
    def __init__(self) -> None:
        self.title, self.box, self.remark = Static(), FieldBox(), Remark()
        super().__init__(Horizontal(self.title, self.box), self.remark)


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Rows are reused from op to op, since mounting them is slow."""

    def __init__(self) -> None:
        super().__init__(id="form", classes="pane")
        self._rows: list[_Row] = []
        self._names: list[str] = []

    @property
    def boxes(self) -> list[FieldBox]:
        return [row.box for row in self._rows[: len(self._names)]]

    @property
    def lines(self) -> int:
        """The height that it would like."""
        return len(self._names) + sum(2 for row in self._rows[: len(self._names)] if row.remark.display)

    @property
    def texts(self) -> dict[str, str]:
        return {name: box.value for name, box in zip(self._names, self.boxes)}

    def set_texts(self, texts: dict[str, str]) -> None:
        for name, box in zip(self._names, self.boxes):
            with box.prevent(Input.Changed):
                box.value = literal(texts.get(name, ""))
                box.cursor_position = 0

    async def fill(self, fields: Sequence["Field"]) -> None:
        added = [_Row() for _ in fields[len(self._rows) :]]
        self._rows += added
        await self.mount_all(added)
        self._names = [field.name for field in fields]
        for number, row in enumerate(self._rows):
            row.display = row.box.can_focus = number < len(fields)
        kinds = ["" if self.app.size.width < 150 else f" {field.type}" for field in fields]
        width = min(max((len(field.name + kind) + 1 for field, kind in zip(fields, kinds)), default=0), 30)
        for field, kind, row in zip(fields, kinds, self._rows):
            style = "" if field.kind == "attr" else "bold $text-secondary"
            row.title.update(Content.assemble((field.name, style), (kind, "dim")))
            row.title.styles.width, row.remark.styles.margin = width, (0, 0, 0, width)
            row.box.placeholder = literal(field.hint or field.type)
        self.set_texts({field.name: field.text for field in fields})
        self.scroll_home(animate=False)

    def mark(self, fields: Sequence["Field"]) -> None:
        for field, row in zip(fields, self._rows):
            row.remark.say(field.error and f"✗ {field.error}")
