"""Assign to cells, and to the lists that they hold."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import NoReturn, TypeGuard

from apl_sprites.api.containers import List
from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.aliasing import constants, sharing
from apl_sprites.compiler.frontend.aliasing.aliases import Onward, displace, tied
from apl_sprites.compiler.frontend.aliasing.sharing import Cut, Region, with_sources
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import (
    as_index,
    attribute_number,
    check_unbounded,
    contents,
    locate,
    maxlen_of,
    peek,
    storable,
    to_attribute,
    to_expr,
    to_stored,
    used_borrow,
)
from apl_sprites.compiler.frontend.unification import coerce, join, most_items, required
from apl_sprites.compiler.ir import heaps, ops, types, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, If
from apl_sprites.compiler.ir.types import CONTAINER_PARTS, INT, Type
from apl_sprites.compiler.model.values import Fresh, FreshDict, Living, Place, Unplaced, Value, describe
from apl_sprites.compiler.model.world import MISSING, Cell, remembered
from apl_sprites.limits import DEFAULT_CAPACITY, LOCAL_CAPACITY


def is_list(value: Value) -> bool:
    return value.type.kind == "list" if isinstance(value, Expr) else isinstance(value, list | deque | Living)


def can_change(cx: Context, value: Value) -> bool:
    """Is it a list or an object that Python could change in place?"""
    if isinstance(value, Expr):
        return objects.is_changeable(value.type)
    return isinstance(value, Place | Unplaced | Living) or constants.is_changeable(cx.world, value)


def adopt_capacity(cx: Context, cell: Cell, value: Value) -> None:
    """Set a cell's capacity from a list that it is given: as declared, or else at least the list's length."""
    maxlen = maxlen_of(value)
    if maxlen and cell.drops and maxlen != cell.capacity:
        cause = f"{cell.name} would be a deque with a maxlen of both {cell.capacity} and {maxlen}"
        cx.refuse(cause, "Keep to one, or use a list and cut it short yourself.")
    stated = maxlen or (value.capacity if isinstance(value, List | Fresh) else None)
    capacity = stated or (
        max(cell.capacity, len(value)) if isinstance(value, list) and not cell.stated else cell.capacity
    )
    if cell.stated and not (maxlen and not cell.drops):
        capacity = max(capacity, cell.capacity)
    cx.world.solver.update(
        cell, capacity=capacity, stated=cell.stated or bool(stated), drops=cell.drops or bool(maxlen)
    )


def widen(cx: Context, cell: Cell, type_: Type) -> None:
    def its_own(type_: Type) -> Type:
        return with_sources(type_, lambda sources: frozenset(each for each in sources if _remembers(cell, each)))

    if not cell.varies:
        first = cell.type if cell.declared is MISSING else its_own(to_stored(cx, cell.declared).type)
        cx.world.solver.update(cell, type=first, varies=True, where=cell.where or cx.where)
    what = cell.name.rpartition(".")[2].lstrip("_")
    cx.world.solver.update(cell, type=join(cx, cell.type, its_own(type_), what=what, widen=True))
    cx.world.solver.depend(cell)


def _remembers(cell: Cell, source: Region | Cell | None) -> bool:
    """Whether a cell's type keeps this source. A local's does, since it only borrows; a field owns its value."""
    return cell.temporary and source is not cell and not isinstance(source, Region)


def store(cx: Context, cell: Cell, owner: Value, value: Value, fits: bool = False) -> None:
    """Give a cell a new value."""
    if isinstance(value, Place) and maxlen_of(value):
        adopt_capacity(cx, cell, value)
    value = storable(cx, value)
    if not cell.varies and _is_same(value, cell.declared):
        return
    if cell.mutated and not cell.temporary:
        value = cx.capture(value) if isinstance(value, Expr) else value
        displace(cx, cell, cell.owner_for(owner), ())
    adopt_capacity(cx, cell, value)
    write(cx, cell, cell.owner_for(owner), to_stored(cx, value), fits)


def _is_same(a: Value, b: Value) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple) and type(a) is type(b):
        return len(a) == len(b) and all(map(_is_same, a, b, strict=False))
    return a is b or (type(a) is type(b) and isinstance(a, int | float | str) and a == b)


def _possible_texts(cx: Context, expr: Expr) -> list[str | None]:
    """None stands for any text. A conditional expression is a temporary that the last statement has assigned."""
    assigned = (each for each in walk.statements(cx.out[-1:]) if isinstance(each, Assign) and each.var.temporary)
    var = ops.bare(expr).value if ops.bare(expr).op == "read" else None
    values = [each.value for each in assigned if each.var is var] or [expr]
    found = list(map(ops.possible_texts, values))
    return [*(text for texts in found for text in texts), *[None] * (not all(found))]


def write(cx: Context, cell: Cell, owner: Expr | None, expr: Expr, fits: bool = False) -> None:
    """Emit the assignment to a cell. Unless the value `fits`, check a list's length against the capacity."""
    expr = ops.cast(expr, expr.type._replace(origin=None, optional=False)) if cell.heap else expr
    widen(cx, cell, expr.type)
    if expr.type.kind == "str":
        cell.texts.update(_possible_texts(cx, expr))
    too_long = ops.FALSE
    if cell.type.kind == "list" and not fits and expr.type.kind != "none" and most_items(expr.type) > cell.capacity:
        if math.isfinite(expr.type.most) and not cell.stated and expr.type.most > cell.type.most - 1:
            cx.world.solver.update(cell, capacity=max(int(expr.type.most), cell.capacity))
        else:
            expr = cx.capture(expr)
            too_long = ops.compare(">", ops.length(expr), cell.capacity)
    expr = ops.bare(coerce(cx, expr, cell.type))
    handle, valid = locate(cx, owner, cell.pool) if cell.pool and owner else (None, ops.TRUE)
    just_spawned = owner is not None and ops.bare(owner) in cx.just_spawned
    if not just_spawned:
        cx.world.solver.update(cell, mutable=True)
    body: Body = [Assign(cx.where, cell, expr, handle, just_spawned)]
    if cell.heap and owner:
        body = [heaps.replacing(cx.where, cell.heap, owner, expr)]
        valid = ops.compare("!=", owner, ops.NULL) if owner.type.optional else ops.TRUE
    if too_long is not ops.FALSE:
        body = [If(cx.where, too_long, [cx.faulting(*full(cell.capacity))], body)]
    if owner and valid is not ops.TRUE:
        nothing: Body = []
        if owner.type.optional:
            fault = cx.faulting(f"None has no {cell.name}", "Test the sprite with `if` first.")
            nothing = [If(cx.where, ops.compare("==", owner, ops.NULL), [fault])]
        body = [If(cx.where, valid, body, nothing)]
    cx.emit(body[0])


