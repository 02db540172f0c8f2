"""Other packers' descriptions of a sheet, put in the shape of Aseprite's and TexturePacker's JSON."""

from pathlib import Path
from typing import Any

from apl_sprites.art.documents import LINE, parse_xml
from apl_sprites.errors import BuildError, Where

Json = dict[str, Any]
GENERIC = {"w": "width", "h": "height", "oX": "frameX", "oY": "frameY", "oW": "frameWidth", "oH": "frameHeight"}


def from_xml(text: str, path: Path) -> Json:
    """A Starling (or Sparrow) atlas, or TexturePacker's generic one."""
    root = parse_xml(text, path)
    if root.tag != "TextureAtlas":
        remedy = "Name an XML file whose root is <TextureAtlas>, or a JSON export."
        raise BuildError(Where(str(path)), "This is not a sheet's atlas", remedy)
    frames = []
    for element in root:
        given = _as_starling(element.attrib) if element.tag == "sprite" else element.attrib
        try:
            frames.append(_frame(given))
        except KeyError, ValueError, OverflowError:
            cause = "This frame needs numbers for its x, y, width and height"
            raise BuildError(
                Where(str(path), int(given[LINE])), cause, 'Export it as "Sparrow / Starling", or as JSON.'
            ) from None
    return {"frames": frames, "meta": {"image": root.get("imagePath", "")}}


def _as_starling(given: dict[str, str]) -> dict[str, str]:
    renamed = {GENERIC.get(name, name): value for name, value in given.items()}
    offsets = {name: f"-{renamed[name]}" for name in ("frameX", "frameY") if name in renamed}
    return renamed | offsets | {"rotated": "true" if given.get("r") == "y" else "false"}


def _frame(given: dict[str, str]) -> Json:
    def number(name: str, default: int | None = None) -> int:
        return round(float(given[name] if default is None else given.get(name, default)))

    rotated = given.get("rotated") == "true"
    width, height = number("width"), number("height")
    size = {"w": height, "h": width} if rotated else {"w": width, "h": height}  # XML gives the size as packed.
    return {
        "frame": {"x": number("x"), "y": number("y")} | size,
        "rotated": rotated,
        "spriteSourceSize": {"x": -number("frameX", 0), "y": -number("frameY", 0)} | size,
        "sourceSize": {"w": number("frameWidth", 0) or size["w"], "h": number("frameHeight", 0) or size["h"]},
    }


def pages_of(export: Any) -> list[Any]:
    """An export for each picture. TexturePacker's layout for Phaser 3 lists them under "textures"."""
    match export:
        case {"textures": [*textures]} if textures and all(isinstance(each, dict) for each in textures):
            return [{"frames": texture.pop("frames", None), "meta": texture} for texture in textures]
    return [export]
