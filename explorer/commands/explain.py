import sys

import click

from ... import registry
from ...registry.files import decode, read_bytes, read_stream
from ...registry.limits import LOG_BYTES
from ...registry.messages import explain
from ..options import device_option, exit_on_error, json_option, target_options
from ..output import echo, echo_json
from ..render.explanation import explanation_lines
from ..text import line


def _read(file: str) -> bytes:
    if file != "-":
        return read_bytes(file, LOG_BYTES)
    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        echo([line(("Paste the error, then press Enter and Ctrl-D.", "dim"))], err=True)
        # A terminal gives no end of file that lasts, so a second read would wait for another Ctrl-D.
        return sys.stdin.buffer.read(LOG_BYTES)
    return read_stream(sys.stdin.buffer, LOG_BYTES, "the input")


@click.command("explain")
@click.argument("file", type=click.Path(readable=False, allow_dash=True), default="-")
@target_options
@device_option(None)
@json_option
def command(file: str, target_name: str | None, header: str | None, device: str | None, as_json: bool) -> None:
    """Say what a pasted error or a log means, and what fixes it.

    Reads standard input if there is no FILE. The message's own lists say which build printed it; -t and -d fill in
    what it leaves open. Text that says too little is an error finding, never an all-clear.

    \b
    Examples:
      kexplore explain error.log
      python train.py 2>&1 | kexplore explain
    """
    target = registry.load(target_name, header) if target_name or header else None
    explanation = explain(decode(_read(file)), target, device)
    if as_json:
        echo_json(explanation.to_json())
    else:
        echo(explanation_lines(explanation))
    exit_on_error(explanation.findings)
