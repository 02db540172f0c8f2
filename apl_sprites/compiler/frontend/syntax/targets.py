"""Assign to names, attributes, items and tuples of those."""

import ast

from apl_sprites.compiler.frontend import sequences
from apl_sprites.compiler.frontend.aliasing.aliases import tied
from apl_sprites.compiler.frontend.assigning import assign_attribute, assign_global
from apl_sprites.compiler.frontend.attributes import outer_namespace
from apl_sprites.compiler.frontend.classes import special
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import settle
from apl_sprites.compiler.frontend.source import count_of
from apl_sprites.compiler.frontend.storage import housed
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model.values import Coroutine, Fresh, FreshDict, Place, Value


def pinned(cx: Context, name: str, value: Value, *key: object) -> Value:
    """Evaluate a value now, into temporaries, so that later code cannot change it or compute it again."""
    value = cx.result(value)
    if isinstance(value, Expr):
        value = settle(cx, cx.capture(value, name))
    elif type(value) is tuple:
        return tuple(pinned(cx, name, item, *key, number) for number, item in enumerate(value))
    elif isinstance(value, Fresh):
        value[:] = [cx.capture(item, name) if isinstance(item, Expr) else item for item in value]
    elif isinstance(value, FreshDict):
        value.update({at: cx.capture(item, name) for at, item in value.items() if isinstance(item, Expr)})
    elif isinstance(value, Place):
        return tied(cx, value, name, *key)
    return housed(cx, name, value, *key)


def bind_local(cx: Context, name: str, value: Value) -> Value:
    frame = cx.frame.holding(name)
    if frame is None:
        assign_global(cx, outer_namespace(cx, cx.frame.function, name), name, value)
        return value
    value = pinned(cx, name, value)
    if cx.env is not None:
        cx.env[frame, name] = value
        cx.env.pop((frame, "used " + name), None)
    return value


def assign(cx: Context, target: ast.expr, value: Value) -> None:
    with cx.at(target):
        match target:
            case ast.Name(id=name):
                bind_local(cx, name, value)
            case ast.Attribute(value=owner, attr=name):
                assign_attribute(cx, cx.lower(owner), name, value)
            case ast.Subscript(value=owner, slice=at):
                items = tied(cx, cx.lower(owner), "this value", owner) if count_of(at, ast.Call) else cx.lower(owner)
                sequences.assign_item(cx, items, cx.lower(at), value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                stars = [number for number, each in enumerate(targets) if isinstance(each, ast.Starred)]
                items = (
                    _around_star(cx, value, stars[0], len(targets))
                    if stars
                    else sequences.unpack(cx, value, len(targets))
                )
                for each, item in zip(targets, [pinned(cx, "item", v, n) for n, v in enumerate(items)], strict=True):
                    assign(cx, each.value if isinstance(each, ast.Starred) else each, item)


def _around_star(cx: Context, value: Value, star: int, count: int) -> list[Value]:
    after = count - star - 1
    if isinstance(value, Coroutine) or special(cx, value, "__iter__"):
        value = pinned(cx, "items", cx.call(list, value))
    middle = cx.call(list, sequences.subscript(cx, value, slice(star, -after or None)))
    return [middle if n == star else sequences.subscript(cx, value, n if n < star else n - count) for n in range(count)]
