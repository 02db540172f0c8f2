"""Range analysis: the interval that each number stays in.

A variable has one interval for the whole program, which the tests of the branches around a statement narrow.
"""

import math
from collections import Counter
from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, For, Program, Var

Interval = tuple[float, float]
Bounds = dict[Expr, Interval]
ANY: Interval = (-math.inf, math.inf)
NO_VALUE: Interval = (math.inf, -math.inf)
MAX_BOUNDS = 12
PATIENCE = 3
"""How often a variable's interval may grow before it is taken to grow for ever."""


def hull(*intervals: Interval) -> Interval:
    return min(low for low, _ in intervals), max(high for _, high in intervals)


def corners(combine: Callable[[float, float], float], a: Interval, b: Interval) -> Interval:
    values = [combine(x, y) for x in a for y in b]
    return ANY if any(map(math.isnan, values)) else (min(values), max(values))


def _of_constant(value: Any) -> Interval:
    """A constant's interval. A table's covers all the numbers in it."""
    if isinstance(value, tuple):
        return hull(NO_VALUE, *map(_of_constant, set(value)))
    return (value, value) if isinstance(value, int | float) else ANY


def _rounded(function: Callable[[float], float]) -> Callable[[Interval], Interval]:
    return lambda a: (function(a[0]) if math.isfinite(a[0]) else a[0], function(a[1]) if math.isfinite(a[1]) else a[1])


_CALLS: dict[str, Callable[..., Interval]] = {
    "Math.floor": _rounded(math.floor),
    "Math.ceil": _rounded(math.ceil),
    "Math.trunc": _rounded(math.trunc),
    "Math.round": lambda a: (_rounded(math.floor)(a)[0], _rounded(math.ceil)(a)[1]),
    "Math.abs": lambda a: (max(a[0], -a[1], 0), max(-a[0], a[1])),
    "Math.min": lambda *each: (min(low for low, _ in each), min(high for _, high in each)),
    "Math.max": lambda *each: (max(low for low, _ in each), max(high for _, high in each)),
    "Math.sin": lambda _: (-1, 1),
    "Math.cos": lambda _: (-1, 1),
    "Math.sqrt": lambda _: (0, math.inf),
    "Math.hypot": lambda *_: (0, math.inf),
    "String.length": lambda _: (0, math.inf),
    "Array.indexOf": lambda *_: (-1, math.inf),
}


