"""How a sprite class is drawn: which cell shows, and where."""

import itertools
from dataclasses import dataclass, field, replace
from functools import partial

from apl_sprites.api.declaration import Pair
from apl_sprites.api.game import Camera
from apl_sprites.art.atlas import Atlas
from apl_sprites.art.sheets import Frames
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import SLIDES, Drawing, slide
from apl_sprites.compiler.backend.geometry import UNSEEN, dp, in_dp, placed
from apl_sprites.compiler.backend.names import FRAME
from apl_sprites.compiler.engine.bodies import ANCHORS
from apl_sprites.compiler.engine.clips import cells_shown
from apl_sprites.compiler.engine.spawning import pool_of
from apl_sprites.compiler.engine.stages import setting_of
from apl_sprites.compiler.engine.terrain import extent, map_of
from apl_sprites.compiler.engine.viewing import field_of, is_restless, stages_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Expr
from apl_sprites.compiler.ir.types import NUMBER
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError

MOST_PADDING = 8
"""Up to this many unused slides are cheaper than a subtraction at each frame."""


@dataclass
class Picture:
    item: Json
    shared: Json = field(default_factory=dict)
    """The bindings that all the class's slots read."""
    frame: Expr | None = None
    """Which slide shows, unless the picture is still or one of its fields is that very number."""


def picture_of(drawing: Drawing, entity: Entity) -> Picture:
    world = drawing.world
    frames = declarations.frames(world, entity.cls.sheet)
    if frames is None:
        return Picture(UNSEEN)
    cells, atlas = _cells(world, entity, frames), _atlas(drawing, entity, frames)
    flips = [field_of(world, entity, name) for name in ("flip_x", "flip_y")]
    if len(cells) == 1 and all(flip.constant and not flip.value for flip in flips):
        picture = _still(drawing, atlas, frames.size, cells[0])
    else:
        picture = _sliding(drawing, atlas, frames.size, cells, field_of(world, entity, "frame"), flips)
    return replace(picture, item=picture.item | _placing(drawing, entity, frames.size) | _showing(drawing, entity))


def _cells(world: World, entity: Entity, frames: Frames) -> list[int]:
    cells = cells_shown(world, entity, len(frames.images))
    if cells[-1] >= len(frames.images):
        cause = f"{entity.name}'s sheet has no cell {cells[-1]}"
        raise BuildError(attribute_place(entity.cls, "frame"), cause, f"Its cells are 0 to {len(frames.images) - 1}.")
    return cells


def _atlas(drawing: Drawing, entity: Entity, frames: Frames) -> Atlas:
    """Classes that name one Sheet share one image, which a device then loads and decodes once."""
    world = drawing.world
    sharers = [other for other in world.sprites if other.cls.sheet is entity.cls.sheet and other.capacity]
    packed = sorted({cell for other in sharers for cell in _cells(world, other, frames)})
    return drawing.atlas(frames, packed, max(1, *(abs(other.cls.scale) for other in sharers)))


def _still(drawing: Drawing, atlas: Atlas, size: Pair, cell: int) -> Picture:
    left, top = atlas.corners[cell]
    image = {"type": "Image", "source": drawing.url(atlas.asset), "scale": "fill", **placed(*atlas.size, -left, -top)}
    return Picture({"type": "Container", **placed(*size), "item": image})


def _sliding(drawing: Drawing, atlas: Atlas, size: Pair, cells: list[int], cell: Expr, flips: list[Expr]) -> Picture:
    """There is a slide for each cell, and again for each way that it can be flipped."""
    ways = [[bool(flip.value)] if flip.constant else [False, True] for flip in flips]
    numbers = range(cells[0] if len(cells) == 1 or cells[0] > MOST_PADDING else 0, cells[-1] + 1)
    slides = [slide(atlas, size, n, (x, y)) for y, x in itertools.product(*ways[::-1]) for n in numbers]
    frame = ops.arithmetic("-", cell, numbers[0]) if len(cells) > 1 else ops.number(0)
    for flip, stride in zip(flips, (len(numbers), len(numbers) * len(ways[0])), strict=True):
        if not flip.constant:
            frame = ops.arithmetic("+", frame, ops.select(flip, ops.number(stride), ops.number(0)))
    held = drawing.program.relocate(ops.bare(frame))
    if held.op == "read":
        drawing.writer.names.give(held.value, FRAME)
    item = {"type": "Sprite", "width": dp(size[0]), "height": dp(size[1])}
    return Picture(item, drawing.sheet_of(atlas) | {SLIDES: slides}, None if held.op == "read" else frame)


def _placing(drawing: Drawing, entity: Entity, size: Pair) -> Json:
    state = partial(field_of, drawing.world, entity)
    camera = [ops.number(0)] * 2 if scrolls_as_one(drawing, entity) else drawing.camera()
    x, y = (ops.arithmetic("-", state(name), shift, NUMBER) for name, shift in zip("xy", camera, strict=True))
    (width, height), (across, down) = size, ANCHORS[entity.cls.anchor]
    layout, move = {"left": dp(-across * width), "top": dp(-down * height)}, drawing.translation(x, y)
    # Each key of a transform costs the engine, so a sprite that moves along one axis is laid out along the other.
    if is_restless(x) != is_restless(y):
        side, key, edge = (
            ("top", "translateY", ops.arithmetic("-", y, down * height))
            if is_restless(x)
            else ("left", "translateX", ops.arithmetic("-", x, across * width))
        )
        if edge.constant or not entity.solver.holds(
            facts.IsDestroyed(entity)
        ):  # A slot that is used again would cost a layout each time.
            layout[side] = drawing.follow(in_dp(edge))
            del move[key]
    pivot = (across - 0.5) * width, (down - 0.5) * height
    return layout | {"transform": [move, *_turning(drawing, state("angle"), state("scale"), pivot)]}


def _turning(drawing: Drawing, angle: Expr, scale: Expr, pivot: Pair) -> list[Json]:
    """APL turns and scales about the middle. `pivot` is the anchor, from there."""
    changes = [("rotate", angle, 0), ("scale", scale, 1)]
    steps = [
        {name: drawing.follow(value)} for name, value, plain in changes if not value.constant or value.value != plain
    ]
    if not steps or not any(pivot):
        return steps
    there, back = ({"translateX": dp(way * pivot[0]), "translateY": dp(way * pivot[1])} for way in (1, -1))
    return [there, *steps, back]


def _showing(drawing: Drawing, entity: Entity) -> Json:
    opacity, visible = (field_of(drawing.world, entity, name) for name in ("opacity", "visible"))
    fading = {} if opacity.constant and opacity.value == 1 else {"opacity": drawing.follow(opacity)}
    return fading | drawing.display(ops.and_(ops.truth(ops.read(pool_of(entity).born, SELF)), ops.truth(visible)))


def scrolls_as_one(drawing: Drawing, entity: Entity) -> Pair | None:
    """Sprites that keep their place on a map scroll in one container of its size."""
    world = drawing.world
    # A Camera stays inside the map. Code that scrolls by hand may not.
    stages = stages_of(world, entity)
    maps = [map_of(world, stage) if setting_of(world, stage, "camera", Camera) else None for stage in stages]
    moves = any(is_restless(field_of(world, entity, name)) for name in "xy")
    if moves or all(each.constant for each in drawing.camera()) or not (maps and all(maps)):
        return None
    sizes = [extent(world, tilemap) for tilemap in maps]
    return max(width for width, _ in sizes), max(height for _, height in sizes)
