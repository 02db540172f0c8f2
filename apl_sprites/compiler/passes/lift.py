"""Lifting: move what each sprite does every tick out of commands and into bindings.

A command is parsed each time that it runs, and a binding only once. One SetValue, the trigger, steps a whole class. A
sprite that meets something impure, or a fault, keeps its old fields and bails out to the same code as commands. So
lifting changes only the cost. Neighbouring steps are fused into one batch, with one trigger, if nothing between them
can tell. This module plans the batches, `bindings` writes their bindings, and `records` redirects other code to them.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from apl_sprites.compiler.analysis.bail_outs import Contested, Outcome, evaluate
from apl_sprites.compiler.analysis.effects import Footprint, Footprints
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import (
    Assign,
    Body,
    Call,
    Each,
    Expr,
    For,
    If,
    Pool,
    Procedure,
    Program,
    Statement,
    Var,
)
from apl_sprites.compiler.ir.types import HANDLE, INT, RAW
from apl_sprites.compiler.passes.bindings import Triggered, bind
from apl_sprites.compiler.passes.records import Home
from apl_sprites.compiler.passes.trigger_sharing import share_triggers

FEW_SLOTS = 2
"""A pool of no more slots is cheaper to visit slot by slot than through a trigger and a queue."""
MAX_PARSED = 8
"""That is unless the visits must work out more terms than this to find that they have nothing to do."""
MAX_REPLAYED = 160
"""Steps are fused only if a bail-out from one does not force more than this many terms of the others into commands."""


@dataclass(eq=False)
class Batch(Triggered):
    """Steps of one class that one trigger computes."""

    steps: list[Each] = field(default_factory=list)
    between: Footprint = field(default_factory=Footprint)
    """What the other steps that follow its first one read and write, as far as planning has got."""
    probe: Triggered | None = None
    """Is triggered first, and queues the sprites that would bail out if none had to wait for another."""


def lift(program: Program, fuse: bool = True) -> list[Home]:
    """Gives the new homes of the fields that it lifts, for `store_in_records`."""
    planner = _Planner(program, fuse)
    batches = planner.plan()
    if fuse:
        for batch in batches:
            planner.speculate(batch)
        share_triggers(program.steps.body, batches, planner.footprints)
    drivers: dict[Statement, Body] = {
        step: _bail_outs(program, batch, step) for batch in batches for step in batch.steps
    }
    for trigger in dict.fromkeys(batch.trigger for batch in batches):
        sharing = [batch for batch in batches if batch.trigger is trigger]
        drivers[sharing[0].steps[0]][:0] = _triggering(program, sharing)
    program.steps.body = [new for step in program.steps.body for new in drivers.get(step, [step])]
    reads = {each: _reads(each.body) for each in program.procedures}
    for batch in batches:
        _forget_scratch(batch, reads)
    bound = [each for batch in batches for each in (batch.probe, batch) if each]
    return [home for pool in program.pools for home in bind(pool, [b for b in bound if b.pool is pool], program.clock)]


class _Planner:
    def __init__(self, program: Program, fuse: bool) -> None:
        self.program, self.fuse = program, fuse
        self.footprints = Footprints()
        self.bookkeeping = program.bookkeeping

    def plan(self) -> list[Batch]:
        batches: list[Batch] = []
        latest: dict[Pool, Batch] = {}
        for step in self.program.steps.body:
            joined = None
            if isinstance(step, Each):
                alone = Batch(step.pool, self.evaluate([step]), steps=[step])
                joined = latest.get(step.pool)
                if not (joined and self.fuse and self.fused(joined, alone)):
                    joined = None
                    if alone.writes or not _is_cheaply_visited(alone):
                        batches.append(joined := alone)
                        latest[step.pool] = alone
            footprint = self.footprints.of([step])
            for batch in latest.values():
                if batch is not joined:
                    batch.between.include(footprint)
        return batches

    def contested(self, steps: list[Each]) -> Contested:
        all_ = Footprint()
        for step in steps:
            all_.include(self.footprints.of_procedure(step.procedure))
        writes = all_.writes - self.bookkeeping
        observed = all_.reads & all_.own_writes - self.bookkeeping
        return Contested(writes, observed, writes | observed)

    def evaluate(self, steps: list[Each]) -> Outcome:
        return evaluate([statement for step in steps for statement in step.procedure.body], self.contested(steps))

    def speculate(self, batch: Batch) -> None:
        """Let sprites read what their own step may write, such as a grid of bricks, in the ticks when none writes it.

        If no sprite would bail out given things as they are, none changes them, and so their order cannot matter.
        """
        contested, careful = self.contested(batch.steps), batch.outcome
        if len(batch.pool.slots) <= FEW_SLOTS or not contested.any_read or careful.bails is ops.FALSE:
            return
        body = [statement for step in batch.steps for statement in step.procedure.body]
        hopeful = evaluate(body, Contested(frozenset(), contested.others_read, contested.others_read))
        touched = Footprint().note([hopeful.bails, *hopeful.writes.values()])
        reads, writes = touched.reads | touched.own_reads, set(hopeful.writes)
        if hopeful.bails is ops.TRUE or reads.isdisjoint(contested.any_read):
            return
        if any(var.scratch for var in hopeful.bails.reads):  # It may not be stored.
            return
        steps = self.program.steps.body
        within = steps[steps.index(batch.steps[0]) : steps.index(batch.steps[-1])]
        between = self.footprints.of([step for step in within if step not in batch.steps])
        if (reads | writes) & between.writes - self.bookkeeping or writes & between.reads:
            return
        batch.probe = Triggered(batch.pool, Outcome({}, hopeful.bail_outs, hopeful.faults))
        is_risky = ops.truth(ops.length(ops.read(batch.probe.queue)))
        batch.outcome = Outcome(hopeful.values, [ops.bare(ops.and_(is_risky, careful.bails))])

    def fused(self, batch: Batch, later: Batch) -> bool:
        """Add a step to a batch, if computing it that early changes nothing and is cheaper."""
        steps = batch.steps + later.steps
        if not (batch.writes and later.writes):
            return False
        own = Footprint().note([later.outcome.bails, *later.writes.values()])
        reads, writes = own.reads | own.own_reads, set(later.writes)
        if (reads | writes) & batch.between.writes - self.bookkeeping or writes & batch.between.reads:
            return False
        bailing = [each.outcome.bails is not ops.FALSE for each in (batch, later)]
        replayed = batch.steps * bailing[1] + later.steps * bailing[0]
        if sum(_terms(step.procedure.body) for step in replayed) > MAX_REPLAYED:
            return False
        apart, together = [self.contested(each.steps) for each in (batch, later)], self.contested(steps)
        touched = reads | writes | Footprint().note([batch.outcome.bails, *batch.writes.values()]).own_reads
        touched |= set(batch.writes)
        if together.own_write & touched != (apart[0].own_write | apart[1].own_write) & touched:
            return False
        if (outcome := self.evaluate(steps)).bails is ops.TRUE:
            return False
        batch.steps, batch.outcome = steps, outcome
        return True


def _reads(body: Body) -> set[Var]:
    return {var for each in walk.statements(body) for expr in walk.expressions(each) for var in expr.reads}


def _forget_scratch(batch: Batch, reads: dict[Procedure, set[Var]]) -> None:
    """A field that only carries a value from one step to another need not be stored when they are fused."""
    outcome, steps = batch.outcome, {step.procedure for step in batch.steps}
    if scratch := [var for var in outcome.writes if var.scratch]:
        elsewhere = [read for procedure, read in reads.items() if procedure not in steps]
        elsewhere_or_own = [*elsewhere, *(root.reads for root in [outcome.bails, *outcome.writes.values()])]
        for var in scratch:
            if not any(var in read for read in elsewhere_or_own):
                del outcome.values[var]


def _is_cheaply_visited(batch: Batch) -> bool:
    slots = len(batch.pool.slots)
    return slots <= FEW_SLOTS and slots * batch.outcome.bails.size <= MAX_PARSED


def _terms(body: Body) -> int:
    return sum(3 + len(walk.parts(walk.expressions(statement))) for statement in walk.statements(body))


def _run_if_due(program: Program, step: Each, sprite: Expr) -> Statement:
    born = ops.read(step.pool.born, sprite)
    due = ops.and_(ops.truth(born), ops.compare("<", born, ops.read(program.clock)))
    return If(step.where, due, [Call(step.where, step.procedure, sprite)])


def _visiting(program: Program, step: Each, count: Expr, sprite: Callable[[Expr], Expr]) -> Body:
    """A loop that runs a step on some sprites. It counts as one turn, since the cap is for a user's loops."""
    turn = Var("turn", INT, temporary=True)
    return [For(step.where, turn, count, [_run_if_due(program, step, sprite(ops.read(turn)))], most=1)]


