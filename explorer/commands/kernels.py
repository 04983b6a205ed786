from itertools import groupby

import click

from ... import registry
from ...registry.files import write_bytes
from ...registry.profile import no_kernels_note
from ...registry.spelling import plural
from ..options import complete_op, device_option, json_option, target_options
from ..output import echo, echo_json
from ..render.op import kernel_lines
from ..text import line


@click.command("kernels")
@click.argument("op", required=False, shell_complete=complete_op)
@target_options
@device_option(None)
@click.option("--proto", type=click.Path(readable=False), metavar="FILE", help="Write a serialized KernelList.")
@json_option
def command(
    op: str | None, target_name: str | None, header: str | None, device: str | None, proto: str | None, as_json: bool
) -> None:
    """List all registered kernels, or one op's.

    \b
    Examples:
      kexplore kernels Cholesky -d gpu
      kexplore kernels --proto kernels.pb
    """
    target = registry.load(target_name, header)
    name = None if op is None else target.ops[target.untrimmed.resolve(op)].name
    kernels = target.kernels(name, device)
    reported = target.framework.reports_kernels
    summary = plural(len(kernels), "kernel") if reported else no_kernels_note(target)
    if proto is not None:
        write_bytes(proto, target.kernel_list(name, device))
        summary = f"wrote {plural(len(kernels), 'kernel')} to {proto}" if reported else summary
    if as_json:
        listed = [kernel.to_json(target.ops[kernel.op]) for kernel in kernels]
        echo_json({"target": target.name, "reports_kernels": reported, "kernels": listed})
        return
    lines = []
    for name, group in groupby(kernels if proto is None else (), key=lambda kernel: kernel.op):
        lines += [line((name, "bold")), *kernel_lines(group, target.ops[name])]
    echo([*lines, line((f"{target.name}: {summary}", "dim"))])
