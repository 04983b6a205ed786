"""The `kexplore` command: finds the subcommand and turns bad input into one message."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from ..registry import KexploreError
from ..registry.spelling import unknown
from .output import echo
from .text import line

# Command name, then its module where that differs.
_COMMANDS = ("app", "serve", "explain", "why", "check", "attrs", "header", "ops", "show", "kernels", "diff")
_COMMANDS += ("try", "run", "targets", "capture", "completion")
_MODULES = {"try": "try_op"}
_GROUP_OPTIONS = ("-h", "--help", "--version")


@contextmanager
def _one_message() -> Iterator[None]:
    """Ends the command with a message and an exit code in place of a traceback."""
    try:
        yield
        return
    except KexploreError as error:
        message, code = str(error), 2
    except MemoryError:
        message, code = "out of memory", 2
    except (KeyboardInterrupt, click.Abort):
        message, code = "interrupted", 130
    except OSError as error:
        # Nothing more can reach the output, and Python would try again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        message, code = f"{error.filename or 'cannot write the output'}: {error.strerror or error}", 2
    first, *rest = message.split("\n")
    echo([line(("error: ", "error"), first), *map(line, rest)], err=True)
    sys.exit(code)


class CommandLine(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return import_module(f".commands.{_MODULES.get(cmd_name, cmd_name)}", __package__).command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing or (args and args[0] in (*_COMMANDS, *_GROUP_OPTIONS)):
            return super().parse_args(ctx, args)
        if args and args[0].startswith("-"):
            # `kexplore -t 2.4 show MatMul` means `kexplore show -t 2.4 MatMul`.
            name = next((word for word in args if word in _COMMANDS), None)
            if name:
                args.remove(name)
                return super().parse_args(ctx, [name, *args])
        elif args and args[0].isalpha() and not os.path.exists(args[0]):
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, ["app", *args])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            raise unknown("command or model", args[0], _COMMANDS, "`kexplore --help` lists the commands")
        return super().resolve_command(ctx, args)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _one_message():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_message():
            return super().invoke(ctx)


@click.group(cls=CommandLine, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="kexplore", message="kexplore %(version)s")
def command_line() -> None:
    """Find out why a TensorFlow node has no kernel, and what fixes it. No TensorFlow needed.

    `kexplore [MODEL]` opens the terminal app.

    \b
    Examples:
      kexplore why Cholesky T=float16
      kexplore explain error.log
      kexplore check saved_model/ -t 2.4
    """
