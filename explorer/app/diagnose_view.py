"""Diagnose: a pasted error, and what it means."""

import shlex

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import TextArea

from ...registry import KexploreError
from ...registry.files import decode, read_bytes
from ...registry.limits import LOG_BYTES
from ...registry.messages import Explanation, explain
from ..render.explanation import explanation_lines
from ..text import Line, line, literal
from .file_dialogs import FilePicker
from .findings import FindingList
from .jobs import Job
from .paint import as_text, hints, problem_lines
from .panes import label, shell_of
from .session import Session
from .view import Export, View, json_export

EXAMPLE = """\
NotFoundError: Could not find device for node: {{node Cholesky}} = Cholesky[T=DT_HALF]
All kernels registered for op Cholesky:
  device='GPU'; T in [DT_COMPLEX128]
  device='GPU'; T in [DT_COMPLEX64]
  device='GPU'; T in [DT_DOUBLE]
  device='GPU'; T in [DT_FLOAT]
  device='CPU'; T in [DT_COMPLEX128]
  device='CPU'; T in [DT_COMPLEX64]
  device='CPU'; T in [DT_DOUBLE]
  device='CPU'; T in [DT_FLOAT]
 [Op:Cholesky]"""
_SHOWN_CHARS = 10_000  # the editor lays out all of its text at once


class MessageArea(TextArea):
    def __init__(self) -> None:
        super().__init__(id="message", classes="pane", placeholder="Paste an error anywhere in the app.")
        self.cursor_blink = self.highlight_cursor_line = False

    async def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        shell_of(self).diagnose(event.text)


class DiagnoseView(View):
    ABOUT = (
        "Paste an error or a whole log, here or in any other view, to get its cause and fixes.\n"
        "The message's own lists tell which build printed it. If you know better, switch the target or device here."
    )
    SIDEBAR = "message"
    BINDINGS = [
        Binding("enter", "op", "Open op", priority=True, tooltip="Open the finding's op in Ops"),
        Binding("i", "type", "Edit", tooltip="Type or edit the error"),
        Binding("x", "example", "Example", tooltip="Explain an example error"),
        Binding("f", "log", "Log file", tooltip="Explain a log file"),
        Binding("a", "infer", "Infer build", tooltip="Infer the build and device from the message again"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.area, self.list = MessageArea(), FindingList()
        self.explanation: Explanation | None = None
        self._text = self._shown = self._file = ""
        self._seen: Session | None = None
        # Unless the user says which build and device it was, the message is left to tell.
        self._own_target = self._own_device = False
        self._explaining = Job(self)
        label(self.area, "Error message")

    def compose(self) -> ComposeResult:
        yield Horizontal(self.area, Vertical(self.list, self.list.page, classes="group", id="answers"), classes="group")

    @property
    def home(self) -> Widget:
        return self.list if self.explanation else self.list.page

    def wanted(self, pane: Widget) -> bool:
        return pane is not self.list or self.explanation is not None

    def on_hide(self) -> None:
        self._seen = None  # a target that is chosen in another view says nothing of this message

    def on_mount(self) -> None:
        launch = self.session.launch
        self._own_target, self._own_device = bool(launch.target_name or launch.header), bool(launch.device)

    def sync(self) -> None:
        if self._seen:
            self._own_target |= self._seen.target is not self.session.target
            self._own_device |= self._seen.device != self.session.device
        self._seen = self.session
        self._explain()

    def explain(self, text: str, file: str = "") -> None:
        self._text, self._file = text, file
        cut = len(text) > _SHOWN_CHARS
        rows = text[-_SHOWN_CHARS:].replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self._shown = "\n".join(literal(row.expandtabs(4)) for row in rows)
        self.area.read_only = cut
        self.area.load_text(self._shown)
        label(self.area, file or "Error message", f"the last {_SHOWN_CHARS:,} of {len(text):,} characters" * cut)
        self.go(self.home)
        self._explain()

    def on_text_area_changed(self) -> None:
        if self.area.text != self._shown:
            self._text = self._shown = self.area.text
            self._file = ""
            self._explain(delay=0.3)

    def _fill(self, explanation: Explanation | None, otherwise: list[Line]) -> None:
        at_home = self.screen.focused is self.home
        self.explanation = explanation
        self.list.hold()
        self.list.fill(explanation.findings if explanation else (), otherwise)
        how = "as you chose" if self._own_target else "the best fit"
        label(self.list.page, aside=f"read as {explanation.target.name}, {how}" if explanation else "")
        if at_home:
            self.go(self.home)
        else:
            self.fit()
        self.refresh_bindings()

    def _explain(self, delay: float = 0) -> None:
        session, text = self.session, self._text
        if not text.strip():
            self._explaining.cancel()
            keys = [("paste", "an error or a whole log, in any view"), ("x", "see an example"), ("i", "type one")]
            keys += [] if session.launch.confined else [("f", "open a log file")]
            intro = "TensorFlow, TFLite and MXNet errors about a missing op or kernel get their cause and fixes here."
            return self._fill(None, [[], line((intro, "bold")), [], *hints(keys)])
        target, device = session.target if self._own_target else None, session.device if self._own_device else None
        label(self.list.page, aside="reading…")
        self._explaining.run(
            lambda: explain(text, target, device), lambda found: self._fill(found, []), self._fail, delay
        )

    def _fail(self, message: str) -> None:
        self._fill(None, problem_lines(message))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "op":
            return bool(self.list.current and self.list.current.op) and not self.area.has_focus
        if action == "infer":
            return self._own_target or self._own_device
        return not self.session.launch.confined if action == "log" else True

    async def action_op(self) -> None:
        finding = self.list.current
        if not (finding and finding.op and self.explanation):
            return
        shell, name = self.shell, self.explanation.target.untrimmed.name
        if name != self.session.target.untrimmed.name:
            try:
                shell.session = self.session.with_target(name, self.session.header)
                shell.tell(f"The target is now {name}, which fits the message best.")
            except KexploreError as error:
                shell.complain(str(error))
        await shell.open_op(finding.op, finding.device, finding.attrs)

    def on_rows_chosen(self) -> None:
        self.app.call_later(self.action_op)

    def action_type(self) -> None:
        self.go(self.area)

    def action_example(self) -> None:
        self.explain(EXAMPLE)

    def action_infer(self) -> None:
        self._own_target = self._own_device = False
        self._explain()

    def action_log(self) -> None:
        def read(path: str) -> None:
            self._explaining.run(
                lambda: decode(read_bytes(path, LOG_BYTES)), lambda text: self.explain(text, path), self._fail
            )

        if not self.session.launch.confined:
            self.app.push_screen(FilePicker("Open a log", read))

    def command(self) -> str:
        if not self._text.strip():
            return ""
        words = ["explain", *filter(None, [self._file])]
        device = ["-d", self.session.device] if self._own_device else []
        command = self.session.command(*words) if self._own_target else shlex.join(["kexplore", *words])
        command = " ".join([command, *device])
        if self._file:
            return command
        text, end = self._text.replace("\r\n", "\n").replace("\r", "\n"), "END"
        while end in text:
            end += "_OF_ERROR"
        return f"{command} <<'{end}'\n" + "".join(literal(row.expandtabs()) + "\n" for row in text.split("\n")) + end

    def editable(self) -> str:
        return self._text

    def edited(self, text: str) -> None:
        self.explain(text)

    def exports(self) -> list[Export]:
        if not (found := self.explanation):
            return []
        return [
            json_export("The findings", "findings", found.to_json),
            Export("The findings as text", "findings.txt", lambda: (as_text(explanation_lines(found)) + "\n").encode()),
        ]
