"""Parts of a game that nothing brings into play, such as a sprite that is never spawned."""

import ast
import inspect
from annotationlib import Format
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from apl_sprites.api.events import Events
from apl_sprites.api.game import Scene
from apl_sprites.api.handlers import CommandDecorator, Decorator, Hook, Overlap
from apl_sprites.art.events import BUILT_IN_KINDS, read_events
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.source import own_nodes
from apl_sprites.compiler.lint.common import Lint, last_name, names_read, nodes_in
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import Where, did_you_mean


def check(world: World, own: list[Any]) -> Iterator[Lint]:
    """`own` are the classes and functions of the game's file."""
    for entity in world.entities.values() if own else ():
        for _, hook in declarations.decorators(entity, Hook):
            if hook.kind == "on_message" and entity.cls in own and not _is_sent(world, hook.name):
                yield Lint(hook.where, f'nothing sends "{hook.name}"', f'Call broadcast("{hook.name}").')
            if hook.kind == "on_event":
                yield from _event_without_row(world, entity, hook)
        yield from _methods_without_trigger(world, entity)
    for each in (each for each in own if each.__name__ not in names_read(world)):
        name, is_handler = each.__name__, hasattr(each, "decorators")
        if (is_handler or name in ("start", "update", "draw")) and (found := _find_def(each)):
            remedy = "Indent it into the class of a sprite or of the game, and give it self."
            yield Lint(found[0], f"{name} is in no class, and never runs", remedy, is_certain=is_handler)
        elif inspect.isclass(each) and issubclass(each, Scene) and not world.scenes:
            remedy = f"Call game.go({name}), for instance in the game's start."
            yield Lint(each._where, f"nothing shows the scene {name}", remedy)
    targets, has_sprites = overlap_targets(world), any(each.spawners for each in world.sprites)
    for entity in (each for each in world.sprites if each.cls in own):
        is_awaited = entity.cls in targets or declarations.decorators(entity, CommandDecorator)
        if (is_awaited or not has_sprites) and not _may_be_spawned(entity):
            remedy = f"Call {entity.name}.spawn(x=..., y=...) in the game's start, or place it on a map."
            yield Lint(entity.where, f"nothing spawns {entity.name}", remedy)


def overlap_targets(world: World) -> dict[type, Where]:
    """The classes that a spawned sprite's `@overlaps` names, each with the place of one that does."""
    return {
        declarations.sprite_class(world, decorator.other, decorator.where): decorator.where
        for entity in world.sprites
        if entity.spawners
        for _, decorator in declarations.decorators(entity, Overlap)
    }


def _event_without_row(world: World, entity: Entity, hook: Hook) -> Iterator[Lint]:
    """A base class's handler needs a row in only one of the classes that inherit it."""
    heirs = [each for each in world.sprites if hook in (found for _, found in declarations.decorators(each, Hook))]
    tables = filter(None, (declarations.setting(each, "events", Events) for each in heirs))
    kinds = [row.kind for events in tables for row in read_events(events)[0]]
    if hook.name.lower() in BUILT_IN_KINDS:
        cause = f'"{hook.name}" is a built-in kind of event, and runs no handler'
        yield Lint(hook.where, cause, "Give the rows and the handler a kind of your own.", is_certain=True)
    elif hook.name not in kinds and hook.where.file == entity.where.file:
        remedy = did_you_mean(hook.name, kinds) or f'Add a row such as Event("CLIP", 0.1, "{hook.name}") to Events.'
        yield Lint(hook.where, f'no event of {entity.name} has the kind "{hook.name}"', remedy)


def _methods_without_trigger(world: World, entity: Entity) -> Iterator[Lint]:
    """Methods that look like handlers, by their name or by taking another sprite, and that nothing names."""
    named = {method for method, _ in declarations.decorators(entity, Decorator)} | names_read(world)
    named |= {
        decorator.release for _, decorator in declarations.decorators(entity, CommandDecorator) if decorator.release
    }
    for name, method in vars(entity.cls).items() if entity.spawners or not entity.pool else ():
        if name[0] == "_" or name in named or not inspect.isfunction(method) or method in world.functions:
            continue
        cause, found = f"nothing runs {entity.name}.{name}", _find_def(method)
        if found and entity.pool and (other := _sprite_taken(world, method)) and _only_acts(found[1]):
            yield Lint(found[0], cause, f'Put @overlaps("{other}") above it, or call it.')
        elif found and name.startswith("on_"):
            remedy = "Its name does not make it a handler. Put a decorator such as @command above it, or call it."
            yield Lint(found[0], cause, remedy)


def _sprite_taken(world: World, method: FunctionType) -> str | None:
    """The sprite class that a method's one parameter names, by its annotation or else by its own name."""
    parameters = list(inspect.signature(method, annotation_format=Format.STRING).parameters.values())
    if len(parameters) != 2 or (parameter := parameters[1]).default is not parameter.empty:
        return None
    word = parameter.name if parameter.annotation is parameter.empty else parameter.annotation
    names = [*world.known, *(entity.name for entity in world.sprites)]
    known = {"other": "CLASS", "sprite": "CLASS"} | {name.lower(): name for name in names}
    return known.get(word.replace("_", "").lower())


def _find_def(function: object) -> tuple[Where, ast.FunctionDef] | None:
    """The `def` of a function, which need not be one that could compile."""
    found = []
    if inspect.isfunction(function):
        code = function.__code__
        for tree in nodes_in(code.co_filename):
            if isinstance(tree, ast.FunctionDef) and tree.name == code.co_name and tree.lineno >= code.co_firstlineno:
                found.append((Where(code.co_filename, tree.lineno), tree))
    return min(found, key=lambda each: each[0], default=None)


def _only_acts(method: ast.FunctionDef) -> bool:
    """Whether a method has no decorator, and neither raises nor returns a value."""
    ends = (each for each in own_nodes(method.body) if isinstance(each, ast.Return | ast.Raise))
    return not method.decorator_list and not any(getattr(each, "value", True) for each in ends)


def _is_sent(world: World, message: str) -> bool:
    """Whether any code sends a message, even code that never runs."""
    calls = (each for each in nodes_in(world.game.where.file) if isinstance(each, ast.Call))
    quoted = (call.args[0] for call in calls if call.args and last_name(call.func) != "on_message")
    return message in world.messages or any(getattr(each, "value", None) == message for each in quoted)


def _may_be_spawned(entity: Entity) -> bool:
    """Whether a class has subclasses, is spawned even by code that never runs, or is named in a legend or a table."""
    parts: list[ast.expr] = []
    for tree in nodes_in(entity.where.file):
        match tree:
            case ast.Attribute(value=part, attr="spawn") | ast.Call(func=part):
                parts.append(part)
            case ast.Dict(values=items) | ast.List(elts=items) | ast.Tuple(elts=items):
                parts += items
    is_named = any(entity.name in (last_name(part), getattr(part, "value", None)) for part in parts)
    return bool(entity.spawners or entity.cls.__subclasses__() or is_named)
