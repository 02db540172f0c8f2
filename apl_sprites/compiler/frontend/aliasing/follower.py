"""Carry an `AliasState` through one procedure."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any

from apl_sprites.compiler.frontend.aliasing.sharing import (
    AT_END,
    Change,
    Compare,
    CopyShows,
    Cut,
    Note,
    Overwrite,
    Region,
    Reorder,
    Tie,
    Use,
)
from apl_sprites.compiler.frontend.aliasing.spans import END, ONE, WHOLE, Span, Spot, Step, Sum, Unknown, just
from apl_sprites.compiler.frontend.aliasing.state import AliasPair, AliasState, OriginSet
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Call, Exit, Expr, For, If, Statement, Var, While, Yield
from apl_sprites.compiler.ir.types import CONTAINER_PARTS
from apl_sprites.compiler.model.world import Cell, World
from apl_sprites.errors import Where

MAX_TURNS_AFTER_ERROR = 3
"""After an error, types may not bound how deep a loop reaches. The build cannot succeed then, so a guess will do."""
MAX_INDEX = 60
"""An index of more terms than this is just an unknown."""


def _regions(note: Note) -> list[Region]:
    others = [source for _, source in note.parts] if isinstance(note, Overwrite) else []
    others += [note.other] if isinstance(note, Compare) else []
    return [note.region, *others, *([Region(note.name)] if isinstance(note, Tie) else [])]


def _anywhere(region: Region) -> Spot:
    return Spot(region.cell, tuple(step if isinstance(step, str) else WHOLE for step in region.steps))


def _taken(notes: list[Note]) -> set[Cell]:
    """The fields out of which a procedure may move something, to where it is changed."""
    homes = {note.name: note.home.cell for note in notes if isinstance(note, Tie)}
    stores = [note for note in notes if isinstance(note, Overwrite) and note.parts]
    if not any(note.home.cell.mutated and not note.home.cell.temporary for note in stores):
        return set()
    return {homes.get(source.cell, source.cell) for note in stores for _, source in note.parts}


def _origins(region: Region, deep: bool = False) -> OriginSet:
    """The origins of the values in a region. A dict's or a set's inner lists count as the dict or the set."""
    held = [region.cell.type]
    for step in region.steps[region.cell.has_owner :]:
        if not isinstance(step, str):
            held = [item for each in held for item in each.items]
        elif step not in CONTAINER_PARTS or step is not region.steps[-1]:
            held = [each.items[each.names.index(step)] for each in held if step in each.names]
    for each in held if deep else ():
        is_container = not set(each.names).isdisjoint(CONTAINER_PARTS)
        held += [item for part in each.items for item in part.items] if is_container else each.items
    return frozenset(each.origin for each in held if each.kind != "reference")


class Follower:
    def __init__(self, world: World, key: Hashable, shared: dict[AliasPair, Where]) -> None:
        self.round, self.key, self.shared = world.round, key, shared
        self.procedure = world.round.procedures[key]
        self.arrivals: dict[object, list[AliasState]] = defaultdict(list)
        self.positions: dict[Statement, int] = {}
        self.position = 0
        self.first: dict[Cell, int] = {}
        self.last: dict[Cell, int] = {}
        """The position after which each local no longer matters."""
        self.names: dict[Cell, Tie] = {}
        self.indexes: set[Var] = set()
        """The variables from which indexes are computed."""
        self.sources: dict[Var, set[Var]] = defaultdict(set)
        self._survey(self.procedure.body)
        found = set(self.indexes)
        while found := {source for var in found for source in self.sources[var]} - self.indexes:
            self.indexes |= found

    def _survey(self, body: Body) -> None:
        for statement in body:
            start = self.positions[statement] = len(self.positions) + 1
            if isinstance(statement, Assign):
                self.sources[statement.var] |= statement.value.reads
            elif isinstance(statement, For):
                self.sources[statement.index] |= statement.count.reads
            elif isinstance(statement, Block) and isinstance(note := statement.label, Note):
                self.names |= {note.name: note} if isinstance(note, Tie) else {}
                for cell, steps in _regions(note):
                    self.first.setdefault(cell, start)
                    self.last[cell] = start
                    bounds = [bound for step in steps for bound in (step if isinstance(step, Cut) else [step])]
                    self.indexes.update(*(bound.reads for bound in bounds if isinstance(bound, Expr)))
            for inner in walk.bodies(statement):
                self._survey(inner)
            if isinstance(statement, For | While):
                around = [cell for cell, last in self.last.items() if self.first[cell] < start < last]
                self.last |= dict.fromkeys(around, len(self.positions) + 1)

    def check(self) -> None:
        if state := self.body(self.procedure.body, AliasState(dict(self.shared))):
            self._leave_fields(state)

    def body(self, body: Body, state: AliasState | None) -> AliasState | None:
        for statement in body:
            state = state and self.statement(statement, state)
        return state

    def statement(self, statement: Statement, state: AliasState) -> AliasState | None:
        position = self.position = self.positions[statement]
        match statement:
            case Assign(var=var, value=value, owner=owner) if var in self.indexes:
                is_plain = not owner and not var.type.items and value.size <= MAX_INDEX
                state.values[var] = self.sum(value, state) if is_plain else just(Unknown(var, position))
            case Block(label=Note() as note):
                self.note(note, state, statement.where)
                state.keep(lambda cell: not cell.temporary or self.last.get(cell, 0) > position)
            case Block(label=label, body=inner) if inner:
                return self.joined([self.body(inner, state), *self.arrivals.pop(label, [])], position)
            case Exit(label=label):
                self.arrivals[label].append(state)
                return None
            case If():
                arms = [self.body(statement.then, state.copy()), self.body(statement.otherwise, state)]
                return self.joined(arms, position)
            case For() | While():
                return self.loop(statement, state)
            case Yield() | Call():
                self.interrupted(statement, state)
        return state

    def joined(self, ways: list[AliasState | None], position: int) -> AliasState | None:
        states = [state for state in ways if state]
        for other in states[1:]:
            states[0].include(other)
            for var, _ in states[0].values.items() ^ other.values.items():
                states[0].values[var] = just(Unknown((var, "joined"), position))
        return states[0] if states else None

    def loop(self, loop: For | While, entry: AliasState) -> AliasState | None:
        position, head = self.positions[loop], entry.copy()
        inside = list(walk.statements([loop]))
        assigned = {each.var for each in inside if isinstance(each, Assign)}
        if any(isinstance(each, Yield | Call) for each in inside):
            assigned |= {var for var in self.indexes if not var.temporary}
        counters = {var: Unknown(var, position) for var in assigned & self.indexes}
        head.values |= {var: just(counter) for var, counter in counters.items()}
        turn = Unknown("turn", position)
        if isinstance(loop, For):
            head.values[loop.index] = just(turn)
        for _ in range(MAX_TURNS_AFTER_ERROR) if self.round.errors else itertools.count():
            size = head.size
            tested = self.body(loop.head if isinstance(loop, While) else [], head.copy())
            ended = self.body(loop.body, tested and tested.copy())
            if ended:
                moved = {each: ended.values[var].plus(just(each), -1) for var, each in counters.items()}
                strides = {turn: 1.0} | {each: step.constant for each, step in moved.items() if not step.terms}
                again = ended.copy()
                again.move(partial(Spot.with_spans, change=partial(Span.next_turn, strides=strides, loop=position)))
                head.include(again)
            if head.size == size:
                break
        if isinstance(loop, While):
            return None if loop.test is ops.TRUE else tested
        if ended and not loop.live and loop.count.size <= MAX_INDEX:
            count = self.sum(loop.count, entry)
            ended.move(lambda spot: spot.with_spans(lambda span: _after_last_turn(span, turn, count)))
        return self.joined([entry, ended], position)

    def note(self, note: Note, state: AliasState, where: Where) -> None:
        spot = self.spot(note.region, state)
        match note:
            case Use() if (changed := state.staleness(spot.cell)) is not None:
                raise CopyShows(where, changed)
            case Tie(name=name):
                state.tie(name, spot, where)
            case Compare(other=other) if state.may_be_copies(spot, self.spot(other, state)):
                raise CopyShows(where, _origins(note.home))
            case Change():
                state.change(spot, _origins(note.home))
            case Reorder():
                self._write_through_copy(note, state)
                state.reorder(spot, where)
            case Overwrite(parts=parts):
                changed = state.staleness(*(source.cell for _, source in parts))
                if changed is not None and not note.home.cell.temporary:
                    raise CopyShows(where, changed)
                self._write_through_copy(note, state)
                sources = [(self.steps(at, state), self.spot(source, state)) for at, source in parts]
                state.store(spot, sources, where, splices=bool(spot.steps) and isinstance(note.region.steps[-1], Cut))
                if note.is_deep:
                    state.part_from_others(spot.cell)

    def _write_through_copy(self, note: Note, state: AliasState) -> None:
        """Handle a write through a name that has its own copy, which also displaces the names for its old place."""
        if Spot(note.region.cell) in state.ties.get(note.region.cell, ()):
            written = _anywhere(note.home).inside((WHOLE,) if isinstance(note, Reorder) else ())
            homes = {name: self.names[name].home for name in state.ties}
            state.stale |= {name: _origins(home) for name, home in homes.items() if written.may_hold(_anywhere(home))}

    def interrupted(self, statement: Yield | Call, state: AliasState) -> None:
        """Apply what other procedures may do at a call or a yield."""
        position = self.positions[statement]
        state.values |= {var: just(Unknown(var, position)) for var in self.indexes if not var.temporary}
        if not (state.pairs or state.ties or self.shared):
            return
        if isinstance(statement, Call):
            called = walk.reachable(statement.procedure)
            keys = [key for key, each in self.round.procedures.items() if each in called]
        else:
            keys = [key for key in self.round.procedures if key != self.key or self.procedure.pool]
            self._leave_fields(state)
            state.pairs = self.shared | state.pairs
        for key in keys:
            taken = _taken(self.round.notes.get(key, []))
            for note in self._notes_of([key]):
                written = _anywhere(note.home).inside((WHOLE,) if isinstance(note, Reorder) else ())
                if key == self.key and written.cell.pool:  # Each of the other sprites has its own.
                    continue
                if isinstance(note, Change):
                    state.change(written, _origins(note.home))
                elif isinstance(note, Reorder | Overwrite) and note.home.steps[-1:] != (AT_END,):
                    self._overwritten(note, written, state, statement.where, may_move=written.cell in taken)

    def _overwritten(self, note: Note, written: Spot, state: AliasState, where: Where, may_move: bool) -> None:
        """With `may_move`, the other code may have put what was there where it can change."""
        for name, spots in state.ties.items():
            if any(map(written.may_hold, spots)) and (may_move or written.cell.mutated):
                state.stale[name] = _origins(self.names[name].home)
        if may_move:
            copies = [b.cell for a, b in state.both_ways() if b.cell.temporary and written.may_hold(a)]
            state.stale |= dict.fromkeys(copies, _origins(note.home, deep=True))
        state.store(written, [], where, surely=False)

    def _leave_fields(self, state: AliasState) -> None:
        """Record the pairs of fields that still hold one object, for the analysis of every other procedure."""
        for (a, b), where in state.pairs.items():
            if not a.cell.temporary and not b.cell.temporary:
                self.shared.setdefault((a.with_spans(lambda _: WHOLE), b.with_spans(lambda _: WHOLE)), where)

    def _notes_of(self, keys: Iterable[Hashable]) -> list[Note]:
        return [note for key in keys for note in self.round.notes.get(key, ()) if not note.home.cell.temporary]

    def spot(self, region: Region, state: AliasState) -> Spot:
        return Spot(region.cell, self.steps(region.steps, state))

    def steps(self, steps: tuple[Any, ...], state: AliasState) -> tuple[Step, ...]:
        def bound(value: int | Expr) -> Sum:
            found = self.sum(value, state) if isinstance(value, Expr) else Sum(value)
            return found.plus(just(END)) if found.constant < 0 and not found.terms else found

        def span(step: Any) -> Span:
            if step == AT_END:
                return Span(just(END), just(END))
            if isinstance(step, Cut):
                start, stop = (bound(each) if isinstance(each, Expr) else None for each in step)
                return Span(start, stop)
            return Span(start := bound(step), start.plus(ONE))

        return tuple(step if isinstance(step, str) else span(step) for step in steps)

    def sum(self, expr: Expr, state: AliasState) -> Sum:
        expr = ops.bare(expr)
        expr = self.round.signed.get(expr, expr)
        if expr.constant and isinstance(expr.value, int | float):
            return Sum(expr.value)
        if expr.size > MAX_INDEX:
            return just(Unknown((expr, self.position), len(self.positions)))
        args = [self.sum(arg, state) for arg in expr.args]
        match expr.op, args:
            case "read", _:
                now = state.values.get(expr.value, just(Unknown(expr.value, 0)))
                if not args:
                    return now
                args.append(now)
            case "+" | "-", [a, b]:
                return a.plus(b, 1 if expr.op == "+" else -1)
            case "neg", [a]:
                return Sum().plus(a, -1)
            case "*", [a, b] if not a.terms or not b.terms:
                return Sum().plus(a, b.constant) if a.terms else Sum().plus(b, a.constant)
        since = max((unknown.since for arg in args for unknown, _ in arg.terms), default=0)
        return just(Unknown((expr.op, expr.value, *args), since))


def _after_last_turn(span: Span, turn: Unknown, count: Sum) -> Span:
    if turn not in span.unknowns:
        return span
    span = span.where(turn, count.plus(ONE, -1))
    for unknown, _ in count.terms:
        match unknown.what:
            case ("call", "Math.max", Sum() as turns, Sum(0, terms)) if not terms:  # A turn was taken, so it is not 0.
                span = span.where(unknown, turns)
    return span
