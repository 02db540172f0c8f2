"""`==`, `is`, `<` and `in`, with Python's meaning."""

import dataclasses
import operator
from collections.abc import Callable, Container, Mapping, Sequence
from enum import EnumMeta
from functools import partial
from typing import Any, cast

from apl_sprites.bundle.text import STAND_INS
from apl_sprites.compiler.frontend import alphabet, objects
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.aliasing.aliases import same_place
from apl_sprites.compiler.frontend.arithmetic import combine_flags, flag_of
from apl_sprites.compiler.frontend.attributes import attribute, by_class, is_mixed, split
from apl_sprites.compiler.frontend.classes import class_of, classes_of, special
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import (
    as_number,
    contents,
    is_member,
    member_values,
    peek,
    settle,
    shared_place,
    to_expr,
    to_stored,
)
from apl_sprites.compiler.frontend.operators import (
    as_text,
    by_method,
    is_none,
    items_of_tuple,
    kind_of,
    negate,
    truth,
    unless_none,
)
from apl_sprites.compiler.frontend.storage import can_change, copy_shows, make_state
from apl_sprites.compiler.frontend.syntax.flow import both, branch, either, when
from apl_sprites.compiler.frontend.unification import coerce, most_items, required
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import INT, NoCommonType, Type
from apl_sprites.compiler.model.values import (
    Fresh,
    GridField,
    Instance,
    Living,
    Lowered,
    Place,
    Test,
    Value,
    as_test,
    describe,
    is_kind,
    is_static,
)
from apl_sprites.runtime.stdlib import builtins, characters, strings
from apl_sprites.runtime.stdlib.collections import Dict, Method, Set

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OURS = (Dict, Set, Method)
_MISPLACED = tuple(STAND_INS)
_RANKS = tuple(chr(ord(each) - 1) + "~" for each in _MISPLACED)
"""For each character that a device holds as another, a text that sorts just where the character should."""
_MIRRORED = str.maketrans("<>", "><")


def identical(cx: Context, left: Value, right: Value) -> Value:
    if shared_place(cx, left) or shared_place(cx, right):
        a, b = to_stored(cx, left), to_stored(cx, right)
        return settle(
            cx, ops.compare("==", a, b) if a.type.origin is b.type.origin else ops.and_(is_none(a), is_none(b))
        )
    if left is not None and right is not None and (can_change(cx, left) or can_change(cx, right)):
        if not (isinstance(left, Place) and isinstance(right, Place)):
            raise copy_shows(cx, left, right)
        for place in (left, right):
            make_state(cx, place)  # So that its names are followed if it is replaced.
            peek(cx, place)
        sharing.note(cx, sharing.Compare(*sharing.regions(left), sharing.region_of(right)))
        return settle(cx, same_place(cx, left, right))
    if is_static(left) and is_static(right) and not isinstance(left, int | str):
        return left is right
    flags = [each for each in (left, right) if isinstance(each, bool)]
    if flags and any(not isinstance(each, bool) and kind_of(each) != "bool" for each in (left, right)):
        return False
    return _equal_as_held(cx, left, right)


def equal(cx: Context, left: Value, right: Value) -> Test:
    result = equality(cx, left, right)
    return as_test(result) if is_kind(result, "bool") else truth(cx, result)


def equality(cx: Context, left: Value, right: Value) -> Value:
    """`left == right`, which is whatever a class's own `__eq__` returns."""
    if left is None or right is None:
        return _equal_as_held(cx, left, right)
    if any(special(cx, each, "__eq__") or _is_record(cx, each) for each in (left, right)):
        return _unless_either_is_none(cx, left, right, _equal_objects, equal(cx, right, None))
    kinds = {kind_of(peek(cx, each)) for each in (left, right)}
    if kinds <= {"list", "tuple"} and any(_has_own_equality(cx, peek(cx, each)) for each in (left, right)):
        return _unless_either_is_none(cx, left, right, _equal_items, equal(cx, right, None))
    return _equal_as_held(cx, left, right)


def _unless_either_is_none(
    cx: Context, left: Value, right: Value, compare: Callable[..., Value], if_left_is: Value
) -> Value:
    return unless_none(cx, left, lambda present: unless_none(cx, right, partial(compare, cx, present)), if_left_is)


