"""The bindings that step a sprite.

A binding that reads through a handle (`me.x`) sees the current value without depending on it, so bindings can compute
a sprite's next state from its last. A few fields are cheapest loose:

    going := the sprite lives, and the class has been triggered since a command last wrote to it
    part  := something that is worth computing once
    bail  := the trigger, if this step needs a command      (a change queues the sprite)
    x     := its next value at each trigger while going, else what was written

More fields, or those that several triggers write, are cheaper as one record:

    old   := now, each time that the class is triggered while this sprite lives
    now   := what was written, if its stamp is past old's; else the next fields
"""

import dataclasses
import itertools
from collections.abc import Callable, Sequence
from functools import partial

from apl_sprites.compiler.analysis.bail_outs import Outcome
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import GROUP, SELF, Assign, Binding, Expr, If, Pool, Var
from apl_sprites.compiler.ir.types import BOOL, INT, RAW
from apl_sprites.compiler.passes.common_subexpressions import Prices, guarded, share
from apl_sprites.compiler.passes.records import Home, Loose, Record
from apl_sprites.errors import Where

PRICES = Prices(naming=16, reading=3, fetching=5, calling=4)
"""Measured in the engine's instructions, with an operator as 1."""
MAX_LOOSE = 3


@dataclasses.dataclass(eq=False)
class Triggered:
    """What one trigger computes for each sprite of a pool. Those that bail out go in `queue`."""

    pool: Pool
    outcome: Outcome
    trigger: Var = dataclasses.field(default_factory=lambda: Var("trigger", INT, initial=ops.number(0)))
    queue: Var = dataclasses.field(default_factory=lambda: Var("queue", RAW, initial=ops.EMPTY))

    @property
    def writes(self) -> dict[Var, Expr]:
        return self.outcome.writes


def watch(var: Var) -> Expr:
    return ops.watch(ops.read(var, SELF if var.pool else None))


def alarm(var: Var, value: Expr, queue: Var, item: Expr) -> Binding:
    """A binding that queues an item each time that it changes to anything but 0."""
    enqueue = Assign(Where(""), queue, ops.concat(RAW, ops.read(queue), ops.array([item])))
    return Binding(var, ops.bare(value), If(Where(""), ops.truth(ops.outside("event.current", INT)), [enqueue]))


def bind(pool: Pool, batches: Sequence[Triggered], clock: Var) -> list[Home]:
    """Add a pool's bindings, and give its fields' new homes. Batches that write the same field share one record."""
    groups: list[list[Triggered]] = []
    for batch in batches:
        writes = batch.writes.keys()
        touching = [group for group in groups if any(writes & other.writes.keys() for other in group)]
        merged = sorted([batch, *(other for group in touching for other in group)], key=batches.index)
        groups = [group for group in groups if group not in touching] + [merged]
    homes: list[Home] = []
    derived, pool.bindings = pool.bindings, []  # A binding can watch only those before it.
    for group in groups:
        fields = list({var: None for batch in group for var in batch.writes})
        if not fields:
            trigger = _trigger(group[0])
            due = _is_due(pool, trigger)
            _share(group[0], due, trigger, ops.NULL, rewrite=partial(ops.and_, due))
        elif values := len(group) == 1 and len(fields) <= MAX_LOOSE and _in_turn(group[0].writes):
            homes.append(_bind_loose(group[0], values, clock))
        else:
            homes.append(_bind_record(pool, group, fields))
    pool.bindings += derived
    return homes


def _trigger(batch: Triggered) -> Expr:
    if len(batch.pool.slots) <= GROUP:
        return watch(batch.trigger)
    near = Var("trigger", INT, batch.pool)  # The engine's queue of bindings is a sorted array, so keep it short.
    batch.pool.bindings.append(Binding(near, watch(batch.trigger), of_group=True))
    return watch(near)


