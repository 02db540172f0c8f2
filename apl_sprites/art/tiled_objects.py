"""A Tiled map's objects: sprites, rectangles that stand for walls, and tiles placed as scenery."""

import math
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pytiled_parser import Color, ObjectLayer
from pytiled_parser.tiled_object import TiledObject

from apl_sprites.api.declaration import Pair, is_number
from apl_sprites.art.flips import FLIP_X, FLIP_Y, NUMBER_BITS
from apl_sprites.art.legends import Legend
from apl_sprites.art.level import NOTHING, Draft, MapObject, Meaning, Placement, Stamp
from apl_sprites.art.limits import MAX_LAYER_PLACES, within
from apl_sprites.art.tiled_files import TiledFiles, blaming
from apl_sprites.art.tiled_styles import Style, css, meaning_of, number, settings
from apl_sprites.art.tiled_tiles import Look, Tilesets
from apl_sprites.errors import BuildError, Where, did_you_mean

Box = tuple[float, float, float, float]
ALIGNMENTS = {
    f"{vertical}{horizontal}" or "center": (across, down)
    for vertical, down in (("top", 0), ("", 0.5), ("bottom", 1))
    for horizontal, across in (("left", 0), ("", 0.5), ("right", 1))
}
"""Which point of a tile object its position names, as fractions of its size."""


