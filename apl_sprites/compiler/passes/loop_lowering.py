"""Loop lowering: choose between the two loops that APL can run.

A For becomes a Sequential over data, which is the cheapest, but cannot stop early and has no cap. So afterward no For
has `stop` or `live`, and no nest of them can pass the cap on turns. Every other loop is a While, and shares the cap.
"""

from collections.abc import Callable
from functools import partial

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, For, If, Statement, Var, While
from apl_sprites.compiler.ir.types import INT
from apl_sprites.errors import Where
from apl_sprites.limits import MAX_LOOP_TURNS

MAX_SKIPPED = 24
"""Past this many turns, stopping is cheaper than skipping the rest."""


def as_while(loop: For, fault: int) -> Body:
    where = loop.where
    turn, count = Var("turn", INT, temporary=True), loop.count
    before: Body = [Assign(where, turn, ops.number(0))]
    if not loop.live and not count.constant:
        kept = Var("count", INT, temporary=True)
        before.append(Assign(where, kept, count))
        count = ops.read(kept)
    test = ops.and_(ops.not_(loop.stop or ops.FALSE), ops.compare("<", ops.read(turn), count))
    step = [Assign(where, loop.index, ops.read(turn)), Assign(where, turn, ops.arithmetic("+", ops.read(turn), 1))]
    return [*before, While(where, [], test, step + loop.body, fault)]


def cap_loops(body: Body, endless: Callable[[Where], int], capped: bool = False) -> Body:
    """Give a fault to each For that is not short whatever happens, and so must share the tick's cap on turns."""
    result: Body = []
    for statement in body:
        long = capped or (isinstance(statement, For) and _turns(statement) > MAX_LOOP_TURNS)
        inner = long and _turns(statement) > MAX_SKIPPED
        statement = walk.with_bodies(statement, partial(cap_loops, endless=endless, capped=inner))
        if isinstance(statement, For) and inner:
            statement.fault = endless(statement.where)
        result.append(statement)
    return result


def lower_loops(body: Body, endless: Callable[[Where], int]) -> Body:
    return walk.transform(body, partial(_lowered, endless=endless))


def _lowered(loop: Statement, endless: Callable[[Where], int]) -> Body:
    if isinstance(loop, For) and (loop.fault is not None or loop.live or (loop.stop and loop.most > MAX_SKIPPED)):
        return as_while(loop, endless(loop.where) if loop.fault is None else loop.fault)
    if isinstance(loop, For) and loop.stop:
        loop.body, loop.stop = [If(loop.where, ops.not_(loop.stop), loop.body)], None
    return [loop]


def _turns(statement: Statement) -> float:
    inside = max([1, *(_turns(each) for body in walk.bodies(statement) for each in body)])
    return inside * max(statement.most, 1) if isinstance(statement, For) and not statement.exempt else inside
