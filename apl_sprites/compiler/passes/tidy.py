"""Run fewer commands: put temporaries' values where they are used, turn branches into expressions, drop dead code."""

from collections import Counter
from dataclasses import replace

from apl_sprites.compiler.analysis.effects import Footprints, exposed
from apl_sprites.compiler.analysis.faults import may_fault
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, For, If, Statement, Try, Var, While

COMMAND_TERMS = 7
"""A SetValue costs about as much as parsing this many terms."""
LARGEST_MOVED = 400
MOST_KNOWN = 64
"""How many values may wait to be moved. Every statement looks at them all."""
ROUNDS = 3


def tidy(body: Body, footprints: Footprints) -> Body:
    body = drop_dead(body)
    size = _size(body)
    for _ in range(ROUNDS if body else 0):
        body = _Flattener(body).body(body)
        body = drop_dead(_Forwarder(body, footprints).body(body, {}))
        if size == (size := _size(body)):
            break
    return body


def _size(body: Body) -> int:
    return sum(1 for _ in walk.statements(body))


def drop_dead(body: Body) -> Body:
    """Drop assignments to temporaries that nothing needs, and branches that hold nothing or are never taken."""
    return _Sweeper().body(body, set())


class _Sweeper:
    def body(self, body: Body, needed: set[Var]) -> Body:
        """Walks backward. `needed` becomes the temporaries that are read before they are assigned."""
        kept: Body = []
        for statement in reversed(body):
            kept += reversed(self.statement(statement, needed))
        return kept[::-1]

    def statement(self, statement: Statement, needed: set[Var]) -> Body:
        match statement:
            case Assign(var=var, value=value, owner=owner):
                if (var.temporary and var not in needed) or (var in value.reads and value is ops.read(var, owner)):
                    return []
                needed.discard(var)
            case If(test=test) if test.constant:
                return self.body(statement.then if test.value else statement.otherwise, needed)
            case If(test=test):
                also = set(needed)
                then, otherwise = self.body(statement.then, needed), self.body(statement.otherwise, also)
                needed |= also
                if not then and not otherwise and not test.faults:
                    return []
                arms = (test, then, otherwise) if then else (ops.not_(test), otherwise, then)
                statement = If(statement.where, *arms)
            case For() | While():
                return self.loop(statement, needed)
            case Try():
                body = self.body(statement.body, needed)
                return [replace(statement, body=body)] if may_fault(body) else body
        _need(statement, needed)
        return [statement]

    def loop(self, loop: For | While, needed: set[Var]) -> Body:
        after = set(needed)
        needed |= exposed([loop])
        swept = walk.with_bodies(loop, lambda body: self.body(body, needed | _read_in(loop, body)))
        if isinstance(swept, For) and (not swept.body or (swept.count.constant and swept.count.value <= 0)):
            needed &= after
            return []
        return [swept]


def _need(statement: Statement, needed: set[Var]) -> None:
    for expr in walk.expressions(statement):
        needed |= expr.temporaries


def _read_in(loop: For | While, body: Body) -> set[Var]:
    """What a While's head must leave for its test and body."""
    found: set[Var] = set()
    if isinstance(loop, While) and body is loop.head:
        _need(loop, found)
        found |= exposed(loop.body)
    return found


class _Flattener:
    """Turns a branch that only computes one temporary, or only chooses one value, into a conditional expression."""

    def __init__(self, body: Body) -> None:
        self.spans: dict[Var, tuple[int, int]] = {}
        self.position = 0
        for position, statement in enumerate(walk.statements(body), 1):
            used: set[Var] = {statement.var} if isinstance(statement, Assign) else set()
            _need(statement, used)
            for var in used:
                self.spans[var] = (self.spans.get(var, (position,))[0], position)

    def body(self, body: Body) -> Body:
        result: Body = []
        for statement in body:
            self.position += 1
            start = self.position
            if not isinstance(statement, Assign):
                statement = walk.with_bodies(statement, self.body)
            result.append((isinstance(statement, If) and self.flattened(statement, start)) or statement)
        return result

    def flattened(self, branch: If, start: int) -> Assign | None:
        match branch.then, branch.otherwise:
            case [Assign() as a], [Assign() as b] if (a.var, a.owner, a.newborn) == (b.var, b.owner, b.newborn):
                if a.var.type.kind not in ("list", "raw") and "concat" not in (a.value.op, b.value.op):
                    return replace(a, value=ops.bare(ops.select(branch.test, a.value, b.value, a.var.type)))
        arms: list[dict[Var, Expr]] = []
        for arm in (branch.then, branch.otherwise):
            arms.append({})
            for statement in arm:
                if not (isinstance(statement, Assign) and statement.var.temporary) or statement.value.op == "concat":
                    return None
                arms[-1][statement.var] = walk.substitute(statement.value, arms[-1])
        carried = exposed([branch])
        kept = [
            var
            for var in arms[0] | arms[1]
            if var in carried or self.spans[var][0] < start or self.spans[var][1] > self.position
        ]
        if len(kept) != 1:
            return None
        then, otherwise = (arm.get(kept[0]) or ops.read(kept[0]) for arm in arms)
        return Assign(branch.where, kept[0], ops.bare(ops.select(branch.test, then, otherwise, kept[0].type)))


class _Forwarder:
    """Puts a temporary's value in place of its uses, while nothing that the value reads has changed."""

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
            if len(known) > MOST_KNOWN:
                del known[next(iter(known))]
        return statement

    def worth_moving(self, assign: Assign) -> bool:
        var, value = assign.var, assign.value
        if var in value.reads or value.size > LARGEST_MOVED:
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
