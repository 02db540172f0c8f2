"""How each sprite class is drawn: which cell shows, and where."""

import itertools
import math
from dataclasses import replace
from functools import partial

from apl_sprites.api.game import Camera
from apl_sprites.art.sheets import Frames
from apl_sprites.compiler.engine.bodies import ANCHORS, initial_scale
from apl_sprites.compiler.engine.clips import cells_shown
from apl_sprites.compiler.engine.commands import commands_of, pool_id
from apl_sprites.compiler.engine.looks import stretches
from apl_sprites.compiler.engine.screen import expands
from apl_sprites.compiler.engine.spawning import pool_of
from apl_sprites.compiler.engine.stages import setting_of
from apl_sprites.compiler.engine.terrain import extent, map_of
from apl_sprites.compiler.engine.view import widgets
from apl_sprites.compiler.engine.view.common import against, atlas_of, camera, point
from apl_sprites.compiler.engine.view.culling import cull
from apl_sprites.compiler.engine.view.tints import tints_of, with_tints
from apl_sprites.compiler.engine.viewing import field_of, is_mutable, stages_of
from apl_sprites.compiler.engine.widgets import Rect, hud_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF
from apl_sprites.compiler.ir.types import INT, NUMBER, RAW
from apl_sprites.compiler.ir.view import ONE, ORIGIN, ZERO, Atlas, Container, Frame, Node, Pair, Point, Slots, Window
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError

MAX_PADDING = 8
"""Up to this many unused frames are cheaper than a subtraction at each change of cell."""
MAX_GROWTH = 4
"""A sprite that has a hud is clipped if it grows to more than this many times the size that it starts with."""


def pools(world: World) -> list[tuple[float, Node]]:
    """With its layer, each class that has slots or takes commands."""
    queues = {command.owner for command in commands_of(world)}
    return [
        (entity.cls.layer, _slots(world, entity, pool_id(entity) in queues))
        for entity in world.sprites
        if entity.capacity or pool_id(entity) in queues
    ]


def _slots(world: World, entity: Entity, has_queue: bool) -> Slots:
    slots = Slots(id=pool_id(entity), pool=pool_of(entity), item=Container(), has_queue=has_queue)
    frames = declarations.frames(world, entity.cls.sheet)
    if entity.capacity and (frames or hud_of(entity)):
        if map_size := _fixed_on_map(world, entity):
            slots.size, slots.offset = map_size, against(*camera(world))
        window = _turned(world, entity, _window(world, entity, frames)) if frames else None
        item = _with_hud(world, entity, window) if hud_of(entity) else window
        assert item
        slots.item = _placed(world, entity, item, ORIGIN if map_size else camera(world))
        cull(world, entity, slots)
    return slots


def _fixed_on_map(world: World, entity: Entity) -> Pair | None:
    """The map's size, if the class's sprites keep their places on one that scrolls. They then scroll as one node."""
    # A Camera stays inside the map. Code that scrolls by hand may not.
    stages = stages_of(world, entity)
    maps = [map_of(world, stage) if setting_of(world, stage, "camera", Camera) else None for stage in stages]
    moves = any(is_mutable(field_of(world, entity, name)) for name in "xy")
    if moves or expands(world) or all(each.constant for each in camera(world)) or not (maps and all(maps)):
        return None
    sizes = [extent(world, tilemap) for tilemap in maps]
    return max(width for width, _ in sizes), max(height for _, height in sizes)


def _cells(world: World, entity: Entity, frames: Frames) -> list[int]:
    cells = cells_shown(world, entity, len(frames.images))
    if cells[-1] >= len(frames.images):
        cause = f"{entity.name}'s sheet has no cell {cells[-1]}"
        raise BuildError(attribute_place(entity.cls, "frame"), cause, f"Its cells are 0 to {len(frames.images) - 1}.")
    return cells


def _atlas(world: World, entity: Entity, frames: Frames) -> tuple[Atlas, list[str]]:
    """Classes that name one Sheet share one image, which a device then loads and decodes once.

    After the sheet's own cells come those of each tint in the list.
    """
    sharers = [other for other in world.sprites if other.cls.sheet is entity.cls.sheet and other.capacity]
    colours = list(dict.fromkeys(each for other in sharers for each in tints_of(world, other).values()))
    packed = {
        cell + start
        for other in sharers
        for cell in _cells(world, other, frames)
        for start in _first_cells(world, other, frames, colours)
    }
    scale = max(1, *(max(initial_scale(world, other)) for other in sharers))
    return atlas_of(world, with_tints(world, frames, tuple(colours)), sorted(packed), scale), colours


