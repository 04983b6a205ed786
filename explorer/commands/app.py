import sys

import click

from ...registry import KexploreError
from ..options import device_option, target_options
from ..output import progress


@click.command("app")
@click.argument("model", required=False, type=click.Path(readable=False))
@target_options
@device_option(None)
def command(model: str | None, target_name: str | None, header: str | None, device: str | None) -> None:
    """Open the terminal app. `kexplore [MODEL]` does the same.

    \b
    Examples:
      kexplore
      kexplore saved_model/ -t 2.4 -d gpu
    """
    from ..app.session import Launch, Session

    session = Session.start(Launch(target_name, header, device, () if model is None else (model,)))
    read = None
    if model is not None:
        from ...registry.models import read_model

        with progress() as report:
            read = read_model(model, progress=report)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        instead = "`kexplore check MODEL` prints a report" if model else "`kexplore --help` lists commands that print"
        raise KexploreError(f"the app needs a terminal; {instead}, and `kexplore serve` runs it in a browser")
    from ..app.shell import run

    sys.exit(run(session, read))
