"""The fields that lifted code writes live in one array for each sprite: `[stamp, field, field, ...]`."""

from collections import Counter
from collections.abc import Callable
from functools import reduce

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Expr, Pool, Program, Var
from apl_sprites.compiler.ir.types import RAW, zero

LONGEST_SPELT = 3
"""A longer run of fields that a write leaves alone is copied as a slice."""


class Record:
    def __init__(self, pool: Pool, fields: list[Var]) -> None:
        self.fields = fields
        first = [var.first or ops.const(zero(var.type), var.type) for var in fields]
        self.fields_var = Var("s", RAW, pool)
        self.written = Var("w", RAW, pool, first=ops.array([ops.number(0), *first]))
        self.clocks: list[Var] = []

    def stamp(self, read: Callable[[Var], Expr]) -> Expr:
        """A number that grows at each pulse."""
        return reduce(lambda a, b: ops.arithmetic("+", a, b), map(read, self.clocks))

    def next_value(self, writes: dict[Var, Expr]) -> Expr:
        return self._factored([writes.get(var) or ops.read(var, SELF) for var in self.fields], depth=3)

    def _factored(self, values: list[Expr], depth: int) -> Expr:
        """`[a if c else b, d if c else e]` becomes `[a, d] if c else [b, e]`, which tests once."""
        if values == [ops.read(var, SELF) for var in self.fields]:
            return ops.read(self.fields_var, SELF)
        tests = Counter(value.args[0] for value in values if value.op == "select")
        for test, count in tests.most_common(1) if depth else ():
            split = [value.op == "select" and value.args[0] is test for value in values]
            repeated = sum(value.size for value, splits in zip(values, split, strict=True) if not splits)
            if count > 1 and repeated <= 4 * len(values):
                arms = (
                    self._factored([v.args[arm] if s else v for v, s in zip(values, split, strict=True)], depth - 1)
                    for arm in (1, 2)
                )
                return ops.bare(ops.select(test, next(arms), next(arms), RAW))
        return ops.array([ops.number(0), *values])

    def write(self, owner: Expr, values: dict[Var, Expr]) -> Expr:
        old = ops.read(self.fields_var, owner)
        parts: list[Expr] = []
        items = [self.stamp(lambda clock: ops.read(clock, owner))]
        kept: list[int] = []
        for position, var in [*enumerate(self.fields, 1), (0, None)]:
            if var and var not in values:
                kept.append(position)
                continue
            if len(kept) > LONGEST_SPELT:
                parts += [ops.array(items), ops.slice_(old, ops.number(kept[0]), *[ops.number(position)] * bool(var))]
                items = []
            else:
                items += [ops.index(old, each) for each in kept]
            items += [values[var]] if var else []
            kept = []
        return ops.bare(ops.concat(RAW, *parts, ops.array(items)))


def store_in_records(program: Program, records: list[Record]) -> None:
    homes = {var: record for record in records for var in record.fields}

    def relocate(expr: Expr) -> Expr:
        if expr.op == "read" and expr.value in homes:
            record = homes[expr.value]
            return ops.bare(
                ops.index(ops.read(record.fields_var, expr.args[0]), record.fields.index(expr.value) + 1, expr.type)
            )
        return expr

    program.relocate = walk.rewriter(relocate)

    def change(body: Body) -> Body:
        result: Body = []
        pending: dict[Var, Expr] = {}
        for statement in body:
            if not (isinstance(statement, Assign) and statement.var in homes):
                result.append(walk.with_bodies(statement, change))
                pending = {}
                continue
            record, owner, value = homes[statement.var], statement.owner, statement.value
            assert owner
            last = result[-1] if pending else None
            follows = isinstance(last, Assign) and last.var is record.written and last.owner is owner
            if follows and pending.keys().isdisjoint(value.reads | owner.reads):
                result.pop()
            else:
                pending = {}
            pending[statement.var] = value
            result.append(Assign(statement.where, record.written, record.write(owner, pending), owner))
        return result

    for procedure in program.procedures:
        procedure.body = walk.rewrite_body(change(procedure.body), program.relocate)
    for formula in program.formulas + [formula for pool in program.pools for formula in pool.formulas]:
        formula.value = program.relocate(formula.value)
