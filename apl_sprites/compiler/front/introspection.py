"""The built-ins that ask about a value's class, or reach an attribute by its name."""

from apl_sprites.compiler.front import comparisons, flow, objects
from apl_sprites.compiler.front.assigning import assign_attribute
from apl_sprites.compiler.front.attributes import (
    attribute,
    by_class,
    declared,
    entity_of,
    is_mixed,
    look_up,
    split,
    varies_in_class,
)
from apl_sprites.compiler.front.calls import at_build_time
from apl_sprites.compiler.front.context import Context, built_in
from apl_sprites.compiler.front.convert import class_of, contents, peek
from apl_sprites.compiler.front.operators import kind_of
from apl_sprites.compiler.front.values import (
    MISSING,
    Fresh,
    FreshDict,
    Super,
    Value,
    is_static,
)
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr

_CLASSES = {cls.__name__: cls for cls in (bool, int, float, str, tuple, list)}


@built_in(type)
def _type(cx: Context, value: Value) -> Value:
    if is_mixed(cx, value):
        return attribute(cx, value, objects.CLASS)
    held = peek(cx, value)
    if is_static(held) and not isinstance(held, Fresh | FreshDict):
        return type(held)
    return _python_class(cx, held) or attribute(cx, value, "__class__")


def _python_class(cx: Context, held: Value) -> type | None:
    if kind_of(held) == "number":
        cx.refuse("a device cannot tell an int from a float", "Test with x == int(x).")
    cls = class_of(cx, held)
    return objects.STANDS_FOR.get(cls, cls) if cls else _CLASSES.get(kind_of(held))


@built_in(isinstance)
def _isinstance(cx: Context, value: Value, classes: Value) -> Value:
    value = contents(cx, value)
    if isinstance(value, Expr) and value.type.optional:
        present = ops.cast(value, value.type.required)
        return flow.branch(
            cx, comparisons.equal(cx, value, None), lambda: False, lambda: _isinstance(cx, present, classes)
        )
    if is_mixed(cx, value):
        return look_up(
            cx, attribute(cx, value, objects.CLASS), lambda cls: at_build_time(cx, issubclass, [cls, classes], {})
        )
    if varies_in_class(value):
        return (look_up if value.type.kind == "symbol" else split)(
            cx, value, lambda each: _isinstance(cx, each, classes)
        )
    if is_static(value):
        return at_build_time(cx, isinstance, [value, classes], {})
    if kind_of(value) == "number" and isinstance(0, classes) == isinstance(0.0, classes):
        return isinstance(0, classes)
    entity = entity_of(cx, value)
    return at_build_time(cx, issubclass, [entity.cls if entity else _python_class(cx, value) or object, classes], {})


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
    if default is MISSING:
        return attribute(cx, owner, _field_name(cx, name))
    if varies_in_class(owner):
        return split(cx, owner, lambda each: _getattr(cx, each, name, default))
    return flow.branch(cx, _hasattr(cx, owner, name), lambda: attribute(cx, owner, name), lambda: default)


@built_in(hasattr)
def _hasattr(cx: Context, owner: Value, name: Value) -> Value:
    if varies_in_class(owner):
        return split(cx, owner, lambda each: _hasattr(cx, each, name))
    if is_mixed(cx, owner):
        return by_class(cx, owner, lambda: _hasattr(cx, owner, name))
    entity, name = entity_of(cx, owner), _field_name(cx, name)
    if not entity and not is_static(owner):
        cls = class_of(cx, owner) or _python_class(cx, peek(cx, owner)) or object
        return hasattr(cls, name) or (objects.is_users(cls) and name in objects.own_layout(cx.world, cls))
    return entity.varying(name) or declared(cx, entity, name) is not MISSING if entity else hasattr(owner, name)


@built_in(setattr)
def _setattr(cx: Context, owner: Value, name: Value, value: Value) -> None:
    assign_attribute(cx, owner, _field_name(cx, name), value)
