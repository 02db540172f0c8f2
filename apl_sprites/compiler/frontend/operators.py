"""Truth, and the unary and binary operators, with Python's meaning. docs/language.md lists the few differences."""

import ast
import operator
import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import partial
from itertools import product
from typing import Any, TypeGuard

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.arithmetic import calculate, combine_flags, flag_of
from apl_sprites.compiler.frontend.attributes import by_class, is_mixed, look_up
from apl_sprites.compiler.frontend.classes import classes_of, special
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import (
    as_index,
    as_number,
    contents,
    is_member,
    locate,
    member_values,
    peek,
    settle,
    table,
    to_expr,
)
from apl_sprites.compiler.frontend.sizes import bounded, check_spec, too_large
from apl_sprites.compiler.frontend.storage import as_frozen, can_change, is_frozen
from apl_sprites.compiler.frontend.syntax.flow import branch
from apl_sprites.compiler.frontend.unification import coerce, join, most_items, required
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import BOOL, INT, Type
from apl_sprites.compiler.model.values import (
    Fresh,
    Indexed,
    Instance,
    Living,
    Test,
    Value,
    as_test,
    describe,
    is_static,
)
from apl_sprites.compiler.model.world import values_of
from apl_sprites.limits import MAX_TABLE_ITEMS, MAX_TEXT_LENGTH
from apl_sprites.runtime.stdlib import builtins, formats

BINARY: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
}
_FOLD = dict(BINARY.values())
SPECIAL = {sign: function.__name__.rstrip("_") for sign, function in BINARY.values()}
_KINDS = (("str", str), ("tuple", tuple), ("list", (list, deque, Living)))


def kind_of(value: Value) -> str:
    if isinstance(value, Expr):
        return "object" if objects.is_object(value.type) else value.type.kind
    for kind, classes in _KINDS:
        if isinstance(value, classes):
            return kind
    return "other"


def unless_none(cx: Context, value: Value, use: Callable[[Value], Value], otherwise: Value = False) -> Value:
    held = peek(cx, value)
    if not (isinstance(held, Expr) and held.type.optional):
        return use(value)
    present = cx.capture(to_expr(cx, value))
    return branch(cx, is_none(present), lambda: otherwise, lambda: use(ops.cast(present, present.type.required)))


def truth(cx: Context, value: Value) -> Test:
    if isinstance(value, bool):
        return value
    is_actor = isinstance(value, Instance) or kind_of(value) == "sprite"
    if kind_of(value) == "symbol" and any(objects.user_method(cls, "__len__") for cls in classes_of(cx, value)):
        return truth(cx, unless_none(cx, value, lambda symbol: look_up(cx, to_expr(cx, symbol), partial(truth, cx))))
    if not is_actor and (special(cx, value, "__bool__") or special(cx, value, "__len__")):
        return as_test(unless_none(cx, value, partial(_truth_by_method, cx)))
    value = contents(cx, value)
    if isinstance(value, Living):
        return ops.or_(*(ops.truth(ops.length(ids)) for _, ids in value.parts))
    if isinstance(value, Indexed):
        return truth(cx, value.length)
    if not isinstance(value, Expr):
        return bool(value)
    match value.type.kind:
        case "list":
            result = ops.truth(ops.make("length", INT._replace(optional=value.type.optional), value))
        case "sprite":
            result = is_alive(cx, value)
        case "symbol" if not all(cx.world.symbols[number] for number in value.type.options):
            truths = table(cx, value, {number: bool(cx.world.symbols[number]) for number in value.type.options})
            result = ops.and_(ops.truth(value), truths)
        case _:
            result = ops.truth(value)
    return as_test(result)


def _truth_by_method(cx: Context, value: Value) -> Value:
    if is_mixed(cx, value):
        return by_class(cx, value, lambda: _truth_by_method(cx, value))
    method = special(cx, value, "__bool__") or special(cx, value, "__len__")
    return truth(cx, cx.call(method)) if method else True


