"""`apl-sprites package` and `apl-sprites deploy`."""

from pathlib import Path
from typing import Annotated

import typer

from apl_sprites.cli.common import GameFile, write_whole, writing
from apl_sprites.errors import listed
lazy from apl_sprites import compiler
lazy from apl_sprites.bundle import Asset, Bundle
lazy from apl_sprites.deploy import project
lazy from apl_sprites.deploy.cloud import Account
lazy from apl_sprites.voice.lines import lines_of

Folder = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR", help="The project's folder.  [default: GAME-skill beside the game]"),
]


def package(game: GameFile, output: Folder = None) -> None:
    """Write an ASK CLI project: the manifest, the voice models, the Lambda, the art and the stack."""
    _package(game, output, "default")


def deploy(
    game: GameFile,
    output: Folder = None,
    profile: Annotated[str | None, typer.Option(help="The ASK CLI profile to deploy with.")] = None,
    skip_checks: Annotated[
        bool, typer.Option("--skip-checks", help="Do not check the AWS user's permissions or Block Public Access.")
    ] = False,
) -> None:
    """Package the game, check the AWS account, run `ask deploy` and upload the art."""
    account = Account(profile, write_whole)
    bundle, folder, hosted = _package(game, output, account.profile)
    account.deploy(folder, hosted, typer.echo, check=not skip_checks)
    typer.echo(f"Deployed. Say: {lines_of(bundle.skill, bundle.skill['locales'][0])['open']}")


def _package(game: Path, output: Path | None, profile: str) -> tuple[Bundle, Path, list[Asset]]:
    bundle = compiler.build(game)
    folder = output or game.with_name(f"{game.stem}-skill")
    with writing(folder):
        packaged = project.package(bundle, folder, write_whole, profile)
    typer.echo(f"Packaged {game} in {folder}.")
    if packaged.data_files:
        names = [file.relative_to(Path(bundle.file).parent) for file in packaged.data_files]
        typer.echo(f"Data files for server.py: {listed(names)}.")
    for edit in packaged.kept:
        typer.echo(f"Kept your edit to {edit}. The generated one has changed too: delete yours to get it.")
    return bundle, folder, packaged.hosted
