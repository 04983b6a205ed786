"""Writing lines, JSON and progress to the terminal or a pipe."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from .text import Line, literal, plain

_STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "ok": {"fg": "green", "bold": True},
    "help": {"fg": "cyan", "bold": True},
    "note": {"fg": "blue", "bold": True},
    "name": {"fg": "cyan"},
    "bold": {"bold": True},
    "dim": {"dim": True},
}


def _coloured(spans: Line) -> str:
    return "".join(click.style(text, **_STYLES[style]) if style and text else text for text, style in spans)


def echo(lines: Iterable[Line], err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    draw = _coloured if colour else plain
    click.echo("".join(draw(spans) + "\n" for spans in lines), nl=False, err=err, color=colour)


def echo_json(value: Any) -> None:
    # Indenting takes the slow encoder, so only people get it.
    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yields a function that shows what is being done, on one line of a terminal, once the work is noticeably long."""
    shown = False
    due = time.monotonic() + 0.2

    def report(step: str) -> None:
        nonlocal shown
        if sys.stderr.isatty() and time.monotonic() >= due:
            shown = True
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            click.echo(f"\r\x1b[K{literal(step)[: width - 1]}", nl=False, err=True)

    try:
        yield report
    finally:
        if shown:
            click.echo("\r\x1b[K", nl=False, err=True)
