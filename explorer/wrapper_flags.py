"""The flags that put wrappers round an `Operation`, shared by `try` and `run`. NumPy loads only when they are used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from .output import echo
from .text import line

if TYPE_CHECKING:
    from ..kernels import Operation
    from ..kernels.wrappers import Step

_TRACED_ELEMENTS = 64  # JSON has only the statistics of a larger tensor
_FLAGS = {
    "--check-finite": "Stop at the first NaN or infinity.",
    "--timing": "Show the calls and time of each op.",
    "--trace": "Show each call: the kernel picked, inputs, attrs and outputs.",
}


def wrapper_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `trace`, `timing` and `check_finite`."""
    for flag, help_text in _FLAGS.items():
        command = click.option(flag, is_flag=True, help=help_text)(command)
    return command


def _step_json(step: "Step") -> dict[str, Any]:
    from ..kernels.summary import tensor_json

    return step._asdict() | {
        "kernel": step.kernel and step.kernel.class_name,
        "inputs": {name: tensor_json(value, _TRACED_ELEMENTS) for name, value in step.inputs.items()},
        "attrs": {name: value.to_json() for name, value in step.attrs.items()},
        "outputs": {name: tensor_json(value, _TRACED_ELEMENTS) for name, value in step.outputs.items()},
    }


@contextmanager
def wrapped(
    operation: "Operation", trace: bool, timing: bool, check_finite: bool, as_json: bool
) -> Iterator[tuple["Operation", dict[str, Any]]]:
    """Yields the wrapped operation and a report. What the wrappers see goes to stderr, or with JSON into the report.

    The report is complete once the block ends. A NaN or infinity that leaves the block ends the command with exit 1.
    """
    from ..kernels import CheckFinite, NotFinite, Timing, Trace
    from .output import echo_json
    from .render.tensors import step_lines, timing_lines

    report: dict[str, Any] = {"trace": []} if trace else {}
    timer = Timing(operation)
    # Timing sits inside, so that it does not time the others, and the call that fails the check is still traced.
    operation = timer if timing else operation
    if trace and as_json:
        operation = Trace(operation, lambda step: report["trace"].append(_step_json(step)))
    elif trace:
        operation = Trace(operation, lambda step: echo(step_lines(step), err=True))
    stopped = None
    try:
        yield (CheckFinite(operation) if check_finite else operation), report
    except NotFinite as error:
        stopped = str(error)
    if timing:
        report["timing"] = {op: vars(total) for op, total in timer.totals.items()}
        if timer.totals and not as_json:
            echo(timing_lines(timer.totals), err=True)
    if stopped:
        if as_json:
            echo_json({"error": stopped, **report})
        echo([line(("error: ", "error"), stopped)], err=True)
        click.get_current_context().exit(1)
