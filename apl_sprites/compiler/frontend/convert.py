"""Convert between the values that lowering handles and typed IR expressions.

Converting a `Place` reads it, and what it holds may be a constant to convert or a reference to follow. So reading and
converting call each other, and are both here.
"""

import re
from collections import deque
from collections.abc import Hashable, Mapping
from enum import Enum
from typing import Any

from apl_sprites.bundle.text import from_device, to_device
from apl_sprites.compiler.frontend import alphabet, objects, unstarted
from apl_sprites.compiler.frontend.aliasing import constants, sharing
from apl_sprites.compiler.frontend.aliasing.sharing import CONSTANT, region_of, taken_from
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.mixed_dicts import mixed_dict
from apl_sprites.compiler.frontend.sizes import bounded
from apl_sprites.compiler.frontend.unification import Conflict, coerce, join, most_items, required, share_now
from apl_sprites.compiler.ir import heaps, ops, types
from apl_sprites.compiler.ir.nodes import SELF, Expr, Heap, Pool, Var
from apl_sprites.compiler.ir.types import BOOL, FLOAT, INT, MARKUP, RAW, STR, Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import (
    Borrow,
    Bound,
    Closure,
    Coroutine,
    Fresh,
    FreshDict,
    Indexed,
    Instance,
    Living,
    Lowered,
    Place,
    Unplaced,
    Value,
    describe,
)
from apl_sprites.compiler.model.world import MISSING, Cell, HeapCell
from apl_sprites.limits import LOCAL_CAPACITY, MAX_TABLE_ITEMS
from apl_sprites.runtime.stdlib.collections import Method

NOT_SHOWN_AS_TYPED = re.compile(r"""[<>&{@'"\t\r\n]|^ | $|  """)
PLAIN = {type(None), bool, int, float, str, tuple, list, range, Fresh, Instance, Living, Indexed, Coroutine}


def check_plain(cx: Context, cls: type) -> None:
    if cls not in PLAIN and (base := cx.world.remember(("base", cls), lambda: objects.overridden_base(cls))):
        cause = f"{cls.__name__} is a subclass of {base.__name__}, and a device would not run its methods"
        cx.refuse(cause, f"Make it a class with no base, and keep the {base.__name__} in an attribute.")


def to_expr(cx: Context, value: Value) -> Expr:
    if type(value) is Expr:
        return value
    check_plain(cx, type(value))
    match value:
        case None:
            return ops.NULL
        case Enum():
            return ops.const(*cx.world.symbol(value))
        case bool():
            return ops.const(value, BOOL)
        case int() | float():
            if value != value or (isinstance(value, int) and value.bit_length() > 1000):
                cx.refuse(f"{value!r:.20} is not a number that a device can hold", "Use an ordinary number, or None.")
            return ops.const(value, INT if isinstance(value, int) else FLOAT)
        case str():
            alphabet.add(cx.world, value)
            return ops.const(to_device(value), MARKUP if NOT_SHOWN_AS_TYPED.search(value) else STR)
        case bytes() | complex():
            cx.refuse(f"a device cannot hold {type(value).__name__}", "Use text, or a tuple of numbers.")
        case Fresh():
            return _at_home(_array(cx, value), value)
        case _ if cx.world.origins.tracked and (place := shared_place(cx, value)) and place is not value:
            return to_expr(cx, place)
        case list() | tuple() | range() | deque():
            return _table(cx, value)
        case Place():
            return taken_from(to_expr(cx, contents(cx, value)), region_of(value), value.cell)
        case Unplaced():
            return to_expr(cx, contents(cx, value))
        case Living(parts=parts, origin=origin):
            item = join(cx, *(entity.type for entity, _ in parts))
            type_ = types.list_of(item, sum(entity.capacity for entity, _ in parts))._replace(origin=origin)
            return ops.concat(type_, *(ids for _, ids in parts))
        case Instance(entity=entity):
            return ops.const(*cx.world.symbol(cx.world.instance if entity is cx.world.game else entity.cls))
        case Bound(function=function, receiver=receiver):
            function = cx.world.remember(("method", function), lambda: function)  # Equal `Dispatch`es are one symbol.
            return record(cx, Method, {"_function": function, "_receiver": receiver})
        case Closure():
            cx.refuse("a lambda or an inner function cannot be stored", "Make it a method, and store that.")
        case Coroutine(call=call):
            if call and call.is_question:
                unstarted.refuse_as_result(cx, value)
            remedy = "Run a script with yield from or start_script. For an iterator, keep a list and an index."
            cx.refuse("a script or an iterator cannot be stored", remedy)
        case Lowered():
            cx.refuse(f"{describe(value)} cannot be stored or compared", "Use its items or its fields.")
    return _constant_object(cx, value)


