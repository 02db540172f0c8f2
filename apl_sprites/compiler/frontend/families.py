"""Objects of several classes in one list or field, such as a `Gun` and an `Ice` among the towers.

Classes that are found to meet become a family. Its objects all have one layout, which begins with their class.
"""

from collections.abc import Iterator
from typing import TypeGuard

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.objects import Family
from apl_sprites.compiler.ir.types import NoCommonType, Type, join
from apl_sprites.compiler.model.solver import Restart
from apl_sprites.compiler.model.world import World


def is_family(cls: type | None) -> TypeGuard[type[Family]]:
    return cls is not None and issubclass(cls, Family)


def unite(world: World, a: Type, b: Type) -> None:
    """If two types differ only in their objects' classes, make those one family and raise `Restart`."""
    for one, other in _side_by_side(a, b):
        classes = [cls for each in (one, other) for cls in _classes(world, each)]
        if (one.cls or other.cls) and one.cls is not other.cls and all(map(objects.is_users, classes)):
            members = tuple(dict.fromkeys(classes))
            family = type(" | ".join(cls.__name__ for cls in members), (Family,), {"members": members})
            for cls in members:
                objects.check_class(cls)
                world.records[cls] = family if len(members) > 1 else cls
            raise Restart


def clash(a: Type, b: Type) -> tuple[str, Type, Type] | None:
    """The attribute in which two objects of one class or family differ in kind."""
    for one, other in _side_by_side(a, b):
        if one.cls and one.cls is other.cls and one.cls not in objects.STANDS_FOR:
            for name, x, y in zip(one.names, one.items, other.items, strict=True):
                try:
                    join(x, y)
                except NoCommonType:
                    return f"the {name} of a {one.cls.__name__}", x, y
    return None


def _side_by_side(a: Type, b: Type) -> Iterator[tuple[Type, Type]]:
    yield a, b
    if a.cls is b.cls:
        same_length = a.kind == b.kind and len(a.items) == len(b.items)
        pairs = zip(a.items, b.items, strict=True) if same_length else ((x, y) for x in a.items for y in b.items)
        for x, y in pairs:
            yield from _side_by_side(x, y)


def _classes(world: World, type_: Type) -> list[type]:
    if type_.kind == "symbol":
        held = [world.records.get(cls := type(world.symbols[number]), cls) for number in sorted(type_.options)]
    else:
        held = [type_.cls or object]
    return [member for cls in held for member in objects.members_of(cls)]
