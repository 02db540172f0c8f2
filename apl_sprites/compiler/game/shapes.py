"""Describe types to those who read a bundle."""

from enum import Enum

from apl_sprites.api.containers import Grid
from apl_sprites.bundle.shapes import Shape
from apl_sprites.compiler.front.world import World
from apl_sprites.compiler.ir.types import Type
from apl_sprites.limits import DEFAULT_CAPACITY

_KINDS = {"number": "float", "never": "int"}


def shape_of(world: World, type_: Type, capacity: int = DEFAULT_CAPACITY, grid: object = None) -> Shape:
    shape = Shape(kind=_KINDS.get(type_.kind, type_.kind))  # type: ignore[typeddict-item]
    if isinstance(grid, Grid):
        return Shape(kind="grid", item=shape_of(world, type_.item), columns=grid.columns, rows=grid.rows)
    if type_.optional:
        shape["optional"] = True
    if type_.kind == "tuple":
        shape["items"] = [shape_of(world, item) for item in type_.items]
    elif type_.kind == "list":
        shape["item"], shape["capacity"] = shape_of(world, type_.item), capacity
    elif type_.kind == "symbol":
        symbols = {number: world.symbols[number] for number in sorted(type_.options)}
        shape["names"] = {str(number): _name(symbol, number) for number, symbol in symbols.items()}
        enums = {type(symbol) for symbol in symbols.values()}
        if len(enums) == 1 and issubclass(enum := enums.pop(), Enum):
            shape["enum"] = enum.__name__
    return shape


def _name(symbol: object, number: int) -> str:
    return symbol.name if isinstance(symbol, Enum) else getattr(symbol, "__name__", f"{type(symbol).__name__} {number}")


def holds_sprites(type_: Type) -> bool:
    return type_.kind == "sprite" or any(map(holds_sprites, type_.items))


def from_outside(type_: Type, capacity: int = DEFAULT_CAPACITY) -> Type:
    """What comes from the skill may be any text, and as long as its capacity allows."""
    items = tuple(map(from_outside, type_.items))
    return type_._replace(items=items, markup=type_.kind == "str", most=capacity if type_.kind == "list" else 0)
