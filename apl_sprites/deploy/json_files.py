"""Reads and formats a project's JSON files."""

import json
from pathlib import Path

from apl_sprites.bundle.shapes import Json
from apl_sprites.errors import GameError, Where


def read_json(path: Path, remedy: str) -> Json:
    """The object in a file, or an empty one if there is no file."""
    try:
        value = json.loads(path.read_bytes())
    except FileNotFoundError, NotADirectoryError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or getattr(error, "strerror", None) or error
        raise GameError(Where(str(path), getattr(error, "lineno", 0)), f"cannot be read: {cause}", remedy) from None
    if not isinstance(value, dict):
        raise GameError(Where(str(path)), "holds no JSON object", remedy)
    return value


def json_bytes(document: Json) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()
