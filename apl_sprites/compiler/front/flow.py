"""Branches and loops, and what locals hold where control comes together again.

A local that differs between two ways in becomes a `Merge`. It gets a temporary, and an assignment at the end of each
way, only when something reads it.
"""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from operator import is_not
from typing import NamedTuple

from apl_sprites.compiler.front import sharing
from apl_sprites.compiler.front.context import Context, Env
from apl_sprites.compiler.front.convert import IS_NONE, coerce, join, to_expr
from apl_sprites.compiler.front.pointers import Pointer, Shape, pointable, shapes_in
from apl_sprites.compiler.front.storage import (
    can_change,
    changeable,
    housed,
    local_cell,
    named_cells,
    only_a_copy,
    store,
)
from apl_sprites.compiler.front.values import MISSING, Borrowed, Coroutine, Either, Frame, Place, Value, options_of
from apl_sprites.compiler.front.world import Cell
from apl_sprites.compiler.ir import ops, types, walk
from apl_sprites.compiler.ir.effects import Footprints
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Exit, Expr, For, If, Var, While, Yield
from apl_sprites.compiler.ir.types import INT
from apl_sprites.errors import Where


class Arrival(NamedTuple):
    """`slot` takes the statements that must run on this way in."""

    slot: Body
    env: Env
    value: Value


@dataclass(eq=False)
class Label:
    arrivals: list[Arrival] = field(default_factory=list)


def _slot(cx: Context) -> Body:
    block = Block(cx.where, None, [])
    cx.out.append(block)
    return block.body


def _arrive(cx: Context, value: Value) -> list[Arrival]:
    return [] if cx.env is None else [Arrival(_slot(cx), cx.env, value)]


def jump(cx: Context, label: Label, value: Value = None) -> None:
    label.arrivals += _arrive(cx, value)
    cx.emit(Exit(cx.where, label))
    cx.env = None


def block(cx: Context, label: Label, body: Callable[[], Value]) -> Value:
    """Lower something that `jump` can leave."""
    with cx.having(out=[]):
        fallen = _arrive(cx, body())
        inside = cx.out
    if (
        len(label.arrivals) == 1
        and not fallen
        and inside
        and isinstance(inside[-1], Exit)
        and inside[-1].label is label
    ):
        cx.out += inside[:-1]
    elif label.arrivals:
        cx.emit(Block(cx.where, label, inside))
    else:
        cx.out += inside
    return _merge(cx, label.arrivals + fallen)


