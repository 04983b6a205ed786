import click

from ...registry import KexploreError
from ..options import json_option
from ..output import echo, echo_json, progress
from ..text import line

_PATH = click.Path(readable=False)


@click.command("capture")
@click.option("--python", type=_PATH, help="The interpreter or environment. [default: the active environment]")
@click.option("--library", type=_PATH, metavar="FILE", help="Read a libtensorflow or libmxnet through its C API.")
@click.option("--import", "imports", multiple=True, metavar="MODULE", help="Import a module that registers ops.")
@click.option(
    "--op-library", "op_libraries", type=_PATH, multiple=True, metavar="FILE", help="Load custom ops or a plug-in."
)
@click.option("--name", help="Keep the capture as a target of this name. [default: local]")
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="Write it to a file instead.")
@click.option("--force", is_flag=True, help="Replace an earlier capture.")
@click.option(
    "--timeout", type=click.IntRange(1), default=300, show_default=True, metavar="SECONDS", help="For each step."
)
@json_option
def command(
    python: str | None,
    library: str | None,
    imports: tuple[str, ...],
    op_libraries: tuple[str, ...],
    name: str | None,
    output: str | None,
    force: bool,
    timeout: int,
    as_json: bool,
) -> None:
    """Snapshot your own build, custom ops included.

    The framework runs in a child process, and needs no kexplore beside it. `--import` and `--op-library` can be
    repeated.

    \b
    Examples:
      kexplore capture --python ~/train/.venv --import tensorflow_text --name train
      kexplore capture --library libtensorflow.so --op-library zero_out.so -o serving.kxs
    """
    import shlex

    from ...registry.capture import Destination, capture

    if name is not None and output is not None:
        raise KexploreError("give --name or -o, not both")
    place = (
        Destination.named("local" if name is None else name, force)
        if output is None
        else Destination.file(output, force)
    )
    with progress() as report:
        captured = capture(
            place.target,
            python=python,
            library=library,
            imports=imports,
            op_libraries=op_libraries,
            timeout=timeout,
            progress=report,
        )
        report(f"writing {place.path}")
        place.save(captured)
    if as_json:
        echo_json({"target": place.target, "path": place.path, **captured.to_json()})
        return
    echo(
        [
            line(("captured", "ok"), f" {captured.summary}"),
            line(("  --> ", "note"), place.path),
            *(line(("  note", "note"), f": {note}") for note in captured.notes),
            line(("  help", "help"), f": use it as a target, as in `kexplore ops -t {shlex.quote(place.target)}`"),
        ]
    )
