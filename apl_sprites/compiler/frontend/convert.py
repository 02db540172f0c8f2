"""Between Python's values and the device's."""

import math
import re
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, cast

from apl_sprites.bundle.text import from_device, to_device
from apl_sprites.compiler.frontend import alphabet, families, objects
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.aliasing.sharing import CONSTANT, region_of, taken_from
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.sizes import bounded
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import SELF, Expr, Pool
from apl_sprites.compiler.ir.types import BOOL, FLOAT, INT, MARKUP, NEVER, STR, Mismatch, Type
from apl_sprites.compiler.model.values import (
    MISSING,
    Borrowed,
    Bound,
    Closure,
    Coroutine,
    Dispatch,
    Either,
    Fresh,
    FreshDict,
    Indexed,
    Instance,
    Link,
    Living,
    Lowered,
    Part,
    Place,
    Value,
    Wait,
)
from apl_sprites.compiler.model.world import Cell
from apl_sprites.errors import BuildError
from apl_sprites.limits import DEEPEST_TYPE, MOST_TABLE_ITEMS
from apl_sprites.runtime.stdlib.collections import Method

NOT_SHOWN_AS_TYPED = re.compile(r"""[<>&{@'"\t\r\n]|^ | $|  """)
_LOOKED_UP = {"__str__", "__repr__", "__format__", "__len__", "__getitem__", "__contains__"}
"""For a constant that is chosen on the device, these are worked out for each option, to make a table."""
IS_NONE = "this value is None", "Test it with `is None` first."
_PLAIN = {type(None), bool, int, float, str, tuple, list, range, Fresh, Instance, Living, Indexed, Coroutine}
_KINDS = dict.fromkeys([Place, Either, Borrowed, Living, Fresh], "list") | {
    type(None): "None",
    FreshDict: "dict",
    Bound: "a method",
    Closure: "a function",
    Coroutine: "a generator",
    Indexed: "a range",
    Part: "a Grid",
    Wait: "a wait",
}


class Conflict(BuildError):
    """A value would need two types."""

    kinds: tuple[str, str]


def check_plain(cx: Context, cls: type) -> None:
    if cls not in _PLAIN and (base := cx.world.remember(("base", cls), lambda: objects.overridden_base(cls))):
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
        case list() | tuple() | range() | deque():
            if id(value) not in cx.world.tables:
                array = _array(cx, bounded(cx, value))
                if not array.constant:
                    return array
                array = taken_from(array, CONSTANT, None) if isinstance(value, list | deque) else array
                cx.world.tables[id(value)] = value, array
            return cx.world.tables[id(value)][1]
        case Place():
            return taken_from(to_expr(cx, contents(cx, value)), region_of(value), value.cell)
        case Borrowed() | Either():
            return to_expr(cx, contents(cx, value))
        case Living(parts=parts):
            item = join(cx, *(entity.type for entity, _ in parts))
            return ops.concat(
                types.list_of(item, sum(entity.capacity for entity, _ in parts)), *(ids for _, ids in parts)
            )
        case Instance(entity=entity):
            return ops.const(*cx.world.symbol(cx.world.instance if entity is cx.world.game else entity.cls))
        case Bound(function=function, receiver=receiver):
            return record(cx, Method, {"_function": function, "_receiver": receiver})
        case Closure():
            cx.refuse("a lambda or an inner function cannot be stored", "Make it a method, and store that.")
        case Coroutine():
            remedy = "Run a script with yield from or start_script. For an iterator, keep a list and an index."
            cx.refuse("a script or an iterator cannot be stored", remedy)
        case Lowered():
            cx.refuse(f"{describe(value)} cannot be stored or compared", "Use its items or its fields.")
    if cls := objects.static_class(cx.world, value):
        try:
            made = record(cx, cls, objects.attributes_of(cx.world, value))
            made = ops.cast(made, made.type._replace(frozen=isinstance(value, frozenset | frozendict)))
            return _at_home(made, value) if isinstance(value, FreshDict) else taken_from(made, CONSTANT, None)
        except Conflict as conflict:
            if not isinstance(value, Mapping):
                raise
            if isinstance(value, FreshDict):
                raise mixed_dict(conflict) from None
    return ops.const(*cx.world.symbol(value))


