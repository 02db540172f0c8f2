"""Symbolic execution: run statements on expressions in place of values, to get what they do as one pure function.

Whatever is not pure, or faults, ends the run with a bail-out. The result then holds only while `bails` is false.
"""

from collections import ChainMap
from collections.abc import MutableMapping, Set
from contextlib import suppress
from dataclasses import dataclass, field

from apl_sprites.compiler.analysis.faults import is_raised
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Call, Effect, Expr, For, If, Statement, Try, Var, While

MAX_UNROLLED_TURNS = 128
MAX_UNROLLED_TERMS = 5_000
MAX_STATEMENTS = 2_000
"""A longer run is one bail-out. Each slot would parse its bindings, and finding their guards is quadratic."""

State = ChainMap[Var, Expr]


@dataclass
class Outcome:
    values: dict[Var, Expr] = field(default_factory=dict)
    """The new value of each temporary and each of the sprite's own fields, in terms of the old ones."""
    bail_outs: list[Expr] = field(default_factory=list)
    """Each is true if that bail-out or an earlier one is taken."""
    faults: set[Expr] = field(default_factory=set)
    """Those of `bail_outs` that are checks. They are too seldom taken to be worth testing first."""

    @property
    def bails(self) -> Expr:
        return self.bail_outs[-1] if self.bail_outs else ops.FALSE

    @property
    def writes(self) -> dict[Var, Expr]:
        changed = self.values.items() if self.bails is not ops.TRUE else ()
        return {var: value for var, value in changed if not var.temporary and value is not ops.read(var, SELF)}


@dataclass(frozen=True)
class Contested:
    """Variables for which the order of a class's sprites matters, so that touching one is a bail-out.

    `any_read` may not be read at all, `others_read` only as the sprite's own, and `own_write` may not be assigned.
    """

    any_read: Set[Var] = frozenset()
    others_read: Set[Var] = frozenset()
    own_write: Set[Var] = frozenset()


UNCONTESTED = Contested()


class _TooLarge(Exception):
    pass


def evaluate(body: Body, contested: Contested = UNCONTESTED) -> Outcome:
    for most_turns in (MAX_UNROLLED_TURNS, 1):
        with suppress(_TooLarge):
            return _Run(contested, most_turns).outcome(body)
    return Outcome(bail_outs=[ops.TRUE])


def _usual_turns(loop: For | While) -> int:
    return next((each.value for each in loop.body if isinstance(each, Effect) and each.name == "usually"), 1)


