"""Branches and loops, and what locals hold where control comes together again.

A local that differs between two ways in becomes a `Merge`. It gets a temporary, and an assignment at the end of each
way, only when something reads it.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import is_not
from typing import NamedTuple

from apl_sprites.compiler.front import sharing
from apl_sprites.compiler.front.context import Context, Env
from apl_sprites.compiler.front.convert import coerce, join, to_expr
from apl_sprites.compiler.front.storage import can_change, housed, local_cell, store
from apl_sprites.compiler.front.values import MISSING, Borrowed, Frame, Place, Value
from apl_sprites.compiler.front.world import Cell
from apl_sprites.compiler.ir import ops, types, walk
from apl_sprites.compiler.ir.effects import Footprints
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Exit, Expr, For, If, Var, While, Yield
from apl_sprites.compiler.ir.types import INT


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
        env[key] = Merge(key[1], [(each.slot, each.env.get(key, MISSING)) for each in arrivals], cx.site, cx.where)
    return Merge("result", [(arrival.slot, arrival.value) for arrival in arrivals], cx.site, cx.where).value(cx)


def _differences(env: Env, other: Env) -> Iterator[tuple[Frame, str]]:
    """This sees every local at every branch, so it takes no step in Python for those that are alike."""
    return itertools.compress(env, map(is_not, env.values(), map(other.get, env, itertools.repeat(MISSING))))


def resolved(cx: Context, value: Value) -> Value:
    return value.value(cx) if isinstance(value, Merge | Carried) else value


def _alike(a: Value, b: Value) -> bool:
    if isinstance(a, Place) and isinstance(b, Place):
        return vars(a) == vars(b) | {"fixed": a.fixed, "name": a.name} and a.fixed is b.fixed
    return a is b or (type(a) is type(b) and isinstance(a, int | float | str) and a == b)


class Merge:
    def __init__(self, name: str, ways: list[tuple[Body, Value]], *key: object) -> None:
        self.name, self.ways, self.key = name, ways, key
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
            return tuple(Merge(self.name, item, *self.key, n).value(cx) for n, item in enumerate(items))
        if (place := self._one_place(cx, ways)) is not None:
            return place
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
            either = Place(Cell(self._what(), temporary=True))
            for slot, value in ways:
                with cx.having(out=slot):
                    sharing.note_store(cx, either, value)
            result = sharing.taken_from(result, sharing.region_of(either))
        if not can_change(cx, result):
            return result
        if any(isinstance(value, Borrowed) for value in values):
            return Borrowed(result)
        if self.name == "result":
            return result
        for slot, _ in ways:
            with cx.having(out=slot, site=(self.key,), where=self.key[1]):
                place = housed(cx, self.name, result)
        return place

    def _one_place(self, cx: Context, ways: list[tuple[Body, Value]]) -> Place | None:
        """Items of one list merge by their indexes, so that the one which is chosen can still be changed."""
        first = ways[0][1]
        if not all(isinstance(each, Place) and each.path and _alike(each.outside, first.outside) for _, each in ways):
            return None
        steps = [(slot, each.path[-1]) for slot, each in ways]
        if any(isinstance(step, str) for _, step in steps) or any(link.displaced for _, v in ways for link in v.links):
            return None
        chosen = first.outside.inside(Merge(self.name, steps, *self.key).value(cx))
        return self._renamed(cx, [(slot, replace(chosen, name=each.name)) for slot, each in ways])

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
        self.used = False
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


@contextmanager
def _carrying(cx: Context, assigned: Iterable[tuple[Frame, str]]) -> Iterator[Callable[[], None]]:
    """Gives a function to call at the end of a turn."""
    assert cx.env is not None
    entry = _slot(cx)
    carried = {}
    frames = {frame for frame, _ in cx.env if frame.shared}
    assigned = [*assigned, *((frame, name) for frame in frames for name in frame.shared if name in frame.names)]
    for position, key in enumerate(sorted({*assigned, *cx.carried}, key=lambda key: (key[1], key[0].depth))):
        cell = local_cell(cx, key[1], cx.where, position)
        carried[key] = cx.env[key] = Carried(cell, entry, cx.env.get(key, MISSING))

    def end_turn() -> None:
        if cx.env is not None:
            compute, assign = _slot(cx), _slot(cx)
            for key, each in carried.items():
                each.close(cx, compute, assign, cx.env.get(key, MISSING))

    with cx.having(loops=(*cx.loops, entry)):
        yield end_turn


def count(
    cx: Context,
    turns: Value,
    assigned: Iterable[tuple[Frame, str]],
    turn: Callable[[Expr], object],
    live: Callable[[], Value] | None = None,
) -> None:
    """A loop of so many turns. `live` gives that number anew, for a list that the loop may change."""
    index = Var("index", INT, temporary=True)
    with _carrying(cx, assigned) as end_turn:
        before = dict(cx.env or {})
        with cx.having(out=[]):
            turn(ops.read(index))
            end_turn()
            body = cx.out
            now = live() if live else None
    cx.env = before
    if isinstance(now, Expr) and _may_change(body, now):
        cx.emit(For(cx.where, index, ops.bare(now), body, live=True))
    else:
        cx.emit(For(cx.where, index, ops.bare(to_expr(cx, turns)), body))


def _may_change(body: Body, value: Expr) -> bool:
    pauses = any(isinstance(statement, Yield) for statement in walk.statements(body))
    return pauses or not value.reads.isdisjoint(Footprints().assigned(body))


def repeat(
    cx: Context, test: Callable[[], bool | Expr], assigned: Iterable[tuple[Frame, str]], turn: Callable[[], object]
) -> None:
    with _carrying(cx, assigned) as end_turn:
        with cx.having(out=[]):
            going = ops.bare(to_expr(cx, test()))
            head = cx.out
        after = dict(cx.env or {})
        with cx.having(out=[]):
            if going is not ops.FALSE:
                turn()
                end_turn()
            body = cx.out
    cx.env = None if going is ops.TRUE else after
    cx.emit(While(cx.where, head, going, body, cx.world.endless(cx.where)))


def choose(cx: Context, cases: list[tuple[Expr, Callable[[], Value]]]) -> Value:
    """The first case whose test holds. The last needs none to."""
    (test, then), *rest = cases
    return branch(cx, test, then, lambda: choose(cx, rest)) if rest else then()
