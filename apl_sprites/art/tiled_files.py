"""Tiled's files, as pytiled-parser's objects.

The library trusts what it reads. So each file is loaded here, its sizes are checked before anything is inflated,
and the values that Tiled leaves out but the library needs are filled in. Then the library parses its parts.
"""

import base64
import re
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from pytiled_parser import Layer, Tileset
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as tmx_layer
from pytiled_parser.parsers.tmx import tiled_object as tmx_object
from pytiled_parser.parsers.tmx import tileset as tmx_tileset
from pytiled_parser.tiled_object import TiledObject

from apl_sprites.art.documents import LINE, parse_json, parse_xml
from apl_sprites.art.files import locate, read_text
from apl_sprites.art.limits import MAX_LAYER_PLACES, MAX_LAYERS, MAX_TILESETS, within
from apl_sprites.errors import BuildError, Where

Node = Any
"""An XML element, or a JSON object."""

SAVE_AGAIN = "Open it in Tiled, and save it again."
FORMAT_REMEDY = 'In Map Properties, set Tile Layer Format to "CSV" or "Base64 (zlib compressed)".'
LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")
SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
"""What marks an object as other than a rectangle or a tile."""
LAYER_DEFAULTS = {"name": "", "opacity": 1, "visible": 1, "offsetx": 0, "offsety": 0, "draworder": "topdown"}
OBJECT_DEFAULTS = {"id": 0, "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "name": "", "visible": 1}
TILESET_DEFAULTS = {"name": "", "tilecount": 0, "columns": 0, "margin": 0, "spacing": 0}


@dataclass(frozen=True)
class TilesetFile:
    """`where` is the file that its pictures' paths are relative to."""

    tileset: Tileset
    where: Where


@dataclass(frozen=True)
class ObjectSource:
    """Where an object is written, the properties that its template gives it, and its one of SHAPES, if any."""

    where: Where
    inherited: dict[str, Any]
    shape: str | None


@dataclass(frozen=True)
class ObjectTemplate:
    """`gid` is the number that its tile has in the map, or 0."""

    thing: TiledObject
    gid: int
    shape: str | None


@contextmanager
def blaming(where: Where) -> Iterator[None]:
    """A value of the wrong type or a missing one surfaces as one of Python's own errors. Report it as damage."""
    try:
        yield
    except KeyError as error:
        raise BuildError(where, f"This Tiled file lacks {error}", SAVE_AGAIN) from None
    except (ArithmeticError, AssertionError, AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
        raise BuildError(
            where, f"This Tiled file has a value that makes no sense: {error!s:.100}", SAVE_AGAIN
        ) from None


def _values(node: Node) -> dict[str, Any]:
    return node.attrib if isinstance(node, Element) else node


def _children(node: Node, tag: str, key: str) -> list[Node]:
    return node.findall(tag) if isinstance(node, Element) else node.get(key) or []


def _child(node: Node, name: str) -> Node | None:
    return node.find(name) if isinstance(node, Element) else node.get(name)


class TiledFiles:
    """A map and the files that it names. Objects' ids are indexes into `objects`."""

    def __init__(self, path: Path, where: Where) -> None:
        self.path, self.files = path, [path]
        self.objects: list[ObjectSource] = []
        self._tilesets: dict[Path, TilesetFile] = {}
        self._templates: dict[Path, ObjectTemplate] = {}
        self._layer_count = self._places = 0
        text = read_text(path, where)
        root = _parse(text, path)
        if (root.tag != "map") if isinstance(root, Element) else not (isinstance(root, dict) and "layers" in root):
            raise BuildError(where, f'"{path.name}" is not a Tiled map', "Name a map that Tiled saved as TMX or JSON.")
        self.header = _values(root)
        self.where = _where(root, path)
        self._object_lines = {} if isinstance(root, Element) else _object_lines(text)
        with blaming(self.where):
            if (orientation := self.header.get("orientation", "orthogonal")) != "orthogonal":
                cause = f"This map is {orientation!s:.20}, and only orthogonal maps are supported"
                raise BuildError(self.where, cause, 'In Map Properties, set Orientation to "Orthogonal".')
            self.tilesets: dict[int, TilesetFile] = {}
            for node in _children(root, "tileset", "tilesets"):
                self._add_tileset(int(_values(node)["firstgid"]), self._tileset(node, _where(node, path)))
            self.layers = [self._layer(node) for node in self._prepared_layers(root)]

    def _load(self, path: Path, where: Where) -> Node:
        self.files.append(path)
        return _parse(read_text(path, where), path)

    def _add_tileset(self, first: int, tileset: TilesetFile) -> None:
        self.tilesets[first] = tileset
        within(MAX_TILESETS, len(self.tilesets), self.where, "This map", "tilesets or more", "Remove unused ones.")

    def _tileset(self, node: Node, where: Where) -> TilesetFile:
        if "source" not in _values(node):
            return _parse_tileset(node, where)
        path = locate(_values(node)["source"], where)
        if path not in self._tilesets:
            root = self._load(path, where)
            self._tilesets[path] = _parse_tileset(root, _where(root, path))
        return self._tilesets[path]

    def _layer(self, node: Node) -> Layer:
        with blaming(_where(node, self.path)):
            return tmx_layer.parse(node, "utf-8") if isinstance(node, Element) else json_layer.parse(node, "utf-8")

    def _prepared_layers(self, parent: Node) -> list[Node]:
        """The parent's layers, made ready for the library. Image layers that have no picture yet are removed."""
        if isinstance(parent, Element):
            parent[:] = [node for node in parent if node.tag != "imagelayer" or _has_picture(node)]
            layers = [node for node in parent if node.tag in LAYER_TAGS]
        else:
            layers = [node for node in parent.get("layers", []) if node["type"] != "imagelayer" or node.get("image")]
            parent["layers"] = layers
        for layer in layers:
            self._layer_count += 1
            within(MAX_LAYERS, self._layer_count, self.where, "This map", "layers or more", "Merge some of them.")
            with blaming(where := _where(layer, self.path)):
                _fill(layer, LAYER_DEFAULTS)
                self._unpack_tiles(layer, where)
                for node in _children(layer, "object", "objects"):
                    self._prepare_object(node)
                self._prepared_layers(layer)
        return layers

    def _unpack_tiles(self, layer: Node, where: Where) -> None:
        """Check a tile layer's size, and leave its data as CSV or plain Base64."""
        is_xml = isinstance(layer, Element)
        if (layer.tag if is_xml else layer["type"]) not in ("layer", "tilelayer"):
            return
        subject = f'The layer "{_values(layer)["name"]}"'
        holder = layer.find("data") if is_xml else layer
        encoding, compression = _values(holder).get("encoding"), _values(holder).setdefault("compression", "")
        if compression not in ("", "zlib", "gzip", "zstd") or encoding not in (None, "csv", "base64"):
            cause = f"{subject} is stored as {compression or encoding!s:.20}, which is not read"
            raise BuildError(where, cause, FORMAT_REMEDY)
        if not is_xml and encoding != "base64":
            layer.pop("encoding", None)
        chunks = _children(holder, "chunk", "chunks")
        if not chunks and self.infinite:  # An empty layer of an infinite map has no data at all.
            _drop(layer, "data")
            return
        if not is_xml:
            layer.pop("data" if chunks else "chunks", None)
        for part in chunks or [holder]:
            size = _values(part if chunks else layer)
            width, height = int(size["width"]), int(size["height"])
            self._places += abs(width * height)
            remedy = "Use fewer layers, or split it into levels."
            within(MAX_LAYER_PLACES, self._places, where, "This map", "places or more in all its layers", remedy)
            if is_xml and encoding is None:
                part.text = ",".join(tile.get("gid", "0") for tile in part.findall("tile"))
            data = (part.text or "") if is_xml else part["data"]
            if encoding == "base64":
                data = _inflate(base64.b64decode(data), compression, 4 * abs(width * height))
                count, plain = len(data) / 4, base64.b64encode(data).decode()
                if is_xml:
                    part.text = plain
                else:
                    part["data"] = plain
            else:
                count = data.count(",") + 1 if isinstance(data, str) else len(data)
            if min(width, height) < 1 or count != width * height:
                raise BuildError(
                    where, f"{subject} does not hold the {width}×{height} tiles that it should", SAVE_AGAIN
                )
        _values(holder)["compression"] = ""
        if is_xml:
            holder.set("encoding", encoding or "csv")

    @property
    def infinite(self) -> bool:
        return self.header.get("infinite") in ("1", True)

    def _prepare_object(self, node: Node) -> None:
        own = _values(node)
        where = Where(str(self.path), int(own.get(LINE) or self._object_lines.get(str(own.get("id")), 0)))
        inherited: dict[str, Any] = {}
        with blaming(where):
            shape = _shape(node)
            if name := own.pop("template", None):
                template = self._template(locate(name, where), where)
                thing, shape = template.thing, shape or template.shape
                inherited = thing.properties
                given = {"name": thing.name, "type": thing.class_, "rotation": thing.rotation}
                given |= {"width": thing.size[0], "height": thing.size[1], "visible": int(thing.visible)}
                _fill(node, given | ({"gid": template.gid} if template.gid else {}))
            _fill(node, OBJECT_DEFAULTS)
        own["id"] = len(self.objects)
        self.objects.append(ObjectSource(where, inherited, shape))

    def _template(self, path: Path, where: Where) -> ObjectTemplate:
        if path not in self._templates:
            root = self._load(path, where)
            with blaming(here := _where(root, path)):
                node = _child(root, "object")
                _fill(node, OBJECT_DEFAULTS)
                _values(node).pop("template", None)
                parsed = (tmx_object if isinstance(node, Element) else json_object).parse(node, "utf-8")
                if gid := int(_values(node).get("gid", 0)):
                    reference = _child(root, "tileset")
                    gid += self._first_number(self._tileset(reference, here)) - int(_values(reference)["firstgid"])
                self._templates[path] = ObjectTemplate(parsed, gid, _shape(node))
        return self._templates[path]

    def _first_number(self, tileset: TilesetFile) -> int:
        for first, known in self.tilesets.items():
            if known is tileset:
                return first
        first = max(self.tilesets, default=1) + 2**20  # Past the end of any tileset that the map has.
        self._add_tileset(first, tileset)
        return first


def _parse(text: str, path: Path) -> Node:
    return parse_xml(text, path) if text.lstrip().startswith("<") else parse_json(text, path)


def _where(node: Node, path: Path) -> Where:
    return Where(str(path), int(node.attrib[LINE]) if isinstance(node, Element) else 0)


def _object_lines(text: str) -> dict[str, int]:
    """The line of each object's id in a JSON map. Layers and tiles have ids too, but no rotation or template."""
    lines, line, latest = {}, 1, ("", 0)
    for match in re.finditer(r'\n|"id"\s*:\s*([0-9]+)|"(rotation|template)"\s*:', text):
        line += match[0].count("\n")
        if match[1]:
            latest = (match[1], line)
        elif match[2]:
            lines[latest[0]] = latest[1]
    return lines


def _shape(thing: Node) -> str | None:
    return next((shape for shape in SHAPES if _child(thing, shape) not in (None, False)), None)


def _has_picture(layer: Element) -> bool:
    return any(image.get("source") for image in layer.findall("image"))


def _fill(node: Node, defaults: dict[str, Any]) -> None:
    for name, value in defaults.items():
        _values(node).setdefault(name, value)
    for entry in _children(node, "properties/property", "properties"):
        if not isinstance(entry, str):  # Old JSON files have a plain dict of properties.
            _mend_property(_values(entry))


def _mend_property(entry: dict[str, Any]) -> None:
    """Make a property read the same from both formats. The library also fails on a colour that is not set."""
    kind = entry.setdefault("type", "string")
    if kind == "color" and not entry.get("value"):
        entry["type"] = "string"
    elif kind == "object":
        entry["type"] = "int"
    elif kind == "float":
        entry["value"] = float(entry["value"])
    elif kind in ("class", "list"):  # In XML the library would take the white space before its parts for its value.
        entry["value"] = {}


def _parse_tileset(node: Node, where: Where) -> TilesetFile:
    with blaming(where):
        _fill(node, TILESET_DEFAULTS)
        is_xml = isinstance(node, Element)
        tiles = _children(node, "tile", "tiles")
        for tile in tiles.values() if isinstance(tiles, dict) else tiles:
            _fill(tile, {})
            _drop(tile, "objectgroup")
        for unused in ("wangsets", "transformations", "grid"):
            _drop(node, unused)
        for image in node.iter("image") if is_xml else []:
            _fill(image, {"width": 0, "height": 0})
        return TilesetFile((tmx_tileset if is_xml else json_tileset).parse(node, 1, "utf-8"), where)


def _drop(node: Node, name: str) -> None:
    """Remove a part that has no bearing on the game, and that the library would parse unchecked."""
    if isinstance(node, Element):
        node[:] = [part for part in node if part.tag != name]
    else:
        node.pop(name, None)


def _inflate(packed: bytes, compression: str, expected: int) -> bytes:
    """The bytes, or none if they are damaged. No more than one past `expected` is ever inflated."""
    if not compression:
        return packed
    window = zlib.MAX_WBITS + (16 if compression == "gzip" else 0)
    inflater = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(window)
    try:
        data = inflater.decompress(packed, expected + 1)
    except zlib.error, zstd.ZstdError:
        return b""
    return data if inflater.eof and not inflater.unused_data else b""
