"""Describe types to those who read a bundle."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, Flag
from typing import Any, cast

from apl_sprites.api.containers import Grid
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.values import Misfit, name_of, normalized
from apl_sprites.compiler.engine.defaults import defaults_of
from apl_sprites.compiler.frontend.objects import STANDS_FOR, is_users, members_of
from apl_sprites.compiler.ir.heaps import reachable_heaps
from apl_sprites.compiler.ir.types import Type
from apl_sprites.compiler.model.world import World
from apl_sprites.limits import DEFAULT_CAPACITY, LOCAL_CAPACITY
from apl_sprites.runtime.stdlib.collections import Dict

_KINDS = {"number": "float", "never": "int"}


def shape_of(world: World, type_: Type, capacity: int = DEFAULT_CAPACITY, grid: object = None) -> Shape:
    shape = cast(Shape, {"kind": _KINDS.get(type_.kind, type_.kind)})
    if isinstance(grid, Grid):
        return Shape(kind="grid", item=shape_of(world, type_.item), columns=grid.columns, rows=grid.rows)
    if type_.optional:
        shape["optional"] = True
    if type_.kind == "tuple":
        shape["items"] = [shape_of(world, item, _inner_capacity(item)) for item in type_.items]
        if type_.cls:
            shape["form"], shape["fields"] = _form(type_.cls), list(type_.names)
            shape["defaults"] = _defaults(type_.cls, dict(zip(type_.names, shape["items"], strict=True)))
    elif type_.kind == "list":
        shape["item"], shape["capacity"] = shape_of(world, type_.item, _inner_capacity(type_.item)), capacity
    elif type_.kind == "reference":
        shape["heap"] = type_.origin.items.name
    elif type_.kind == "symbol":
        symbols = {number: world.symbols[number] for number in sorted(type_.options)}
        shape["names"] = _names(symbols)
        if objects := {str(number): _attributes(each) for number, each in symbols.items() if is_users(type(each))}:
            shape["objects"] = objects
        enums = {type(symbol) for symbol in symbols.values()}
        if len(enums) == 1 and issubclass(enum := enums.pop(), Enum):
            shape["enum"] = enum.__name__
            spelt = {str(number): _bits(symbol) for number, symbol in symbols.items() if isinstance(symbol, Flag)}
            if bits := {number: name for number, name in spelt.items() if name != shape["names"][number]}:
                shape["bits"] = bits
    return shape


def _inner_capacity(type_: Type) -> int:
    """Of a list inside something else. It may have been a local, or a constant of any length."""
    return max(LOCAL_CAPACITY, int(type_.most) if math.isfinite(type_.most) else 0)


def _form(cls: type) -> Any:
    return "dict" if issubclass(cls, Dict) else STANDS_FOR[cls].__name__ if cls in STANDS_FOR else "record"


def _defaults(cls: type, fields: dict[str, Shape]) -> dict[str, object]:
    """What a value from outside may leave out, as a save holds it: a class's defaults, and a defaultdict's factory."""
    defaults: dict[str, object] = {}
    for member in filter(is_users, members_of(cls)):
        for name, value in defaults_of(member, fields.keys() - defaults.keys()).items():
            is_named = fields[name]["kind"] == "symbol" and value is not None
            with suppress(Misfit):
                defaults[name] = normalized(_name(value) if is_named else value, fields[name])
    factory = {name: min(shape["names"].values()) for name, shape in fields.items() if name == "_factory"}
    return {name: defaults[name] for name in fields if name in defaults} | factory


def _names(symbols: dict[int, object]) -> dict[str, str]:
    """A save holds these, so they must not depend on the order in which the build met the objects."""
    names, seen = {}, Counter[str]()
    for number, symbol in symbols.items():
        seen[name := _name(symbol)] += 1
        names[str(number)] = f"{name} {seen[name]}" if seen[name] > 1 else name
    return names


def _name(symbol: object) -> str:
    if isinstance(symbol, Enum):
        return str(name_of(symbol))
    parts = ", ".join(f"{name}={value!r}" for name, value in _attributes(symbol).items())
    return getattr(symbol, "__name__", f"{type(symbol).__name__}({parts})")


def _attributes(value: object) -> dict[str, Any]:
    """Those of a constant object, or the items of a constant dict, that are plain values."""
    slots = {name: getattr(value, name, None) for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())}
    held = value if isinstance(value, Mapping) else getattr(value, "__dict__", slots)
    plain = {str(name): name_of(each) if isinstance(each, Enum) else each for name, each in held.items()}
    return {name: each for name, each in plain.items() if _is_plain(each)}


def _is_plain(value: object) -> bool:
    return (
        all(map(_is_plain, value)) if isinstance(value, list | tuple) else isinstance(value, int | float | str | None)
    )


def _bits(flag: Flag) -> str:
    """The name that it had in a save, before its class gave it one."""
    members = [member for member in type(flag) if member in flag]
    is_whole = sum(member.value for member in members) == flag.value
    return "|".join(str(member.name) for member in members) or "0" if is_whole else str(name_of(flag))


def holds_sprites(type_: Type) -> bool:
    def directly(type_: Type) -> bool:
        return type_.kind == "sprite" or any(map(directly, type_.items))

    return directly(type_) or any(directly(heap.item.type) for heap in reachable_heaps([type_]))


def from_outside(type_: Type, capacity: int = DEFAULT_CAPACITY) -> Type:
    """What comes from the skill may be any text, and as long as its capacity allows."""
    items = tuple(from_outside(item, _inner_capacity(item)) for item in type_.items)
    return type_._replace(items=items, markup=type_.kind == "str", most=capacity if type_.kind == "list" else 0)
