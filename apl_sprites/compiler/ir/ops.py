"""Build expressions, simplifying as they are built."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from apl_sprites.compiler.ir.nodes import Expr, Var, node
from apl_sprites.compiler.ir.types import BOOL, INT, NONE, NUMBER, RAW, STR, Type, zero
from apl_sprites.limits import MAX_FPS

MAX_CHOICES = 8
_STORED = Type("stored")
_NEVER_NULL = ("array", "concat", "join", "+", "-", "*", "rem")


def const(value: Any, type_: Type) -> Expr:
    """A constant as the device holds it: a number, a bool, None, text, or a tuple of those."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return node("const", type_, (), value)


def number(value: float) -> Expr:
    return const(value, INT if isinstance(value, int) else NUMBER)


TRUE, FALSE, NULL, EMPTY = const(True, BOOL), const(False, BOOL), const(None, NONE), const((), RAW)


def read(var: Var, owner: Expr | None = None) -> Expr:
    return node("read", var.type, (bare(owner),) if owner else (), var)


def outside(name: str, type_: Type) -> Expr:
    """A name that the engine or a data source defines, such as `elapsedTime`."""
    return node("outside", type_, (), name)


DATA = outside("data", INT)
"""What a component or a command that is repeated over data is given."""


def fault(index: int, type_: Type) -> Expr:
    """Raises in the simulator. On a device it is a harmless value."""
    return node("fault", type_, (const(zero(type_), type_),), index)


def cast(expr: Expr, type_: Type) -> Expr:
    """The same value, known to have another type. Casts vanish as soon as anything is built on them."""
    if expr.type is type_ or expr.type == type_:
        return expr
    return const(expr.value, type_) if expr.constant else node("cast", type_, (bare(expr),))


def bare(expr: Expr) -> Expr:
    return expr.args[0] if expr.op == "cast" else expr


def make(op: str, type_: Type, *args: Expr, value: Any = None) -> Expr:
    return cast(_simplest(op, type_, tuple(map(bare, args)), value), type_)


def rebuild(expr: Expr, new: Mapping[Expr, Expr]) -> Expr:
    """The same operation, on what has become of each of its operands."""
    if not expr.args:
        return expr
    args = tuple([new[arg] for arg in expr.args])
    if expr.op == "cast":
        return args[0]
    return expr if args == expr.args else _simplest(expr.op, expr.type, args, expr.value)


def _simplest(op: str, type_: Type, args: tuple[Expr, ...], value: Any = None) -> Expr:
    fold = _FOLDS.get(value if op == "call" else op)
    if fold:
        unknown = [arg for arg in args if not arg.constant]
        if not unknown:
            try:
                return const(fold(*(arg.value for arg in args)), type_)
            except ArithmeticError, ValueError, TypeError:
                pass  # Only a branch that is never taken can hold this.
        elif len(unknown) == 1 and 0 < unknown[0].choices <= MAX_CHOICES:
            test, *arms = unknown[0].args
            cases = [_simplest(op, type_, tuple(arm if a is unknown[0] else a for a in args), value) for arm in arms]
            return _simplest("select", type_, (test, *cases))
    rule = _RULES.get(value if op == "call" else op)
    return (rule and rule(type_, *args)) or node(op, type_, args, value)


def select(test: Expr, then: Expr, otherwise: Expr, type_: Type | None = None) -> Expr:
    return make("select", type_ or then.type, test, then, otherwise)


def not_(test: Expr) -> Expr:
    return make("not", BOOL, test)


def and_(*tests: Expr) -> Expr:
    return _chain("and", TRUE, tests)


def or_(*tests: Expr) -> Expr:
    return _chain("or", FALSE, tests)


def _chain(op: str, result: Expr, tests: Iterable[Expr]) -> Expr:
    for test in tests:
        result = make(op, BOOL, result, test)
    return result


def truth(expr: Expr) -> Expr:
    """APL's own truthiness: null, false, 0 and '' are false."""
    return make("truth", BOOL, expr)


def compare(op: str, left: Expr, right: Expr | float) -> Expr:
    return make(op, BOOL, left, right if isinstance(right, Expr) else number(right))


def arithmetic(op: str, left: Expr, right: Expr | float, type_: Type | None = None) -> Expr:
    return make(op, type_ or left.type, left, right if isinstance(right, Expr) else number(right))