def is_alive(cx: Context, sprite: Expr) -> Expr:
    tests = []
    for number in sorted(sprite.type.options):
        entity = cx.world.numbered(number)
        assert entity.pool
        if ops.bare(sprite) in cx.handles:
            handle, valid = locate(cx, sprite, entity.pool)
            tests.append(ops.and_(valid, ops.truth(ops.read(entity.pool.born, handle))))
        else:
            tests.append(ops.compare(">=", ops.find(ops.read(entity.pool.living), sprite), 0))
    return cx.capture(ops.or_(*tests), "alive")


def negate(cx: Context, test: Test) -> Test:
    return as_test(ops.not_(test)) if isinstance(test, Expr) else not test


def unary(cx: Context, op: ast.unaryop, value: Value) -> Value:
    if isinstance(op, ast.Invert) and (flag := flag_of(cx, value)):
        return settle(cx, combine_flags(cx, flag, "^", value, values_of(flag)[-1]))
    number = as_number(cx, value)
    if isinstance(op, ast.UAdd):
        return settle(cx, number)
    negative = ops.make("neg", number.type, number)
    return settle(cx, negative if isinstance(op, ast.USub) else ops.arithmetic("-", negative, 1))


def by_method(cx: Context, left: Value, right: Value, name: str, reflected: str) -> Value:
    """What an operand's special method gives, or else NotImplemented. A subclass's goes first."""
    ways = [(special(cx, left, name), right), (special(cx, right, reflected), left)]
    if all(method for method, _ in ways) and _overrides(cx, left, right, reflected):
        for each in (left, right):
            if is_mixed(cx, each):
                return by_class(cx, each, lambda: by_method(cx, left, right, name, reflected))
        ways.reverse()
    for method, other in ways:
        if method and (result := cx.call(method, other)) is not NotImplemented:
            return result
    return NotImplemented


def _overrides(cx: Context, left: Value, right: Value, name: str) -> bool:
    """May the right one be of a subclass that has its own such method?"""
    pairs = product(classes_of(cx, left), classes_of(cx, right))
    return any(
        issubclass(b, a) and objects.class_member(a, name) is not objects.class_member(b, name) for a, b in pairs
    )


def binary(cx: Context, op: str, left: Value, right: Value) -> Value:
    if (result := by_method(cx, left, right, f"__{SPECIAL[op]}__", f"__r{SPECIAL[op]}__")) is not NotImplemented:
        return result
    left, right = (as_text(cx, contents(cx, each)) for each in (left, right))
    kinds = kind_of(left), kind_of(right)
    if op == "*" and {"list", "tuple", "str"} & set(kinds):
        return _repeat(cx, *((left, right) if kinds[0] in ("list", "tuple", "str") else (right, left)))
    if op == "+" and kinds[0] == kinds[1] and _is_written_out(left) and _is_written_out(right):
        joined = (*left, *right) if kinds[0] == "tuple" else Fresh([*left, *right])
        return bounded(cx, joined) if len(right) > 1 else joined  # A list is written out one item at a time.
    if is_static(left) and is_static(right):
        if op in ("**", "<<") and isinstance(right, int) and abs(right) > 1000:
            too_large(cx)
        if op == "%" and isinstance(left, str):
            check_spec(cx, " ".join(re.findall("%[-+ #.0-9]*", left)))
        try:
            result = _FOLD[op](left, right)
            if not isinstance(result, complex):
                return bounded(cx, result)
        except ArithmeticError:
            pass  # It faults if it ever runs.
        except (TypeError, ValueError) as error:
            cx.refuse(str(error), _operand_remedy(kinds))
    if op == "+" and set(kinds) <= {"str", "never"} and "str" in kinds:  # A later round may fill an empty list.
        return capped_text(cx, concatenate(cx, left, right))
    if op == "+" and set(kinds) <= {"list", "tuple"}:
        return _concatenate_sequences(cx, to_expr(cx, left), to_expr(cx, right))
    if op == "%" and isinstance(left, str):
        return cx.call(formats.percent, left, right)
    if {"list", "tuple", "str", "sprite", "object"} & set(kinds):
        cx.refuse(f"{op} does not work on {describe(left)} and {describe(right)}", _operand_remedy(kinds))
    if op in "&|^" and (flag := flag_of(cx, left, right)):
        return settle(cx, combine_flags(cx, flag, op, left, right))
    if op in "&|^" and to_expr(cx, left).type == to_expr(cx, right).type == BOOL:
        a, b = to_expr(cx, left), to_expr(cx, right)
        return settle(cx, ops.and_(a, b) if op == "&" else ops.or_(a, b) if op == "|" else ops.compare("!=", a, b))
    return settle(cx, calculate(cx, op, as_number(cx, left), as_number(cx, right)))


