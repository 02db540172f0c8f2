"""Finding and reading a user's files, and naming the files that are made from them."""

import hashlib
import os
import re
from pathlib import Path

from apl_sprites.art.limits import MAX_DATA_BYTES, MAX_PATH_LENGTH, within
from apl_sprites.bundle import Asset
from apl_sprites.errors import BuildError, Where, did_you_mean


def locate(name: str | os.PathLike[str], where: Where) -> Path:
    """The file or folder that the file at `where` names."""
    within(MAX_PATH_LENGTH, len(os.fspath(name)), where, "This file name", "characters", "Give the name of a file.")
    path = Path(os.path.normpath(where.beside(os.fspath(name).replace("\\", "/"))))
    if os.path.exists(path):
        return path
    absent = path
    while not os.path.exists(absent.parent) and absent.parent != absent:
        absent = absent.parent
    readable = os.path.isdir(absent.parent) and os.access(absent.parent, os.R_OK)
    neighbours = sorted(os.listdir(absent.parent)) if readable else []
    remedy = f"{did_you_mean(absent.name, neighbours)} Paths are relative to the file that names them."
    raise BuildError(where, f'There is no file "{os.fspath(name)}"', remedy.strip())


def read_bytes(path: Path, where: Where, most: int) -> bytes:
    if not path.is_file():
        raise BuildError(where, f'"{path.name}" is not a file', "Name a file, with its extension.")
    try:
        within(most, path.stat().st_size, where, f'"{path.name}"', "bytes", "Use a smaller file.")
        return path.read_bytes()
    except OSError as error:
        cause = f'"{path.name}" cannot be read: {error.strerror}'
        raise BuildError(where, cause, "Check its permissions, and close any program that locks it.") from None


def read_text(path: Path, where: Where, most: int = MAX_DATA_BYTES) -> str:
    """The file's text, with a newline for each line ending."""
    content = read_bytes(path, where, most)
    try:
        return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        place = Where(str(path), content.count(b"\n", 0, error.start) + 1)
        remedy = 'Save it as UTF-8. A spreadsheet calls that "CSV UTF-8".'
        raise BuildError(place, "This file is not UTF-8 text", remedy) from None


def natural_order(name: str) -> list[str]:
    """A sort key that puts "run2" before "run10"."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(parts)]


def make_asset(source: str, suffix: str, content: bytes) -> Asset:
    """Devices cache by URL, so the name holds a hash. It is safe in a URL, in a shell and in APL."""
    stem = re.sub(r"[^a-z0-9]+", "-", Path(source).stem.lower())[:24].strip("-") or "art"
    return Asset(f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}", content, source)
