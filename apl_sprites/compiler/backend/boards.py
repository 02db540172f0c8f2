"""Draw grids, and the tiles that can change. A cell that shows nothing slides its sheet out of its window."""

from enum import Enum
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.maps import TileMap
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import SLIDES, Drawing, in_groups, over, slide
from apl_sprites.compiler.backend.geometry import FILLING, OVERSIZED, UPRIGHT, digits, dp
from apl_sprites.compiler.engine.hud import grid_copy
from apl_sprites.compiler.engine.terrain import extent, level_of, terrain_of
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import INT, RAW, Type
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError

DOTS = "viewport.dpi/160"
"""The pixels in one dp."""


def _pixels(count: object, units: float) -> str:
    return f"Math.round({count}*{digits(units)}*@k*{DOTS})"


def _length(count: object, units: float) -> str:
    """In whole pixels. The engine would round each place and size by itself, and leave gaps between cells."""
    return f"${{{_pixels(count, units)}/({DOTS})}}"


def _side(number: str, units: float) -> str:
    """Of one cell in a line of them."""
    return f"${{({_pixels(f'({number}+1)', units)}-{_pixels(number, units)})/({DOTS})}}"


def _cells_meant(world: World, grid: Grid[Any], item: Type, count: int) -> dict[int, int]:
    """The sheet's cell for each value that the device may hold."""
    if item.numeric:
        return {cell: cell for cell in range(count)}
    members = {number: world.symbols[number] for number in item.options} if item.kind == "symbol" else {}
    if not members or not all(isinstance(each, Enum) and isinstance(each.value, int) for each in members.values()):
        remedy = "Fill it with the numbers of cells, or with an Enum whose values are those."
        raise BuildError(grid.where, f"a grid that is drawn cannot hold {item}", remedy)
    return {number: member.value for number, member in members.items()}


def grid_component(drawing: Drawing, stage: Entity, name: str, grid: Grid[Any]) -> Json:
    """A row looks at its cells only when one of them has changed."""
    world = drawing.world
    frames, cells = declarations.frames(world, grid.sheet), field_of(world, stage, f"{name}.cells")
    assert frames
    count, (width, height) = len(frames.images), frames.size
    meant = _cells_meant(world, grid, cells.type.item, count)
    blank = getattr(grid.blank, "value", grid.blank)
    shown = {held: cell for held, cell in meant.items() if cell != blank and 0 <= cell < count}
    atlas = drawing.atlas(frames, sorted(shown.values()) or [0])
    slides = [slide(atlas, frames.size, shown.get(held)) for held in range(max(meant) + 2)]
    held = "(row[data]?1:0)" if cells.type.item.kind == "bool" else "(row[data]??-1)"
    cell = drawing.window(atlas, frames.size, f"${{Math.clamp(-1,{held},{len(slides) - 1})}}")
    cell |= {"left": _length("data", width), "width": _side("data", width), "height": "100%"}
    source = cells if cells.constant else ops.read(grid_copy(world, stage, name))
    start = ops.arithmetic("*", ops.DATA, grid.columns)
    own = ops.slice_(source, start, ops.arithmetic("+", start, grid.columns))
    row = {
        "type": "Container",
        **FILLING,
        "top": _length("data", height),
        "height": _side("data", height),
        "bind": [{"name": "row", "value": drawing.follow(own)}],
        **over(range(grid.columns), cell),
    }
    return {
        "type": "Container",
        "position": "absolute",
        "left": dp(grid.at[0]),
        "top": dp(grid.at[1]),
        "width": _length(grid.columns, width),
        "height": _length(grid.rows, height),
        **(drawing.only_in([stage]) if stage is not world.game else {}),
        "bind": [{"name": SLIDES, "value": slides}],
        **over(range(grid.rows), row),
    }


def changeable_tiles(drawing: Drawing, tilemap: TileMap) -> list[Json]:
    world = drawing.world
    level, terrain = level_of(world, tilemap), terrain_of(world)
    if not level.tiles:
        return []
    atlas = drawing.atlas(level.tiles, range(len(level.tiles.images)))
    slides = [slide(atlas, level.tile, kind.cell if kind in level.kinds else None) for kind in terrain.codes]
    code = ops.make("coalesce", INT, ops.index(field_of(world, world.game, "_tiles"), ops.DATA, RAW), ops.number(0))
    column, row = (f"{drawing.writer.table(line)}[data]" for line in zip(*level.changeable, strict=True))
    width, height = level.tile
    tile = drawing.window(atlas, level.tile, drawing.follow(code))
    tile |= {"left": _length(column, width), "top": _length(row, height)}
    tile |= {"width": _side(column, width), "height": _side(row, height)}
    across, down = extent(world, tilemap)
    return [
        {
            "type": "Container",
            "position": "absolute",
            "left": 0,
            "top": 0,
            "width": _length(1, across),
            "height": _length(1, down),
            **OVERSIZED,
            **drawing.scrolling(*drawing.camera()),
            "bind": [{"name": SLIDES, "value": slides}],
            **in_groups(range(len(level.changeable)), tile, UPRIGHT),
        }
    ]