def _is_record(cx: Context, value: Value) -> bool:
    cls = class_of(cx, value)
    return cls is not None and (cls in cx.world.records or is_mixed(cx, value))


def _equal_objects(cx: Context, left: Value, right: Value) -> Value:
    for each in (left, right):
        if is_mixed(cx, each):
            return by_class(cx, each, lambda: _equal_objects(cx, left, right))
    if any(_is_a(cx, left, ours) != _is_a(cx, right, ours) for ours in _OURS):
        return False  # A dict, a set or a method equals only another.
    if (result := by_method(cx, left, right, "__eq__", "__eq__")) is not NotImplemented:
        return result
    cls = class_of(cx, left)
    if cls is None or cls is not class_of(cx, right):
        return False
    if not objects.has_option(cls, "eq"):
        return identical(cx, left, right)
    return equal(cx, _compared(cx, left, cls), _compared(cx, right, cls))


def _is_a(cx: Context, value: Value, cls: type) -> bool:
    return issubclass(class_of(cx, value) or object, cls)


def _compared(cx: Context, value: Value, cls: type) -> tuple[Value, ...]:
    """What a dataclass is compared by."""
    return tuple(contents(cx, attribute(cx, value, each.name)) for each in dataclasses.fields(cls) if each.compare)


def _equal_items(cx: Context, left: Value, right: Value) -> Value:
    left, right = contents(cx, left), contents(cx, right)
    if kind_of(left) != "tuple" or kind_of(right) != "tuple":
        return cx.call(builtins.equal_items, left, right)
    a, b = items_of_tuple(cx, left), items_of_tuple(cx, right)
    tests = [to_expr(cx, equal(cx, x, y)) for x, y in zip(a, b, strict=False)]
    return len(a) == len(b) and settle(cx, ops.and_(*tests))


def _has_own_equality(cx: Context, value: Value) -> bool:
    """Whether a value, or one inside it, has its own `==`, so that the engine's item-by-item test will not do."""

    def of_class(cls: type) -> bool:
        ignores = dataclasses.is_dataclass(cls) and not all(each.compare for each in dataclasses.fields(cls))
        is_itself = objects.is_by_identity(cx.world, cls) and not objects.is_frozen(cls)
        return ignores or is_itself or (cls is not Method and objects.user_method(cls, "__eq__") is not None)

    def of_type(type_: Type) -> bool:
        classes = (
            objects.members_of(type_.cls)
            if type_.cls
            else {type(cx.world.symbols[n]) for n in type_.options if type_.kind == "symbol"}
        )
        return type_.kind == "reference" or any(map(of_class, classes)) or any(map(of_type, type_.items))

    if isinstance(value, tuple | Fresh):
        return any(_has_own_equality(cx, peek(cx, item)) for item in value)
    if isinstance(value, Expr):
        return of_type(value.type)
    return isinstance(value, Mapping | set | frozenset) or of_class(type(value))


def _equal_as_held(cx: Context, left: Value, right: Value) -> Value:
    left, right = contents(cx, left), contents(cx, right)
    if is_static(left) and is_static(right):
        return left is right if left is None or right is None else left == right
    if (left is None or right is None) and not isinstance(left, Expr) and not isinstance(right, Expr):
        return False
    if isinstance(left, Instance | GridField) or isinstance(right, Instance | GridField):
        return left == right
    if type(left) is type(right) is tuple:
        return _equal_items(cx, left, right)
    a, b = to_expr(cx, left), to_expr(cx, right)
    if "none" in (a.type.kind, b.type.kind):
        return settle(cx, is_none(b if a.type.kind == "none" else a))
    a, b = _enum_as_plain(cx, a, b), _enum_as_plain(cx, b, a)
    try:
        common = types.join(a.type, b.type)
    except NoCommonType:
        neither = settle(cx, ops.and_(is_none(a), is_none(b)))
        if {kind_of(a), kind_of(b)} <= {"list", "tuple"}:  # Their items may still be equal, as an IntEnum's are.
            return _unless_either_is_none(cx, a, b, _equal_items, neither)
        return neither
    a, b = coerce(cx, a, common), coerce(cx, b, common)
    if common.kind == "tuple" and not common.optional and len(common.items) <= 3:
        return equal(cx, items_of_tuple(cx, a), items_of_tuple(cx, b))
    return settle(cx, ops.same_items(a, b) if common.items else ops.compare("==", a, b))


