"""Keep a sprite's components still while the camera is far from it. A view host pays for each one that changes."""

import math
from dataclasses import replace

from apl_sprites.compiler.engine.screen import expands
from apl_sprites.compiler.engine.view.common import camera
from apl_sprites.compiler.engine.viewing import field_of, is_mutable
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Binding, Expr, Var
from apl_sprites.compiler.ir.types import BOOL, INT, NUMBER
from apl_sprites.compiler.ir.view import ZERO, Slots, Window
from apl_sprites.compiler.model.world import Entity, World

MARGIN = 0.1
"""Beyond the stage's edge, as a part of its side. A shake reaches less far."""
STEPS = 4
"""Sprites that are fixed to the map see the camera move in this many steps across the stage."""


def cull(world: World, entity: Entity, slots: Slots) -> None:
    """Far from the camera, a sprite shows its first frame. One that moves waits beyond the stage's corner."""
    window, view = slots.item, camera(world)
    axes = [axis for axis in (0, 1) if is_mutable(view[axis])]
    if not (axes and isinstance(window, Window)) or expands(world):
        return
    scales = [window.scale, *window.stretch]
    if not all(each.constant for each in scales) or (slots.size and window.frame.constant):
        return
    reach = math.ceil(math.hypot(*window.size) * abs(scales[0].value) * max(abs(each.value) for each in scales[1:]))
    tests = []
    for axis in axes:
        side, start = world.size[axis], view[axis]
        room = side * (0.5 + MARGIN) + reach
        if slots.size:
            start, room = _in_steps(slots, start, side / STEPS), room + side / STEPS / 2
        away = ops.arithmetic("-", ops.arithmetic("-", field_of(world, entity, "xy"[axis]), start, NUMBER), side / 2)
        tests.append(ops.compare("<", ops.call("Math.abs", NUMBER, away), room))
    near = Var("near", BOOL, slots.pool)
    slots.pool.bindings.append(Binding(near, ops.watch(ops.bare(ops.and_(*tests)))))
    is_near = ops.read(near, SELF)
    slots.item = window = replace(window, frame=ops.select(is_near, window.frame, ZERO, INT))
    if not slots.size:
        parked = [ops.number(-math.ceil(side * MARGIN) - 2 * reach) for side in world.size]
        x, y = (
            ops.select(is_near, offset, away if axis in axes else ZERO, NUMBER)
            for axis, (offset, away) in enumerate(zip(window.offset, parked, strict=True))
        )
        window.offset = x, y


def _in_steps(slots: Slots, place: Expr, step: float) -> Expr:
    """The camera's place, rounded once for each group of slots, so that few of its moves reach the sprites."""
    rounded = Var("camera", NUMBER, slots.pool)
    value = ops.arithmetic("*", ops.call("Math.round", NUMBER, ops.arithmetic("/", place, step)), step, NUMBER)
    slots.pool.bindings.append(Binding(rounded, ops.watch(ops.bare(value)), of_group=True))
    return ops.read(rounded, SELF)
