"""Assign to fields, attributes and module-level variables."""

import ast
from enum import Enum
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.sprite import Actor, Alias, Sprite
from apl_sprites.compiler.frontend import builtin_fields, objects
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.attributes import (
    by_class,
    cell_of,
    class_state,
    declared,
    entity_of,
    global_cell,
    grid_cells,
    is_method,
    is_users_module,
    split,
    those_with,
    varies_in_class,
    would_yield,
)
from apl_sprites.compiler.frontend.classes import class_of
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import as_number, maxlen_of, settle
from apl_sprites.compiler.frontend.families import is_family
from apl_sprites.compiler.frontend.storage import changeable, follow, set_part, store
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.solver import Restart
from apl_sprites.compiler.model.values import GridField, Place, Value, describe
from apl_sprites.compiler.model.world import MISSING, Cell, Entity
from apl_sprites.errors import did_you_mean


def assign_global(cx: Context, namespace: dict[str, Any], name: str, value: Value) -> None:
    _assign_cell(cx, Place(global_cell(cx, namespace, name)), value)


def assign_attribute(cx: Context, owner: Value, name: str, value: Value) -> None:
    entity = entity_of(cx, owner)
    if isinstance(owner, GridField) and name == "cells":
        store(cx, grid_cells(cx, owner), owner.owner, value)
    elif entity:
        _assign_field(cx, entity, owner, name, value)
    elif varies_in_class(owner):
        having = those_with(cx, owner, name) if owner.type.kind == "symbol" else owner
        split(cx, having, lambda each: assign_attribute(cx, each, name, value))
    elif isinstance(owner, type) and _can_be_class_state(owner, name):
        if objects.is_users(owner) and name in objects.layout(cx.world, owner):
            cx.refuse(f"{name} is assigned both on a class and on its objects", "Give the two different names.")
        assign_global(cx, class_state(cx, owner, name), name, value)
    elif isinstance(owner, type) and issubclass(owner, Actor):
        cx.refuse(
            f"{owner.__name__}.{name} belongs to a class, and cannot change",
            f"Make it a field of the game: game.{name}.",
        )
    elif is_users_module(owner):
        assign_global(cx, vars(owner), name, value)
    elif (cls := class_of(cx, owner)) and not issubclass(cls, tuple) and not objects.is_frozen(cls):
        _assign_in_record(cx, owner, cls, name, value)
    else:
        remedy = (
            "Make a new one with _replace or dataclasses.replace." if cls else "Keep state in a field or a dataclass."
        )
        remedy = builtin_fields.INSTEAD.get(type(owner).__name__, remedy)
        cx.refuse(f"the attributes of {getattr(owner, '__name__', describe(owner))} cannot change", remedy)


def _can_be_class_state(cls: type, name: str) -> bool:
    is_own = not hasattr(Sprite, name) if issubclass(cls, Sprite) else objects.is_users(cls)
    return is_own and isinstance(vars(cls).get(name, MISSING), int | float | str | Enum | None)


def _assign_in_record(cx: Context, owner: Value, cls: type, name: str, value: Value) -> None:
    objects.hold_by_value(cx.world, cls)
    found, names = objects.class_member(cls, name, None), objects.layout(cx.world, cls)
    if is_family(cls) and any(is_method(objects.class_member(each, name)) for each in cls.members):
        by_class(cx, owner, lambda: assign_attribute(cx, owner, name, value))
    elif isinstance(found, property) and found.fset:
        cx.call(found.fset, owner, value)
    elif name in names:
        set_part(cx, changeable(cx, owner), name, value)
    elif having := [each for each in objects.members_of(cls) if objects.has_default(each, name)]:
        for each in having:
            cx.world.assigned_outside.setdefault(each, []).append(name)
        raise Restart
    else:
        cx.refuse(f'{cls.__name__} has no "{name}"', did_you_mean(name, names) or "Assign it in __init__ first.")


def _assign_field(cx: Context, entity: Entity, owner: Value, name: str, value: Value) -> None:
    if would_yield(entity, name):
        entity.solver.learn(facts.IsAssignedOnGame(name))
    found = declared(cx, entity, name)
    if isinstance(found, property) and found.fset:
        cx.world.used.add((entity.cls, name))
        cx.call(found.fset, owner, value)
        return
    if isinstance(found, Alias) and found.writable:
        name, found = found.field, MISSING
    if is_method(found) or isinstance(found, Alias | Grid) or name in builtin_fields.settings(entity):
        remedy = "Use its fill method." if isinstance(found, Grid) else "Give your own field another name."
        cx.refuse(f"{entity.name}.{name} cannot be assigned", builtin_fields.INSTEAD.get(name, remedy))
    if name in builtin_fields.NUMBERS and (issubclass(entity.cls, Sprite) or name.startswith("_")):
        value = settle(cx, as_number(cx, value))
    if entity.pool and name == "frame":
        value = builtin_fields.checked_frame(cx, entity, value)
    _assign_cell(cx, Place.of(cell_of(cx, entity, name), owner), value)
    if entity.solver.holds(facts.IsTestedFor(entity, name)):
        store(cx, witness_of(cx, entity, name), owner, True)


def witness_of(cx: Context, entity: Entity, name: str) -> Cell:
    """For `hasattr`: whether a field that no class declares has been assigned yet."""
    return cell_of(cx, entity, f"_has.{name}", False)


def _assign_cell(cx: Context, place: Place, value: Value) -> None:
    cell, owner = place.cell, place.owner
    is_spawning = owner and ops.bare(owner) in cx.just_spawned and not isinstance(cx.node, ast.stmt)
    if cell.drops and value is not None and not maxlen_of(value):
        cause = f"{cell.name} is a deque with a maxlen elsewhere, and would have none here"
        cx.refuse(cause, f"Change it in place, or assign deque(maxlen={cell.capacity}).")
    store(cx, cell, owner, value)
    if cell.type.items and not is_spawning:  # What `spawn` is given, it copies.
        sharing.note_store(cx, place, value)
        follow(cx, value, place)
