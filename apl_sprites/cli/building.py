"""`apl-sprites build`."""

import gc
import json
from pathlib import Path
from typing import Annotated

import typer

from apl_sprites.cli.common import AssetsUrl, GameFile, asset_urls, protect, write_assets, write_whole
lazy from apl_sprites import compiler


def build(
    game: GameFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file to write.  [default: build/GAME.json beside the game]"),
    ] = None,
    assets_url: AssetsUrl = None,
    ir: Annotated[
        bool, typer.Option("--ir", help="Print the compiler's intermediate form, and write nothing.")
    ] = False,
) -> None:
    """Write the import file for Amazon's APL authoring tool."""
    gc.disable()  # The process is about to end, and imports alone would set off several collections.
    if ir:
        typer.echo(compiler.explain(game))
        return
    url = asset_urls(assets_url)
    bundle = compiler.build(game)
    output = output or game.parent / "build" / f"{game.stem}.json"
    protect(bundle.sources, output)
    notes = write_assets(bundle.assets.values(), output, assets_url)
    content = json.dumps(bundle.export(url)).encode()
    write_whole(output, content)
    typer.echo("\n".join([f"Wrote {output} ({len(content):,} bytes).", *notes]), err=not output.is_file())