def _first_cells(world: World, entity: Entity, frames: Frames, colours: list[str]) -> list[int]:
    """Where the copies of the sheet that a class can show begin. The plain one is first, if its tint can change."""
    tinted = [(1 + colours.index(each)) * len(frames.images) for each in tints_of(world, entity).values()]
    return tinted if tinted and not entity.varying("tint") else [0, *tinted]


def _window(world: World, entity: Entity, frames: Frames) -> Window:
    """There is a frame for each cell, again for each way that it can be flipped, and all those again for each tint."""
    cells, (atlas, colours) = _cells(world, entity, frames), _atlas(world, entity, frames)
    flips = [field_of(world, entity, name) for name in ("flip_x", "flip_y")]
    ways = [[bool(flip.value)] if flip.constant else [False, True] for flip in flips]
    numbers = range(cells[0] if len(cells) == 1 or cells[0] > MAX_PADDING else 0, cells[-1] + 1)
    starts = _first_cells(world, entity, frames, colours)
    shown = [
        Frame(start + cell, (x, y)) for start, y, x in itertools.product(starts, ways[1], ways[0]) for cell in numbers
    ]
    frame = ops.arithmetic("-", field_of(world, entity, "frame"), numbers[0]) if len(cells) > 1 else ZERO
    for flip, stride in zip(flips, (len(numbers), len(numbers) * len(ways[0])), strict=True):
        if not flip.constant:
            frame = ops.arithmetic("+", frame, ops.select(flip, ops.number(stride), ZERO))
    if len(starts) > 1:
        tint = ops.find(ops.const(tuple(tints_of(world, entity)), RAW), field_of(world, entity, "tint"))
        frame = ops.arithmetic(
            "+", frame, ops.arithmetic("*", ops.arithmetic("+", tint, 1), len(shown) // len(starts)), INT
        )
    return Window(size=frames.size, atlas=atlas, frames=shown, frame=frame)


def _turned(world: World, entity: Entity, window: Window) -> Window:
    """The picture, placed, turned and scaled about the sprite's anchor."""
    field = partial(field_of, world, entity)
    (width, height), (across, down) = window.size, ANCHORS[entity.cls.anchor]
    wide, tall = (field(name) if name else ONE for name in stretches(world, entity))
    return replace(
        window,
        at=point(-across * width, -down * height),
        pivot=((across - 0.5) * width, (down - 0.5) * height),
        angle=field("angle"),
        scale=field("scale"),
        stretch=(wide, tall),
    )


def _with_hud(world: World, entity: Entity, window: Window | None) -> Container:
    """One box that holds the picture and the widgets, which neither turn nor scale."""
    boxes = [widgets.bounds(world, item) for item in hud_of(entity)]
    items = [widgets.widget(world, item) for item in hud_of(entity)]
    if window:
        items.insert(0, window)
        boxes.append(Rect(window.at[0].value, window.at[1].value, *window.size))
        scales = (window.scale, *window.stretch)
        if any(each is not ONE for each in scales) or window.angle is not ZERO:
            growth = max(1, *initial_scale(world, entity)) * (
                1 if all(each.constant for each in scales) else MAX_GROWTH
            )
            edges = (max(-boxes[-1].left, boxes[-1].right), max(-boxes[-1].top, boxes[-1].bottom))
            reach = growth * math.hypot(*edges)
            boxes.append(Rect(-reach, -reach, 2 * reach, 2 * reach))
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    for item in items:
        item.at = point(item.at[0].value - left, item.at[1].value - top)
    size = max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top
    return Container(at=point(left, top), size=size, items=items)


def _placed(world: World, entity: Entity, item: Node, scrolled: Point) -> Node:
    field, at = partial(field_of, world, entity), list(item.at)
    offset = [ops.arithmetic("-", field(name), shift, NUMBER) for name, shift in zip("xy", scrolled, strict=True)]
    # Each key of a transform costs the engine, so a sprite that moves along one axis is laid out along the other.
    if len(still := [axis for axis in (0, 1) if not is_mutable(offset[axis])]) == 1:
        edge = ops.arithmetic("+", offset[axis := still[0]], at[axis])
        # A slot that is used again would cost a layout each time.
        if edge.constant or not world.solver.holds(facts.IsDestroyed(entity)):
            at[axis], offset[axis] = edge, ZERO
    return replace(
        item,
        at=(at[0], at[1]),
        offset=(offset[0], offset[1]),
        opacity=field("opacity"),
        visible=ops.and_(ops.truth(ops.read(pool_of(entity).born, SELF)), ops.truth(field("visible"))),
    )
