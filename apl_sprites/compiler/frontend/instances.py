"""Make objects of the user's classes."""

import dataclasses
import inspect
from types import FunctionType
from typing import Any

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute, by_class, is_mixed
from apl_sprites.compiler.frontend.classes import class_of, classes_of
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import contents, peek, record, to_expr
from apl_sprites.compiler.frontend.storage import given_up, housed, set_part, stored_away
from apl_sprites.compiler.frontend.syntax.parameters import Arguments, Keywords, bind_arguments, signature
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import NEVER
from apl_sprites.compiler.model.values import Place, Value, describe, is_static


def _arguments(cx: Context, cls: type, args: Arguments, kwargs: Keywords) -> dict[str, Value]:
    """The fields of a new dataclass or named tuple."""
    given = bind_arguments(cx, cls.__name__, signature(cls), args, kwargs).arguments
    values = dict(getattr(cls, "_field_defaults", {}))
    for each in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if each.name not in given and each.default_factory is not dataclasses.MISSING:
            with cx.within(each.name):
                values[each.name] = stored_away(cx, cx.call(each.default_factory))
        elif each.default is not dataclasses.MISSING:
            values[each.name] = each.default
    return values | {name: stored_away(cx, value) for name, value in given.items()}


def construct(cx: Context, cls: type, /, *args: Value, **kwargs: Value) -> Value:
    if issubclass(cls, tuple):
        made = cls(**_arguments(cx, cls, args, kwargs))
        return made if is_static(made) else to_expr(cx, made)
    objects.hold_by_value(cx.world, cls)
    initialiser = objects.user_method(cls, "__init__")
    defaults = {name: getattr(cls, name) for name in objects.layout(cx.world, cls) if objects.has_default(cls, name)}
    if dataclasses.is_dataclass(cls) and not initialiser:
        values = defaults | _arguments(cx, cls, args, kwargs)
        initialiser, args, kwargs = objects.user_method(cls, "__post_init__"), tuple(_only_for_init(cls, values)), {}
    else:
        values = defaults
    if not initialiser:
        bind_arguments(cx, cls.__name__, inspect.Signature(), args, kwargs)
        return record(cx, cls, values)
    if cx.world.origins.tracked:  # In a heap, its type would not tell which attributes this one has been given.
        values = dict.fromkeys(set(objects.own_layout(cx.world, cls)) - objects.initialised(cls)) | values
    place = housed(cx, cls.__name__, record(cx, cls, values, ops.const(0, NEVER)))
    with cx.within(cls.__name__):
        cx.call(initialiser, place, *args, **kwargs)
        if not isinstance(place, Place):
            return place
        for name in _never_set(cx, place):
            set_part(cx, place, name, None)
    return given_up(contents(cx, place), place.cell)


def _only_for_init(cls: Any, values: dict[str, Value]) -> list[Value]:
    """A dataclass's `InitVar`s, which `__post_init__` is given."""
    fields = {each.name for each in dataclasses.fields(cls)}
    return [values.pop(name, each.default) for name, each in signature(cls).parameters.items() if name not in fields]


def _never_set(cx: Context, made: Place) -> list[str]:
    """The attributes that only later methods assign. Until then they are None."""
    type_ = to_expr(cx, peek(cx, made)).type
    unset = [name for name, item in zip(type_.names, type_.items, strict=True) if item == NEVER]
    return unset if cx.world.solver.is_settled and not cx.world.round.errors else []


def replaced(cx: Context, original: Value, /, **changes: Value) -> Value:
    if is_mixed(cx, original):
        return by_class(cx, original, lambda: replaced(cx, original, **changes))
    cls = class_of(cx, original)
    if not cls or not (issubclass(cls, tuple) or dataclasses.is_dataclass(cls)):
        cx.refuse(f"{describe(original)} is not a dataclass", "Assign its fields one by one.")
    kept = {name: attribute(cx, original, name) for name in signature(cls).parameters if name not in changes}
    return construct(cx, cls, **kept, **changes)


def call_generated(cx: Context, method: FunctionType, owner: Value, args: Arguments, kwargs: Keywords) -> None:
    """A method that `dataclass` wrote, called by its name, as in `super().__init__(10)`."""
    bases = (base for cls in classes_of(cx, owner) for base in cls.__mro__)
    cls = next((base for base in bases if vars(base).get("__init__") is method), None)
    if cls is None:
        cx.refuse(f"a dataclass's own {method.__name__} cannot be called by name", "Write it out, from the fields.")
    values = _arguments(cx, cls, args, kwargs)
    extra = _only_for_init(cls, values)
    for name, value in values.items():
        with cx.within(name):
            assign_attribute(cx, owner, name, value)
    if hasattr(cls, "__post_init__"):
        cx.call(attribute(cx, owner, "__post_init__"), *extra)
