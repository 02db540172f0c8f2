"""Walk, index, slice and unpack sequences."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, EnumMeta, Flag
from functools import partial
from typing import NoReturn

from apl_sprites.api.containers import Grid
from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.aliasing.aliases import tied
from apl_sprites.compiler.frontend.arithmetic import flag_of
from apl_sprites.compiler.frontend.attributes import look_up, part, varies_in_class, wrapped
from apl_sprites.compiler.frontend.classes import special
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import as_index, contents, item_of, peek, settle, to_expr, to_stored
from apl_sprites.compiler.frontend.operators import items_of_tuple, kind_of, truth
from apl_sprites.compiler.frontend.sizes import bounded
from apl_sprites.compiler.frontend.storage import can_change, changeable, from_start, set_part
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.frontend.unification import coerce, join, most_items, required
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import INT, MARKUP, NoCommonType
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import (
    Bound,
    CallFrame,
    Coroutine,
    Fresh,
    GridField,
    Indexed,
    Living,
    Place,
    Unplaced,
    Value,
    describe,
    is_kind,
)
from apl_sprites.compiler.model.world import Entity
from apl_sprites.limits import MAX_TABLE_ITEMS
from apl_sprites.runtime.stdlib import builtins, strings

SHORT = 4
MAX_UNROLLED = 9
Keys = Iterable[tuple[CallFrame, str]]


def _iterator_of(cx: Context, value: Value) -> Value:
    """What a loop over an object goes through."""
    while method := special(cx, value, "__iter__"):
        value = cx.call(method)
    if isinstance(value, Expr) and (flag := flag_of(cx, value)):
        return cx.call(builtins.those_in, tuple(flag), value)
    return tuple(value) if isinstance(value, Flag) else value


def known_items(cx: Context, value: Value) -> Sequence[Value] | None:
    """The items, if their number is known at build time."""
    held = peek(cx, value)
    if isinstance(held, Expr):
        return items_of_tuple(cx, contents(cx, value)) if kind_of(held) == "tuple" else None
    if isinstance(held, set | frozenset):
        return objects.in_order(held)
    if isinstance(held, Mapping | EnumMeta):
        return list(held)
    if not isinstance(held, Sequence) or (isinstance(held, range) and held[MAX_TABLE_ITEMS:]):
        return None
    if isinstance(value, Place | Unplaced) and any(can_change(cx, item) for item in held):
        return [part(cx, value, number) for number in range(len(held))]
    return held


def yielded(cx: Context, generator: Coroutine) -> list[Value] | None:
    """A generator's items, if it gives them in straight-line code. If it does not, the next round leaves it alone."""
    is_conditional, out, items = facts.YieldsConditionally(cx.site), cx.out, []
    if cx.world.solver.holds(is_conditional):
        return None

    def take(item: Value) -> None:
        if cx.out is not out:
            cx.world.solver.learn(is_conditional)
        items.append(cx.capture(item) if isinstance(item, Expr) else item)

    generator.run(take)
    return items


def indexed(cx: Context, value: Value) -> Indexed:
    value = _iterator_of(cx, value)
    if isinstance(value, Indexed):
        return value
    if isinstance(value, Coroutine):
        value = cx.call(builtins.list_, value)
        if cx.env is None:
            cx.refuse("this iterator never ends, and all its items are needed here", "Cut it short with islice.")
    if isinstance(value, range):
        start, step = value.start, value.step
        return Indexed(
            len(value), lambda at: settle(cx, ops.arithmetic("+", ops.arithmetic("*", to_expr(cx, at), step), start))
        )
    if isinstance(value, Place):
        return _indexed_place(cx, tied(cx, value, "this list"))
    lender = value if isinstance(value, Unplaced) else None
    value = contents(cx, value)
    if isinstance(value, Expr) and value.type.kind == "str":
        text = required(cx, value)
        return Indexed(ops.call("String.length", INT, text), lambda at: _character(text, to_expr(cx, at)))
    items = None if isinstance(value, Expr | Living) else known_items(cx, value)
    if items is None and kind_of(value) not in ("list", "tuple"):
        if isinstance(value, type) and hasattr(value, "spawn"):
            cx.refuse(f"{value.__name__} is a class, and has no items", f"Write {value.__name__}.all().")
        remedy = "Call it, with ()." if isinstance(value, Bound) else "Use a list, a tuple, a range or text here."
        cx.refuse(f"{describe(value)} has no items", remedy)
    array = cx.capture(required(cx, to_expr(cx, value if items is None else _as_table(items))), "items")
    item = join(cx, *array.type.items, what="an item of this tuple")
    length = len(array.type.items) if array.type.kind == "tuple" else settle(cx, ops.length(array))
    array = coerce(cx, array, types.list_of(item, most_items(array.type)))
    home = sharing.held_apart(cx, array, "this list") if any(sharing.parts_of(cx, array)) else None

    def get(at: Value) -> Value:
        found = ops.index(array, to_expr(cx, at), item)
        found = sharing.taken_from(found, home.inside(at)) if home else found
        return Unplaced(found, holder=lender.holder) if lender and objects.is_changeable(item) else settle(cx, found)

    return Indexed(length, get)


