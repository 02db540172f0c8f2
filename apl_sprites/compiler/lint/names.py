"""Names that are undefined, misspelt, or brought from another engine."""

import ast
import difflib
import dis
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType

from apl_sprites.api.events import Events
from apl_sprites.api.game import Camera, Game, Scene
from apl_sprites.api.hud import Bar, Label, Panel
from apl_sprites.api.maps import TileMap
from apl_sprites.api.other_engines import instead_of
from apl_sprites.api.physics import Physics
from apl_sprites.api.pictures import Sheet
from apl_sprites.api.sound import Music
from apl_sprites.api.speech import Voice
from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.engine.screen import FITS
from apl_sprites.compiler.engine.terrain import terrain_of
from apl_sprites.compiler.engine.timeline import timeline_of
from apl_sprites.compiler.frontend.attributes import public_names
from apl_sprites.compiler.frontend.builtin_fields import settings
from apl_sprites.compiler.frontend.source import attribute_place, is_ours, where_of
from apl_sprites.compiler.frontend.syntax.expressions import outer_names
from apl_sprites.compiler.lint.common import Lint, names_read, nodes_in
from apl_sprites.compiler.model.world import MISSING, Entity, World
from apl_sprites.errors import Where, did_you_mean

MIN_SIMILARITY = 0.8
LONG_NAME = 7
SETTING_OF = {
    Sheet: "sheet",
    Physics: "physics",
    Events: "events",
    Camera: "camera",
    TileMap: "tilemap",
    Voice: "voice",
}
OPTIONAL_SETTINGS: dict[str, dict[str, type]] = {
    "sprite": {"physics": Physics, "events": Events},
    **{kind: {"camera": Camera, "music": Music} for kind in ("scene", "game")},
}
BASES = {"sprite": Sprite, "scene": Scene, "game": Game}


def check(world: World) -> Iterator[Lint]:
    for entity in world.entities.values():
        yield from _unused_attributes(world, entity)
        yield from _unread_fields(world, entity)
    yield from _set_on_the_game(world)
    yield from _footstep_tiles(world)
    assigned = {cell.name.rpartition(".")[2] for cell in world.globals.values()}
    for function in world.functions:
        yield from _undefined_names(function, assigned)


def _closest(name: str, names: list[str]) -> str | None:
    """The name that this one is a typo for, if any. `row1` is none for `row2`, and very short names are left out."""
    typed, stem = name.lower(), name.rstrip("0123456789")
    others = [each for each in names if each.rstrip("0123456789") != stem and (len(each) > 2 or each == typed)]
    close = difflib.get_close_matches(typed, others, len(others) or 1, MIN_SIMILARITY)
    close += [each for each in others if sorted(each) == sorted(typed)]  # A swap in a short name scores too low.
    return next((each for each in close if _is_typo(typed, each)), None)


def _is_typo(typed: str, meant: str) -> bool:
    """A short word may have one letter added, dropped, changed or swapped with the next. A long one may have more."""
    start = next((at for at, letter in enumerate(typed) if letter != meant[at : at + 1]), len(typed))
    a, b = typed[start:], meant[start:]
    is_one_edit = a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]
    return is_one_edit or max(len(typed), len(meant)) >= LONG_NAME


def _is_used(world: World, entity: Entity, name: str) -> bool:
    is_read = name in entity.cells and entity.cells[name].was_read
    is_handler = hasattr(entity.members.get(name), "decorators")
    is_setting = name in OPTIONAL_SETTINGS[entity.kind]  # Code that reads such a name means another class's.
    is_named = name in names_read(world) and not is_setting
    return is_read or is_handler or is_named or (entity.cls, name) in world.used


