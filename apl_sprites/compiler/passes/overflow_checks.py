"""Overflow checks: in a handler, a whole number that a double cannot hold exactly is a fault.

A check goes on each sum, product and power that may get so large. Under `%` by a constant there is none: the terms are
reduced first, and a product is worked out a few bits at a time, so that a hash or a generator gives Python's value.
"""

import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from apl_sprites.compiler.analysis.magnitudes import EXACT, Magnitudes
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, Statement, Try, Var
from apl_sprites.compiler.ir.types import INT
from apl_sprites.errors import Where

MAX_MODULUS = 2**48
CAUSE = "this whole number reaches 2**53, and a device would lose its last digits"
REMEDY = (
    "Take a constant modulus of up to 2**48 in the same expression, as in (a * b + c) % m, or use the random module. "
    "If nearly right will do, use floats or math.inf."
)


def check_overflow(body: Body, magnitudes: Magnitudes, fault: Callable[[Where, str, str], int]) -> Body:
    powers: set[Var] = set()
    """Temporaries that hold a power of whole numbers. Their type allows for a negative exponent."""

    def is_whole(expr: Expr) -> bool:
        if expr.type.kind != "number":
            return expr.type.whole
        if expr.op == "select":
            return expr.args[2].op == "fault" and is_whole(expr.args[1])
        return all(map(is_whole, expr.args)) if _grows(expr) else expr.op == "read" and expr.value in powers

    def is_suspect(expr: Expr) -> bool:
        return magnitudes.size(expr) >= EXACT and is_whole(expr) if _grows(expr) else _is_inexact(expr)

    def check(statement: Statement) -> Body:
        if isinstance(statement, Assign) and statement.var.temporary and statement.var.type.kind == "number":
            is_power = assignments[statement.var] == 1 and is_whole(statement.value)
            powers.update([statement.var] * is_power)
        if not any(map(is_suspect, walk.parts(walk.expressions(statement)))):
            return [statement]
        checker = _Checker(is_suspect, cache(partial(fault, statement.where, CAUSE, REMEDY)))
        return [walk.with_expressions(statement, checker.checked)]

    def visit(inner: Body) -> Body:
        in_handler = partial(walk.transform, change=check)
        return [walk.with_bodies(each, in_handler if isinstance(each, Try) else visit) for each in inner]

    assignments = Counter(each.var for each in walk.statements(body) if isinstance(each, Assign))
    return visit(body)


def _grows(expr: Expr) -> bool:
    return expr.op in ("+", "-", "*") or (expr.op == "call" and expr.value == "Math.pow")


def _is_inexact(expr: Expr) -> bool:
    """`sys.maxsize` is only ever meant as larger than anything."""
    value = abs(expr.value) if expr.constant and type(expr.value) is int else 0
    return value > EXACT and value != sys.maxsize and value // (value & -value) > EXACT


class _Checker:
    """Rewrites the expressions of one statement. `fault` gives the index of its fault."""

    def __init__(self, is_suspect: Callable[[Expr], bool], fault: Callable[[], int]) -> None:
        self.is_suspect, self.fault = is_suspect, fault
        self.done: dict[Expr, Expr] = {}

    def checked(self, root: Expr) -> Expr:
        for expr in walk.parts([root], self.done):
            self.done[expr] = ops.bare(self.part(expr))
        return self.done[root]

    def part(self, expr: Expr) -> Expr:
        if expr.op == "mod" and expr.type.whole:
            dividend, modulus = expr.args
            if modulus.constant and 0 < modulus.value <= MAX_MODULUS and self.done[dividend] is not dividend:
                return self.residue(dividend, modulus.value)
        if expr.op in ("<", "<=", ">", ">="):  # A bound need not be exact.
            return ops.rebuild(expr, {arg: arg if arg.constant else self.done[arg] for arg in expr.args})
        result = ops.rebuild(expr, self.done)
        if not self.is_suspect(expr):
            return result
        fits = ops.compare("<", ops.call("Math.abs", expr.type, result), EXACT)
        return ops.select(fits, result, ops.fault(self.fault(), expr.type))

    def residue(self, expr: Expr, modulus: int) -> Expr:
        """`expr % modulus`, by way of nothing too large."""
        if expr.constant or expr.op not in ("+", "-", "*") or self.done[expr] is expr:
            return _mod(expr if expr.constant else self.done[expr], modulus)
        a, b = (self.residue(arg, modulus) for arg in expr.args)
        return _product(a, b, modulus) if expr.op == "*" else _mod(ops.arithmetic(expr.op, a, b), modulus)


def _mod(expr: Expr, modulus: int) -> Expr:
    return ops.arithmetic("mod", expr, modulus, INT)


def _product(a: Expr, b: Expr, modulus: int) -> Expr:
    """Long multiplication of two residues, with digits so short that each step stays exact."""
    a, b = (b, a) if a.constant else (a, b)
    width = EXACT.bit_length() - 2 - (modulus - 1).bit_length()
    total = ops.number(0)
    for shift in reversed(range(0, (b.value if b.constant else modulus - 1).bit_length(), width)):
        digit = _mod(ops.call("Math.floor", INT, ops.arithmetic("/", b, 2**shift)) if shift else b, 2**width)
        total = _mod(ops.arithmetic("+", ops.arithmetic("*", total, 2**width), ops.arithmetic("*", a, digit)), modulus)
    return total
