import os

import click

from ... import registry
from ...registry import KexploreError, models
from ...registry.headers.pairs import DEFAULT_OPS, read_ops_list
from ...registry.spelling import plural
from ..model_options import tags_option
from ..options import device_option, exit_on_error, json_option, target_options
from ..output import echo, echo_json, progress
from ..render.findings import findings_lines, remark
from ..text import Line, line

_PATH = click.Path(readable=False)


@click.command("header")
@click.argument("paths", nargs=-1, metavar="MODEL...", type=_PATH)
@target_options
@device_option()
@tags_option
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="Write the header here. [default: standard output]")
@click.option(
    "--default-ops",
    "--default_ops",
    default=DEFAULT_OPS,
    show_default=True,
    metavar="OP:CLASS,...",
    help="What to keep besides the models' needs; `all` keeps everything.",
)
@click.option(
    "--ops-list", multiple=True, type=_PATH, metavar="FILE", help="Also keep these: JSON of [op, class] pairs."
)
@click.option("--control-flow", is_flag=True, help="Also keep what a session turns If, Case and While into.")
@json_option
def command(
    paths: tuple[str, ...],
    target_name: str | None,
    header: str | None,
    device: str,
    tags: str | None,
    output: str | None,
    default_ops: str,
    ops_list: tuple[str, ...],
    control_flow: bool,
    as_json: bool,
) -> None:
    """Write the ops_to_register.h that trims a build down to what some models need.

    Class names differ between releases, so give -t the release that you will compile.
    If a node has no kernel there, nothing is written and the exit code is 1.

    \b
    Example:
      kexplore header saved_model/ frozen.pb -t 2.15 -o ops_to_register.h
    """
    if not paths and not ops_list and default_ops == DEFAULT_OPS:
        raise KexploreError("give at least one MODEL, or --ops-list FILE")
    output = None if output == "-" else output
    if output and os.path.isfile(output) and any(_overwrites(output, path) for path in (*paths, *ops_list)):
        raise KexploreError(f"{output} is one of the inputs; write the header to another file")
    target = registry.load(target_name, header)
    extra = [pair for path in ops_list for pair in read_ops_list(path)]
    with progress() as step:
        found = (models.read_model(path, tags, step) for path in paths)
        result = models.header_for(found, target, device, default_ops, extra, control_flow, step)
    if result.ok and output:
        result.write(output)
    if as_json:
        echo_json(result.to_json())
    else:
        if result.ok and not output:
            click.echo(result.text, nl=False)
        echo([*findings_lines(result.findings), *_closing(result, output)], err=True)
    exit_on_error(result.findings)


def _overwrites(output: str, path: str) -> bool:
    files = (path, os.path.join(path, "saved_model.pb"), os.path.join(path, "saved_model.pbtxt"))
    return any(os.path.exists(file) and os.path.samefile(file, output) for file in files)


def _closing(result: models.Header, output: str | None) -> list[Line]:
    if not result.ok:
        return [
            [],
            line(
                ("error", "error"), (f": no header written, since {result.target.name} cannot run every node", "bold")
            ),
            remark("help", "pick another release with -t, or name a custom op's class with --default-ops OP:CLASS"),
        ]
    kept = f"{plural(len(result.ops), 'op')} and {plural(len(result.kernel_classes), 'class name')}"
    done = f": {output} keeps {'everything' if result.pairs is None else kept} of {result.target.name}"
    return [line(("ok", "ok"), done)] * bool(output) + [remark("note", note) for note in result.notes]
