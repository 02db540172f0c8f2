"""The `apl-sprites` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import gc
import io
import sys

import typer

from apl_sprites.cli.building import build
from apl_sprites.cli.checking import check
from apl_sprites.cli.deploying import deploy, package
from apl_sprites.cli.exporting import export
from apl_sprites.cli.previewing import preview
from apl_sprites.cli.recording import record
from apl_sprites.cli.starting import new
from apl_sprites.errors import GameError

app = typer.Typer(
    help="Write a game in Python; get a fast APL document and an Alexa skill.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Importing rich would double the time that help takes.
)
for command in (new, preview, build, export, check, record, package, deploy):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As stderr does, for a name that its encoding lacks.
    try:
        app(prog_name="apl-sprites")
    except GameError as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # Or Python would spend a twentieth of a build on collecting garbage as it exits.
        gc.enable()
