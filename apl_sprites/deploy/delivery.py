"""Makes a game fit in a response, by moving its bulk into an APL package that is hosted beside the art."""

import hashlib
import json
from typing import NamedTuple

from apl_sprites.alexa.saves import MOST_SAVE_BYTES
from apl_sprites.bundle import Asset, Bundle, datasources
from apl_sprites.bundle.shapes import Json, Shape
from apl_sprites.errors import BuildError, Where
from apl_sprites.limits import DEFAULT_CAPACITY, MOST_TEXT_LENGTH, RESPONSE_BYTES

WRAPPER = "packaged-game"  # No class can have this name.
LONGEST_ADDRESS = "https://" + "x" * 100
ENVELOPE_BYTES = 4_000  # the speech, the token, and a command that follows the document
LONGEST_NUMBER = len("-1.2345678901234567e+100")


class Delivery(NamedTuple):
    """The sizes are those of a launch's response with the largest save: as delivered, and with no package."""

    document: Json
    tables: Json
    package: Asset | None
    response_bytes: int
    whole_bytes: int


def deliver(bundle: Bundle) -> Delivery:
    whole = _response_bytes(bundle, bundle.document, bundle.tables)
    if whole <= RESPONSE_BYTES:
        return Delivery(bundle.document, bundle.tables, None, whole, whole)
    document, package = split(bundle)
    size = _response_bytes(bundle, document, {})
    if size > RESPONSE_BYTES:
        cause = f"a launch takes {size} bytes even with the game in a package, and the limit is {RESPONSE_BYTES}"
        remedy = f"Use fewer than these {len(bundle.assets)} pictures and sounds, or save less."
        raise BuildError(Where(bundle.file), cause, remedy)
    return Delivery(document, {}, package, size, whole)


def split(bundle: Bundle) -> tuple[Json, Asset]:
    """A small document, whose import names the package's file, and that package.

    The tables become the default of a layout's parameter, which the engine takes for a constant, as it does a data
    source. In `bind` they would be tracked as changeable.
    """
    document = dict(bundle.document)
    main = document["mainTemplate"]
    moved: Json = {key: document.pop(key) for key in ("layouts", "commands", "graphics", "styles") if key in document}
    content = {key: value for key, value in main.items() if key != "parameters"}
    wrapper = {"parameters": [{"name": "T", "default": bundle.tables}], **content}
    package: Json = {"type": "APL", "version": document["version"], **moved}
    package["layouts"] = moved.get("layouts", {}) | {WRAPPER: wrapper}
    text = json.dumps(package, separators=(",", ":")).encode()
    name = f"game-{hashlib.sha256(text).hexdigest()[:16]}"
    document["import"] = [{"name": name, "version": "1.0.0", "source": f"{name}.json"}]
    document["mainTemplate"] = {"parameters": [p for p in main["parameters"] if p != "T"], "item": {"type": WRAPPER}}
    return document, Asset(f"{name}.json", text, bundle.file)


def _response_bytes(bundle: Bundle, document: Json, tables: Json) -> int:
    urls = {key: f"{LONGEST_ADDRESS}/{asset.name}" for key, asset in bundle.assets.items()}
    save = sum(len(json.dumps(name)) + _most_bytes(shape) + 4 for name, shape in bundle.skill["saved"].items())
    return len(json.dumps([document, datasources(tables, urls)])) + min(save, MOST_SAVE_BYTES) + ENVELOPE_BYTES


def _most_bytes(shape: Shape) -> int:
    match shape["kind"]:
        case "str":
            return MOST_TEXT_LENGTH * len(json.dumps("🐇"))
        case "tuple":
            return 4 + sum(_most_bytes(item) + 2 for item in shape["items"])
        case "list":
            return 4 + shape.get("capacity", DEFAULT_CAPACITY) * (_most_bytes(shape["item"]) + 2)
        case "grid":
            return 4 + shape["columns"] * shape["rows"] * (_most_bytes(shape["item"]) + 2)
        case "bool" | "none":
            return len("false")
    return LONGEST_NUMBER
