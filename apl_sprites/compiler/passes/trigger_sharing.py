"""Trigger sharing: compute a batch of steps early, with an earlier batch's trigger, if nothing between them can tell.

A tick then stores fewer triggers. The sprites that bail out still run at their own place in the tick.
"""

from collections.abc import Sequence
from typing import Protocol

from apl_sprites.compiler.analysis.bail_outs import Outcome
from apl_sprites.compiler.analysis.effects import Footprint, Footprints
from apl_sprites.compiler.ir.nodes import Body, Each, Pool, Statement, Var


class Batch(Protocol):
    pool: Pool
    outcome: Outcome
    steps: list[Each]
    trigger: Var

    @property
    def probe(self) -> object: ...


def share_triggers(steps: Body, batches: Sequence[Batch], footprints: Footprints) -> None:
    """`batches` are in the order of their first steps. Each that has no probe takes the earliest trigger it can."""
    prints = [footprints.of([step]) for step in steps]
    places = {step: at for at, step in enumerate(steps)}
    triggers: dict[Statement, Var] = {}
    for batch in batches:
        own, (reads, writes) = batch.trigger, _touched(batch)
        for at in () if batch.probe else reversed(range(places[batch.steps[0]])):
            if not (prints[at].writes.isdisjoint(reads) and prints[at].reads.isdisjoint(writes)):
                break
            batch.trigger = triggers.get(steps[at], batch.trigger)
        if batch.trigger is own:
            triggers[batch.steps[0]] = own


def _touched(batch: Batch) -> tuple[set[Var], set[Var]]:
    """What no step that it passes may write, and what none may read."""
    outcome, pool = batch.outcome, batch.pool
    found, writes = Footprint().note([outcome.bails, *outcome.writes.values()]), set(outcome.writes)
    if writes:  # A sprite that is destroyed in between must keep the fields that it had.
        return found.reads | found.own_reads | writes | {pool.born}, writes
    return found.reads | found.own_reads - {pool.born, pool.id}, writes
