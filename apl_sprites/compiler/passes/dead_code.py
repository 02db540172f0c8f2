"""Dead code elimination: drop assignments to temporaries that nothing reads, and empty or untaken branches and loops.

It keeps every store to a field, every effect, and every test that can fault. A fault in a value that nothing reads goes
with the value, and a Try in which nothing can fault gives way to its body. It needs a body with no exits.
"""

from dataclasses import replace

from apl_sprites.compiler.analysis.faults import may_fault
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.liveness import exposed
from apl_sprites.compiler.ir.nodes import Assign, Body, For, If, Statement, Try, Var, While


def eliminate_dead_code(body: Body) -> Body:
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
        needed |= walk.temporaries_read(statement)
        return [statement]

    def loop(self, loop: For | While, needed: set[Var]) -> Body:
        after = set(needed)
        needed |= exposed([loop])
        swept = walk.with_bodies(loop, lambda body: self.body(body, needed | _read_in(loop, body)))
        if isinstance(swept, For) and (not swept.body or (swept.count.constant and swept.count.value <= 0)):
            needed &= after
            return []
        return [swept]


def _read_in(loop: For | While, body: Body) -> set[Var]:
    """What a While's head must leave for its test and body."""
    is_head = isinstance(loop, While) and body is loop.head
    return walk.temporaries_read(loop) | exposed(loop.body) if is_head else set()
