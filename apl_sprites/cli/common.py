"""What the commands share."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from apl_sprites.errors import GameError, Where
lazy from apl_sprites.bundle import Asset

GameFile = Annotated[Path, typer.Argument(metavar="GAME.py", help="The file that makes `game`.", show_default=False)]
AssetsUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="Link to art and sound under this URL, and write them to assets/ beside the output."
    ),
]
FOLDER_URL = re.compile(r"https://[^/?#\s][^?#\s]*", re.IGNORECASE)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns an OSError into a message that `path` cannot be written."""
    try:
        yield
    except OSError as error:
        remedy = "Choose another place, or make room or permission for this one."
        raise GameError(Where(os.path.abspath(path)), f"cannot be written: {error.strerror}", remedy) from None


def write_whole(path: Path, content: bytes) -> None:
    """Replaces a file atomically: a reader sees the old file or the new one, never a part."""
    with writing(path):
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device, such as /dev/stdout, must not be replaced.
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def protect(sources: list[str], output: Path) -> None:
    """Refuses an output path that would overwrite one of the game's files, or any Python code."""
    if output.resolve() in {Path(source).resolve() for source in sources}:
        raise GameError(Where(os.path.abspath(output)), "is one of the game's own files", "Give -o another name.")
    if output.suffix.lower() == ".py":
        raise GameError(Where(os.path.abspath(output)), "is a name for Python code", "Give -o another name.")


def asset_urls(assets_url: str | None) -> Callable[[Asset], str]:
    """Gives each asset's URL: in the folder that `--assets-url` names, or else one that embeds it."""
    if assets_url is None:
        return Asset.data_url
    if not FOLDER_URL.fullmatch(assets_url):
        cause = f'--assets-url cannot be "{assets_url}": devices load only over HTTPS, and file names go at its end.'
        raise GameError(None, cause, "Give the URL of a folder, such as https://example.com/my-game.")
    return lambda asset: f"{assets_url.rstrip('/')}/{asset.name}"


def write_assets(assets: Collection[Asset], output: Path, assets_url: str | None) -> list[str]:
    """Writes them beside the output, unless they are embedded. Gives the lines to tell the user."""
    if not assets:
        return []
    if assets_url is None:
        return [
            "Art and sound are embedded. Embedded art shows only on an APL 2024.3 runtime; for others use --assets-url."
        ]
    folder = output.parent / "assets"
    for asset in assets:
        write_whole(folder / asset.name, asset.content)
    return [f"Upload the files in {folder} to {assets_url.rstrip('/')}/, and serve them with CORS headers."]