def _unused_attributes(world: World, entity: Entity) -> Iterator[Lint]:
    base = BASES[entity.kind]
    users = [cls for cls in entity.cls.__mro__ if cls not in base.__mro__]
    declared = {name: entity.members[name] for cls in users for name in vars(cls) if name in entity.members}
    built_ins = [name for name in dir(base) if name[0] != "_"] + ["physics", "events", "camera", "music", "hud"]
    for name, value in declared.items():
        remedy = instead_of(name, bool(entity.pool))
        if _is_used(world, entity, name) or ((name[0] == "_" or name in entity.cells) and not remedy):
            continue
        cause, kind = f"nothing uses {entity.name}.{name}", OPTIONAL_SETTINGS[entity.kind].get(name)
        meant = SETTING_OF.get(type(value))
        if name in ("gravity", "friction", "top_speed", "edges") and entity.pool:
            cause = f"{entity.name}.{name} does nothing by itself"
            remedy = f"Write physics = Physics({name}={value!r:.40})."
        elif kind and not isinstance(value, kind | None):
            cause = f"{entity.name}.{name} does nothing unless it is a {kind.__name__}"
            remedy = f"Write {name} = {kind.__name__}(...)."
        elif name == "fit" and entity.kind == "game":
            remedy = did_you_mean(value, FITS, "The choices") if value not in FITS else ""
        elif isinstance(value, Label | Bar | Panel):
            remedy = f"A {type(value).__name__} shows only in the hud of the game, of a scene or of a sprite."
        elif meant or not (remedy or name in built_ins):
            typed = name.removeprefix("on_") if inspect.isfunction(value) else name
            meant = meant or (typed if typed in ("start", "update") else _closest(typed, built_ins))
            if meant and meant not in declared:
                remedy = f'Did you mean "{meant}"? If not, use it or remove it.'
        if remedy:
            yield Lint(attribute_place(entity.cls, name), cause, remedy)


def _unread_fields(world: World, entity: Entity) -> Iterator[Lint]:
    """Fields that code or `spawn` assigns, but that are neither declared nor read."""
    fields = [each for each in public_names(entity) if _is_field(entity, each)]
    for name, cell in entity.cells.items():
        if cell.where and cell.varies and cell.declared is MISSING and not cell.was_read and name[0] != "_":
            if meant := _closest(name, fields):
                remedy = f'Did you mean "{meant}"? If not, declare it in the class: {name} = 0.'
                yield Lint(cell.where, f'{entity.name} has no field "{name}" that anything reads', remedy)
            elif (remedy := instead_of(name, bool(entity.pool))) and not _is_used(world, entity, name):
                yield Lint(cell.where, f"nothing uses {entity.name}.{name}", remedy)


def _is_field(entity: Entity, name: str) -> bool:
    if not hasattr(entity.cls, name):
        return entity.cells[name].was_read
    return name not in settings(entity) and not callable(getattr(entity.cls, name))


def _set_on_the_game(world: World) -> Iterator[Lint]:
    """Attributes that module-level code or `__init__` gives the game, and that nothing uses."""
    game, file = world.game, world.game.where.file
    declared = [name for name in game.members if not hasattr(Game, name)]
    for name in vars(world.instance):
        remedy = instead_of(name, on_sprite=False) or did_you_mean(name, declared, cutoff=MIN_SIMILARITY)
        if remedy and name not in game.members and not _is_used(world, game, name):
            trees = (each for each in nodes_in(file) if isinstance(each, ast.Attribute) and each.attr == name)
            where = next((where_of(file, each) for each in trees), game.where)
            yield Lint(where, f"nothing uses {game.name}.{name}", remedy)


def _footstep_tiles(world: World) -> Iterator[Lint]:
    """One table of footsteps may serve several games, so only a kind that is nearly one of this game's is reported."""
    for entity in (each for each in world.sprites if each.spawners):
        named = set(timeline_of(world, entity).grounds)
        kinds = set(terrain_of(world).kinds) if named else set()
        for name in sorted(named - kinds):
            if remedy := did_you_mean(name, kinds - named, cutoff=MIN_SIMILARITY):
                yield Lint(entity.cls.events.where, f'no map has a kind of tile "{name}"', remedy)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and constant.co_name != "__annotate__":
            yield from _codes(constant)


def _undefined_names(function: FunctionType, assigned: set[str]) -> Iterator[Lint]:
    """Lowering skips a branch that is never taken, so its globals are checked here."""
    known = outer_names(function).keys() | {"game"} | assigned
    for code in _codes(function.__code__):
        if not known.issuperset(code.co_names) and not is_ours(code.co_filename):
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL" and step.argval not in known and step.positions:
                    line, _, start, end = (each or 0 for each in step.positions)
                    where, cause = Where(code.co_filename, line, start, end), f'there is nothing called "{step.argval}"'
                    remedy = did_you_mean(step.argval, known) or "Define it, or import it."
                    yield Lint(where, cause, remedy, is_certain=True)