def _is_due(pool: Pool, trigger: Expr) -> Expr:
    """Whether the sprite lives, and was born before the trigger."""
    return ops.and_(ops.truth(watch(pool.born)), ops.compare(">", trigger, watch(pool.born)))


def _when_due(batch: Triggered, value: Expr) -> Expr:
    """A binding that takes a value at each trigger at which the sprite is due."""
    var, due = Var("old", RAW, batch.pool), _is_due(batch.pool, _trigger(batch))
    batch.pool.bindings.append(Binding(var, ops.select(due, value, ops.read(var, SELF), RAW)))
    return watch(var)


def _in_turn(writes: dict[Var, Expr]) -> dict[Var, Expr]:
    """The next values, in the cheapest order in which none needs the old value of one before it, if there is one."""
    orders = []
    for order in itertools.permutations(writes):
        values: dict[Var, Expr] = {}
        for var in order:
            known = {writes[earlier]: watch(earlier) for earlier in values if writes[earlier].size > 2}
            values[var] = _replaced(writes[var], known)
            unwatched = walk.parts([values[var]], walk.Every("watch"))
            if any(ops.read(earlier, SELF) in unwatched for earlier in list(values)[:-1]):
                break
        else:
            orders.append(values)
    return min(orders, key=lambda values: sum(value.size for value in values.values()), default={})


def _replaced(root: Expr, known: dict[Expr, Expr]) -> Expr:
    done = dict(known)
    for expr in walk.parts([root], known):
        done[expr] = ops.rebuild(expr, done)
    return done[root]


def _bind_loose(batch: Triggered, values: dict[Var, Expr], clock: Var) -> Loose:
    pool, trigger = batch.pool, _trigger(batch)
    home, going = Loose(pool, list(values), batch.trigger, clock), Var("going", BOOL, pool)
    written = watch(home.written)
    # Once the first test holds, this no longer watches the trigger, and so costs nothing until the next write.
    past = (ops.compare("<", ops.index(written, 0, INT), each) for each in (trigger.args[0], trigger))
    pool.bindings.append(Binding(going, ops.and_(ops.truth(watch(pool.born)), ops.or_(*past))))
    tick = ops.and_(watch(going), ops.truth(trigger))
    first_part = len(pool.bindings)
    bailed, shared = _share(batch, tick, ops.select(watch(going), trigger, ops.number(0)), *values.values())
    parts, pool.bindings = pool.bindings[first_part:], pool.bindings[:first_part]
    for field, value in zip(values, shared, strict=True):
        # A part that reads a field's new value waits for the first field that needs it.
        needed = set(value.reads | bailed.reads)
        for part in reversed(parts):
            needed |= part.value.reads if part.var in needed else set()
        pool.bindings += [part for part in parts if part.var in needed]
        parts = [part for part in parts if part.var not in needed]
        stepped = ops.select(bailed, ops.read(field, SELF), value, field.type)
        pool.bindings.append(Binding(field, ops.bare(ops.select(ops.truth(tick), stepped, home.field(written, field)))))
    return home


def _bind_record(pool: Pool, batches: list[Triggered], fields: list[Var]) -> Record:
    """Keep the fields in one array. Before its first trigger a stamp is null, which is less than any number."""
    record = Record(pool, fields)
    written, stamps, steps = watch(record.written), [], []
    for batch in batches:
        old = _when_due(batch, ops.read(record.current, SELF))
        stamps.append(ops.index(old, 0, INT))
        step = _step(batch, record, old, may_rest=len(batches) == 1)
        steps.append(ops.select(ops.compare("<", stamps[-1], ops.index(written, 0)), written, step, RAW))
    value = steps[-1]
    for position in reversed(range(len(batches) - 1)):
        value = ops.select(ops.compare("<", stamps[position + 1], stamps[position]), steps[position], value)
    pool.bindings.append(Binding(record.current, ops.bare(value)))
    return record


