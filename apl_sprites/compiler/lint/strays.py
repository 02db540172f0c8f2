"""Parts of a game that would never come into play, such as a sprite that nothing spawns."""

import ast
import inspect
import linecache
import re
from typing import Any

from apl_sprites.api.events import Events
from apl_sprites.api.game import Game, Scene
from apl_sprites.api.handlers import Command, Hook, Overlap, Trigger
from apl_sprites.api.other_engines import instead_of
from apl_sprites.api.pictures import Sheet
from apl_sprites.api.sprite import Actor
from apl_sprites.art.events import BUILT_IN_KINDS, read_events
from apl_sprites.compiler.engine.bodies import body_of
from apl_sprites.compiler.engine.messages import sent_messages
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.source import attribute_place, is_ours, method_place, own_nodes, where_of
from apl_sprites.compiler.lint.slips import nodes_in
from apl_sprites.compiler.model.values import MISSING
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where, did_you_mean


def _own(game: Game, namespace: dict[str, Any]) -> list[Any]:
    """The classes and functions of the game's file, unless that holds other games too."""
    if namespace.get("game") is not game:
        return []
    defined = [each for each in namespace.values() if inspect.isclass(each) or inspect.isfunction(each)]
    return [each for each in defined if each.__module__ == type(game).__module__]


def _mentions(file: str, name: str) -> list[ast.AST]:
    reads = (each for each in nodes_in(file) if isinstance(getattr(each, "ctx", None), ast.Load))
    return [each for each in reads if name in (getattr(each, "id", None), getattr(each, "attr", None))]


def check_bases(game: Game, namespace: dict[str, Any]) -> None:
    """A class with no base causes errors wherever it is used, so this comes before its code is read."""
    for cls in filter(inspect.isclass, _own(game, namespace)):
        is_sprite = isinstance(vars(cls).get("sheet"), Sheet)
        is_declared = is_sprite or "hud" in vars(cls) or any(hasattr(each, "triggers") for each in vars(cls).values())
        if is_declared and not issubclass(cls, Actor) and not cls.__subclasses__():
            file, name = type(game)._where.file, cls.__name__
            remedy = f"Write class {name}(Sprite){'' if is_sprite else f', or class {name}(Scene)'}."
            for tree in nodes_in(file):
                if isinstance(tree, ast.ClassDef) and tree.name == name:
                    raise BuildError(where_of(file, tree), f"{name} is neither a sprite nor a scene", remedy)


def check_strays(world: World, namespace: dict[str, Any]) -> None:
    own, file = _own(world.instance, namespace), world.game.where.file
    for entity in world.entities.values():
        _check_borrowed_names(world, entity)
        for _, hook in declarations.triggers(entity, Hook) if entity.cls in own else ():
            if hook.kind == "on_message" and not _is_sent(world, hook.name):
                raise BuildError(hook.where, f'nothing sends "{hook.name}"', f'Call broadcast("{hook.name}").')
    for entity in world.sprites if own else ():
        _check_event_kinds(world, entity)
        if entity.spawners:
            _check_forgotten_overlaps(world, entity)
    for function in filter(inspect.isfunction, own):
        is_handler = hasattr(function, "triggers") or function.__name__ in ("start", "update", "draw")
        if is_handler and not _mentions(file, function.__name__):
            remedy = "Indent it into the class of a sprite or of the game, and give it self."
            raise BuildError(method_place(function), f"{function.__name__} is in no class, and never runs", remedy)
    for cls in filter(inspect.isclass, own):
        if issubclass(cls, Scene) and not world.scenes and not _mentions(file, cls.__name__):
            remedy = f"Call game.go({cls.__name__}), for instance in the game's start."
            raise BuildError(cls._where, f"nothing shows the scene {cls.__name__}", remedy)
    targets = {
        declarations.sprite_class(world, trigger.other, trigger.where): trigger.where
        for entity in world.sprites
        if entity.spawners
        for _, trigger in declarations.triggers(entity, Overlap)
    }
    for entity in (each for each in world.sprites if each.cls in own):
        is_awaited = entity.cls in targets or declarations.triggers(entity, Command)
        if (is_awaited or not any(each.spawners for each in world.sprites)) and _is_forgotten(entity):
            remedy = f"Call {entity.name}.spawn(x=..., y=...) in the game's start, or place it on a map."
            raise BuildError(entity.where, f"nothing spawns {entity.name}", remedy)
        if entity.cls in targets and not entity.cls.__subclasses__() and not any(body_of(world, entity).box.half):
            remedy = f"Give {entity.name} a sheet, or a hitbox = (width, height)."
            raise BuildError(targets[entity.cls], f"{entity.name} has no size", remedy)
        if entity.cls.clips and not entity.cls.sheet and not entity.cls.__subclasses__():
            where = attribute_place(entity.cls, "clips")
            raise BuildError(where, f"{entity.name} has clips, but no sheet", 'Add sheet = Sheet("NAME.png").')


