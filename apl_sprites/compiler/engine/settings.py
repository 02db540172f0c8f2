"""Check what a class declares, before any of its code is read."""

import inspect
import os
from collections.abc import Mapping, Sequence
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.declaration import is_number, is_pair, is_rgb, is_text
from apl_sprites.api.game import layers_of
from apl_sprites.api.handlers import Hook, Overlap
from apl_sprites.api.hud import Bar, Button, Label, Panel, Widget
from apl_sprites.api.maps import TileMap
from apl_sprites.api.physics import Box
from apl_sprites.api.pictures import Backdrop, Clip, Sheet
from apl_sprites.api.skill import Question, exposed, saved
from apl_sprites.compiler.engine.bodies import ANCHORS
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.source import attribute_place, has_yield_in
from apl_sprites.compiler.model.world import Entity
from apl_sprites.errors import BuildError, did_you_mean, listed
from apl_sprites.limits import MAX_FPS, MAX_SPRITES


def _is_size(value: Any) -> bool:
    return is_pair(value) and min(value) > 0


def _is_background(value: Any) -> bool:
    return value is None or all(isinstance(v, str | os.PathLike | Backdrop) or is_rgb(v) for v in layers_of(value))


def _is_needed(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind is parameter.POSITIONAL_OR_KEYWORD


def _all_are(kind: Any, values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


_NUMBER = (is_number, "a number")
_FLAG = (lambda value: isinstance(value, bool), "True or False")
_STAGE = {
    "background": (_is_background, "a colour, a picture's file, a Backdrop, or a list of those"),
    "hud": (
        lambda v: isinstance(v, Sequence) and _all_are(Label | Bar | Panel, v),
        'a list, such as [Label("Score {score}")]',
    ),
    "tilemap": (lambda v: isinstance(v, TileMap | None), 'a map, such as TileMap("level.tmx")'),
}
RULES: dict[str, dict[str, tuple[Any, str]]] = {
    "sprite": {
        "sheet": (lambda v: isinstance(v, Sheet | None), 'a sheet, such as Sheet("hero.png", columns=4)'),
        "clips": (
            lambda v: isinstance(v, Mapping) and _all_are(str, v) and _all_are(Clip, v.values()),
            'a dict of clips, such as {"walk": Clip([0, 1], fps=8)}',
        ),
        "anchor": (lambda v: isinstance(v, str) and v in ANCHORS, listed(ANCHORS, "or")),
        "pool": (lambda v: v is None or (type(v) is int and 0 < v <= MAX_SPRITES), f"from 1 to {MAX_SPRITES}"),
        "hitbox": (lambda v: isinstance(v, Box | None) or _is_size(v), "a width and a height, or a Box"),
        "frame": (lambda v: isinstance(v, int) and v >= 0, "a cell's number"),
        **dict.fromkeys(["layer", "x", "y", "vx", "vy", "scale", "angle", "opacity"], _NUMBER),
        **dict.fromkeys(["flip_x", "flip_y", "visible"], _FLAG),
    },
    "scene": _STAGE,
    "game": {
        **_STAGE,
        "name": (is_text, 'the words that open the skill, such as "rabbit meadow"'),
        "size": (_is_size, "a width and a height, such as (320, 160)"),
        "fps": (lambda v: is_number(v) and 1 <= v <= MAX_FPS, f"ticks a second, from 1 to {MAX_FPS}"),
    },
}


def check_settings(entity: Entity) -> None:
    cls = entity.cls

    def refuse(name: str, cause: str, remedy: str) -> BuildError:
        return BuildError(attribute_place(cls, name), cause, remedy)

    hud = getattr(cls, "hud", None)
    widgets = [each for each in (hud if isinstance(hud, list | tuple) else [hud]) if isinstance(each, Widget)]
    if any(isinstance(each, Button) for each in widgets):
        raise refuse("hud", "a Button belongs to a command", "Write @command(button=Button(...)) above a method.")
    rules = RULES[entity.kind] | ({"hud": _STAGE["hud"]} if widgets else {})  # Any other hud is a sprite's own field.
    for name, (holds, wanted) in rules.items():
        value = inspect.getattr_static(cls, name)
        if inspect.isfunction(value) or isinstance(value, property):
            raise refuse(name, f"{name} is built in, and cannot be a method", "Give yours another name.")
        if not holds(value):
            hint = did_you_mean(value, ANCHORS) if name == "anchor" else ""
            if isinstance(value, tuple) and len(value) == 1 and holds(value[0]):
                raise refuse(name, f"the comma at the end makes {name} a tuple", "Take it away.")
            raise refuse(name, f"{entity.name}.{name} cannot be {value!r:.60}", hint or f"Give {wanted}.")
    for hook in ("start", "update", *["pose"] * bool(entity.pool)):
        if not inspect.isfunction(getattr(cls, hook)):
            raise refuse(hook, f"{hook} is a hook, and must be a method", "Give your own field another name.")
        if extra := [
            each for each in list(inspect.signature(getattr(cls, hook)).parameters.values())[1:] if _is_needed(each)
        ]:
            remedy = f"Write def {hook}(self). A tick is always 1 / game.fps seconds, and spawn sets fields by name."
            raise refuse(hook, f"nothing gives {hook} its {extra[0].name}", remedy)
    if entity.pool and has_yield_in(cls.pose):
        raise refuse("pose", "pose cannot yield", "Return a clip's name. Do what takes time in a script.")
    if entity.kind == "scene" and any(
        "__init__" in vars(base) for base in cls.__mro__ if base.__module__ == cls.__module__
    ):
        raise refuse("__init__", f"{entity.name}'s __init__ would never run", "Use class attributes and start.")
    for name, value in entity.members.items():
        if isinstance(value, Question) and entity.kind != "game":
            raise refuse(name, "only the game can have a Question", "Move it to the game's class.")
        if value is saved or value is exposed:
            raise refuse(name, f"{value.__name__} needs a first value", f"Write {name} = {value.__name__}(0).")
    if entity.kind == "scene" and (names := list(cls._shared)):
        raise refuse(names[0], "a scene's fields cannot be saved or exposed", f"Make {names[0]} a field of the game.")
    for name in dir(cls) if entity.pool else ():
        if isinstance(grid := getattr(cls, name), Grid) and grid.sheet:
            raise refuse(name, "a sprite's grid cannot be drawn", "Make it a field of the game or of a scene.")
    if not entity.pool:
        hooks = [each for _, each in declarations.decorators(entity, Hook) if each.kind != "on_message"]
        for decorator in [*hooks, *(each for _, each in declarations.decorators(entity, Overlap))]:
            remedy = "Move the method to a sprite class. For a tap anywhere, use @command(tap=True) and game.pointer_x."
            raise BuildError(decorator.where, "only a sprite can have this kind of handler", remedy)
