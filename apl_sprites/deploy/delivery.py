"""Makes a game fit in a response, by moving its bulk into an APL package that is hosted beside the art."""

import hashlib
import json
from typing import NamedTuple

from apl_sprites.alexa.answers import LINE_BYTES, WRAPPING_BYTES
from apl_sprites.alexa.program import HOST
from apl_sprites.bundle import Asset, Bundle, datasources, wire
from apl_sprites.bundle.shapes import Json
from apl_sprites.errors import BuildError, Where
from apl_sprites.limits import RESPONSE_BYTES

WRAPPER = "packaged-game"  # No class can have this name.
LONGEST_ADDRESS = "https://" + "x" * 100
ORIGIN_BYTES = 13  # a digest of each saved field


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
    if _response_bytes(bundle, document, {}) > RESPONSE_BYTES:
        document, package = split(bundle, with_assets=True)
    size = _response_bytes(bundle, document, {})
    if size > RESPONSE_BYTES:
        cause = f"a launch takes {size} bytes even with the game in a package, and the limit is {RESPONSE_BYTES}"
        raise BuildError(Where(bundle.file), cause, "Save fewer fields: a list, a dict or an object counts as one.")
    return Delivery(document, {}, package, size, whole)


def split(bundle: Bundle, with_assets: bool = False) -> tuple[Json, Asset]:
    """A small document, whose import names the package's file, and that package.

    The tables become the default of a layout's parameter, which the engine takes for a constant, as it does a data
    source. In `bind` they would be tracked as changeable. `with_assets` moves the list of the assets' names too.
    """
    document = dict(bundle.document)
    main = document["mainTemplate"]
    moved: Json = {key: document.pop(key) for key in ("layouts", "commands", "graphics", "styles") if key in document}
    content = {key: value for key, value in main.items() if key != "parameters"}
    defaults: Json = {"T": bundle.tables}
    if with_assets:
        urls = (f"{wire.literal(key)}:{HOST}.url+{wire.literal(asset.name)}" for key, asset in bundle.assets.items())
        defaults["assets"] = f"${{{{{','.join(urls)}}}}}"
    wrapper = {"parameters": [{"name": name, "default": value} for name, value in defaults.items()], **content}
    package: Json = {"type": "APL", "version": document["version"], **moved}
    package["layouts"] = moved.get("layouts", {}) | {WRAPPER: wrapper}
    text = json.dumps(package, separators=(",", ":")).encode()
    name = f"game-{hashlib.sha256(text).hexdigest()[:16]}"
    document["import"] = [{"name": name, "version": "1.0.0", "source": f"{name}.json"}]
    parameters = [name for name in main["parameters"] if name not in defaults] + [HOST] * with_assets
    document["mainTemplate"] = {"parameters": parameters, "item": {"type": WRAPPER}}
    return document, Asset(f"{name}.json", text, bundle.file)


def _response_bytes(bundle: Bundle, document: Json, tables: Json) -> int:
    is_hosted = HOST in document["mainTemplate"]["parameters"]
    urls = {} if is_hosted else {key: f"{LONGEST_ADDRESS}/{asset.name}" for key, asset in bundle.assets.items()}
    saved = bundle.skill["saved"]
    save = min(wire.largest_save(saved), wire.MAX_INLINE_BYTES) + ORIGIN_BYTES * len(saved)
    return wire.size([document, datasources(tables, urls)]) + save + LINE_BYTES + WRAPPING_BYTES
