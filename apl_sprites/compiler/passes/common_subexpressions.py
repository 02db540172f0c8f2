"""Common subexpression elimination: name the parts of expressions that are worth computing once.

A named part is computed ahead of its uses, outside the conditions that stood over them. So it comes with a guard: the
conditions that all its uses have in common. That saves work, and keeps a fault from being raised too eagerly.

Afterward no expression is much deeper than `MAX_DEPTH`, and a concat stands only at the top of an assigned value, as
APL needs. `bindings` uses the same method on bindings.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from apl_sprites.compiler.analysis.symbolic import Condition, tests_of
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Expr, Statement, Var, While

MAX_DEPTH = 40
HEAVY = 40


class Prices(NamedTuple):
    """What it costs, with an operator as 1, to name a part, to read that name, to read a variable, and to call."""

    naming: float
    reading: float
    fetching: float = 1
    calling: float = 3


class Available(NamedTuple):
    var: Var
    guard: list[Expr]
    value: Expr


COMMAND_PRICES = Prices(naming=12, reading=1)


def eliminate_common_subexpressions(body: Body) -> Body:
    """Within each statement, by way of temporaries."""
    return walk.transform(body, _share_in)


def _share_in(statement: Statement) -> Body:
    roots = walk.expressions(statement)
    if not any(root.size > 3 or root.op == "concat" for root in roots):
        return [statement]
    # Only a SetValue's value can be spliced, so anywhere else a concat must count as an inner part.
    wrapped = [root if isinstance(statement, Assign) else ops.array([root]) for root in roots]
    named, shared = share([(root, ()) for root in wrapped], COMMAND_PRICES, _temporary)
    if not named:
        return [statement]
    replacements = {
        old: new if isinstance(statement, Assign) else ops.index(new, 0) for old, new in zip(roots, shared, strict=True)
    }
    statement = walk.with_expressions(statement, lambda expr: ops.bare(replacements[expr]))
    before: Body = [
        Assign(statement.where, var, ops.bare(guarded(ops.and_(*guard), value))) for var, guard, value in named
    ]
    if isinstance(statement, While):
        statement.head = statement.head + before
        return [statement]
    return [*before, statement]


def _temporary(expr: Expr) -> Var:
    return Var("part", expr.type, temporary=True)


def share(
    roots: Sequence[tuple[Expr, Sequence[Expr]]],
    prices: Prices,
    new_var: Callable[[Expr], Var],
    use: Callable[[Var], Expr] = ops.read,
    lazy: bool = False,
) -> tuple[list[Available], list[Expr]]:
    """The parts to compute first, in order, and the roots rewritten to use them.

    Each root comes with the conditions under which it is used. With `lazy`, parts that cannot fault get guards too.
    """
    order = walk.parts(expr for root, conditions in roots for expr in (*conditions, root))
    named, sizes = _choose(order, [root for root, _ in roots], prices)
    if not named:
        return [], [root for root, _ in roots]
    guards, eager = _guards(order, roots, named, sizes, prices, lazy)
    harmless = walk.rewriter(lambda expr: expr.args[0] if expr.op == "fault" else expr)
    result = []
    done: dict[Expr, Expr] = {}
    for expr in order:
        done[expr] = ops.rebuild(expr, done)
        if expr in named:
            guard = [harmless(done[test] if holds else ops.not_(done[test])) for test, holds in guards[expr]]
            result.append(Available(new_var(expr), guard, harmless(done[expr]) if expr in eager else done[expr]))
            done[expr] = use(result[-1].var)
    return result, [done[root] for root, _ in roots]


def guarded(guard: Expr, value: Expr) -> Expr:
    """The value if the guard holds, and otherwise a placeholder that costs nothing."""
    if value.op == "concat":  # It can stand only at the top of a value.
        return ops.concat(value.type, *(guarded(guard, part) for part in value.args))
    if value.type.kind == "bool":
        return ops.and_(guard, value)
    is_array = value.type.kind in ("list", "tuple", "raw")
    return ops.select(guard, value, ops.EMPTY if is_array else ops.number(0))


def _choose(order: list[Expr], roots: list[Expr], prices: Prices) -> tuple[set[Expr], dict[Expr, float]]:
    uses = Counter(roots)
    inner: set[Expr] = set()
    for expr in order:
        uses.update(expr.args)
        inner.update(expr.args)
    named = set()
    sizes: dict[Expr, float] = {}
    depths: dict[Expr, int] = {}
    for expr in order:
        size = _own_size(expr, prices) + sum([prices.reading if arg in named else sizes[arg] for arg in expr.args])
        depth = 1 + max([0 if arg in named else depths[arg] for arg in expr.args], default=0)
        sizes[expr], depths[expr] = size, depth
        saved = (uses[expr] - 1) * size - uses[expr] * prices.reading
        if (
            expr in inner
            and _can_be_named(expr)
            and (saved > prices.naming or depth > MAX_DEPTH or expr.op == "concat")
        ):
            named.add(expr)
    return named, sizes


def _can_be_named(expr: Expr) -> bool:
    is_view = expr.op == "call" and expr.value == "Array.slice"
    return expr.args not in ((), (SELF,)) and not is_view and expr.op not in ("watch", "settled", "fault")


def _own_size(expr: Expr, prices: Prices) -> float:
    match expr.op:
        case "read":
            return prices.fetching
        case "slot":
            return prices.fetching + 1
        case "watch":
            return prices.reading - prices.fetching
        case "call":
            return prices.calling * (5 if expr.value == "Array.indexOf" else 1)
        case "truth" | "settled" | "self" | "fault":
            return 0
    return 1


def _is_gate(test: Expr, named: set[Expr]) -> bool:
    return test in named or (bool(test.args) and all(arg.constant or arg in named for arg in test.args))


def _guards(
    order: list[Expr],
    roots: Sequence[tuple[Expr, Sequence[Expr]]],
    named: set[Expr],
    sizes: dict[Expr, float],
    prices: Prices,
    lazy: bool,
) -> tuple[dict[Expr, list[Condition]], set[Expr]]:
    """The guards, and the parts that may be computed when Python would not. Also names tests that guards repeat."""
    position = {expr: number for number, expr in enumerate(order)}
    under: dict[Expr, frozenset[Condition]] = {}
    """The conditions that all of a part's uses have in common."""
    fewest: dict[Expr, float] = {}
    """How many conditions its least guarded use has. If that is no more, they say just when it is needed."""

    def reach(expr: Expr, conditions: frozenset[Condition], surely: bool = True) -> None:
        if expr.args:
            old = under.get(expr, conditions)
            under[expr] = old if old is conditions else old & conditions
            fewest[expr] = min(fewest.get(expr, math.inf), len(conditions) if surely else math.inf)

    for root, given in roots:
        reach(root, frozenset(part for test in given for part in tests_of(test, True)))
    guards: dict[Expr, list[Condition]] = {}
    tests: set[Expr] = set()
    eager: set[Expr] = set()
    for expr in reversed(order):
        if expr not in under:
            named.discard(expr)
            continue
        conditions = under.pop(expr)
        surely = fewest[expr] == len(conditions)
        if expr in named and expr.faults and not surely:  # No guard says just when it is needed.
            if expr.size < 10 * MAX_DEPTH and expr.op != "concat" and expr not in tests:
                named.discard(expr)
                named.update(arg for arg in expr.args if _can_be_named(arg) and sizes[arg] > prices.naming)
            else:
                eager.add(expr)
        for number, arg in enumerate(expr.args):
            holds = number == 1 and expr.op != "or"
            branches = number and expr.op in ("select", "and", "or") and arg.args
            reach(
                arg,
                conditions.union(tests_of(expr.args[0], holds)) if branches else conditions,
                surely or expr in named,
            )
        if expr in named:
            guard = sorted(
                (c for c in conditions if position[c[0]] < position[expr]), key=lambda c: (position[c[0]], c[1])
            )
            implied = {test.args[0] for test, holds in guard if test.op == "or" and not holds}
            guard = [c for c in guard if c[0] not in implied]
            if not expr.faults:
                # While a test of named parts is false, the engine does not look at what it guards.
                gates = [c for c in guard if c[1] and _is_gate(c[0], named)]
                guard = (gates or [c for c in guard if sizes[expr] > HEAVY])[-1:] if lazy else []
            for test, _ in guard:
                reach(test, frozenset(c for c in conditions if position[c[0]] < position[test]))
                if test.args and sizes[test] > (prices.naming if lazy else 4):
                    named.add(test)
                    tests.add(test)
            guards[expr] = guard
    return guards, eager
