"""How each sprite class is drawn: which cell shows, and where."""

import itertools
from dataclasses import replace
from functools import partial

from apl_sprites.api.game import Camera
from apl_sprites.art.sheets import Frames
from apl_sprites.compiler.engine.bodies import ANCHORS
from apl_sprites.compiler.engine.clips import cells_shown
from apl_sprites.compiler.engine.commands import commands_of, pool_id
from apl_sprites.compiler.engine.spawning import pool_of
from apl_sprites.compiler.engine.stages import setting_of
from apl_sprites.compiler.engine.terrain import extent, map_of
from apl_sprites.compiler.engine.view.common import against, atlas_of, camera, point
from apl_sprites.compiler.engine.viewing import field_of, is_mutable, stages_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF
from apl_sprites.compiler.ir.types import NUMBER
from apl_sprites.compiler.ir.view import ORIGIN, ZERO, Atlas, Container, Frame, Node, Pair, Point, Slots, Window
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError

MAX_PADDING = 8
"""Up to this many unused frames are cheaper than a subtraction at each change of cell."""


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
    if entity.capacity and (frames := declarations.frames(world, entity.cls.sheet)):
        if map_size := _fixed_on_map(world, entity):
            slots.size, slots.offset = map_size, against(*camera(world))
        slots.item = _placed(world, entity, _window(world, entity, frames), ORIGIN if map_size else camera(world))
    return slots


def _fixed_on_map(world: World, entity: Entity) -> Pair | None:
    """The map's size, if the class's sprites keep their places on one that scrolls. They then scroll as one node."""
    # A Camera stays inside the map. Code that scrolls by hand may not.
    stages = stages_of(world, entity)
    maps = [map_of(world, stage) if setting_of(world, stage, "camera", Camera) else None for stage in stages]
    moves = any(is_mutable(field_of(world, entity, name)) for name in "xy")
    if moves or all(each.constant for each in camera(world)) or not (maps and all(maps)):
        return None
    sizes = [extent(world, tilemap) for tilemap in maps]
    return max(width for width, _ in sizes), max(height for _, height in sizes)


def _cells(world: World, entity: Entity, frames: Frames) -> list[int]:
    cells = cells_shown(world, entity, len(frames.images))
    if cells[-1] >= len(frames.images):
        cause = f"{entity.name}'s sheet has no cell {cells[-1]}"
        raise BuildError(attribute_place(entity.cls, "frame"), cause, f"Its cells are 0 to {len(frames.images) - 1}.")
    return cells


def _atlas(world: World, entity: Entity, frames: Frames) -> Atlas:
    """Classes that name one Sheet share one image, which a device then loads and decodes once."""
    sharers = [other for other in world.sprites if other.cls.sheet is entity.cls.sheet and other.capacity]
    packed = sorted({cell for other in sharers for cell in _cells(world, other, frames)})
    return atlas_of(world, frames, packed, max(1, *(abs(other.cls.scale) for other in sharers)))


def _window(world: World, entity: Entity, frames: Frames) -> Window:
    """There is a frame for each cell, and again for each way that it can be flipped."""
    cells = _cells(world, entity, frames)
    flips = [field_of(world, entity, name) for name in ("flip_x", "flip_y")]
    ways = [[bool(flip.value)] if flip.constant else [False, True] for flip in flips]
    numbers = range(cells[0] if len(cells) == 1 or cells[0] > MAX_PADDING else 0, cells[-1] + 1)
    shown = [Frame(cell, (x, y)) for y, x in itertools.product(*ways[::-1]) for cell in numbers]
    frame = ops.arithmetic("-", field_of(world, entity, "frame"), numbers[0]) if len(cells) > 1 else ZERO
    for flip, stride in zip(flips, (len(numbers), len(numbers) * len(ways[0])), strict=True):
        if not flip.constant:
            frame = ops.arithmetic("+", frame, ops.select(flip, ops.number(stride), ZERO))
    return Window(size=frames.size, atlas=_atlas(world, entity, frames), frames=shown, frame=frame)


def _placed(world: World, entity: Entity, window: Window, scrolled: Point) -> Window:
    field = partial(field_of, world, entity)
    (width, height), (across, down) = window.size, ANCHORS[entity.cls.anchor]
    at = list(point(-across * width, -down * height))
    offset = [ops.arithmetic("-", field(name), shift, NUMBER) for name, shift in zip("xy", scrolled, strict=True)]
    # Each key of a transform costs the engine, so a sprite that moves along one axis is laid out along the other.
    if len(still := [axis for axis in (0, 1) if not is_mutable(offset[axis])]) == 1:
        edge = ops.arithmetic("+", offset[axis := still[0]], at[axis])
        # A slot that is used again would cost a layout each time.
        if edge.constant or not world.solver.holds(facts.IsDestroyed(entity)):
            at[axis], offset[axis] = edge, ZERO
    return replace(
        window,
        at=(at[0], at[1]),
        offset=(offset[0], offset[1]),
        pivot=((across - 0.5) * width, (down - 0.5) * height),
        angle=field("angle"),
        scale=field("scale"),
        opacity=field("opacity"),
        visible=ops.and_(ops.truth(ops.read(pool_of(entity).born, SELF)), ops.truth(field("visible"))),
    )
