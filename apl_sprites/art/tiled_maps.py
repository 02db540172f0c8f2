"""A Tiled map's layers as a `Level`."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from PIL.Image import Image
from pytiled_parser import ImageLayer, Layer, ObjectLayer, TileLayer
from pytiled_parser.util import parse_color

from apl_sprites.api.maps import TileMap
from apl_sprites.art.flips import NUMBER_BITS
from apl_sprites.art.legends import WHOLE_NUMBER, Legend, LegendEntry
from apl_sprites.art.level import Draft, Level, Plane, Scenery, Stamp
from apl_sprites.art.tiled_files import TiledFiles, blaming
from apl_sprites.art.tiled_objects import Objects
from apl_sprites.art.tiled_styles import UNTINTED, Style, Tint, css, flattened, meaning_of, number, settings
from apl_sprites.art.tiled_tiles import Look, Tilesets
from apl_sprites.errors import BuildError


def read_tiled(tilemap: TileMap, path: Path, sprites: Collection[str] | None) -> Level:
    if tilemap.tiles is not None or tilemap.empty is not None:
        raise BuildError(tilemap.where, "A Tiled map names its own tiles", "Leave out tiles= and empty=.")
    tiled = TiledFiles(path, tilemap.where)
    with blaming(tiled.where):
        return _Reader(tilemap, tiled, sprites).level()


def _tiles_of(layer: Layer) -> Iterator[tuple[int, int, int]]:
    """The column, row and gid of each tile."""
    if isinstance(layer, TileLayer):
        parts = [(chunk.coordinates, chunk.data) for chunk in layer.chunks or []]
        for (left, top), rows in parts or [(layer.coordinates, layer.data or [])]:
            for y, row in enumerate(rows, int(number(top))):
                yield from ((x, y, gid) for x, gid in enumerate(row, int(number(left))) if gid)


class _Reader:
    def __init__(self, tilemap: TileMap, tiled: TiledFiles, sprites: Collection[str] | None) -> None:
        self.tiled = tiled
        self.tiles, self.legend = Tilesets(tiled), Legend(tilemap)
        header = tiled.header
        self.pixels = width, height = int(number(header["tilewidth"])), int(number(header["tileheight"]))
        self.layers = list(flattened(tiled.layers, Style(), tiled.where))
        left, top, right, bottom = self._extent()
        if min(width, height, right - left, bottom - top) < 1:
            raise BuildError(tiled.where, "This map or its tiles have no size", "Set both in Tiled's Map Properties.")
        self.corner = (left * width, top * height)
        origin_x, origin_y = (number(header.get(f"parallaxorigin{axis}", 0)) for axis in "xy")
        origin = (origin_x - self.corner[0], origin_y - self.corner[1])
        scenery = Scenery([], self.pixels, tiled.path.name, tiled.where, tilemap.smooth, origin)
        size = tilemap.size or self.pixels
        self.draft = Draft(right - left, bottom - top, (size[0], size[1]), scenery)
        self.objects = Objects(tiled, self.tiles, self.legend, self.draft, sprites)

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
                stamps = list(self.objects.read(layer, style))
            elif isinstance(layer, ImageLayer) and style.visible:
                picture = self.tiles.file(layer.image, layer.transparent_color, self.tiled.where)
                stamps = [Stamp(self.tiles.styled(picture, Look(style.tint)), *map(round, style.offset))]
                repeat = (bool(layer.repeat_x), bool(layer.repeat_y))
            self.draft.scenery.planes.append(Plane(stamps, style.parallax, style.settings.get("front", False), repeat))
        colour = self.tiled.header.get("backgroundcolor")
        return self.draft.finish(list(dict.fromkeys(self.tiled.files)), css(parse_color(colour)) if colour else None)

    def _declare_kinds(self) -> None:
        numbered = [int(key) + 1 for key in self.legend.entries if WHOLE_NUMBER.fullmatch(key)]
        names = set(self.legend.entries)
        for gid in [*numbered, *self.tiles.described()]:
            entry = self._entry(gid, {})
            names |= {entry.meaning.kind, self.tiles.class_and_properties(gid)[0]}
            if entry.meaning.kind and entry.sprite is None:
                picture = self._picture(gid, entry, UNTINTED)
                self.draft.declare(entry.meaning, picture if picture.size == self.pixels else None)
        self.legend.check_names(names | {style.settings.get("kind", "") for _, style in self.layers})

    def _entry(self, gid: int, layer_settings: dict[str, Any]) -> LegendEntry:
        """What a tile means. A layer's kind is for tiles that have none; its "solid: false" makes it all scenery."""
        name, properties = self.tiles.class_and_properties(gid)
        own = ({"kind": name} if name else {}) | settings(properties, self.tiles.find(gid)[0].where)
        meaning = meaning_of(layer_settings | own)
        entry = self.legend.look_up(str((gid & NUMBER_BITS) - 1), name, meaning.kind, own=meaning)
        if layer_settings.get("solid") is False and not layer_settings.get("one_way"):
            return entry._replace(meaning=entry.meaning._replace(solid=False, one_way=False))
        return entry

    def _picture(self, gid: int, entry: LegendEntry, tint: Tint) -> Image:
        if entry.cell is not None:
            gid = (gid & ~NUMBER_BITS) | (entry.cell + 1)
        return self.tiles.on_grid(gid, tint, self.pixels)

    def _tile_layer(self, layer: TileLayer, style: Style) -> Iterator[Stamp]:
        width, height = self.pixels
        left, top = map(round, style.offset)
        columns_off, rows_off = round(left / width), round(top / height)
        order = str(self.tiled.header.get("renderorder", ""))
        across, down = -1 if order.startswith("left") else 1, -1 if order.endswith("up") else 1
        known: dict[int, tuple[LegendEntry, Image | None, tuple[int, int]]] = {}
        counts = style.counts
        for column, row, gid in sorted(_tiles_of(layer), key=lambda tile: (tile[1] * down, tile[0] * across)):
            if gid not in known:
                entry = self._entry(gid, style.settings)
                drawn = style.visible and entry.sprite is None and not entry.empty
                known[gid] = entry, self._picture(gid, entry, style.tint) if drawn else None, self.tiles.offset(gid)
            entry, picture, (shift_x, shift_y) = known[gid]
            if entry.sprite is not None:
                self.draft.place(entry.sprite, column + columns_off, row + rows_off, self.tiled.where)
                continue
            if counts and not entry.empty:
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
