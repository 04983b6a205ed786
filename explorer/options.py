"""Options that mean the same in every command."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from .. import registry
from ..registry import Finding, KexploreError, catalog, devices


def _starting(names: Iterable[str], typed: str) -> list[str]:
    return [name for name in names if name.lower().startswith(typed.lower())]


def complete_target(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return _starting(catalog.target_names(), typed)


def complete_op(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    try:
        return _starting(registry.load(ctx.params.get("target_name")).spellings(), typed)
    except KexploreError:
        return []


header_option = click.option(
    "--header", type=click.Path(readable=False), metavar="FILE", help="Trim the target by an ops_to_register.h."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def target_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `target_name` and `header`, the two arguments of `registry.load`."""
    help_text = "The build to ask about: 2.22, tensorflow-cpu-2.15, a capture... [default: yours, else the newest]"
    option = click.option(
        "-t", "--target", "target_name", metavar="NAME", shell_complete=complete_target, help=help_text
    )
    return option(header_option(command))


def device_option(default: str | None = devices.CPU) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Adds `device`, as typed; `Target.device` reads it."""
    return click.option(
        "-d",
        "--device",
        default=default,
        metavar="DEVICE",
        show_default=default is not None,
        shell_complete=lambda ctx, param, typed: _starting(("xla", *devices.MAIN), typed),
        help="CPU, GPU, xla, or any device type.",
    )


def exit_on_error(findings: Iterable[Finding]) -> None:
    if any(finding.severity == "error" for finding in findings):
        click.get_current_context().exit(1)
