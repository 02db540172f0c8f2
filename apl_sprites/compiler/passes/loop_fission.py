"""Loop fission: split a scan that tests much and does little into a search, and a loop over what the search finds.

The search is small and pure, so it becomes a kernel that takes many turns at a time. What is large, or must run as
commands, is then visited only in the turns in which it does anything. A turn that would fault counts as one of those.

A nest of loops is split only if its test reads nothing that it assigns, and no temporary is carried from one turn to
the next, or out of it, by a turn that the search passes over. It needs hoisted checks.
"""

import math
from collections import Counter
from dataclasses import replace

from apl_sprites.compiler.analysis.bail_outs import Contested, evaluate
from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.symbolic import usual_turns
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.liveness import exposed, temporary_reads
from apl_sprites.compiler.ir.nodes import Assign, Body, Call, For, If, Statement, Var, While
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.limits import MAX_LOOP_TURNS

MIN_TURNS = 12
MAX_TEST_TERMS = 600
MIN_RATIO = 3
"""Unless it must run as commands, a turn is worth skipping only if it has this many times the terms of its test."""


def split_loops(body: Body, footprints: Footprints) -> Body:
    reads = temporary_reads(walk.statements(body))

    def visit(inner: Body) -> Body:
        result: Body = []
        for each in inner:
            result += (isinstance(each, For) and _split(each, reads, footprints)) or [walk.with_bodies(each, visit)]
        return result

    return visit(body)


def _nest(loop: For) -> tuple[list[For], Body]:
    """The loops of a nest that has nothing between its levels but temporaries, and the whole of one turn."""
    if loop.stop or loop.live or not loop.body:
        return [], [loop]
    *before, last = loop.body
    if isinstance(last, For) and all(isinstance(each, Assign) and each.var.temporary for each in before):
        loops, turn = _nest(last)
        if all(not each.count.temporaries for each in loops):
            return [loop, *loops], before + turn
    return [loop], loop.body


def _split(loop: For, reads: Counter[Var], footprints: Footprints) -> Body | None:
    loops, turn = _nest(loop)
    most = math.prod(each.most for each in loops)
    is_long = (usual_turns(turn) or most) >= MIN_TURNS
    if not is_long or most > MAX_LOOP_TURNS / 2 or not isinstance(turn[-1], If):
        return None
    inside, indexes = list(walk.statements([loop])), [each.index for each in loops]
    assigned, own = footprints.assigned([loop]) - set(indexes), temporary_reads(inside)
    carried = exposed(turn) | {var for var in assigned if reads[var] > own[var]}
    lasting = {var for var in assigned if not var.temporary or var in carried}
    if any(not lasting.isdisjoint(each.count.reads) for each in loops[1:]):
        return None
    test = evaluate(turn, Contested(any_read=lasting, own_write=lasting)).bails
    terms = len(walk.parts([test]))
    if test.constant or terms > MAX_TEST_TERMS or not assigned.isdisjoint(test.reads):
        return None
    has_effect = any(isinstance(each, Call | While) or (isinstance(each, Assign) and each.owner) for each in inside)
    if not has_effect and sum(len(walk.parts(walk.expressions(each))) for each in inside) < MIN_RATIO * terms:
        return None

    where, found, at = loop.where, Var("found", RAW, temporary=True), Var("turn", INT, temporary=True)
    fresh = {index: ops.read(Var(index.name, INT, temporary=True)) for index in indexes}
    place = ops.array(fresh.values()) if len(loops) > 1 else fresh[loop.index]
    append = Assign(where, found, ops.bare(ops.concat(RAW, ops.read(found), ops.array([place]))))
    search: Statement = If(where, walk.substitute(test, fresh), [append])
    for each in reversed(loops):
        search = replace(each, index=fresh[each.index].value, body=[search])
    place = ops.index(ops.read(found), ops.read(at), RAW if len(loops) > 1 else INT)
    restore: Body = [
        Assign(where, index, ops.index(place, n, INT) if len(loops) > 1 else place) for n, index in enumerate(indexes)
    ]
    visits = For(where, at, ops.length(ops.read(found)), restore + turn, most=most, exempt=loop.exempt)
    return [Assign(where, found, ops.EMPTY), search, visits]
