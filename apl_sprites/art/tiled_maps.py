"""A Tiled map's layers and objects as a `Level`."""

import math
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PIL.Image import Image
from pytiled_parser import Color, ImageLayer, Layer, LayerGroup, ObjectLayer, TileLayer
from pytiled_parser.tiled_object import Rectangle, TiledObject
from pytiled_parser.util import parse_color

from apl_sprites.api.declaration import Pair
from apl_sprites.api.maps import TileMap
from apl_sprites.art.flips import NUMBER_BITS
from apl_sprites.art.legends import Entry, Legend
from apl_sprites.art.level import NOTHING, Draft, Level, Meaning, Placement, Plane, Scenery, Stamp
from apl_sprites.art.limits import MOST_LAYER_PLACES, within
from apl_sprites.art.tiled_files import TiledFiles, blaming
from apl_sprites.art.tiled_tiles import FLAGS, UNTINTED, Look, Tiles, Tint, meaning_of, number, settings
from apl_sprites.errors import BuildError, Where

ALIGNMENTS = {
    f"{vertical}{horizontal}" or "center": (across, down)
    for vertical, down in (("top", 0), ("", 0.5), ("bottom", 1))
    for horizontal, across in (("left", 0), ("", 0.5), ("right", 1))
}
"""Which point of a tile object its position names, as fractions of its size."""


class Style(NamedTuple):
    """What a layer has of its own and from the groups around it."""

    offset: Pair = (0, 0)
    parallax: Pair = (1, 1)
    tint: Tint = UNTINTED
    visible: bool = True
    settings: dict[str, Any] = {}

    def of(self, layer: Layer, where: Where) -> "Style":
        red, green, blue, alpha = (min(1, max(0, part / 255)) for part in layer.tint_color or (255,) * 4)
        opacity = alpha * min(1, max(0, number(layer.opacity)))
        factor_x, factor_y = (max(0, number(factor)) for factor in layer.parallax_factor)
        return Style(
            (self.offset[0] + number(layer.offset[0]), self.offset[1] + number(layer.offset[1])),
            (self.parallax[0] * factor_x, self.parallax[1] * factor_y),
            (self.tint[0] * red, self.tint[1] * green, self.tint[2] * blue, self.tint[3] * opacity),
            self.visible and bool(layer.visible),
            self.settings | settings(layer.properties, where),
        )

    @property
    def counts(self) -> bool:
        """Whether the layer is part of play. A hidden one is, if it says that it is solid, one-way or of a kind."""
        return self.parallax == (1, 1) and (self.visible or meaning_of(self.settings) != NOTHING)


def read_tiled(tilemap: TileMap, path: Path, sprites: Collection[str] | None) -> Level:
    if tilemap.tiles is not None or tilemap.empty is not None:
        raise BuildError(tilemap.where, "A Tiled map names its own tiles", "Leave out tiles= and empty=.")
    tiled = TiledFiles(path, tilemap.where)
    with blaming(tiled.where):
        return _Reader(tilemap, tiled, sprites).level()


def _flattened(layers: Iterable[Layer], around: Style, where: Where) -> Iterator[tuple[Layer, Style]]:
    for layer in layers:
        if isinstance(layer, LayerGroup):
            yield from _flattened(layer.layers or [], around.of(layer, where), where)
        else:
            yield layer, around.of(layer, where)


def _tiles_of(layer: Layer) -> Iterator[tuple[int, int, int]]:
    """The column, row and gid of each tile."""
    if isinstance(layer, TileLayer):
        parts = [(chunk.coordinates, chunk.data) for chunk in layer.chunks or []]
        for (left, top), rows in parts or [(layer.coordinates, layer.data or [])]:
            for y, row in enumerate(rows, int(number(top))):
                yield from ((x, y, gid) for x, gid in enumerate(row, int(number(left))) if gid)


def _css(colour: Color) -> str:
    return "#" + bytes(colour).hex().removesuffix("ff")


