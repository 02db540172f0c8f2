"""Copy propagation: put a temporary's value in place of its uses, where that costs less than the command to store it.

A value never moves past an assignment to something that it reads, nor into a loop unless it is tiny. One that can fault
never moves past a store or an effect. The assignments stay, for `dead_code` to drop. It needs a body with no exits.
"""

from collections import Counter
from dataclasses import replace

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, For, If, Statement, Try, Var, While

COMMAND_TERMS = 7
"""A SetValue costs about as much as parsing this many terms."""
MAX_MOVED_TERMS = 400
MAX_KNOWN = 64
"""How many values may wait to be moved. Every statement looks at them all."""


def propagate_copies(body: Body, footprints: Footprints) -> Body:
    return _Propagator(body, footprints).body(body, {})


class _Propagator:
    """In each method, `known` has the temporaries whose values can still be moved to the present statement."""

    def __init__(self, body: Body, footprints: Footprints) -> None:
        self.footprints = footprints
        self.reads = {statement: _reads(statement) for statement in walk.statements(body)}
        self.uses = Counter(var for statement in walk.statements(body) for var in self.reads[statement])
        self.left = self.uses.copy()

    def body(self, body: Body, known: dict[Var, Expr]) -> Body:
        return [self.statement(statement, known) for statement in body]

    def statement(self, statement: Statement, known: dict[Var, Expr]) -> Statement:
        if isinstance(statement, For | While):
            return self.loop(statement, known)
        if isinstance(statement, Try):
            _forget_faulting(known)
            return replace(statement, body=self.body(statement.body, known))
        statement = self.substituted(statement, known)
        if isinstance(statement, If):
            otherwise = dict(known)
            arms = self.body(statement.then, known), self.body(statement.otherwise, otherwise)
            statement = If(statement.where, statement.test, *arms)
            for var in [var for var, value in known.items() if otherwise.get(var) is not value]:
                del known[var]
            return statement
        if not (isinstance(statement, Assign) and statement.var.temporary):
            _forget_faulting(known)
        _forget(known, {statement.var} if isinstance(statement, Assign) else self.footprints.assigned([statement]))
        if isinstance(statement, Assign) and statement.var.temporary and self.worth_moving(statement):
            known[statement.var] = statement.value
            if len(known) > MAX_KNOWN:
                del known[next(iter(known))]
        return statement

    def worth_moving(self, assign: Assign) -> bool:
        var, value = assign.var, assign.value
        if var in value.reads or value.size > MAX_MOVED_TERMS:
            return False
        uses = self.uses[var]
        return (
            value.size <= 2 or uses == 1 or (value.op != "concat" and (uses - 1) * value.size <= COMMAND_TERMS + uses)
        )

    def substituted(self, statement: Statement, known: dict[Var, Expr]) -> Statement:
        used = self.reads[statement]
        if used:
            statement = walk.with_expressions(statement, lambda expr: walk.substitute(expr, known))
        for var in used:
            self.left[var] -= 1
            if not self.left[var]:
                known.pop(var, None)
        return statement

    def loop(self, loop: For | While, known: dict[Var, Expr]) -> Statement:
        if isinstance(loop, For) and not loop.live:
            loop = replace(loop, count=walk.substitute(loop.count, known))
        _forget(known, self.footprints.assigned([loop]))
        _forget_faulting(known)
        inside = {var: value for var, value in known.items() if value.size <= 3}
        if isinstance(loop, For):
            count = walk.substitute(loop.count, inside) if loop.live else loop.count
            return replace(loop, count=count, body=self.body(loop.body, inside))
        head = self.body(loop.head, inside)
        test = walk.substitute(loop.test, inside)
        return replace(loop, head=head, test=test, body=self.body(loop.body, inside))


def _reads(statement: Statement) -> list[Var]:
    """The temporaries that it reads, each as often as it is an operand."""
    return [var for root in walk.expressions(statement) for var in _operands(root)]


def _operands(root: Expr) -> list[Var]:
    if not root.args or not root.temporaries:
        return list(root.temporaries)
    return [arg.value for expr in walk.parts([root]) for arg in expr.args if arg.op == "read" and arg.value.temporary]


def _forget_faulting(known: dict[Var, Expr]) -> None:
    """A fault must not be put off until after something that can be seen."""
    for var in [var for var, value in known.items() if value.faults]:
        del known[var]


def _forget(known: dict[Var, Expr], changed: set[Var]) -> None:
    if changed:
        for var in [var for var, value in known.items() if var in changed or not changed.isdisjoint(value.reads)]:
            del known[var]
