"""Tell whether what a build read has changed."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path


def fingerprint(sources: Iterable[str | os.PathLike[str]]) -> list[bytes | None]:
    return [_digest(path) for path in sorted(map(Path, sources))]


def _digest(path: Path) -> bytes | None:
    """Of a file's content, or of the names in a folder that are not hidden. None if there is neither."""
    try:
        if path.is_dir():
            names = sorted(name for name in os.listdir(path) if not name.startswith((".", "__pycache__")))
            return hashlib.sha256(os.fsencode("/".join(names))).digest()
        return hashlib.sha256(path.read_bytes()).digest() if path.is_file() else None
    except OSError:
        return None
