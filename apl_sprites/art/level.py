"""What every kind of map is read into."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from apl_sprites.api.declaration import Pair
from apl_sprites.art.limits import MAX_MAP_PLACES, within
from apl_sprites.art.pictures import blank
from apl_sprites.art.sheets import Frames
from apl_sprites.errors import BuildError, Where

SPLIT_MAP = "Split it into levels, a scene for each."


@dataclass(frozen=True)
class TileKind:
    """`cell` is a cell of `Level.tiles`, for the kinds that a changeable place can show."""

    kind: str = ""
    solid: bool = False
    one_way: bool = False
    cell: int | None = None


@dataclass(frozen=True)
class Placement:
    """A sprite that the map places: the top left and size of its tile or object, in stage units.

    `strict` is false for an object that need not be a sprite, because it has no class of its own.
    """

    sprite: type | str
    x: float
    y: float
    width: float
    height: float
    fields: dict[str, object]
    where: Where
    strict: bool = True


@dataclass(frozen=True)
class MapObject:
    """An object of a Tiled map that is no sprite. Its box, and the corners of a polygon or a line, are in stage units.

    `is_noted` says that it may be left unread: it has no class of its own, or the legend or its properties explain it.
    """

    kind: str
    name: str
    x: float
    y: float
    width: float
    height: float
    points: tuple[Pair, ...]
    properties: dict[str, object]
    where: Where
    is_noted: bool


class Stamp(NamedTuple):
    """A picture, and its top left in the map's pixels."""

    picture: Image
    x: int
    y: int


@dataclass(frozen=True)
class Plane:
    """The fixed pictures of one layer, in drawing order. `repeat` says along which axes they repeat."""

    stamps: list[Stamp]
    parallax: Pair = (1, 1)
    front: bool = False
    repeat: tuple[bool, bool] = (False, False)


@dataclass(frozen=True)
class Scenery:
    """What `bake` draws. `tile` and `parallax_origin` are in pixels."""

    planes: list[Plane]
    tile: tuple[int, int]
    name: str
    where: Where
    smooth: bool = False
    parallax_origin: Pair = (0, 0)


@dataclass(frozen=True)
class Level:
    """`grid[row][column]` is an index into `kinds`, where 0 is empty. The first kind of each name stands for it.

    The places in `changeable`, as (column, row), are left out of `scenery`. Their pictures are in `tiles`.
    """

    columns: int
    rows: int
    tile: Pair
    kinds: list[TileKind]
    grid: list[list[int]]
    changeable: list[tuple[int, int]]
    tiles: Frames | None
    placements: list[Placement]
    objects: list[MapObject]
    background: str | None
    files: list[Path]
    scenery: Scenery


class Meaning(NamedTuple):
    """What a tile is to the game, apart from its picture."""

    kind: str = ""
    solid: bool = False
    one_way: bool = False
    changeable: bool = False

    def over(self, below: Meaning) -> Meaning:
        """Two layers' tiles in one place."""
        solid = self.solid or below.solid
        one_way = (self.one_way or below.one_way) and not solid
        return Meaning(self.kind or below.kind, solid, one_way, self.changeable or below.changeable)


NOTHING = Meaning()


@dataclass
class Draft:
    """Collects a map's tiles, layer by layer from the back, and merges them by meaning."""

    columns: int
    rows: int
    tile: Pair
    scenery: Scenery
    placements: list[Placement] = field(default_factory=list)
    objects: list[MapObject] = field(default_factory=list)
    _meanings: dict[tuple[int, int], Meaning] = field(default_factory=dict)
    _changeable: dict[tuple[int, int], Image | None] = field(default_factory=dict)
    _named: dict[Meaning, Image | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_map_size(self.columns, self.rows, self.scenery.where)

    def declare(self, meaning: Meaning, picture: Image | None) -> None:
        """Note a named kind, which code may use even if the map never places it."""
        if meaning.kind:
            self._named.setdefault(meaning.over(NOTHING)._replace(changeable=False), picture)

    def mark(self, column: int, row: int, meaning: Meaning, picture: Image | None = None) -> None:
        place = (column, row)
        if meaning == NOTHING or not (0 <= column < self.columns and 0 <= row < self.rows):
            return
        if meaning.changeable:
            if place in self._changeable:
                cause = f"Two layers have a changeable tile at column {column}, row {row}"
                raise BuildError(self.scenery.where, cause, "Remove one of them.")
            self._changeable[place] = picture
        self._meanings[place] = meaning.over(self._meanings.get(place, NOTHING))

    def place(self, sprite: type | str, column: int, row: int, where: Where) -> None:
        width, height = self.tile
        self.placements.append(Placement(sprite, column * width, row * height, width, height, {}, where))

    def finish(self, files: list[Path], background: str | None = None) -> Level:
        images: list[Image] = []
        cells: dict[int, int] = {}

        def kind_of(meaning: Meaning, picture: Image | None) -> TileKind:
            cell = None
            if picture is not None and self._changeable:
                if id(picture) not in cells:
                    cells[id(picture)] = len(images)
                    images.append(picture)
                cell = cells[id(picture)]
            return TileKind(meaning.kind, meaning.solid, meaning.one_way, cell)

        indexes = {TileKind(): 0}
        for meaning, picture in self._named.items():
            indexes.setdefault(kind_of(meaning, picture), len(indexes))
        grid = [[0] * self.columns for _ in range(self.rows)]
        for (column, row), meaning in self._meanings.items():
            picture = self._changeable[column, row] if meaning.changeable else self._named.get(meaning)
            grid[row][column] = indexes.setdefault(kind_of(meaning, picture), len(indexes))

        scenery, tiles = self.scenery, None
        if self._changeable:
            tiles = Frames(images or [blank(*scenery.tile)], self.tile, scenery.smooth, {}, files, scenery.name)
        changeable = sorted(self._changeable, key=lambda place: place[::-1])
        return Level(
            self.columns, self.rows, self.tile, list(indexes), grid, changeable, tiles, self.placements, self.objects,
            background, files, scenery,
        )  # fmt: skip


def check_map_size(columns: int, rows: int, where: Where) -> None:
    subject = f"This map of {columns:,}×{rows:,}"
    within(MAX_MAP_PLACES, columns * rows, where, subject, "places", SPLIT_MAP)
