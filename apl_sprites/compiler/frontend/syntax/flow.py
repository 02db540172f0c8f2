"""Branches, and what locals hold where control comes together again.

A local that differs between two ways in becomes a `Phi`. It gets a temporary, and an assignment at the end of each
way, only when something reads it.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import is_not
from typing import NamedTuple

from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.context import Context, Env
from apl_sprites.compiler.frontend.convert import settle, to_stored
from apl_sprites.compiler.frontend.storage import can_change, housed
from apl_sprites.compiler.frontend.unification import coerce, join
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Exit, Expr, If, Var
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model.facts import Site
from apl_sprites.compiler.model.values import CallFrame, Coroutine, Place, Test, Unplaced, Value, as_test
from apl_sprites.compiler.model.world import MISSING, Cell
from apl_sprites.errors import Where


class Arrival(NamedTuple):
    """One path into a join point. `tail` is the end of that path, where a phi adds its assignment."""

    tail: Body
    env: Env
    value: Value


@dataclass(eq=False)
class JumpTarget:
    """The end of a block, which `break`, `continue` or `return` jumps to."""

    arrivals: list[Arrival] = field(default_factory=list)


def placeholder(cx: Context) -> Body:
    """An empty body at this point of the code, which statements can be added to later."""
    block = Block(cx.where, None, [])
    cx.out.append(block)
    return block.body


def _arrive(cx: Context, value: Value) -> list[Arrival]:
    return [] if cx.env is None else [Arrival(placeholder(cx), cx.env, value)]


def jump(cx: Context, target: JumpTarget, value: Value = None) -> None:
    target.arrivals += _arrive(cx, value)
    cx.emit(Exit(cx.where, target))
    cx.env = None


def block(cx: Context, target: JumpTarget, body: Callable[[], Value]) -> Value:
    """Lower something that `jump` can leave."""
    with cx.into([]):
        fallen = _arrive(cx, body())
        inside = cx.out
    if (
        len(target.arrivals) == 1
        and not fallen
        and inside
        and isinstance(inside[-1], Exit)
        and inside[-1].label is target
    ):
        cx.out += inside[:-1]
    elif target.arrivals:
        cx.emit(Block(cx.where, target, inside))
    else:
        cx.out += inside
    return _merge(cx, target.arrivals + fallen)


def branch(cx: Context, test: Test, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    if not isinstance(test, Expr) or test.constant:
        return then() if (test.value if isinstance(test, Expr) else test) else otherwise()
    before = cx.env or {}
    arrivals, arms = [], []
    for arm in (then, otherwise):
        with cx.into([]):
            cx.env = dict(before)
            arrivals += _arrive(cx, arm())
            arms.append(cx.out)
    cx.emit(If(cx.where, ops.bare(test), *arms))
    return _merge(cx, arrivals)


def when(cx: Context, test: Test, then: Callable[[], object]) -> None:
    def arm() -> None:
        then()

    branch(cx, test, arm, lambda: None)


def both(cx: Context, first: Test, second: Callable[[], Test]) -> Test:
    """`first and second()`. The second is lowered only where the first holds."""
    return as_test(branch(cx, first, second, lambda: False))


def either(cx: Context, first: Test, second: Callable[[], Test]) -> Test:
    """`first or second()`. The second is lowered only where the first fails."""
    return as_test(branch(cx, first, lambda: True, second))


def _merge(cx: Context, arrivals: list[Arrival]) -> Value:
    if len(arrivals) <= 1:
        cx.env = arrivals[0].env if arrivals else None
        return arrivals[0].value if arrivals and arrivals[0].value is not MISSING else None
    cx.env = env = {}
    for arrival in arrivals:
        env.update(arrival.env)
    differing = [key for arrival in arrivals for key in _differences(env, arrival.env)]
    for key in dict.fromkeys(differing):
        ways = [(each.tail, each.env.get(key, MISSING)) for each in arrivals]
        env[key] = Phi(cx.site, cx.where, key[1], ways)
    return Phi(cx.site, cx.where, "result", [(each.tail, each.value) for each in arrivals]).value(cx)


def _differences(env: Env, other: Env) -> Iterator[tuple[CallFrame, str]]:
    """The locals whose values differ. It runs at every branch, so it uses iterators and no Python loop."""
    return itertools.compress(
        env, map(is_not, env.values(), map(other.get, env, itertools.repeat(MISSING)), strict=False)
    )


class Lazy(ABC):
    """A local's value that takes statements to make, so that it is made only when something reads it."""

    known: Value = MISSING

    @abstractmethod
    def value(self, cx: Context) -> Value: ...


def resolved(cx: Context, value: Value) -> Value:
    return value.value(cx) if isinstance(value, Lazy) else value