def branch(cx: Context, test: bool | Expr, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    if not isinstance(test, Expr) or test.constant:
        return then() if (test.value if isinstance(test, Expr) else test) else otherwise()
    before = cx.env or {}
    arrivals, arms = [], []
    for arm in (then, otherwise):
        with cx.having(out=[]):
            cx.env = dict(before)
            arrivals += _arrive(cx, arm())
            arms.append(cx.out)
    cx.emit(If(cx.where, ops.bare(test), *arms))
    return _merge(cx, arrivals)


def when(cx: Context, test: bool | Expr, then: Callable[[], object]) -> None:
    def arm() -> None:
        then()

    branch(cx, test, arm, lambda: None)


def _merge(cx: Context, arrivals: list[Arrival]) -> Value:
    if len(arrivals) <= 1:
        cx.env = arrivals[0].env if arrivals else None
        return arrivals[0].value if arrivals and arrivals[0].value is not MISSING else None
    cx.env = env = {}
    for arrival in arrivals:
        env.update(arrival.env)
    differing = [key for arrival in arrivals for key in _differences(env, arrival.env)]
    for key in dict.fromkeys(differing):
        ways = [(each.slot, each.env.get(key, MISSING)) for each in arrivals]
        env[key] = merge = Merge(Choice(cx.site, cx.where, key[1]), ways)
        if cx.world.pointers and merge.choice in cx.world.pointers:  # It must follow what happens from here on.
            merge.value(cx)
    return Merge(Choice(cx.site, cx.where, "result"), [(each.slot, each.value) for each in arrivals]).value(cx)


def _differences(env: Env, other: Env) -> Iterator[tuple[Frame, str]]:
    """This sees every local at every branch, so it takes no step in Python for those that are alike."""
    return itertools.compress(env, map(is_not, env.values(), map(other.get, env, itertools.repeat(MISSING))))


def resolved(cx: Context, value: Value) -> Value:
    return value.value(cx) if isinstance(value, Merge | Carried) else value


def _alike(a: Value, b: Value) -> bool:
    if isinstance(a, Place) and isinstance(b, Place):
        return vars(a) == vars(b) | {"fixed": a.fixed, "name": a.name} and a.fixed is b.fixed
    return a is b or (type(a) is type(b) and isinstance(a, int | float | str) and a == b)


class Choice(NamedTuple):
    """It names a merge, the same in every round."""

    site: tuple[Hashable, ...]
    where: Where
    name: str


class Merge:
    def __init__(self, choice: Choice, ways: list[tuple[Body, Value]], *within: int) -> None:
        """`within` is its place in a tuple that is merged item by item."""
        self.choice, self.name, self.ways, self.within = choice, choice.name, ways, within
        self.known: Value = MISSING

    def value(self, cx: Context) -> Value:
        if self.known is MISSING:
            self.known = self._merged(cx, [(slot, resolved(cx, value)) for slot, value in self.ways])
        return self.known

    def _merged(self, cx: Context, ways: list[tuple[Body, Value]]) -> Value:
        values = [value for _, value in ways if value is not MISSING]
        if not values:
            return MISSING
        if all(_alike(value, values[0]) for value in values) and (
            len(values) == len(ways) or not isinstance(values[0], Expr)
        ):
            return self._renamed(cx, ways) if isinstance(values[0], Place) else values[0]
        if len(values) == len(ways) and all(type(value) is tuple and len(value) == len(values[0]) for value in values):
            items = ([(slot, value[n]) for slot, value in ways] for n in range(len(values[0])))
            return tuple(Merge(self.choice, item, *self.within, n).value(cx) for n, item in enumerate(items))
        if any(isinstance(each, Coroutine) for each in values) and all(
            isinstance(each, Coroutine | None) for each in values
        ):
            return self._one_script(cx, ways)
        if cx.world.pointers and self.choice in cx.world.pointers and any(can_change(cx, each) for each in values):
            return self._pointer(cx, ways)
        return self._copy(cx, ways)

    def _in(self, cx: Context, slot: Body, *key: int) -> AbstractContextManager[None]:
        return cx.having(out=slot, site=(self.choice, *self.within, *key), where=self.choice.where)

    def _copy(self, cx: Context, ways: list[tuple[Body, Value]]) -> Value:
        exprs = []
        for slot, value in ways:
            with cx.having(out=slot):
                exprs.append(None if value is MISSING else to_expr(cx, value))
        var = Var(self.name, join(cx, *(expr.type for expr in exprs if expr), what=self._what()), temporary=True)
        for (slot, _), expr in zip(ways, exprs, strict=True):
            held = coerce(cx, expr, var.type) if expr else ops.const(types.zero(var.type), var.type)
            slot.append(Assign(cx.where, var, ops.bare(held)))
        result = ops.read(var)
        if var.type.items:
            either = Place(Cell(self._what(), temporary=True, choice=self.choice))
            for slot, value in ways:
                with cx.having(out=slot):
                    sharing.note_store(cx, either, value)
            result = sharing.taken_from(result, sharing.region_of(either))
        if not can_change(cx, result):
            return result
        if any(isinstance(value, Borrowed) for _, value in ways):
            return Borrowed(result)
        if self.name == "result":
            return result
        for slot, _ in ways:
            with self._in(cx, slot):
                place = housed(cx, self.name, result)
        return place

    def _one_script(self, cx: Context, ways: list[tuple[Body, Value]]) -> Coroutine:
        """Generators cannot be held, so the choice between them is made again when they run."""
        which = Var("which", INT, temporary=True)
        for number, (slot, _) in enumerate(ways):
            slot.append(Assign(cx.where, which, ops.number(number)))

        def with_chosen(use: Callable[[Coroutine], Value]) -> Value:
            def case(number: int, script: Value) -> Value:
                with cx.having(site=(*cx.site, self.choice.where, number)):
                    return use(script) if isinstance(script, Coroutine) else None

            tests = [ops.compare("==", ops.read(which), number) for number in range(len(ways))]
            return choose(cx, [(tests[n], partial(case, n, script)) for n, (_, script) in enumerate(ways)])

        return Coroutine(
            lambda on_yield: with_chosen(lambda each: each.run(on_yield)), choose=with_chosen, loops=len(cx.loops)
        )

    def _pointer(self, cx: Context, ways: list[tuple[Body, Value]]) -> Value:
        values = []
        for number, (slot, value) in enumerate(ways):
            with self._in(cx, slot, number):
                values.append(pointable(cx, self._what(), value))
        pointer = Pointer(self._what(), shapes_in(values))
        for (slot, _), value in zip(ways, values, strict=True):
            with self._in(cx, slot):
                pointer.assign(cx, value)
        return pointer.value(cx, self.choice, *self.within)

    def _renamed(self, cx: Context, ways: list[tuple[Body, Value]]) -> Place:
        """One name for a place that each way has named by itself."""
        places: list[Place] = [place for _, place in ways if place is not MISSING]
        if all(place.name == places[0].name for place in places):
            return places[0]
        name = Cell(self._what(), temporary=True)
        for slot, place in ways:
            if place is not MISSING:
                with cx.having(out=slot):
                    sharing.note(cx, sharing.Tie(*sharing.regions(place), name))
        return replace(places[0], name=(name, len(places[0].path)))

    def _what(self) -> str:
        return "this" if self.name == "result" else self.name


class Carried:
    """A local that a loop assigns, as it is at the start of each turn and after the last."""

    def __init__(self, cell: Cell, entry: Body, first: Value) -> None:
        self.cell, self.entry, self.first = cell, entry, first
        self.repeat: tuple[Body, Body, Value] | None = None
        self.used = self.borrowed = False
        self.known: Value = MISSING

    def value(self, cx: Context) -> Value:
        if not self.used:
            self.used = True
            first = resolved(cx, self.first)
            self.borrowed = isinstance(first, Borrowed)
            with cx.having(out=self.entry):
                if first is not MISSING:
                    store(cx, self.cell, None, first)
                if self.cell.type.items:
                    sharing.note_store(cx, Place(self.cell), first)
            self._close(cx)
            if first is MISSING and self.cell.varies:
                self.entry.append(Assign(cx.where, self.cell, ops.const(types.zero(self.cell.type), self.cell.type)))
        if not self.cell.varies:
            return MISSING
        held = sharing.taken_from(ops.read(self.cell), sharing.Region(self.cell))
        if can_change(cx, held):
            self.known = Borrowed(held) if self.borrowed else Place(self.cell, fixed=held)
            return self.known
        return held

    def close(self, cx: Context, compute: Body, assign: Body, last: Value) -> None:
        self.repeat = compute, assign, last
        if self.used:
            self._close(cx)

    def _close(self, cx: Context) -> None:
        """Every next value is computed before any is assigned, as in `a, b = b, a + b`."""
        if self.repeat:
            (compute, assign, last), self.repeat = self.repeat, None
            last = resolved(cx, last)
            if last is not MISSING and not (isinstance(last, Place) and last.cell is self.cell and not last.path):
                with cx.having(out=compute):
                    last = cx.capture(to_expr(cx, last), self.cell.name)
                    if last.type.items:
                        last = sharing.taken_from(last, sharing.held_apart(cx, last, self.cell.name))
                with cx.having(out=assign):
                    store(cx, self.cell, None, last)
                    if self.cell.type.items:
                        sharing.note_store(cx, Place(self.cell), last)


class Pointing:
    """The same, for a local that must stand for a place and not for a copy."""

    def __init__(self, cx: Context, cell: Cell, entry: Body, first: Value) -> None:
        self.cell = cell
        self.shapes: list[Shape | None] = cx.world.remember(("shapes", cell), list)
        with cx.having(out=entry, site=(*cx.site, cell)):
            first = pointable(cx, cell.name, resolved(cx, first))
            self._learn(first)
            self.lasting = named_cells(cx) | {option.cell for option in options_of(first) if option}
            """Locals from before the loop. One that is made in it would be overwritten by the next turn."""
            self.pointer = Pointer(cell.name, list(self.shapes))
            self.pointer.assign(cx, first)

    def _learn(self, value: Value) -> bool:
        new = [shape for shape in shapes_in([value]) if shape not in self.shapes]
        self.shapes += new
        return bool(new)

    def close(self, cx: Context, compute: Body, _: Body, last: Value) -> None:
        with cx.having(out=compute, site=(*cx.site, self.cell, "last")):
            last = pointable(cx, self.cell.name, resolved(cx, last))
            for place in options_of(last):
                if place and place.cell.temporary and place.cell not in self.lasting:
                    raise only_a_copy(cx, place)
            cx.world.changed |= self._learn(last)
            self.pointer.assign(cx, last)


class _Loop:
    """Carries the locals that a loop assigns from each turn to the next, and out of it."""

    def __init__(self, cx: Context, assigned: Iterable[tuple[Frame, str]]) -> None:
        assert cx.env is not None
        self.entry = _slot(cx)
        self.carried: dict[tuple[Frame, str], Carried | Pointing] = {}
        frames = {frame for frame, _ in cx.env if frame.shared}
        assigned = [*assigned, *((frame, name) for frame in frames for name in frame.shared if name in frame.names)]
        for position, key in enumerate(sorted({*assigned, *cx.carried}, key=lambda key: (key[1], key[0].depth))):
            cell, first = local_cell(cx, key[1], cx.where, position), cx.env.get(key, MISSING)
            cell.choice = cell
            is_pointer = cell in cx.world.pointers
            self.carried[key] = (
                Pointing(cx, cell, self.entry, first) if is_pointer else Carried(cell, self.entry, first)
            )
        cx.env.update(self.carried)

    def read_pointers(self, cx: Context, moment: str) -> None:
        for key, each in self.carried.items():
            if isinstance(each, Pointing) and cx.env is not None:
                cx.env[key] = each.pointer.value(cx, each.cell, moment)

    def end_turn(self, cx: Context) -> None:
        if cx.env is not None:
            compute, assign = _slot(cx), _slot(cx)
            for key, each in self.carried.items():
                each.close(cx, compute, assign, cx.env.get(key, MISSING))


def count(
    cx: Context,
    turns: Value,
    assigned: Iterable[tuple[Frame, str]],
    turn: Callable[[Expr], object],
    live: Callable[[], Value] | None = None,
) -> None:
    """A loop of so many turns. `live` gives that number anew, for a list that the loop may change."""
    index, loop = Var("index", INT, temporary=True), _Loop(cx, assigned)
    before = dict(cx.env or {})
    with cx.having(out=[], loops=(*cx.loops, loop)):
        loop.read_pointers(cx, "turn")
        turn(cx.temporary(ops.read(index), "index"))  # The loop's own index ends with it, and `break` may keep this.
        loop.end_turn(cx)
        body = cx.out
        now = live() if live else None
    cx.env = before
    if isinstance(now, Expr) and _may_change(body, now):
        cx.emit(For(cx.where, index, ops.bare(now), body, live=True))
    else:
        cx.emit(For(cx.where, index, ops.bare(to_expr(cx, turns)), body))
    loop.read_pointers(cx, "end")


def _may_change(body: Body, value: Expr) -> bool:
    pauses = any(isinstance(statement, Yield) for statement in walk.statements(body))
    return pauses or not value.reads.isdisjoint(Footprints().assigned(body))


def repeat(
    cx: Context, test: Callable[[], bool | Expr], assigned: Iterable[tuple[Frame, str]], turn: Callable[[], object]
) -> None:
    loop = _Loop(cx, assigned)
    with cx.having(out=[], loops=(*cx.loops, loop)):
        loop.read_pointers(cx, "turn")
        going = ops.bare(to_expr(cx, test()))
        head, after, cx.out = cx.out, dict(cx.env or {}), []
        if going is not ops.FALSE:
            turn()
            loop.end_turn(cx)
        body = cx.out
    cx.env = None if going is ops.TRUE else after
    cx.emit(While(cx.where, head, going, body, cx.world.endless(cx.where)))


def choose(cx: Context, cases: list[tuple[Expr, Callable[[], Value]]]) -> Value:
    """The first case whose test holds. The last needs none to."""
    (test, then), *rest = cases
    return branch(cx, test, then, lambda: choose(cx, rest)) if rest else then()


def changing(cx: Context, value: Value, change: Callable[[Place], Value]) -> Value:
    """Lower a change to a list or an object, once for each place that it may be in."""
    if not isinstance(value, Either):
        return change(changeable(cx, value))

    def case(number: int, option: Place | None) -> Value:
        if option is None:
            cx.raise_fault(*IS_NONE)
            return MISSING
        with cx.having(site=(*cx.site, cx.where, number)):
            return change(changeable(cx, option))

    cases = [(ops.compare("==", value.which, n), partial(case, n, each)) for n, each in enumerate(value.options)]
    result = choose(cx, list(cases))
    return None if result is MISSING else result
