"""Indexes as sums of unknowns, so that `rows[i]` can be told from `rows[i + 1]`."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from apl_sprites.compiler.model.world import Cell


class Unknown(NamedTuple):
    what: Hashable
    since: int
    """The position of the last statement on which its value depends."""


class Sum(NamedTuple):
    constant: float = 0
    terms: frozenset[tuple[Unknown, float]] = frozenset()

    def plus(self, other: Sum, times: float = 1) -> Sum:
        terms = dict(self.terms)
        for unknown, factor in other.terms:
            terms[unknown] = terms.get(unknown, 0) + factor * times
        return Sum(self.constant + other.constant * times, frozenset(term for term in terms.items() if term[1]))

    def factor(self, unknown: Unknown) -> float:
        return dict(self.terms).get(unknown, 0)

    def where(self, unknown: Unknown, value: Sum) -> Sum:
        return self.plus(value.plus(just(unknown), -1), self.factor(unknown))


def just(unknown: Unknown) -> Sum:
    return Sum(0, frozenset([(unknown, 1)]))


END = Unknown("the length of the list", -1)
ONE = Sum(1)


class Span(NamedTuple):
    """Some of the items from `start` up to `stop`, where None is no bound."""

    start: Sum | None = None
    stop: Sum | None = None
    aged: bool = False
    """It dates from an earlier turn of a loop."""

    @property
    def is_one(self) -> bool:
        return self.start is not None and self.start.plus(ONE) == self.stop

    @property
    def unknowns(self) -> set[Unknown]:
        return {unknown for bound in self[:2] if isinstance(bound, Sum) for unknown, _ in bound.terms}

    def where(self, unknown: Unknown, value: Sum) -> Span:
        return Span(self.start and self.start.where(unknown, value), self.stop and self.stop.where(unknown, value))

    def next_turn(self, strides: dict[Unknown, float], loop: int) -> Span:
        """Restate this for the next turn of a loop. `strides` say how the loop's counters move."""
        inside = {unknown for unknown in self.unknowns if unknown.since >= loop}
        if not inside:
            return self
        if len(inside) > 1 or (counter := inside.pop()) not in strides:
            return WHOLE
        if not self.aged:
            return self.where(counter, just(counter).plus(Sum(strides[counter]), -1))._replace(aged=True)
        start, stop = (bound and bound.factor(counter) * strides[counter] for bound in (self.start, self.stop))
        return Span(None if (start or 0) > 0 else self.start, None if (stop or 0) < 0 else self.stop, True)


WHOLE = Span()
Step = str | Span


class Spot(NamedTuple):
    """A region, with its indexes worked out."""

    cell: Cell
    steps: tuple[Step, ...] = ()

    def inside(self, steps: tuple[Step, ...]) -> Spot:
        return Spot(self.cell, self.steps + steps)

    def meets(self, other: Spot) -> bool:
        """Whether the two may be the same, or one may be inside the other."""
        return self.cell is other.cell and not any(map(_apart, self.steps, other.steps, strict=False))

    def may_hold(self, other: Spot) -> bool:
        return len(self.steps) <= len(other.steps) and self.meets(other)

    def holds(self, other: Spot) -> bool:
        fits = self.cell is other.cell and len(self.steps) <= len(other.steps)
        return fits and all(map(_covers, self.steps, other.steps, strict=False))

    @property
    def is_one(self) -> bool:
        return all(isinstance(step, str) or step.is_one for step in self.steps)

    def with_spans(self, change: Callable[[Span], Span]) -> Spot:
        return Spot(self.cell, tuple(step if isinstance(step, str) else change(step) for step in self.steps))


def _at_most(a: Sum | None, b: Sum | None) -> bool:
    return a is not None and b is not None and a.terms == b.terms and a.constant <= b.constant


def _apart(a: Step, b: Step) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return a != b
    return _at_most(a.stop, b.start) or _at_most(b.stop, a.start) or _at_most(a.stop, a.start)


def _covers(a: Step, b: Step) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return a == b
    from_first = a.start is None or a.start == Sum() or _at_most(a.start, b.start)
    return from_first and (a.stop is None or _at_most(b.stop, a.stop))