def full(capacity: int) -> tuple[str, str]:
    return f"the list is full, at {capacity} items", f"Give it more room, as in List([], capacity={capacity * 2})."


def local_cell(cx: Context, name: str, *steps: Hashable) -> Cell:
    cell = remembered(
        cx.world.locals, cx.site_of(name, *steps), lambda: Cell(name, temporary=True, capacity=LOCAL_CAPACITY)
    )
    cx.world.solver.depend(cell)
    return cell


def housed(cx: Context, name: str, value: Value, *key: object) -> Value:
    """Put a new list or object in a local cell, so that it can be changed in place. Others pass through."""
    value = cx.result(value)
    if not isinstance(value, Fresh | FreshDict | Living | Expr):
        return value
    if not can_change(cx, value):  # A tuple may still have a list in it.
        if isinstance(value, Expr) and value.type.items and any(sharing.parts_of(cx, value)):
            return sharing.taken_from(value, sharing.held_apart(cx, value, name))
        return value
    cell = local_cell(cx, name, cx.where, *key)
    sharing.note_store(cx, Place(cell), value)
    sharing.move_in(value, Region(cell))
    if cell.varies:
        store(cx, cell, None, value)
    else:
        adopt_capacity(cx, cell, value)
    return Place(cell, fixed=value)


def changeable(cx: Context, value: Value) -> Place:
    value = housed(cx, "list", value)
    if not isinstance(value, Place):
        _refuse_change(cx, value)
    if value.path and value.path[-1] in CONTAINER_PARTS and is_frozen(cx, value.outside):
        cx.refuse("a frozenset or a frozendict cannot be changed", "Build a new one, or use a set or a dict.")
    if value.path[-1:] == ("_values",) and isinstance(held := peek(cx, value.outside), Mapping):
        to_expr(cx, FreshDict(held))  # It explains why a dict of several kinds of value cannot change.
    return value


def _refuse_change(cx: Context, value: Value) -> NoReturn:
    if isinstance(value, Unplaced) and value.holder:
        objects.hold_by_value(cx.world, value.holder)
    if can_change(cx, value):
        raise copy_shows(cx, value)
    if isinstance(value, Expr) and value.type.kind == "symbol":
        for table in (cx.world.symbols[number] for number in sorted(value.type.options)):
            if isinstance(table, Mapping):
                to_expr(cx, FreshDict(table))  # It explains why a dict of several kinds of value cannot change.
    cx.refuse(f"{describe(value)} cannot be changed in place", "Build a new value, and assign that.")