def _step(batch: Triggered, record: Record, old: Expr, may_rest: bool) -> Expr:
    def from_old(expr: Expr) -> Expr:
        is_field = expr.op == "read" and expr.args == (SELF,) and expr.value in record.fields
        return record.field(old, expr.value) if is_field else expr

    rewrite, writes, stamp = walk.rewriter(from_old), batch.writes, ops.index(old, 0, INT)
    kept = [record.field(old, var) for var in record.fields]
    values = [rewrite(writes[var]) if var in writes else same for var, same in zip(record.fields, kept, strict=True)]
    # A sprite that reads nothing else, and has stopped changing, keeps its stamp and so wakes nothing.
    rests = may_rest and not _fetches(ops.array([rewrite(batch.outcome.bails), *values]))
    following = stamp if rests else ops.arithmetic("+", stamp, 1)
    bailed, [fields] = _share(batch, old, stamp, record.spelt(following, values), rewrite=rewrite)
    return ops.select(bailed, ops.array([ops.arithmetic("+", stamp, 1), *kept]), fields, RAW)


def _share(
    batch: Triggered, trigger: Expr, stamp: Expr, *values: Expr, rewrite: Callable[[Expr], Expr] = lambda expr: expr
) -> tuple[Expr, list[Expr]]:
    """Adds the bindings that lead up to some values. Gives whether the sprite has bailed out, and the values."""
    pool, outcome = batch.pool, batch.outcome
    # A concat cannot stand inside the choice that each value goes into. In a box it is an inner part, and gets a name.
    boxed = [ops.array([value]) if value.op == "concat" else value for value in values]
    going_on = [ops.not_(rewrite(bail)) for bail in outcome.bail_outs if bail not in outcome.faults]
    roots = [(rewrite(outcome.bails), []), *((value, going_on) for value in boxed)]
    named, (bails, *shared) = share(roots, PRICES, lambda expr: Var("part", expr.type, pool), watch, lazy=True)
    shared = [
        ops.bare(ops.index(new, 0)) if old.op == "concat" else new for old, new in zip(values, shared, strict=True)
    ]
    for var, guard, part in named:
        pool.bindings.append(Binding(var, ops.bare(_kept_fresh(trigger, guard, part))))
    if bails is ops.FALSE:
        return bails, shared
    bail = Var("bail", INT, pool)
    # Before the first trigger, a record's stamp is null and its checks may fail.
    known = ops.make("coalesce", INT, stamp, ops.number(0)) if outcome.faults and stamp.op == "index" else stamp
    stamped = ops.select(bails, known, ops.number(0), INT)
    pool.bindings.append(alarm(bail, _kept_fresh(trigger, [], stamped), batch.queue, SELF))
    return ops.truth(watch(bail)), shared


def _kept_fresh(trigger: Expr, guard: list[Expr], value: Expr) -> Expr:
    """A binding's value, made to rerun at each trigger if it reads through a handle, and not to fault before the first.

    While a guard that is watched is false, the engine does not so much as look at the binding.
    """
    watched = [test for test in guard if not _fetches(test) and not test.faults and guard.index(test) == 0]
    value = guarded(ops.and_(*guard[len(watched) :]), value)
    if _fetches(value) and not _surely_evaluates(value, trigger):
        value = guarded(ops.truth(trigger), value)
    elif value.faults:
        ticking = ops.truth(trigger)
        value = walk.rewriter(lambda e: ops.bare(ops.select(ticking, e, e.args[0])) if e.op == "fault" else e)(value)
    return guarded(ops.and_(*watched), value)


def _fetches(expr: Expr) -> bool:
    """Whether it reads anything that it does not watch."""
    return any(part.op in ("read", "outside") for part in walk.parts([expr], walk.Every("watch")))


def _surely_evaluates(expr: Expr, part: Expr) -> bool:
    always = expr.args[:1] if expr.op in ("select", "and", "or", "coalesce") else expr.args
    return expr is part or (part.reads <= expr.reads and any(_surely_evaluates(arg, part) for arg in always))
