"""The bindings that step a sprite.

A binding that reads through a handle (`me.now`) sees the current value without depending on it, so bindings can
compute a sprite's next state from its last:

    old  := now, each time that the class is pulsed while this sprite lives
    part := something of old that is worth computing once
    bail := old's stamp if this tick needs a command        (a change queues the sprite)
    now  := written, if its stamp is past old's; else old's fields if it bails; else the next fields

Commands cannot set `now`, which would cut it off for good, so they set `written`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import GROUP, SELF, Assign, Expr, Formula, If, Pool, Var
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.compiler.passes.records import Record
from apl_sprites.compiler.passes.share import Prices, guarded, share
from apl_sprites.compiler.passes.symbolic import Outcome
from apl_sprites.errors import Where

PRICES = Prices(naming=8, reading=3, fetching=5, calling=4)
"""Measured in the engine's instructions, with an operator as 1."""


@dataclass(eq=False)
class Pulsed:
    """What one pulse computes for each sprite of a pool. Those that bail out go in `queue`."""

    pool: Pool
    outcome: Outcome
    pulse: Var
    queue: Var


def watch(var: Var) -> Expr:
    return ops.watch(ops.read(var, SELF if var.pool else None))


def bind(pool: Pool, stages: list[Pulsed]) -> list[Record]:
    """Stages that write the same field share one record."""
    groups: list[list[Pulsed]] = []
    for stage in stages:
        writes = stage.outcome.writes.keys()
        touching = [group for group in groups if any(writes & other.outcome.writes.keys() for other in group)]
        merged = sorted([stage, *(other for group in touching for other in group)], key=stages.index)
        groups = [group for group in groups if group not in touching] + [merged]
    records = []
    derived, pool.formulas = pool.formulas, []  # A formula can watch only those before it.
    for group in groups:
        if fields := list({var: None for stage in group for var in stage.outcome.writes}):
            records.append(Record(pool, fields))
            _bind_record(pool, group, records[-1])
        else:
            _bind_alarm(group[0])
    pool.formulas += derived
    return records


def _when_due(stage: Pulsed, name: str, value: Callable[[Expr], Expr]) -> Expr:
    """A formula that takes a value at each pulse, if the sprite was born before this tick."""
    pool, pulse = stage.pool, stage.pulse
    if len(pool.slots) > GROUP:  # The engine's queue of bindings is a sorted array, so keep it short.
        pulse = Var("pulse", INT, pool)
        pool.formulas.append(Formula(pulse, watch(stage.pulse), of_group=True))
    var = Var(name, RAW, pool)
    due = ops.and_(ops.truth(watch(pool.born)), ops.compare(">", watch(pulse), watch(pool.born)))
    pool.formulas.append(Formula(var, ops.select(due, value(watch(pulse)), ops.read(var, SELF), RAW)))
    return watch(var)


def _bind_alarm(stage: Pulsed) -> None:
    """A stage that writes nothing only finds the sprites that need a command."""
    tick = _when_due(stage, "tick", lambda pulse: pulse)
    _share(stage, tick, tick, lambda expr: expr, ops.NULL)


def _bind_record(pool: Pool, stages: list[Pulsed], record: Record) -> None:
    """A stamp is null before its first pulse, and to the engine null is less than any number."""
    written, stamps, steps = watch(record.written), [], []
    for stage in stages:
        old = _when_due(stage, "old", lambda _: ops.read(record.current, SELF))
        stamps.append(ops.index(old, 0, INT))
        step = _step(stage, record, old, may_rest=len(stages) == 1)
        steps.append(ops.select(ops.compare("<", stamps[-1], ops.index(written, 0)), written, step, RAW))
    value = steps[-1]
    for position in reversed(range(len(stages) - 1)):
        value = ops.select(ops.compare("<", stamps[position + 1], stamps[position]), steps[position], value)
    pool.formulas.append(Formula(record.current, ops.bare(value)))


def _step(stage: Pulsed, record: Record, old: Expr, may_rest: bool) -> Expr:
    def from_old(expr: Expr) -> Expr:
        is_field = expr.op == "read" and expr.args == (SELF,) and expr.value in record.fields
        return record.field(old, expr.value) if is_field else expr

    rewrite, writes, stamp = walk.rewriter(from_old), stage.outcome.writes, ops.index(old, 0, INT)
    kept = [record.field(old, var) for var in record.fields]
    values = [rewrite(writes[var]) if var in writes else same for var, same in zip(record.fields, kept, strict=True)]
    # A sprite that reads nothing else, and has stopped changing, keeps its stamp and so wakes nothing.
    rests = may_rest and stage.outcome.bails is ops.FALSE and not _fetches(ops.array(values))
    following = stamp if rests else ops.arithmetic("+", stamp, 1)
    bailed, fields = _share(stage, old, stamp, rewrite, record.spelt(following, values))
    return ops.select(bailed, ops.array([following, *kept]), fields, RAW)


def _share(
    stage: Pulsed, trigger: Expr, stamp: Expr, rewrite: Callable[[Expr], Expr], value: Expr
) -> tuple[Expr, Expr]:
    """Adds the formulas that lead up to a value. Gives whether the sprite has bailed out, and the value."""
    pool, outcome = stage.pool, stage.outcome
    roots = [(rewrite(outcome.bails), []), (value, [ops.not_(rewrite(bail)) for bail in outcome.bail_outs])]
    named, (bails, value) = share(roots, PRICES, lambda expr: Var("part", expr.type, pool), watch, lazy=True)
    for var, guard, part in named:
        pool.formulas.append(Formula(var, ops.bare(_kept_fresh(trigger, guard, part))))
    if bails is ops.FALSE:
        return bails, value
    bail = Var("bail", INT, pool)
    enqueue = Assign(Where(""), stage.queue, ops.concat(RAW, ops.read(stage.queue), ops.array([SELF])))
    on_change = If(Where(""), ops.truth(ops.outside("event.current", INT)), [enqueue])
    stamped = ops.select(bails, stamp, ops.number(0), INT)
    pool.formulas.append(Formula(bail, ops.bare(_kept_fresh(trigger, [], stamped)), on_change))
    return ops.truth(watch(bail)), value


def _kept_fresh(trigger: Expr, guard: list[Expr], value: Expr) -> Expr:
    """What reads through a handle must also watch the trigger. So must what could fault before the first pulse.

    While a guard that is watched is false, the engine does not so much as look at the formula.
    """
    watched = [test for test in guard if not _fetches(test) and not test.faults and guard.index(test) == 0]
    value = guarded(ops.and_(*guard[len(watched) :]), value)
    if value.faults or (_fetches(value) and not _surely_evaluates(value, trigger)):
        value = guarded(ops.truth(trigger), value)
    return guarded(ops.and_(*watched), value)


class _Watches:
    def __contains__(self, expr: object) -> bool:
        return isinstance(expr, Expr) and expr.op == "watch"


def _fetches(expr: Expr) -> bool:
    """Does it read anything that it does not watch?"""
    return any(part.op in ("read", "outside") for part in walk.parts([expr], _Watches()))


def _surely_evaluates(expr: Expr, part: Expr) -> bool:
    always = expr.args[:1] if expr.op in ("select", "and", "or", "coalesce") else expr.args
    return expr is part or (part.reads <= expr.reads and any(_surely_evaluates(arg, part) for arg in always))
