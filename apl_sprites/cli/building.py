"""`apl-sprites build`."""

import gc
import json
import re
from pathlib import Path
from typing import Annotated

import typer

from apl_sprites.cli.common import GameFile, protect, write_whole
from apl_sprites.errors import GameError
lazy from apl_sprites import compiler

FOLDER_URL = re.compile(r"https://[^/?#\s][^?#\s]*", re.IGNORECASE)


def build(
    game: GameFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file to write.  [default: build/GAME.json beside the game]"),
    ] = None,
    assets_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Link to art and sound under this URL, and write them to assets/ beside the output."
        ),
    ] = None,
    ir: Annotated[
        bool, typer.Option("--ir", help="Print the compiler's intermediate form, and write nothing.")
    ] = False,
) -> None:
    """Write the import file for Amazon's APL authoring tool."""
    gc.disable()  # The process is about to end, and imports alone would set off several collections.
    if ir:
        typer.echo(compiler.explain(game))
        return
    if assets_url is not None and not FOLDER_URL.fullmatch(assets_url):
        cause = f'--assets-url cannot be "{assets_url}": devices load only over HTTPS, and file names go at its end.'
        raise GameError(None, cause, "Give the URL of a folder, such as https://example.com/my-game.")
    bundle = compiler.build(game)
    output = output or game.parent / "build" / f"{game.stem}.json"
    protect(bundle.sources, output)
    if assets_url is None:
        export = bundle.export()
        note = (
            "Art and sound are embedded. Embedded art shows only on an APL 2024.3 runtime; for others use --assets-url."
        )
    else:
        folder, base = output.parent / "assets", assets_url.rstrip("/")
        export = bundle.export(lambda asset: f"{base}/{asset.name}")
        for asset in bundle.assets.values():
            write_whole(folder / asset.name, asset.content)
        note = f"Upload the files in {folder} to {base}/, and serve them with CORS headers."
    content = json.dumps(export).encode()
    write_whole(output, content)
    typer.echo(f"Wrote {output} ({len(content):,} bytes).", err=not output.is_file())
    if bundle.assets:
        typer.echo(note, err=not output.is_file())