def call(function: str, type_: Type, *args: Expr) -> Expr:
    return make("call", type_, *args, value=function)


def array(items: Iterable[Expr], type_: Type = RAW) -> Expr:
    return make("array", type_, *items)


def index(items: Expr, at: Expr | int, type_: Type = RAW) -> Expr:
    """Null past either end. A negative index counts from the end."""
    return make("index", type_, items, at if isinstance(at, Expr) else number(at))


def possible_texts(expr: Expr) -> list[str]:
    """The constant texts that an expression chooses between. There are none if it may be anything else."""
    expr = bare(expr)
    if expr.op == "select" and expr.choices:
        return [*possible_texts(expr.args[1]), *possible_texts(expr.args[2])]
    table = bare(expr.args[0]) if expr.op == "index" else expr
    values = (table.value if isinstance(table.value, tuple) else [table.value]) if table.constant else []
    return [each for each in values if isinstance(each, str)]


def length(items: Expr) -> Expr:
    return make("length", INT, items)


def concat(type_: Type, *parts: Expr) -> Expr:
    return make("concat", type_, *parts)


def slice_(items: Expr, *bounds: Expr) -> Expr:
    """Only as a part of `concat`: by itself it is a lazy view that keeps its whole source alive."""
    return call("Array.slice", RAW, items, *bounds)


def stored(items: Expr, at: Expr, item: Expr, type_: Type = RAW) -> Expr:
    """The list with an item in place of the one at an index, which must be from 0 to its length."""
    return concat(
        type_, slice_(items, number(0), at), array([item], _STORED), slice_(items, arithmetic("+", at, 1, INT))
    )


def _store_parts(expr: Expr) -> tuple[Expr, Expr, Expr] | None:
    """The operands that `stored` was given, if it made this expression."""
    if expr.op != "concat" or len(expr.args) != 3 or expr.faults:
        return None
    before, middle, after = expr.args
    if middle.type is not _STORED or not before.value == after.value == "Array.slice":
        return None
    is_whole = before.args[0] is after.args[0] and len(before.args) == 3 and middle.op == "array"
    return (before.args[0], before.args[2], middle.args[0]) if is_whole else None


def find(items: Expr, item: Expr) -> Expr:
    """The first index of an item, or -1. Unlike `==`, this compares arrays by their items."""
    return call("Array.indexOf", INT, items, item)


def same_items(a: Expr, b: Expr) -> Expr:
    return compare("==", find(array([a]), b), 0)


def join_text(left: Expr, right: Expr, type_: Type = STR) -> Expr:
    """`left` is text. A number on the right is written as the engine writes it."""
    return make("join", type_, left, right)


def watch(expr: Expr) -> Expr:
    """In a binding: the same value, and a reason to compute the binding again when what it reads changes."""
    return make("watch", expr.type, expr) if expr.reads else expr


def handle(sprite_id: Expr, slots: int) -> Expr:
    """The live bindings of the slot that a sprite's id names."""
    return make("slot", RAW, arithmetic("rem", sprite_id, slots, INT))


def _at(items: Any, at: Any) -> Any:
    return items[int(at)] if items is not None and at is not None and -len(items) <= at < len(items) else None


def _ordered(relation: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda a, b: relation(-1, 0) if a is None or b is None else relation(a, b)


_FOLDS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "rem": math.fmod,
    "mod": operator.mod,
    "<": _ordered(operator.lt),
    "<=": _ordered(operator.le),
    ">": _ordered(operator.gt),
    ">=": _ordered(operator.ge),
    "==": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
    "truth": lambda a: a == () or bool(a),
    "index": _at,
    "length": len,
    "join": lambda a, b: a + (str(int(b)) if isinstance(b, int | float) and b == int(b) else b),
    "Math.abs": abs,
    "Math.floor": math.floor,
    "Math.ceil": math.ceil,
    "Math.trunc": math.trunc,
    "Math.min": min,
    "Math.max": max,
    "String.length": len,
    "Array.slice": lambda items, start, end=None: items[int(start) : None if end is None else int(end)],
    "Array.indexOf": lambda items, item: items.index(item) if item in items else -1,
}


