"""Objects: dicts, sets, and instances of the user's own classes. A device holds each as an array of its attributes.

An instance that is only ever read stays a build-time constant, with its identity. Once code is found to make or to
change one, its class joins `World.records`, and the whole game is lowered again.
"""

import ast
import collections
import dataclasses
from collections.abc import Mapping
from enum import Enum
from types import FunctionType, MethodType
from typing import Any, ClassVar, TypeGuard

from apl_sprites.api.sprite import Actor
from apl_sprites.bundle.dates import form_of, to_counts
from apl_sprites.compiler.frontend.source import definition, is_compilable, is_ours, method_place
from apl_sprites.compiler.ir.types import Type
from apl_sprites.compiler.model.solver import Restart
from apl_sprites.compiler.model.values import Fresh, FreshDict, Value
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import BuildError
from apl_sprites.runtime.stdlib import dates
from apl_sprites.runtime.stdlib.collections import Counter, DefaultDict, Dict, Method, Set

STANDS_FOR: dict[type, type] = {
    Dict: dict,
    DefaultDict: collections.defaultdict,
    Counter: collections.Counter,
    Set: set,
    **dates.STANDS_FOR,
}
# Messages name a class by its `__name__`, and the user has written only Python's.
for _ours, _python in {**STANDS_FOR, Fresh: list, FreshDict: dict, Method: MethodType}.items():
    _ours.__name__ = _ours.__qualname__ = _python.__name__
_CONTAINERS = {
    collections.defaultdict: DefaultDict,
    collections.Counter: Counter,
    Mapping: Dict,
    set: Set,
    frozenset: Set,
}


_HELD_PLAIN = (int, float, str, tuple, list, collections.deque, dict, set, frozenset)
CLASS = "_class"
_HOOKS = "Use a property, or an ordinary method."
_REFUSED_METHODS = {
    **dict.fromkeys(["__getattr__", "__getattribute__", "__setattr__", "__delattr__"], _HOOKS),
    "__new__": "Use __init__, or a function that makes the object.",
    "__del__": "Call a method of your own.",
    "__deepcopy__": "Call a method of your own.",
}
_REFUSED_OF_ACTORS = dict.fromkeys(["__bool__", "__eq__", "__ne__"], "Give the method a name of your own.")
"""A sprite is true while it lives, and equals only itself."""


class Family:
    """Stands for one of several classes. See `families.py`."""

    members: ClassVar[tuple[type, ...]]


def members_of(cls: type) -> tuple[type, ...]:
    return cls.members if issubclass(cls, Family) else (cls,)


def check_class(cls: type) -> None:
    """Refuse what Python would call unasked, and a device would not."""
    for name, remedy in (_REFUSED_METHODS | (_REFUSED_OF_ACTORS if issubclass(cls, Actor) else {})).items():
        found = class_member(cls, name)
        function = getattr(found, "__func__", found)
        if _is_written(function) and (where := method_place(function)):
            raise BuildError(where, f"a device would not run {cls.__name__}'s {name}", remedy)
    for member in (member for base in cls.__mro__ for member in vars(base).values()):
        if where := method_place(user_method(type(member), "__get__") or user_method(type(member), "__set__")):
            raise BuildError(where, f"a device would not run the descriptor {type(member).__name__}", _HOOKS)


def overridden_base(cls: type) -> type | None:
    """The kind of number, text or container that a user's class extends with methods. A device holds only that."""
    if not issubclass(cls, _HELD_PLAIN) or issubclass(cls, Enum) or hasattr(cls, "_fields"):
        return None
    own = [each for each in cls.__mro__ if is_compilable(each) and not each.__module__.startswith("apl_sprites.")]
    if not any(isinstance(member, property | FunctionType) for each in own for member in vars(each).values()):
        return None
    return next(each for each in _HELD_PLAIN if issubclass(cls, each))


def is_users(cls: type) -> bool:
    """A class that is none of ours, the standard library's, an Enum or a kind of number, text or sequence."""
    ours = any(base.__module__.partition(".")[0] == "apl_sprites" for base in cls.__mro__)
    return not ours and is_compilable(cls) and not issubclass(cls, (Enum, Actor, type, *_HELD_PLAIN))


def hold_by_value(world: World, cls: type) -> None:
    if is_users(cls) and cls not in world.records:
        check_class(cls)
        world.records[cls] = cls
        raise Restart


