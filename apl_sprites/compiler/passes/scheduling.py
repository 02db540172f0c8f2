"""Scheduling: write a region's graph as a kernel, a list of bindings that one SetValue runs from top to bottom.

Of the bindings that are due, the engine always evaluates the first. Each binding here watches only the trigger of its
scope, and reads all else through the kernel's handle, which makes no dependency. So an idle kernel costs nothing, and
what a binding depends on never changes, which the engine is slow to handle. A scope is one of these:

    start  := the kernel's arguments, after a stamp that changes at each run
    gate   := a count that goes up when its scope runs and a test holds, so that a branch not taken wakes nothing
    record := a stamp and what a loop carries: the next values if `again` has asked for them, else the initial ones
    again  := the record's stamp, if the loop needs another turn

A record watches `again`, which comes after it. That cycle is the loop, and the engine goes round it before it comes to
any later binding.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from apl_sprites.compiler.analysis.dataflow import Graph, Loop
from apl_sprites.compiler.analysis.faults import CODE
from apl_sprites.compiler.analysis.symbolic import Condition, implied
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Binding, Expr, Var, node
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.compiler.passes.common_subexpressions import MAX_DEPTH

# Prices in a binding, with an operator as 1. On the engine that is about a 130th of a SetValue.
BINDING, READ, CALL, SEARCH, COPY, TRIP = 22, 6, 5, 40, 80, 100
TURNS = 6
"""How many trips a loop is taken to make."""
SELDOM = 0.01
MAX_REPEATED = 40
"""A part gets a name if that saves writing more terms than this."""
MIN_GATED = 60
"""Parts that cost less than this in all are not worth a gate."""

type Test = tuple[Condition, ...]


class Schedule(NamedTuple):
    bindings: list[Binding]
    arguments: list[Expr]
    """What the command that starts the kernel must give it, after the stamp."""
    results: list[Var]
    """The binding that holds each root."""
    terms: int


@dataclass
class _Demand:
    """Where and how often an expression is used."""

    conditions: frozenset[Condition]
    """Those that all its uses have in common."""
    loops: set[Loop | None] = field(default_factory=set)
    uses: int = 0
    frequency: float = 0
    busiest: float = 0
    """The frequency of its most frequent use."""


def schedule(graph: Graph, roots: list[Expr], trigger: Var) -> Schedule:
    return _Scheduler(graph, roots).schedule(trigger)


def _own(var: Var) -> Expr:
    return ops.read(var, SELF)


def _ancestry(loop: Loop | None) -> Iterator[Loop | None]:
    while loop:
        yield loop
        loop = loop.parent
    yield None


def _is_argument(expr: Expr) -> bool:
    return expr.op in ("self", "outside") or (expr.op == "read" and expr.value.temporary)


def _can_be_named(expr: Expr) -> bool:
    return not expr.constant and expr.value != "Array.slice"


def _price(expr: Expr) -> float:
    match expr.op:
        case "read":
            return 1 if expr.args else READ if expr.value.temporary else READ + 1
        case "self" | "outside" | "slot":
            return READ + 2
        case "call":
            return SEARCH if expr.value == "Array.indexOf" else CALL
        case "array":
            return 3 + 1.5 * len(expr.args)
        case "concat":
            return COPY
        case "truth" | "settled" | "after" | "given":
            return 0
    return 1.5 if expr.op == "select" else 1


class _Scheduler:
    def __init__(self, graph: Graph, roots: list[Expr]) -> None:
        self.roots, self.order = roots, walk.parts(roots)
        self.position = {expr: number for number, expr in enumerate(self.order)}
        self.slots = {slot: loop for loop in graph.loops for slot in (loop.stamp, *loop.slots)}
        self.level: dict[Expr, Loop | None] = {}
        """The innermost loop whose turn an expression depends on."""
        self.home: dict[Expr, Loop | None] = {}
        """The loop in each of whose turns it would be worked out, if it had a name."""
        self.enclosing: dict[Loop | None, set[Loop | None]] = {None: {None}}
        self.turns: dict[Loop | None, float] = {None: 1}
        self.demands: dict[Expr, _Demand] = {}
        self.named: set[Expr] = set()
        self.costs: dict[Expr, float] = {}
        self.gates: dict[Expr, tuple[Test, ...]] = {}
        self.guards: dict[Expr, Test] = {}
        self.find_levels()
        self.find_demands()
        self.choose_names()
        self.find_demands(recount=True)
        self.choose_gates()
        tests = {test for each in (*self.gates.values(), self.guards.values()) for under in each for test, _ in under}
        self.named |= {test for test in tests if self.costs[test] > BINDING}
        self.choose_gates()

    def find_levels(self) -> None:
        depths = {loop: len(list(_ancestry(loop))) for loop in (None, *self.slots.values())}
        for expr in self.order:
            if expr.op in ("loop", "after"):
                self.level[expr] = (expr if expr.op == "loop" else expr.args[0]).value.parent
            elif expr.op == "read" and expr.value in self.slots:
                self.level[expr] = self.slots[expr.value]
            else:
                self.level[expr] = max((self.level[arg] for arg in expr.args), key=depths.__getitem__, default=None)

    def find_demands(self, recount: bool = False) -> None:
        """At first each part is taken to be shared. A recount knows which are not, and names what they repeat."""
        self.demands = {}
        for root in self.roots:
            self.demand(root, frozenset(), {None}, 1)
        for expr in reversed(self.order):
            demand = self.demands[expr]
            around = set().union(*(self.enclosing[loop] for loop in demand.loops))
            home = self.home[expr] = next(loop for loop in _ancestry(self.level[expr]) if loop in around)
            if recount and self.saves_time(expr):
                self.named.add(expr)
            frequency = (
                demand.frequency if recount and expr not in self.named else min(demand.frequency, self.turns[home])
            )
            if expr.op == "loop":
                self.demand_for_loop(expr, frequency)
                continue
            for number, arg in enumerate(expr.args):
                under, share = _branching(expr, number)
                given = demand.conditions.union(under) if under and arg.args else demand.conditions
                # What is cheap stays where it is used, and so is each of its operands' uses.
                stays = not any(each.args for each in expr.args)
                self.demand(
                    arg, given, demand.loops if stays else {home}, (demand.frequency if stays else frequency) * share
                )

    def demand_for_loop(self, expr: Expr, frequency: float) -> None:
        loop, home = expr.value, self.home[expr]
        parent, guard, *rest = expr.args
        self.enclosing[loop], self.turns[loop] = {loop, *self.enclosing[home]}, frequency * TURNS
        entered = frozenset(each for each in implied(guard, True) if not _is_unharmed(each) and each[0].args)
        for arg in (parent, guard):
            self.demand(arg, frozenset(), {home}, frequency)
        for number, arg in enumerate(rest):
            is_initial = number < len(loop.slots)
            self.demand(arg, entered, {home if is_initial else loop}, frequency if is_initial else self.turns[loop])

    def demand(self, expr: Expr, under: frozenset[Condition], loops: set[Loop | None], frequency: float) -> None:
        demand = self.demands.get(expr) or self.demands.setdefault(expr, _Demand(under))
        if demand.conditions is not under:
            demand.conditions &= under
        demand.loops |= loops
        demand.uses += 1
        demand.frequency += frequency
        demand.busiest = max(demand.busiest, frequency)

    def choose_names(self) -> None:
        sizes: dict[Expr, int] = {}
        depths: dict[Expr, int] = {}
        for expr in self.order:
            args = expr.args[1:] if expr.op in ("after", "given") else expr.args
            inline = [arg for arg in args if arg not in self.named]
            cost = _price(expr) + sum(
                (READ if arg in self.named else self.costs[arg]) * (_branching(expr, n)[1] if expr.op != "given" else 1)
                for n, arg in enumerate(args)
            )
            self.costs[expr] = TRIP + cost * TURNS if expr.op == "loop" else cost
            sizes[expr] = 1 + len(args) - len(inline) + sum(sizes[arg] for arg in inline)
            depths[expr] = 1 + max((depths[arg] for arg in inline), default=0)
            demand = self.demands[expr]
            turns = self.turns[self.home[expr]]
            saves_room = (demand.uses - 1) * (sizes[expr] - 1) > MAX_REPEATED * (
                1 if demand.frequency > turns / 2 else 2
            )
            if (
                expr.op in ("concat", "loop")
                or expr in self.roots
                or (_can_be_named(expr) and (self.saves_time(expr) or saves_room or depths[expr] > MAX_DEPTH))
            ):
                self.named.add(expr)

    def saves_time(self, expr: Expr) -> bool:
        demand, turns, cost = self.demands[expr], self.turns[self.home[expr]], self.costs[expr]
        runs = min(turns, demand.busiest * 1.2) if demand.conditions else turns
        # The engine compares a binding's new value with its old, item by item, and a chosen list is often the same.
        naming = BINDING + COPY * (expr.op == "select" and expr.type.kind == "list")
        return _can_be_named(expr) and demand.frequency * (cost - READ) - runs * (cost + naming) > turns / 2

    def choose_gates(self) -> None:
        self.gates, self.guards = {}, {}
        entered = {each.value: set(implied(each.args[1], True)) for each in self.order if each.op == "loop"}
        scopes: dict[Loop | None, dict[Expr, list[Condition]]] = defaultdict(dict)
        for expr in self.order:
            if expr in self.named and expr.op != "loop":
                levels, home = set(_ancestry(self.level[expr])), self.home[expr]
                known = set().union(*(entered[loop] for loop in self.enclosing[home] if loop))
                usable = [
                    (test, holds)
                    for test, holds in self.demands[expr].conditions - known
                    if self.position[test] < self.position[expr] and self.level[test] in levels
                ]
                certain = {each for whole in usable for each in implied(*whole) if each != whole}
                scopes[home][expr] = sorted(set(usable) - certain, key=lambda each: (self.position[each[0]], each[1]))
        for parts in scopes.values():
            self.gate(parts, ())

    def gate(self, parts: dict[Expr, list[Condition]], outer: tuple[Test, ...]) -> None:
        """Groups parts by the first condition that each is under, and gates the groups that are worth it."""
        groups: dict[Condition, dict[Expr, list[Condition]]] = defaultdict(dict)
        for expr, under in parts.items():
            self.gates[expr] = outer
            if under:
                groups[under[0]][expr] = under
        for group in groups.values():
            shared = tuple(
                each[0] for each in takewhile(lambda tests: len(set(tests)) == 1, zip(*group.values(), strict=False))
            )
            if sum(self.costs[expr] + BINDING for expr in group) < MIN_GATED:
                continue
            if len(group) == 1 and (expr := next(iter(group))).op != "concat":
                self.guards[expr] = shared
            else:
                self.gate({expr: under[len(shared) :] for expr, under in group.items()}, (*outer, shared))

    def schedule(self, trigger: Var) -> Schedule:
        return _Writer(self, trigger).schedule()


def _branching(expr: Expr, operand: int) -> tuple[Iterable[Condition], float]:
    """The conditions under which an operand is evaluated, and how likely that is."""
    if not operand or expr.op not in ("select", "and", "or", "given"):
        return (), 1
    test = expr.args[0]
    holds = operand == 1 and expr.op != "or"
    if expr.op == "select" and expr.type == CODE and any(arm.constant and arm.value for arm in expr.args[1:]):
        return (), 1  # A check, which nearly always passes.
    if test.op == "truth" and test.args[0].type == CODE:
        return ([(test, True)], SELDOM) if holds else ((), 1)
    return [each for each in implied(test, holds) if not _is_unharmed(each)], 1 if expr.op == "given" else 0.6


def _is_unharmed(condition: Condition) -> bool:
    test, holds = condition
    return not holds and test.op == "truth" and test.args[0].type == CODE


class _Writer:
    def __init__(self, plan: _Scheduler, trigger: Var) -> None:
        self.plan = plan
        self.start = Var("start", RAW)
        self.bindings = [Binding(self.start, ops.watch(ops.read(trigger)))]
        self.arguments: list[Expr] = []
        self.done: dict[Expr, Expr] = {}
        self.ends = {each.value: each for each in plan.order if each.op == "loop"}
        self.records: dict[Loop, Binding] = {}
        self.entries: dict[Loop, Var] = {}
        self.opened: dict[tuple[Var, tuple[Test, ...]], Var] = {}

    def schedule(self) -> Schedule:
        plan, done = self.plan, self.done
        for expr in plan.order:
            if expr.op == "loop":
                self.close(expr)
                continue
            value = self.translated(expr)
            if expr in plan.named and not (value.op == "read" and value.args == (SELF,)):
                scope = self.gated(self.scope(plan.home[expr]), plan.gates[expr])
                if expr in plan.guards:
                    value = ops.select(self.test(plan.guards[expr]), value, ops.number(0), value.type)
                value = _own(self.bind(Var("part", expr.type), scope, value).var)
            done[expr] = value
        terms = sum(each.value.size for each in self.bindings)
        return Schedule(self.bindings, self.arguments, [done[root].value for root in plan.roots], terms)

    def translated(self, expr: Expr) -> Expr:
        if expr.op in ("after", "given"):
            return self.done[expr.args[1]]
        if expr.op == "read" and (loop := self.plan.slots.get(expr.value)):
            place = 0 if expr.value is loop.stamp else loop.slots.index(expr.value) + 1
            return ops.bare(ops.index(_own(self.record(loop).var), place, expr.type))
        if _is_argument(expr):
            self.arguments.append(expr)
            return ops.bare(ops.index(_own(self.start), len(self.arguments), expr.type))
        return ops.rebuild(expr, self.done)

    def test(self, under: Iterable[Condition]) -> Expr:
        return ops.and_(*(self.done[test] if holds else ops.not_(self.done[test]) for test, holds in under))

    def scope(self, loop: Loop | None) -> Var:
        return self.record(loop).var if loop else self.start

    def gated(self, scope: Var, under: tuple[Test, ...]) -> Var:
        for count in range(1, len(under) + 1):
            if (key := (scope, under[:count])) not in self.opened:
                self.opened[key] = self.gate(scope, self.test(under[count - 1]))
            scope = self.opened[key]
        return scope

    def gate(self, scope: Var, test: Expr) -> Var:
        var = Var("gate", INT)
        step = ops.select(test, ops.number(1), ops.number(0))
        return self.bind(var, scope, ops.arithmetic("+", _own(var), step), rests_at_zero=True).var

    def record(self, loop: Loop) -> Binding:
        """Its binding comes before all that the loop works out. `close` gives it a value."""
        if loop not in self.records:
            end = self.ends[loop]
            outer, guard = self.scope(self.plan.home[end]), self.done[end.args[1]]
            self.entries[loop] = outer if guard is ops.TRUE else self.gate(outer, guard)
            self.records[loop] = Binding(Var("record", RAW), ops.NULL)
            self.bindings.append(self.records[loop])
        return self.records[loop]

    def close(self, end: Expr) -> None:
        loop, again = end.value, Var("again", INT)
        record, size = self.record(loop), len(loop.slots)
        values = [self.done[arg] for arg in end.args[2:]]
        stamp = ops.index(_own(record.var), 0, INT)
        self.bind(again, record.var, ops.select(values[size], stamp, _own(again)), rests_at_zero=True)
        following = ops.array([ops.arithmetic("+", _own(again), 1), *values[size + 1 :]])
        first = ops.array([ops.arithmetic("+", ops.make("coalesce", INT, stamp, ops.number(0)), 1), *values[:size]])
        asked = ops.compare("==", node("late", INT, (_own(again),)), stamp)
        record.value = _triggered(self.entries[loop], ops.select(asked, following, first), rests_at_zero=True)

    def bind(self, var: Var, scope: Var, value: Expr, rests_at_zero: bool = False) -> Binding:
        self.bindings.append(Binding(var, _triggered(scope, value, rests_at_zero)))
        return self.bindings[-1]


def _triggered(scope: Var, value: Expr, rests_at_zero: bool = False) -> Expr:
    """The value, made to depend on the scope and on the kernel's handle, whichever of its branches it takes.

    A scope is 0 until it first runs.
    """
    trigger = ops.watch(_own(scope))
    value = _replaced(ops.bare(value), _own(scope), trigger)
    if value.op == "concat":
        first, *rest = value.args
        return node(
            "concat",
            value.type,
            (ops.bare(ops.select(node("both", RAW, (SELF, trigger)), first, ops.EMPTY, RAW)), *rest),
        )
    needs_trigger = rests_at_zero or not _surely(value, lambda part: part is trigger)
    if any(map(_uses_handle, walk.parts([value], [trigger]))):
        if not _surely(value, _uses_handle):
            return node(
                "both", value.type, (SELF, node("both", value.type, (trigger, value)) if needs_trigger else value)
            )
        idle = node("both", INT, (SELF, ops.number(0))) if rests_at_zero else SELF
        return node("select", value.type, (trigger, value, idle)) if needs_trigger else value
    return node("both", value.type, (trigger, value)) if needs_trigger else value


def _replaced(root: Expr, old: Expr, new: Expr) -> Expr:
    if old.value not in root.reads:
        return root
    done = {old: new}
    for expr in walk.parts([root], done):
        done[expr] = ops.rebuild(expr, done)
    return done[root]


def _uses_handle(expr: Expr) -> bool:
    return expr.op in ("read", "slot")


def _surely(expr: Expr, wanted: Callable[[Expr], bool]) -> bool:
    """Whether evaluating the expression always evaluates such a part."""
    if wanted(expr):
        return True
    if expr.op in ("watch", "late"):
        return False
    if expr.op == "select" and all(_surely(arm, wanted) for arm in expr.args[1:]):
        return True
    always = expr.args[:1] if expr.op in ("select", "and", "or", "coalesce") else expr.args
    return any(_surely(arg, wanted) for arg in always)
