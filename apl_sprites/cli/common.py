"""What the commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from apl_sprites.errors import GameError, Where

GameFile = Annotated[Path, typer.Argument(metavar="GAME.py", help="The file that makes `game`.", show_default=False)]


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