def _table(cx: Context, value: Value) -> Expr:
    if id(value) not in cx.world.tables:
        array = _array(cx, bounded(cx, value))
        if not array.constant:
            return array
        cx.world.tables[id(value)] = value, _as_constant(cx, array, value) if isinstance(value, list | deque) else array
    return cx.world.tables[id(value)][1]


def _constant_object(cx: Context, value: Value) -> Expr:
    if id(value) in cx.mode["converting"]:
        share_now(cx, [constants.origin_of(cx.world, value)], f"this {type(value).__name__} holds itself")
    if cls := objects.static_class(cx.world, value):
        try:
            with cx.having(converting=(*cx.mode["converting"], id(value))):
                made = record(cx, cls, objects.attributes_of(cx.world, value))
            made = ops.cast(made, made.type._replace(frozen=isinstance(value, frozenset | frozendict)))
            return _at_home(made, value) if isinstance(value, FreshDict) else _as_constant(cx, made, value)
        except Conflict as conflict:
            if not isinstance(value, Mapping):
                raise
            if isinstance(value, FreshDict):
                raise mixed_dict(cx, value, conflict) from None
    parts = getattr(value, "__dict__", {}).values() if objects.is_users(type(value)) else ()
    if any(constants.holds_shared(cx.world, part) for part in parts):
        objects.hold_by_value(cx.world, type(value))  # A part of it changes, so it is no constant.
    return ops.const(*cx.world.symbol(value))


def _as_constant(cx: Context, expr: Expr, value: Value) -> Expr:
    return taken_from(with_origin(expr, constants.origin_of(cx.world, value)), CONSTANT, None)


def with_origin(expr: Expr, origin: Hashable) -> Expr:
    return expr if origin == expr.type.origin else ops.cast(expr, expr.type._replace(origin=origin))


def heap_of(cx: Context, origin: Hashable) -> HeapCell:
    """The cell that stands for the items of a shared origin's heap."""
    found, origin = cx.world.heaps, cx.world.origins.find(origin)
    if origin not in found:
        cell = found[origin] = HeapCell("this", varies=True, capacity=LOCAL_CAPACITY, where=cx.where)
        items, free = (Var(f"_heap{len(found)}{part}", RAW, initial=ops.EMPTY, external=True) for part in ("", ".free"))
        cx.world.solver.update(cell, heap=Heap(origin, cell, items, free))
    cx.world.solver.depend(found[origin])
    return found[origin]


def fits_heap(cx: Context, cell: Cell, value: Value) -> None:
    """Raise a heap's capacity to fit a value, since all the lists in one heap have the same capacity."""
    maxlen, stated = maxlen_of(value), getattr(value, "capacity", None) if isinstance(value, list) else None
    if cell.stated and maxlen != (cell.capacity if cell.drops else None):
        cause = "a deque with a maxlen would be shared, and mixed with others that have another maxlen or none"
        cx.refuse(cause, "Give them all one maxlen, or use lists and cut them short yourself.")
    capacity = maxlen or max(cell.capacity, stated or 0, len(value) if isinstance(value, list) else 0)
    cx.world.solver.update(cell, capacity=capacity, drops=bool(maxlen), stated=True)


def shared_place(cx: Context, value: Value) -> Place | None:
    """Where a list or an object is, if it lives in a heap."""
    if not cx.world.origins.tracked:
        return None
    if isinstance(value, Expr):
        reference = value if value.type.kind == "reference" else value.type.origin
        if not isinstance(reference, Expr):
            return None
        reference = ops.cast(reference, reference.type._replace(optional=value.type.optional))
        return Place(reference.type.origin.item, cx.capture(reference, "reference"))
    if isinstance(value, Place):
        return value if value.cell.heap and not value.path else None
    if isinstance(value, Unplaced):
        return shared_place(cx, value.value)
    if isinstance(value, Fresh | FreshDict) or not constants.is_shared(cx.world, value):
        return None
    cell = heap_of(cx, constants.origin_of(cx.world, value))
    if id(value) not in cell.constants:
        cell.constants[id(value)] = cell.heap.constants, value
        cx.world.solver.update(cell.heap, constants=cell.heap.constants + 1)
        fits_heap(cx, cell, value)
        held = _in_heap(cx, value)
        cx.world.solver.update(cell, type=join(cx, cell.type, held.type))
    return Place(cell, ops.const(cell.constants[id(value)][0], cell.heap.reference))