def _alike(a: Value, b: Value) -> bool:
    if isinstance(a, Place) and isinstance(b, Place):
        return vars(a) == vars(b) | {"fixed": a.fixed, "name": a.name} and a.fixed is b.fixed
    return a is b or (type(a) is type(b) and isinstance(a, int | float | str) and a == b)


class Phi(Lazy):
    """A value that depends on the path by which control came. `ways` has each path's tail and value."""

    def __init__(self, site: Site, where: Where, name: str, ways: list[tuple[Body, Value]]) -> None:
        self.site, self.where, self.name, self.ways = site, where, name, ways

    def value(self, cx: Context) -> Value:
        if self.known is MISSING:
            self.known = self._merged(cx, [(tail, resolved(cx, value)) for tail, value in self.ways])
        return self.known

    def _merged(self, cx: Context, ways: list[tuple[Body, Value]]) -> Value:
        values = [value for _, value in ways if value is not MISSING]
        if not values:
            return MISSING
        if all(_alike(value, values[0]) for value in values) and (
            len(values) == len(ways) or not isinstance(values[0], Expr)
        ):
            return self._renamed(cx, ways) if isinstance(values[0], Place) else values[0]
        rows = [[(tail, item) for item in value] for tail, value in ways if type(value) is tuple]
        if len(rows) == len(ways) and len(set(map(len, rows))) == 1:
            items = map(list, zip(*rows, strict=True))
            return tuple(Phi((*self.site, n), self.where, self.name, item).value(cx) for n, item in enumerate(items))
        if any(isinstance(each, Coroutine) for each in values) and all(
            isinstance(each, Coroutine | None) for each in values
        ):
            return self._one_script(cx, ways)
        return self._copy(cx, ways)

    def _copy(self, cx: Context, ways: list[tuple[Body, Value]]) -> Value:
        exprs = []
        for tail, value in ways:
            with cx.into(tail):
                exprs.append(None if value is MISSING else to_stored(cx, value))
        var = Var(self.name, join(cx, *(expr.type for expr in exprs if expr), what=self._what()), temporary=True)
        for (tail, _), expr in zip(ways, exprs, strict=True):
            held = coerce(cx, expr, var.type) if expr else ops.const(types.zero(var.type), var.type)
            tail.append(Assign(cx.where, var, ops.bare(held)))
        result = ops.read(var)
        if var.type.items:
            either = Place(Cell(self._what(), temporary=True))
            for tail, value in ways:
                with cx.into(tail):
                    sharing.note_store(cx, either, value)
            result = sharing.taken_from(result, sharing.region_of(either))
        if not can_change(cx, result):
            return settle(cx, result)
        if any(isinstance(value, Unplaced) for _, value in ways):
            return Unplaced(result)
        if self.name == "result":
            return result
        for tail, _ in ways:
            with cx.into(tail), cx.at_site(self.site), cx.within("merge"), cx.at(self.where):
                place = housed(cx, self.name, result)
        return place

    def _one_script(self, cx: Context, ways: list[tuple[Body, Value]]) -> Coroutine:
        """Merge generators. A device cannot hold one, so store a number that picks among them when they run."""
        which = Var("which", INT, temporary=True)
        for number, (tail, _) in enumerate(ways):
            tail.append(Assign(cx.where, which, ops.number(number)))

        def with_chosen(use: Callable[[Coroutine], Value]) -> Value:
            def case(number: int, script: Value) -> Value:
                with cx.within(self.where, number):
                    return use(script) if isinstance(script, Coroutine) else None

            tests = [ops.compare("==", ops.read(which), number) for number in range(len(ways))]
            return choose(cx, [(tests[n], partial(case, n, script)) for n, (_, script) in enumerate(ways)])

        return Coroutine(
            lambda on_yield: with_chosen(lambda each: each.run(on_yield)),
            choose=with_chosen,
            loops=len(cx.mode["loops"]),
        )

    def _renamed(self, cx: Context, ways: list[tuple[Body, Value]]) -> Place:
        """Every path gives the same place, under different names. Give it one name for alias analysis."""
        places = [place for _, place in ways if isinstance(place, Place)]
        if all(place.name == places[0].name for place in places):
            return places[0]
        name = Cell(self._what(), temporary=True)
        for tail, place in ways:
            if isinstance(place, Place):
                with cx.into(tail):
                    sharing.note(cx, sharing.Tie(*sharing.regions(place), name))
        return replace(places[0], name=(name, len(places[0].path)))

    def _what(self) -> str:
        return "this" if self.name == "result" else self.name


def choose(cx: Context, cases: list[tuple[Expr, Callable[[], Value]]]) -> Value:
    """Lower a chain of if and elif. The last case is the else, so its test is not used."""
    (test, then), *rest = cases
    return branch(cx, test, then, lambda: choose(cx, rest)) if rest else then()
