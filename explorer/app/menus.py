"""The shell's dialogs: targets, devices, headers, themes, the palette and the help."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.binding import Binding
from textual.dom import DOMNode

from ...registry import catalog, devices
from ...registry.build import version_key
from ..render.op import MEANINGS, SIGNS
from ..text import Line, heading, line, table
from . import theme
from .dialogs import Choice, Chooser, Reader
from .file_dialogs import FilePicker, save
from .panes import Rows

if TYPE_CHECKING:
    from .shell import Explorer

_DEVICES = {devices.XLA_CPU: "jit_compile=True on a CPU", devices.XLA_GPU: "jit_compile=True on a GPU"}


def _target_kind(name: str) -> tuple[int, str]:
    if name == "numpy":
        return 3, "kexplore's own kernels"
    if not name.startswith(("tensorflow-", "mxnet-")):
        return 0, "your capture"
    if "+" in name:
        return 5, "with an add-on"
    return (4, "") if name.startswith("mxnet") else (2, "CPU wheel") if "-cpu-" in name else (1, "CUDA wheel")


def choose_target(shell: "Explorer", title: str, current: str, act: Callable[[str], Any]) -> None:
    names = list(dict.fromkeys([*shell.session.target_names(), current]))
    names.sort(key=lambda name: version_key(name.partition("+")[0]), reverse=True)
    names.sort(key=lambda name: _target_kind(name)[0])
    default = catalog.default_target()
    choices = [
        Choice(name, partial(act, name), "the default" if name == default else _target_kind(name)[1], name == current)
        for name in names
    ]
    if not shell.session.launch.confined:
        picker = partial(FilePicker, "Snapshot made by kexplore capture", act)
        choices.append(Choice("A snapshot file…", lambda: shell.push_screen(picker())))
    shell.push_screen(Chooser(title, choices, "2.15, cpu, text, mxnet…"))


def choose_device(shell: "Explorer") -> None:
    session = shell.session
    names = dict.fromkeys((*devices.MAIN, *session.target.build.devices, session.device))
    choices = [
        Choice(name, partial(shell.set_device, name), _DEVICES.get(name, ""), name == session.device)
        for name in names
        if name != devices.DEFAULT
    ]
    shell.push_screen(Chooser("Device", choices))


def choose_header(shell: "Explorer") -> None:
    session = shell.session
    use = partial(shell.set_target, session.target_name)
    choices = [Choice("No header", partial(use, None), "the whole build", session.header is None)]
    for path in dict.fromkeys(filter(None, (session.launch.header, session.header))):
        choices.append(Choice(path, partial(use, path), current=path == session.header))
    title = "Trim the target by an ops_to_register.h"
    shell.push_screen(Chooser(title, choices) if session.launch.confined else FilePicker(title, use, choices))


def choose_theme(shell: "Explorer") -> None:
    before = shell.theme

    def preview(name: str | None) -> None:
        shell.theme = name or before

    def keep(name: str) -> None:
        shell.theme = name
        if not shell.session.launch.confined:
            theme.remember(name)

    choices = [Choice(name, partial(keep, name), current=name == before) for name in sorted(shell.available_themes)]
    shell.push_screen(Chooser("Theme", choices, preview=preview))


def choose_export(shell: "Explorer") -> None:
    exports = shell.view.exports()
    if len(exports) > 1:
        shell.push_screen(Chooser("Save", [Choice(e.title, partial(save, shell, e), e.file_name) for e in exports]))
    elif exports:
        save(shell, exports[0])
    else:
        shell.tell("There is nothing to save here yet.")


def _bindings(kind: type) -> Iterator[Binding]:
    """The described bindings that this package gives a class."""
    for base in kind.__mro__:
        if base.__module__.startswith(str(__package__)):
            yield from (binding for binding in vars(base).get("BINDINGS", ()) if binding.description)


def _usable(node: DOMNode) -> list[Binding]:
    found = {binding.action: binding for binding in reversed(list(_bindings(type(node))))}
    return [
        binding
        for binding in reversed(found.values())
        # What Enter and Esc do depends on the focus, so they are always listed.
        if binding.key in ("enter", "escape") or node.check_action(binding.action.partition("(")[0], ())
    ]


def _sections(shell: "Explorer") -> tuple[list[Binding], list[Binding]]:
    """The view's bindings, then those of the shell that the view does not describe in its own words."""
    own = _usable(shell.view)
    actions = {binding.action.removeprefix("app.") for binding in own}
    return own, [binding for binding in _usable(shell) if binding.action not in actions]


def _keys(shell: "Explorer", binding: Binding) -> str:
    if binding.key_display:
        return binding.key_display
    return " ".join(shell.get_key_display(Binding(key, "")) for key in binding.key.split(","))


def open_palette(shell: "Explorer") -> None:
    choices = [
        Choice(binding.tooltip or binding.description, partial(node.run_action, binding.action), _keys(shell, binding))
        for node, bindings in zip((shell.view, shell), _sections(shell))
        for binding in bindings
        if not binding.action.startswith(("palette", "cycle", "back"))
        and node.check_action(binding.action.partition("(")[0], ())
    ]
    choices += [Choice(f"Save: {export.title}", partial(save, shell, export)) for export in shell.view.exports()]
    choices += [Choice(op, partial(shell.open_op, op), "op", style="name") for op in shell.session.target.spellings()]
    shell.push_screen(Chooser("Commands", choices, "an action, or an op's name"))


def open_help(shell: "Explorer") -> None:
    def keys(title: str, bindings: list[Binding]) -> list[Line]:
        rows = [((_keys(shell, b).ljust(9), "key"), b.tooltip or b.description) for b in bindings]
        return [*heading(title), *table((), rows, "  ")]

    own, shared = _sections(shell)
    signs = [(sign, MEANINGS[state]) for state, sign in SIGNS.items()]
    lines = [
        *(line(text) for text in shell.view.ABOUT.split("\n")),
        *keys("This view", own),
        *keys("Everywhere", shared),
        *keys("Lists and pages", list(_bindings(Rows))),
        *heading("Signs"),
        *table((), [*signs, (("*", "bold"), "only with some dtypes of another attr")], "  "),
    ]
    shell.push_screen(Reader(f"Help: {shell.view_name.title()}", lambda width: lines))