class _Reader:
    def __init__(self, tilemap: TileMap, tiled: TiledFiles, sprites: Collection[str] | None) -> None:
        self.tiled, self.sprites = tiled, sprites
        self.tiles, self.legend = Tiles(tiled), Legend(tilemap)
        header = tiled.header
        self.pixels = width, height = int(number(header["tilewidth"])), int(number(header["tileheight"]))
        self.layers = list(_flattened(tiled.layers, Style(), tiled.where))
        left, top, right, bottom = self._extent()
        if min(width, height, right - left, bottom - top) < 1:
            raise BuildError(tiled.where, "This map or its tiles have no size", "Set both in Tiled's Map Properties.")
        self.corner = (left * width, top * height)
        origin_x, origin_y = (number(header.get(f"parallaxorigin{axis}", 0)) for axis in "xy")
        origin = (origin_x - self.corner[0], origin_y - self.corner[1])
        scenery = Scenery([], self.pixels, tiled.path.name, tiled.where, parallax_origin=origin)
        size = tilemap.size or self.pixels
        self.draft = Draft(right - left, bottom - top, (size[0], size[1]), scenery)
        self.covered = 0

    def _extent(self) -> tuple[int, int, int, int]:
        """An infinite map reaches from Tiled's origin, or from its first tile if that is before it, to its last."""
        places = [tile for layer, _ in self.layers for tile in _tiles_of(layer)] if self.tiled.infinite else []
        if not places:
            return 0, 0, int(number(self.tiled.header["width"])), int(number(self.tiled.header["height"]))
        columns, rows, _ = zip(*places, strict=True)
        return min(0, *columns), min(0, *rows), max(columns) + 1, max(rows) + 1

    def level(self) -> Level:
        self._declare_kinds()
        for layer, style in self.layers:
            style = style._replace(offset=(style.offset[0] - self.corner[0], style.offset[1] - self.corner[1]))
            stamps: list[Stamp] = []
            repeat = (False, False)
            if isinstance(layer, TileLayer) and (style.visible or style.counts):
                stamps = list(self._tile_layer(layer, style))
            elif isinstance(layer, ObjectLayer):
                stamps = list(self._object_layer(layer, style))
            elif isinstance(layer, ImageLayer) and style.visible:
                picture = self.tiles.file(layer.image, layer.transparent_color, self.tiled.where)
                stamps = [Stamp(self.tiles.styled(picture, Look(style.tint)), *map(round, style.offset))]
                repeat = (bool(layer.repeat_x), bool(layer.repeat_y))
            self.draft.scenery.planes.append(Plane(stamps, style.parallax, style.settings.get("front", False), repeat))
        colour = self.tiled.header.get("backgroundcolor")
        return self.draft.finish(list(dict.fromkeys(self.tiled.files)), _css(parse_color(colour)) if colour else None)

    def _declare_kinds(self) -> None:
        numbered = [int(key) + 1 for key in self.legend.entries if key.isdecimal()]
        names = set(self.legend.entries)
        for gid in [*numbered, *self.tiles.described()]:
            entry = self._entry(gid, {})
            names |= {entry.meaning.kind, self.tiles.class_and_properties(gid)[0]}
            if entry.meaning.kind and entry.sprite is None:
                picture = self._picture(gid, entry, UNTINTED)
                self.draft.declare(entry.meaning, picture if picture.size == self.pixels else None)
        self.legend.check_names(names | {style.settings.get("kind", "") for _, style in self.layers})

    def _entry(self, gid: int, layer_settings: dict[str, Any]) -> Entry:
        """What a tile means. A layer's kind is for tiles that have none; its "solid: false" makes it all scenery."""
        name, properties = self.tiles.class_and_properties(gid)
        own = ({"kind": name} if name else {}) | settings(properties, self.tiles.find(gid)[0].where)
        meaning = meaning_of(layer_settings | own)
        entry = self.legend.look_up(str((gid & NUMBER_BITS) - 1), name, meaning.kind, own=meaning)
        if layer_settings.get("solid") is False and not layer_settings.get("one_way"):
            return entry._replace(meaning=entry.meaning._replace(solid=False, one_way=False))
        return entry

    def _picture(self, gid: int, entry: Entry, tint: Tint) -> Image:
        if entry.cell is not None:
            gid = (gid & ~NUMBER_BITS) | (entry.cell + 1)
        picture = self.tiles.picture(gid, Look(tint))
        tileset = self.tiles.find(gid)[0].tileset
        if tileset.tile_render_size != "grid":
            return picture
        width, height = self.pixels
        if tileset.fill_mode == "preserve-aspect-fit":
            fit = min(width / picture.width, height / picture.height)
            size = (max(1, round(picture.width * fit)), max(1, round(picture.height * fit)))
            left, top = (size[0] - width) // 2, (size[1] - height) // 2
            return self.tiles.picture(gid, Look(tint, size)).crop((left, top, left + width, top + height))
        return self.tiles.picture(gid, Look(tint, self.pixels))

    def _tile_layer(self, layer: TileLayer, style: Style) -> Iterator[Stamp]:
        width, height = self.pixels
        left, top = map(round, style.offset)
        columns_off, rows_off = round(left / width), round(top / height)
        order = str(self.tiled.header.get("renderorder", ""))
        across, down = -1 if order.startswith("left") else 1, -1 if order.endswith("up") else 1
        known: dict[int, tuple[Entry, Image | None, tuple[int, int]]] = {}
        counts = style.counts
        for column, row, gid in sorted(_tiles_of(layer), key=lambda tile: (tile[1] * down, tile[0] * across)):
            if gid not in known:
                entry = self._entry(gid, style.settings)
                drawn = style.visible and entry.sprite is None
                known[gid] = entry, self._picture(gid, entry, style.tint) if drawn else None, self.tiles.offset(gid)
            entry, picture, (shift_x, shift_y) = known[gid]
            if entry.sprite is not None:
                self.draft.place(entry.sprite, column + columns_off, row + rows_off, self.tiled.where)
                continue
            if counts:
                self.draft.mark(column + columns_off, row + rows_off, entry.meaning, picture)
            if picture is None:
                continue
            if not (counts and entry.meaning.changeable):
                # A tile that is larger than the grid stands on its place's bottom left corner.
                yield Stamp(
                    picture, left + column * width + shift_x, top + (row + 1) * height - picture.height + shift_y
                )
            elif picture.size != self.pixels:
                cause = f'A changeable tile in the layer "{layer.name}" is not the size of the map\'s tiles'
                raise BuildError(self.tiled.where, cause, f"Make it {width}×{height} pixels, or make it a sprite.")

    def _object_layer(self, layer: ObjectLayer, style: Style) -> Iterator[Stamp]:
        drawn: list[tuple[float, Stamp]] = []
        for thing in layer.tiled_objects:
            with blaming(self.tiled.objects[thing.id].where):
                if stamp := self._object(thing, style):
                    drawn.append((number(thing.coordinates[1]), stamp))
        if layer.draw_order != "index":
            drawn.sort(key=lambda pair: pair[0])
        return (stamp for _, stamp in drawn)

    def _object(self, thing: TiledObject, style: Style) -> Stamp | None:
        """An object is a sprite, an area of walls, a piece of scenery, or only a note."""
        source, gid = self.tiled.objects[thing.id], getattr(thing, "gid", 0)
        tile_class, tile_properties = self.tiles.class_and_properties(gid) if gid else ("", {})
        properties = tile_properties | source.inherited | thing.properties
        box = self._box(thing, gid, style)
        if isinstance(thing, Rectangle) and not self._is_sprite(thing.class_ or thing.name, bool(thing.class_)):
            meaning = meaning_of(style.settings | settings(properties, source.where))
            if meaning != NOTHING:
                self._cover(box, meaning, source.where)
                return None
        if not (style.visible and thing.visible):
            return None
        if thing.class_:
            names = [str(thing.class_)]
        else:
            names = [
                name for name in (str(thing.name), tile_class, str((gid & NUMBER_BITS) - 1) if gid else "") if name
            ]
        chosen = next((name for name in names if self._is_sprite(name, False)), None)
        name = chosen or str(thing.class_ or tile_class or thing.name)
        if name:
            sprite = self.legend.look_up(name).sprite
            unit_x, unit_y = (self.draft.tile[axis] / self.pixels[axis] for axis in (0, 1))
            area = (box[0] * unit_x, box[1] * unit_y, box[2] * unit_x, box[3] * unit_y)
            fields = self._fields(thing, gid, properties, tile_properties, source.where)
            strict = bool(thing.class_ or sprite)
            self.draft.placements.append(Placement(sprite or name, *area, fields, source.where, strict))
        if not gid or chosen or thing.class_ or (name and self.sprites is None):
            return None
        size = (max(1, round(box[2])), max(1, round(box[3])))
        picture = self.tiles.picture(gid, Look(style.tint, size, number(thing.rotation) % 360))
        middle_x, middle_y = box[0] + box[2] / 2, box[1] + box[3] / 2
        return Stamp(picture, round(middle_x - picture.width / 2), round(middle_y - picture.height / 2))

    def _is_sprite(self, name: str, presumed: bool) -> bool:
        if self.legend.look_up(name).sprite is not None:
            return True
        return presumed if self.sprites is None else name in self.sprites

    def _box(self, thing: TiledObject, gid: int, style: Style) -> tuple[float, float, float, float]:
        """Left, top, width and height in pixels. A turned object's box is upright, about the same middle."""
        width, height = map(number, thing.size)
        reach_x, reach_y = width / 2, height / 2
        if gid:
            own = self.tiles.picture(gid, Look())
            width, height = width or own.width, height or own.height
            across, down = ALIGNMENTS.get(self.tiles.find(gid)[0].tileset.alignment or "", ALIGNMENTS["bottomleft"])
            shift_x, shift_y = self.tiles.offset(gid)
            reach_x = width * (0.5 - across + shift_x / own.width)
            reach_y = height * (0.5 - down + shift_y / own.height)
        turn = math.radians(number(thing.rotation))
        x = number(thing.coordinates[0]) + style.offset[0] + reach_x * math.cos(turn) - reach_y * math.sin(turn)
        y = number(thing.coordinates[1]) + style.offset[1] + reach_x * math.sin(turn) + reach_y * math.cos(turn)
        return round(x - width / 2, 6), round(y - height / 2, 6), width, height

    def _cover(self, box: tuple[float, float, float, float], meaning: Meaning, where: Where) -> None:
        """Give a meaning to the places whose middles a rectangle covers, or to those it lies along if it is thin."""
        spans = []
        for axis, count in enumerate((self.draft.columns, self.draft.rows)):
            start, end = box[axis] / self.pixels[axis], (box[axis] + box[axis + 2]) / self.pixels[axis]
            first, last = math.ceil(start - 0.5), math.ceil(end - 0.5)
            if first >= last:
                first = math.floor((start + end) / 2)
                last = first + 1
            spans.append(range(max(0, first), min(count, last)))
        self.covered += len(spans[0]) * len(spans[1])
        within(MOST_LAYER_PLACES, self.covered, where, "This map", "places or more under rectangles", "Use fewer.")
        for row in spans[1]:
            for column in spans[0]:
                self.draft.mark(column, row, meaning)

    def _fields(
        self, thing: TiledObject, gid: int, properties: dict[str, Any], of_tile: dict[str, Any], where: Where
    ) -> dict[str, object]:
        fields: dict[str, object] = {}
        if gid & 0x8000_0000:
            fields["flip_x"] = True
        if gid & 0x4000_0000:
            fields["flip_y"] = True
        if thing.rotation:
            fields["angle"] = number(thing.rotation)
        for name, value in properties.items():
            if name in of_tile and name in (*FLAGS, "kind") and name not in thing.properties:
                continue  # These describe the tile, not the sprite.
            if isinstance(value, Color | Path):
                value = _css(value) if isinstance(value, Color) else value.as_posix()
            if not isinstance(value, bool | int | float | str) or (
                isinstance(value, float) and not math.isfinite(value)
            ):
                remedy = "Give it the type bool, int, float or string in Tiled."
                raise BuildError(where, f'The property "{name}" cannot be a sprite\'s field', remedy)
            fields[str(name)] = value
        return fields
