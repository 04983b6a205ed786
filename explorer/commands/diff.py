import click

from ... import registry
from ...registry.diff import diff
from ..options import complete_op, complete_target, device_option, header_option, json_option
from ..output import echo, echo_json
from ..render.diff import diff_lines


@click.command("diff")
@click.argument("a", shell_complete=complete_target)
@click.argument("b", shell_complete=complete_target)
@click.option("--op", "ops", multiple=True, shell_complete=complete_op, metavar="OP", help="Only this op or pattern.")
@device_option(None)
@header_option
@json_option
def command(a: str, b: str, ops: tuple[str, ...], device: str | None, header: str | None, as_json: bool) -> None:
    """List the ops, attrs and kernels gained and lost from A to B.

    --header trims B.

    \b
    Examples:
      kexplore diff 2.4 2.15 --op Qr
      kexplore diff 2.21 2.22 --op 'Conv*' -d gpu
    """
    found = diff(registry.load(a), registry.load(b, header), ops, device)
    if as_json:
        echo_json(found.to_json())
    else:
        echo(diff_lines(found))
