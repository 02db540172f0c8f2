"""Mistakes that compile, but that nobody means. These are checked once the whole game is known."""

import difflib
import dis
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType

from apl_sprites.api.events import Events
from apl_sprites.api.game import Camera, Game, Scene
from apl_sprites.api.maps import TileMap
from apl_sprites.api.physics import Physics
from apl_sprites.api.pictures import Sheet
from apl_sprites.api.sound import Music
from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.frontend.attributes import public_names
from apl_sprites.compiler.frontend.builtin_fields import settings
from apl_sprites.compiler.frontend.source import attribute_place, is_ours
from apl_sprites.compiler.frontend.syntax.expressions import outer_names
from apl_sprites.compiler.model.values import MISSING
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where, did_you_mean

CLOSE = 0.8
LONG_NAME = 7
SETTING_OF = {Sheet: "sheet", Physics: "physics", Events: "events", Camera: "camera", TileMap: "tilemap"}
OPTIONAL_SETTINGS: dict[str, dict[str, type]] = {
    "sprite": {"physics": Physics, "events": Events},
    **{kind: {"camera": Camera, "music": Music} for kind in ("scene", "game")},
}
BASES = {"sprite": Sprite, "scene": Scene, "game": Game}


def check_game(world: World) -> None:
    for entity in world.entities.values():
        _check_unused(world, entity)
        _check_unread(entity)
    assigned = {cell.name.rpartition(".")[2] for cell in world.globals.values()}
    for function in world.functions:
        _check_names(function, assigned)


def _closest(name: str, names: list[str]) -> str | None:
    """Too many words are near a very short name, `row1` is no slip for `row2`, and `range` is none for `angle`."""
    stem = name.rstrip("0123456789")
    others = [each for each in names if each.rstrip("0123456789") != stem and (len(each) > 2 or each == name.lower())]
    close = difflib.get_close_matches(name.lower(), others, len(others) or 1, CLOSE)
    return next((each for each in close if _is_slip(name.lower(), each)), None)


def _is_slip(typed: str, meant: str) -> bool:
    """A short word may have one letter added, dropped, changed or swapped with the next. A long one may have more."""
    start = next((at for at, letter in enumerate(typed) if letter != meant[at : at + 1]), len(typed))
    a, b = typed[start:], meant[start:]
    is_one_edit = a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]
    return is_one_edit or max(len(typed), len(meant)) >= LONG_NAME


def _check_unused(world: World, entity: Entity) -> None:
    """An attribute that nothing uses, and that is nearly a built-in's name, is that name misspelt."""
    base = BASES[entity.kind]
    built_ins = [name for name in dir(base) if name[0] != "_"] + ["physics", "events", "camera", "music"]
    users = [cls for cls in entity.cls.__mro__ if cls not in base.__mro__]
    named = {name for function in world.functions for code in _codes(function.__code__) for name in code.co_names}
    for name, value in [item for cls in users for item in vars(cls).items()]:
        is_used = (
            name in named or name in entity.cells or (entity.cls, name) in world.used or hasattr(value, "triggers")
        )
        if name[0] == "_" or is_used:
            continue
        if name in ("gravity", "friction", "top_speed", "edges") and entity.pool:
            remedy = f"Write physics = Physics({name}={value!r:.40})."
            raise BuildError(attribute_place(entity.cls, name), f"{entity.name}.{name} does nothing by itself", remedy)
        if (kind := OPTIONAL_SETTINGS[entity.kind].get(name)) and not isinstance(value, kind | None):
            cause = f"{entity.name}.{name} does nothing unless it is a {kind.__name__}"
            raise BuildError(attribute_place(entity.cls, name), cause, f"Write {name} = {kind.__name__}(...).")
        meant = SETTING_OF.get(type(value))
        if meant and isinstance(getattr(entity.cls, meant, None), type(value)):
            continue
        if not meant and name not in built_ins:
            meant = _closest(name.removeprefix("on_") if inspect.isfunction(value) else name, built_ins)
            meant = name[3:] if name in ("on_start", "on_update") else meant
        if meant and not any(meant in vars(cls) for cls in users):
            remedy = f'Did you mean "{meant}"? If not, use it or remove it.'
            raise BuildError(attribute_place(entity.cls, name), f"nothing uses {entity.name}.{name}", remedy)


def _check_unread(entity: Entity) -> None:
    """So is a field that is assigned, but neither declared nor read."""
    meanings = [each for each in public_names(entity) if _is_meant(entity, each)]
    for name, cell in entity.cells.items():
        is_unread = cell.varies and cell.initial is MISSING and not cell.was_read and name[0] != "_"
        if is_unread and (meant := _closest(name, meanings)):
            remedy = f'Did you mean "{meant}"? If not, declare it in the class: {name} = 0.'
            raise BuildError(cell.where, f'{entity.name} has no field "{name}" that anything reads', remedy)


def _is_meant(entity: Entity, name: str) -> bool:
    if not hasattr(entity.cls, name):
        return entity.cells[name].was_read
    return name not in settings(entity) and not callable(getattr(entity.cls, name))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _check_names(function: FunctionType, assigned: set[str]) -> None:
    """A branch that is never taken is never lowered, but a misspelt name in it should not wait for that day."""
    known = outer_names(function).keys() | {"game"} | assigned
    for code in _codes(function.__code__):
        if not known.issuperset(code.co_names) and not is_ours(code.co_filename):
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL" and step.argval not in known and step.positions:
                    line, _, start, end = (each or 0 for each in step.positions)
                    remedy = did_you_mean(step.argval, known) or "Define it, or import it."
                    raise BuildError(
                        Where(code.co_filename, line, start, end), f'there is nothing called "{step.argval}"', remedy
                    )
