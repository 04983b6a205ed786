import click

from ... import registry
from ...registry.profile import profile
from ..options import complete_op, device_option, json_option, target_options
from ..output import echo, echo_json
from ..render.op import profile_lines


@click.command("show")
@click.argument("op", shell_complete=complete_op)
@target_options
@device_option(None)
@json_option
def command(op: str, target_name: str | None, header: str | None, device: str | None, as_json: bool) -> None:
    """Show an op's signature, attrs, kernels and history.

    \b
    Examples:
      kexplore show MatMul
      kexplore show Qr -t 2.4 -d gpu
    """
    target = registry.load(target_name, header)
    found = profile(target, target.untrimmed.resolve(op), device)
    if as_json:
        echo_json(found.to_json())
    else:
        echo(profile_lines(found))
