import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print a script that completes commands, targets and op names.

    \b
    Examples:
      eval "$(kexplore completion bash)"
      kexplore completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(ctx.find_root().command, {}, "kexplore", "_KEXPLORE_COMPLETE").source())
