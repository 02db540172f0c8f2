"""A class's boxes and physics, as built-in behaviour reads them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from apl_sprites.api.declaration import Pair
from apl_sprites.api.physics import Box, Physics
from apl_sprites.compiler.engine.looks import stretches
from apl_sprites.compiler.engine.terrain import terrain_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.attributes import sole_entity
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine.motion import GAP

AXES = (0, 1)
ANCHORS = {"center": (0.5, 0.5), "feet": (0.5, 1), "topleft": (0, 0)}
MAX_TILES_ACROSS = 500


@dataclass(frozen=True)
class Outline:
    """A box, by half its size and where its middle is from the anchor. `at` moves it, and mirrors with a flip."""

    half: Pair
    middle: Pair
    at: Pair


@dataclass(eq=False)
class HookMethod:
    """A hook's method, by name."""

    method: str


@dataclass(eq=False)
class SpriteBody:
    """A class's hit box, drawn box, physics settings and hooks, as constants for built-in behaviour."""

    box: Outline
    drawn: Outline
    solid: Outline
    """What walls and edges stop: the hit box, at the scale that the class starts with, flipped either way."""
    probes: tuple[list[float], list[float]]
    """The collision probes. By axis, points along the solid box that no tile can slip between."""
    stretches: tuple[str | None, ...]
    """By axis, the name of the field that stretches it."""
    walls: bool
    edges: tuple[str, str]
    top_speed: tuple[float | None, float | None]
    sleeps: bool
    on_wall: list[HookMethod]
    on_land: list[HookMethod]
    on_tap: list[HookMethod]
    on_drag: list[HookMethod]


def outline(entity: Entity, box: Box | Pair, scale: Pair = (1, 1)) -> Outline:
    size, (x, y) = ((box.width, box.height), box.at) if isinstance(box, Box) else (box, (0, 0))
    across, down = ANCHORS[entity.cls.anchor]
    width, height = size[0] * scale[0], size[1] * scale[1]
    half, middle = (width / 2, height / 2), ((0.5 - across) * width, (0.5 - down) * height)
    return Outline(whole(half), whole(middle), whole((x * scale[0], y * scale[1])))


def _drawn_size(world: World, entity: Entity) -> Box | Pair:
    frames = declarations.frames(world, entity.cls.sheet)
    return frames.size if frames else entity.cls.hitbox or (0, 0)


def box_on(world: World, entity: Entity, given: Box | Pair, scale: Pair = (1, 1)) -> Outline:
    """A box on a class's picture. One that has an `at` mirrors about the picture's middle, wherever the anchor is."""
    drawn, box = outline(entity, _drawn_size(world, entity), scale), outline(entity, given, scale)
    middle = whole(drawn.middle[axis] if box.at[axis] else box.middle[axis] for axis in AXES)
    return Outline(box.half, middle, whole(box.middle[axis] + box.at[axis] - middle[axis] for axis in AXES))


def _either_way(box: Outline, flips: tuple[bool, ...]) -> Outline:
    """A box that covers both places of one that mirrors. Otherwise turning round could put it inside a wall."""
    half = whole(box.half[axis] + abs(box.at[axis]) * flips[axis] for axis in AXES)
    return Outline(half, box.middle, whole(0 if flips[axis] else box.at[axis] for axis in AXES))


def whole(pair: Iterable[float]) -> Pair:
    """Whole numbers as ints, so that adding one to a place that is an int keeps it an int."""
    x, y = (int(number) if number % 1 == 0 else number for number in pair)
    return x, y


def body_of(world: World, entity: Entity) -> SpriteBody:
    flips = (entity.varying("flip_x"), entity.varying("flip_y"))
    key = ("body", entity, terrain_of(world), flips, stretches(world, entity))
    return world.remember(key, lambda: _body(world, entity, flips))


def initial_scale(world: World, entity: Entity) -> Pair:
    """The size that a class's sprites start with, along each axis, as a multiple of their picture's."""
    x, y = (abs(entity.cls.scale * (getattr(entity.cls, name) if name else 1)) for name in stretches(world, entity))
    return x, y


def _body(world: World, entity: Entity, flips: tuple[bool, ...]) -> SpriteBody:
    drawn, terrain = _drawn_size(world, entity), terrain_of(world)
    box = entity.cls.hitbox or drawn
    physics = declarations.setting(entity, "physics", Physics) or Physics(walls=False)
    solid = _either_way(box_on(world, entity, box, initial_scale(world, entity)), flips)
    if any(2 * solid.half[axis] > MAX_TILES_ACROSS * min(terrain.tile[axis]) for axis in AXES):
        cause = f"{entity.name}'s box is more than {MAX_TILES_ACROSS} tiles or stages across"
        raise BuildError(entity.where, cause, "Make its hitbox or its scale smaller.")
    across, down = (_probes(2 * solid.half[axis], min(terrain.tile[axis])) for axis in AXES)
    edges, top = physics.edges, physics.top_speed
    on_wall, on_land, on_tap, on_drag = (
        [HookMethod(method) for method in declarations.hooks(entity, kind)]
        for kind in ("on_wall", "on_land", "on_tap", "on_drag")
    )
    return SpriteBody(
        box_on(world, entity, box),
        outline(entity, drawn),
        solid,
        (across, down),
        stretches(world, entity),
        physics.walls and terrain.first_floor < terrain.first_changeable,
        edges if isinstance(edges, tuple) else (edges, edges),
        top if isinstance(top, tuple) else (top, top),
        physics.sleeps,
        on_wall,
        on_land,
        on_tap,
        on_drag,
    )


def _probes(length: float, tile: float) -> list[float]:
    last = max(length - GAP, GAP)
    return [GAP + step * tile for step in range(math.ceil((last - GAP) / tile))] + [last]


@built_in(intrinsics.body_of)
def _body_of(cx: Context, sprite: Value) -> SpriteBody:
    return body_of(cx.world, sole_entity(cx, sprite))
