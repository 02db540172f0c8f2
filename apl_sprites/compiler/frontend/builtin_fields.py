"""The fields and settings that the engine gives every sprite and game."""

from collections.abc import Callable
from typing import Any

from apl_sprites.api.containers import List
from apl_sprites.api.physics import Physics
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import as_index, settle
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import MISSING, Entity
from apl_sprites.limits import MAX_QUEUED
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import clips, stage

NUMBERS = {"x", "y", "vx", "vy", "frame", "scale", "angle", "opacity"} | {
    "_ax",
    "_ay",
    "_gravity",
    "_friction",
    "_camera_x",
    "_camera_y",
}
SPRITE_STATE = ("x", "y", "vx", "vy", "frame", "flip_x", "flip_y", "scale", "angle", "opacity", "visible")
_STAGE_SETTINGS = ("background", "hud", "tilemap")
_SETTINGS = {
    "sprite": ("sheet", "clips", "anchor", "pool", "layer", "hitbox"),
    "scene": _STAGE_SETTINGS,
    "game": (*_STAGE_SETTINGS, "name", "size", "fps"),
}
INSTEAD = {
    "clip": "Call self.play(name), or define pose.",
    "sheet": "Put all of a class's pictures on one sheet, and choose with frame or a clip.",
    "scene": "Call game.go(Scene).",
    "tilemap": "Give each level a Scene, and call game.go.",
    "background": "Give each look a Scene, and call game.go.",
    "hud": "Give a Label a field that shows it, with when=.",
    "Label": 'Assign a field, and show it with Label("{field}").',
    "Physics": "Assign self.gravity or self.friction.",
    "layer": "Drawing order is fixed for each class. Spawn a sprite of a subclass that has the other layer.",
}

READERS: dict[str, Callable[[Any], Any]] = {
    "clip": clips.name_of,
    "clip_done": clips.is_done,
    "time": stage.seconds,
    "width": stage.width,
    "height": stage.height,
    "on_tv": intrinsics.on_tv,
    "locale": intrinsics.locale,
}
"""Built-ins that are worked out from other fields."""

_COPIED_BY_CLONE = {"_ax", "_ay", "_gravity", "_friction", "_on_ground", "_at", "_locked"}
SCRATCH = ("_met", "_cue", "_ended", "_wall_x", "_wall_y", "_landed")
"""Fields that only statements read, so the view and the tools need not see them."""
_PRIVATE: dict[str, Value] = (
    dict.fromkeys(["_ax", "_ay", "_gravity", "_friction", "_at", "_cue", "_ended", "_until", "_wake", "_place"], 0)
    | dict.fromkeys(["_camera_x", "_camera_y", "_pointer_x", "_pointer_y", "_map", "_ticket"], 0)
    | dict.fromkeys(["_on_ground", "_landed", "_locked", "_box"], False)
    | dict.fromkeys(["_pointer_down", "_paused", "_restart", "_framed", "_held"], False)
    | dict.fromkeys(["_scene", "_next", "_music", "_owner", "_dragged"], None)
    | dict.fromkeys(["_stood_x", "_stood_y", "_stood_at"], 0)
    | dict.fromkeys(["_wall_x", "_wall_y"], "")
    | dict.fromkeys(["_met", "_was", "_tiles", "_unstarted", "_undrawn"], List[Value](capacity=MAX_QUEUED))
    | dict.fromkeys(["_epoch", "_seed", "_spawner"], 1)
)
"""What the engine's own fields start as. After a dot comes what one of several is for."""


def settings(entity: Entity) -> tuple[str, ...]:
    return _SETTINGS[entity.kind]


def is_bookkeeping(name: str) -> bool:
    kind, _, part = name.partition(".")
    is_timed_state = kind in ("_until", "_box") and bool(part)  # A clone takes a state with its time.
    return kind in _PRIVATE and name not in _COPIED_BY_CLONE and not is_timed_state


def initial_value(entity: Entity, name: str) -> Value:
    """What one of the engine's own fields starts as."""
    if name in ("_gravity", "_friction"):
        return getattr(declarations.setting(entity, "physics", Physics), name[1:], 0)
    return _PRIVATE.get(name.partition(".")[0], MISSING)


def checked_frame(cx: Context, entity: Entity, value: Value) -> Value:
    frames = declarations.frames(cx.world, entity.cls.sheet)
    if frames is None:
        return value
    count, frame = len(frames.images), as_index(cx, value)
    cause, remedy = f"{entity.name}'s sheet has no such cell", f"Its cells are 0 to {count - 1}."
    if frame.constant and not 0 <= frame.value < count:
        cx.refuse(f"{entity.name}'s sheet has no cell {frame.value}", remedy)
    cx.world.solver.learn(facts.ShowsCell(entity, frame.value if frame.constant else None))
    frame = cx.capture(frame, "frame")
    inside = ops.and_(ops.compare(">=", frame, 0), ops.compare("<", frame, count))
    return settle(cx, ops.select(inside, frame, cx.fault(INT, cause, remedy), INT))
