"""Kernels: run regions of ordinary code as bindings, which the engine compiles once, and not as commands.

A region is a run of statements that only work things out and assign them, with any loops and checks. It becomes

    trigger = [a new stamp, the temporaries that it reads, ...]      which runs the whole kernel
    variable = the kernel's result, for each one that outlives it
    a check, if the kernel met a fault

`dataflow` turns the region into a graph, and `scheduling` writes that as bindings. This module finds the regions, and
decides where a kernel pays for its bytes and for the time that it takes to load. It needs hoisted checks.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

from apl_sprites.compiler.analysis.dataflow import Unrolling, graph_of
from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.faults import CODE
from apl_sprites.compiler.analysis.symbolic import HINTS, TooLarge, is_rare, usual_turns
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.liveness import exposed, temporary_reads
from apl_sprites.compiler.ir.nodes import (
    SELF,
    Assign,
    Body,
    Call,
    Effect,
    Expr,
    For,
    If,
    Kernel,
    Program,
    Statement,
    Try,
    Var,
    While,
    node,
)
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.compiler.passes.scheduling import schedule

# Prices in commands, with a term that must be parsed as 1. On the engine that is about a microsecond.
COMMAND, SKIP, TURN, CAPPED_TURN, KERNEL = 4, 2.5, 3, 18, 8
OUTER_TURNS, INNER_TURNS = 20, 6
"""How many turns a loop is taken to have when that is not known. To guess too few is the worse error."""
REPEATS = 2
"""How many times as much a saving counts inside a long loop."""
MIN_SAVING, SAVING_PER_BYTE = 100, 0.1
"""What each run of a kernel must save: this much, and this much for each byte that it adds to the document."""
KERNEL_BYTES, BINDING_BYTES, COMMAND_BYTES, TERM_BYTES = 260, 30, 50, 2

MAX_WHOLE_TURNS, MAX_INNER_TERMS, MAX_OUTER_TERMS = 16, 800, 300
"""A loop is unrolled altogether within these. One inside another is worth more terms."""
MAX_TRIP_TURNS, MAX_TRIP_TERMS = 6, 90
"""A short body takes several turns in each trip round its loop."""
LOOP_TERMS, COPY_TERMS = 100, 30
"""What a loop and a store into a list take to write."""
MAX_BINDINGS, MAX_SIZE, LOOP_SIZE = 500, 400, 8
MAX_ISOLATED = 4
"""A run that is no kernel is cut around its dearest branch or loop. With more of those than this, it is halved."""


def make_kernels(program: Program, derived: Mapping[Var, Set[Var]], unset: Set[Var], everywhere: bool = False) -> None:
    """`derived` has what each of a sprite's own bindings reads, as they were before any were lifted.

    `unset` has the temporaries that some path reads before it assigns them, as that was while there were exits.
    """
    program.procedures = walk.reachable(program.boot, program.tick)
    maker = _Maker(program, derived, unset, everywhere)
    bodies = [maker.body(procedure.body, handled=False) for procedure in program.procedures]
    for procedure, body in zip(program.procedures, bodies, strict=True):
        procedure.body = body


def _writes(statements: Iterable[Statement]) -> Counter[Var]:
    return Counter(each.var for each in statements if isinstance(each, Assign) and each.var.temporary)


def _terms(statement: Statement) -> int:
    return sum(expr.size for expr in walk.expressions(statement))


def _bytes(body: Body) -> int:
    return sum(COMMAND_BYTES + TERM_BYTES * _terms(each) for each in walk.statements(body))


class _Estimates:
    """Of code as commands. It keeps each statement's, since regions nest."""

    def __init__(self) -> None:
        self._cost, self._size = cache(self._cost_of), cache(self._size_of)

    def size(self, body: Body) -> int:
        """Its statements, where a loop counts for several."""
        return sum(map(self._size, body))

    def cost(self, body: Body, share: float, unknown_turns: int = OUTER_TURNS) -> float:
        """Of one run, if the dearer arm of each branch is taken with this likelihood."""
        return sum(self._cost(statement, share, unknown_turns) for statement in body)

    def _size_of(self, statement: Statement) -> int:
        return (LOOP_SIZE if isinstance(statement, For | While) else 1) + sum(map(self.size, walk.bodies(statement)))

    def _cost_of(self, statement: Statement, share: float, unknown_turns: int) -> float:
        match statement:
            case If(then=then, otherwise=otherwise):
                cheap, dear = sorted(
                    self.cost(arm, share, unknown_turns) * (not is_rare(arm)) for arm in (then, otherwise)
                )
                return SKIP + _terms(statement) + cheap + (dear - cheap) * share
            case For(body=inside, count=count):
                turns = usual_turns(inside) or min(statement.most, count.value if count.constant else unknown_turns)
                is_simple = statement.fault is None and not statement.live and not statement.stop
                return COMMAND + turns * ((TURN if is_simple else CAPPED_TURN) + self.cost(inside, share, INNER_TURNS))
            case While(head=head, body=inside):
                turn = CAPPED_TURN + _terms(statement) + self.cost(head + inside, share, INNER_TURNS)
                return COMMAND + (usual_turns(inside) or unknown_turns) * turn
            case Call():
                return COMMAND + self.cost(statement.procedure.body, share, unknown_turns)
            case Assign() | Effect(name="check"):
                return COMMAND + _terms(statement)
        return 0