def copy_shows(cx: Context, *values: Value) -> sharing.CopyShows:
    """The error that asks for these lists or objects to be shared."""

    def origin(value: Value) -> object:
        if isinstance(value, Place) and value.path and value.path[-1] in CONTAINER_PARTS:
            return origin(value.outside)
        if isinstance(value, Unplaced) and value.whole is not None:
            return origin(value.whole)
        return to_expr(cx, peek(cx, value)).type.origin

    return sharing.CopyShows(cx.where, frozenset(map(origin, values)))


def capacity_of(place: Place) -> int:
    if not place.path:
        return place.cell.capacity
    return LOCAL_CAPACITY if place.cell.temporary or isinstance(place.path[-1], str) else DEFAULT_CAPACITY


def named_cells(cx: Context) -> set[Cell]:
    """The cells that local names refer to now."""
    values = [getattr(value, "known", value) for value in (cx.env or {}).values()]
    return {value.cell for value in values if isinstance(value, Place)}


def make_state(cx: Context, place: Place, levels: int = 1) -> None:
    """Record that a place's cell varies, and may be changed in place down to this many levels."""
    if not place.cell.varies:
        widen(cx, place.cell, types.NEVER if place.fixed is MISSING else to_expr(cx, place.fixed).type)
    cx.world.solver.update(place.cell, mutated=max(place.cell.mutated, levels))


def put(cx: Context, place: Place, value: Expr) -> None:
    """Change a list or an object in place, to hold the same as a value."""
    held = peek(cx, place)
    if not isinstance(held, Fresh | FreshDict | Living) and place.cell.temporary:
        sources = {each for each in to_expr(cx, held).type.sources if not isinstance(each, Region)} - {place.cell}
        if any(source is None or not source.temporary or source in named_cells(cx) for source in sources):
            raise copy_shows(cx, place)
    make_state(cx, place, len(place.path) + 1)
    sharing.note(cx, sharing.Change(*sharing.regions(place)))
    _put(cx, place, value)


def _put(cx: Context, place: Place, value: Expr) -> None:
    borrow = used_borrow(cx, place)
    if borrow and borrow.gone and borrow.kept:
        value = cx.capture(value)
        with cx.into([]):
            _put(cx, replace(place, borrows=place.borrows[:-1]), value)
            through = cx.out
        apart: Body = [Assign(cx.where, borrow.kept, ops.bare(value))]
        cx.emit(If(cx.where, ops.read(borrow.gone), apart, through))
    elif place.path:
        _put_part(cx, place.outside, place.path[-1], value)
    else:
        write(cx, place.cell, place.owner, value, fits=True)


def _put_part(cx: Context, place: Place, step: Value, value: Expr, update: Callable[..., None] = _put) -> None:
    whole = required(cx, to_expr(cx, place))
    if isinstance(step, str):
        number = attribute_number(cx, whole, step)
        items = [value if n == number else ops.index(whole, n, item) for n, item in enumerate(whole.type.items)]
        update(cx, place, ops.array(items, whole.type._replace(items=tuple(item.type for item in items))))
        return
    at, new = to_expr(cx, step), to_expr(cx, Fresh([value]))
    inside = ops.and_(ops.compare(">=", at, 0), ops.compare("<", at, ops.length(whole)))
    with cx.into([]):
        update(cx, place, spliced(cx, whole, at, ops.arithmetic("+", at, 1), new, whole.type.most))
        written = cx.out
    cx.emit(
        If(cx.where, inside, written, [cx.faulting("the index is out of range", "Compare it with the length first.")])
    )


def from_start(cx: Context, items: Value, at: Value) -> Value:
    """An index that counts from the start."""
    if isinstance(at, int) and at >= 0:
        return int(at)
    if isinstance(at, int) and isinstance(items, list | deque):
        return int(at) if at < -len(items) else at + len(items)
    items = required(cx, to_expr(cx, items))
    signed = cx.capture(as_index(cx, at))
    moved = cx.capture(ops.from_start(items, signed), "at")
    if not moved.constant:
        cx.world.round.signed[ops.bare(moved)] = ops.bare(signed)
    return moved