def mixed_dict(conflict: BuildError) -> BuildError:
    cause = conflict.cause.replace("this would be", "this dict would hold")
    return BuildError(
        conflict.where, cause, "A dict that changes holds one kind of value. Use a dataclass for several."
    )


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
    return to_expr(cx, value)


def maxlen_of(value: Value) -> int | None:
    if isinstance(value, Place):
        return value.cell.capacity if value.cell.drops and not value.path else None
    return (
        value.maxlen if isinstance(value, deque) else value.capacity if type(value) is Fresh and value.drops else None
    )


def check_unbounded(cx: Context, value: Value) -> None:
    if maxlen_of(value):
        cause = "a deque with a maxlen cannot be kept inside a list, a dict or an object"
        cx.refuse(cause, "Make it a field of the game or a sprite.")


def _at_home(expr: Expr, value: Fresh | FreshDict) -> Expr:
    return taken_from(expr, value.home) if value.home else expr


def contents(cx: Context, value: Value) -> Value:
    """A list or an object as it is now. Anything else is returned as it came."""
    if isinstance(value, Borrowed):
        return value.value
    if isinstance(value, Either):
        return cx.capture(_chosen(cx, value))
    if not isinstance(value, Place):
        return value
    if value.path:
        held = part_of(cx, contents(cx, value.outside), value.path[-1])
    else:
        is_fixed = value.fixed is not MISSING and not value.cell.mutated
        held = value.fixed if is_fixed else load(cx, value.cell, value.owner)
    link = used_link(cx, value)
    if not isinstance(held, Expr):
        return held
    held = taken_from(held, region_of(value), value.cell)
    if link and link.gone and link.kept:
        return cx.capture(ops.select(ops.read(link.gone), ops.read(link.kept), held, held.type))
    return held if value.links else cx.capture(held)


def _chosen(cx: Context, either: Either) -> Expr:
    with cx.having(capturing=False):  # An option that is not meant may fault, so it must not be read.
        options = [to_expr(cx, option) for option in either.options]
    type_ = join(cx, *(option.type for option in options))
    result = coerce(cx, options.pop(), type_)
    for number, option in enumerate(options):
        result = ops.select(ops.compare("==", either.which, number), coerce(cx, option, type_), result, type_)
    return result


def used_link(cx: Context, place: Place) -> Link | None:
    link = place.links[-1] if place.links else None
    if not link or link.depth != len(place.path):
        return None
    link.looping = next((loop for loop in cx.loops if loop not in link.loops), None)
    if link.displaced:
        cx.world.mark(("displaced", link.key))
    return link


def peek(cx: Context, value: Value) -> Value:
    """The contents, only to learn their type."""
    if not isinstance(value, Place | Either | Borrowed):
        return value
    with cx.having(out=[], capturing=False):
        return contents(cx, value)


def part_of(cx: Context, whole: Value, step: Value) -> Value:
    """An item or an attribute."""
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
        cx.refuse("a device cannot follow a chain of objects to change one", "Keep them in a list.")
    return whole.type.names.index(name)


def class_of(cx: Context, value: Value) -> type | None:
    """For an object or a named tuple."""
    for known, cls in cx.classes:
        if known is value:
            return cls
    if type(value) in _PLAIN or type(value := peek(cx, value)) in _PLAIN:
        return None
    if isinstance(value, Expr):
        return cast(type | None, value.type.cls)
    if isinstance(value, Bound):
        return Method
    check_plain(cx, type(value))
    own = not isinstance(value, Lowered) and (isinstance(value, tuple) or objects.is_users(type(value)))
    return type(value) if own else objects.static_class(cx.world, value)


def special(cx: Context, value: Value, name: str) -> Bound | None:
    """A value's method for an operator or a protocol, such as `__add__`."""
    if type(value) is Expr:
        if not (value.type.cls or value.type.options) or (name in _LOOKED_UP and value.type.kind == "symbol"):
            return None
    elif type(value) in _PLAIN and type(value) is not Instance:
        return None
    methods = {objects.user_method(cls, name) for cls in classes_of(cx, value)}
    if not any(methods):
        return None
    return Bound(methods.pop() if len(methods) == 1 else Dispatch(name), value)