def _is(expr: Expr, value: object) -> bool:
    return expr.constant and expr.value == value and isinstance(expr.value, bool) == isinstance(value, bool)


def _is_number(expr: Expr) -> bool:
    """Code that never runs can give an operator any constant, such as the null that is read past a list's end."""
    return expr.constant and isinstance(expr.value, int | float)


def _add(type_: Type, a: Expr, b: Expr) -> Expr | None:
    if _is(b, 0) or _is(a, 0):
        return a if _is(b, 0) else b
    if a.constant and not b.constant:
        return _simplest("+", type_, (b, a))
    if a.op == "+" and _is_number(b) and _is_number(a.args[1]) and type_.kind == a.type.kind == "int":
        return _simplest("+", type_, (a.args[0], number(a.args[1].value + b.value)))
    return None


def _subtract(type_: Type, a: Expr, b: Expr) -> Expr | None:
    if _is_number(b):
        return _simplest("+", type_, (a, const(-b.value, b.type)))
    return _simplest("neg", type_, (b,)) if _is(a, 0) else None


def _multiply(type_: Type, a: Expr, b: Expr) -> Expr | None:
    if a.constant and not b.constant:
        a, b = b, a
    if _is(b, 0) and a.type.whole and not a.faults:
        return b
    return a if _is(b, 1) else _simplest("neg", type_, (a,)) if _is(b, -1) else None


def _select(type_: Type, test: Expr, a: Expr, b: Expr) -> Expr | None:
    if test.constant:
        return a if test.value else b
    if test.op == "not":
        return _simplest("select", type_, (test.args[0], b, a))
    if a is b or (a.constant and _is(b, a.value) and not isinstance(a.value, tuple)):
        return None if test.faults else a
    if a is test or (a.op == "select" and a.args[0] is test):
        return _simplest("select", type_, (test, TRUE if a is test else a.args[1], b))
    if b is test or (b.op == "select" and b.args[0] is test):
        return _simplest("select", type_, (test, a, FALSE if b is test else b.args[2]))
    if a.type == b.type == BOOL and (a.constant or b.constant):
        if a.constant:
            return or_(test, b) if a.value else and_(not_(test), b)
        return or_(not_(test), a) if b.value else and_(test, a)
    if test.op == "truth" and test.args[0] is a and _is(b, 0) and a.type.numeric:
        return node("coalesce", type_, (a, b))
    if a.op in ("+", "-") and a.args[0] is b and b.size > 2:  # A running total is then written once, not twice.
        return _simplest(a.op, type_, (b, _simplest("select", type_, (test, a.args[1], number(0)))))
    return None


def _and(_: Type, a: Expr, b: Expr) -> Expr | None:
    if a.constant:
        return b if a.value else a
    return a if a is b or b is TRUE else FALSE if b is FALSE and not a.faults else None


def _conjuncts(test: Expr, depth: int = 8) -> set[Expr]:
    return {each for arg in test.args for each in _conjuncts(arg, depth - 1)} if test.op == "and" and depth else {test}


def _unscaled(expr: Expr) -> Expr:
    """What has the same sign."""
    return expr.args[0] if expr.op == "/" and _is_number(expr.args[1]) and 0 < expr.args[1].value <= MAX_FPS else expr


def _sign_test(op: str) -> Callable[..., Expr | None]:
    return lambda _, a, b: compare(op, _unscaled(a), b) if _is(b, 0) and _unscaled(a) is not a else None


def _or(_: Type, a: Expr, b: Expr) -> Expr | None:
    if a.constant:
        return a if a.value else b
    if b.op == "and" and not b.faults and _conjuncts(a.args[1] if a.op == "or" else a) <= _conjuncts(b):
        return a
    return a if a is b or b is FALSE else TRUE if b is TRUE and not a.faults else None


def literal_items(expr: Expr) -> tuple[Expr, ...] | None:
    """The items of an array that is written out, if it is short."""
    if expr.constant and isinstance(expr.value, tuple) and len(expr.value) <= MAX_CHOICES:
        items = expr.type.items if expr.type.kind == "tuple" else (expr.type.items or (RAW,)) * len(expr.value)
        return tuple(map(const, expr.value, items, strict=False))
    return expr.args if expr.op == "array" else None