class _Run:
    def __init__(self, contested: Contested, most_turns: int) -> None:
        self.contested, self.most_turns = contested, most_turns
        self.watched = contested.any_read | contested.others_read
        self.result = Outcome()
        self.path: list[Expr] = []
        self.loops = self.terms = self.statements = 0

    def outcome(self, body: Body) -> Outcome:
        state: State = ChainMap()
        if self.run(body, state):
            self.result.values = dict(state)
        elif self.result.bail_outs:
            self.result.bail_outs = [ops.TRUE]
        return self.result

    def bail(self, when: Expr = ops.TRUE) -> bool:
        """Add a bail-out on the present path. Returns whether the run can go on."""
        if when is not ops.FALSE:
            self.result.bail_outs.append(ops.bare(ops.or_(self.result.bails, ops.and_(*self.path, when))))
        return when is not ops.TRUE

    def run(self, body: Body, state: State) -> bool:
        return all(self.step(statement, state) for statement in body)

    def step(self, statement: Statement, state: State) -> bool:
        self.statements += 1
        if self.statements > MAX_STATEMENTS:
            raise _TooLarge
        if not isinstance(statement, While) and not self.reads_safely(statement, state):
            return False
        match statement:
            case Assign(var=var, owner=owner) if var.temporary or (
                owner is SELF and var not in self.contested.own_write
            ):
                state[var] = self.value(statement.value, state)
                return True
            case Call(procedure=procedure, owner=owner) if owner is SELF:
                return self.run(procedure.body, state)
            case Effect(name="rarely" | "usually"):
                return True
            case Effect(name="check", args=(code,)):
                count = len(self.result.bail_outs)
                goes_on = self.bail(self.value(is_raised(code), state))
                self.result.faults.update(self.result.bail_outs[count:])
                return goes_on
            case Try():
                return self.run(statement.body, state)
            case If():
                return self.branch(self.value(statement.test, state), statement.then, statement.otherwise, state)
            case For() if not statement.live or statement.most <= self.most_turns:
                return self.unroll(statement, state)
            case While(where=where, head=head, test=test):
                again: Body = [*head, If(where, test, [Statement(where)])]
                for _ in range(_usual_turns(statement)):
                    again = [*head, If(where, test, statement.body + again)]
                return self.run(again, state)
        return self.bail()

    def reads_safely(self, statement: Statement, state: State) -> bool:
        return all(self.bail(self.reaches_contested(expr, state)) for expr in walk.expressions(statement))

    def reaches_contested(self, expr: Expr, state: State) -> Expr:
        """The condition under which evaluating the expression reads a contested variable."""
        if self.watched.isdisjoint(expr.reads) or expr.op == "settled":
            return ops.FALSE
        if expr.op == "read" and expr.value in (self.contested.any_read if expr.args == (SELF,) else self.watched):
            return ops.TRUE
        if not expr.args:
            return ops.FALSE
        first, *rest = (self.reaches_contested(arg, state) for arg in expr.args)
        if first is ops.FALSE and expr.op in ("select", "and", "or"):
            arms = {"select": rest, "and": [*rest, ops.FALSE], "or": [ops.FALSE, *rest]}[expr.op]
            return ops.select(self.value(expr.args[0], state), arms[0], arms[1])
        return ops.or_(first, *rest)

    def value(self, expr: Expr, state: State) -> Expr:
        if self.loops:
            self.terms += min(expr.size, 200)
            if self.terms > MAX_UNROLLED_TERMS and self.most_turns > 1:
                raise _TooLarge
        known = {var: self.assume(state[var]) for var in expr.reads if var in state}
        return self.assume(walk.substitute(expr, known, SELF))

    def assume(self, expr: Expr) -> Expr:
        """Simplify an expression with the tests of the branches that lead here."""
        while self.path:
            test = expr.args[0] if expr.op == "select" else expr
            if test.constant or test.type.kind != "bool":
                break
            holds = test in self.path
            if not holds and ops.not_(test) not in self.path:
                break
            expr = expr.args[1 if holds else 2] if expr.op == "select" else ops.TRUE if holds else ops.FALSE
        return expr

    def branch(self, test: Expr, then: Body, otherwise: Body, state: State) -> bool:
        if test.constant:
            return self.run(then if test.value else otherwise, state)
        arms = []
        for condition, body in ((test, then), (ops.not_(test), otherwise)):
            self.path.append(condition)
            arms.append(self.arm(body, state.new_child()))
            self.path.pop()
        first, second = arms
        if first is None or second is None:
            state.update(first or second or {})
            return first is not second
        for var in {**first, **second}:
            old = state.get(var) or (None if var.temporary else ops.read(var, SELF))
            a, b = first.get(var, old), second.get(var, old)
            state[var] = ops.bare(ops.select(test, a, b, var.type)) if a and b else first.get(var) or second[var]
        return True

    def arm(self, body: Body, state: State) -> MutableMapping[Var, Expr] | None:
        """What it assigns, or None if it always bails out."""
        before = len(self.result.bail_outs)
        is_rare = bool(body) and isinstance(body[0], Effect) and body[0].name == "rarely"
        goes_on = self.run(body[is_rare:], state)
        is_idle = is_rare and len(self.result.bail_outs) > before and all(var.temporary for var in state.maps[0])
        if is_idle or not goes_on:
            del self.result.bail_outs[before:]
            goes_on = self.bail()
        return state.maps[0] if goes_on else None

    def unroll(self, loop: For, state: State) -> bool:
        """A loop that may be long gets its usual turns, and bails out if it needs more."""
        where, count = loop.where, loop.count
        if not loop.live:
            count = ops.read(kept := Var("count", count.type, temporary=True))
            state[kept] = self.value(loop.count, state)
        whole = loop.most <= self.most_turns
        turns = int(loop.most) if whole else _usual_turns(loop)

        def turn(number: int, body: Body) -> Body:
            inside: Body = [If(where, ops.compare(">", count, number), body)]
            return [If(where, ops.not_(loop.stop), inside)] if loop.stop else inside

        unrolled: Body = [] if whole else turn(turns, [Statement(where)])
        for number in reversed(range(turns)):
            body: Body = [Assign(where, loop.index, ops.number(number)), *loop.body]
            # Nested, a search stops at its first find. In a row, a total is written out once.
            unrolled = turn(number, body + unrolled) if loop.stop else turn(number, body) + unrolled
        self.loops += 1
        goes_on = self.run(unrolled, state)
        self.loops -= 1
        return goes_on
