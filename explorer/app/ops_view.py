"""Ops: the searchable list, and all that is known about the op under the cursor."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.suggester import Suggester
from textual.widget import Widget

from ...registry import KexploreError, Target, dtypes
from ...registry.devices import CPU, GPU, MAIN, XLA_CPU
from ...registry.profile import Profile, profile
from ...registry.search import search
from ...registry.spelling import plural
from ...registry.support import reaches
from ...registry.timeline import timeline
from ..render.findings import remark
from ..render.op import profile_lines
from ..text import Line, line
from . import op_pages
from .finder import Finder
from .findings import answer_lines
from .jobs import PAUSE, Job
from .matrix import MatrixPane
from .paint import as_text, hints, named, spread
from .panes import Page, Rows, label
from .session import Session
from .view import Export, View, json_export

_FILTERS = [*(f"device:{device}" for device in MAIN), *(f"dtype:{dtype}" for dtype in dtypes.ALL)]
_TIPS = (
    ("enter", "pick a device and dtype, and see why"),
    ("r", "run this op on small tensors"),
    ("paste", "an error, to have it explained"),
    ("o", "open a model and check every node"),
)


class _FilterSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        word = value.rpartition(" ")[2]
        found = [text for text in _FILTERS if ":" in word and text.lower().startswith(word.lower())]
        return value + found[0][len(word) :] if found else None


@lru_cache(maxsize=8192)
def _has_kernel(target: Target, name: str, device: str) -> bool:
    try:
        entry = target.entry(name)
    except KexploreError:  # a damaged record, which the op's own page reports
        return False
    return bool(entry and reaches(entry, target.build, device))


class OpsView(View):
    ABOUT = (
        "Every op of the target, and the kernels that it has.\n"
        "Search by any part of a name, and narrow with filters: conv device:GPU dtype:half\n"
        "Choose a cell of the table to see which kernel it gets, or why it gets none."
    )
    TABS = {"Op": ("op",), "Dtypes": ("matrix", "why"), "Kernels": ("kernels",), "History": ("history",)}
    SIDEBAR = "ops"
    BINDINGS = [
        Binding("slash", "app.search", "Search", tooltip="Search ops"),
        Binding("enter", "matrix", "Dtypes", priority=True, tooltip="Explain a device and dtype"),
        Binding("r", "try", "Run", tooltip="Run this op in Try"),
        Binding("w", "docs", "Open the op's page in a web browser", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.list = Rows(self._row, header=self._titles, name_of=str)
        self.finder = Finder(self.list, "/ name device: dtype:", "ops", "Ops")
        self.finder.box.suggester = _FilterSuggester(case_sensitive=True)
        self.op_page, self.kernels = Page("op", "Op"), Page("kernels", "Kernels")
        self.history, self.why, self.matrix = Page("history", "History"), Page("why", "Why"), MatrixPane()
        self.profile: Profile | None = None
        self._searching, self._describing, self._judging = Job(self, before_enter=True), Job(self), Job(self)
        self._synced: Session | None = None
        self._described = ""
        self._device = CPU  # the matrix's column
        self._tips = True

    def compose(self) -> ComposeResult:
        with Horizontal(classes="group"):
            yield self.finder
            with Vertical(classes="group"):
                yield self.tabs
                with Horizontal(classes="group"):
                    yield Vertical(self.op_page, self.kernels, self.history, classes="group")
                    yield Vertical(self.matrix, self.why, classes="group", id="cells")

    @property
    def home(self) -> Widget:
        return self.list

    def _columns(self, width: int) -> dict[str, str]:
        if not self.session.target.framework.reports_kernels:
            return {}
        return (
            {CPU: "CPU", GPU: "GPU", XLA_CPU: "XLA"} if width >= 32 else {self.session.device: self.session.device[:3]}
        )

    def _titles(self, width: int) -> Line:
        return spread(
            line(("name", "dim")), line(*((f" {title}", "dim") for title in self._columns(width).values())), width
        )

    def _row(self, name: str, width: int) -> Line:
        target = self.session.target
        if name == self.shell.op and name not in target.names:
            return named(name, line((" absent", "dim")), width, "error")
        marks = [
            ("  ✓ ", "string") if _has_kernel(target, name, on) else ("  - ", "faint") for on in self._columns(width)
        ]
        return named(name, marks, width)

    def sync(self) -> None:
        if self._synced is not self.session:
            self._synced, self._device, self._described = self.session, self.session.device, ""
            self.shell.op = self.shell.op or ("Abs" if "Abs" in self.session.target.names else "")
            self._search(keep=True)
        elif self.shell.op and self.shell.op != self.list.current:
            self.select(self.shell.op)

    def select(self, name: str, device: str | None = None, attrs: Mapping[str, Any] | None = None) -> None:
        target = self.session.target.untrimmed
        self.shell.op, self._described = target.aliases.get(name, name), ""
        if self.shell.op not in self.list.items or self._searching.busy:
            self.finder.set_text("")
        self._device = device or self._device
        if attrs:
            self.matrix.aim({attr: str(value) for attr, value in attrs.items()})
        self._tips = False
        self._search(keep=True)
        self.go(self.matrix if device else self.list)

    def on_input_changed(self) -> None:
        self._search(keep=not self.finder.box.value.strip())
        self.refresh_bindings()

    def _search(self, keep: bool) -> None:
        """With `keep`, the cursor stays on its op, even one that this target lacks."""
        target, text = self.session.target, self.finder.box.value

        def done(names: list[str]) -> None:
            op, count = self.shell.op, len(names)
            if keep and op and op not in names and (not text or op not in target.names or not self._described):
                names = [op, *names]
            self.finder.remark.say("")
            self.list.show(names, names.index(op) if keep and op in names else 0, [line(("No op matches.", "dim"))])
            label(
                self.finder,
                aside=f"{count:,} of {len(target.spellings()) - len(target.aliases):,}"
                if text
                else plural(count, "op"),
            )
            self._follow(at_once=not self._described)

        def failed(message: str) -> None:
            self.finder.remark.say(message)
            self._follow(at_once=True)

        if ":" in text:  # a filter reads every op's kernels
            self._searching.run(partial(search, target, text), done, failed, PAUSE * 2)
        else:
            self._searching.cancel()
            done(search(target, text))

    def _follow(self, at_once: bool = False) -> None:
        self.shell.op = self.list.current or self.shell.op
        if at_once:
            self._describe()
        else:
            self._describing.after_pause(self._describe)

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.list:
            self._follow()
        else:
            self._device, self._tips = self.matrix.device or self._device, False
            self._judging.after_pause(self._judge)

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if event.rows is self.list:
            self.action_matrix()
        else:
            self.go(self.why)

    def _describe(self) -> None:
        name, target = self.shell.op, self.session.target
        if not name or name == self._described:
            return
        self._described, self.profile = name, None
        absent = f"{name} is not in {target.name}."
        try:
            self.profile = profile(target, name) if name in target.names else None
        except KexploreError as error:
            absent = str(error)
        label(self.op_page, name)
        self.matrix.fill(self.profile, self._device, absent)
        if found := self.profile:
            self.op_page.show(lambda width: op_pages.overview(found, self.shell.compact, width))
            self.kernels.show(partial(op_pages.kernels, found))
            past = found.timeline
        else:
            self.op_page.show([line((absent, "error"))])
            self.kernels.show([])
            past = timeline(name) if target.framework.has_history else None
        label(self.kernels, aside=plural(len(found.kernels), "kernel") if found and found.kernels else "")
        self.history.show(partial(op_pages.history, past, target.build.release))
        self.tabs.refresh()
        self._judge()

    def _judge(self) -> None:
        name, target, attrs, cell = self._described, self.session.target, self.matrix.attrs, self.matrix.cell
        device = self.matrix.device or self._device

        def work() -> list[Line]:
            lines = answer_lines(target.diagnose(name, device, attrs))
            pairs = cell.only_with.items() if cell else ()
            return lines + [remark("note", f"only with {attr} in [{', '.join(types)}]") for attr, types in pairs]

        def done(lines: list[Line]) -> None:
            label(self.why, " ".join(["Why:", *(f"{attr}={dtype}" for attr, dtype in attrs.items()), f"on {device}"]))
            self.why.show([*lines, [], *hints(_TIPS)] if self._tips and not self.shell.compact else lines)
            if self.profile is None and name not in target.names:
                self.op_page.show(lines)

        self._judging.run(work, done, self.why.show_problem)

    def tab_title(self, title: str) -> str:
        return f"{title} {len(self.profile.kernels)}" if title == "Kernels" and self.profile else title

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.list.has_focus if action == "matrix" else True

    def action_matrix(self) -> None:
        self._describe()
        self.go(self.matrix)

    async def action_try(self) -> None:
        await self.shell.show("try", returning=True)

    def action_docs(self) -> None:
        self._describe()
        if self.profile and self.profile.docs_url:
            self.app.open_url(self.profile.docs_url)
        else:
            self.shell.tell("This op has no page upstream.")

    def command(self) -> str:
        self._describe()
        if self.matrix.has_focus or self.why.has_focus or (self.shell.op and self.profile is None):
            attrs = [f"{attr}={dtype}" for attr, dtype in self.matrix.attrs.items()]
            return self.session.command("why", self.shell.op, *attrs, device=self.matrix.device or self._device)
        if self.finder.box.has_focus or not self.list.items:
            return self.session.command("ops", *self.finder.box.value.split())
        return self.session.command("kernels" if self.kernels.has_focus else "show", self.shell.op)

    def editable(self) -> str | None:
        self._describe()
        return as_text(profile_lines(self.profile)) + "\n" if self.profile else super().editable()

    def exports(self) -> list[Export]:
        self._describe()
        if not (found := self.profile):
            return []
        name = found.op.name
        return [
            json_export(name, name, found.to_json),
            Export(f"{name} as text", f"{name}.txt", lambda: (as_text(profile_lines(found)) + "\n").encode()),
            Export("Its kernels as a KernelList", f"{name}.kernels.pb", partial(found.target.kernel_list, name)),
        ]
