"""The frame around the views, and the actions that work in all of them."""

import gc
import os
from dataclasses import replace
from importlib import import_module
from typing import Any

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.widgets import Input

from ...registry.spelling import plural, shorten
from ..text import literal
from . import theme
from .bars import KeyBar, TopBar
from .jobs import Job
from .keyboard import Keyboard
from .panes import Pane
from .session import Session
from .view import View


def _menus() -> Any:
    return import_module(".menus", __package__)


class Explorer(App[None], inherit_bindings=False):
    TITLE = "kexplore"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Dialog SearchBox, Dialog Page"
    ENABLE_COMMAND_PALETTE = False  # Textual's own is slow on 1,900 ops, and can write screenshots to the server's disk
    VIEWS = ("ops", "try", "diagnose", "model", "compare")
    BINDINGS = [
        Binding("escape", "back", "Back", tooltip="Go back, and at last clear the search"),
        Binding("slash", "search", "Search", tooltip="Search this view"),
        Binding("1", "show('ops')", "Ops: browse ops and their kernels", show=False),
        Binding("2", "show('try')", "Try: run an op on small tensors", show=False),
        Binding("3", "show('diagnose')", "Diagnose: explain a pasted error", show=False),
        Binding("4", "show('model')", "Model: check every node of a model", show=False),
        Binding("5", "show('compare')", "Compare: what changed between two targets", show=False),
        Binding("t", "target", "Target", tooltip="Switch the target"),
        Binding("d", "device", "Device", tooltip="Switch the device"),
        Binding("H", "header", "Trim the target by a header", show=False),
        Binding("o", "open", "Open a model", show=False),
        Binding("c", "copy_command", "Copy command", tooltip="Copy as a kexplore command"),
        Binding("y", "copy", "Copy the row or pane", show=False),
        Binding("s,ctrl+s", "save", "Save", tooltip="Save or export"),
        Binding("e,f4", "edit", "Open in $EDITOR", show=False),
        Binding("z,f10", "zoom", "Zoom", tooltip="Zoom the pane in or out"),
        Binding("ctrl+b", "sidebar", "Hide or show the sidebar", show=False),
        Binding("T", "theme", "Change the theme", show=False),
        Binding("ctrl+p,colon", "palette", "Commands", tooltip="Find any action or op"),
        Binding("question_mark,f1", "help", "Help"),
        Binding("q,ctrl+c", "quit", "Quit"),
        Binding("ctrl+q", "quit", show=False, priority=True),
    ]

    def __init__(self, session: Session, model: Any = None) -> None:
        """`model` is the first of the launch's models, already read."""
        super().__init__()
        self.session, self.first_model = session, model
        self.op = ""  # the op that Ops and Try are on
        self.view_name = "model" if session.launch.models else "ops"
        self._views: dict[str, View] = {}
        self._trail: list[str] = []  # the views that Esc returns to
        self._palettes: dict[str, theme.Palette] = {}
        self._loading = Job(self)
        self.keyboard = Keyboard(self, self._pass_on)
        self._top_bar = TopBar()
        self.animation_level = "none"
        self.register_theme(theme.DEFAULT)
        wanted = os.environ.get("TEXTUAL_THEME") or ("" if session.launch.confined else theme.remembered())
        self.theme = wanted if wanted in self.available_themes else theme.DEFAULT.name

    @property
    def palette(self) -> theme.Palette:
        if self.theme not in self._palettes:
            self._palettes[self.theme] = theme.Palette(self.get_css_variables())
        return self._palettes[self.theme]

    @property
    def view(self) -> View:
        return self._views[self.view_name]

    @property
    def compact(self) -> bool:
        return self.size.width < 120 or self.size.height < 28

    def _make_view(self, name: str) -> View:
        view = self._views[name] = getattr(import_module(f".{name}_view", __package__), f"{name.title()}View")()
        view.set_class(self.compact, "-compact")
        return view

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self._make_view(self.view_name), KeyBar())

    def on_mount(self) -> None:
        self.view.sync()
        self.view.fit()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.put(event)
        else:
            await self._pass_on(event)

    async def _pass_on(self, event: events.Event) -> None:
        # Keys that were typed ahead can outlive the last screen.
        if self.screen_stack or not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)

    def on_resize(self) -> None:
        self.call_later(lambda: self._views and self.view.is_mounted and self.view.fit())

    def tell(self, message: str, title: str = "") -> None:
        self.clear_notifications()
        self.notify(literal(shorten(message, 400)), title=title, markup=False, timeout=4)

    def complain(self, message: str) -> None:
        self.notify(literal(shorten(message.replace("\n", " "), 600)), severity="error", markup=False, timeout=8)

    async def show(self, name: str, returning: bool = False) -> Any:
        """Brings a view to the front. With `returning`, Esc leads back from it."""
        if name != self.view_name:
            self._trail = [*self._trail, self.view_name] if returning else []
            await self._switch(name)
        return self.view

    async def _switch(self, name: str) -> None:
        with self.batch_update():
            self.view.last_focus = self.screen_stack[0].focused
            self.screen_stack[0].set_focus(None)
            self.view.display = False
            if name not in self._views:
                await self.screen_stack[0].mount(self._make_view(name), after=self._top_bar)
            self.view_name = name
            self.view.display = True
            self.view.sync()
            self.view.fit()
            self._top_bar.refresh()

    async def open_op(self, name: str, device: str | None = None, attrs: Any = None) -> None:
        """With `device` or `attrs`, on the cell that they name."""
        (await self.show("ops", returning=True)).select(name, device, attrs or {})

    def diagnose(self, text: str) -> None:
        async def go() -> None:
            (await self.show("diagnose", returning=True)).explain(text)

        self.call_later(go)

    def on_paste(self, event: events.Paste) -> None:
        if event.text.strip() and not self.screen.is_modal:
            self.diagnose(event.text)

    def set_session(self, session: Session) -> None:
        self.session = session
        self._top_bar.refresh()
        self.view.sync()

    def set_target(self, name: str, header: str | None) -> None:
        self._loading.run(lambda: self.session.with_target(name, header), self.set_session, self.complain)

    def set_device(self, device: str) -> None:
        self.set_session(replace(self.session, device=device))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "edit":
            return not self.session.launch.confined
        if action == "search":
            return self.view.searchable
        if action == "sidebar":
            return bool(self.view.SIDEBAR)
        if action == "back" and self._views and self.view.is_mounted:
            searching = any(box.value for box in self.view.query("SearchBox").results(Input))
            return bool(self._trail or self.view.zoomed or searching or self.view.screen.focused is not self.view.home)
        return True

    async def action_show(self, name: str) -> None:
        await self.show(name)

    async def action_back(self) -> None:
        if self._trail and not self.view.zoomed and not isinstance(self.focused, Input):
            await self._switch(self._trail.pop())
        elif not self.view.back():
            self.view.clear_search()
        self.refresh_bindings()

    def action_search(self) -> None:
        self.view.search()

    def action_zoom(self) -> None:
        self.view.zoom()
        self.refresh_bindings()

    def action_sidebar(self) -> None:
        self.view.toggle_sidebar()

    async def action_open(self) -> None:
        (await self.show("model")).action_open()

    def action_copy(self) -> None:
        focused = self.focused
        text = focused.text() if isinstance(focused, Pane) else focused.value if isinstance(focused, Input) else ""
        if text:
            self.copy_to_clipboard(text)
            self.tell(plural(text.count("\n") + 1, "line") if "\n" in text else text, "Copied")

    def action_copy_command(self) -> None:
        if command := self.view.command():
            self.copy_to_clipboard(command)
            self.tell(command, "Copied")
        else:
            self.tell("There is nothing here yet to make a command of.")

    def action_edit(self) -> None:
        import click

        if (original := self.view.editable()) is None:
            return self.tell("There is nothing here yet to edit.")
        failure = text = None
        try:
            with self.suspend():
                # An exception that left this block would leave the app suspended.
                try:
                    text = click.edit(original)
                except (click.ClickException, OSError, UnicodeError) as error:
                    failure = str(error)
        except SuspendNotSupported:
            failure = "this terminal cannot hand over to an editor"
        if failure:
            self.complain(failure)
        elif text is not None:
            self.view.edited(text)

    def action_target(self) -> None:
        def use(name: str) -> None:
            self.set_target(name, self.session.header)

        _menus().choose_target(self, "Target", self.session.target_name, use)

    def action_device(self) -> None:
        _menus().choose_device(self)

    def action_header(self) -> None:
        _menus().choose_header(self)

    def action_theme(self) -> None:
        _menus().choose_theme(self)

    def action_save(self) -> None:
        _menus().choose_export(self)

    def action_palette(self) -> None:
        _menus().open_palette(self)

    def action_help(self) -> None:
        _menus().open_help(self)


def run(session: Session, model: Any = None) -> int:
    app = Explorer(session, model)
    # What is loaded by now lives to the end, and collecting it again and again would stall key presses.
    gc.freeze()
    app.run()
    return app.return_code or 0
