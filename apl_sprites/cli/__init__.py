"""The `apl-sprites` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import sys

import typer

from apl_sprites.cli import building, checking, deploying, previewing, recording, starting
from apl_sprites.errors import GameError

app = typer.Typer(
    help="Write a game in Python; get a fast APL document and an Alexa skill.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Importing rich would double the time that help takes.
)
for command in (
    starting.new,
    previewing.preview,
    building.build,
    checking.check,
    recording.record,
    deploying.package,
    deploying.deploy,
):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="apl-sprites")
    except GameError as error:
        sys.exit(str(error))
