"""Model: the verdict on every op and node of a model."""

import os
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from ...registry import KexploreError, models
from ...registry.models import Model, Node, OpUse, Report
from ...registry.spelling import plural
from ..render.report import report_lines
from ..text import Line, line
from . import model_pages
from .dialogs import Choice, Chooser
from .file_dialogs import FilePicker
from .finder import Finder
from .findings import MARKS, FindingList
from .jobs import PAUSE, Job
from .node_search import NodeIndex
from .paint import as_text, hints, named, problem_lines, squeeze
from .panes import Heading, Page, Rows, label
from .view import Export, View, json_export


class ModelView(View):
    ABOUT = (
        "Checks every node of a SavedModel, GraphDef, TFLite model or MXNet symbol against the target and device.\n"
        "Search nodes by name, op or function, or exactly: op:MatMul finding:1"
    )
    TABS = {"Findings": ("findings", "finding"), "Ops": ("used", "about"), "Nodes": ("nodes", "node")}
    SIDEBAR = "used"
    BINDINGS = [
        Binding("enter", "nodes", "Its nodes", priority=True, tooltip="List the nodes of this finding or op"),
        Binding("slash", "app.search", "Search", tooltip="Search nodes"),
        Binding("p", "op", "Open op", tooltip="Open this op in Ops"),
        Binding("s", "app.save", "Save", tooltip="Save the report or a header"),
        Binding("o", "open", "Open", tooltip="Open a model"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.used = Rows(
            model_pages.use_row, "used", "Ops used", header=model_pages.use_titles, name_of=lambda use: use.name
        )
        self.findings, self.about, self.node_page = FindingList(), Page("about", "Model"), Page("node", "Node")
        self.nodes = Rows(self._node_row, name_of=lambda index: self._node(index).label)
        self.finder = Finder(self.nodes, "/ name op: finding:", "nodes", "Nodes")
        self.about.snug = True
        self.model: Model | None = None
        self.report: Report | None = None
        self._index: NodeIndex | None = None
        self._checked: object = None
        self._reading, self._checking, self._describing = Job(self), Job(self), Job(self)
        self._searching = Job(self, before_enter=True)

    def compose(self) -> ComposeResult:
        yield self.tabs
        with Horizontal(classes="group"):
            yield self.used
            yield Vertical(self.about, self.findings, self.findings.page, classes="group")
            yield Vertical(self.finder, self.node_page, classes="group")

    @property
    def home(self) -> Widget:
        return self.findings if self.report and self.report.findings else self.findings.page

    def wanted(self, pane: Widget) -> bool:
        if pane is self.findings:
            return bool(self.report and self.report.findings)
        return pane is self.findings.page or self.model is not None

    @property
    def searchable(self) -> bool:
        return self.model is not None

    def place_panes(self) -> None:
        super().place_panes()
        self.about.limit_height(not (self.shell.compact or self.zoomed))
        self.tabs.display = self.tabs.display and self.model is not None

    def tab_title(self, title: str) -> str:
        if not self.report:
            return title
        counts = {"Findings": len(self.report.findings), "Ops": len(self.report.ops), "Nodes": self.report.node_count}
        return f"{title} {counts[title]:,}"

    def _say(self, title: str, lines: list[Line]) -> None:
        label(self.findings.page, title)
        self.findings.page.show(lines)

    def sync(self) -> None:
        if self.model:
            self._check()
        elif self.session.launch.models and self._checked is None:
            self._checked = ()
            self.open(self.session.launch.models[0], self.shell.first_model, switch=not self.session.launch.target_name)
        elif not self._reading.busy:
            self._say("Model", self._welcome())

    def _welcome(self) -> list[Line]:
        intro = "Check every node of a SavedModel, GraphDef, TFLite model or MXNet symbol before you ship it."
        keys = [("o", "open a model"), ("t", "choose the build that is to run it"), ("d", "choose the device")]
        if self.session.launch.confined and not self.session.launch.models:
            return [
                [],
                line((intro, "bold")),
                [],
                line("A browser opens only models named at launch: ", ("kexplore serve MODEL", "name")),
            ]
        return [[], line((intro, "bold")), [], *hints(keys)]

    def open(self, path: str, model: Model | None = None, switch: bool = True) -> None:
        """With `switch`, a model of another framework brings its own target."""
        if self.session.launch.confined and path not in self.session.launch.models:
            return self.shell.complain("in a browser, only the models named at launch can be opened")

        def read() -> tuple[Model, NodeIndex]:
            found = model or models.read_model(path)
            return found, NodeIndex(found)

        def done(result: tuple[Model, NodeIndex]) -> None:
            self._checking.cancel()
            self._searching.cancel()
            self.nodes.show([])
            self.model, self._index = result
            self.finder.set_text("")
            if switch and (self.model.framework == "mxnet") != (self.session.target.build.framework == "mxnet"):
                self.shell.session = self.session.with_target(models.target_for(self.model).name, None)
            self.shell.set_session(self.session)
            self._check()

        def failed(message: str) -> None:
            if self.model:
                self.shell.complain(message)
            else:
                self._say("Model", [*problem_lines(message), *self._welcome()])

        if self.model:
            self.shell.tell(f"Reading {path}…")
        else:
            self._say("Working", [line((f"reading {path}…", "dim"))])
        self._reading.run(read, done, failed)

    def _check(self) -> None:
        model, target, device = self.model, self.session.target, self.session.device
        if model is None or self._checked == (model, target, device):
            return
        self._checked = (model, target, device)
        # A verdict on the last target must not stand under the name of the new one.
        self.report = None
        for pane in (self.findings, self.used):
            pane.hold()
        self.nodes.refresh()
        self.about.show(model_pages.about(model, None))
        self._say("Working", [line((f"checking {plural(len(model.nodes), 'node')} against {target.name}…", "dim"))])

        def check() -> Report:
            report = models.check(model, target, device)
            report.findings_for(model.nodes[0])  # builds its index here rather than in a repaint
            return report

        self._checking.run(check, self._fill, lambda message: self._fill(None, message))

    def _fill(self, report: Report | None, problem: str = "") -> None:
        assert self.model
        at_home = self.screen.focused in (self.findings, self.findings.page, None)
        self.report = report
        label(self.findings.page, "Cause and fixes" if report and report.findings else "Verdict")
        self.findings.fill(
            report.findings if report else (), model_pages.verdict(report) if report else problem_lines(problem)
        )
        uses = sorted(
            report.ops if report else (), key=lambda use: (use.status != "error", use.status != "warning", -use.count)
        )
        kept = self.used.held and self.used.held.name
        self.used.show(uses, next((n for n, use in enumerate(uses) if use.name == kept), 0))
        label(self.used, aside=plural(len(uses), "op"))
        label(self.about, os.path.basename(os.path.normpath(self.model.path)))
        self.about.show(model_pages.about(self.model, report))
        if "finding:" in self.finder.box.value:
            self.finder.set_text("")
        self._search(keep=True)
        if at_home:
            self.go(self.home)
        else:
            self.fit()
        self.refresh_bindings()

    def _node(self, index: int) -> Node:
        assert self.model
        return self.model.nodes[index]

    def _node_row(self, index: int, width: int) -> Line:
        node = self._node(index)
        found = self.report.findings_for(node) if self.report else ()
        mark = line(MARKS[found[0].severity] if found else " ", " ")
        return mark + named(node.name, line((f" {squeeze(node.op, width // 2)} ", "name")), width - 2)

    def _search(self, keep: bool = False, delay: float = 0) -> None:
        if not (self._index and self.model):
            return
        total, kept, index = len(self.model.nodes), self.nodes.current if keep else None, self._index
        findings = self.report.findings if self.report else ()
        if keep and kept is None and findings and findings[0].nodes:
            kept = index.place(findings[0].nodes[0])
        search = partial(index.search, self.finder.box.value, findings)

        def work() -> tuple[list[int | Heading], int, int]:
            items, count = search()
            return items, count, items.index(kept) if kept is not None and kept in items else 0

        def done(result: tuple[list[int | Heading], int, int]) -> None:
            items, count, cursor = result
            self.finder.remark.say("")
            self.nodes.show(items, cursor, [line(("No node matches.", "dim"))])
            label(self.finder, aside=plural(total, "node") if count == total else f"{count:,} of {total:,}")
            self._describe()

        self._searching.run(work, done, self.finder.remark.say, delay)

    def on_input_changed(self) -> None:
        self._search(keep=not self.finder.box.value, delay=PAUSE)
        self.refresh_bindings()

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.nodes:
            self._describing.after_pause(self._describe)

    def _describe(self) -> None:
        if self.model is None or self.nodes.current is None:
            return self.node_page.show([])
        node = self._node(self.nodes.current)
        self.node_page.show(partial(model_pages.node, self.model, node, self.session.target, self.report))

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if event.rows is self.nodes:
            self.go(self.node_page)
        else:
            self.action_nodes()

    def _subject(self) -> tuple[str, str | None, Any] | None:
        """The op in focus, with the device and attrs that it is used with."""
        if self.used.has_focus and self.used.current:
            return self.used.current.name, None, {}
        if (self.nodes.has_focus or self.node_page.has_focus) and self.nodes.current is not None:
            node = self._node(self.nodes.current)
            return node.op, self.session.device, node.form.attrs
        finding = self.findings.current
        return (finding.op, finding.device, finding.attrs) if finding and finding.op else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "nodes":
            return self.report is not None and (self.used.has_focus or self.findings.has_focus)
        if action == "open":
            return not self.session.launch.confined or len(self.session.launch.models) > (self.model is not None)
        return self.model is not None if action == "op" else True

    def action_nodes(self) -> None:
        use: OpUse | None = self.used.current if self.used.has_focus else None
        self.finder.set_text(f"op:{use.name}" if use else f"finding:{self.findings.cursor + 1}")
        self._search()
        self.go(self.nodes)

    async def action_op(self) -> None:
        if subject := self._subject():
            await self.shell.open_op(*subject)

    def action_open(self) -> None:
        launch = self.session.launch
        if not launch.confined:
            self.app.push_screen(FilePicker("Open a model", self.open))
        elif launch.models:
            self.app.push_screen(
                Chooser("Open a model", [Choice(path, partial(self.open, path)) for path in launch.models])
            )

    def command(self) -> str:
        if self.model is None:
            return ""
        if (self.nodes.has_focus or self.node_page.has_focus) and self.nodes.current is not None:
            return self.session.command("attrs", self.model.path, self._node(self.nodes.current).label)
        return self.session.command("check", self.model.path, device=self.session.device)

    def editable(self) -> str | None:
        return as_text(report_lines(self.report)) + "\n" if self.report else None

    def exports(self) -> list[Export]:
        if not (report := self.report):
            return []

        def header() -> bytes:
            found = models.header_for([report.model], report.target.untrimmed, report.device)
            if not found.ok:
                raise KexploreError(f"no header was made, since the model would not run: {found.findings[0].message}")
            return found.text.encode()

        return [
            Export("The report as Markdown", "report.md", lambda: report.to_markdown().encode()),
            json_export("The report", "report", report.to_json),
            Export("A selective-registration header", "ops_to_register.h", header),
        ]
