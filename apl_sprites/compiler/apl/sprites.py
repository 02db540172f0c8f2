"""A layout for each sprite class, and the pool that repeats it."""

import itertools
from dataclasses import dataclass, field

from apl_sprites.api.game import Camera
from apl_sprites.art.sheets import Frames
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.apl.bindings import bindings, formula_bindings
from apl_sprites.compiler.apl.commands import set_value
from apl_sprites.compiler.apl.drawing import SLIDES, Drawing, slide
from apl_sprites.compiler.apl.geometry import FILLING, OVERSIZED, UNSEEN, UPRIGHT, dp, in_dp, placed
from apl_sprites.compiler.apl.names import FRAME, SLOTS
from apl_sprites.compiler.front import declarations
from apl_sprites.compiler.front.source import attribute_place
from apl_sprites.compiler.front.world import Cell, Entity, World
from apl_sprites.compiler.game.bodies import ANCHORS
from apl_sprites.compiler.game.clips import cells_shown
from apl_sprites.compiler.game.spawning import pool_of
from apl_sprites.compiler.game.stages import setting_of
from apl_sprites.compiler.game.terrain import extent, map_of
from apl_sprites.compiler.game.viewing import field_of, stages_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import GROUP, SELF, Expr
from apl_sprites.compiler.ir.types import NUMBER
from apl_sprites.errors import BuildError

MOST_PADDING = 8
"""Up to this many unused slides are cheaper than a subtraction at each frame."""
TAKEN = {
    "Container",
    "Frame",
    "Image",
    "Text",
    "TouchWrapper",
    "Video",
    "Sprite",
    "Cell",
    "Button",
    "Pager",
    "Sequence",
    "ScrollView",
}
TAKEN |= {"EditText", "GridSequence", "Host", "VectorGraphic", "FlexSequence"}
ENLIST = set_value(SLOTS, [f"${{{SLOTS}}}", "${[event.source.bind,event.source.uid]}"])
"""Each slot adds its live bindings and its uid to the game's table."""


def layout_name(entity: Entity) -> str:
    return entity.name + "_" * (entity.name in TAKEN)


@dataclass
class Picture:
    """How a class is drawn. `shared` has the bindings that all its slots read."""

    item: Json
    shared: Json = field(default_factory=dict)
    frame: Expr | None = None


def class_layout(drawing: Drawing, entity: Entity, picture: Picture) -> Json:
    item, own = picture.item | {"onMount": [ENLIST]}, bindings(drawing.writer, entity.pool)
    if picture.frame is None:
        return {"item": item | {"bind": own}}
    if all(binding["name"] != FRAME for binding in own):
        own.append({"name": FRAME, "value": drawing.follow(picture.frame)})
    if not any("onChange" in binding for binding in own):
        return {"bind": own, "item": item}
    # Amazon's linter allows onChange only on a component's bindings.
    window = {"type": "Sprite", "width": "100%", "height": "100%"}
    return {"item": item | {"type": "Container", "position": "absolute", "bind": own, "item": window}}


def pool_component(drawing: Drawing, entity: Entity, picture: Picture | None) -> Json:
    slots = pool_of(entity).slots
    shared = [{"name": name, "value": value} for name, value in (picture.shared if picture else {}).items()]
    component: Json = {"type": "Container", "id": entity.name, **FILLING, "bind": shared}
    if not slots:
        return component
    if world_size := _scrolls_as_one(drawing, entity):
        component |= placed(*world_size) | OVERSIZED | drawing.scrolling(*drawing.camera())
    sprite, stride = {"type": layout_name(entity)}, GROUP * slots.step
    if len(slots) <= GROUP and not world_size:
        return component | {"data": f"${{Array.range({slots.start},{slots.stop},{slots.step})}}", "item": sprite}
    own = f"${{Array.range(data,Math.min(data+{stride},{slots.stop}),{slots.step})}}"
    group: Json = {"type": "Container", **FILLING, **(UPRIGHT if world_size else {}), "data": own, "item": sprite}
    if pulses := formula_bindings(drawing.writer, [each for each in pool_of(entity).formulas if each.of_group]):
        group["bind"] = pulses
    return component | {"data": f"${{Array.range({slots.start},{slots.stop},{stride})}}", "item": group}


def _scrolls_as_one(drawing: Drawing, entity: Entity) -> tuple[float, float] | None:
    """Sprites that keep their place on a map scroll in one container of its size."""
    world = drawing.world
    # A Camera stays inside the map. Code that scrolls by hand may not.
    stages = stages_of(world, entity)
    maps = [map_of(world, stage) if setting_of(world, stage, "camera", Camera) else None for stage in stages]
    moves = any(_changes(field_of(world, entity, name)) for name in "xy")
    if moves or all(each.constant for each in drawing.camera()) or not all(maps):
        return None
    sizes = [extent(world, tilemap) for tilemap in maps]
    return max(width for width, _ in sizes), max(height for _, height in sizes)


