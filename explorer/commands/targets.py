import click

from ... import registry
from ..options import json_option
from ..output import echo, echo_json
from ..text import line, table


@click.command("targets")
@json_option
def command(as_json: bool) -> None:
    """List the bundled builds and your own captures.

    \b
    Example:
      kexplore targets
    """
    targets, default = registry.targets(), registry.default_target()
    if as_json:
        echo_json({"default": default, "targets": [info.to_json() for info in targets]})
        return
    rows = []
    for info in targets:
        if info.kind != "add-on":
            addons = [other.name.partition("+")[2] for other in targets if other.name.startswith(f"{info.name}+")]
            counts = ["-" if count is None else f"{count:,}" for count in (info.ops, info.kernels)]
            source = info.build.source if info.build else (info.problem, "error")
            short = " ".join(f"+{addon.removeprefix('tensorflow-')}" for addon in addons)
            rows.append(("*" if info.name == default else "", (info.name, "name"), *counts, source, (short, "dim")))
    echo(table(("", "target", "ops", "kernels", "from", "add-ons"), rows, right=(2, 3)))
    echo(
        [
            [],
            line(("* is the default. Choose with -t: 2.15, cpu-2.15, 2.15+text, a capture's name or its file.", "dim")),
        ]
    )
