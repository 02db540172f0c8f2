"""Coroutine lowering: turn a procedure with `yield` into a state machine.

The body is cut at each yield into segments that end in jumps. A segment that one jump reaches, or a short one, is
put in that jump's place. The others follow in an order in which nearly every jump goes forward.

Afterward there is no Yield, and the temporaries that outlived one are fields. The whole is a Try, whose rescue leaves
the script idle.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.liveness import exposed
from apl_sprites.compiler.ir.nodes import (
    SELF,
    Assign,
    Block,
    Body,
    CoroutineState,
    Exit,
    Expr,
    For,
    If,
    Program,
    Statement,
    Try,
    Var,
    While,
    Yield,
)
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.passes.loop_lowering import as_while
from apl_sprites.errors import Where

SHORT = 24
"""A segment of so few statements is copied to every jump that reaches it."""
MAX_DEPTH = 40


@dataclass(eq=False)
class Segment:
    """An Exit whose label is a segment is a jump to it."""

    body: Body = field(default_factory=list)


def lower_scripts(program: Program, endless: Callable[[Where], int]) -> None:
    footprints = Footprints()
    scripts = {each: each.coroutine for each in walk.reachable(program.boot, program.tick) if each.coroutine}
    # These may stop or restart themselves.
    interrupted = {each for each, coroutine in scripts.items() if coroutine.wake in footprints.assigned(each.body)}
    for script, coroutine in scripts.items():
        prologue, body = script.body[: coroutine.prologue], script.body[coroutine.prologue :]
        given = {statement.var for statement in prologue if isinstance(statement, Assign)}
        script.body = prologue + _Cutter(coroutine, endless, script in interrupted).build(body, given)


class _Cutter:
    def __init__(self, coroutine: CoroutineState, endless: Callable[[Where], int], interrupted: bool) -> None:
        self.coroutine, self.endless, self.interrupted = coroutine, endless, interrupted
        self.where = coroutine.where
        self.owner = SELF if coroutine.wake.pool else None
        self.done = object()
        self.resumed: list[Segment] = []

    def build(self, body: Body, given: set[Var]) -> Body:
        self.resumed.append(first := Segment())
        first.body = self.cut(body, Segment(self.suspend(self.where, {self.coroutine.wake: ops.number(0)})), {})
        entries = [Segment([Exit(self.where, segment)]) for segment in self.resumed]
        joins = _inline(entries)
        self.keep_locals([*entries, *joins], given)
        *ending, _ = self.suspend(self.where, {self.coroutine.wake: ops.number(0)})
        return [Try(self.where, self.assemble(entries, joins), ending)]

    def suspend(self, where: Where, values: dict[Var, Expr]) -> Body:
        stores: Body = [Assign(where, var, value, self.owner) for var, value in values.items()]
        if self.interrupted:
            undisturbed = ops.compare("==", ops.read(self.coroutine.wake, self.owner), ops.read(self.coroutine.clock))
            stores = [If(where, undisturbed, stores)]
        return [*stores, Exit(where, self.done)]

    def cut(self, body: Body, after: Segment, targets: dict[object, Segment]) -> Body:
        def retarget(statement: Statement) -> Body:
            if isinstance(statement, Exit) and statement.label in targets:
                return [Exit(statement.where, targets[statement.label])]
            return [statement]

        result: Body = []
        into = result
        for statement in body:
            if any(isinstance(inner, Yield) for inner in walk.statements([statement])):
                rest = Segment()
                into += self.cut_statement(statement, rest, targets)
                into = rest.body
            else:
                into += walk.transform([statement], retarget)
        into.append(Exit(self.where, after))
        return result

    def cut_statement(self, statement: Statement, rest: Segment, targets: dict[object, Segment]) -> Body:
        where, coroutine = statement.where, self.coroutine
        match statement:
            case Yield(ticks=ticks):
                self.resumed.append(rest)
                wake = ops.arithmetic("+", ops.read(coroutine.clock), ticks)
                return self.suspend(where, {coroutine.place: ops.number(len(self.resumed) - 1), coroutine.wake: wake})
            case If():
                return [walk.with_bodies(statement, lambda arm: self.cut(arm, rest, targets))]
            case Block(label=label):
                return self.cut(statement.body, rest, targets | {label: rest})
            case For():
                return self.cut(as_while(statement, 0), rest, targets)
            case _:
                assert isinstance(statement, While)
                head = Segment()
                leave: Body = (
                    [] if statement.test is ops.TRUE else [If(where, ops.not_(statement.test), [Exit(where, rest)])]
                )
                head.body = self.cut(statement.head + leave + statement.body, head, targets)
                return [Exit(where, head)]

    def keep_locals(self, segments: list[Segment], given: set[Var]) -> None:
        """Temporaries that outlive a yield become fields."""
        kept: dict[Var, Var] = {}
        for segment in segments:
            for var in exposed(segment.body) - given:
                kept.setdefault(var, Var(var.name, var.type, self.coroutine.wake.pool))

        def as_field(expr: Expr) -> Expr:
            return ops.read(kept[expr.value], self.owner) if expr.op == "read" and expr.value in kept else expr

        rewrite = walk.rewriter(as_field)

        def change(statement: Statement) -> Body:
            statement = walk.with_expressions(statement, rewrite)
            if isinstance(statement, Assign) and statement.var in kept:
                return [Assign(statement.where, kept[statement.var], statement.value, self.owner)]
            return [statement]

        for segment in segments:
            segment.body = walk.transform(segment.body, change)

    def assemble(self, entries: list[Segment], joins: list[Segment]) -> Body:
        where = self.where
        goto = Var("goto", INT, temporary=True)
        numbers = {segment: number for number, segment in enumerate(joins, 1)}

        def closed(segment: Segment) -> Body:
            end = object()

            def jump(statement: Statement) -> Body:
                label = statement.label if isinstance(statement, Exit) else None
                if label is self.done or isinstance(label, Segment):
                    target = numbers[label] if isinstance(label, Segment) else 0
                    return [Assign(where, goto, ops.number(target)), Exit(where, end)]
                return [statement]

            return [Block(where, end, walk.transform(segment.body, jump))]

        def dispatch(low: int, high: int) -> Body:
            if high - low == 1:
                return closed(entries[low])
            middle = (low + high) // 2
            early = ops.compare("<", ops.read(self.coroutine.place, self.owner), middle)
            return [If(where, early, dispatch(low, middle), dispatch(middle, high))]

        def in_turn(order: list[Segment]) -> Body:
            return [If(where, ops.compare("==", ops.read(goto), numbers[join]), closed(join)) for join in order]

        try:
            last_first = TopologicalSorter({join: _jumps(join.body) for join in joins}).static_order()
            following = in_turn(list(last_first)[::-1])
        except CycleError:
            following = [While(where, [], ops.truth(ops.read(goto)), in_turn(joins[::-1]), self.endless(where))]
        return dispatch(0, len(entries)) + following


def _count_jumps(entries: list[Segment]) -> Counter[Segment]:
    """How many jumps lead to each segment. It also drops the statements that follow a jump."""
    reached = Counter[Segment]()
    queue = list(entries)
    for segment in queue:
        segment.body = _reached_part(segment.body)
        for target in _jumps(segment.body):
            if not reached[target]:
                queue.append(target)
            reached[target] += 1
    return reached


def _inline(entries: list[Segment]) -> list[Segment]:
    """Put segments in place of the jumps to them, and give those that are left. A chain may be thousands long."""
    reached = _count_jumps(entries)
    joins: dict[Segment, None] = {}
    begun: set[Segment] = set()
    depths: dict[Segment, int] = {}
    """For each finished segment, how deeply others have been inlined in it."""

    def follow(statement: Statement) -> Body:
        target = statement.label if isinstance(statement, Exit) else None
        return target.body if isinstance(target, Segment) and target not in joins else [statement]

    def stays_apart(target: Segment) -> bool:
        loops_back = target not in depths
        return loops_back or depths[target] > MAX_DEPTH or (reached[target] > 1 and _length(target.body) > SHORT)

    stack = [(entry, _jumps(entry.body)) for entry in reversed(entries)]
    while stack:
        segment, targets = stack[-1]
        if not targets:
            stack.pop()
            depths[segment] = 1 + max((depths[each] for each in _jumps(segment.body) if each not in joins), default=0)
            segment.body = walk.transform(segment.body, follow)
        elif targets[-1] not in begun:
            begun.add(targets[-1])
            stack.append((targets[-1], _jumps(targets[-1].body)[::-1]))
        elif (target := targets.pop()) not in joins and stays_apart(target):
            joins[target] = None
    return list(joins)


def _jumps(body: Body) -> list[Segment]:
    return [s.label for s in walk.statements(body) if isinstance(s, Exit) and isinstance(s.label, Segment)]


def _length(body: Body) -> int:
    return sum(not isinstance(statement, Block) for statement in walk.statements(body))


def _reached_part(body: Body) -> Body:
    ends = [position for position, statement in enumerate(body) if isinstance(statement, Exit)]
    return body[: ends[0] + 1] if ends else body
