"""Assign to cells, and to the lists that they hold."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from apl_sprites.api.containers import List
from apl_sprites.compiler.front.context import Context
from apl_sprites.compiler.front.convert import (
    as_index,
    coerce,
    contents,
    join,
    locate,
    most_items,
    required,
    to_expr,
)
from apl_sprites.compiler.front.values import MISSING, Borrowed, Fresh, Living, Place, Value, is_static
from apl_sprites.compiler.front.world import Cell
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Assign, Body, Effect, Expr, If
from apl_sprites.compiler.ir.types import INT, Type
from apl_sprites.limits import DEFAULT_CAPACITY


def is_list(value: Value) -> bool:
    if isinstance(value, Expr):
        return value.type.kind == "list" and not value.type.optional
    return isinstance(value, list | deque | Place | Borrowed | Living)


def adopt_capacity(cx: Context, cell: Cell, value: Value) -> None:
    """A list can hold what its declaration says, or else the default or what it starts with."""
    stated = value.maxlen if isinstance(value, deque) else value.capacity if isinstance(value, List | Fresh) else None
    capacity = stated or (
        max(cell.capacity, len(value)) if isinstance(value, list) and not cell.stated else cell.capacity
    )
    if capacity != cell.capacity and (capacity > cell.capacity or not cell.stated):
        cell.capacity, cx.world.changed = capacity, True
    cell.stated = cell.stated or bool(stated)
    cell.drops = cell.drops or bool(stated and (isinstance(value, deque) or getattr(value, "drops", False)))


def widen(cx: Context, cell: Cell, type_: Type) -> None:
    if not cell.varies:
        cell.varies = cx.world.changed = True
        cell.where = cell.where or cx.where
        if cell.initial is not MISSING:
            cell.type = to_expr(cx, cell.initial).type
    wider = join(cx, cell.type, type_, what=cell.name.lstrip("_"), widen=True)
    if wider != cell.type:
        cell.type, cx.world.changed = wider, True


def store(cx: Context, cell: Cell, owner: Value, value: Value, fits: bool = False) -> None:
    value = contents(cx, value)
    if not cell.varies and type(value) is type(cell.initial) and is_static(value) and value == cell.initial:
        return
    adopt_capacity(cx, cell, value)
    expr = to_expr(cx, value)
    widen(cx, cell, expr.type)
    too_long = ops.FALSE
    if cell.type.kind == "list" and not fits and expr.type.kind != "none" and most_items(expr.type) > cell.capacity:
        if math.isfinite(expr.type.most) and not cell.stated and expr.type.most > cell.type.most - 1:
            cell.capacity, cx.world.changed = max(int(expr.type.most), cell.capacity), True
        else:
            expr = cx.capture(expr)
            too_long = ops.compare(">", ops.length(expr), cell.capacity)
    expr = ops.bare(coerce(cx, expr, cell.type))
    handle, valid = locate(cx, owner, cell.pool) if cell.pool else (None, ops.TRUE)
    newborn = bool(cell.pool) and ops.bare(owner) in cx.newborn
    if not (newborn or cell.restless):
        cell.restless = cx.world.changed = True
    body: Body = [Assign(cx.where, cell, expr, handle, newborn)]
    if too_long is not ops.FALSE:
        body = [If(cx.where, too_long, [_fault(cx, *full(cell.capacity))], body)]
    if valid is not ops.TRUE:
        nothing: Body = []
        if owner.type.optional:
            fault = _fault(cx, f"None has no {cell.name}", "Test the sprite with `if` first.")
            nothing = [If(cx.where, ops.compare("==", owner, ops.NULL), [fault])]
        body = [If(cx.where, valid, body, nothing)]
    cx.emit(body[0])


def full(capacity: int) -> tuple[str, str]:
    return f"the list is full, at {capacity} items", f"Give it more room, as in List([], capacity={capacity * 2})."


def _fault(cx: Context, cause: str, remedy: str) -> Effect:
    return Effect(cx.where, "fault", value=cx.world.fault(cx.where, cause, remedy))


def local_cell(cx: Context, name: str, *key: object) -> Cell:
    return cx.world.locals.setdefault((cx.site, name, *key), Cell(name, temporary=True))


def own_list(cx: Context, name: str, value: Value, *key: object) -> Value:
    """Give a list that has just been made a home, in case it is changed in place."""
    if not isinstance(value, Fresh | Living | Expr) or not is_list(value):
        return value
    cell = local_cell(cx, name, cx.where, *key)
    if cell.varies:
        store(cx, cell, None, value)
    else:
        adopt_capacity(cx, cell, value)
    return Place(cell, fixed=value)


def changeable(cx: Context, value: Value) -> Place:
    if isinstance(value, Place):
        return value
    if isinstance(value, Borrowed):
        cx.refuse(
            "this list may be held in several places, so it cannot be changed here", "Change it through its field."
        )
    if isinstance(value, Fresh) or (isinstance(value, Expr) and value.type.kind == "list"):
        return own_list(cx, "list", required(cx, value) if isinstance(value, Expr) else value)  # type: ignore[no-any-return]
    if isinstance(value, tuple | str) or isinstance(value, Expr):
        cx.refuse("only a list can be changed in place", "Build a new value, and assign that.")
    cx.refuse("what is made at module level is constant", "Make it a list that is a field of the game.")


def capacity_of(place: Place) -> int:
    return DEFAULT_CAPACITY if place.path else place.cell.capacity


def put(cx: Context, place: Place, value: Value, fits: bool = False) -> None:
    """Replace the whole of a list."""
    if place.path:
        set_item(cx, replace(place, path=place.path[:-1]), place.path[-1], value)
        return
    place.cell.mutated = True
    if not place.cell.varies and place.fixed is not MISSING:
        widen(cx, place.cell, to_expr(cx, place.fixed).type)
    store(cx, place.cell, place.owner, value, fits)


def spliced(cx: Context, items: Expr, start: Expr | None, stop: Expr | None, new: Expr, most: float) -> Expr:
    """`items[:start] + new + items[stop:]`, where None is the end."""
    items = required(cx, items)
    type_ = types.as_list(join(cx, items.type, new.type, what="this list"))._replace(most=most)
    items, new = coerce(cx, items, type_), coerce(cx, new, type_)
    zero = ops.number(0)
    before = items if start is None else ops.EMPTY if start is zero else ops.slice_(items, zero, start)
    after = ops.EMPTY if stop is None else items if stop is zero else ops.slice_(items, stop)
    return ops.concat(type_, before, new, after)


def set_item(cx: Context, place: Place, at: Value, value: Value) -> None:
    items, at = to_expr(cx, place), cx.capture(as_index(cx, at))
    if items.type.kind != "list":
        cx.refuse("only a list can be changed in place", "Build a new tuple, and assign that.")
    length = ops.length(items)
    at = cx.capture(ops.select(ops.compare("<", at, 0), ops.arithmetic("+", at, length), at, INT))
    new = to_expr(cx, Fresh([value]))
    inside = ops.and_(ops.compare(">=", at, 0), ops.compare("<", at, length))
    with cx.having(out=[]):
        put(cx, place, spliced(cx, items, at, ops.arithmetic("+", at, 1), new, items.type.most), fits=True)
        written = cx.out
    cx.emit(If(cx.where, inside, written, [_fault(cx, "the index is out of range", "Test it first.")]))


def rename_aliases(cx: Context, old: Cell, new: Callable[[Place], Value]) -> None:
    """Point the locals that share a list at another home for it."""
    assert cx.env is not None
    for key, value in cx.env.items():
        if isinstance(value, Place) and value.cell is old:
            cx.env[key] = new(value)


def stored_away(cx: Context, value: Value) -> Value:
    """A list's items, as they go into another list. Changing the original would no longer reach them."""
    held = contents(cx, value)
    if isinstance(value, Place) and value.cell.temporary and not value.path:
        rename_aliases(cx, value.cell, lambda place: Borrowed(contents(cx, place)))
    return held
