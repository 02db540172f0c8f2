"""A region of pure code, loops included, as one graph of expressions: gated single assignment form.

Three operators extend the IR's, and only `scheduling` sees them:

    loop(parent, guard, *initial, again, *next)   runs if `guard` holds, and takes another turn while `again` does
    after(loop, value)                            the value in the loop's last turn
    given(test, value)                            the value, at a place that is reached only if the test holds

Inside a loop, what it carries is read from its slots. Its test comes after each turn, so one that takes no turn costs
only its guard.

Values are worked out as if no check failed. Beside them runs a label for the first check that does: its fault code,
plus a multiple of `Graph.codes` that counts the stores made before it. The label chooses what each stored variable is
left with. No loop starts or goes on after a fault.
"""

import math
from collections import ChainMap
from collections.abc import Callable, MutableMapping, Set
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import groupby, takewhile
from typing import NamedTuple

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.faults import CODE, code_if, code_of
from apl_sprites.compiler.analysis.ranges import is_number
from apl_sprites.compiler.analysis.symbolic import Executor, State, initial
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.liveness import exposed
from apl_sprites.compiler.ir.nodes import FUEL, Assign, Body, Call, Effect, Expr, For, If, Statement, Var, While, node
from apl_sprites.compiler.ir.types import INT, RAW, Type

MAX_STATEMENTS = 3_000
MAX_CHAINED = 12
"""Checks in one conditional expression. A longer chain would be too deep."""
MAX_COPIES = 64
MAX_SPLIT = 6
"""A tuple of up to this many items is carried item by item."""

_EXTREMES = {">": "Math.max", "<": "Math.min"}


@dataclass(eq=False)
class Loop:
    parent: Loop | None
    stamp: Var = field(default_factory=lambda: Var("turn", INT, temporary=True))
    """Stands for the turn itself, in what must be worked out again in each."""
    slots: list[Var] = field(default_factory=list)


class Graph(NamedTuple):
    values: dict[Var, Expr]
    label: Expr
    """Null if no check failed."""
    codes: int
    loops: list[Loop]


class Unrolling(NamedTuple):
    """`whole` loops have at most so many turns, and leave no loop behind."""

    turns: int
    whole: bool


class _Snapshot(NamedTuple):
    """What the stored variables hold at the checks whose labels are below `limit`, which all lie under `path`."""

    limit: int
    values: dict[Var, Expr]
    path: list[Expr]


type Planner = Callable[[For, float, bool], Unrolling]
"""Decides how to unroll a loop that takes at most so many turns, and may be inside another."""


def graph_of(body: Body, inputs: Set[Var], live_after: Callable[[Body], Set[Var]], plan: Planner) -> Graph:
    """`inputs` are the temporaries that may hold values already. It may raise TooLarge.

    `live_after` gives the temporaries that some statements assign and that others read.
    """
    builder, results = _Builder(body, live_after, plan), live_after(body)
    state: State = ChainMap({var: ops.read(var) for var in inputs})
    builder.run(body, state)
    label = builder.label()
    assigned = [each.var for each in _assignments(body) if not each.var.temporary or each.var in results]
    values = {var: state.get(var) or initial(var) for var in assigned}
    for var in values:
        if not var.temporary and builder.snapshots:
            values[var] = builder.phi(var, ops.truth(label), builder.at_fault(var, label), values[var])
    if FUEL in state:
        values[FUEL] = builder.fuel_left(state[FUEL], label)
    return Graph(
        {var: value for var, value in values.items() if value is not initial(var)}, label, builder.codes, builder.loops
    )


def _assignments(body: Body) -> list[Assign]:
    return [each for each in walk.statements_with_calls(body) if isinstance(each, Assign)]


