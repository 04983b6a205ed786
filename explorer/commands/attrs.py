import click

from ...registry import models
from ..model_options import tags_option
from ..options import json_option, target_options
from ..output import echo, echo_json, progress
from ..render.nodes import node_lines


@click.command("attrs")
@click.argument("path", metavar="MODEL", type=click.Path(readable=False))
@click.argument("node")
@target_options
@tags_option
@json_option
def command(path: str, node: str, target_name: str | None, header: str | None, tags: str | None, as_json: bool) -> None:
    """Show a node's attrs, with their metadata and a preview of each tensor.

    A node in a function is NAME@FUNCTION, or just NAME if no other has it.

    \b
    Example:
      kexplore attrs frozen.pb dense/MatMul
    """
    with progress() as step:
        model = models.read_model(path, tags, step)
        view = models.inspect_node(model, model.find(node), models.target_for(model, target_name, header))
    if as_json:
        echo_json(view.to_json())
    else:
        echo(node_lines(view))
