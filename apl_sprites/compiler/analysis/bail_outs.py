"""Bail-out analysis: what a sprite's step does to its own fields, as one pure function, and when that is not all.

Whatever is not pure, or faults, ends the symbolic run with a bail-out. The result holds only while `bails` is false.
"""

from collections import ChainMap
from collections.abc import MutableMapping, Set
from contextlib import suppress
from dataclasses import dataclass, field

from apl_sprites.compiler.analysis.faults import is_raised
from apl_sprites.compiler.analysis.symbolic import Executor, State, TooLarge, is_rare, usual_turns
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Effect, Expr, For, If, Statement, Try, Var, While

MAX_UNROLLED_TURNS = 128
MAX_UNROLLED_TERMS = 5_000
MAX_STATEMENTS = 2_000
"""A longer run is one bail-out. Each slot would parse its bindings, and finding their guards is quadratic."""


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


def evaluate(body: Body, contested: Contested = UNCONTESTED) -> Outcome:
    for most_turns in (MAX_UNROLLED_TURNS, 1):
        with suppress(TooLarge):
            return _Run(contested, most_turns).outcome(body)
    return Outcome(bail_outs=[ops.TRUE])


class _Run(Executor):
    def __init__(self, contested: Contested, most_turns: int) -> None:
        super().__init__(MAX_STATEMENTS)
        self.contested, self.most_turns = contested, most_turns
        self.watched = contested.any_read | contested.others_read
        self.result = Outcome()
        self.loops = self.terms = 0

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

    def step(self, statement: Statement, state: State) -> bool:
        return (isinstance(statement, While) or self.reads_safely(statement, state)) and super().step(statement, state)

    def can_assign(self, assign: Assign) -> bool:
        return (assign.var.temporary or assign.owner is SELF) and assign.var not in self.contested.own_write

    def special(self, statement: Statement, state: State) -> bool:
        match statement:
            case Effect(name="check", args=(code,)):
                count = len(self.result.bail_outs)
                goes_on = self.bail(self.value(is_raised(code), state))
                self.result.faults.update(self.result.bail_outs[count:])
                return goes_on
            case Try():
                return self.run(statement.body, state)
            case For() if not statement.live or statement.most <= self.most_turns:
                return self.unroll(statement, state)
            case While(where=where, head=head, test=test):
                again: Body = [*head, If(where, test, [Statement(where)])]
                for _ in range(usual_turns(statement.body) or 1):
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
                raise TooLarge
        return super().value(expr, state)

    def arm(self, body: Body, state: State) -> MutableMapping[Var, Expr] | None:
        """What it assigns, or None if it always bails out."""
        before = len(self.result.bail_outs)
        goes_on = self.run(body, state)
        is_idle = is_rare(body) and len(self.result.bail_outs) > before and all(var.temporary for var in state.maps[0])
        if is_idle or not goes_on:
            del self.result.bail_outs[before:]
            goes_on = self.bail()
        return state.maps[0] if goes_on else None

    def unroll(self, loop: For, state: State) -> bool:
        """A loop that may be long gets its usual turns, and bails out if it needs more."""
        whole = loop.most <= self.most_turns
        turns = int(loop.most) if whole else usual_turns(loop.body) or 1
        unrolled = self.unrolled(loop, state, turns, [] if whole else [Statement(loop.where)])
        self.loops += 1
        goes_on = self.run(unrolled, state)
        self.loops -= 1
        return goes_on