def _unrolling(budget: float, loop: For, most: float, is_inner: bool) -> Unrolling:
    body = loop.body
    if most <= MAX_WHOLE_TURNS:
        # Turns that may not be taken need tests, and choices between their results.
        is_sure = not loop.stop and not loop.live and (loop.count.constant or most != loop.most)
        terms = _unrolled_terms(budget, body, {loop.index}) + sum(each.size for each in walk.expressions(loop))
        if most * terms * (1 if is_sure else 2) <= (MAX_INNER_TERMS if is_inner else MAX_OUTER_TERMS) * budget:
            return Unrolling(max(int(most), 0), True)
    if any(isinstance(each, For | While) for each in walk.statements_with_calls(body)):
        return Unrolling(1, False)
    turns = max(1, min(MAX_TRIP_TURNS, int(MAX_TRIP_TERMS * budget // _unrolled_terms(budget, body, set()))))
    if loop.count.constant and not loop.stop:
        turns = next((each for each in range(turns + 1, turns // 2, -1) if loop.count.value % each == 0), turns)
    return Unrolling(turns, False)


def _unrolled_terms(budget: float, body: Body, known: set[Var]) -> float:
    """`known` has the temporaries that will be constants."""
    total = 1.0
    for statement in body:
        inside = [each for inner in walk.bodies(statement) for each in inner]
        inside = statement.procedure.body if isinstance(statement, Call) else inside
        if isinstance(statement, For | While):
            plan = (
                _unrolling(budget, statement, statement.most, True)
                if isinstance(statement, For)
                else Unrolling(1, False)
            )
            indexes = {statement.index} if isinstance(statement, For) and plan.whole else set()
            total += _unrolled_terms(budget, inside, known | indexes) * plan.turns + LOOP_TERMS * (not plan.whole)
        elif inside:
            total += _unrolled_terms(budget, inside, known)
        unknown = [part for part in walk.parts(walk.expressions(statement)) if not part.reads <= known]
        total += sum(COPY_TERMS if _is_store(part) else len(part.args) for part in unknown)
        if isinstance(statement, Assign) and statement.var.temporary and not unknown and statement.value.reads:
            known = known | {statement.var}
    return total


def _is_store(expr: Expr) -> bool:
    """Each is a binding of its own, whereas appends can share one."""
    return expr.op == "concat" and any(piece.op == "call" for piece in expr.args)


class _Maker:
    def __init__(self, program: Program, derived: Mapping[Var, Set[Var]], unset: Set[Var], everywhere: bool) -> None:
        self.program, self.derived, self.everywhere = program, derived, everywhere
        self.footprints, self.unset = Footprints(), unset
        self.estimates, self.is_pure = _Estimates(), cache(self._is_pure)
        self.repeats = 1
        """How often the present code runs, for each run of its procedure."""
        code = [each for procedure in program.procedures for each in procedure.body]
        self.writes = _writes(walk.statements(code))
        self.reads = temporary_reads(walk.statements(code))
        watching = walk.parts(each.value for pool in program.pools for each in pool.bindings)
        watched = {var for each in watching if each.op == "watch" for var in each.reads if not var.pool}
        self.sensitive = watched | {var for pool in program.pools for var in (pool.id, pool.born)}
        """Storing one of these does more than change it, so the store must keep its place."""

    def body(self, body: Body, handled: bool) -> Body:
        """With `handled`, the code is inside a Try."""
        result: Body = []
        # A procedure has kernels of its own, and is copied into another only where there is a loop.
        for is_pure, group in groupby(body, lambda each: not isinstance(each, Call) and self.is_pure(each, handled)):
            run = list(group)
            result += self.region(run, handled) if is_pure else [self.inside(each, handled) for each in run]
        return result

    def inside(self, statement: Statement, handled: bool) -> Statement:
        outer = self.repeats
        self.repeats = max(outer, REPEATS if isinstance(statement, For) and statement.most > INNER_TURNS else 1)
        changed = walk.with_bodies(statement, partial(self.body, handled=handled or isinstance(statement, Try)))
        self.repeats = outer
        return changed

    def _is_pure(self, statement: Statement, handled: bool) -> bool:
        if any(expr.faults for expr in walk.expressions(statement)) and not (isinstance(statement, Effect) and handled):
            return False
        match statement:
            case Assign(var=var, owner=owner):
                return owner in (None, SELF) and var not in self.sensitive and not statement.just_spawned
            case Effect(name=name):
                return name in (*HINTS, "seldom", "check")
            case Call(procedure=procedure, owner=owner):
                return owner in (None, SELF) and all(self.is_pure(each, False) for each in procedure.body)
            case For() | While() if statement.fault is not None and not handled:
                return False
            case If() | For() | While():
                return all(self.is_pure(each, handled) for body in walk.bodies(statement) for each in body)
        return False

    def region(self, run: Body, handled: bool) -> Body:
        """A kernel for the whole run if that pays, and otherwise for its parts."""
        if not self.everywhere and self.estimates.cost(run, 1) * self.repeats < MIN_SAVING / REPEATS:
            return run
        if kernel := self.kernel(run):
            return kernel
        if len(run) == 1:
            return [self.inside(run[0], handled)]
        nested = [number for number, each in enumerate(run) if walk.bodies(each)]
        middle = nested[len(nested) // 2] if nested else len(run) // 2
        if len(nested) > MAX_ISOLATED or not nested:
            pieces = [run[:middle], run[middle:]]
        else:
            dearest = max(nested, key=lambda number: self.estimates.cost([run[number]], 0.5))
            pieces = [run[:dearest], [run[dearest]], run[dearest + 1 :]]
        return [new for piece in pieces if piece for new in self.region(piece, handled)]

    def live_after(self, body: Body) -> set[Var]:
        inside, assigned = temporary_reads(walk.statements_with_calls(body)), self.footprints.assigned(body)
        again = self.inputs(body, exposed(body))
        return {var for var in assigned if var.temporary and (self.reads[var] > inside[var] or var in again)}

    def inputs(self, body: Body, candidates: Set[Var]) -> set[Var]:
        """Those that may hold a value when the body starts."""
        inside = _writes(walk.statements_with_calls(body))
        return {var for var in candidates if var in self.unset or not 0 < self.writes[var] <= inside[var]}

    def kernel(self, run: Body) -> Body | None:
        usual, least = self.estimates.cost(run, 0.5), self.estimates.cost(run, 0)
        if self.estimates.size(run) > MAX_SIZE or (least < KERNEL and not self.everywhere):
            return None
        inside = list(walk.statements(run))
        if any(isinstance(each, Call) for each in inside) and not any(isinstance(each, For | While) for each in inside):
            return None
        footprint = self.footprints.of(run)
        followed = {var for each in footprint.reads | footprint.own_reads for var in self.derived.get(each, ())}
        if footprint.own_writes & footprint.reads or followed & (footprint.own_writes | footprint.writes):
            return None  # It may read what it has written by another way.
        stores = len(footprint.own_writes) * 2 + len(footprint.writes) + len(self.live_after(run))
        fixed = KERNEL + stores * (COMMAND + 2)
        saving = math.inf if self.everywhere else (usual * 0.85 - fixed) * self.repeats
        if saving < MIN_SAVING or (least < fixed and not self.everywhere):
            return None
        room = (saving - MIN_SAVING) / SAVING_PER_BYTE + _bytes(run) - KERNEL_BYTES - stores * COMMAND_BYTES
        for budget in (1, 0):
            with suppress(TooLarge):
                return self.written(run, budget, room)
        return None

    def written(self, run: Body, budget: float, room: float) -> Body:
        """Raises TooLarge if the bindings would take more than `room` bytes."""
        graph = graph_of(
            run, self.inputs(run, exposed(run) | self.live_after(run)), self.live_after, partial(_unrolling, budget)
        )
        roots = list(dict.fromkeys(each for each in (graph.label, *graph.values.values()) if not each.constant))
        trigger, handle = Var("trigger", RAW, initial=ops.number(0)), Var("kernel", RAW, initial=ops.number(1))
        plan = schedule(graph, roots, trigger)
        if len(plan.bindings) > MAX_BINDINGS or len(plan.bindings) * BINDING_BYTES + plan.terms * TERM_BYTES > room:
            raise TooLarge
        results = {root: ops.read(var, ops.read(handle)) for root, var in zip(roots, plan.results, strict=True)}
        where, body = run[0].where, Body()
        if roots:
            self.program.kernels.append(Kernel(handle, plan.bindings))
            stamp = ops.arithmetic("+", ops.make("coalesce", INT, ops.index(ops.read(trigger), 0), ops.number(0)), 1)
            body.append(Assign(where, trigger, ops.array([stamp, *plan.arguments])))
        places = {each.var: each.where for each in walk.statements_with_calls(run) if isinstance(each, Assign)}
        for var, value in graph.values.items():
            body.append(Assign(places.get(var, where), var, results.get(value, value), SELF if var.pool else None))
        if not (graph.label.constant and graph.label.value is None):
            label = results.get(graph.label, graph.label)
            code = node("raise", CODE, (ops.bare(ops.arithmetic("rem", label, graph.codes, INT)),))
            body.append(If(where, ops.truth(label), [Effect(where, "check", (code,))]))
        return body