def _as_table(items: Sequence[Value]) -> Value:
    return items if isinstance(items, list | tuple) else Fresh(items)


def _indexed_place(cx: Context, place: Place) -> Indexed:
    """Walk a list in its place, so that the loop sees what its body does to the list."""
    array = required(cx, to_expr(cx, place))
    if array.type.kind != "list":
        return indexed(cx, array)
    item = array.type.item

    def get(at: Value) -> Value:
        sharing.note_use(cx, place)
        if objects.is_changeable(item):
            return place.inside(settle(cx, cx.capture(to_expr(cx, at))))
        found = cx.capture(ops.index(to_expr(cx, place), to_expr(cx, at), item), "item")
        return settle(cx, sharing.taken_from(found, sharing.region_of(place).inside(at)))

    def now() -> Value:
        with cx.into([]), cx.having(capturing=False):
            return ops.length(to_expr(cx, place))

    return Indexed(settle(cx, ops.length(array)), get, now if place.cell.mutated else None)


def _character(text: Expr, at: Expr) -> Expr:
    return ops.call("String.slice", MARKUP, text, at, ops.arithmetic("+", at, 1))


def _is_data(value: Value) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_is_data, value))
    return value is None or isinstance(value, int | float | str | Enum | Expr)


def _is_uniform(cx: Context, items: Sequence[Value], is_one_list: bool) -> bool:
    if isinstance(items, range | str):
        return True
    items = [peek(cx, item) for item in items] if is_one_list else items
    if not all(_is_data(item) or type(item) in cx.world.records for item in items):
        return False
    try:
        types.join_all([to_stored(cx, item).type for item in items])
    except NoCommonType:
        return False
    return True


def iterate(
    cx: Context, iterable: Value, assigned: Keys, each: Callable[[Value], object], compact: bool = False
) -> None:
    """Lower `each` for every item. `assigned` are the locals that it assigns. A `compact` body is never repeated."""
    iterable = _iterator_of(cx, iterable)
    if isinstance(iterable, Coroutine):
        frame = cx.frame

        def on_yield(item: Value) -> None:
            with cx.inside(frame), cx.having(carried=outer):
                each(item)

        outer = cx.mode["carried"]
        with cx.having(carried=outer | frozenset(assigned)):
            iterable.run(on_yield)
        return
    held = iterable.fixed if isinstance(iterable, Place) and not iterable.cell.mutated else iterable
    if isinstance(held, Living):
        for entity, ids in held.parts:
            with cx.within(cx.where, entity):
                _each_sprite(cx, entity, ids, assigned, each)
        return
    items = known_items(cx, iterable)
    if items is not None:
        short = len(items) <= 1 or (
            not compact and len(items) <= SHORT and cx.mode["unrolled"] * len(items) <= MAX_UNROLLED
        )
        if short or not _is_uniform(cx, items, isinstance(iterable, Place | Unplaced)):
            unroll(cx, items, each)
            return
    sequence = indexed(cx, iterable)
    loops.count(cx, sequence.length, assigned, lambda at: each(sequence.item(at)), sequence.live, sequence.is_over)


def holds_changeables(cx: Context, value: Value) -> bool:
    held = peek(cx, value)
    if kind_of(held) != "list":
        return False
    return objects.is_changeable(held.type.item) if isinstance(held, Expr) else _any_changes(cx, held)


