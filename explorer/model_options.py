"""Arguments of the commands that read models."""

import click

tags_option = click.option(
    "--tags", metavar="TAG,...", help="The meta graph of a SavedModel to read. [default: the only one, else serve]"
)