def _enum_as_plain(cx: Context, expr: Expr, other: Expr) -> Expr:
    """An IntEnum's member equals its number, and a StrEnum's its text."""
    return member_values(cx, expr) if other.type.kind != "symbol" and is_member(cx, expr, (int, float, str)) else expr


def order(cx: Context, op: str, left: Value, right: Value) -> Value:
    names = (f"__{ORDERS[each].__name__}__" for each in (op, op.translate(_MIRRORED)))
    if (result := by_method(cx, left, right, *names)) is not NotImplemented:
        return result
    if (derived := _totally_ordered(cx, op, left, right)) is not None:
        return derived
    if is_mixed(cx, left):
        return by_class(cx, left, lambda: order(cx, op, left, right))
    if (cls := class_of(cx, left)) and objects.has_option(cls, "order"):
        left, right = _compared(cx, left, cls), _compared(cx, right, cls)
    elif cls and objects.is_users(cls):
        cx.refuse(f"{cls.__name__} has no order", "Give it a __lt__, or use a key function, or dataclass(order=True).")
    left, right = (as_text(cx, contents(cx, each)) for each in (left, right))
    kinds = kind_of(left), kind_of(right)
    if is_static(left) and is_static(right):
        try:
            return ORDERS[op](left, right)
        except TypeError as error:
            cx.refuse(str(error), "Compare two numbers.")
    if kinds == ("tuple", "tuple"):
        a, b = items_of_tuple(cx, left), items_of_tuple(cx, right)
        if not a or not b:
            return ORDERS[op](len(a), len(b))
        same = equal(cx, a[0], b[0])
        return branch(cx, same, lambda: _order_after_tie(cx, op, a[1:], b[1:]), lambda: order(cx, op, a[0], b[0]))
    if "list" in kinds and set(kinds) <= {"list", "tuple"}:
        return order(cx, op, cx.call(builtins.compare_items, left, right), 0)
    if kinds == ("str", "str"):
        return _order_texts(cx, op, left, right)
    return settle(cx, ops.compare(op, as_number(cx, left), as_number(cx, right)))


def _order_texts(cx: Context, op: str, left: Value, right: Value) -> Value:
    """The engine orders text by code point, so it is wrong only where a character is held as another."""
    a, b = (required(cx, to_expr(cx, each)) for each in (left, right))
    if (a.type.markup or b.type.markup) and not alphabet.characters(cx.world).isdisjoint(STAND_INS):
        is_short = any(isinstance(each, str) and len(each) <= 1 for each in (left, right))
        with cx.having(capping=False):
            keys = cx.call(characters.sort_keys, settle(cx, a), settle(cx, b), is_short, _MISPLACED, _RANKS)
        a, b = (to_expr(cx, key) for key in items_of_tuple(cx, keys))
    return settle(cx, ops.compare(op, a, b))


def _order_after_tie(cx: Context, op: str, a: tuple[Value, ...], b: tuple[Value, ...]) -> Value:
    """Order the rest of two tuples whose first items are equal. Reaching an item with no order is a fault."""
    classes = classes_of(cx, a[0]) if a and b else ()
    if not classes or any(
        getattr(cls, name) is not getattr(object, name) for cls in classes for name in ("__lt__", "__gt__")
    ):
        return order(cx, op, a, b)
    remedy = "Compare with a key function, or put a number that always differs before it."
    fault = partial(cx.raise_fault, f"there is a tie, and {describe(a[0])} has no order", remedy)
    is_by_identity = any(objects.is_by_identity(cx.world, cls) for cls in classes)
    when(cx, is_by_identity or negate(cx, equal(cx, a[0], b[0])), fault)
    return _order_after_tie(cx, op, a[1:], b[1:])


