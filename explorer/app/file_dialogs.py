"""Picking a file to open, and saving one. In a browser nothing is picked, and saving is a download."""

import io
import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.binding import Binding

from ...registry.files import write_bytes
from ...registry.limits import size_text
from ...registry.search import match_names
from ..text import literal
from .dialogs import Choice, Chooser
from .jobs import Job
from .panes import label
from .view import Export

if TYPE_CHECKING:
    from .shell import Explorer

_FOLDER = "name"  # the style of a row that leads further


class FilePicker(Chooser):
    """The box holds a path; the list, what it could go on to."""

    BINDINGS = [Binding("tab", "complete", "Complete", priority=True)]

    def __init__(self, title: str, act: Callable[[str], Any], first: Sequence[Choice] = ()) -> None:
        super().__init__(title, placeholder="type a path, or part of a name")
        self._act, self._first = act, first
        self._listed: dict[str, dict[str, Choice]] = {}
        label(self.finder, aside="tab complete · enter choose · esc close")

    def _enter(self, path: str) -> None:
        self.finder.box.value = literal(path)
        self.finder.box.action_end()

    def _list(self, folder: str) -> dict[str, Choice]:
        real = os.path.expanduser(folder)
        above = os.path.normpath(os.path.join(real, ".."))
        found = {}
        try:
            with os.scandir(real or ".") as entries:
                for entry in sorted(entries, key=lambda entry: (not entry.is_dir(), entry.name.lower())):
                    if entry.is_dir():
                        enter = partial(self._enter, os.path.join(folder, entry.name, ""))
                        found[entry.name] = Choice(entry.name + os.sep, enter, style=_FOLDER)
                    elif entry.is_file():
                        act = partial(self._act, os.path.join(real, entry.name))
                        found[entry.name] = Choice(entry.name, act, size_text(entry.stat().st_size))
        except (OSError, ValueError):
            pass
        up = partial(self._enter, "" if above == "." else os.path.join(above, ""))
        return {**found, "..": Choice(".." + os.sep, up, "the folder above", style=_FOLDER)}

    def matching(self, text: str) -> Sequence[Choice]:
        folder, name = os.path.split(text.strip().strip("'\""))
        if folder not in self._listed:
            self._listed[folder] = self._list(folder)
        listed = self._listed[folder]
        names = [entry for entry in listed if entry == ".." or name.startswith(".") or not entry.startswith(".")]
        found = [listed[entry] for entry in match_names([name] if name else [], names)]
        return found if text else [*self._first, *found]

    def choose(self, choice: Choice) -> None:
        if choice.style == _FOLDER:
            choice.act()
        else:
            super().choose(choice)

    def action_complete(self) -> None:
        if (choice := self.rows.current) and choice.style == _FOLDER:
            choice.act()
        elif choice and choice not in self._first:
            self._enter(os.path.join(os.path.dirname(self.finder.box.value), choice.title))


class SaveAs(Chooser):
    """Offers the one path that is typed. Replacing a file takes a second, deliberate choice."""

    def __init__(self, export: Export, write: Callable[[str], Any]) -> None:
        super().__init__(f"Save: {export.title}", placeholder="a file name")
        self._write, self._name = write, export.file_name
        self.finder.styles.height = 7
        self.finder.set_text(export.file_name)

    def matching(self, text: str) -> Sequence[Choice]:
        path = os.path.expanduser(text.strip())
        if os.path.isdir(path or "."):
            path = os.path.join(path, self._name)
        if not os.path.lexists(path):
            return [Choice(f"Save as {path}", partial(self._write, path))]
        stem, suffix = os.path.splitext(path)
        number = 2
        while os.path.lexists(free := f"{stem}-{number}{suffix}"):
            number += 1
        return [
            Choice(f"Save as {free}", partial(self._write, free)),
            Choice(f"Replace {path}", partial(self._write, path), "it exists", style="warning"),
        ]


def save(shell: "Explorer", export: Export) -> None:
    # Op and file names come from models, and this one goes into a path or an HTTP header.
    export = export._replace(file_name=re.sub(r"[^\w.+-]+", "_", export.file_name, flags=re.ASCII).lstrip(".-"))
    job = Job(shell)

    def download(data: bytes) -> None:
        shell.deliver_binary(io.BytesIO(data), save_filename=export.file_name, mime_type="application/octet-stream")
        shell.tell(f"Downloading {export.file_name}")

    def write(path: str) -> None:
        job.run(lambda: write_bytes(path, export.make()), lambda _: shell.tell(f"Saved {path}"), shell.complain)

    if shell.session.launch.confined:
        job.run(export.make, download, shell.complain)
    else:
        shell.push_screen(SaveAs(export, write))
