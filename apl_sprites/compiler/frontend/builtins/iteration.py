"""`enumerate`, `zip`, `reversed` and `iter`, which walk their arguments by index and build no list."""

from apl_sprites.compiler.frontend import operators, sequences
from apl_sprites.compiler.frontend.classes import special
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import peek, to_expr
from apl_sprites.compiler.frontend.operators import kind_of
from apl_sprites.compiler.frontend.syntax.targets import pinned
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model.values import Coroutine, Indexed, Living, Spread, Value
from apl_sprites.runtime.stdlib import builtins, standard


@built_in(enumerate)
def _enumerate(cx: Context, iterable: Value, start: Value = 0) -> Value:
    known = sequences.known_items(cx, iterable)
    if known is not None and isinstance(start, int) and len(known) <= sequences.SHORT:
        return tuple(enumerate(known, start))
    if isinstance(peek(cx, iterable), Coroutine | Living):
        return cx.call(builtins.enumerate_, iterable, start)
    items = sequences.indexed(cx, iterable)
    return Indexed(
        items.length, lambda at: (operators.binary(cx, "+", at, start), items.item(at)), items.live, items.is_over
    )


@built_in(zip)
def _zip(cx: Context, *iterables: Value, strict: Value = False) -> Value:
    if iterables and isinstance(rows := iterables[0], Spread):
        return _unzipped(cx, rows.items, strict)
    known = [items for iterable in iterables if (items := sequences.known_items(cx, iterable)) is not None]
    if len(known) == len(iterables) and (strict is False or len(set(map(len, known))) <= 1):
        return tuple(zip(*known, strict=False))
    if strict is not False:
        sized = (cx.call(list, each) if _has_no_length(cx, each) else each for each in iterables)
        return cx.call(builtins.zipped_strictly, tuple(sized), strict)
    iterators = {at: each for at, each in enumerate(iterables) if isinstance(each, Coroutine)}
    lazy = max(iterators, key=lambda at: iterators[at].function in standard.ENDLESS, default=None)
    if lazy is not None:
        parts = tuple(each if at == lazy else _by_index(cx, each) for at, each in enumerate(iterables))
        return cx.call(standard.zipped, parts[:lazy], parts[lazy], parts[lazy + 1 :])
    each = [sequences.indexed(cx, iterable) for iterable in iterables]

    def shortest(now: bool = True) -> Value:
        lengths = [items.live() if now and items.live else items.length for items in each]
        with cx.having(capturing=not now):
            return cx.call(min, *lengths, lengths[0])

    def is_over(at: Expr) -> Expr:
        return ops.or_(*(items.is_over(at) for items in each if items.is_over))

    live = shortest if any(items.live for items in each) else None
    return Indexed(shortest(now=False), lambda at: tuple(items.item(at) for items in each), live, is_over)


def _has_no_length(cx: Context, items: Value) -> bool:
    return isinstance(items, Coroutine) or bool(special(cx, items, "__iter__") and not special(cx, items, "__len__"))


def _unzipped(cx: Context, rows: Value, strict: Value) -> Value:
    """`zip(*rows)`. If the rows are tuples of unlike items, each column has a type of its own."""
    if type(rows) is tuple:
        return _zip(cx, *rows, strict=strict)
    rows = pinned(cx, "rows", cx.call(list, rows))
    row = to_expr(cx, peek(cx, rows)).type.item
    if row.kind != "tuple" or len({item.kind for item in row.items}) < 2:
        return cx.call(builtins.transposed, rows, strict)
    return tuple(cx.call(builtins.column, rows, at) for at in range(len(row.items)))


def _by_index(cx: Context, items: Value) -> Value:
    held = peek(cx, items)
    return items if kind_of(held) == "list" and not isinstance(held, Living) else sequences.indexed(cx, items)


@built_in(reversed)
def _reversed(cx: Context, sequence: Value) -> Value:
    if method := special(cx, sequence, "__reversed__"):
        return cx.call(method)
    known = sequences.known_items(cx, sequence)
    if known is not None:
        return known[::-1] if isinstance(known, range) else tuple(reversed(known))
    items = sequences.indexed(cx, sequence)
    last = operators.binary(cx, "-", items.length, 1)

    def is_over(at: Expr) -> Expr:
        if not items.live:
            return ops.FALSE
        return ops.compare(">=", ops.arithmetic("-", to_expr(cx, last), at), to_expr(cx, items.live()))

    return Indexed(items.length, lambda at: items.item(operators.binary(cx, "-", last, at)), None, is_over)


@built_in(iter)
def _iter(_: Context, iterable: Value) -> Value:
    return iterable
