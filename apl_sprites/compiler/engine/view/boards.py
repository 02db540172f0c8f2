"""The grids that are drawn, and the tiles that can change."""

from enum import Enum
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.maps import TileMap
from apl_sprites.compiler.engine.hud import drawn_grids, grid_copy
from apl_sprites.compiler.engine.terrain import extent, level_of, terrain_of
from apl_sprites.compiler.engine.view.common import against, atlas_of, camera, point, shown_with
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import INT, Type
from apl_sprites.compiler.ir.view import CELL, ONE, ZERO, Board, Frame, Node, Tiles, Window
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError


def grids(world: World) -> list[tuple[float, Node]]:
    """Each with its layer."""
    return [
        (grid.layer, _board(world, stage, name, grid))
        for stage in world.stages
        for name, grid in drawn_grids(stage).items()
    ]


def _cells_meant(world: World, grid: Grid[Any], item: Type, count: int) -> dict[int, int]:
    """The sheet's cell for each value that the device may hold."""
    if item.numeric:
        return {cell: cell for cell in range(count)}
    members = {number: world.symbols[number] for number in item.options} if item.kind == "symbol" else {}
    if not members or not all(isinstance(each, Enum) and isinstance(each.value, int) for each in members.values()):
        remedy = "Fill it with the numbers of cells, or with an Enum whose values are those."
        raise BuildError(grid.where, f"a grid that is drawn cannot hold {item}", remedy)
    return {number: member.value for number, member in members.items()}


def _board(world: World, stage: Entity, name: str, grid: Grid[Any]) -> Board:
    """The last frame is empty. It serves every value that is out of range, at either end."""
    sheet, cells = declarations.frames(world, grid.sheet), field_of(world, stage, f"{name}.cells")
    assert sheet
    meant = _cells_meant(world, grid, cells.type.item, len(sheet.images))
    blank = getattr(grid.blank, "value", grid.blank)
    shown = {held: cell for held, cell in meant.items() if cell != blank and 0 <= cell < len(sheet.images)}
    frames = [Frame(shown.get(held)) for held in range(max(meant) + 2)]
    last = ops.number(-1)
    held = ops.select(CELL, ONE, ZERO) if cells.type.item.kind == "bool" else ops.make("coalesce", INT, CELL, last)
    frame = ops.call("Math.max", INT, last, ops.call("Math.min", INT, held, ops.number(len(frames) - 1)))
    atlas = atlas_of(world, sheet, sorted(shown.values()) or [0])
    return Board(
        at=point(*grid.at),
        visible=shown_with(world, stage),
        columns=grid.columns,
        rows=grid.rows,
        cells=cells if cells.constant else ops.read(grid_copy(world, stage, name)),
        item=Window(size=sheet.size, atlas=atlas, frames=frames, frame=frame),
    )


def changeable_tiles(world: World, tilemap: TileMap) -> list[Node]:
    level = level_of(world, tilemap)
    if not level.tiles:
        return []
    atlas = atlas_of(world, level.tiles, range(len(level.tiles.images)))
    frames = [Frame(kind.cell if kind in level.kinds else None) for kind in terrain_of(world).codes]
    code = ops.make("coalesce", INT, ops.index(field_of(world, world.game, "_tiles"), ops.DATA), ZERO)
    tile = Window(size=level.tile, atlas=atlas, frames=frames, frame=code)
    return [Tiles(size=extent(world, tilemap), offset=against(*camera(world)), places=level.changeable, item=tile)]