def classes_of(cx: Context, value: Value) -> Iterable[type]:
    """Those that an object, a sprite, a stage or an Enum's member may have."""
    if type(value) is Expr and not value.type.cls:
        if value.type.kind == "sprite":
            return [cx.world.numbered(number).cls for number in value.type.options]
        return {type(cx.world.symbols[number]) for number in value.type.options}
    if isinstance(value, Instance):
        return [value.entity.cls]
    cls = type(value) if isinstance(value, Enum) else class_of(cx, value)
    return objects.members_of(cls) if cls else ()


def locate(cx: Context, sprite: Expr, pool: Pool) -> tuple[Expr, Expr]:
    """A sprite's slot, and whether it has not been given to another since."""
    sprite_id = ops.bare(sprite)
    handle = cx.handles.get(sprite_id)
    if handle is None:
        known = ops.make("coalesce", INT, sprite, ops.number(0)) if sprite.type.optional else sprite
        handle = ops.handle(known, cx.world.slots)
    elif sprite_id in cx.newborn or ((handle is SELF or not cx.is_script) and not cx.may("spawn", pool)):
        return handle, ops.TRUE
    return handle, ops.compare("==", ops.read(pool.id, handle), sprite_id)


def load(cx: Context, cell: Cell, owner: Value = None) -> Value:
    cell.was_read = True
    if not cell.varies and not (isinstance(owner, Expr) and owner.type.optional):
        return cell.initial
    type_ = cell.type._replace(most=min(cell.type.most, cell.capacity))
    if not cell.pool:
        return cx.capture(ops.cast(ops.read(cell), type_), cell.name)
    handle, valid = locate(cx, owner, cell.pool)
    if valid is ops.TRUE:
        return cx.capture(ops.cast(ops.read(cell, handle), type_), cell.name)
    otherwise = first_value(cx, cell)
    current = ops.read(cell, handle) if cell.varies else otherwise
    if cell.varies and ("mortal", cell.pool) in cx.world.marks:
        if cx.is_script or ops.bare(owner) not in cx.handles:
            cx.world.mark(("read later", cell.pool))
        remedy = "Test it with `if` first, or copy its fields sooner."
        gone = cx.fault(otherwise.type, "this sprite was destroyed", remedy)
        otherwise = ops.select(ops.compare("<", owner, 0), otherwise, gone)
    if owner.type.optional:
        nothing = cx.fault(otherwise.type, f"None has no {cell.name}", "Test the sprite with `if` first.")
        otherwise = ops.select(ops.compare("==", owner, ops.NULL), nothing, otherwise)
    return cx.capture(ops.select(valid, current, otherwise, type_ if cell.varies else otherwise.type), cell.name)


def first_value(cx: Context, cell: Cell) -> Expr:
    if cell.initial is MISSING:
        return ops.const(types.zero(cell.type), cell.type)
    first = to_expr(cx, cell.initial)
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
    if len(items) > MOST_TABLE_ITEMS:
        cx.refuse(f"this has {len(items)} items, and the limit is {MOST_TABLE_ITEMS}", "Use a smaller table.")
    exprs = [to_attribute(cx, item) if isinstance(item, deque) else to_expr(cx, item) for item in items]
    if isinstance(items, tuple):
        type_ = types.tuple_of(*(expr.type for expr in exprs))
        names = getattr(items, "_fields", ())
        return ops.array(exprs, type_._replace(names=names, cls=type(items)) if names else type_)
    try:
        item = join(cx, *(expr.type for expr in exprs))
    except Conflict:
        if isinstance(items, Fresh) or not all(isinstance(each, Mapping) for each in items):
            raise
        exprs = [ops.const(*cx.world.symbol(each)) for each in items]  # Unlike dicts can still be looked up.
        item = join(cx, *(expr.type for expr in exprs))
    item = sharing.side_by_side(item, [expr.type for expr in exprs])
    return ops.array([coerce(cx, expr, item) for expr in exprs], types.list_of(item, len(exprs)))


def settle(cx: Context, expr: Expr) -> Value:
    """An expression that turned out to be constant, as the Python value."""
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


