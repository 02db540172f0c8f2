"""What `runtime` can ask of the front end, beyond what a game can."""

from collections.abc import Callable

from apl_sprites.compiler.frontend import alphabet, comparisons
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import contents, settle, shared_place, to_expr, to_stored
from apl_sprites.compiler.frontend.storage import capacity_of, changeable, full, splice
from apl_sprites.compiler.frontend.unification import required
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Effect, Expr
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model.values import Coroutine, Indexed, Place, Value, is_static
from apl_sprites.errors import did_you_mean
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.stdlib import builtins, characters


@built_in(intrinsics.splice)
def _splice(cx: Context, items: Value, start: Value, stop: Value, new: Value) -> None:
    splice(cx, changeable(cx, items), start, stop, new)


@built_in(intrinsics.key_position)
def _key_position(cx: Context, keys: Value, key: Value) -> Value:
    keys = contents(cx, keys)
    at = cx.capture(comparisons.position(cx, keys, key), "key")
    if isinstance(keys, list) and is_static(keys) and is_static(key) and at.value < 0:
        cx.refuse(f"there is no key {key!r}", did_you_mean(key, keys, "The keys"))
    missing = cx.fault(INT, "there is no such key", "Test with `in` first, or use get.")
    return settle(cx, ops.select(ops.compare(">=", at, 0), at, missing))


@built_in(intrinsics.constant)
def _constant(cx: Context, value: Value, what: str) -> Value:
    if not is_static(value):
        cx.refuse(f"{what} must be a constant", "Write the number out.")
    return value


@built_in(intrinsics.is_constant)
def _is_constant(_: Context, value: Value) -> bool:
    return is_static(value)


@built_in(intrinsics.is_iterator)
def _is_iterator(_: Context, items: Value) -> bool:
    return isinstance(items, Coroutine)


@built_in(intrinsics.capacity)
def _capacity(cx: Context, items: Value) -> Value:
    return capacity_of(changeable(cx, items))


@built_in(intrinsics.drops)
def _drops(cx: Context, items: Value) -> Value:
    place = changeable(cx, items)
    return place.cell.drops and not place.path


@built_in(intrinsics.overflow)
def _overflow(cx: Context, items: Value) -> None:
    cx.raise_fault(*full(capacity_of(changeable(cx, items))))


@built_in(intrinsics.position)
def _position(cx: Context, items: Value, item: Value) -> Value:
    return settle(cx, comparisons.position(cx, contents(cx, items), contents(cx, item)))


@built_in(intrinsics.peek)
def _peek(cx: Context, items: Value, at: Value) -> Value:
    items = contents(cx, items)
    if isinstance(items, Indexed):
        return items.item(at)
    if isinstance(items, list | tuple) and items and is_static(items) and all(item == items[0] for item in items):
        return items[0]
    array = to_expr(cx, items)
    item = types.join_all(array.type.items)
    return settle(cx, ops.cast(ops.index(array, to_expr(cx, at), item._replace(optional=True)), item))


@built_in(intrinsics.present)
def _present(cx: Context, value: Value, cause: str, remedy: str = "") -> Value:
    if isinstance(value, Place) and not shared_place(cx, value):
        return value
    expr = to_stored(cx, value)
    type_ = INT if value is None else expr.type.required
    return settle(cx, ops.make("coalesce", type_, expr, cx.fault(type_, cause, remedy)))


@built_in(intrinsics.fault)
def _fault(cx: Context, cause: str, remedy: str = "") -> None:
    cx.raise_fault(cause, remedy)


@built_in(intrinsics.seldom)
def _seldom(cx: Context) -> None:
    cx.emit(Effect(cx.where, "seldom"))


@built_in(intrinsics.used)
def _used(_: Context, value: Value) -> bool:
    return isinstance(value, Expr | Place) or bool(value)


@built_in(intrinsics.is_whole)
def _is_whole(cx: Context, value: Value) -> bool:
    return to_expr(cx, value).type.whole


@built_in(builtins.is_inexact)
def _is_inexact(cx: Context, value: Value) -> bool:
    return value.type.kind in ("float", "number") if isinstance(value, Expr) else isinstance(value, float)


@built_in(characters.passes)
def _passes(cx: Context, character: Value, test: Callable[[str], bool]) -> Value:
    if isinstance(character, str):
        return test(character)
    runs, held = alphabet.ranges(cx.world, test), to_expr(cx, character)
    lone = tuple(run[0] for run in runs if len(run) == 1)
    ends = [(to_expr(cx, run[0]), to_expr(cx, run[-1])) for run in runs if len(run) > 1]
    within = [ops.and_(ops.compare(">=", held, first), ops.compare("<=", held, last)) for first, last in ends]
    return settle(cx, ops.or_(*within, to_expr(cx, comparisons.contains(cx, lone, held))))


@built_in(characters.changes)
def _changes(cx: Context, change: Callable[[str], str]) -> Value:
    return alphabet.changes(cx.world, change)


@built_in(characters.ascii_case)
def _ascii_case(cx: Context, text: Value, upper: bool) -> Value:
    held = required(cx, to_expr(cx, text))
    return ops.call("String.toUpperCase" if upper else "String.toLowerCase", held.type, held)


@built_in(intrinsics.actor)
def _actor(cx: Context) -> Value:
    return cx.actor
