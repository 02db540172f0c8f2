"""Symbolic execution: run statements on expressions in place of values, to get what they do as one pure function.

This is the part that straight code and branches need. `bail_outs` builds on it for a sprite's step, and `dataflow` for
a region with loops.
"""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterator, MutableMapping

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Call, Effect, Expr, For, If, Statement, Var

type State = ChainMap[Var, Expr]
"""The value of each variable that has been assigned, in terms of the values at the start. A field is SELF's."""
type Condition = tuple[Expr, bool]
HINTS = ("rarely", "usually")


class TooLarge(Exception):
    """Raised when a run passes its limits on size."""


def implied(test: Expr, holds: bool) -> Iterator[Condition]:
    """A condition, and each of its parts that is decided when it is, in the order of their evaluation."""
    seen, pending = set(), [(test, holds)]
    while pending:
        test, holds = condition = pending.pop()
        if condition in seen:  # Tests share their parts, so there can be exponentially many ways to one.
            continue
        seen.add(condition)
        if test.op == "not":
            pending.append((test.args[0], not holds))
            continue
        yield condition
        if _decides_parts(test, holds):
            pending += [(arg, holds) for arg in reversed(test.args)]


def tests_of(test: Expr, holds: bool) -> Iterator[Condition]:
    """The simple tests among those that are implied."""
    return (each for each in implied(test, holds) if not each[0].constant and not _decides_parts(*each))


def _decides_parts(test: Expr, holds: bool) -> bool:
    return test.op == ("and" if holds else "or")


def is_rare(body: Body) -> bool:
    return bool(body) and isinstance(body[0], Effect) and body[0].name == "rarely"


def usual_turns(loop_body: Body) -> int | None:
    return next((each.value for each in loop_body if isinstance(each, Effect) and each.name == "usually"), None)


def initial(var: Var) -> Expr:
    return ops.read(var, SELF if var.pool else None)


class Executor(ABC):
    """Each method that runs code returns whether any path reaches the end of it."""

    def __init__(self, max_statements: int) -> None:
        self.statements_left = max_statements
        self.path: list[Expr] = []
        """The tests of the branches that lead here."""
        self.known: dict[Expr, bool] = {}

    @abstractmethod
    def special(self, statement: Statement, state: State) -> bool:
        """Runs what `step` does not."""

    def run(self, body: Body, state: State) -> bool:
        return all(self.step(statement, state) for statement in body)

    def step(self, statement: Statement, state: State) -> bool:
        self.statements_left -= 1
        if self.statements_left < 0:
            raise TooLarge
        match statement:
            case Assign(var=var) if self.can_assign(statement):
                state[var] = self.value(statement.value, state)
                return True
            case Call(procedure=procedure, owner=owner) if owner is SELF:
                return self.run(procedure.body, state)
            case Effect(name=name) if name in HINTS:
                return True
            case If():
                return self.branch(self.value(statement.test, state), statement.then, statement.otherwise, state)
        return self.special(statement, state)

    def can_assign(self, assign: Assign) -> bool:
        return True

    def value(self, root: Expr, state: State) -> Expr:
        done: dict[Expr, Expr] = {}
        for expr in walk.parts([root]):
            is_held = expr.op == "read" and expr.args in ((), (SELF,)) and expr.value in state
            done[expr] = self.simplified(state[expr.value] if is_held else ops.rebuild(expr, done))
        return done[root]

    def simplified(self, expr: Expr) -> Expr:
        """Uses the tests that are known to hold or to fail here."""
        while expr.op == "select" and (holds := self.decided(expr.args[0])) is not None:
            expr = expr.args[1 if holds else 2]
        if expr.type.kind == "bool" and not expr.type.optional and (holds := self.decided(expr)) is not None:
            return ops.TRUE if holds else ops.FALSE
        return expr

    def decided(self, test: Expr) -> bool | None:
        if test.op == "not" and test.args[0] in self.known:
            return not self.known[test.args[0]]
        return self.known.get(test)

    def learn(self, test: Expr) -> None:
        self.known.update([(test.args[0], False) if test.op == "not" else (test, True), *tests_of(test, True)])

    def branch(self, test: Expr, then: Body, otherwise: Body, state: State) -> bool:
        if test.constant:
            return self.run(then if test.value else otherwise, state)
        arms, known, before = [], [], self.known
        for condition, body in ((test, then), (ops.bare(ops.not_(test)), otherwise)):
            self.known = dict(before)
            self.learn(condition)
            self.path.append(condition)
            arms.append(self.arm(body, state.new_child()))
            self.path.pop()
            known.append(self.known)
        first, second = arms
        if first is None or second is None:
            self.known = known[first is None]
            state.update(first or second or {})
            return first is not second
        for values, other, self.known in ((first, second, known[0]), (second, first, known[1])):
            for var in [var for var in other if var not in values and (var in state or not var.temporary)]:
                values[var] = self.simplified(state.get(var) or initial(var))
        self.known = before
        for var in {**first, **second}:
            a, b = first.get(var), second.get(var)
            state[var] = self.phi(var, test, a, b) if a and b else first.get(var) or second[var]
        return True

    def arm(self, body: Body, state: State) -> MutableMapping[Var, Expr] | None:
        """What it assigns, or None if no path reaches its end."""
        return state.maps[0] if self.run(body, state) else None

    def phi(self, var: Var, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        return ops.bare(ops.select(test, then, otherwise, var.type))

    def unrolled(self, loop: For, state: State, turns: int, beyond: Body) -> Body:
        """A loop's first turns as branches. `beyond` runs if it would take more."""
        where, count = loop.where, loop.count
        if not loop.live:
            count = ops.read(kept := Var("count", count.type, temporary=True))
            state[kept] = self.value(loop.count, state)

        def turn(number: int, body: Body) -> Body:
            inside: Body = [If(where, ops.compare(">", count, number), body)]
            return [If(where, ops.not_(loop.stop), inside)] if loop.stop else inside

        result = turn(turns, beyond) if beyond else []
        for number in reversed(range(turns)):
            body: Body = [Assign(where, loop.index, ops.number(number)), *loop.body]
            # Nested, a search stops at its first find. In a row, a total is written out once.
            result = turn(number, body + result) if loop.stop else turn(number, body) + result
        return result
