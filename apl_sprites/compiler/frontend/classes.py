"""Tell the class of a value, and find its special methods."""

from collections.abc import Iterable
from enum import Enum
from typing import cast

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import PLAIN, check_plain, peek, shared_place
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model.values import Bound, Dispatch, Instance, Lowered, Value
from apl_sprites.runtime.stdlib.collections import Method

_LOOKED_UP = {"__str__", "__repr__", "__format__", "__len__", "__getitem__", "__contains__"}
"""For a constant that is chosen on the device, these are worked out for each option, to make a table."""


def class_of(cx: Context, value: Value) -> type | None:
    """The class of an object or a named tuple, or None for any other value."""
    for known, cls in cx.mode["classes"]:
        if known is value:
            return cls
    if type(value) in PLAIN or type(value := peek(cx, value)) in PLAIN:
        return None
    if isinstance(value, Expr):
        return cast(type | None, value.type.cls)
    if isinstance(value, Bound):
        return Method
    check_plain(cx, type(value))
    own = not isinstance(value, Lowered) and (isinstance(value, tuple) or objects.is_users(type(value)))
    return type(value) if own else objects.static_class(cx.world, value)


def special(cx: Context, value: Value, name: str) -> Bound | None:
    """A value's method for an operator or a protocol, such as `__add__`."""
    value = shared_place(cx, value) or value
    if type(value) is Expr:
        if not (value.type.cls or value.type.options) or (name in _LOOKED_UP and value.type.kind == "symbol"):
            return None
    elif type(value) in PLAIN and type(value) is not Instance:
        return None
    methods = {objects.user_method(cls, name) for cls in classes_of(cx, value)}
    if not any(methods):
        return None
    return Bound(methods.pop() if len(methods) == 1 else Dispatch(name), value)


def classes_of(cx: Context, value: Value) -> Iterable[type]:
    """The classes that an object, a sprite, a stage or an Enum's member may have."""
    if type(value) is Expr and not value.type.cls:
        if value.type.kind == "sprite":
            return [cx.world.numbered(number).cls for number in value.type.options]
        return {type(cx.world.symbols[number]) for number in value.type.options}
    if isinstance(value, Instance):
        return [value.entity.cls]
    cls = type(value) if isinstance(value, Enum) else class_of(cx, value)
    return objects.members_of(cls) if cls else ()
