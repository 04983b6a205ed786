"""What all views share: which panes show, moving between them, and what the shell asks of a view."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from textual.binding import Binding
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input

from .bars import Tabs
from .finder import Finder, SearchBox
from .panes import Pane, shell_of
from .session import Session

if TYPE_CHECKING:
    from .shell import Explorer


class Export(NamedTuple):
    title: str
    file_name: str
    make: Callable[[], bytes]


def json_export(title: str, stem: str, make: Callable[[], Any]) -> Export:
    return Export(f"{title} as JSON", f"{stem}.json", lambda: (json.dumps(make(), indent=2) + "\n").encode())


class View(Vertical):
    """Panes (class `pane`) in rows and columns (class `group`). A small terminal shows one of `TABS` at a time."""

    ABOUT: ClassVar[str]  # for the help
    TABS: ClassVar[dict[str, tuple[str, ...]]] = {}  # titles, with the ids of their panes
    SIDEBAR: ClassVar[str] = ""  # the id of the pane that ctrl+b hides
    BINDINGS = [
        Binding("tab", "cycle(1)", "Next pane", show=False),
        Binding("shift+tab", "cycle(-1)", "Previous pane", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tab = 0
        self.zoomed: Widget | None = None
        self.sidebar = True
        self.last_focus: Widget | None = None
        self.tabs = Tabs(lambda: [(self.tab_title(title), n == self.tab) for n, title in enumerate(self.TABS)])

    @property
    def shell(self) -> "Explorer":
        return shell_of(self)

    @property
    def session(self) -> Session:
        return self.shell.session

    @property
    def home(self) -> Widget:
        """Where the focus starts, and where Esc brings it."""
        raise NotImplementedError

    @property
    def searchable(self) -> bool:
        return bool(self.query(Finder))

    def sync(self) -> None:
        """Called when the view comes to the front, and when the session changes under it."""
        raise NotImplementedError

    def command(self) -> str:
        """The command that gives what is shown, if anything is."""
        raise NotImplementedError

    def exports(self) -> list[Export]:
        return []

    def editable(self) -> str | None:
        """What $EDITOR is given; None while there is nothing to give."""
        return "\n\n".join(filter(None, (pane.text() for pane in self.query(Pane)))) + "\n"

    def edited(self, text: str) -> None:
        """What $EDITOR saved."""

    def tab_title(self, title: str) -> str:
        return title

    def wanted(self, pane: Widget) -> bool:
        """Whether a pane has anything to show at present."""
        return True

    def _tab_of(self, pane: Widget) -> int | None:
        return next((number for number, ids in enumerate(self.TABS.values()) if pane.id in ids), None)

    def _pane_of(self, widget: Widget | None) -> Widget | None:
        nodes = widget.ancestors_with_self if widget else []
        return next((node for node in nodes if isinstance(node, Widget) and node.has_class("pane")), None)

    def place_panes(self) -> None:
        compact = self.shell.compact
        self.set_class(compact, "-compact")
        self.set_class(self.app.size.width < 110, "-narrow")
        self.set_class(self.zoomed is not None, "-zoomed")
        panes = list(self.query(".pane"))
        for pane in panes:
            in_front = not compact or self._tab_of(pane) in (None, self.tab)
            shown = in_front and self.wanted(pane) and (self.sidebar or pane.id != self.SIDEBAR)
            if isinstance(pane, Pane):
                pane.limit_height(not self.zoomed)
            pane.display = pane is self.zoomed if self.zoomed else shown
        for group in reversed(self.query(".group")):
            group.display = any(child.display for child in group.children if child is not self.tabs)
        self.tabs.display = compact and not self.zoomed
        self.tabs.refresh()

    def fit(self) -> None:
        """Arranges the panes so that the one with the focus stays in sight."""
        focused = self.screen.focused if self.display else None
        self.go(focused if focused and self in focused.ancestors else self.last_focus or self.home)

    def go(self, widget: Widget) -> None:
        """Brings a widget into sight and focuses it."""
        pane = self._pane_of(widget)
        if pane is None or not self.wanted(pane):
            widget = self.home
            pane = self._pane_of(widget)
        assert pane
        if (tab := self._tab_of(pane)) is not None:
            self.tab = tab
        self.sidebar |= pane.id == self.SIDEBAR
        self.zoomed = pane if self.zoomed else None
        self.place_panes()
        self.last_focus = widget
        if self.display:
            self.screen.set_focus(widget, scroll_visible=isinstance(widget, Input))

    def _stops(self) -> list[Widget]:
        return [
            widget
            for pane in self.query(".pane")
            if self.wanted(pane)
            for widget in pane.walk_children(Widget, with_self=True)
            if widget.can_focus and not isinstance(widget, SearchBox)
        ]

    def action_cycle(self, direction: int) -> None:
        stops, focused = self._stops(), self.screen.focused
        if isinstance(focused, SearchBox) and isinstance(focused.parent, Finder):
            return self.go(focused.parent.rows)
        stops = [stop for stop in stops if self.sidebar or (self._pane_of(stop) or stop).id != self.SIDEBAR]
        self.go(stops[(stops.index(focused) + direction) % len(stops)] if focused in stops else self.home)

    def action_tab(self, number: int) -> None:
        """The focus follows, unless it is in a pane that all tabs share."""
        pane = self._pane_of(self.screen.focused)
        stops = [stop for stop in self._stops() if self._tab_of(self._pane_of(stop) or stop) == number]
        if stops and pane and self._tab_of(pane) is None and self.shell.compact and not self.zoomed:
            self.tab = number
            self.place_panes()
        elif stops:
            self.go(stops[0])

    def action_turn(self, direction: int) -> None:
        if self.shell.compact and self.TABS:
            self.action_tab((self.tab + direction) % len(self.TABS))
        else:
            self.action_cycle(direction)

    def zoom(self) -> None:
        self.zoomed = None if self.zoomed else self._pane_of(self.screen.focused)
        self.place_panes()

    def toggle_sidebar(self) -> None:
        self.sidebar, self.zoomed = not self.sidebar, None
        pane = self._pane_of(self.screen.focused)
        if not self.sidebar and pane and pane.id == self.SIDEBAR:
            others = [stop for stop in self._stops() if self._pane_of(stop) is not pane]
            self.go(next((stop for stop in others if stop.display), others[0]))
        self.place_panes()

    def search(self) -> None:
        for finder in self.query(Finder):
            self.go(finder.box)

    def back(self) -> bool:
        """One step towards `home`. False if there was none to take."""
        focused = self.screen.focused
        if isinstance(focused, SearchBox) and isinstance(focused.parent, Finder):
            self.go(focused.parent.rows)
        elif self.zoomed:
            self.zoom()
        elif focused is not self.home:
            self.go(self.home)
        else:
            return False
        return True

    def clear_search(self) -> None:
        for finder in self.query(Finder):
            finder.box.clear()
