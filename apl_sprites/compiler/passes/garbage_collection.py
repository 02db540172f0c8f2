"""Adds a mark-and-sweep collector for the heaps of shared lists and objects.

It runs at the end of a tick, when no temporary is live, so the roots are the variables whose types hold references.
Scripts must be state machines already, so that the locals which outlive a yield are among those. Nothing moves.
"""

from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter, Search, heaps_in, reachable_heaps, target, total
from apl_sprites.compiler.ir.nodes import Assign, Call, Expr, Heap, Procedure, Program, Var
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.compiler.ir.walk import reachable, statements

SLACK = 32
"""A collection is due when twice as many places are in use as the last one left, and this many more."""


def add_collector(program: Program) -> None:
    bodies = [procedure.body for procedure in reachable(program.boot, program.tick)] if program.heaps else []
    assignments = [each for body in bodies for each in statements(body) if isinstance(each, Assign)]
    read = {var for each in assignments for var in each.value.reads}
    growing = [heap for heap in program.heaps if heap.free in read]
    if not growing:
        return
    where, collect = program.tick.body[0].where, Procedure("collect_garbage")
    emit = Emitter(where, collect.body)
    roots = [var for var in dict.fromkeys(each.var for each in assignments) if not var.temporary and heaps_in(var.type)]
    search = _mark(emit, roots, program)
    for heap in growing:
        _sweep(emit, heap, ops.read(search.seen[heap]))
    used = total(map(_in_use, growing))
    due = Var("collect at", INT, initial=ops.number(2 * sum(heap.constants for heap in growing) + SLACK))
    emit.assign(due, ops.arithmetic("+", ops.arithmetic("*", used, 2), SLACK))
    Emitter(where, program.tick.body).when(ops.compare(">=", used, ops.read(due))).body.append(Call(where, collect))


def _in_use(heap: Heap) -> Expr:
    return ops.arithmetic("-", ops.length(ops.read(heap.items)), ops.length(ops.read(heap.free)))


def _mark(emit: Emitter, roots: list[Var], program: Program) -> Search:
    search = Search(emit, reachable_heaps(heap.reference for heap in program.heaps))
    for heap, seen in search.seen.items():
        emit.assign(seen, ops.const(tuple(range(heap.constants)), RAW))
    for pool in dict.fromkeys(var.pool for var in roots):
        inside, owner = emit, None
        if pool:
            inside, index = emit.loop(ops.number(len(pool.slots)))
            slot = ops.arithmetic("+", ops.arithmetic("*", index, pool.slots.step), pool.slots.start)
            owner = inside.capture(ops.handle(slot, program.slots))
        for var in (var for var in roots if var.pool is pool):
            inside.traverse(ops.read(var, owner), var.type, search.note)

    def scan(emit: Emitter, reference: Expr, heap: Heap) -> None:
        emit.traverse(emit.capture(target(heap, reference)), heap.item.type, search.note)

    search.finish([heap for heap in search.heaps if heaps_in(heap.item.type)], scan)
    return search


def _sweep(emit: Emitter, heap: Heap, marked: Expr) -> None:
    emit.assign(heap.free, ops.EMPTY)
    inside, reference = emit.loop(ops.length(ops.read(heap.items)))
    inside.when(ops.compare("<", ops.find(marked, reference), 0)).append(heap.free, reference)