def _cells(world: World, entity: Entity, frames: Frames) -> list[int]:
    cells = cells_shown(world, entity, len(frames.images))
    if cells[-1] >= len(frames.images):
        cause = f"{entity.name}'s sheet has no cell {cells[-1]}"
        raise BuildError(attribute_place(entity.cls, "frame"), cause, f"Its cells are 0 to {len(frames.images) - 1}.")
    return cells


def picture_of(drawing: Drawing, entity: Entity) -> Picture:
    world, cls = drawing.world, entity.cls
    frames = declarations.frames(world, cls.sheet)
    if frames is None:
        return Picture(UNSEEN)

    def state(name: str) -> Expr:
        return field_of(world, entity, name)

    cells, (width, height) = _cells(world, entity, frames), frames.size
    # Classes that name one Sheet share one image, which a device then loads and decodes once.
    sharers = [other for other in world.sprites if other.cls.sheet is cls.sheet and other.capacity]
    packed = sorted({cell for other in sharers for cell in _cells(world, other, frames)})
    atlas = drawing.atlas(frames, packed, max(1, *(abs(other.cls.scale) for other in sharers)))
    picture, camera = Picture({}), [ops.number(0)] * 2 if _scrolls_as_one(drawing, entity) else drawing.camera()
    flips = [state("flip_x"), state("flip_y")]
    if len(cells) == 1 and all(flip.constant and not flip.value for flip in flips):
        left, top = atlas.corners[cells[0]]
        image = {"type": "Image", "source": drawing.url(atlas.asset), "scale": "fill"} | placed(
            *atlas.size, -left, -top
        )
        item = {"type": "Container", **placed(width, height), "item": image}
    else:
        ways = [[bool(flip.value)] if flip.constant else [False, True] for flip in flips]
        numbers = range(cells[0] if len(cells) == 1 or cells[0] > MOST_PADDING else 0, cells[-1] + 1)
        table = [slide(atlas, frames.size, n, (x, y)) for y, x in itertools.product(*ways[::-1]) for n in numbers]
        picture.shared = drawing.sheet_of(atlas) | {SLIDES: table}
        frame = ops.arithmetic("-", state("frame"), numbers[0]) if len(cells) > 1 else ops.number(0)
        for flip, stride in zip(flips, (len(numbers), len(numbers) * len(ways[0])), strict=True):
            if not flip.constant:
                frame = ops.arithmetic("+", frame, ops.select(flip, ops.number(stride), ops.number(0)))
        if (held := drawing.program.relocate(ops.bare(frame))).op == "read":
            drawing.writer.names.give(held.value, FRAME)
        item, picture.frame = {"type": "Sprite", "width": dp(width), "height": dp(height)}, frame
    across, down = ANCHORS[cls.anchor]
    x, y = (ops.arithmetic("-", state(name), shift, NUMBER) for name, shift in zip("xy", camera, strict=True))
    pivot = (across - 0.5) * width, (down - 0.5) * height
    alive = ops.truth(ops.read(pool_of(entity).born, SELF))
    item |= {"left": dp(-across * width), "top": dp(-down * height)}
    move = drawing.translation(x, y)
    # Each key of a transform costs the engine, so a sprite that moves along one axis is laid out along the other.
    if len(steady := [axis for axis, place in enumerate((x, y)) if not _changes(place)]) == 1:
        side, key, place = [("left", "translateX", x), ("top", "translateY", y)][steady[0]]
        item[side] = drawing.follow(in_dp(ops.arithmetic("-", place, (across * width, down * height)[steady[0]])))
        del move[key]
    turns = _turning(drawing, state("angle"), state("scale"), pivot)
    item["transform"] = [move, *turns]
    if not (opacity := state("opacity")).constant or opacity.value != 1:
        item["opacity"] = drawing.follow(opacity)
    picture.item = item | drawing.display(ops.and_(alive, ops.truth(state("visible"))))
    return picture


def _changes(expr: Expr) -> bool:
    return any(isinstance(var, Cell) and var.restless for var in expr.reads)


def _turning(drawing: Drawing, angle: Expr, scale: Expr, pivot: tuple[float, float]) -> list[Json]:
    """APL turns and scales about the middle. `pivot` is the anchor, from there."""
    changes = [("rotate", angle, 0), ("scale", scale, 1)]
    steps = [
        {name: drawing.follow(value)} for name, value, plain in changes if not value.constant or value.value != plain
    ]
    if not steps or not any(pivot):
        return steps
    there, back = ({"translateX": dp(way * pivot[0]), "translateY": dp(way * pivot[1])} for way in (1, -1))
    return [there, *steps, back]
