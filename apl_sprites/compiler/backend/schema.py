"""Checks a document against document.schema.json. A device would pass over most mistakes in silence."""

import json
from pathlib import Path

lazy import jsonschema

from apl_sprites.bundle.shapes import Json
from apl_sprites.errors import BuildError

SCHEMA_FILE = Path(__file__).with_name("document.schema.json")


def check(document: Json) -> None:
    schema = json.loads(SCHEMA_FILE.read_bytes())
    for kind, section in (("component", "layouts"), ("command", "commands")):
        known = schema["$defs"][kind]["properties"]
        for name, definition in document.get(section, {}).items():
            known["type"]["enum"].append(name)
            for parameter in definition.get("parameters", ()):
                known.setdefault(parameter, True)
    if error := next(jsonschema.Draft202012Validator(schema).iter_errors(document), None):
        cause = f"The compiler wrote a faulty document. At {error.json_path}: {error.message[:200]}."
        raise BuildError(None, cause, "This is a bug in apl-sprites. Please report it, with your game.")
