"""Objects: dicts, sets, and instances of the user's own classes. A device holds each as an array of its attributes.

An instance that is only ever read stays a build-time constant, with its identity. Once code is found to make or to
change one, its class joins `World.records`, and the whole game is lowered again.
"""

import ast
import collections
import dataclasses
from collections.abc import Mapping
from enum import Enum
from types import FunctionType
from typing import Any

from apl_sprites.api.sprite import Actor
from apl_sprites.behaviour.collections import Counter, DefaultDict, Dict, Method, Set
from apl_sprites.compiler.front.source import definition, is_compilable, is_ours
from apl_sprites.compiler.front.values import Fresh, FreshDict, Value
from apl_sprites.compiler.front.world import Restart, World
from apl_sprites.compiler.ir.types import Type

STANDS_FOR: dict[type, type] = {
    Dict: dict,
    DefaultDict: collections.defaultdict,
    Counter: collections.Counter,
    Set: set,
}
_CONTAINERS = {
    collections.defaultdict: DefaultDict,
    collections.Counter: Counter,
    Mapping: Dict,
    set: Set,
    frozenset: Set,
}


def is_users(cls: type) -> bool:
    """A class that is none of ours, the standard library's, an Enum or a kind of number, text or sequence."""
    ours = any(base.__module__.partition(".")[0] == "apl_sprites" for base in cls.__mro__)
    return (
        not ours and is_compilable(cls) and not issubclass(cls, Enum | Actor | type | int | float | str | tuple | list)
    )


def hold_by_value(world: World, cls: type) -> None:
    if is_users(cls) and cls not in world.records:
        world.records.add(cls)
        raise Restart


def static_class(world: World, value: object) -> type | None:
    """The class whose methods serve a build-time value that a device would hold as an object."""
    if isinstance(value, Mapping | set | frozenset):
        return next(ours for python, ours in _CONTAINERS.items() if isinstance(value, python))
    return type(value) if type(value) in world.records else None


def is_frozen(cls: type) -> bool:
    return cls is Method or getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)


def is_object(type_: Type) -> bool:
    return type_.cls is not None and not issubclass(type_.cls, tuple)


def is_changeable(type_: Type) -> bool:
    return type_.kind == "list" or (is_object(type_) and not is_frozen(type_.cls))


def class_member(cls: type, name: str, default: Any = None) -> Any:
    """As it was written, with no descriptor run. `inspect.getattr_static` takes ten times as long."""
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return default


def user_method(cls: type, name: str) -> FunctionType | None:
    """Not one that Python or `dataclass` wrote."""
    found = class_member(cls, name)
    if not isinstance(found, FunctionType) or found.__code__.co_filename.startswith("<") or not is_compilable(found):
        return None
    if found.__name__ == "__annotate__":  # Python 3.14 makes it from the class's annotations.
        return None
    return None if name == "__repr__" and hasattr(found, "__wrapped__") else found


def layout(world: World, cls: type) -> tuple[str, ...]:
    """The attributes that a class declares, or that its methods assign."""

    def find() -> tuple[str, ...]:
        names = [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
        for base in reversed(cls.__mro__):
            for name, member in vars(base).items():
                function = member.fset if isinstance(member, property) else user_method(base, name)
                if isinstance(function, FunctionType) and (
                    name == "__init__" or not is_ours(function.__code__.co_filename)
                ):
                    names += _assigned_attributes(function)
        return tuple(n for n in dict.fromkeys(names) if not isinstance(class_member(cls, n), property))

    return world.remember(("layout", cls), find)


def _assigned_attributes(function: FunctionType) -> list[str]:
    receiver = function.__code__.co_varnames[:1]
    return [
        tree.attr
        for tree in ast.walk(definition(function))
        if isinstance(tree, ast.Attribute)
        and isinstance(tree.ctx, ast.Store)
        and getattr(tree.value, "id", 0) in receiver
    ]


def in_order(items: Any) -> list[Any]:
    """A set's items, in the same order in every process."""
    return sorted(items, key=lambda item: (0, item, "") if isinstance(item, int | float) else (1, 0, repr(item)))


def attributes_of(world: World, value: Any) -> dict[str, Value]:
    """Those of a build-time object. One that is not set yet is left out."""

    def find() -> dict[str, Value]:
        if isinstance(value, Mapping):
            made = Fresh if isinstance(value, FreshDict) else list
            factory = getattr(value, "default_factory", None)
            return {"_keys": made(value), "_values": made(value.values()), "_factory": factory}
        if isinstance(value, set | frozenset):
            return {"_items": in_order(value)}
        return {name: getattr(value, name) for name in layout(world, type(value)) if hasattr(value, name)}

    if isinstance(value, FreshDict):
        return find()
    return world.remember(("attributes", id(value)), lambda: (value, find()))[1]
