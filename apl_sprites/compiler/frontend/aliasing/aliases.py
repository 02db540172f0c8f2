"""Keep a second name for a list or an object meaning what it means in Python, although a device holds only values.

A name that is bound to a field, or to something inside one, reads and writes through to it. If what it named is then
replaced or removed, the name must keep the old value. That costs commands, so only a name that is found to be used
after such a change gets them, in the next round.
"""

from dataclasses import replace
from typing import NamedTuple

from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import contents, to_expr
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr, If
from apl_sprites.compiler.ir.types import BOOL, INT
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Borrow, Place, Value
from apl_sprites.compiler.model.world import MISSING, Cell

Count = tuple[Expr, Expr] | None
"""For a splice: how many items it takes out, and how many it puts in."""


class Onward(NamedTuple):
    """As the last step of a path: every item from this index on."""

    start: Expr


def tied[V: Value](cx: Context, place: V, name: str, *key: object) -> V | Place:
    """Bind a name to a place, so that it keeps this object even if the place is given another."""
    if not isinstance(place, Place) or (place.cell.heap and not place.path):
        return place
    return _tied(cx, place, name, key)


def _tied(cx: Context, place: Place, name: str, key: tuple[object, ...]) -> Place:
    cell = place.cell
    if not cell.temporary or place.path:
        place = sharing.named(cx, place, name)
    if not cell.mutated:
        if cell.varies and place.fixed is MISSING:
            return replace(place, fixed=contents(cx, replace(place, path=(), borrows=(), name=None)))
        return place
    if (cell.temporary and not place.path) or (place.borrows and place.borrows[-1].depth == len(place.path)):
        return place
    borrow = Borrow(cx.site_of(cx.where, name, *key), len(place.path), cx.mode["loops"])
    if cx.world.solver.holds(facts.IsDisplaced(borrow.key)):
        names = ("kept", "gone", "at")
        kept, gone, at = (cx.world.locals.setdefault((borrow.key, n), Cell(n, temporary=True)) for n in names)
        held = to_expr(cx, place)
        kept.type, gone.type, borrow.kept, borrow.gone = held.type, BOOL, kept, gone
        cx.emit(Assign(cx.where, kept, ops.bare(held)))
        cx.emit(Assign(cx.where, gone, ops.FALSE))
        if place.path and not isinstance(place.path[-1], str):
            at.type, borrow.at = INT, at
            cx.emit(Assign(cx.where, at, ops.bare(to_expr(cx, place.path[-1]))))
            place = replace(place, path=(*place.path[:-1], ops.read(at)))
    place = replace(place, borrows=(*place.borrows, borrow))
    cx.aliases.setdefault(cell, []).append(place)
    return place


def displace(cx: Context, cell: Cell, owner: Expr | None, path: tuple[Value, ...], count: Count = None) -> None:
    """Give the names for what is at a path a copy of their own. Call this just before that is replaced."""
    for alias in reversed(cx.aliases.get(cell, ())):  # A later one may be inside an earlier one, whose index moves.
        borrow = alias.borrows[-1]
        if len(alias.path) < len(path):
            continue
        hit = _meets(cx, alias, owner, path)
        if hit is ops.FALSE:
            continue
        _may_be_displaced(cx, borrow)
        if borrow.kept and borrow.gone:
            with cx.into([]):
                cx.emit(Assign(cx.where, borrow.kept, ops.bare(to_expr(cx, replace(alias, borrows=_quiet(alias))))))
                cx.emit(Assign(cx.where, borrow.gone, ops.TRUE))
                keeping = cx.out
            if borrow.at and count and len(path) == borrow.depth and isinstance(cut := path[-1], Onward):
                at, (out, into) = ops.read(borrow.at), count
                moved = Assign(cx.where, borrow.at, ops.arithmetic("-", ops.arithmetic("+", at, into), out))
                keeping = [If(cx.where, ops.compare("<", ops.arithmetic("-", at, out), cut.start), keeping, [moved])]
            cx.emit(If(cx.where, ops.and_(ops.not_(ops.read(borrow.gone)), hit), keeping))


def _may_be_displaced(cx: Context, borrow: Borrow) -> None:
    borrow.displaced = True
    if borrow.looping in cx.mode["loops"]:
        cx.world.solver.learn(facts.IsDisplaced(borrow.key))


def _quiet(alias: Place) -> tuple[Borrow, ...]:
    """The alias's outer borrows, copied so that reading through them does not count as a use."""
    return tuple(replace(borrow, displaced=False) for borrow in alias.borrows[:-1])


def _same_step(cx: Context, ours: Value, theirs: Value) -> Expr:
    if isinstance(ours, str) or isinstance(theirs, str):
        return ops.TRUE if ours == theirs else ops.FALSE
    if isinstance(theirs, Onward):
        return ops.compare(">=", to_expr(cx, ours), theirs.start)
    return ops.compare("==", ops.cast(to_expr(cx, ours), INT), to_expr(cx, theirs))


def _meets(cx: Context, place: Place, owner: Expr | None, path: tuple[Value, ...]) -> Expr:
    tests = [_same_step(cx, ours, theirs) for ours, theirs in zip(place.path, path, strict=False)]
    return ops.and_(*tests, *([ops.compare("==", place.owner, owner)] if place.owner and owner else []))


def same_place(cx: Context, a: Place, b: Place) -> Expr:
    """Python's `is`."""
    if a.cell is not b.cell or len(a.path) != len(b.path):
        return ops.FALSE
    apart = [each for one, other in ((a, b), (b, a)) for each in one.borrows if each not in other.borrows]
    return ops.and_(*(ops.not_(ops.read(each.gone)) for each in apart if each.gone), _meets(cx, a, b.owner, b.path))
