"""Lower the arguments of a call."""

import ast
from collections.abc import Mapping, Sequence
from typing import cast

from apl_sprites.compiler.frontend import sequences
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import contents, peek
from apl_sprites.compiler.frontend.syntax.expressions import generator, operand, spread
from apl_sprites.compiler.frontend.syntax.parameters import (
    Keywords,
)
from apl_sprites.compiler.frontend.syntax.targets import pinned
from apl_sprites.compiler.model.values import (
    Coroutine,
    Spread,
    Value,
)


def _any_number(cx: Context, trees: list[ast.expr]) -> list[Value]:
    return [
        _as_spread(cx, tree) if isinstance(tree, ast.Starred) else operand(cx, tree, trees[number + 1 :])
        for number, tree in enumerate(trees)
    ]


def _as_spread(cx: Context, tree: ast.Starred) -> Spread:
    items = cx.lower(tree.value)
    return Spread(pinned(cx, "items", cx.call(list, items) if isinstance(items, Coroutine) else items, tree))


def _rows(cx: Context, trees: list[ast.expr]) -> list[Value]:
    match trees:
        case [ast.Starred(rows)]:
            return [Spread(cx.lower(rows))]
    return spread(cx, trees)


def _each_choice_as_text(cx: Context, trees: list[ast.expr]) -> list[Value]:
    match trees:
        case [ast.BoolOp() | ast.IfExp() as choice]:
            return [cx.lower_as(ast.FormattedValue(choice, ord("s"), None), choice)]
    return spread(cx, trees)


_WIDER = [(print, _any_number), (zip, _rows), (str, _each_choice_as_text)]
"""Built-ins that take more than a function can: `*items` of unknown length, or a choice between unlike values."""


def positional(cx: Context, callee: Value, trees: list[ast.expr]) -> list[Value]:
    for function, lower in _WIDER:
        if callee is function:
            return lower(cx, trees)
    return spread(cx, trees)


def keywords(cx: Context, trees: list[ast.keyword]) -> Keywords:
    given: dict[str, Value] = {}
    for tree in trees:
        given.update({tree.arg: cx.lower(tree.value)} if tree.arg else _spread_dict(cx, tree.value))
    return given


def _spread_dict(cx: Context, tree: ast.expr) -> Keywords:
    held: Value
    if isinstance(tree, ast.DictComp):
        with cx.within(tree):
            pairs = sequences.yielded(cx, generator(cx, tree))
        held = None if pairs is None else dict(cast(list[tuple[Value, Value]], pairs))
    elif isinstance(tree, ast.Subscript):
        table = cx.lower(tree.value)
        row = pinned(cx, "row", sequences.subscript(cx, table, cx.lower(tree.slice)))
        keys = _keys_of_rows(peek(cx, table))
        held = contents(cx, row) if keys is None else {key: sequences.subscript(cx, row, key) for key in keys}
    else:
        held = contents(cx, cx.lower(tree))
    if not (isinstance(held, Mapping) and all(isinstance(key, str) for key in held)):
        cx.refuse("** needs a dict whose keys the build can know", "Name the arguments one by one.")
    return held


def _keys_of_rows(table: Value) -> list[Value] | None:
    """For a constant table of dicts that all have the same keys."""
    rows = list(table.values()) if isinstance(table, Mapping) else table if isinstance(table, Sequence) else []
    is_regular = rows and all(isinstance(row, Mapping) and row.keys() == rows[0].keys() for row in rows)
    return list(rows[0]) if is_regular else None
