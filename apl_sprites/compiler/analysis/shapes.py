"""Shapes: bounds on a number, on the length of a list or a text, and on what a list holds. None has no shape."""

import math
from functools import reduce
from typing import Any, NamedTuple

from apl_sprites.compiler.analysis.ranges import ANY, NO_VALUE, Interval, hull
from apl_sprites.compiler.ir.types import Type
from apl_sprites.limits import LOCAL_CAPACITY

MAX_SEPARATE = 8
"""A longer array has one shape for all its items."""


class Shape(NamedTuple):
    number: Interval = NO_VALUE
    length: Interval = NO_VALUE
    items: tuple[Shape, ...] | None = ()
    """One for each item of a tuple, or one for all. None if they may be anything."""
    whole: bool = True

    def item(self, at: int | None = None) -> Shape:
        if self.items is None:
            return UNKNOWN
        is_separate = at is not None and self.length == (len(self.items),) * 2 and 0 <= at < len(self.items)
        return self.items[at or 0] if is_separate else reduce(join, self.items, NOTHING)


NOTHING, UNKNOWN = Shape(), Shape(ANY, (0, math.inf), None, False)


def meet(a: Interval, b: Interval) -> Interval:
    low, high = max(a[0], b[0]), min(a[1], b[1])
    return (low, high) if low <= high else NO_VALUE


def add(a: Interval, b: Interval) -> Interval:
    return NO_VALUE if a[0] > a[1] or b[0] > b[1] else (a[0] + b[0], a[1] + b[1])


def join(a: Shape, b: Shape, widen: bool = False) -> Shape:
    """With `widen`, a bound of `a` that must move is given up, so that an analysis ends."""
    if a is b or b is NOTHING or a == b:
        return a
    if a is NOTHING:
        return b
    items = None
    if a.items is not None and b.items is not None:
        if len(a.items) == len(b.items):
            items = tuple(join(x, y, widen) for x, y in zip(a.items, b.items, strict=True))
        else:
            items = (join(a.item(), b.item(), widen),)
    if widen:
        return Shape(
            _widened(a.number, b.number), _widened(a.length, b.length, LOCAL_CAPACITY), items, a.whole and b.whole
        )
    return Shape(hull(a.number, b.number), hull(a.length, b.length), items, a.whole and b.whole)


def _widened(old: Interval, new: Interval, likely_limit: float = math.inf) -> Interval:
    if old[0] > old[1]:
        return new
    low = old[0] if new[0] >= old[0] else 0 if new[0] >= 0 else -math.inf
    return low, old[1] if new[1] <= old[1] else likely_limit if new[1] <= likely_limit else math.inf


def of_array(items: list[Shape], is_tuple: bool) -> Shape:
    separate = not items or (is_tuple and len(items) <= MAX_SEPARATE)
    return Shape(length=(len(items), len(items)), items=tuple(items) if separate else (reduce(join, items),))


def of_constant(value: Any) -> Shape:
    if isinstance(value, tuple):
        kinds = list(map(of_constant, value if len(value) <= MAX_SEPARATE else set(value)))
        return of_array(kinds, len(value) <= MAX_SEPARATE)._replace(length=(len(value), len(value)))
    if isinstance(value, str):
        return Shape(length=(len(value), len(value)))
    return NOTHING if value is None else Shape((value, value), whole=isinstance(value, int))


def of_type(type_: Type) -> Shape:
    return UNKNOWN._replace(whole=type_.whole) if type_.numeric else UNKNOWN
