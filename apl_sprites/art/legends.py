"""What a `TileMap`'s `legend`, `solid` and `one_way` say about a tile."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from apl_sprites.api.maps import Tile, TileMap
from apl_sprites.art.level import NOTHING, Meaning
from apl_sprites.errors import BuildError, did_you_mean

WHOLE_NUMBER = re.compile(r"-?[0-9]{1,10}")


class LegendEntry(NamedTuple):
    """A tile either places a sprite, or has a meaning and perhaps a cell. An `empty` one is no tile at all."""

    meaning: Meaning = NOTHING
    cell: int | None = None
    sprite: type | str | None = None
    empty: bool = False


class Legend:
    """Its keys are text, so that 1 and "1" name the same tile."""

    def __init__(self, tilemap: TileMap) -> None:
        self.where = tilemap.where
        self.entries = {self._key(key): self._entry(key, value) for key, value in tilemap.legend.items()}
        for key in (key for key in tilemap.legend if isinstance(key, int) and str(key) in tilemap.legend):
            raise BuildError(self.where, f'The legend has both {key} and "{key}", which are one tile', "Remove one.")
        self.solid, self.one_way = self._keys(tilemap.solid), self._keys(tilemap.one_way)

    def look_up(self, *keys: str, own: Meaning = NOTHING) -> LegendEntry:
        """The entry for a tile that goes by any of `keys`, and that its file says means `own`."""
        entry = next((self.entries[key] for key in keys if key in self.entries), LegendEntry())
        if entry.empty:
            return entry
        kind = entry.meaning.kind or own.kind
        names = {*keys, kind} - {""}
        # A tile that is both is one-way, so that solid=range(1, 20) can have exceptions.
        one_way = entry.meaning.one_way or own.one_way or not self.one_way.isdisjoint(names)
        solid = entry.meaning.solid or own.solid or not self.solid.isdisjoint(names)
        changeable = entry.meaning.changeable or own.changeable
        return entry._replace(meaning=Meaning(kind, solid and not one_way, one_way, changeable))

    def check_names(self, known: Collection[str]) -> None:
        """A misspelt name in `solid` or `one_way` would otherwise be a floor that sprites fall through."""
        for key in sorted(self.solid | self.one_way):
            if key not in known and not WHOLE_NUMBER.fullmatch(key):
                close = did_you_mean(key, known)
                remedy = f"{close} List the legend's symbols, tiles' numbers or kinds of tile.".strip()
                raise BuildError(self.where, f'solid or one_way lists "{key}", but no tile has that name', remedy)

    def _keys(self, keys: Iterable[object]) -> set[str]:
        return {self._key(key) for key in keys}

    def _key(self, key: object) -> str:
        if not isinstance(key, int | str) or isinstance(key, bool):
            raise BuildError(
                self.where, f"{key!r:.60} cannot name a tile", 'Use a character, such as "#", or a number.'
            )
        return str(key)

    def _entry(self, key: object, value: object) -> LegendEntry:
        if value is None:
            return LegendEntry(empty=True)
        if isinstance(value, Tile):
            return LegendEntry(Meaning(value.kind, value.solid, value.one_way, value.changeable), value.cell)
        if isinstance(value, type | str):
            return LegendEntry(sprite=value)
        if type(value) is int and value >= 0:
            return LegendEntry(cell=value)
        remedy = "Give a cell's number, a Tile, a sprite class, or None for an empty place."
        raise BuildError(self.where, f"The legend cannot give {key!r} the meaning {value!r:.60}", remedy)
