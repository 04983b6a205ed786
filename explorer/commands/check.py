import shutil

import click

from ...registry import KexploreError, models
from ..model_options import tags_option
from ..options import device_option, json_option, target_options
from ..output import echo, echo_json, progress
from ..render.report import report_lines


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="MODEL...", type=click.Path(readable=False))
@target_options
@device_option()
@tags_option
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("-v", "--verbose", is_flag=True, help="Show minor warnings and long lists in full.")
@click.option("--markdown", is_flag=True, help="Print Markdown, for a bug report or a CI summary.")
@json_option
def command(
    paths: tuple[str, ...],
    target_name: str | None,
    header: str | None,
    device: str,
    tags: str | None,
    strict: bool,
    verbose: bool,
    markdown: bool,
    as_json: bool,
) -> None:
    """Check every node of a model against a build.

    MODEL is a SavedModel, GraphDef, MetaGraphDef, TFLite file or MXNet symbol, binary or text.
    Exits 1 if a model would fail to load or run.

    \b
    Examples:
      kexplore check saved_model/ -t 2.4
      kexplore check frozen.pb -d gpu
      kexplore check frozen.pb --header ops_to_register.h
    """
    if markdown and as_json:
        raise KexploreError("choose one of --markdown and --json")
    reports = []
    with progress() as step:
        for path in paths:
            model = models.read_model(path, tags, step)
            reports.append(models.check(model, models.target_for(model, target_name, header), device, step))
    if as_json:
        echo_json(models.reports_json(reports))
    elif markdown:
        click.echo("\n".join(report.to_markdown() for report in reports), nl=False)
    else:
        width = min(shutil.get_terminal_size((100, 0)).columns, 120)
        echo([spans for report in reports for spans in ([], *report_lines(report, width, verbose))][1:])
    if any(not report.ok or (strict and report.findings) for report in reports):
        click.get_current_context().exit(1)
