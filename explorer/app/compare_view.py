"""Compare: what was gained and lost on the way from another target to this one."""

from itertools import groupby
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from ...registry import KexploreError, history
from ...registry.build import version_key
from ...registry.diff import Diff, Difference, diff
from ...registry.search import Query, match_names, parse_query
from ...registry.spelling import plural
from ...registry.timeline import timeline
from ..render.diff import SIGNS, diff_lines, difference_line
from ..render.findings import remark
from ..render.op import signature_line
from ..text import Line, Part, line, table
from . import menus, op_pages
from .finder import Finder
from .jobs import Job
from .paint import as_text, named
from .panes import Page, Rows, label
from .view import Export, View, json_export

_SHOWN = {
    "all changes": lambda found: True,
    "what was lost": lambda found: found.change == "lost",
    "ops": lambda found: found.subject == "op",
    "attrs": lambda found: found.subject == "attr",
    "kernels": lambda found: found.subject == "kernel",
}


class Changed(NamedTuple):
    op: str
    differences: list[Difference]


def _row(changed: Changed, width: int) -> Line:
    changes = [found.change for found in changed.differences]
    if changed.differences[0].subject == "op":
        marks = [("new" if changes[0] == "gained" else "gone", SIGNS[changes[0]][1])]
    else:
        marks = [
            (f" {sign}{changes.count(change)}", style) for change, (sign, style) in SIGNS.items() if change in changes
        ]
    return named(changed.op, line(" ", *marks, " "), width)


def _passes(found: Difference, query: Query) -> bool:
    if not found.kernel:
        return not query.devices and all(dtype in found.detail.replace(",", " ").split() for dtype in query.dtypes)
    values = {value for constraint in found.kernel.constraints for value in constraint.values}
    return (not query.devices or found.kernel.device in query.devices) and values.issuperset(query.dtypes)


def _summary(found: Diff) -> list[Line]:
    rows: list[list[Part]] = []
    for subject in ("op", "attr", "kernel"):
        counts = [(len(found.select(subject, change)), change, *SIGNS[change]) for change in SIGNS]
        rows.append(
            [(f"{subject}s", "name"), *((f"{sign}{n:,} {word}" if n else "", style) for n, word, sign, style in counts)]
        )
        if not any(n for n, *_ in counts):
            rows[-1][1] = ("the same", "dim")
    ends = line(("b ", "key"), (found.old, "bold"), ("  →  ", "dim"), ("t ", "key"), (found.new, "bold"))
    return [ends, *table((), rows, "  "), *(remark("note", note) for note in found.notes)]


