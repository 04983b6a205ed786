"""Try: run an op's NumPy kernel on tensors that can be edited. NumPy is first loaded in a worker."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input

from ...registry import KexploreError
from ...registry.parse import split_assignments
from ...registry.search import match_names
from ...registry.spelling import plural, unknown
from ..text import Line, line
from .finder import Finder
from .findings import answer_lines
from .form import FieldBox, Form
from .jobs import PAUSE, Job
from .paint import as_text, hints, named, problem_lines
from .panes import Page, Rows, label
from .session import Session
from .view import Export, View, json_export

if TYPE_CHECKING:
    from ...kernels.trial import Trial

_SYNTAX = (
    ("[[1,2],[3,4]]", "values"),
    ("uint8([1,2])", "values of one dtype"),
    ("float32[32,32]", "seeded random values"),
)


class Outcome(NamedTuple):
    trial: "Trial"
    result: Callable[[int], list[Line]]
    verdict: list[Line]
    source: list[Line]
    samples: int


def _runnable() -> tuple[str, ...]:
    from ...kernels import numpy_target

    return numpy_target().names


def _attempt(op: str, texts: dict[str, str], sample: int, session: Session) -> Outcome:
    from ...kernels.trial import samples_of, try_op
    from .source_lines import source_lines
    from .tensor_pages import sketch, sketch_lines

    confined = session.launch.confined
    trial = try_op(op, texts, sample=sample, target=session.target, device=session.device, files=not confined)
    outputs, inputs = sketch(dict(trial.outputs)), sketch(trial.inputs)
    top = (
        problem_lines(str(trial.error)) + [[]]
        if trial.error
        else []
        if outputs
        else [line("It ran, and has no outputs."), []]
    )
    if trial.verdict and not trial.verdict.ok:
        top = [line((f"✗ {session.target.name} would fail: ", "error"), trial.verdict.message), [], *top]
    syntax = hints([*_SYNTAX, *([] if confined else [("@file.npy", "a saved array")])])

    def result(width: int) -> list[Line]:
        lines = top + [spans for found in outputs for spans in sketch_lines(found, width)]
        if inputs:
            lines += [line(("Inputs ", "dim"), ("─" * (width - 7), "faint"))]
            lines += [spans for found in inputs for spans in sketch_lines(found, width)]
        return [*lines, line(("An input can be", "dim")), *syntax]

    verdict = answer_lines(trial.verdict) if trial.verdict else [line(("The call is not valid yet.", "dim"))]
    return Outcome(trial, result, verdict, source_lines(trial.source), len(samples_of(op)))


class TryView(View):
    ABOUT = (
        "Runs kexplore's own NumPy kernel for an op, and says which kernel the target would pick for the same call.\n"
        "An input is [[1,2],[3,4]], uint8([1,2]), or float32[32,32] for seeded random values. "
        "Type a dtype into T to recast the sample."
    )
    TABS = {"Result": ("result",), "Target": ("verdict",), "Source": ("source",)}
    SIDEBAR = "runnable"
    BINDINGS = [
        Binding("enter", "form", "Edit", priority=True, tooltip="Edit the inputs and attrs"),
        Binding("slash", "app.search", "Search", tooltip="Search the ops that can run"),
        Binding("n", "sample", "Next sample", tooltip="Fill the form from the next sample"),
        Binding("p", "op", "Open op", tooltip="Open this op in Ops"),
        Binding("s", "app.save", "Save", tooltip="Save a result as .npy"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.list = Rows[str](lambda name, width: named(name, [], width), name_of=str)
        self.finder = Finder(self.list, "/ name", "runnable", "NumPy kernels")
        self.form, self.result = Form(), Page("result", "Result")
        self.verdict, self.source = Page("verdict", "Target"), Page("source", "Source")
        self.outcome: Outcome | None = None
        self._names: tuple[str, ...] = ()
        self._op, self._sample = "", 0  # what was last asked for
        self._ran_in: Session | None = None
        self._listing, self._trying, self._slow = Job(self, before_enter=True), Job(self), Job(self)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="group"):
            yield self.finder
            with Horizontal(classes="group", id="work"):
                yield Vertical(self.form, self.tabs, self.verdict, self.source, classes="group", id="call")
                yield self.result

    @property
    def home(self) -> Widget:
        return self.list

    def wanted(self, pane: Widget) -> bool:
        return pane is not self.form or bool(self.outcome and self.outcome.trial.fields)

    def place_panes(self) -> None:
        super().place_panes()
        # With the result in front, the form's column holds only the form and the tabs.
        stacked = self.shell.compact and self.tab == 0 and not self.zoomed
        height = min(self.form.lines + 2, self.app.size.height * 2 // 5) if self.form.display else 0
        self.form.styles.height = "1fr" if self.zoomed else height
        self.query_one("#call").styles.height = height + 1 if stacked else "1fr"

    def tab_title(self, title: str) -> str:
        verdict = self.outcome and self.outcome.trial.verdict
        return f"{title} {'✓' if verdict.ok else '✗'}" if title == "Target" and verdict else title

    def sync(self) -> None:
        if not self._names:
            self.result.show([line(("Loading the kernels…", "dim"))])
            self._listing.run(_runnable, self._listed, self.result.show_problem)
        elif self.shell.op != self._op:
            self.finder.set_text("")
            self._refill(keep=True)
        elif self._ran_in is not self.session:
            self._run(self.form.texts if self.outcome and self.outcome.trial.op.name == self._op else None)

    def _listed(self, names: tuple[str, ...]) -> None:
        self._names = names
        self.shell.op = self.shell.op or "MatMul"
        self._refill(keep=not self.finder.box.value)

    def _refill(self, keep: bool, delay: float = 0) -> None:
        names, op = match_names(self.finder.box.value.split(), self._names), self.shell.op
        count = plural(len(self._names), "op")
        label(self.finder, aside=count if len(names) == len(self._names) else f"{len(names)} of {count}")
        if keep and op not in names:
            names = [op, *names]
        self.list.show(names, names.index(op) if keep else 0, [line(("No op matches.", "dim"))])
        self._follow(delay)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is not self.finder.box:
            label(self.form, aside="enter runs it")
        elif self._names:
            self._refill(keep=not event.value, delay=PAUSE)
            self.refresh_bindings()

    def on_rows_moved(self) -> None:
        self._follow(PAUSE)

    def _follow(self, delay: float) -> None:
        if self.list.current and self.list.current != self._op:
            self._op = self.shell.op = self.list.current
            self._sample = 0
            self._run(None, delay)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if isinstance(event.input, FieldBox) and self.outcome and self.outcome.trial.op.name == self._op:
            self._run(self.form.texts)

    def _run(self, texts: dict[str, str] | None, delay: float = 0) -> None:
        """Without `texts`, the sample runs and fills the form."""
        self._ran_in, self._trying.before_enter = self.session, texts is None
        work = partial(_attempt, self._op, texts or {}, self._sample, self.session)
        self._trying.run(work, partial(self._show, texts is None), self._fail, delay)
        self._slow.after_pause(lambda: self.result.show([line(("Running… esc stops waiting for it.", "dim"))]), 0.4)

    def _fail(self, message: str) -> None:
        self._slow.cancel()
        label(self.result, self._op, "")
        if self._op not in self._names:
            message = f"{self._op} has no NumPy kernel. Every other op in this list has one."
        if self.outcome and self.outcome.trial.op.name != self._op:
            self.outcome = None
        self.result.show([line((message, "warning"))])
        self.verdict.show([])
        self.source.show([])
        self.fit()

    async def _show(self, fresh: bool, outcome: Outcome) -> None:
        self._slow.cancel()
        trial = outcome.trial
        with self.app.batch_update():
            if fresh:
                await self.form.fill(trial.fields)
            self.outcome = outcome
            self.form.mark(trial.fields)
            edited = any(field.edited for field in trial.fields)
            sample = f"sample {self._sample + 1} of {outcome.samples}: {trial.sample.title}"
            label(self.form, trial.op.name, "edited; n brings back a sample" if edited else sample)
            label(self.result, "Result", "" if trial.error else trial.op.summary)
            label(self.verdict, f"On {self.session.target.name}, {self.session.device}")
            self.result.show(outcome.result)
            self.verdict.show(outcome.verdict)
            self.source.show(outcome.source)
            self.fit()

    def back(self) -> bool:
        if self._trying.busy and not self._slow.busy:
            self._trying.cancel()
            self.result.show([line(("Stopped waiting. The kernel finishes in the background, unseen.", "dim"))])
            return True
        return super().back()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not isinstance(self.screen.focused, Input) if action == "form" else True

    def action_form(self) -> None:
        if self.wanted(self.form):
            self.go(self.form.boxes[0])

    def on_rows_chosen(self) -> None:
        self.action_form()

    def action_sample(self) -> None:
        if self.outcome:
            if not any(field.edited for field in self.outcome.trial.fields):
                self._sample = (self._sample + 1) % self.outcome.samples
            self._run(None)

    async def action_op(self) -> None:
        await self.shell.open_op(self._op)

    def command(self) -> str:
        if not self.outcome:
            return ""
        trial = self.outcome.trial
        # Given every input, the command leaves the sample's attrs behind unless they are given too.
        edited = any(field.edited for field in trial.fields)
        values = [
            f"{field.name}={field.text}"
            for field in trial.fields
            if field.edited or (edited and field.kind == "attr" and field.text)
        ]
        command = self.session.command("try", trial.op.name, *values, device=self.session.device)
        return command + (f" --sample {self._sample + 1}" if self._sample else "")

    def editable(self) -> str | None:
        if not self.outcome:
            return None
        if self.source.has_focus:
            return as_text(self.outcome.source) + "\n"
        return "".join(f"{name}={text}\n" for name, text in self.form.texts.items())

    def edited(self, text: str) -> None:
        """NAME=VALUE lines, where an indented line goes on from the one before."""
        if self.source.has_focus or not self.outcome:
            return
        names = list(self.form.texts)
        try:
            texts = split_assignments([row for row in text.replace("\n ", " ").splitlines() if row.strip()], names)
            for name in texts.keys() - names:
                raise unknown("input or attr", name, names)
        except KexploreError as error:
            return self.shell.complain(str(error))
        self.form.set_texts(texts)
        self._run(self.form.texts)

    def exports(self) -> list[Export]:
        if not self.outcome or self.outcome.trial.error:
            return []
        from ...kernels.npy import npy_bytes

        trial = self.outcome.trial
        arrays = [
            Export(f"{name} as .npy", f"{trial.op.name}.{name}.npy", partial(npy_bytes, array))
            for name, array in trial.outputs.items()
            if hasattr(array, "ndim")
        ]
        return [*arrays, json_export("The call and its results", trial.op.name, trial.to_json)]
