"""Python's arithmetic and bit operators, on numbers and on Flags."""

from enum import Flag

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import as_index, to_expr
from apl_sprites.compiler.frontend.unification import required
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import BOOL, FLOAT, INT, NUMBER, Type
from apl_sprites.compiler.model.values import Value, is_kind
from apl_sprites.compiler.model.world import values_of
from apl_sprites.limits import MAX_FLAG_BITS
from apl_sprites.runtime.stdlib import builtins


def number_type(*each: Expr) -> Type:
    return INT if all(e.type.whole for e in each) else FLOAT if any(e.type == FLOAT for e in each) else NUMBER


def calculate(cx: Context, op: str, a: Expr, b: Expr) -> Expr:
    type_ = number_type(a, b)
    if op in ("+", "-", "*"):
        return ops.arithmetic(op, a, b, type_)
    if op == "**":
        if b.constant and b.value == 2:
            return ops.arithmetic("*", a, a, type_)
        type_ = NUMBER if type_ == INT and not (b.constant and b.value >= 0) else type_
        return finite(cx, ops.call("Math.pow", type_, a, b), "this power is not a real number, or is too large")
    if op in ("<<", ">>"):
        power = calculate(cx, "**", ops.number(2), b) if not b.constant else ops.number(2**b.value)
        return calculate(cx, "*" if op == "<<" else "//", a, ops.cast(power, INT))
    if op in ("&", "|", "^"):
        return _bitwise(cx, op, a, b)
    if op == "/":
        result = ops.arithmetic("/", a, b, FLOAT)
    elif op == "%":
        result = ops.arithmetic("mod", a, b, type_)
    elif b.type.whole:
        result = ops.call("Math.floor", type_, ops.arithmetic("/", a, b, FLOAT))
    else:  # 1 // 0.1 is 9, although 1 / 0.1 is 10.
        exact = ops.arithmetic("-", a, ops.arithmetic("mod", a, b, type_), type_)
        result = ops.call("Math.round", type_, ops.arithmetic("/", exact, b, FLOAT))
    if b.constant and b.value:
        return result
    return ops.select(ops.truth(b), result, cx.fault(result.type, "division by zero", "Test the divisor first."))


def _bitwise(cx: Context, op: str, a: Expr, b: Expr) -> Expr:
    """APL has no bits, so each run of ones in a constant mask is cut out with // and %."""
    a, b = (as_index(cx, each) for each in ((b, a) if a.constant else (a, b)))
    if op == "&" and b.constant and b.value > 0 and not b.value & (b.value + 1):
        return calculate(cx, "%", a, ops.number(b.value + 1))
    a, b = cx.capture(a), cx.capture(b)
    if not (b.constant and b.type.whole and b.value >= 0):
        both = to_expr(cx, cx.call(builtins.bit_and, a, b))
        return both if op == "&" else _from_common_bits(op, a, b, both)
    both, low = ops.number(0), 0
    while mask := b.value >> low:
        run = (~mask & (mask + 1)).bit_length() - 1
        if run:
            bits = calculate(cx, "%", calculate(cx, ">>", a, ops.number(low)) if low else a, ops.number(1 << run))
            both = ops.arithmetic("+", both, ops.arithmetic("*", bits, 1 << low))
        low += run or 1
    return both if op == "&" else _from_common_bits(op, a, b, both)


def _from_common_bits(op: str, a: Expr, b: Expr, both: Expr) -> Expr:
    return ops.arithmetic("-", ops.arithmetic("+", a, b), ops.arithmetic("*", both, 1 if op == "|" else 2))


def finite(cx: Context, result: Expr, cause: str) -> Expr:
    return ops.select(
        ops.call("Math.isFinite", BOOL, result), result, cx.fault(result.type, cause, "Test the argument first.")
    )


def flag_of(cx: Context, *values: Value) -> type[Flag] | None:
    """The one Flag that all the values belong to."""
    classes: set[type] = set()
    for value in values:
        classes |= (
            {type(cx.world.symbols[n]) for n in value.type.options} if is_kind(value, "symbol") else {type(value)}
        )
    return cls if len(classes) == 1 and issubclass(cls := classes.pop(), Flag) else None


def combine_flags(cx: Context, flag: type[Flag], op: str, left: Value, right: Value) -> Expr:
    """A Flag's symbols are numbered in a row, so that a symbol's distance from the first has the value's bits."""
    if values_of(flag)[0]:
        cx.refuse(f"{flag.__name__} has more than {MAX_FLAG_BITS} bits", "Use a set of an Enum's members.")
    first, type_ = cx.world.symbol(values_of(flag)[0])
    a, b = (ops.arithmetic("-", ops.cast(required(cx, to_expr(cx, each)), INT), first) for each in (left, right))
    return ops.cast(ops.arithmetic("+", _bitwise(cx, op, a, b), first), type_)