def unroll(cx: Context, items: Sequence[Value], each: Callable[[Value], object]) -> None:
    for number, item in enumerate(items):
        if cx.env is not None:
            unrolled = cx.mode["unrolled"] * (len(items) if _is_data(item) or isinstance(item, Place) else 1)
            with cx.within(cx.where, getattr(item, "key", number)), cx.having(unrolled=unrolled):
                each(wrapped(cx, item))


def trusted(cx: Context, entity: Entity, sprite_id: Expr) -> Expr:
    """A sprite whose id is known to be that of its slot's occupant."""
    own = cx.temporary(sprite_id, "sprite")
    cx.handles[own] = cx.capture(ops.handle(own, cx.world.slots), "slot")
    return ops.cast(own, entity.type)


def _each_sprite(cx: Context, entity: Entity, ids: Expr, assigned: Keys, each: Callable[[Value], object]) -> None:
    def turn(at: Expr) -> None:
        sprite = trusted(cx, entity, ops.index(ids, at, INT))
        alive = truth(cx, sprite) if cx.is_script or cx.may(facts.Destroys(cx.key, entity.pool)) else True
        flow.when(cx, alive, lambda: each(sprite))

    if cx.env is not None:
        loops.count(cx, ops.length(ids), assigned, turn)


def length(cx: Context, value: Value) -> Value:
    if isinstance(value, GridField):
        cx.refuse("a Grid has no length", "Use its columns and rows.")
    if method := special(cx, value, "__len__"):
        return cx.call(method)
    value = contents(cx, value)
    if is_kind(value, "symbol"):
        return look_up(cx, value, lambda each: length(cx, each))
    if isinstance(value, Living):
        total = ops.number(0)
        for _, ids in value.parts:
            total = ops.arithmetic("+", total, ops.length(ids))
        return settle(cx, total)
    items = known_items(cx, value)
    if items is not None:
        return len(items)
    if is_kind(value, "list"):
        return settle(cx, ops.length(required(cx, value)))
    return indexed(cx, value).length


def unpack(cx: Context, value: Value, count: int) -> Sequence[Value]:
    items = known_items(cx, value)
    if items is None:
        sequence = indexed(cx, value)
        wrong = ops.compare("!=", to_expr(cx, sequence.length), count)
        flow.when(cx, wrong, lambda: cx.raise_fault(f"this does not have {count} items"))
        is_list = kind_of(peek(cx, value)) == "list"
        return [part(cx, value, number) if is_list else sequence.item(number) for number in range(count)]
    if len(items) != count:
        cx.refuse(f"this has {len(items)} items, not {count}", "Give a name for each.")
    return items


def subscript(cx: Context, owner: Value, at: Value) -> Value:
    if isinstance(owner, GridField):
        return cx.call(type(owner.declared).__getitem__, owner, _place_in_grid(cx, at))
    if varies_in_class(owner):
        return look_up(cx, owner, lambda each: subscript(cx, each, at))
    if method := special(cx, owner, "__getitem__"):
        return cx.call(method, at)
    if isinstance(at, slice):
        return _slice(cx, contents(cx, owner), at)
    held = peek(cx, owner)
    if isinstance(held, EnumMeta):
        return subscript(cx, cx.world.remember(("members", held), partial(dict, held.__members__)), at)
    if isinstance(owner, Place | Unplaced) and kind_of(held) == "list":
        is_nested = holds_changeables(cx, held)
        is_known = isinstance(at, int) and isinstance(held, list | deque)
        return part(cx, owner, from_start(cx, held, at) if is_nested or is_known else as_index(cx, at))
    held = contents(cx, owner)
    if isinstance(held, Sequence) and isinstance(at, int) and -len(held) <= at < len(held):
        return wrapped(cx, held[at])
    if isinstance(held, Indexed) or (isinstance(held, Expr) and held.type.kind == "str"):
        return cx.call(builtins.item, indexed(cx, held), as_index(cx, at))
    if isinstance(held, str):
        held = cx.world.remember(("characters", held), partial(list, held))
    if kind_of(held) not in ("list", "tuple") and not isinstance(held, range):
        _refuse_items(cx, held)
    return settle(cx, item_of(cx, to_expr(cx, held), at))