def set_part(cx: Context, place: Place, step: Value, value: Value) -> None:
    """Assign an item or an attribute."""
    if not isinstance(step, str):
        items = peek(cx, place)
        if to_expr(cx, items).type.kind != "list":
            cx.refuse(f"the items of {describe(items)} cannot be assigned", "Build a new value, and assign that.")
        step = from_start(cx, items, step)
    held = cx.capture(to_attribute(cx, stored_away(cx, value)))
    displace(cx, place.cell, place.owner, (*place.path, step))
    _put_part(cx, place, step, held, put)
    sharing.note_store(cx, place.inside(step), value)
    follow(cx, value, place.inside(step))


def splice(cx: Context, place: Place, start: Value, stop: Value, new: Value) -> None:
    """Replace a slice of a list, where None is the end. There must be room."""
    new = to_expr(cx, Fresh(stored_away(cx, item) for item in new) if type(new) is tuple else new)
    new = shallow_copy(new)
    first, last = (None if bound is None else as_index(cx, bound) for bound in (start, stop))
    old = to_expr(cx, place)
    if first and objects.is_changeable(old.type.item):
        low, high = (_within(cx, old, bound) for bound in (first, last))
        count = ops.arithmetic("-", high, low), ops.length(new)
        displace(cx, place.cell, place.owner, (*place.path, Onward(low)), count)
    put(cx, place, spliced(cx, old, first, last, new, capacity_of(place) if new.type.most else old.type.most))
    if old.type.item.items or new.type.item.items:
        cut = sharing.AT_END if first is None else Cut(first, last)
        parts = [(at[1:], source) for at, source in sharing.parts_of(cx, new)]
        sharing.note(cx, sharing.Overwrite(*sharing.regions(place.inside(cut)), parts))


def _within(cx: Context, items: Expr, bound: Expr | None) -> Expr:
    if bound is None:
        return ops.length(items)
    return ops.call(
        "Math.max",
        INT,
        ops.call("Math.min", INT, to_expr(cx, from_start(cx, items, bound)), ops.length(items)),
        ops.number(0),
    )


def shallow_copy(expr: Expr) -> Expr:
    return ops.cast(expr, expr.type._replace(sources=frozenset(), frozen=False, origin=None))


def as_frozen(cx: Context, value: Value) -> Expr:
    """The same list or set, as a tuple or a frozenset."""
    expr = shallow_copy(to_expr(cx, value))
    return ops.cast(expr, expr.type._replace(frozen=True))


def is_frozen(cx: Context, value: Value) -> bool:
    held = peek(cx, value)
    return held.type.frozen if isinstance(held, Expr) else isinstance(held, frozenset | frozendict)


def spliced(cx: Context, items: Expr, start: Expr | None, stop: Expr | None, new: Expr, most: float) -> Expr:
    """`items[:start] + new + items[stop:]`, where None is the end."""
    items = required(cx, items)
    type_ = types.as_list(join(cx, items.type, new.type, what="this list"))._replace(most=most, frozen=False)
    items, new = coerce(cx, items, type_), coerce(cx, new, type_)
    zero = ops.number(0)
    before = items if start is None else ops.EMPTY if start is zero else ops.slice_(items, zero, start)
    after = ops.EMPTY if stop is None else items if stop is zero else ops.slice_(items, stop)
    return ops.concat(type_, before, new, after)


def rename_aliases(cx: Context, old: Cell, new: Callable[[Place], Value]) -> None:
    """Point the locals that share a list at another home for it."""
    env = cx.env or {}
    for key, value in env.items():
        value = getattr(value, "known", value)
        if isinstance(value, Place) and value.cell is old:
            env[key] = new(value)


def is_local(value: Value) -> TypeGuard[Place]:
    return isinstance(value, Place) and value.cell.temporary and not value.path


def stored_away(cx: Context, value: Value) -> Value:
    """The value to put in a list or an object. The locals that named it become read-only, until `follow`."""
    check_unbounded(cx, value)
    held = storable(cx, value)
    if not is_local(value):
        return held
    rename_aliases(cx, value.cell, lambda place: Unplaced(contents(cx, place), was=place))
    return given_up(held, value.cell)


def given_up(held: Value, cell: Cell) -> Value:
    """Mark a value as no longer borrowed from a cell, because it has moved out."""
    if not isinstance(held, Expr):
        return held
    return ops.cast(held, with_sources(held.type, lambda sources: sources - {cell}))


def follow(cx: Context, value: Value, home: Place) -> None:
    """After a local list or object is stored in `home`, point the names that it had at that place."""
    if is_local(value):
        env = cx.env or {}
        for key, each in env.items():
            each = getattr(each, "known", each)
            was = each.was if isinstance(each, Unplaced) else each
            if isinstance(was, Place) and was.cell is value.cell:
                env[key] = tied(cx, replace(home, path=(*home.path, *was.path)), key[1])