def _totally_ordered(cx: Context, op: str, left: Value, right: Value) -> Value:
    """What `functools.total_ordering` derives from the one comparison that a class has, or else None."""
    for known, function in ORDERS.items():
        if method := special(cx, left, f"__{function.__name__}__"):
            if (result := cx.call(method, right)) is NotImplemented:
                return None
            holds = truth(cx, result)
            holds = holds if known[0] == op[0] else negate(cx, holds)
            has_equal = ("=" in known) == (known[0] == op[0])
            if has_equal == ("=" in op):
                return holds
            if has_equal:
                return both(cx, holds, lambda: negate(cx, equal(cx, left, right)))
            return either(cx, holds, lambda: equal(cx, left, right))
    return None


def position(cx: Context, items: Value, item: Value) -> Expr:
    """The first index of an item in a list or a tuple, or -1."""
    if isinstance(items, Sequence) and is_static(items) and is_static(item):
        return ops.number(items.index(item) if item in items else -1)
    haystack, needle = required(cx, to_expr(cx, items)), to_stored(cx, item)
    kinds = {needle.type.kind, *(each.kind for each in haystack.type.items)} - {"never", "none"}
    if (
        _has_own_equality(cx, needle) or _has_own_equality(cx, haystack) or ("symbol" in kinds and len(kinds) > 1)
    ):  # An IntEnum equals its number.
        return to_expr(cx, cx.call(builtins.first_equal, haystack, item))
    try:
        common = types.list_of(types.join_all([*haystack.type.items, needle.type]), most_items(haystack.type))
    except NoCommonType:
        if needle.type.items:
            return to_expr(cx, cx.call(builtins.first_equal, haystack, item))
        tests = (
            [to_expr(cx, equal(cx, each, item)) for each in items_of_tuple(cx, items)]
            if kind_of(items) == "tuple"
            else []
        )
        found = ops.number(-1)
        for number, test in reversed(list(enumerate(tests))):
            found = ops.select(test, ops.number(number), found)
        return found
    return ops.find(coerce(cx, haystack, common), coerce(cx, needle, common.item))


def contains(cx: Context, items: Value, item: Value) -> Test:
    return as_test(_contains(cx, items, item))


def _contains(cx: Context, items: Value, item: Value) -> Value:
    if method := special(cx, items, "__contains__"):
        return truth(cx, cx.call(method, item))
    if special(cx, items, "__iter__"):
        return cx.call(builtins.among, items, item)
    items, item = contents(cx, items), contents(cx, item)
    if flag := flag_of(cx, items, item):
        return equal(cx, combine_flags(cx, flag, "&", items, item), item)
    if is_kind(items, "symbol"):
        return split(cx, items, lambda each: contains(cx, each, item))
    if isinstance(items, GridField):
        return cx.call(type(items.declared).__contains__, items, item)
    if isinstance(items, range) and type(item) is not int and is_static(item):  # Python would try every number.
        return isinstance(item, int | float) and item % 1 == 0 and int(item) in items
    if is_static(items) and is_static(item):
        try:
            return item in cast(Container[Value], items)
        except TypeError as error:
            cx.refuse(str(error), "Put a list, a tuple or text after `in`.")
    if kind_of(items) == "str":
        item = as_text(cx, item)
        if isinstance(items, str) and isinstance(item, Expr) and item.type.kind != "str":
            cx.refuse(f"`in` cannot find {describe(item)} in text", "Write str(...) around it.")
        return order(cx, ">=", cx.call(strings.find, items, item), 0)
    if isinstance(items, range) and items.step == 1 and is_kind(item, "int"):
        item = cx.capture(ops.make("coalesce", INT, item, ops.number(items.stop)) if item.type.optional else item)
        return settle(cx, ops.and_(ops.compare(">=", item, items.start), ops.compare("<", item, items.stop)))
    if isinstance(items, EnumMeta):
        items = tuple(items)
    if isinstance(items, Lowered) and not isinstance(items, Living):
        return cx.call(builtins.among, items, item)
    if kind_of(items) not in ("list", "tuple") and not isinstance(items, range):
        cx.refuse(f"`in` does not work on {describe(items)}", "Put a list, a tuple or text after it.")
    if isinstance(items, tuple | Fresh) and len(items) <= 3:
        return settle(cx, ops.or_(*(to_expr(cx, equal(cx, item, each)) for each in items)))
    return settle(cx, ops.compare(">=", position(cx, items, item), 0))
