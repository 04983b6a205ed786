import click

from ..options import device_option, target_options
from ..output import echo
from ..text import line


@click.command("serve")
@click.argument("models", nargs=-1, type=click.Path(readable=False), metavar="[MODEL]...")
@target_options
@device_option(None)
@click.option("-p", "--port", type=click.IntRange(0, 65535), default=0, help="The port to use. [default: a free one]")
@click.option("--max-connections", type=click.IntRange(1), default=4, show_default=True, help="Pages open at once.")
def command(
    models: tuple[str, ...],
    target_name: str | None,
    header: str | None,
    device: str | None,
    port: int,
    max_connections: int,
) -> None:
    """Serve the app to a browser on this machine.

    The address holds a token that is new at each launch. The page can open only the files named here.

    \b
    Examples:
      kexplore serve
      kexplore serve saved_model/ --port 8000
    """
    from ...registry.models import read_model
    from ..app.session import Launch, Session
    from ..web.server import GuardedServer

    launch = Launch(target_name, header, device, models)
    # A bad argument is reported here, rather than in a page.
    Session.start(launch)
    for path in models:
        read_model(path)
    server = GuardedServer(launch, port, max_connections)
    echo([line(server.url)])
    echo([line(("Open this address in a browser. Ctrl-C stops the server.", "dim"))], err=True)
    server.run()