class Ranges:
    """Expressions' intervals. An array's covers all its numbers. With no program, reads are unbounded."""

    def __init__(self, program: Program | None = None) -> None:
        self._vars: dict[Var, Interval] = {}
        self._known: dict[Expr, Interval] = {}
        self._bounds: Bounds = {}
        self.footprints = Footprints()
        self._of_constant = cache(_of_constant)
        if program:
            self._solve([each for procedure in program.procedures for each in walk.statements(procedure.body)])

    def _solve(self, statements: Body) -> None:
        sources = [(s.var, s.value) for s in statements if isinstance(s, Assign) and not s.var.external]
        for loop in [s for s in statements if isinstance(s, For)]:
            sources += [(loop.index, ops.number(0)), (loop.index, ops.arithmetic("-", loop.count, 1))]
        indexes = {s.index for s in statements if isinstance(s, For)}
        for var, _ in sources:
            self._vars[var] = self.of(var.initial) if var.initial else NO_VALUE
        grown: Counter[Var] = Counter()
        pending = sources
        while pending:
            changed = set()
            for var, value in pending:
                self._known = {}
                old = self._vars[var]
                low, high = hull(old, self.of(value))
                new = (0 if var in indexes else low, high)
                if new != old and (new := self._widened(var, old, new, grown[var] + (var not in changed))) != old:
                    grown[var] += var not in changed
                    self._vars[var] = new
                    changed.add(var)
            pending = [(var, value) for var, value in sources if not changed.isdisjoint(value.reads)]
        self._known = {}

    def _widened(self, var: Var, old: Interval, new: Interval, times: int) -> Interval:
        """The interval to go on with, for a variable that has now grown so many times."""
        if times <= PATIENCE * (3 if var.temporary else 1):
            return new
        low, high = new
        return low if low == old[0] else 0 if low >= 0 else -math.inf, high if high == old[1] else math.inf

    def of(self, root: Expr) -> Interval:
        for expr in walk.parts([root], self._known):
            low, high = self.interval(expr, [self._known[arg] for arg in expr.args])
            least, most = self._bounds.get(expr, ANY)
            self._known[expr] = max(low, least), min(high, most)
        return self._known[root]

    def _with(self, bounds: Bounds) -> Ranges:
        if bounds == self._bounds:
            return self
        other = copy(self)
        other._bounds, other._known = dict(list(bounds.items())[-MAX_BOUNDS:]), {}
        return other

    def given(self, test: Expr, holds: bool) -> Ranges:
        """What is known inside a branch."""
        if not self._vars:
            return self
        if test.op == "not":
            return self.given(test.args[0], not holds)
        if test.op == ("and" if holds else "or"):
            return self.given(test.args[0], holds).given(test.args[1], holds)
        if test.op not in ("<", "<=", ">", ">=") or not all(map(is_number, test.args)):
            return self
        small, large = test.args if (test.op[0] == "<") == holds else test.args[::-1]
        gap = (len(test.op) == 1) == holds and small.type.whole and large.type.whole
        (low, high), (least, most) = self.of(small), self.of(large)
        found = {small: (low, min(high, most - gap)), large: (max(least, low + gap), most)}
        return self._with(self._bounds | {expr: each for expr, each in found.items() if each != self.of(expr)})

    def after(self, body: Body) -> Ranges:
        """What is still known once some statements may have run."""
        assigned = self.footprints.assigned(body) if self._bounds else set()
        return self._with({expr: each for expr, each in self._bounds.items() if assigned.isdisjoint(expr.reads)})

    def interval(self, expr: Expr, args: list[Interval]) -> Interval:
        match expr.op:
            case "const":
                return self._of_constant(expr.value)
            case "read":
                return self._vars.get(expr.value, ANY)
            case "length":
                return 0, expr.args[0].type.most if expr.args[0].type.kind == "list" else math.inf
            case "select":
                return hull(*args[1:])
            case "coalesce" | "array" | "concat" | "fault" | "cast":
                return hull(NO_VALUE, *args)
            case "index":
                return args[0]
            case "call" if expr.value == "Array.slice":
                return args[0]
            case "call" if expr.value in ("Array.indexOf", "String.length"):
                return _CALLS[expr.value](ANY)
        if any(low > high for low, high in args):
            return NO_VALUE if expr.type.kind != "bool" else ANY
        match expr.op:
            case "call" if expr.value in _CALLS:
                return _CALLS[expr.value](*args)
            case "+":
                return corners(lambda x, y: x + y, *args)
            case "-":
                return corners(lambda x, y: x - y, *args)
            case "neg":
                return -args[0][1], -args[0][0]
            case "*":
                return corners(lambda x, y: x and y and x * y, *args)
            case "/" if args[1][0] > 0 or args[1][1] < 0:
                return corners(lambda x, y: x / y, *args)
            case "mod" | "rem" if args[1][0] > 0:
                high = args[1][1] - expr.type.whole
                return (0 if expr.op == "mod" or args[0][0] >= 0 else -high), high
        return ANY

    def simplify(self, expr: Expr) -> Expr:
        """Fold one operation that the intervals decide, and write `mod` in APL's terms. Its operands are done."""
        if expr.op == "mod":
            return self._modulo(expr, *expr.args)
        if expr.op in ("<", "<=", ">", ">=", "==", "truth") and not expr.faults and all(map(is_number, expr.args)):
            return self.decided(expr, self.of(expr.args[0]), self.of(expr.args[1]) if expr.op != "truth" else (0, 0))
        if expr.op == "coalesce" and expr.args[0].op == "index":
            items, at = expr.args[0].args
            length, (low, high) = _sure_length(items), self.of(at)
            if is_number(at) and -length <= low <= high < length:
                return expr.args[0]
        return expr

    @staticmethod
    def decided(test: Expr, a: Interval, b: Interval) -> Expr:
        """A comparison's outcome, if its operands' intervals settle it, and otherwise the comparison."""
        if a[0] > a[1] or b[0] > b[1]:
            return test
        below, above = a[1] < b[0], a[0] > b[1]
        holds, fails = {
            "<": (below, a[0] >= b[1]),
            "<=": (a[1] <= b[0], above),
            ">": (above, a[1] <= b[0]),
            ">=": (a[0] >= b[1], below),
            "==": (False, below or above),
            "truth": (below or above, False),
        }[test.op]
        return ops.TRUE if holds else ops.FALSE if fails else test

    def _modulo(self, expr: Expr, a: Expr, b: Expr) -> Expr:
        """APL's remainder takes the sign of the dividend, and Python's that of the divisor."""
        rest = ops.arithmetic("rem", a, b, expr.type)
        positive = self.of(b)[0] >= 0
        if positive and self.of(a)[0] >= 0:
            return ops.bare(rest)
        moved = ops.arithmetic("+", rest, b)
        if expr.type.whole:
            return ops.bare(ops.arithmetic("rem", moved, b))
        signs = rest if positive else ops.arithmetic("*", rest, ops.call("Math.sign", b.type, b))
        return ops.bare(ops.select(ops.compare("<", signs, 0), moved, rest))


def is_number(expr: Expr) -> bool:
    return expr.type.kind in ("int", "float", "number") and not expr.type.optional


def _sure_length(items: Expr) -> int:
    """The fixed length of an array that holds no None, or else 0."""
    if items.constant:
        return 0 if items.value is None or None in items.value else len(items.value)
    is_full = items.op == "read" and items.type.kind == "list" and not items.type.item.optional
    return (is_full and items.value.length) or 0
