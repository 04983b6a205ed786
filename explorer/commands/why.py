import click

from ... import registry
from ...registry.parse import split_assignments
from ..options import complete_op, device_option, exit_on_error, json_option, target_options
from ..output import echo, echo_json
from ..render.findings import verdict_lines


@click.command("why")
@click.argument("op", shell_complete=complete_op)
@click.argument("attrs", nargs=-1, metavar="[ATTR=VALUE]...")
@target_options
@device_option()
@json_option
def command(
    op: str, attrs: tuple[str, ...], target_name: str | None, header: str | None, device: str, as_json: bool
) -> None:
    """Say which kernel a node gets, or why it gets none.

    Attrs left out take their default, or any value that works.

    \b
    Examples:
      kexplore why Cholesky T=float16
      kexplore why MatMul T=int64 -d gpu -t 2.15
    """
    target = registry.load(target_name, header)
    name = target.untrimmed.resolve(op)
    definition = target.untrimmed.ops.get(name)
    verdict = target.diagnose(name, device, split_assignments(attrs, list(definition.attrs) if definition else []))
    if as_json:
        echo_json(verdict.to_json())
    else:
        echo(verdict_lines(verdict))
    exit_on_error(verdict.findings)