def _check_event_kinds(world: World, entity: Entity) -> None:
    """A base class's handler needs a row in only one of the classes that inherit it."""
    for _, hook in declarations.triggers(entity, Hook):
        if hook.kind != "on_event":
            continue
        if hook.name.lower() in BUILT_IN_KINDS:
            remedy = "Give the rows and the handler a kind of your own."
            raise BuildError(hook.where, f'"{hook.name}" is a built-in kind of event, and runs no handler', remedy)
        heirs = [each for each in world.sprites if hook in (found for _, found in declarations.triggers(each, Hook))]
        tables = filter(None, (declarations.setting(each, "events", Events) for each in heirs))
        kinds = [row.kind for events in tables for row in read_events(events)[0]]
        if hook.name not in kinds and hook.where.file == entity.where.file:
            remedy = did_you_mean(hook.name, kinds) or f'Add a row such as Event("CLIP", 0.1, "{hook.name}") to Events.'
            raise BuildError(hook.where, f'no event of {entity.name} has the kind "{hook.name}"', remedy)


def _check_forgotten_overlaps(world: World, entity: Entity) -> None:
    """A method that acts on another sprite, and that nothing names. A helper that returns a value is left alone."""
    handlers = {method for method, _ in declarations.triggers(entity, Trigger)}
    for name, method in vars(entity.cls).items():
        if not inspect.isfunction(method) or name[0] == "_" or name in handlers or method in world.functions:
            continue
        parameters = list(inspect.signature(method).parameters.values())
        other = len(parameters) == 2 and _sprite_meant(world, parameters[1])
        if other and (place := method_place(method)) and _only_acts(place) and not _is_named(world, place, name):
            remedy = f'Put @overlaps("{other}") above it, or call it.'
            raise BuildError(place, f"nothing runs {entity.name}.{name}", remedy)


def _sprite_meant(world: World, parameter: inspect.Parameter) -> str | None:
    """The class that a parameter's annotation names, or else its own name."""
    annotation = getattr(parameter.annotation, "__name__", parameter.annotation)
    word = parameter.name if parameter.annotation is parameter.empty else str(annotation)
    names = [*world.known, *(entity.name for entity in world.sprites)]
    known = {"other": "CLASS", "sprite": "CLASS"} | {name.lower(): name for name in names}
    return known.get(word.replace("_", "").lower()) if parameter.default is parameter.empty else None


def _only_acts(place: Where) -> bool:
    for tree in nodes_in(place.file):
        if isinstance(tree, ast.FunctionDef) and tree.lineno == place.line:
            gives_up = (each for each in own_nodes(tree.body) if isinstance(each, ast.Return | ast.Raise))
            return not tree.decorator_list and not any(getattr(each, "value", True) for each in gives_up)
    return False


def _is_named(world: World, place: Where, name: str) -> bool:
    """Even by code that is switched off, or in a comment."""
    files = {*(each.where.file for each in world.entities.values()), *(f.__code__.co_filename for f in world.functions)}
    texts = ("".join(linecache.getlines(file)) for file in files if not is_ours(file))
    is_switched_off = re.match(r"\s*#\s*@", linecache.getline(place.file, place.line - 1))
    is_in_text = any(re.search(rf"[.'\"]{name}\b(?! [a-z])", text) for text in texts)
    return bool(is_switched_off or is_in_text or _mentions(place.file, name))


def _is_sent(world: World, message: str) -> bool:
    """It may be sent by code that is switched off."""
    calls = (each for each in nodes_in(world.game.where.file) if isinstance(each, ast.Call))
    quoted = (call.args[0] for call in calls if call.args and not ast.unparse(call.func).endswith("on_message"))
    return message in sent_messages(world) or any(getattr(each, "value", None) == message for each in quoted)


def _is_forgotten(entity: Entity) -> bool:
    """One that is spawned only by code that is switched off, or that a legend or a table names, is not."""
    if entity.spawners or entity.cls.__subclasses__():
        return False
    for tree in nodes_in(entity.where.file):
        match tree:
            case ast.Attribute(value=part, attr="spawn") | ast.Call(func=part):
                parts = [part]
            case ast.Dict(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts):
                pass
            case _:
                continue
        if any(entity.name in (getattr(part, "id", None), getattr(part, "value", None)) for part in parts):
            return False
    return True


def _check_borrowed_names(world: World, entity: Entity) -> None:
    """Names that would do something in another engine, or if they were spelt as the class spells them."""
    files = {entity.where.file, world.game.where.file, *(each.__code__.co_filename for each in world.functions)}
    declared = [
        name for cls in entity.cls.__mro__ if cls.__module__.split(".")[0] != "apl_sprites" for name in vars(cls)
    ]
    assigned = [name for name, cell in entity.cells.items() if cell.varies and cell.initial is MISSING]
    set_at_launch = [name for name in vars(world.instance) if entity is world.game and name not in entity.members]
    for name in [*declared, *assigned, *set_at_launch]:
        cell = entity.cells.get(name)
        remedy = instead_of(name, bool(entity.pool))
        if name in set_at_launch and not remedy:
            remedy = did_you_mean(name, declared, cutoff=0.8)
        is_used = (
            (cell and cell.was_read)
            or (entity.cls, name) in world.used
            or hasattr(entity.members.get(name), "triggers")
        )
        if remedy and not (is_used or any(_mentions(file, name) for file in files if not is_ours(file))):
            where = cell.where if cell and name in assigned else attribute_place(entity.cls, name)
            for tree in nodes_in(entity.where.file) if name in set_at_launch else ():
                where = where_of(entity.where.file, tree) if getattr(tree, "attr", None) == name else where
            raise BuildError(where, f"nothing uses {entity.name}.{name}", remedy)
