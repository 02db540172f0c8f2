"""Code that serializes values on the device, in the form that `bundle.wire` reads.

APL cannot loop in an expression. So each list that is not inside another keeps its text in a variable, which
`refresh` brings up to date, and `text_of` is an expression over those variables.
"""

from collections.abc import Callable, Iterable
from functools import reduce

from apl_sprites.bundle.wire import MAX_LIST_LENGTH, OVERSIZE
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.ir.types import INT, NUMBER, RAW, STR, Type
from apl_sprites.compiler.model.world import World

CHUNK = 32
"""A list's text is kept in chunks of this many items, so that changing one item of a large list costs little."""
PLAIN_BELOW, PLAIN_SCALE = 10**9, 10**6
"""The engine writes six decimal places, which is exact for some numbers below a billion."""

Text = list[str | Expr]
"""Pieces to be joined."""


def joined(text: Text) -> Expr:
    pieces: Text = []
    for piece in text:
        if isinstance(piece, str) and pieces and isinstance(last := pieces[-1], str):
            pieces[-1] = last + piece
        else:
            pieces.append(piece)
    return reduce(ops.join_text, (ops.const(each, STR) if isinstance(each, str) else each for each in pieces))


def array_text(items: Iterable[Text]) -> Text:
    return ["[", *(piece for item in items for piece in item), "],"]


def text_of(world: World, value: Expr, name: str = "") -> Text:
    """`name` is the one that `refresh` was given, if the value holds lists."""
    type_ = value.type
    match type_.kind:
        case "none" | "never":
            return [","]
        case "list":
            text: Text = [ops.read(_list_text(world, name))]
        case "tuple":
            text = array_text(text_of(world, item, f"{name}.{index}") for index, item in enumerate(_items(value)))
        case "str":
            text = ['"', value, '",']
        case "bool":
            text = [ops.select(value, ops.const("true,", STR), ops.const("false,", STR))]
        case "symbol":
            text = [value, ","]
        case _:
            text = [_exact(value), ","]
    if type_.optional:
        return [ops.select(ops.compare("==", value, ops.NULL), ops.const(",", STR), joined(text), STR)]
    return text


def _exact(number: Expr) -> Expr:
    """The number itself if the engine writes it exactly, or else a whole mantissa and a power of two."""
    size = ops.call("Math.abs", NUMBER, number)
    is_plain = ops.compare("<", size, PLAIN_BELOW)
    if not number.type.whole:
        rounded = ops.call("Math.round", NUMBER, ops.arithmetic("*", number, PLAIN_SCALE, NUMBER))
        is_plain = ops.and_(is_plain, ops.compare("==", ops.arithmetic("/", rounded, PLAIN_SCALE), number))
    # One bit is spare, since log2 may round up.
    power = ops.arithmetic("-", ops.call("Math.floor", NUMBER, ops.call("Math.log2", NUMBER, size)), 53)
    power = ops.call("Math.clamp", NUMBER, ops.number(-1074), power, ops.number(971))
    mantissa = ops.arithmetic("/", number, ops.call("Math.pow", NUMBER, ops.number(2), power), NUMBER)
    return ops.select(is_plain, number, joined([mantissa, "p", power]), RAW)


def refresh(cx: Context, value: Expr, name: str) -> None:
    """Serialize those of a value's lists that have changed."""
    if value.type.kind == "list":
        copy = cx.world.var(f"{name} as sent")
        items = ops.make("coalesce", value.type.required, value, ops.EMPTY) if value.type.optional else value
        flow.when(cx, ops.not_(ops.same_items(items, ops.read(copy))), lambda: _refresh_list(cx, items, copy, name))
    elif value.type.kind == "tuple":
        for index, item in enumerate(_items(value)):
            refresh(cx, item, f"{name}.{index}")


def _refresh_list(cx: Context, items: Expr, copy: Var, name: str) -> None:
    text, chunks = _list_text(cx.world, name), cx.world.var(f"{name} chunks")
    piece = cx.world.var("chunk text", STR, ops.const("", STR))

    def assign(var: Var, value: Expr) -> None:
        cx.emit(Assign(cx.where, var, ops.bare(value)))

    def add_chunk(index: Expr) -> None:
        start = ops.arithmetic("*", index, CHUNK)
        now, before = (ops.slice_(each, start, ops.arithmetic("+", start, CHUNK)) for each in (items, ops.read(copy)))
        now = cx.capture(ops.cast(now, items.type), "chunk")

        def write() -> None:
            assign(piece, ops.const("", STR))
            _for_each(cx, now, lambda item: _append(cx, piece, item))

        flow.branch(cx, ops.same_items(now, before), lambda: assign(piece, ops.index(old_chunks, index, STR)), write)
        assign(chunks, ops.concat(RAW, ops.read(chunks), ops.array([ops.read(piece)])))
        assign(text, joined([ops.read(text), ops.read(piece)]))

    old_chunks = cx.capture(ops.read(chunks), "chunks")
    assign(chunks, ops.EMPTY)
    assign(text, ops.const("[", STR))
    loops.count(cx, ops.call("Math.ceil", INT, ops.arithmetic("/", ops.length(items), CHUNK, NUMBER)), (), add_chunk)
    too_long = ops.compare(">", ops.call("String.length", INT, ops.read(text)), MAX_LIST_LENGTH)
    assign(text, ops.select(too_long, ops.const(f"{OVERSIZE},", STR), joined([ops.read(text), "],"])))
    assign(copy, items)


def serialized(cx: Context, value: Expr) -> Expr:
    """For a value that is sent once, so that nothing is gained by keeping its text."""
    text = cx.world.var("sent text", STR, ops.const("", STR))
    cx.emit(Assign(cx.where, text, ops.const("", STR)))
    _append(cx, text, value)
    return cx.capture(ops.read(text), "text")


def _append(cx: Context, text: Var, value: Expr) -> None:
    """Add a value to a text with commands, so that it may hold lists at any depth."""

    def add(*pieces: str | Expr) -> None:
        cx.emit(Assign(cx.where, text, joined([ops.read(text), *pieces])))

    def add_array() -> None:
        add("[")
        if value.type.kind == "list":
            _for_each(cx, value, lambda item: _append(cx, text, item))
        else:
            for item in _items(value):
                _append(cx, text, item)
        add("],")

    if _holds_lists(value.type):
        value = cx.capture(value, "item")
        flow.branch(cx, not value.type.optional or ops.compare("!=", value, ops.NULL), add_array, lambda: add(","))
    else:
        add(*text_of(cx.world, value))


def _for_each(cx: Context, items: Expr, use: Callable[[Expr], None]) -> None:
    loops.count(cx, ops.length(items), (), lambda index: use(ops.index(items, index, items.type.item)))


def _items(value: Expr) -> list[Expr]:
    return [ops.index(value, index, type_) for index, type_ in enumerate(value.type.items)]


def _holds_lists(type_: Type) -> bool:
    return type_.kind == "list" or any(map(_holds_lists, type_.items))


def _list_text(world: World, name: str) -> Var:
    return world.var(f"{name} text", STR, ops.const("[],", STR))
