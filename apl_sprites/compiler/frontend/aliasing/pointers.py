"""Let a name stand for one of several lists or objects, as in `hand = self.mine if turn else self.yours`.

Such a name holds a copy at first, which is cheaper. If the copy would show, its `Cell.choice` joins `World.pointers`,
and in the next round the name holds which place it means, and that place's indexes.
"""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import NamedTuple

from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.aliasing.aliases import tied, when_chosen
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import peek, to_expr
from apl_sprites.compiler.frontend.storage import housed, make_state, only_a_copy
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.ir.types import INT, NOBODY, Type
from apl_sprites.compiler.model.values import MISSING, Either, Link, Place, Value, options_of
from apl_sprites.compiler.model.world import Cell
from apl_sprites.limits import MOST_TABLE_ITEMS

PAST_THE_END = ops.number(MOST_TABLE_ITEMS)
"""The index of a place that is not meant. After a fault, a device can use it with no harm."""


class Shape(NamedTuple):
    """Places that differ only in their indexes, which are None in `path`, and in which sprite has them."""

    cell: Cell
    path: tuple[str | None, ...]
    owner: Type | None


def pointable(cx: Context, name: str, value: Value) -> Value:
    """The value as None or as places, none of which may have lost its object."""
    if isinstance(value, Expr) and value.type.kind in ("none", "never"):
        return None
    if isinstance(value, Place | Either):
        peek(cx, value)  # This counts as a use of its links.
        if any(_may_be_gone(link) for place in options_of(value) if place for link in place.links):
            value = to_expr(cx, value)
    value = housed(cx, name, value, "pointed at")
    if not isinstance(value, Place | Either | None) and value is not MISSING:
        raise only_a_copy(cx, value)
    for place in filter(None, options_of(value)):
        make_state(cx, place)
    return value


def _may_be_gone(link: Link) -> bool:
    """Code above may have replaced it, or code below in an earlier turn of a loop."""
    return link.displaced or bool(link.kept and link.looping)


def shape_of(place: Place | None) -> Shape | None:
    if place is None:
        return None
    path = tuple(step if isinstance(step, str) else None for step in place.path)
    return Shape(place.cell, path, place.owner.type if place.cell.pool else None)


class Pointer:
    def __init__(self, name: str, shapes: list[Shape | None]) -> None:
        self.name, self.shapes = name, shapes
        self.which = Var("which", INT, temporary=True)
        places = [shape for shape in shapes if shape]
        self.steps = {shape: [Var("at", INT, temporary=True) for _ in _unset(shape)] for shape in places}
        self.names = {shape: Cell(name, temporary=True) for shape in places}
        """What stands for each shape in `sharing`'s notes."""

    def assign(self, cx: Context, value: Value) -> None:
        self._point(cx, value if isinstance(value, Place) else None)
        if isinstance(value, Either):
            for number, option in enumerate(value.options):
                when_chosen(cx, value, number, partial(self._point, cx, option))

    def _point(self, cx: Context, place: Place | None) -> None:
        meant = shape_of(place)
        cx.emit(Assign(cx.where, self.which, ops.number(self.shapes.index(meant) if meant in self.shapes else 0)))
        for shape, name in self.names.items():
            steps, regions = _unset(shape), (sharing.NOWHERE, sharing.NOWHERE)
            if place and shape == meant:
                steps, regions = list(_steps(cx, place)), sharing.regions(place)
            for var, step in zip(self.steps[shape], steps, strict=True):
                cx.emit(Assign(cx.where, var, ops.bare(step)))
            sharing.note(cx, sharing.Tie(*regions, name))

    def value(self, cx: Context, *key: Hashable) -> Value:
        """What it means now, whatever is assigned later."""
        options = tuple(shape and self._place(cx, shape) for shape in self.shapes)
        if len(options) <= 1:
            return options[0] and tied(cx, options[0], self.name, *key) if options else MISSING
        return tied(cx, Either(cx.temporary(ops.read(self.which), "which"), options), self.name, *key)

    def _place(self, cx: Context, shape: Shape) -> Place:
        steps = (cx.temporary(ops.read(var), "at") for var in self.steps[shape])
        owner = ops.cast(next(steps), shape.owner) if shape.owner else None
        path = tuple(step or next(steps) for step in shape.path)
        place = Place(shape.cell, owner, path, name=(self.names[shape], len(path)))
        name = Cell(self.name, temporary=True)
        sharing.note(cx, sharing.Tie(*sharing.regions(place), name))
        return Place(shape.cell, owner, path, name=(name, len(path)))


def _steps(cx: Context, place: Place) -> Iterator[Expr]:
    if place.cell.pool:
        yield place.owner
    yield from (to_expr(cx, step) for step in place.path if not isinstance(step, str))


def _unset(shape: Shape) -> list[Expr]:
    return [ops.number(NOBODY)] * bool(shape.owner) + [PAST_THE_END] * shape.path.count(None)


def shapes_in(values: list[Value]) -> list[Shape | None]:
    return list(dict.fromkeys(shape_of(option) for value in values for option in options_of(value)))
