"""One-line bars whose parts can be clicked: the views and target on top, a view's tabs, and the keys below."""

from collections.abc import Callable

from textual import events
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from ...registry.spelling import shorten
from ..text import Line, line
from .paint import fit, segments, squeeze, width_of
from .panes import shell_of

Button = tuple[Line, str]
"""What is drawn, and the action that a click runs."""


def _length(buttons: list[Button]) -> int:
    return sum(width_of(spans) for spans, _ in buttons)


def _ends(left: list[Button], right: list[Button], width: int) -> list[Button]:
    return [*left, (line(" " * (width - _length(left + right))), ""), *right]


class Bar(Widget):
    ALLOW_SELECT = False

    def buttons(self, width: int) -> list[Button]:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        spans = [span for spans, _ in self.buttons(self.size.width) for span in spans]
        return Strip(segments(fit(spans, self.size.width), shell_of(self).palette, self.rich_style))

    async def on_click(self, event: events.Click) -> None:
        x = event.x
        for spans, action in self.buttons(self.size.width):
            x -= width_of(spans)
            if x < 0:
                if action:
                    await self.press(action)
                return

    async def press(self, action: str) -> None:
        await self.app.run_action(action)


class TopBar(Bar):
    def buttons(self, width: int) -> list[Button]:
        shell = shell_of(self)
        session = shell.session
        views: list[Button] = []
        for number, name in enumerate(shell.VIEWS, 1):
            parts = [(f" {number} ", "key"), (f"{name.title()} ", "")]
            if name == shell.view_name:
                parts = [(text, "active") for text, _ in parts]
            views.append((line(*parts), f"show('{name}')"))
        header = session.target.selection.name if session.target.selection else ""
        name = session.target.untrimmed.name
        brand: list[Button] = [(line((" ◆ ", "key"), ("kexplore  ", "bold")), "help")]

        def chip(key: str, word: str, value: str, action: str) -> Button:
            return line((f" {key} ", "key"), (word and f"{word} ", "dim"), (f" {value} ", "chip")), action

        def chips(words: bool, name: str, header: str) -> list[Button]:
            found = [chip("t", "target" * words, name, "target"), chip("d", "device" * words, session.device, "device")]
            return found + ([chip("H", "header" * words, header, "header")] if header else [])

        brief = name.replace("tensorflow-", "")
        for left, right in (
            (brand + views, chips(True, name, header or "none")),
            (brand + views, chips(True, name, header)),
            (brand + views, chips(False, name, header)),
            (views, chips(False, name, header)),
            (views, chips(False, brief, shorten(header, 9))),
            (views, chips(False, squeeze(brief, 12), header and "✓")),
        ):
            if _length(left + right) <= width:
                return _ends(left, right, width)
        # Only the view in front keeps its name.
        views = [(spans if spans[0][1] == "active" else spans[:1], action) for spans, action in views]
        return _ends(views, chips(False, squeeze(brief, 16), header and "✓"), width)


class Tabs(Bar):
    def __init__(self, titles: Callable[[], list[tuple[str, bool]]]) -> None:
        super().__init__()
        self._titles = titles

    def buttons(self, width: int) -> list[Button]:
        tabs: list[Button] = [
            (line(" ", (f" {title} ", "cursor" if active else "dim")), f"tab({number})")
            for number, (title, active) in enumerate(self._titles())
        ]
        hint: list[Button] = [(line(("← → ", "key")), "turn(1)")]
        return _ends(tabs, hint if _length(tabs + hint) < width else [], width)

    async def press(self, action: str) -> None:
        await shell_of(self).view.run_action(action)


class KeyBar(Bar):
    """As many of the keys that work now as fit. Textual's Footer mounts widgets on each change of focus."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def buttons(self, width: int) -> list[Button]:
        shown: dict[str, Button] = {}
        typing = isinstance(self.screen.focused, Input)
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            key = self.app.get_key_display(binding)
            if binding.show and enabled and not (typing and len(key) == 1 and key.isascii()):
                shown.setdefault(
                    binding.description, (line((f" {key} ", "key"), f"{binding.description} "), binding.key)
                )
        right = [shown.pop(name) for name in ("Commands", "Help") if name in shown]
        left = list(shown.values())
        while left and _length(left + right) > width:
            left.pop()
        return _ends(left, right, width)

    async def press(self, action: str) -> None:
        self.app.simulate_key(action)