def _in_heap(cx: Context, constant: Value) -> Expr:
    with cx.having(converting=()):
        held = _table(cx, constant) if isinstance(constant, list | deque) else _constant_object(cx, constant)
    return ops.cast(held, sharing.with_sources(held.type, lambda _: frozenset())._replace(origin=None))


def heap_at_start(cx: Context, cell: HeapCell) -> Expr:
    """A heap's items when the game starts."""
    held = [coerce(cx, _in_heap(cx, value), cell.type) for _, value in list(cell.constants.values())]
    return ops.array([ops.const(types.zero(cell.type), cell.type), *held])


def storable(cx: Context, value: Value) -> Value:
    """The value as a field or an item would hold it now: its contents, unless it is shared."""
    return shared_place(cx, value) or contents(cx, value)


def to_stored(cx: Context, value: Value) -> Expr:
    """As `to_expr`, but a reference for what is shared."""
    place = shared_place(cx, value)
    return place.owner if place and place.owner else to_expr(cx, value)


def record(cx: Context, cls: type, attributes: Mapping[str, Value], unset: Expr = ops.NULL) -> Expr:
    names, held_as = objects.layout(cx.world, cls), cx.world.records.get(cls, cls)
    if held_as is not cls:  # An attribute of another class is None, unless it is a constant of this one.
        others = dict.fromkeys(set(names).difference(objects.own_layout(cx.world, cls)))
        defaults = {name: getattr(cls, name) for name in names if objects.has_default(cls, name)}
        attributes = {**others, **defaults, **attributes, objects.CLASS: cls}
    items = [to_attribute(cx, attributes[name]) if name in attributes else unset for name in names]
    return ops.array(items, Type("tuple", items=tuple(item.type for item in items), names=names, cls=held_as))


def to_attribute(cx: Context, value: Value) -> Expr:
    check_unbounded(cx, value)
    return to_stored(cx, value)


def maxlen_of(value: Value) -> int | None:
    if isinstance(value, Place):
        return value.cell.capacity if value.cell.drops and not value.path else None
    return (
        value.maxlen if isinstance(value, deque) else value.capacity if type(value) is Fresh and value.drops else None
    )


def check_unbounded(cx: Context, value: Value) -> None:
    if maxlen_of(value) and not shared_place(cx, value):
        cause = "a deque with a maxlen cannot be kept inside a list, a dict or an object"
        cx.refuse(cause, "Make it a field of the game or a sprite.")


def _at_home(expr: Expr, value: Fresh | FreshDict) -> Expr:
    expr = with_origin(expr, value.origin)
    return taken_from(expr, value.home) if value.home else expr


def contents(cx: Context, value: Value) -> Value:
    """A list or an object as it is now. Anything else is returned as it came."""
    value = shared_place(cx, value) or value
    if isinstance(value, Unplaced):
        return value.value
    if not isinstance(value, Place):
        return value
    if value.path:
        held = part_of(cx, contents(cx, value.outside), value.path[-1])
    else:
        is_fixed = value.fixed is not MISSING and not value.cell.mutated
        held = value.fixed if is_fixed else load(cx, value.cell, value.owner)
    borrow = used_borrow(cx, value)
    if not isinstance(held, Expr):
        return held
    held = taken_from(held, region_of(value), value.cell)
    if borrow and borrow.gone and borrow.kept:
        return cx.capture(ops.select(ops.read(borrow.gone), ops.read(borrow.kept), held, held.type))
    return held if value.borrows else cx.capture(held)


def used_borrow(cx: Context, place: Place) -> Borrow | None:
    borrow = place.borrows[-1] if place.borrows else None
    if not borrow or borrow.depth != len(place.path):
        return None
    borrow.looping = next((loop for loop in cx.mode["loops"] if loop not in borrow.loops), None)
    if borrow.displaced:
        cx.world.solver.learn(facts.IsDisplaced(borrow.key))
    return borrow


def peek(cx: Context, value: Value) -> Value:
    """As `contents`, but it emits no code, so the result is good only for its type."""
    if not isinstance(value, Place | Unplaced) and not cx.world.heaps:
        return value
    with cx.into([]), cx.having(capturing=False):
        return contents(cx, value)


