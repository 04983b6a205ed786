from typing import Any

import click

from ... import registry
from ...registry import KexploreError
from ...registry.limits import GRAPH_STEPS
from ...registry.spelling import listing, shorten
from ..model_options import tags_option
from ..options import device_option, exit_on_error, json_option, target_options
from ..output import echo, echo_json, progress
from ..render.findings import findings_lines
from ..text import line
from ..wrapper_flags import wrapped, wrapper_options


def _feeds(graph: Any, words: tuple[str, ...]) -> dict[str, Any]:
    from ...kernels.literals import parse_tensor

    feeds = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals or not (name := name.strip()):
            raise KexploreError(f"--feed takes NAME=VALUE, such as x=[1,2] or x=@file.npy, not `{shorten(word)}`")
        if name in feeds:
            raise KexploreError(f"`{shorten(name)}` is fed twice")
        dtype = graph.feed_dtype(name)
        try:
            feeds[name] = parse_tensor(text, dtype, seed=name)
        except KexploreError as error:
            raise KexploreError(f"feed `{shorten(name)}`: {error}") from None
    return feeds


@click.command("run")
@click.argument("path", metavar="MODEL", type=click.Path(readable=False))
@click.option("--feed", "feeds", multiple=True, metavar="NAME=VALUE", help="Give a tensor its value. Repeatable.")
@click.option("--fetch", "fetches", multiple=True, metavar="NAME", help="A tensor to compute. Repeatable.")
@click.option("-o", "--output", metavar="FILE", help="Save the arrays in an .npz file, under the fetch names.")
@click.option(
    "--max-steps",
    type=click.IntRange(min=0),
    default=GRAPH_STEPS,
    metavar="N",
    help=f"Stop after N nodes have run; 0 for no limit. [default: {GRAPH_STEPS:,}]",
)
@wrapper_options
@target_options
@device_option()
@tags_option
@json_option
def command(
    path: str,
    feeds: tuple[str, ...],
    fetches: tuple[str, ...],
    output: str | None,
    max_steps: int,
    trace: bool,
    timing: bool,
    check_finite: bool,
    target_name: str | None,
    header: str | None,
    device: str,
    tags: str | None,
    as_json: bool,
) -> None:
    """Run a frozen graph on the NumPy kernels.

    NAME is a node, a tensor such as split:1, or a key of a SavedModel's signature. VALUE is [[1,2],[3,4]],
    float32[2,3] for seeded random values, or @file.npy. With -t, --header or -d, the run fails where that build would.

    \b
    Examples:
      kexplore run frozen.pb --feed x=@image.npy --fetch logits -o out.npz
      kexplore run frozen.pb --feed x=float32[1,4] --fetch logits --header ops_to_register.h
    """
    from ...kernels import Operation, numpy_target
    from ...kernels.graph import BuildFails, Graph
    from ...kernels.npy import save_arrays
    from ...kernels.summary import tensor_json
    from ...registry.devices import CPU
    from ...registry.models import read_model
    from ..render.tensors import tensor_lines

    fetches = tuple(name for word in fetches for name in word.split(",") if name)  # no node's name has a comma
    imitating = target_name is not None or header is not None or device.upper() != CPU
    target = registry.load(target_name, header) if imitating else numpy_target()
    with progress() as step:
        model = read_model(path, tags, step)
    with wrapped(Operation(target=target, device=device), trace, timing, check_finite, as_json) as (operation, report):
        graph = Graph(model, operation)
        if not fetches:
            ends = listing((f"`{shorten(name)}`" for name in graph.ends()), most=10)
            raise KexploreError(
                "say what to compute with --fetch NAME" + (f"; this graph ends in {ends}" if ends else "")
            )
        arrays, findings = {}, ()
        try:
            with progress() as step:
                values = _feeds(graph, feeds)
                arrays = graph.run(values, fetches, max_steps=max_steps or None, progress=None if trace else step)
        except BuildFails as error:
            findings = error.findings
        if output and not findings:
            save_arrays(output, arrays)
        if not as_json:
            lines = findings_lines(findings, f"{path} on {target.name}")
            for name in () if findings else dict.fromkeys(fetches):
                ran = [line((name, "name"), ("  ran, and gives no array", "dim"))]
                lines += tensor_lines(name, arrays[name], "") if name in arrays else ran
            echo(lines + ([line((f"saved in {output}", "dim"))] if output and not findings else []))
    if as_json:
        outputs = {name: tensor_json(array) for name, array in arrays.items()}
        found = [finding.to_json() for finding in findings]
        echo_json({"target": target.name, "model": path, "outputs": outputs, "findings": found, **report})
    exit_on_error(findings)