def _over_literals(expr: Expr, type_: Type, use: Callable[[tuple[Expr, ...]], Expr], depth: int = 3) -> Expr | None:
    """Apply something to an array that is one of a few written out, so that the array is never made."""
    if (items := literal_items(expr)) is not None:
        return use(items)
    if expr.op == "select" and depth:
        then, otherwise = (_over_literals(arm, type_, use, depth - 1) for arm in expr.args[1:])
        return then and otherwise and _simplest("select", type_, (expr.args[0], then, otherwise))
    return None


def from_start(items: Expr, at: Expr) -> Expr:
    """The same index, counted from the start."""
    moved = arithmetic("+", at, length(items))
    return select(and_(compare("<", at, 0), compare(">=", moved, 0)), moved, at, INT)


def _slice(_: Type, items: Expr, *bounds: Expr) -> Expr | None:
    """What lies to one side of a store is as it was. So of two stores to one place, only the second is made."""
    sides = items.args[::2] if _store_parts(items) else ()
    return next((side for side in sides if side.args[1:] == bounds), None)


def _index(type_: Type, items: Expr, at: Expr) -> Expr | None:
    if (store := _store_parts(items)) and store[1] is at:
        return store[2]
    if at.op == "select" or (at.op == "+" and at.args[1].op == "select"):
        signed = at.args[2 if at.op == "select" else 0]
        if bare(from_start(items, signed)) is at:
            return _simplest("index", type_, (items, signed))
    return _over_literals(items, type_, lambda known: _at(known, at.value) or NULL) if at.constant else None


def _length(type_: Type, items: Expr) -> Expr | None:
    if items.op == "read" and items.value.length is not None:
        return number(items.value.length)
    return _over_literals(items, type_, lambda known: number(len(known)))


def _concat(type_: Type, *parts: Expr) -> Expr | None:
    flat = [p for part in parts for p in (part.args if part.op == "concat" else [part]) if not _is(part, ())]
    if all(part.constant for part in flat):
        return const(sum((part.value for part in flat), ()), type_)
    for at in reversed(range(1, len(flat))):
        if (before := literal_items(flat[at - 1])) and (after := literal_items(flat[at])):
            flat[at - 1 : at + 1] = [_simplest("array", type_, before + after)]
    if len(flat) == 1 and flat[0].op != "call":
        return flat[0]
    return node("concat", type_, tuple(flat))


def _equal(_: Type, a: Expr, b: Expr) -> Expr | None:
    if a.faults:
        return None
    return TRUE if a is b else FALSE if b is NULL and a.op in _NEVER_NULL else None


def _coalesce(type_: Type, a: Expr, b: Expr) -> Expr | None:
    if a.constant:
        return b if a.value is None else a
    if b.constant and b.value is None:
        return a
    if b.op == "fault" and a.op == "index" and a.args[0].op == "coalesce" and a.args[0].args[1].op == "fault":
        # An item of a row that is missing is missing too, so one check serves.
        return node("coalesce", type_, (node("index", a.type, (a.args[0].args[0], a.args[1])), b))
    return a if a.op in _NEVER_NULL else None


_RULES: dict[str, Callable[..., Expr | None]] = {
    "+": _add,
    "-": _subtract,
    "*": _multiply,
    "/": lambda _, a, b: a if _is(b, 1) else None,
    "neg": lambda _, a: a.args[0] if a.op == "neg" else None,
    "not": lambda _, a: a.args[0] if a.op == "not" else None,
    "truth": lambda _, a: a if a.type == BOOL else truth(_unscaled(a)) if _unscaled(a) is not a else None,
    "<": _sign_test("<"),
    ">": _sign_test(">"),
    "==": _equal,
    "!=": lambda _, a, b: not_(compare("==", a, b)),
    "select": _select,
    "and": _and,
    "or": _or,
    "coalesce": _coalesce,
    "index": _index,
    "concat": _concat,
    "Array.slice": _slice,
    "Array.indexOf": lambda _, items, item: number(-1) if _is(items, ()) and not item.faults else None,
    "length": _length,
    "array": lambda type_, *items: (
        const(tuple(item.value for item in items), type_) if all(item.constant for item in items) else None
    ),
    "join": lambda _, a, b: a if _is(b, "") else b if _is(a, "") and b.type.kind == "str" else None,
}