class CompareView(View):
    ABOUT = (
        "The ops, attrs and kernels gained and lost on the way from a baseline to the target.\n"
        "Search by name, and narrow with filters: conv device:GPU dtype:bfloat16"
    )
    SIDEBAR = "changed"
    BINDINGS = [
        Binding("slash", "app.search", "Search", tooltip="Search the differences"),
        Binding("b", "baseline", "Baseline", tooltip="Choose the target to compare with"),
        Binding("x", "swap", "Swap", tooltip="Swap the baseline and the target"),
        Binding("f", "filter", "Filter", tooltip="Show only losses, ops, attrs or kernels"),
        Binding("enter", "op", "Open op", priority=True, tooltip="Open this op in Ops"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.list = Rows(_row, name_of=lambda changed: changed.op)
        self.finder = Finder(self.list, "/ name device: dtype:", "changed")
        self.summary, self.detail = Page("summary", "Compare"), Page("detail", "Differences")
        self.past = Page("past", "History")
        self.summary.can_focus, self.summary.snug = False, True
        self.baseline = ""
        self.diff: Diff | None = None
        self._ops: dict[str, list[Difference]] = {}
        self._shown = next(iter(_SHOWN))
        self._compared: object = None
        self._comparing, self._describing = Job(self), Job(self)

    def compose(self) -> ComposeResult:
        yield Horizontal(self.finder, Vertical(self.summary, self.detail, self.past, classes="group"), classes="group")

    @property
    def home(self) -> Widget:
        return self.list

    def wanted(self, pane: Widget) -> bool:
        return pane is not self.past or not self.shell.compact

    def _usual_baseline(self) -> str:
        """The whole build for a trimmed one, else the release before."""
        target = self.session.target
        if target.selection:
            return self.session.target_name
        if target.build.addon:
            return target.build.base_name
        others = [build for build in history.releases() if build.name != target.name]
        older = [build for build in others if version_key(build.release) <= version_key(target.build.release)]
        return (older[-1] if older else others[-1]).name if others else self.session.target_name

    def sync(self) -> None:
        session = self.session
        baseline = self.baseline = self.baseline or self._usual_baseline()
        if self._compared == (baseline, session.target):
            return
        self._compared, self.diff, self._ops = (baseline, session.target), None, {}
        kept = self.list.current.op if self.list.current else self.shell.op
        self.summary.show([line((f"Comparing {baseline} with {session.target.name}…", "dim"))])
        self._refill()

        def done(found: Diff) -> None:
            self.diff = found
            private_last = sorted(found.differences, key=lambda one: one.op.startswith("_"))
            self._ops = {op: list(group) for op, group in groupby(private_last, key=lambda one: one.op)}
            self.summary.show(_summary(found))
            self._refill(kept)

        self._comparing.run(lambda: diff(session.load(baseline), session.target), done, self.summary.show_problem)

    def _refill(self, kept: str = "") -> None:
        try:
            query = parse_query(self.session.target, self.finder.box.value)
        except KexploreError as error:
            return self.finder.remark.say(str(error))
        self.finder.remark.say("")
        shown, filtered = _SHOWN[self._shown], query.devices or query.dtypes
        rows = [
            Changed(op, differences)
            for op in match_names(query.words, self._ops)
            if (differences := [one for one in self._ops[op] if shown(one) and (not filtered or _passes(one, query))])
        ]
        empty = "Nothing matches." if self._ops else "No differences." if self.diff else ""
        self.list.show(rows, next((n for n, row in enumerate(rows) if row.op == kept), 0), [line((empty, "dim"))])
        count = plural(len(self._ops), "op")
        label(
            self.finder, self._shown.capitalize(), count if len(rows) == len(self._ops) else f"{len(rows):,} of {count}"
        )
        self.on_rows_moved()

    def on_input_changed(self) -> None:
        self._refill()
        self.refresh_bindings()

    def on_rows_moved(self) -> None:
        self._describing.after_pause(self._describe)

    def _describe(self) -> None:
        changed, target = self.list.current, self.session.target
        label(self.detail, changed.op if changed else "Differences")
        lines = [signature_line(target.ops[changed.op]), []] if changed and changed.op in target.names else []
        self.detail.show(lines + [difference_line(found) for found in changed.differences] if changed else [])
        if changed and target.framework.has_history:
            self.past.show(lambda width: op_pages.history(timeline(changed.op), target.build.release, width))
        else:
            self.past.show([])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.finder.box.has_focus if action == "op" else True

    async def action_op(self) -> None:
        if self.list.current:
            await self.shell.open_op(self.list.current.op)

    def on_rows_chosen(self) -> None:
        self.app.call_later(self.action_op)

    def action_baseline(self) -> None:
        def use(name: str) -> None:
            self.baseline = name
            self.sync()

        menus.choose_target(self.shell, "Compare from", self.baseline, use)

    def action_swap(self) -> None:
        try:
            swapped = self.session.with_target(self.baseline, self.session.header)
        except KexploreError as error:
            return self.shell.complain(str(error))
        self.baseline = self.session.target_name
        self.shell.set_session(swapped)

    def action_filter(self) -> None:
        names = list(_SHOWN)
        self._shown = names[(names.index(self._shown) + 1) % len(names)]
        self._refill(self.list.current.op if self.list.current else "")

    def command(self) -> str:
        one = ["--op", self.list.current.op] if self.list.current and self.detail.has_focus else []
        return self.session.command("diff", self.baseline, self.session.target_name, *one, target=False)

    def editable(self) -> str | None:
        return as_text(diff_lines(self.diff)) + "\n" if self.diff else None

    def exports(self) -> list[Export]:
        if not self.diff:
            return []
        return [
            json_export("The differences", "diff", self.diff.to_json),
            Export("The differences as text", "diff.txt", lambda: (self.editable() or "").encode()),
        ]