def part_of(cx: Context, whole: Value, step: Value) -> Value:
    """Read an item, or an attribute if `step` is a name."""
    if isinstance(step, str):
        whole = to_expr(cx, whole) if isinstance(whole, Bound) else whole
        if not isinstance(whole, Expr):
            return objects.attributes_of(cx.world, whole).get(step)
        number = attribute_number(cx, whole, step)
        return ops.index(required(cx, whole), number, whole.type.items[number])
    if isinstance(whole, list | deque) and isinstance(step, int) and 0 <= step < len(whole):
        return whole[step]
    return item_of(cx, to_expr(cx, whole), step)


def attribute_number(cx: Context, whole: Expr, name: str) -> int:
    if name not in whole.type.names:
        cx.refuse(f'{describe(whole)} has no "{name}"', "Test what it is first.")
    return whole.type.names.index(name)


def locate(cx: Context, sprite: Expr, pool: Pool) -> tuple[Expr, Expr]:
    """A sprite's slot, and whether it has not been given to another since."""
    sprite_id = ops.bare(sprite)
    handle = cx.handles.get(sprite_id)
    if handle is None:
        known = ops.make("coalesce", INT, sprite, ops.number(0)) if sprite.type.optional else sprite
        handle = ops.handle(known, cx.world.slots)
    elif sprite_id in cx.just_spawned or (
        (handle is SELF or not cx.is_script) and not cx.may(facts.Spawns(cx.key, pool))
    ):
        return handle, ops.TRUE
    return handle, ops.compare("==", ops.read(pool.id, handle), sprite_id)


def load(cx: Context, cell: Cell, owner: Expr | None = None) -> Value:
    cell.was_read = True
    cx.world.solver.depend(cell)
    if not cell.varies and not (owner and owner.type.optional):
        return cell.declared
    type_ = cell.type._replace(most=min(cell.type.most, cell.capacity))
    if not owner:
        return cx.capture(ops.cast(ops.read(cell), type_), cell.name)
    if cell.heap:
        type_ = type_._replace(optional=owner.type.optional, origin=owner)
        held = ops.cast(heaps.target(cell.heap, owner), type_)
        return cx.capture(
            ops.select(ops.compare("==", owner, ops.NULL), ops.NULL, held, type_) if type_.optional else held
        )
    assert cell.pool
    handle, valid = locate(cx, owner, cell.pool)
    if valid is ops.TRUE:
        return cx.capture(ops.cast(ops.read(cell, handle), type_), cell.name)
    otherwise = initial_value(cx, cell)
    current = ops.read(cell, handle) if cell.varies else otherwise
    if cell.varies and cx.world.solver.holds(facts.IsMortal(cell.pool)):
        if cx.is_script or ops.bare(owner) not in cx.handles:
            cx.world.solver.learn(facts.IsReadAfterDeath(cell.pool))
        remedy = "Test it with `if` first, or copy its fields sooner."
        gone = cx.fault(otherwise.type, "this sprite was destroyed", remedy)
        otherwise = ops.select(ops.compare("<", owner, 0), otherwise, gone)
    if owner.type.optional:
        nothing = cx.fault(otherwise.type, f"None has no {cell.name}", "Test the sprite with `if` first.")
        otherwise = ops.select(ops.compare("==", owner, ops.NULL), nothing, otherwise)
    return cx.capture(ops.select(valid, current, otherwise, type_ if cell.varies else otherwise.type), cell.name)


def initial_value(cx: Context, cell: Cell) -> Expr:
    if cell.declared is MISSING:
        return ops.const(types.zero(cell.type), cell.type)
    first = to_stored(cx, cell.declared)
    return coerce(cx, first, cell.type) if cell.varies else first


def item_of(cx: Context, items: Expr, at: Value) -> Expr:
    """An item of a list or a tuple, or a fault."""
    items, at = required(cx, items), as_index(cx, at)
    if items.type.kind == "tuple" and at.constant and -len(items.type.items) <= at.value < len(items.type.items):
        return ops.index(items, at, items.type.items[at.value])
    item = join(cx, *items.type.items, what="an item of this")
    items = coerce(cx, items, types.list_of(item, most_items(items.type)))
    missing = cx.fault(item, "the index is out of range", "Compare it with the length first.")
    if not item.optional and item.kind != "none":
        return ops.make("coalesce", item, ops.index(items, at, item._replace(optional=True)), missing)
    items, at = cx.capture(items), cx.capture(at)
    inside = ops.and_(
        ops.compare("<", at, ops.length(items)), ops.compare(">=", at, ops.make("neg", INT, ops.length(items)))
    )
    return ops.select(inside, ops.index(items, at, item), missing)


