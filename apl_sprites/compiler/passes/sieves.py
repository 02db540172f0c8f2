"""Loop sieving: let bindings find the turns of a loop in which anything happens, and run only those as commands.

A scan of a board tests much and does little. Its test becomes a binding on an empty component for each turn, which the
engine compiles once with the turn's number folded in. A trigger makes those whose test holds queue their number.

A loop is sieved only if its count is constant, its test reads nothing that it assigns, and no temporary is carried from
one turn to the next or out of it. A turn that would fault counts as one in which something happens.
"""

import math
from functools import partial

from apl_sprites.compiler.analysis.effects import Footprints, exposed
from apl_sprites.compiler.analysis.symbolic import Contested, evaluate
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Expr, For, Program, Sieve, Statement, Var, While
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.compiler.passes.bindings import alarm, watch

TURNS = range(16, 401)
TEST_SIZES = range(40, 600)
"""A smaller test is not worth a component, and a larger one would slow the launch."""
MAX_TURNS_IN_ALL = 800


def sieve_loops(program: Program) -> None:
    footprints = Footprints()
    for procedure in program.procedures:
        procedure.body = _Siever(program, footprints).body(procedure.body, [])


def _flattened(loop: For) -> tuple[list[For], Body]:
    """The loops of a nest that has nothing between its levels but temporaries, and the whole of one turn."""
    if not loop.count.constant or loop.stop or not loop.body:
        return [], [loop]
    *before, last = loop.body
    if isinstance(last, For) and all(isinstance(each, Assign) and each.var.temporary for each in before):
        loops, turn = _flattened(last)
        return [loop, *loops], before + turn
    return [loop], loop.body


def _indexes(loops: list[For], turn: Expr) -> Body:
    assigns: Body = []
    for level, loop in enumerate(loops):
        within = math.prod(inner.count.value for inner in loops[level + 1 :])
        index = ops.call("Math.floor", INT, ops.arithmetic("/", turn, within)) if within > 1 else turn
        assigns.append(Assign(loop.where, loop.index, ops.arithmetic("rem", index, loop.count) if level else index))
    return assigns


class _Siever:
    def __init__(self, program: Program, footprints: Footprints) -> None:
        self.program, self.footprints = program, footprints

    def body(self, body: Body, afterward: Body) -> Body:
        """`afterward` is what may run next."""
        result: Body = []
        for position, statement in enumerate(body):
            if not any(isinstance(each, For) for each in walk.statements([statement])):
                result.append(statement)
                continue
            rest = body[position + 1 :] + afterward
            sieved = isinstance(statement, For) and self.sieved(statement, rest)
            again = [statement] * isinstance(statement, For | While)
            result += sieved or [walk.with_bodies(statement, partial(self.body, afterward=again + rest))]
        return result

    def sieved(self, loop: For, afterward: Body) -> Body | None:
        loops, turn = _flattened(loop)
        count = math.prod(each.count.value for each in loops)
        if count not in TURNS or count + sum(each.count for each in self.program.sieves) > MAX_TURNS_IN_ALL:
            return None
        assigned = self.footprints.assigned([loop])
        numbered = _indexes(loops, ops.DATA) + turn
        test = evaluate(numbered, Contested({var for var in assigned if not var.temporary})).bails
        uses_self = any(SELF in walk.parts(walk.expressions(each)) for each in walk.statements(turn))
        if test.size not in TEST_SIZES or not assigned.isdisjoint(test.reads) or uses_self:
            return None
        if any(part.op == "concat" for part in walk.parts([test])):
            return None
        if not assigned.isdisjoint(exposed(numbered) | exposed(afterward)):  # Last, since it reads all that follows.
            return None
        where, at = loop.where, Var("turn", INT, temporary=True)
        trigger, queue = Var("sieve", INT, initial=ops.number(0)), Var("found", RAW, initial=ops.EMPTY)
        found = ops.select(ops.and_(ops.truth(watch(trigger)), test), watch(trigger), ops.number(0), INT)
        self.program.sieves.append(Sieve(count, alarm(Var("found", INT), found, queue, ops.DATA)))
        body: list[Statement] = _indexes(loops, ops.index(ops.read(queue), ops.read(at), INT)) + turn
        return [
            Assign(where, queue, ops.EMPTY),
            Assign(where, trigger, ops.arithmetic("+", ops.read(trigger), 1)),
            For(where, at, ops.length(ops.read(queue)), body, most=count),
        ]