def static_class(world: World, value: object) -> type | None:
    """The class whose methods serve a build-time value that a device would hold as an object."""
    if isinstance(value, Mapping | set | frozenset):
        return next(ours for python, ours in _CONTAINERS.items() if isinstance(value, python))
    if form_of(value):
        return next(ours for ours, python in STANDS_FOR.items() if type(value) is python)
    return type(value) if type(value) in world.records else None


def is_by_identity(world: World, cls: type) -> bool:
    """Whether an object of the class equals only itself."""
    return cls in world.records and class_member(cls, "__eq__") is object.__eq__


def is_frozen(cls: type) -> bool:
    return cls is Method or all(has_option(each, "frozen") for each in members_of(cls))


def has_option(cls: type | None, name: str) -> bool:
    """Was it made by `dataclass` with that argument true?"""
    return getattr(getattr(cls, "__dataclass_params__", None), name, False)


def is_object(type_: Type) -> bool:
    return type_.cls is not None and not issubclass(type_.cls, tuple)


def is_changeable(type_: Type) -> bool:
    return type_.kind == "list" or (is_object(type_) and not is_frozen(type_.cls))


def class_member(cls: type, name: str, default: Any = None) -> Any:
    """A class's attribute, with no descriptor run. `inspect.getattr_static` takes ten times as long."""
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return default


def has_default(cls: type, name: str) -> bool:
    return hasattr(cls, name) and not hasattr(class_member(cls, name), "__get__")


def _is_written(found: object) -> TypeGuard[FunctionType]:
    return isinstance(found, FunctionType) and not found.__code__.co_filename.startswith("<") and is_compilable(found)


def is_users_function(found: object) -> bool:
    return _is_written(found) and not is_ours(found.__code__.co_filename)


def user_method(cls: type, name: str) -> FunctionType | None:
    """A class's method, unless Python or `dataclass` generated it."""
    found = class_member(cls, name)
    if not _is_written(found):
        return None
    if found.__name__ == "__annotate__":  # Python 3.14 makes it from the class's annotations.
        return None
    return None if name == "__repr__" and hasattr(found, "__wrapped__") else found


def layout(world: World, cls: type) -> tuple[str, ...]:
    """The attributes with which a device holds a class's objects."""
    held_as = world.records.get(cls, cls)
    if not issubclass(held_as, Family):
        return own_layout(world, cls)
    return tuple(dict.fromkeys([CLASS, *(name for each in held_as.members for name in own_layout(world, each))]))


def own_layout(world: World, cls: type) -> tuple[str, ...]:
    """The attributes that a class declares, or that its methods assign."""

    def find() -> tuple[str, ...]:
        names = [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
        names += world.assigned_outside.get(cls, ())
        for base in reversed(cls.__mro__):
            for name, member in vars(base).items():
                function = member.fset if isinstance(member, property) else user_method(base, name)
                if isinstance(function, FunctionType) and (
                    name == "__init__" or not is_ours(function.__code__.co_filename)
                ):
                    names += _assigned_attributes(function)
        return tuple(n for n in dict.fromkeys(names) if not isinstance(class_member(cls, n), property))

    return world.remember(("layout", cls), find)


def initialised(cls: type) -> set[str]:
    """The attributes that a new object has: a dataclass's fields, and what an `__init__` itself assigns."""
    methods = (user_method(base, name) for base in cls.__mro__ for name in ("__init__", "__post_init__"))
    assigned = {name for method in methods if method for name in _assigned_attributes(method)}
    return assigned | set(getattr(cls, "__dataclass_fields__", ()))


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


def dict_with_values(world: World, values: object) -> Mapping[Any, Any] | None:
    """The constant dict, if any, that `attributes_of` made this list of values for."""
    return world.memo.get(("dict with values", id(values)))


def attributes_of(world: World, value: Any) -> dict[str, Value]:
    """The attributes of a build-time object, without those that are not set yet."""

    def find() -> dict[str, Value]:
        if isinstance(value, Mapping):
            made = Fresh if isinstance(value, FreshDict) else list
            factory = getattr(value, "default_factory", None)
            values = made(value.values())
            if made is list:
                world.memo["dict with values", id(values)] = value
            return {"_keys": made(value), "_values": values, "_factory": factory}
        if isinstance(value, set | frozenset):
            return {"_items": in_order(value)}
        if (form := form_of(value)) and (cls := static_class(world, value)):
            return dict(zip(own_layout(world, cls), to_counts(value, form), strict=True))
        names = own_layout(world, type(value))
        return {CLASS: type(value)} | {name: getattr(value, name) for name in names if hasattr(value, name)}

    if isinstance(value, FreshDict):
        return find()
    return world.remember(("attributes", id(value)), lambda: (value, find()))[1]