def _array(cx: Context, items: Any) -> Expr:
    if len(items) > MAX_TABLE_ITEMS:
        cx.refuse(f"this has {len(items)} items, and the limit is {MAX_TABLE_ITEMS}", "Use a smaller table.")
    exprs = [to_attribute(cx, item) if isinstance(item, deque) else to_stored(cx, item) for item in items]
    if isinstance(items, tuple):
        type_ = types.tuple_of(*(expr.type for expr in exprs))
        names = getattr(items, "_fields", ())
        return ops.array(exprs, type_._replace(names=names, cls=type(items)) if names else type_)
    try:
        item = join(cx, *(expr.type for expr in exprs))
    except Conflict as conflict:
        if isinstance(items, Fresh) or not all(isinstance(each, Mapping) for each in items):
            whole = objects.dict_with_values(cx.world, items)
            if whole and id(whole) not in cx.mode["converting"]:
                raise mixed_dict(cx, whole, conflict) from None
            raise
        exprs = [ops.const(*cx.world.symbol(each)) for each in items]  # Unlike dicts can still be looked up.
        item = join(cx, *(expr.type for expr in exprs))
    item = sharing.side_by_side(item, [expr.type for expr in exprs])
    return ops.array([coerce(cx, expr, item) for expr in exprs], types.list_of(item, len(exprs)))


def settle(cx: Context, expr: Expr) -> Value:
    """An expression as the Python value if it turned out to be constant, or as a place if it is a reference."""
    if place := shared_place(cx, expr):
        return place
    if not expr.constant or expr.type.kind in ("sprite", "raw", "list"):
        return expr
    return _python(cx, expr.value, expr.type)


def _python(cx: Context, held: Any, type_: Type) -> Value:
    if held is None:
        return None
    match type_.kind:
        case "symbol":
            symbol = cx.world.symbols[held]
            return cx.game if symbol is cx.world.instance else symbol
        case "str":
            return from_device(held)
        case "tuple" if not type_.cls:
            return tuple(settle(cx, ops.const(*pair)) for pair in zip(held, type_.items, strict=True))
        case "tuple":
            return ops.const(held, type_)
        case "float":
            return float(held)
    return held


def table(cx: Context, symbol: Expr, results: dict[int, Value]) -> Expr:
    """Map a symbol to its entry in `results`, through a constant table."""
    low, high = min(results), max(results)
    rows = _array(cx, [results.get(number, results[low]) for number in range(low, high + 1)])
    return ops.index(rows, ops.arithmetic("-", ops.cast(symbol, INT), low), rows.type.item)


def is_member(cx: Context, value: Expr, base: type | tuple[type, ...]) -> bool:
    """Whether the device chooses a value among members of Enums that extend `base`, as an IntEnum extends int."""
    return value.type.kind == "symbol" and all(isinstance(cx.world.symbols[n], base) for n in value.type.options)


def member_values(cx: Context, member: Expr) -> Expr:
    """`member.value`, for an Enum's member that the device chooses."""
    return table(cx, member, {number: cx.world.symbols[number].value for number in member.type.options})


def as_number(cx: Context, value: Value) -> Expr:
    expr = required(cx, to_expr(cx, value))
    if is_member(cx, expr, (int, float)):
        return member_values(cx, expr)
    if expr.type.kind == "never":  # An item of a list that nothing has been put in.
        return ops.cast(expr, INT)
    if not expr.type.numeric:
        remedy = "Give it a number first." if value is None else "Use its .value." if expr.type.kind == "symbol" else ""
        cx.refuse(f"a number is needed here, not {describe(value)}", remedy or "Convert it, or use another value.")
    return coerce(cx, expr, INT) if expr.type.kind == "bool" else expr


def as_index(cx: Context, value: Value) -> Expr:
    expr = as_number(cx, value)
    if expr.type.whole or (ops.bare(expr).op == "call" and ops.bare(expr).value == "Math.floor"):
        return ops.cast(expr, INT)
    expr = cx.capture(expr)
    broken = cx.fault(INT, "a whole number is needed here", "Write int(...) around it, or divide with //.")
    return ops.select(ops.truth(ops.arithmetic("rem", expr, 1)), broken, expr, INT)
