"""The game's maps as one set of tables, and the calls that read and change them."""

from dataclasses import dataclass

from apl_sprites.api.game import Game, Stage
from apl_sprites.api.maps import TileMap
from apl_sprites.art.maps import Level, TileKind, read_map
from apl_sprites.compiler.frontend import declarations, sequences
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, did_you_mean
from apl_sprites.limits import MAX_CELLS
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import tiles


@dataclass(eq=False)
class Terrain:
    """Lists are by map, and `tile` and `ends` first by axis. A stage with no map has an empty one."""

    numbers: dict[TileMap | None, int]
    codes: dict[TileKind, int]
    kinds: list[str]
    maps: list[list[list[int]]]
    """Rows of codes, cut short where only 0s are left. A changeable place has a code past those of the kinds."""
    changeable: list[list[int]]
    """The codes that the changeable places start with."""
    columns: list[int]
    rows: list[int]
    tile: tuple[list[float], list[float]]
    ends: tuple[list[float], list[float]]
    first_floor: int
    first_wall: int
    first_changeable: int
    changes: bool


def declarer(world: World, stage: Entity, name: str) -> Entity:
    """A scene has the game's setting unless it gives its own, which may be None."""
    return stage if any(name in vars(base) for base in stage.cls.__mro__ if base is not Stage) else world.game


def map_of(world: World, stage: Entity) -> TileMap | None:
    return declarations.setting(declarer(world, stage, "tilemap"), "tilemap", TileMap)


def level_of(world: World, tilemap: TileMap) -> Level:
    level = world.remember(tilemap, lambda: read_map(tilemap, list(world.known)))
    world.files.update(dict.fromkeys(level.files))
    if len(level.changeable) > MAX_CELLS:
        cause = f"this map has {len(level.changeable):,} changeable tiles, and the limit is {MAX_CELLS:,}"
        raise BuildError(tilemap.where, cause, "Each is drawn by itself, so mark only those that code changes.")
    return level


def extent(world: World, tilemap: TileMap | None) -> tuple[float, float]:
    """What the camera and the edges keep within: the map, or the stage if that is larger."""
    if tilemap is None:
        return world.size
    level = level_of(world, tilemap)
    return max(level.columns * level.tile[0], world.size[0]), max(level.rows * level.tile[1], world.size[1])


def terrain_of(world: World) -> Terrain:
    tilemaps = tuple(dict.fromkeys(map_of(world, stage) for stage in [world.game, *world.scenes]))
    return world.remember(("terrain", tilemaps), lambda: _terrain(world, tilemaps))


def _terrain(world: World, tilemaps: tuple[TileMap | None, ...]) -> Terrain:
    levels = [level_of(world, tilemap) if tilemap else None for tilemap in tilemaps]
    real = [level for level in levels if level]
    kinds = list(dict.fromkeys([TileKind(), *(kind for level in real for kind in level.kinds)]))
    kinds.sort(key=lambda kind: (kind.solid, kind.one_way))
    codes = {kind: code for code, kind in enumerate(kinds)}
    sizes = [(level or real[0]).tile if real else world.size for level in levels]
    extents = [extent(world, tilemap) for tilemap in tilemaps]
    return Terrain(
        {tilemap: number for number, tilemap in enumerate(tilemaps)},
        codes,
        [kind.kind for kind in kinds],
        [_rows(level, codes) if level else [[0]] for level in levels],
        [[codes[each.kinds[each.grid[y][x]]] for x, y in each.changeable] if each else [] for each in levels],
        [level.columns if level else 0 for level in levels],
        [level.rows if level else 0 for level in levels],
        ([size[0] for size in sizes], [size[1] for size in sizes]),
        ([size[0] for size in extents], [size[1] for size in extents]),
        sum(not (kind.solid or kind.one_way) for kind in kinds),
        sum(not kind.solid for kind in kinds),
        len(kinds),
        any(level.changeable for level in real),
    )


def _rows(level: Level, codes: dict[TileKind, int]) -> list[list[int]]:
    own = [codes[kind] for kind in level.kinds]
    rows = [[own[index] for index in row] for row in level.grid]
    for number, (x, y) in enumerate(level.changeable):
        rows[y][x] = len(codes) + number
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return [[*row, 0] for row in [*rows, []]]  # With no 0 at its end, a list of like items would fold to one.


@built_in(intrinsics.terrain)
def _intrinsic(cx: Context) -> Terrain:
    return terrain_of(cx.world)


@built_in(Game.tile_at)
def _tile_at(cx: Context, _: Value, x: Value, y: Value) -> Value:
    return cx.call(tiles.tile_at, x, y) if any(terrain_of(cx.world).numbers) else ""


@built_in(Game.solid_at)
def _solid_at(cx: Context, _: Value, x: Value, y: Value) -> Value:
    return cx.call(tiles.solid_at, x, y) if any(terrain_of(cx.world).numbers) else False


@built_in(Game.set_tile)
def _set_tile(cx: Context, _: Value, x: Value, y: Value, kind: Value) -> None:
    terrain = terrain_of(cx.world)
    if not terrain.changes:
        cx.refuse("no map has a tile that can change", "Mark a kind with Tile(..., changeable=True).")

    def code_on(tilemap: TileMap | None, name: str | None) -> int:
        kinds = level_of(cx.world, tilemap).kinds if tilemap and name else []
        return next((terrain.codes[each] for each in kinds if each.kind == name), 0)

    names = [None, *dict.fromkeys(terrain.kinds)]
    codes = cx.world.remember(("codes", terrain), lambda: {n: [code_on(m, n) for m in terrain.numbers] for n in names})
    if isinstance(kind, str) and kind not in codes:
        cx.refuse(f'no map has a kind of tile "{kind}"', did_you_mean(kind, filter(None, codes), "The kinds"))
    cx.call(tiles.set_tile, x, y, sequences.subscript(cx, codes, kind))