class Objects:
    """Without `sprites`, the names of the game's sprite classes, any object that has a name may be a sprite."""

    def __init__(
        self, tiled: TiledFiles, tiles: Tilesets, legend: Legend, draft: Draft, sprites: Collection[str] | None
    ) -> None:
        self.tiled, self.tiles, self.legend, self.draft, self.sprites = tiled, tiles, legend, draft, sprites
        self.pixels = draft.scenery.tile
        self.covered = 0

    def read(self, layer: ObjectLayer, style: Style) -> Iterator[Stamp]:
        """Place the layer's sprites and mark its walls. Its scenery is returned, in drawing order."""
        drawn: list[tuple[float, Stamp]] = []
        for thing in layer.tiled_objects:
            with blaming(self.tiled.objects[thing.id].where):
                if stamp := self._object(thing, style):
                    drawn.append((number(thing.coordinates[1]), stamp))
        if layer.draw_order != "index":
            drawn.sort(key=lambda pair: pair[0])
        return (stamp for _, stamp in drawn)

    def _object(self, thing: TiledObject, style: Style) -> Stamp | None:
        """An object is a sprite, or else walls, scenery or only a note."""
        source, gid = self.tiled.objects[thing.id], getattr(thing, "gid", 0)
        tile_class, of_tile = self.tiles.class_and_properties(gid) if gid else ("", {})
        own = source.inherited | thing.properties
        box, shown = self._box(thing, gid, style), style.visible and thing.visible
        tile_id = str((gid & NUMBER_BITS) - 1) if gid else ""
        names = [str(name) for name in ([thing.class_] if thing.class_ else [thing.name, tile_class, tile_id]) if name]
        sprite = next(filter(None, map(self._sprite_named, names)), None)
        guessed = (thing.class_ or tile_class or thing.name) if self.sprites is None else ""
        if sprite := sprite or guessed:
            if shown:
                # These properties describe the tile, not the sprite.
                inherited = {
                    name: value for name, value in of_tile.items() if not settings({name: value}, source.where)
                }
                strict = sprite != guessed or bool(thing.class_)
                self._place(sprite, box, _fields(thing, gid, inherited | own, source.where), source.where, strict)
            return None

        meaning = meaning_of(style.settings | settings(of_tile | own, source.where))._replace(changeable=False)
        if meaning != NOTHING and source.shape not in ("point", "text"):
            if thing.rotation or source.shape:
                remedy = "Draw it with upright rectangles, or with tiles."
                raise BuildError(source.where, "Only an upright rectangle can be a wall or a kind of ground", remedy)
            if style.parallax == (1, 1):
                self._cover(box, meaning, source.where)
        if kind := str(thing.class_ or tile_class or thing.name):
            is_noted = meaning != NOTHING or not shown or self.legend.look_up(kind).empty
            self._keep(thing, kind, box, style, of_tile | own, is_noted or not thing.class_)
            # A class that is nearly a sprite's is passed on, for the compiler to refuse.
            if not is_noted and (not thing.class_ or did_you_mean(kind, self.sprites or (), cutoff=0.75)):
                self._place(kind, box, {}, source.where, strict=bool(thing.class_))
        if not (gid and shown):
            return None
        size = (max(1, round(box[2])), max(1, round(box[3])))
        picture = self.tiles.picture(gid, Look(style.tint, size, number(thing.rotation) % 360))
        middle_x, middle_y = box[0] + box[2] / 2, box[1] + box[3] / 2
        return Stamp(picture, round(middle_x - picture.width / 2), round(middle_y - picture.height / 2))

    def _keep(
        self, thing: TiledObject, kind: str, box: Box, style: Style, given: dict[str, Any], is_noted: bool
    ) -> None:
        """Note an object that is no sprite, for `game.objects`."""
        turn, origin = math.radians(number(thing.rotation)), [number(each) for each in thing.coordinates]
        corners = [(number(x), number(y)) for x, y in getattr(thing, "points", ())]
        points = [
            self._in_units(
                origin[0] + style.offset[0] + x * math.cos(turn) - y * math.sin(turn),
                origin[1] + style.offset[1] + x * math.sin(turn) + y * math.cos(turn),
            )
            for x, y in corners
        ]
        area = (*self._in_units(*box[:2]), *self._in_units(*box[2:]))
        properties = {str(name): value for name, each in given.items() if (value := _plain(each)) is not None}
        where = self.tiled.objects[thing.id].where
        self.draft.objects.append(MapObject(kind, str(thing.name), *area, tuple(points), properties, where, is_noted))

    def _in_units(self, x: float, y: float) -> Pair:
        x, y = (round(value * self.draft.tile[axis] / self.pixels[axis], 6) for axis, value in enumerate((x, y)))
        return int(x) if x.is_integer() else x, int(y) if y.is_integer() else y

    def _sprite_named(self, name: str) -> type | str | None:
        return self.legend.look_up(name).sprite or (name if name in (self.sprites or ()) else None)

    def _place(self, sprite: type | str, box: Box, fields: dict[str, object], where: Where, strict: bool) -> None:
        area = (*self._in_units(*box[:2]), *self._in_units(*box[2:]))
        self.draft.placements.append(Placement(sprite, *area, fields, where, strict))

    def _box(self, thing: TiledObject, gid: int, style: Style) -> Box:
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

    def _cover(self, box: Box, meaning: Meaning, where: Where) -> None:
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
        within(MAX_LAYER_PLACES, self.covered, where, "This map", "places or more under rectangles", "Use fewer.")
        for row in spans[1]:
            for column in spans[0]:
                self.draft.mark(column, row, meaning)


def _fields(thing: TiledObject, gid: int, properties: dict[str, Any], where: Where) -> dict[str, object]:
    fields: dict[str, object] = {name: True for name, bit in (("flip_x", FLIP_X), ("flip_y", FLIP_Y)) if gid & bit}
    if thing.rotation:
        fields["angle"] = number(thing.rotation)
    for name, value in properties.items():
        if (plain := _plain(value)) is None:
            remedy = "Give it the type bool, int, float or string in Tiled."
            raise BuildError(where, f'The property "{name}" cannot be a field of a sprite', remedy)
        fields[str(name)] = plain
    return fields


def _plain(value: object) -> object:
    """A property's value as a game holds it, or None for a custom class or a list."""
    if isinstance(value, Color | Path):
        return css(value) if isinstance(value, Color) else value.as_posix()
    return value if isinstance(value, bool | str) or is_number(value) else None
