"""The built-ins that ask about a value's class, or reach an attribute by its name."""

from functools import partial
from types import NoneType

from apl_sprites.compiler.frontend import comparisons, objects
from apl_sprites.compiler.frontend.assigning import assign_attribute, witness_of
from apl_sprites.compiler.frontend.attributes import (
    attribute,
    by_class,
    declared,
    entity_of,
    field,
    is_mixed,
    look_up,
    split,
    varies_in_class,
)
from apl_sprites.compiler.frontend.builtins.folding import at_build_time
from apl_sprites.compiler.frontend.classes import class_of
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import contents, peek
from apl_sprites.compiler.frontend.operators import kind_of, negate, unless_none
from apl_sprites.compiler.frontend.storage import is_frozen
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Fresh, FreshDict, Super, Test, Value, as_test, is_static
from apl_sprites.compiler.model.world import MISSING
from apl_sprites.runtime.stdlib import collections

_CLASSES = {cls.__name__: cls for cls in (bool, int, float, str, tuple, list)}


@built_in(type)
def _type(cx: Context, value: Value) -> Value:
    return unless_none(cx, value, partial(_type_of_present, cx), NoneType)


def _type_of_present(cx: Context, value: Value) -> Value:
    held = peek(cx, value)
    if isinstance(held, Expr) and objects.CLASS in held.type.names:
        return attribute(cx, value, objects.CLASS)
    if is_static(held) and not isinstance(held, Fresh | FreshDict):
        return type(held)
    return _python_class(cx, held) or attribute(cx, value, "__class__")


def _python_class(cx: Context, held: Value) -> type | None:
    if kind_of(held) == "number":
        cx.refuse("a device cannot tell an int from a float", "Test with x == int(x).")
    cls = class_of(cx, held)
    if is_frozen(cx, held):
        return tuple if not cls else frozenset if cls is collections.Set else frozendict
    return objects.STANDS_FOR.get(cls, cls) if cls else _CLASSES.get(kind_of(held))


@built_in(isinstance)
def _isinstance(cx: Context, value: Value, classes: Value) -> Value:
    value = contents(cx, value)
    if isinstance(value, Expr) and value.type.optional:
        return unless_none(cx, value, lambda each: _isinstance(cx, each, classes), _isinstance(cx, None, classes))
    if isinstance(value, Expr) and objects.CLASS in value.type.names:
        return _issubclass(cx, attribute(cx, value, objects.CLASS), classes)
    if varies_in_class(value):
        return look_up(cx, value, lambda each: _isinstance(cx, each, classes))
    if is_static(value):
        return at_build_time(cx, isinstance, [value, classes], {})
    if kind_of(value) == "number" and (as_int := _isinstance(cx, 0, classes)) == _isinstance(cx, 0.0, classes):
        return as_int
    entity = entity_of(cx, value)
    return at_build_time(cx, issubclass, [entity.cls if entity else _python_class(cx, value) or object, classes], {})


@built_in(issubclass)
def _issubclass(cx: Context, cls: Value, classes: Value) -> Value:
    if varies_in_class(cls):
        return look_up(cx, cls, lambda each: _issubclass(cx, each, classes))
    return at_build_time(cx, issubclass, [cls, classes], {})


@built_in(super)
def _super(cx: Context, *_: Value) -> Value:
    function = cx.frame.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if "__class__" not in cells:
        cx.refuse("super() works only in a method", "Name the class.")
    return Super(cells["__class__"].cell_contents, cx.frame.first_argument)


def _field_name(cx: Context, name: Value) -> str:
    if not isinstance(name, str):
        cx.refuse("a field's name must be constant", "Choose between the fields with if.")
    return name


@built_in(getattr)
def _getattr(cx: Context, owner: Value, name: Value, default: Value = MISSING) -> Value:
    read = partial(attribute, cx, owner, _field_name(cx, name))
    return read() if default is MISSING else flow.branch(cx, _hasattr(cx, owner, name), read, lambda: default)


@built_in(hasattr)
def _hasattr(cx: Context, owner: Value, name: Value) -> Test:
    known = _field_name(cx, name)
    return as_test(unless_none(cx, owner, lambda each: _has(cx, each, known), hasattr(None, known)))


def _has(cx: Context, owner: Value, name: str) -> Value:
    if varies_in_class(owner):
        return split(cx, owner, lambda each: _has(cx, each, name))
    if is_mixed(cx, owner):
        return by_class(cx, owner, lambda: _has(cx, owner, name))
    if entity := entity_of(cx, owner):
        if declared(cx, entity, name) is not MISSING:
            return True
        cx.world.solver.learn(facts.IsTestedFor(entity, name))
        return field(cx, witness_of(cx, entity, name), owner)
    if is_static(owner):
        return hasattr(owner, name)
    cls = class_of(cx, owner) or _python_class(cx, peek(cx, owner)) or object
    if hasattr(cls, name) or not objects.is_users(cls) or name not in objects.layout(cx.world, cls):
        return hasattr(cls, name)
    return name in objects.initialised(cls) or negate(cx, comparisons.equal(cx, attribute(cx, owner, name), None))


@built_in(setattr)
def _setattr(cx: Context, owner: Value, name: Value, value: Value) -> None:
    assign_attribute(cx, owner, _field_name(cx, name), value)