def describe(value: Value) -> str:
    if isinstance(value, Expr):
        return str(value.type)
    if isinstance(value, Place) and not value.path:
        return (
            str(value.cell.type)
            if value.cell.varies
            else describe(value.cell.initial if value.fixed is MISSING else value.fixed)
        )
    if isinstance(value, Instance):
        return value.entity.name
    return _KINDS.get(type(value), type(value).__name__)


def join(cx: Context, *each: Type, what: str = "this", widen: bool = False) -> Type:
    joined = NEVER
    for type_ in dict.fromkeys(each):
        try:
            joined = types.join(joined, type_, widen)
        except Mismatch:
            families.unite(cx.world, joined, type_)
            what, joined, type_ = families.clash(joined, type_) or (what, joined, type_)
            cause, remedy = (
                f"{what} would be both {joined} and {type_}",
                "Keep to one kind of value, or to that and None.",
            )
            if all(each.cls and issubclass(each.cls, tuple) for each in (joined, type_)):
                remedy = "Make the two dataclasses, which can share a list or a field."
            if "symbol" in (joined.kind, type_.kind) and (joined.numeric or type_.numeric):
                remedy = "Turn a number into a member, as in Level(self.level + 1), or keep to numbers."
            conflict = Conflict(cx.where, cause, remedy)
            conflict.kinds = joined.kind, type_.kind
            raise conflict from None
    if types.depth(joined) > DEEPEST_TYPE:
        cx.refuse(f"{what} would be nested more than {DEEPEST_TYPE} deep", "Use a flat list.")
    return joined


def _held_alike(a: Type, b: Type) -> bool:
    """Only bools are held differently from what they widen to."""
    if not a.items or not b.items:
        return a.kind != "bool" or b.kind in ("bool", "raw")
    wanted = b.items if b.kind == "tuple" else b.items * len(a.items)
    return all(map(_held_alike, a.items, wanted, strict=False))


def coerce(cx: Context, expr: Expr, type_: Type) -> Expr:
    """The value as a wider type holds it."""
    if expr.type == type_ or (_held_alike(expr.type, type_) and not (expr.type.cls and NEVER in expr.type.items)):
        return ops.cast(expr, type_)
    if expr.type.optional:
        inner = coerce(cx, ops.cast(expr, expr.type.required), type_)
        return ops.select(ops.compare("==", expr, ops.NULL), ops.NULL, inner, type_)
    if expr.type.kind == "bool":
        return ops.select(expr, ops.number(1), ops.number(0), type_)
    if expr.type.kind == "tuple":
        sources = expr.type.items
    elif expr.constant or ops.bare(expr).op == "array":
        sources = expr.type.items * ops.length(expr).value
    else:
        cx.refuse("a list of bools cannot become a list of numbers", "Write int(...) around its items.")
    targets = type_.items if type_.kind == "tuple" else type_.items * len(sources)
    items = [
        ops.const(types.zero(b), b) if a == NEVER else coerce(cx, ops.index(expr, n, a), b)
        for n, (a, b) in enumerate(zip(sources, targets, strict=True))
    ]
    return ops.array(items, type_)


def required(cx: Context, expr: Expr) -> Expr:
    """The value, where None would make Python raise."""
    if not expr.type.optional:
        return expr
    type_ = expr.type.required
    return ops.make("coalesce", type_, expr, cx.fault(type_, *IS_NONE))


def table(cx: Context, symbol: Expr, results: dict[int, Value]) -> Expr:
    """Look up what each symbol gives."""
    low, high = min(results), max(results)
    rows = _array(cx, [results.get(number, results[low]) for number in range(low, high + 1)])
    return ops.index(rows, ops.arithmetic("-", ops.cast(symbol, INT), low), rows.type.item)


def as_number(cx: Context, value: Value) -> Expr:
    expr = required(cx, to_expr(cx, value))
    if expr.type.kind == "symbol" and all(isinstance(cx.world.symbols[n], int | float) for n in expr.type.options):
        return table(cx, expr, {number: cx.world.symbols[number].value for number in expr.type.options})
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


def most_items(type_: Type) -> float:
    return len(type_.items) if type_.kind == "tuple" else type_.most if type_.kind == "list" else math.inf