class _Builder(Executor):
    def __init__(self, body: Body, live_after: Callable[[Body], Set[Var]], plan: Planner) -> None:
        super().__init__(MAX_STATEMENTS)
        self.live_after, self.plan = live_after, plan
        self.footprints = Footprints()
        inside = list(walk.statements_with_calls(body))
        self.caps = sorted({each.fault for each in inside if isinstance(each, For | While) and each.fault is not None})
        faults = [
            part.value
            for part in walk.parts(e for each in inside for e in walk.expressions(each))
            if part.op == "fault"
        ]
        self.codes = 10 ** len(str(max([0, *faults, *self.caps]) + 1))
        self.stored = list(dict.fromkeys(each.var for each in _assignments(body) if not each.var.temporary))
        self.accumulators = _accumulators(body)
        self.loop: Loop | None = None
        self.loops: list[Loop] = []
        self.depth = 0
        """How much of the path lies outside the present turn."""
        self.labels: list[list[Expr]] = [[]]
        """Those of the checks so far in this turn, for each branch on the path."""
        self.arms: list[Expr] = []
        self.snapshots: list[_Snapshot] = []
        self.copies: dict[Expr, int] = {}
        """How many of the region's lists or texts each expression may have joined."""
        self.epoch, self.last_stored = 0, dict[Var, Expr]()

    def step(self, statement: Statement, state: State) -> bool:
        goes_on = super().step(statement, state)
        if isinstance(statement, Assign) and statement.var.type.optional and is_number(statement.value):
            self.learn(ops.bare(ops.compare("!=", state[statement.var], ops.NULL)))
        return goes_on

    def is_present(self, value: Expr, depth: int = 3) -> bool:
        if value.op == "select" and depth and all(self.is_present(arm, depth - 1) for arm in value.args[1:]):
            return True
        is_null = ops.bare(ops.compare("==", value, ops.NULL))
        return is_null is ops.FALSE or value.value in _EXTREMES.values() or self.known.get(is_null) is False

    def special(self, statement: Statement, state: State) -> bool:
        match statement:
            case Effect(name="check", args=(code,)):
                return self.check(statement, code, state)
            case Call(procedure=procedure):
                return self.run(procedure.body, state)
            case For():
                return self.counted(statement, state)
            case While(head=head, test=test, body=body, fault=fault):
                turn = [_spend(statement, ops.number(1)), *body, *head]
                return self.run(head, state) and self.repeat(statement, test, turn, state, fault)
        return True

    def value(self, root: Expr, state: State) -> Expr:
        """What is joined to itself again and again stops at a fault, where it would otherwise fill the memory."""
        value = super().value(root, state)
        for expr in walk.parts([value], self.copies):
            sources = [arg.args[0] if arg.value == "Array.slice" else arg for arg in expr.args]
            sources = list(dict.fromkeys(sources)) if any(arg.value == "Array.slice" for arg in expr.args) else sources
            counts = [self.copies[each] for each in sources if not each.constant and each.op != "array"]
            is_long = expr.type.kind in ("str", "list", "tuple", "raw") and not expr.constant
            self.copies[expr] = is_long * max(1, sum(counts) if expr.op in ("concat", "join") else 0, *counts)
        if self.copies[value] > MAX_COPIES:
            value = ops.bare(
                ops.select(self.unharmed(), value, ops.const("" if value.type.kind == "str" else (), value.type))
            )
            self.copies[value] = 1
        return value

    def simplified(self, expr: Expr) -> Expr:
        if expr.op == "==" and expr.args[1] is ops.NULL and self.is_present(expr.args[0]):
            return ops.FALSE
        if expr.op == "select" and expr.type.kind == "int" and (extreme := _extreme(*expr.args)):
            return ops.bare(extreme)
        if expr.op == "length":
            return _length(expr.args[0])
        if expr.op == "call" and expr.value == "Array.slice" and expr.args[0].op == "array":
            items, *bounds = expr.args
            if all(bound.constant for bound in bounds):
                return ops.bare(
                    ops.array(items.args[bounds[0].value : bounds[1].value if bounds[1:] else None], items.type)
                )
        return super().simplified(expr)

    def phi(self, var: Var, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        if var in self.accumulators and (merged := _appending(test, then, otherwise)):
            return merged
        return _select(test, then, otherwise, var.type)

    # Checks

    def check(self, check: Statement, code: Expr, state: State) -> bool:
        if code.op == "fault":
            self.fail(code.value, state)
            return False
        if code.constant:
            return True
        inner: Body = [Effect(check.where, "check", (arg,)) for arg in code.args[-2:]]
        if code.op == "coalesce":
            return self.run(inner, state)
        return self.branch(self.value(code.args[0], state), inner[:1], inner[1:], state)

    def fail(self, fault: int, state: State) -> None:
        stored = {var: state[var] for var in self.stored if var in state}
        self.epoch += stored != self.last_stored
        self.last_stored = stored
        self.snapshots.append(_Snapshot((self.epoch + 1) * self.codes, stored, self.path[self.depth :]))
        self.labels[-1].append(ops.const(self.epoch * self.codes + fault + 1, CODE))

    def arm(self, body: Body, state: State) -> MutableMapping[Var, Expr] | None:
        self.labels.append([])
        assigned = super().arm(body, state)
        self.arms.append(_first(self.labels.pop()))
        return assigned

    def branch(self, test: Expr, then: Body, otherwise: Body, state: State) -> bool:
        goes_on = super().branch(test, then, otherwise, state)
        if not test.constant:
            self.arms[-2:], labels = [], self.arms[-2:]
            self.labels[-1].append(code_if(test, *labels))
        return goes_on

    def label(self) -> Expr:
        return _first(self.labels[0])

    def unharmed(self) -> Expr:
        """Whether this turn has come here with no fault. The labels so far become one, to be worked out once."""
        self.labels = [[_first(labels)] for labels in self.labels]
        return ops.and_(*(ops.not_(ops.truth(label)) for (label,) in self.labels))

    def at_fault(self, var: Var, label: Expr) -> Expr:
        """What a stored variable holds at the check that has this label."""
        result = None
        for value, group in groupby(reversed(self.snapshots), lambda each: each.values.get(var) or initial(var)):
            snapshots = list(group)
            if value.args and not value.type.numeric:  # Only these are dear enough to need their guards.
                shared = takewhile(
                    lambda tests: len(set(tests)) == 1, zip(*(each.path for each in snapshots), strict=False)
                )
                value = _given(ops.and_(*(tests[0] for tests in shared)), value)
            result = _select(ops.compare("<", label, snapshots[0].limit), value, result, var.type) if result else value
        assert result
        return result

    def fuel_left(self, left: Expr, label: Expr) -> Expr:
        """After a fault, `left` may be anything."""
        before, code = ops.read(FUEL), ops.arithmetic("rem", label, self.codes, INT)
        spent = ops.compare(">=", ops.find(ops.const(tuple(cap + 1 for cap in self.caps), RAW), code), 0)
        plausible = ops.and_(ops.compare(">", left, 0), ops.compare("<=", left, before))
        return ops.bare(ops.select(plausible, left, ops.select(spent, ops.number(0), before)))

    # Loops

    def counted(self, loop: For, state: State) -> bool:
        where, count = loop.where, self.value(loop.count, state)
        plan = self.plan(loop, count.value if count.constant and not loop.live else loop.most, self.loop is not None)
        fault, body = loop.fault, loop.body
        if fault is not None and (loop.stop or loop.live):
            body = [_spend(loop, ops.number(1)), *body] if plan.whole else body
        elif fault is not None:  # Its turns are known, so it pays for them all at once.
            turns = loop.count if loop.count.op == "length" else ops.call("Math.max", INT, loop.count, ops.number(0))
            if not self.run([_spend(loop, turns), _cap(loop, fault)], state):
                return False
            fault = None
        if plan.whole:
            outer, self.accumulators = self.accumulators, self.accumulators | _accumulators([loop])
            turns_out = self.unrolled(replace(loop, body=body), state, plan.turns, [])
            goes_on = self.run(turns_out if fault is None else [*turns_out, _cap(loop, fault)], state)
            self.accumulators = outer
            return goes_on
        turn, limit = Var("turn", INT, temporary=True), Var("count", INT, temporary=True)
        state[turn], state[limit] = ops.number(0), count

        def test(ahead: int) -> Expr:
            within = ops.compare(
                "<", ops.arithmetic("+", ops.read(turn), ahead), loop.count if loop.live else ops.read(limit)
            )
            return ops.bare(ops.and_(ops.not_(loop.stop or ops.FALSE), within))

        trip: Body = []
        for ahead in reversed(range(plan.turns)):
            one: Body = [Assign(where, loop.index, ops.arithmetic("+", ops.read(turn), ahead)), *body]
            if not ahead or (count.constant and count.value % plan.turns == 0 and not (loop.stop or loop.live)):
                trip = one + trip
            else:  # Nested, a search stops at its first find. In a row, a total is written out once.
                trip = [If(where, test(ahead), one + trip)] if loop.stop else [If(where, test(ahead), one), *trip]
        if fault is not None:
            taken = ops.arithmetic("+", ops.arithmetic("-", ops.read(loop.index), ops.read(turn)), 1)
            trip.append(
                _spend(
                    loop,
                    ops.number(1) if plan.turns == 1 else ops.select(test(plan.turns), ops.number(plan.turns), taken),
                )
            )
        trip.append(Assign(where, turn, ops.arithmetic("+", ops.read(turn), plan.turns)))
        return self.repeat(loop, test(0), trip, state, fault)

    def repeat(self, source: For | While, test: Expr, trip: Body, state: State, cap: int | None) -> bool:
        """`if test: do trip while test`. With `cap`, the loop also ends when the tick's fuel does, with that fault."""
        entered = self.value(test, state)
        if entered.constant and not entered.value:
            return True
        inner = [each for each in walk.statements_with_calls(trip) if isinstance(each, For | While)]
        # After a fault a loop may be given anything. The cap alone is sure to end one that holds no other.
        ends = cap is not None and not inner
        guard = ops.bare(ops.and_(ops.TRUE if ends else self.unharmed(), *self.path[self.depth :], entered))
        whole: Body = [*trip, If(source.where, test, [])]
        assigned = dict.fromkeys([*(each.var for each in _assignments(trip)), FUEL])
        results = self.live_after([source])
        wanted = exposed(whole) | results
        carried = [var for var in assigned if not var.temporary or (var in wanted and var in state)]
        if cap is None and all(each.fault is None for each in inner):
            carried.remove(FUEL)

        outer = self.loop, self.depth, self.labels, self.snapshots, self.known, self.accumulators
        loop = self.loop = Loop(self.loop)
        self.depth, self.labels, self.snapshots, self.known = len(self.path), [[]], [], dict(self.known)
        self.accumulators = _accumulators(whole)
        inside, slots = state.new_child(), {var: _slots(var, trip) for var in carried}
        for var, parts in slots.items():
            inside[var] = (
                ops.bare(ops.array(map(ops.read, parts), var.type)) if _is_split(var, parts) else ops.read(parts[0])
            )
        self.learn(self.value(test, inside))
        inside.update({var: self.simplified(inside[var]) for var in slots})
        goes_on = self.run(trip if cap is None else [*trip, _cap(source, cap)], inside)
        again = self.value(test, inside) if goes_on else ops.FALSE
        again, label = ops.bare(ops.and_(self.unharmed(), again)), self.label()
        at_fault = {var: self.at_fault(var, label) for var in self.stored} if self.snapshots else {}
        snapshots = self.snapshots
        self.loop, self.depth, self.labels, self.snapshots, self.known, self.accumulators = outer

        firsts: dict[Var, Expr] = {}
        nexts: dict[Var, Expr] = {}
        for var, parts in slots.items():
            firsts |= _spread(var, parts, state.get(var) or initial(var))
            nexts |= _spread(var, parts, inside[var])
        outcome = {var: value for var, value in inside.maps[0].items() if not var.temporary or var in wanted}
        needed = set().union(*(each.reads for each in (again, *at_fault.values(), *outcome.values())))
        loop.slots = [slot for slot in firsts if slot in needed]
        parent = ops.read(self.loop.stamp) if self.loop else ops.NULL
        operands = parent, guard, *(firsts[slot] for slot in loop.slots), again, *(nexts[slot] for slot in loop.slots)
        end, own = node("loop", RAW, operands, loop), {loop.stamp, *loop.slots}
        self.loops.append(loop)

        def after(value: Expr) -> Expr:
            if value.op == "array" and value.type.kind == "tuple":
                return ops.bare(ops.array(map(after, value.args), value.type))
            return value if own.isdisjoint(value.reads) else node("after", value.type, (end, value))

        self.labels[-1].append(code_if(entered, after(label)))
        if snapshots:
            values = {var: after(value) for var, value in at_fault.items()}
            self.snapshots.append(_Snapshot(snapshots[-1].limit, values, [*self.path[self.depth :], entered]))
            self.last_stored = values
        for var, value in outcome.items():
            old = state.get(var) or (None if var.temporary else initial(var))
            state[var] = _select(entered, after(value), old, var.type) if old else after(value)
        return True


def _spend(loop: Statement, turns: Expr) -> Statement:
    return Assign(loop.where, FUEL, ops.bare(ops.arithmetic("-", ops.read(FUEL), turns)))


def _cap(loop: Statement, fault: int) -> Statement:
    """To the engine, NaN is greater than 0 and 0 is not less than NaN."""
    return Effect(
        loop.where, "check", (code_if(ops.compare("<", ops.number(0), ops.read(FUEL)), ops.NULL, code_of(fault)),)
    )


def _first(labels: list[Expr]) -> Expr:
    """The first label that is not null."""
    chains: list[Expr] = []
    length = 0
    for label in reversed([each for each in labels if not (each.constant and each.value is None)]):
        if (
            chains
            and length < MAX_CHAINED
            and label.op == "select"
            and label.args[1].constant
            and label.args[2].constant
        ):
            chains[-1] = code_if(label.args[0], *(chains[-1] if arm.value is None else arm for arm in label.args[1:]))
            length += 1
        else:
            chains.append(label)
            length = 1
    return reduce(lambda a, b: ops.bare(ops.make("coalesce", CODE, a, b)), reversed(chains), ops.NULL)


def _given(test: Expr, value: Expr) -> Expr:
    return value if test.constant else node("given", value.type, (ops.bare(test), value))


def _select(test: Expr, then: Expr, otherwise: Expr, type_: Type) -> Expr:
    """A choice between tuples is made item by item, so that those that agree need none."""
    if type_.kind == "tuple" and not type_.optional and "array" in (then.op, otherwise.op) and not test.constant:
        pairs = [
            (ops.bare(ops.index(then, n, item)), ops.bare(ops.index(otherwise, n, item)), item)
            for n, item in enumerate(type_.items)
        ]
        if any(a is b or item.kind == "list" for a, b, item in pairs):
            return ops.bare(ops.array((_select(test, *pair) for pair in pairs), type_))
    if type_.kind == "int" and (extreme := _extreme(test, then, otherwise)):
        return ops.bare(extreme)
    return ops.bare(ops.select(test, then, otherwise, type_))


def _extreme(test: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    """The same choice as one call of max or min, if it is a step in finding the greatest or the least."""
    if test.op in _EXTREMES and test.args == (then, otherwise):
        function = _EXTREMES[test.op]
        return ops.call(function, INT, *(otherwise.args if otherwise.value == function else [otherwise]), then)
    if test.op == "or" and test.args[0] is ops.bare(ops.compare("==", otherwise, ops.NULL)):
        first, order = ops.make("coalesce", INT, otherwise, then), test.args[1]
        is_step = order.op in _EXTREMES and order.args == (then, otherwise)
        return ops.call(_EXTREMES[order.op], INT, first, then) if is_step else None
    if then.value == otherwise.value and then.value in _EXTREMES.values() and then.args[:-1] == otherwise.args:
        neutral = ops.number(math.inf if then.value == "Math.min" else -math.inf)
        return ops.call(then.value, INT, *otherwise.args, ops.select(test, then.args[-1], neutral, INT))
    return None


def _pieces(items: Expr) -> tuple[Expr, ...]:
    return items.args if items.op == "concat" else () if items.constant and items.value == () else (items,)


def _appending(test: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    """`a + b if test else a` as `a + (b if test else [])`, so that many such appends make one copy."""
    a, b = _pieces(then), _pieces(otherwise)
    start, whole = (ops.literal_items(each[-1]) if len(each) == len(a) == len(b) > 0 else None for each in (b, a))
    if start and whole and a[:-1] == b[:-1] and whole[: len(start)] == start:
        a = (*b, ops.bare(ops.array(whole[len(start) :])))
    shared = len(list(takewhile(lambda pair: pair[0] is pair[1], zip(a, b, strict=False))))
    if not shared and a and b:
        return None
    if len(a) == len(b) == shared + 1:
        return ops.bare(ops.concat(then.type, *a[:shared], ops.select(test, a[-1], b[-1], RAW)))
    added = [ops.select(test, piece, ops.EMPTY, RAW) for piece in a[shared:]]
    added += [ops.select(test, ops.EMPTY, piece, RAW) for piece in b[shared:]]
    return ops.bare(ops.concat(then.type, *a[:shared], *added))


def _accumulators(body: Body) -> set[Var]:
    """The lists that some code appends to, and of which it otherwise reads only the length."""
    inside = list(walk.statements_with_calls(body))
    appends = {
        each.value: each.var
        for each in _assignments(body)
        if each.value.op == "concat" and each.value.args[0] is initial(each.var)
    }
    roots = [expr for each in inside for expr in walk.expressions(each)]
    operands = (part.args[part in appends :] for part in walk.parts(roots) if part.op != "length")
    return set(appends.values()) - {arg.value for args in operands for arg in args if arg.op == "read"}


def _length(items: Expr, depth: int = 4) -> Expr:
    """The length of a list, if possible without making the list."""
    if items.op == "concat" and len(items.args) == 1:
        return ops.bare(ops.length(items.args[0]))
    if items.op == "concat" and all(piece.op != "call" for piece in items.args):
        return ops.bare(
            reduce(lambda total, piece: ops.arithmetic("+", total, _length(piece, depth)), items.args, ops.number(0))
        )
    if items.op == "select" and depth and any(arm.op == "array" for arm in items.args[1:]):
        test, then, otherwise = items.args
        return ops.bare(ops.select(test, _length(then, depth - 1), _length(otherwise, depth - 1)))
    return ops.bare(ops.length(items))


def _slots(var: Var, trip: Body) -> list[Var]:
    type_ = var.type
    is_split = type_.kind == "tuple" and not type_.optional and 0 < len(type_.items) <= MAX_SPLIT
    if is_split and any(each.var is var and each.value.op == "array" for each in _assignments(trip)):
        return [Var(var.name, item, temporary=True) for item in type_.items]
    return [Var(var.name, type_, temporary=True)]


def _is_split(var: Var, slots: list[Var]) -> bool:
    return slots[0].type is not var.type


def _spread(var: Var, slots: list[Var], value: Expr) -> dict[Var, Expr]:
    if not _is_split(var, slots):
        return {slots[0]: value}
    return {slot: ops.bare(ops.index(value, n, slot.type)) for n, slot in enumerate(slots)}
