"""Find the one type that several values share, and convert each value to it."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NoReturn

from apl_sprites.compiler.frontend import families, objects
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import NEVER, NoCommonType, Type
from apl_sprites.compiler.model.origins import Origins
from apl_sprites.compiler.model.solver import Restart
from apl_sprites.errors import BuildError
from apl_sprites.limits import MAX_TYPE_DEPTH

IS_NONE = "this value is None", "Test it with `is None` first."


class Conflict(BuildError):
    """Raised when one value would need two types that have no common one."""

    kinds: tuple[str, str]


def join(cx: Context, *each: Type, what: str = "this", widen: bool = False) -> Type:
    if cx.world.origins.tracked and _unite_origins(cx.world.origins, each):
        raise Restart
    joined = NEVER
    for type_ in dict.fromkeys(each):
        try:
            joined = types.join(joined, type_, widen)
        except NoCommonType:
            families.unite(cx.world, joined, type_)
            what, joined, type_ = families.clash(joined, type_) or (what, joined, type_)
            cause, remedy = (
                f"{what} would be both {_name(cx, joined)} and {_name(cx, type_)}",
                "Keep to one kind of value, or to that and None.",
            )
            if all(each.cls and issubclass(each.cls, tuple) for each in (joined, type_)):
                remedy = "Make the two dataclasses, which can share a list or a field."
            if "symbol" in (joined.kind, type_.kind) and (joined.numeric or type_.numeric):
                remedy = "Turn a number into a member, as in Level(self.level + 1), or keep to numbers."
            conflict = Conflict(cx.where, cause, remedy)
            conflict.kinds = joined.kind, type_.kind
            raise conflict from None
    if types.depth(joined) > MAX_TYPE_DEPTH:
        share_now(cx, _self_holding(joined), f"{what} would be nested more than {MAX_TYPE_DEPTH} deep")
    return joined


def _name(cx: Context, type_: Type) -> str:
    """A type alone does not know the classes of its symbols."""
    classes = [type(cx.world.symbols[number]).__name__ for number in sorted(type_.options) if type_.kind == "symbol"]
    return " | ".join(dict.fromkeys(classes)) + " | None" * type_.optional if classes else str(type_)


def _unite_origins(origins: Origins, meeting: Iterable[Type]) -> bool:
    """Unite the origins of types that meet in one variable. Returns whether that moves any into a heap."""
    kinds: dict[object, list[Hashable]] = defaultdict(list)
    inside: dict[object, list[Type]] = defaultdict(list)
    meeting = list(dict.fromkeys(meeting))
    is_row = any(each.kind == "list" for each in meeting) or len({len(e.items) for e in meeting if e.items}) > 1
    for type_ in meeting if len(meeting) > 1 else ():
        held, origin = type_, type_.origin
        if type_.kind == "reference":
            held, origin = origin.item.type, origin.origin
        if origin and not isinstance(origin, Expr):
            kinds[held.cls if held.cls in objects.STANDS_FOR else held.kind].append(origin)
        for number, item in enumerate(type_.items):
            inside[(type_.cls, number) if objects.is_object(type_) else None if is_row else number].append(item)
    return any([*map(origins.unite, kinds.values()), *(_unite_origins(origins, each) for each in inside.values())])


def _self_holding(type_: Type, outer: tuple[type, ...] = ()) -> Iterator[Hashable]:
    """The origins of the objects that are held in others of their own class."""
    if type_.cls in outer and objects.is_users(type_.cls):
        yield type_.origin
    for item in type_.items:
        yield from _self_holding(item, (*outer, type_.cls) if type_.cls else outer)


def _held_alike(a: Type, b: Type) -> bool:
    """Whether widening `a` to `b` needs no conversion. Only bools need one."""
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
    """The same value with None ruled out, by a fault if it is None."""
    if not expr.type.optional:
        return expr
    type_ = expr.type.required
    return ops.make("coalesce", type_, expr, cx.fault(type_, *IS_NONE))


def most_items(type_: Type) -> float:
    return len(type_.items) if type_.kind == "tuple" else type_.most if type_.kind == "list" else math.inf


def share_now(cx: Context, origins: Iterable[Hashable], cause: str) -> NoReturn:
    if cx.world.origins.share(origins):
        raise Restart
    cx.refuse(cause, "Use a flat list.")