def _any_changes(cx: Context, items: Value) -> bool:
    return isinstance(items, list | deque) and any(can_change(cx, item) for item in bounded(cx, items))


def _refuse_items(cx: Context, value: Value) -> NoReturn:
    if isinstance(value, Grid):
        cx.refuse("a Grid must be a field of the game, a scene or a sprite", "Move it into the class.")
    if kind_of(value) == "never":
        cx.refuse("this comes from a list that nothing is ever put in, so it has no items", "Fill the list.")
    cx.refuse(f"{describe(value)} has no items", "Only lists, tuples, text, dicts and grids do.")


def _place_in_grid(cx: Context, at: Value) -> Value:
    if kind_of(at) != "tuple":
        cx.refuse("a Grid takes two numbers", "Write grid[x, y].")
    return at


def _slice(cx: Context, items: Value, cut: slice) -> Value:
    bounds = [cut.start, cut.stop, cut.step]
    if isinstance(items, Expr) and items.type.kind == "tuple":
        items = items_of_tuple(cx, items)
    if isinstance(items, Sequence) and all(isinstance(bound, int | None) for bound in bounds) and cut.step != 0:
        return Fresh(list(items)[cut]) if isinstance(items, list | deque) else items[cut]
    if cut.step is not None and not (isinstance(cut.step, int) and cut.step == 1):
        stepped = cx.call(builtins.stepped, items, *bounds)
        return cx.call(strings.join, "", stepped) if kind_of(items) == "str" else stepped
    if isinstance(items, Indexed):
        items = cx.call(builtins.list_, items)
    source = required(cx, to_expr(cx, items))
    ends = [
        as_index(cx, 0 if cut.start is None else cut.start),
        *([] if cut.stop is None else [as_index(cx, cut.stop)]),
    ]
    if source.type.kind == "str":
        return ops.call("String.slice", MARKUP, source, *ends)
    if source.type.kind not in ("list", "tuple"):
        cx.refuse(f"{describe(items)} cannot be sliced", "Only lists, tuples and text can.")
    type_ = types.list_of(sharing.cut_from(source, join(cx, *source.type.items), *ends), most_items(source.type))
    type_ = type_._replace(frozen=source.type.frozen or source.type.kind == "tuple")
    return ops.concat(type_, ops.slice_(coerce(cx, source, type_), *ends))


def assign_item(cx: Context, owner: Value, at: Value, value: Value) -> None:
    if isinstance(owner, GridField):
        cx.call(type(owner.declared).__setitem__, owner, _place_in_grid(cx, at), value)
    elif method := special(cx, owner, "__setitem__"):
        cx.call(method, at, value)
    elif isinstance(owner, Grid):
        _refuse_items(cx, owner)
    elif isinstance(at, slice):
        if at.step is not None:
            cx.refuse("a slice with a step cannot be assigned", "Assign its items in a loop.")
        cx.call(builtins.assign_slice, changeable(cx, owner), at.start, at.stop, value)
    else:
        set_part(cx, changeable(cx, owner), at if isinstance(at, int) else as_index(cx, at), value)


def make_range(cx: Context, *bounds: Value) -> Value:
    if not 1 <= len(bounds) <= 3:
        cx.refuse("range takes one to three numbers", "Write range(stop), or range(start, stop, step).")
    known = [bound for bound in bounds if isinstance(bound, int)]
    if len(known) == len(bounds) and known[2:] != [0]:
        return range(*known)
    if any(isinstance(bound, float) for bound in bounds):
        cx.refuse("range takes whole numbers", "Write int(...) around it, or divide with //.")
    start, stop, step = (cx.capture(as_index(cx, n)) for n in (*[0] * (len(bounds) == 1), *bounds, 1)[:3])
    turns = ops.arithmetic("-", stop, start)
    if step.constant and abs(step.value) == 1:
        turns = ops.arithmetic("*", turns, step)
    else:
        turns = ops.call("Math.ceil", INT, ops.arithmetic("/", turns, step, types.FLOAT))
        turns = ops.select(ops.truth(step), turns, cx.fault(INT, "a range's step is 0"))
    return Indexed(
        ops.call("Math.max", INT, turns, ops.number(0)),
        lambda at: settle(cx, ops.arithmetic("+", ops.arithmetic("*", to_expr(cx, at), step), start)),
    )
