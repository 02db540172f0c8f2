"""Parts of a game that would never come into play, such as a sprite that nothing spawns."""

import ast
import inspect
from typing import Any

from apl_sprites.api.game import Scene
from apl_sprites.api.handlers import Command, Hook, Overlap
from apl_sprites.api.other_engines import instead_of
from apl_sprites.api.pictures import Sheet
from apl_sprites.api.sprite import Actor
from apl_sprites.compiler.front import declarations
from apl_sprites.compiler.front.source import attribute_place, is_ours, method_place, where_of
from apl_sprites.compiler.front.values import MISSING
from apl_sprites.compiler.front.world import Entity, World
from apl_sprites.compiler.game.bodies import body_of
from apl_sprites.compiler.game.messages import sent_messages
from apl_sprites.compiler.game.slips import nodes_in
from apl_sprites.errors import BuildError, did_you_mean


def _own(world: World, namespace: dict[str, Any]) -> list[Any]:
    """The classes and functions of the game's file, unless that holds other games too."""
    if namespace.get("game") is not world.instance:
        return []
    defined = [each for each in namespace.values() if inspect.isclass(each) or inspect.isfunction(each)]
    return [each for each in defined if each.__module__ == world.game.cls.__module__]


def _mentions(file: str, name: str) -> list[ast.AST]:
    reads = (each for each in nodes_in(file) if isinstance(getattr(each, "ctx", None), ast.Load))
    return [each for each in reads if name in (getattr(each, "id", None), getattr(each, "attr", None))]


def check_bases(world: World, namespace: dict[str, Any]) -> None:
    """A class with no base causes errors wherever it is used, so this comes before its code is read."""
    for cls in filter(inspect.isclass, _own(world, namespace)):
        is_sprite = isinstance(vars(cls).get("sheet"), Sheet)
        is_declared = is_sprite or "hud" in vars(cls) or any(hasattr(each, "triggers") for each in vars(cls).values())
        if is_declared and not issubclass(cls, Actor) and not cls.__subclasses__():
            file, name = world.game.where.file, cls.__name__
            remedy = f"Write class {name}(Sprite){'' if is_sprite else f', or class {name}(Scene)'}."
            for tree in nodes_in(file):
                if isinstance(tree, ast.ClassDef) and tree.name == name:
                    raise BuildError(where_of(file, tree), f"{name} is neither a sprite nor a scene", remedy)


def check_strays(world: World, namespace: dict[str, Any]) -> None:
    own, file = _own(world, namespace), world.game.where.file
    for entity in world.entities.values():
        _check_borrowed_names(world, entity)
        for _, hook in declarations.triggers(entity, Hook) if entity.cls in own else ():
            if hook.kind == "on_message" and not _is_sent(world, hook.name):
                raise BuildError(hook.where, f'nothing sends "{hook.name}"', f'Call broadcast("{hook.name}").')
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
