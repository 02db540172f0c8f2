"""Where the fields that lifted code writes are kept, and how a command changes them.

They are bindings, and a SetValue would cut a binding off for good. So a command sets `written`, an array
`[stamp, field, field, ...]`, which the bindings follow until the next trigger.
"""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass

from apl_sprites.compiler.ir import ops, view, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, Pool, Program, Statement, Var
from apl_sprites.compiler.ir.types import INT, RAW, zero

MAX_SPELT = 3
"""A longer run of fields that a write leaves alone is copied as a slice."""


class Home(ABC):
    def __init__(self, pool: Pool, fields: list[Var]) -> None:
        self.fields = fields
        first = [var.initial or ops.const(zero(var.type), var.type) for var in fields]
        self.written = Var("written", RAW, pool, initial=ops.array([ops.number(1), *first]))

    def field(self, array: Expr, var: Var) -> Expr:
        return ops.bare(ops.index(array, self.fields.index(var) + 1, var.type))

    def read(self, var: Var, owner: Expr) -> Expr:
        return ops.read(var, owner)

    @abstractmethod
    def write(self, owner: Expr, values: dict[Var, Expr], just_spawned: bool) -> Expr:
        """The next value of `written`."""


class Loose(Home):
    """A binding for each field. The stamp is the last trigger that the fields have had, or must sit out."""

    def __init__(self, pool: Pool, fields: list[Var], trigger: Var, clock: Var) -> None:
        super().__init__(pool, fields)
        self.trigger, self.clock = trigger, clock

    def write(self, owner: Expr, values: dict[Var, Expr], just_spawned: bool) -> Expr:
        kept = ops.call("Math.max", INT, ops.read(self.trigger), ops.index(ops.read(self.written, owner), 0))
        stamp = ops.read(self.clock) if just_spawned else kept
        return ops.array([stamp, *(values.get(var) or ops.read(var, owner) for var in self.fields)])


class Record(Home):
    """One binding for all the fields, as an array like `written`. The stamp counts its changes."""

    def __init__(self, pool: Pool, fields: list[Var]) -> None:
        super().__init__(pool, fields)
        self.current = Var("now", RAW, pool)

    def read(self, var: Var, owner: Expr) -> Expr:
        return self.field(ops.read(self.current, owner), var)

    def spelt(self, stamp: Expr, values: list[Expr], depth: int = 3) -> Expr:
        """`[a if c else b, d if c else e]` becomes `[a, d] if c else [b, e]`, which tests once."""
        tests = Counter(value.args[0] for value in values if value.op == "select")
        for test, count in tests.most_common(1) if depth else ():
            split = [(value, value.op == "select" and value.args[0] is test) for value in values]
            repeated = sum(value.size for value, splits in split if not splits)
            if count > 1 and repeated <= 6 * len(values):
                then, otherwise = ([value.args[arm] if splits else value for value, splits in split] for arm in (1, 2))
                arms = self.spelt(stamp, then, depth - 1), self.spelt(stamp, otherwise, depth - 1)
                return ops.bare(ops.select(test, *arms, RAW))
        return ops.array([stamp, *values])

    def write(self, owner: Expr, values: dict[Var, Expr], just_spawned: bool) -> Expr:
        old = ops.read(self.current, owner)
        parts: list[Expr] = []
        items = [ops.arithmetic("+", ops.index(old, 0, INT), 1)]
        kept: list[int] = []
        for position, var in [*enumerate(self.fields, 1), (0, None)]:
            if var and var not in values:
                kept.append(position)
                continue
            if len(kept) > MAX_SPELT:
                parts += [ops.array(items), ops.slice_(old, ops.number(kept[0]), *[ops.number(position)] * bool(var))]
                items = []
            else:
                items += [ops.index(old, each) for each in kept]
            items += [values[var]] if var else []
            kept = []
        return ops.bare(ops.concat(RAW, *parts, ops.array(items)))


def _sets_born(assign: Assign) -> bool:
    return assign.var.pool is not None and assign.var is assign.var.pool.born


@dataclass
class _Pending:
    """Writes to one record that are held back, so that they go as one."""

    first: Assign
    values: dict[Var, Expr]
    reads: set[Var]

    def can_wait_for(self, statement: Statement) -> bool:
        if not isinstance(statement, Assign) or statement.var in self.reads or _sets_born(statement):
            return False
        return self._is_unread_by(statement)

    def can_join(self, statement: Statement) -> bool:
        return isinstance(statement, Assign) and statement.owner is self.first.owner and self._is_unread_by(statement)

    def _is_unread_by(self, statement: Statement) -> bool:
        return all(self.values.keys().isdisjoint(expr.reads) for expr in walk.expressions(statement))


def store_in_records(program: Program, records: list[Home]) -> None:
    homes = {var: record for record in records for var in record.fields}

    def relocate(expr: Expr) -> Expr:
        if expr.op == "read" and expr.value in homes:
            return homes[expr.value].read(expr.value, expr.args[0])
        return expr

    def flushed(pending: _Pending) -> Body:
        record, owner = homes[pending.first.var], pending.first.owner
        assert owner
        value = record.write(owner, pending.values, pending.first.just_spawned)
        return [Assign(pending.first.where, record.written, value, owner)]

    def parting(statement: Statement) -> Body:
        """Loose fields go back to what was written when their sprite is destroyed, so write what they are."""
        if not (isinstance(statement, Assign) and _sets_born(statement) and statement.value is ops.number(0)):
            return []
        pool, owner = statement.var.pool, statement.owner
        assert owner
        loose = [each for each in records if isinstance(each, Loose) and each.written.pool is pool]
        return [Assign(statement.where, each.written, each.write(owner, {}, False), owner) for each in loose]

    def change(body: Body) -> Body:
        result: Body = []
        held: dict[Home, _Pending] = {}
        for statement in body:
            home = homes.get(statement.var) if isinstance(statement, Assign) else None
            for other, pending in list(held.items()):
                if not (pending.can_join(statement) if other is home else pending.can_wait_for(statement)):
                    result += flushed(held.pop(other))
            if home and isinstance(statement, Assign):
                pending = held.setdefault(home, _Pending(statement, {}, set()))
                pending.values[statement.var] = statement.value
                pending.reads.update(var for expr in walk.expressions(statement) for var in expr.reads)
            else:
                result += [*parting(statement), walk.with_bodies(statement, change)]
        return result + [write for pending in held.values() for write in flushed(pending)]

    relocated = walk.rewriter(relocate)
    program.view = view.rewritten(program.view, relocated)
    for procedure in program.procedures:
        procedure.body = walk.rewrite_body(change(procedure.body), relocated)
    for binding in [
        *(each for kernel in program.kernels for each in kernel.bindings),
        *(f for pool in program.pools for f in pool.bindings),
    ]:
        binding.value = relocated(binding.value)