def _triggering(program: Program, batches: list[Batch]) -> Body:
    """Stores the trigger that these share. It changes nothing in a scene where none of their sprites can live."""
    first, *others = batches
    where, clock, showing = first.steps[0].where, ops.read(program.clock), first.pool.showing
    stores: Body = [Assign(where, each.trigger, clock) for each in (first.probe, first) if each]
    is_shared = showing and all(each.pool.showing is showing for each in others)
    return [If(where, showing, stores)] if showing and is_shared else stores


def _bail_outs(program: Program, batch: Batch, step: Each) -> Body:
    """What the tick does in the step's place: run it on the sprites that bailed out."""
    if batch.outcome.bails is ops.FALSE:
        return []
    queue = ops.read(batch.queue)
    run = _visiting(program, step, ops.length(queue), lambda turn: ops.index(queue, turn, HANDLE))
    if step is batch.steps[-1]:
        run += [Assign(step.where, each.queue, ops.EMPTY) for each in (batch, batch.probe) if each]
    return [If(step.where, ops.truth(ops.length(queue)), run)]


def unroll_steps(program: Program) -> None:
    """Replace each Each that was not lifted with a visit to every slot of its pool."""

    def change(step: Statement) -> Body:
        if not isinstance(step, Each):
            return [step]
        slots = step.pool.slots

        def sprite(turn: Expr) -> Expr:
            return ops.make("slot", RAW, ops.arithmetic("+", ops.arithmetic("*", turn, slots.step), slots.start))

        if len(slots) <= FEW_SLOTS:
            body = [_run_if_due(program, step, sprite(ops.number(turn))) for turn in range(len(slots))]
        else:
            body = _visiting(program, step, ops.number(len(slots)), sprite)
        return [If(step.where, step.pool.showing, body)] if step.pool.showing else body

    steps: Body = []
    for step in walk.transform(program.steps.body, change):
        last = steps[-1] if steps else None
        if isinstance(step, If) and isinstance(last, If) and step.test is last.test and _is_scene(program, step):
            last.then = last.then + step.then
        else:
            steps.append(step)
    program.steps.body = steps


def _is_scene(program: Program, branch: If) -> bool:
    """The scene cannot change between steps, so neighbours can share one test of it."""
    return any(branch.test is pool.showing for pool in program.pools)