def as_text(cx: Context, value: Value) -> Value:
    """A StrEnum's member is text."""
    if isinstance(value, str) and isinstance(value, Enum):
        return value.value
    return member_values(cx, required(cx, value)) if isinstance(value, Expr) and is_member(cx, value, str) else value


def _is_written_out(value: Value) -> TypeGuard[Sequence[Value]]:
    return type(value) in (tuple, Fresh, list)


def _operand_remedy(kinds: tuple[str, str]) -> str:
    if "str" in kinds:
        return 'Use an f-string, such as f"Score {score}". If it is meant as a number, take away its quotes.'
    if {"list", "tuple"} & set(kinds):
        return "Work on the items one by one."
    return "Use a number. Call a function with (), and give a field a number as its first value."


def concatenate(cx: Context, left: Value, right: Value) -> Expr:
    a, b = required(cx, to_expr(cx, left)), required(cx, to_expr(cx, right))
    return ops.join_text(a, b, Type("str", markup=a.type.markup or b.type.markup))


def capped_text(cx: Context, text: Expr) -> Value:
    if cx.mode["printing"]:
        return settle(cx, text)
    fault = cx.fault(text.type, f"this text is longer than {MAX_TEXT_LENGTH} characters", "Keep only the end of it.")
    return settle(cx, ops.select(ops.compare(">", ops.call("String.length", INT, text), MAX_TEXT_LENGTH), fault, text))


def _concatenate_sequences(cx: Context, a: Expr, b: Expr) -> Value:
    a, b = required(cx, a), required(cx, b)
    if a.type.kind == b.type.kind == "tuple":
        return tuple(settle(cx, ops.index(part, n, item)) for part in (a, b) for n, item in enumerate(part.type.items))
    item = join(cx, *a.type.items, *b.type.items, what="an item of this list")
    item = sharing.side_by_side(item, [*a.type.items, *b.type.items])
    type_ = types.list_of(item, most_items(a.type) + most_items(b.type))
    type_ = type_._replace(frozen=all(each.type.frozen or each.type.kind == "tuple" for each in (a, b)))
    return ops.concat(type_, coerce(cx, a, type_), coerce(cx, b, type_))


def _repeat(cx: Context, items: Value, times: Value) -> Value:
    if isinstance(items, Expr) and kind_of(items) == "tuple":
        items = items_of_tuple(cx, items)
    shares = isinstance(items, list) and any(can_change(cx, item) for item in items)  # Alias analysis must see that.
    if shares or not isinstance(items, list | deque | tuple | str) or isinstance(times, Expr):
        result = cx.call(
            builtins.repeat_text if kind_of(items) == "str" else builtins.repeat, items, as_index(cx, times)
        )
        return as_frozen(cx, result) if kind_of(items) == "tuple" or is_frozen(cx, items) else result
    if not isinstance(times, int) or len(items) * times > MAX_TABLE_ITEMS:
        cx.refuse(
            f"this cannot be repeated {times!r} times", f"Give a whole number, for {MAX_TABLE_ITEMS} items at most."
        )
    return Fresh(list(items) * times) if isinstance(items, list) else items * times


def is_none(expr: Expr) -> Expr:
    if expr.type.kind == "sprite":  # What first() gives when there is no sprite counts too.
        return ops.compare("<", expr, 0)
    return ops.compare("==", expr, ops.NULL) if expr.type.optional or expr.type.kind in ("none", "raw") else ops.FALSE


def items_of_tuple(cx: Context, value: Value) -> tuple[Value, ...]:
    if isinstance(value, Iterable):
        return tuple(value)
    value = required(cx, to_expr(cx, value))
    return tuple(settle(cx, ops.index(value, n, item)) for n, item in enumerate(value.type.items))
