"""Draw grids, and the tiles that can change. A cell that shows nothing slides its sheet out of its window."""

from enum import Enum
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.maps import TileMap
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.apl.drawing import SLIDES, Drawing, slide
from apl_sprites.compiler.apl.geometry import FILLING, OVERSIZED, UPRIGHT, placed
from apl_sprites.compiler.front import declarations
from apl_sprites.compiler.front.world import Entity
from apl_sprites.compiler.game.hud import grid_copy
from apl_sprites.compiler.game.terrain import extent, level_of, terrain_of
from apl_sprites.compiler.game.viewing import field_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.errors import BuildError

DATA = ops.outside("data", INT)
GROUP = 16


def grid_component(drawing: Drawing, stage: Entity, name: str, grid: Grid[Any]) -> Json:
    """A row looks at its cells only when one of them has changed."""
    world = drawing.world
    frames, cells = declarations.frames(world, grid.sheet), field_of(world, stage, f"{name}.cells")
    assert frames
    item, count = cells.type.item, len(frames.images)
    meanings: dict[int, Any] = dict(enumerate(range(count)))
    if item.kind == "symbol":
        meanings = {
            n: getattr(world.symbols[n], "value", None) for n in item.options if isinstance(world.symbols[n], Enum)
        }
    if not (item.numeric or item.kind == "symbol") or not all(isinstance(cell, int) for cell in meanings.values()):
        raise BuildError(grid.where, f"a grid that is drawn cannot hold {item}", "Fill it with the numbers of cells.")
    shown = {held: cell for held, cell in meanings.items() if cell != grid.blank and 0 <= cell < count}
    atlas, (width, height) = drawing.atlas(frames, sorted(shown.values()) or [0]), frames.size
    slides = [slide(atlas, frames.size, shown.get(held)) for held in range(max(meanings, default=0) + 2)]
    held = "(row[data]?1:0)" if item.kind == "bool" else "(row[data]??-1)"
    frame = f"${{Math.clamp(-1,{held},{len(slides) - 1})}}"
    cell = drawing.window(atlas, frames.size, frame) | {"left": f"${{data*{width:.7g}*@k}}", "top": 0}
    source = cells if cells.constant else ops.read(grid_copy(world, stage, name))
    start = ops.arithmetic("*", DATA, grid.columns)
    own = ops.slice_(source, start, ops.arithmetic("+", start, grid.columns))
    row = {"type": "Container", **placed(width * grid.columns, height), "top": f"${{data*{height:.7g}*@k}}"}
    row |= {"bind": [{"name": "row", "value": drawing.follow(own)}], "data": f"${{Array.range({grid.columns})}}"}
    return {
        "type": "Container",
        **placed(width * grid.columns, height * grid.rows, *grid.at),
        **(drawing.only_in([stage]) if stage is not world.game else {}),
        "bind": [{"name": SLIDES, "value": slides}],
        "data": f"${{Array.range({grid.rows})}}",
        "item": row | {"item": cell},
    }


def changeable_tiles(drawing: Drawing, tilemap: TileMap) -> list[Json]:
    world = drawing.world
    level, terrain = level_of(world, tilemap), terrain_of(world)
    if not level.tiles:
        return []
    atlas = drawing.atlas(level.tiles, range(len(level.tiles.images)))
    slides = [slide(atlas, level.tile, kind.cell if kind in level.kinds else None) for kind in terrain.codes]
    code = ops.make("coalesce", INT, ops.index(field_of(world, world.game, "_tiles"), DATA, RAW), ops.number(0))
    places = drawing.writer.table(tuple((x * level.tile[0], y * level.tile[1]) for x, y in level.changeable))
    tile = drawing.window(atlas, level.tile, drawing.follow(code))
    tile |= {"left": f"${{{places}[data][0]*@k}}", "top": f"${{{places}[data][1]*@k}}"}
    count = len(level.changeable)
    group = {
        "type": "Container",
        **FILLING,
        **UPRIGHT,
        "data": f"${{Array.range(data,Math.min(data+{GROUP},{count}))}}",
    }
    return [
        {
            "type": "Container",
            **placed(*extent(world, tilemap)),
            **OVERSIZED,
            **drawing.scrolling(*drawing.camera()),
            "bind": [{"name": SLIDES, "value": slides}],
            "data": f"${{Array.range(0,{count},{GROUP})}}",
            "item": group | {"item": tile},
        }
    ]
