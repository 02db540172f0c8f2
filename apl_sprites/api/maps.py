"""Tile maps."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from apl_sprites.api.declaration import Declaration, Pair
from apl_sprites.api.pictures import Sheet


@dataclass(eq=False)
class Tile(Declaration):
    """What a map's character or number means. `kind` is the name that `game.tile_at` gives.

    `cell` is the sheet's cell. In a CSV file it is by default the number itself.
    """

    cell: int | None = None
    _: KW_ONLY
    kind: str = ""
    solid: bool = False
    one_way: bool = False
    changeable: bool = False

    def __post_init__(self) -> None:
        if self.cell is not None:
            self._whole(0, "cell")
        self._require("kind", isinstance(self.kind, str), 'a name, such as "grass"')


@dataclass(eq=False)
class TileMap(Declaration):
    """A Tiled map, or with `tiles` a CSV file, a text file of ASCII rows, or a list of such rows.

    `legend` maps a character or number to a cell's number, a `Tile`, None for an empty place, or the sprite class (or
    its name) that starts there. `solid` and `one_way` list characters or numbers. `size` is a tile's size in stage
    units. `smooth` is for art that is not pixel art.
    """

    source: str | os.PathLike[str] | Sequence[str]
    _: KW_ONLY
    tiles: Sheet | None = None
    legend: Mapping[Any, object] = field(default_factory=dict)
    solid: Collection[int | str] = ()
    one_way: Collection[int | str] = ()
    empty: int | None = None
    size: Pair | None = None
    smooth: bool = False

    def __post_init__(self) -> None:
        self._require("source", isinstance(self.source, os.PathLike | Sequence), "a file name, or a list of rows")
        self._require("tiles", isinstance(self.tiles, Sheet | None), 'a sheet, such as Sheet("tiles.png", columns=8)')
        self._require("legend", isinstance(self.legend, Mapping), 'a dict, such as {"#": 1, "c": Coin}')
        for name in ("solid", "one_way"):
            self._require(name, isinstance(getattr(self, name), Collection), "a list of tiles, such as [1, 2]")
        self._pair("size", positive=True)
