import click

from ... import registry
from ...registry.search import search
from ...registry.spelling import plural
from ..options import device_option, json_option, target_options
from ..output import echo, echo_json
from ..render.op import signature_line
from ..text import line


@click.command("ops")
@click.argument("query", nargs=-1)
@target_options
@device_option(None)
@click.option("-a", "--all", "tests", is_flag=True, help="Include the framework's own test ops.")
@json_option
def command(
    query: tuple[str, ...], target_name: str | None, header: str | None, device: str | None, tests: bool, as_json: bool
) -> None:
    """Search ops by fuzzy name, device and dtype.

    \b
    Examples:
      kexplore ops conv
      kexplore ops matrix device:GPU dtype:float16
    """
    target = registry.load(target_name, header)
    filters = [f"device:{target.device(device)}"] if device else []
    ops = [target.ops[name] for name in search(target, " ".join([*query, *filters]), tests)]
    if as_json:
        listed = [{"name": op.name, "signature": op.signature, "aliases": op.aliases} for op in ops]
        echo_json({"target": target.name, "ops": listed})
        return
    hidden = "" if tests or query or device or not target.test_ops else "; --all adds its test ops"
    echo(
        [
            *map(signature_line, ops),
            line((f"{target.name}: {len(ops):,} of {plural(len(target.ops), 'op')}{hidden}", "dim")),
        ]
    )
