"""Lower each kind of expression."""

import ast
import builtins as python_builtins
from collections.abc import Callable, Sequence
from typing import Any

import apl_sprites
from apl_sprites.behaviour import builtins
from apl_sprites.compiler.front import flow, operators, sequences, text
from apl_sprites.compiler.front.attributes import attribute, wrapped
from apl_sprites.compiler.front.context import Context, syntax
from apl_sprites.compiler.front.convert import Conflict, contents
from apl_sprites.compiler.front.operators import truth
from apl_sprites.compiler.front.source import assigned_names
from apl_sprites.compiler.front.storage import stored_away
from apl_sprites.compiler.front.targets import assign, bind_local
from apl_sprites.compiler.front.values import MISSING, Closure, Coroutine, Frame, Fresh, Value, is_static
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.errors import did_you_mean

MOST_FOLDED = 4_096


@syntax(ast.Constant)
def _constant(_: Context, tree: ast.Constant) -> Value:
    return tree.value


def outer_names(function: Any) -> dict[str, Any]:
    """What a function can see, apart from its locals."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closed = {}
    for name, cell in cells:
        try:
            closed[name] = cell.cell_contents
        except ValueError:  # It is never assigned.
            continue
    return vars(python_builtins) | function.__globals__ | closed


@syntax(ast.Name)
def _name(cx: Context, tree: ast.Name) -> Value:
    name = tree.id
    frame: Frame | None = cx.frame
    while frame and name not in frame.names:
        frame = frame.parent
    if frame:
        value = flow.resolved(cx, (cx.env or {}).get((frame, name), MISSING))
        if value is MISSING:
            cx.refuse(f"{name} is read before it has a value", f"Assign it first. A field is written self.{name}.")
        return value
    if name == "game":
        return cx.game
    function = cx.frame.function
    known = function.__globals__ if name in function.__globals__ and not function.__closure__ else outer_names(function)
    if name not in known:
        cx.refuse(f'there is nothing called "{name}"', unknown_name_remedy(cx, name, [*known, *cx.frame.names]))
    return wrapped(cx, known[name])


def unknown_name_remedy(cx: Context, name: str, known: Sequence[str]) -> str:
    if any(hasattr(entity.cls, name) for entity in cx.world.entities.values()):
        return f"A field is written self.{name}, or game.{name}."
    if name in apl_sprites.__all__:
        return f"Add it to the import: from apl_sprites import {name}."
    if name in ("math", "random"):
        return f"Add `import {name}` at the top."
    return did_you_mean(name, known) or "Define it, or import it."


@syntax(ast.Attribute)
def _attribute(cx: Context, tree: ast.Attribute) -> Value:
    return attribute(cx, cx.lower(tree.value), tree.attr)


@syntax(ast.Subscript)
def _subscript(cx: Context, tree: ast.Subscript) -> Value:
    return sequences.subscript(cx, cx.lower(tree.value), cx.lower(tree.slice))


@syntax(ast.Slice)
def _slice(cx: Context, tree: ast.Slice) -> Value:
    return slice(*(cx.lower(part) if part else None for part in (tree.lower, tree.upper, tree.step)))


@syntax(ast.BinOp)
def _binary(cx: Context, tree: ast.BinOp) -> Value:
    left = contents(cx, cx.lower(tree.left))
    return operators.binary(cx, operators.BINARY[type(tree.op)][0], left, cx.lower(tree.right))


@syntax(ast.UnaryOp)
def _unary(cx: Context, tree: ast.UnaryOp) -> Value:
    if isinstance(tree.op, ast.Not):
        return operators.negate(cx, test(cx, tree.operand))
    return operators.unary(cx, tree.op, cx.lower(tree.operand))


def test(cx: Context, tree: ast.expr) -> bool | Expr:
    """Only the truth of an expression, so that the operands of `and` and `or` may be of any types."""
    if isinstance(tree, ast.BoolOp):
        return _short_circuit(cx, tree.op, tree.values, lambda operand: test(cx, operand))  # type: ignore[no-any-return]
    if isinstance(tree, ast.IfExp):
        return flow.branch(cx, test(cx, tree.test), lambda: test(cx, tree.body), lambda: test(cx, tree.orelse))  # type: ignore[no-any-return]
    with cx.at(tree):
        return truth(cx, cx.lower(tree))


def _short_circuit(
    cx: Context, op: ast.boolop, operands: Sequence[ast.expr], lower: Callable[[ast.expr], Value]
) -> Value:
    first = lower(operands[0])
    if len(operands) == 1:
        return first
    if isinstance(first, Expr):
        first = cx.capture(first)
    holds = truth(cx, first)

    def rest() -> Value:
        return _short_circuit(cx, op, operands[1:], lower)

    def stop() -> Value:
        if not isinstance(first, Expr):
            return first
        if first.type == ops.TRUE.type:
            return isinstance(op, ast.Or)
        return ops.cast(first, first.type.required) if isinstance(op, ast.Or) else first

    return flow.branch(cx, holds, *((rest, stop) if isinstance(op, ast.And) else (stop, rest)))


@syntax(ast.BoolOp)
def _boolean(cx: Context, tree: ast.BoolOp) -> Value:
    """`target and target.x > 0` has no one type, but such a value is only ever meant as a truth."""
    key = ("truth only", tree)
    if key not in cx.world.marks:
        try:
            return _short_circuit(cx, tree.op, tree.values, cx.lower)
        except Conflict as conflict:
            if "bool" not in conflict.kinds:
                raise
            cx.world.mark(key)
            raise
    return test(cx, tree)


@syntax(ast.IfExp)
def _conditional(cx: Context, tree: ast.IfExp) -> Value:
    return flow.branch(cx, test(cx, tree.test), lambda: cx.lower(tree.body), lambda: cx.lower(tree.orelse))


def _compare(cx: Context, op: ast.cmpop, left: Value, right: Value) -> Value:
    match op:
        case ast.Is() | ast.IsNot() if is_static(left) and is_static(right) and not isinstance(left, int | str):
            result = left is right
        case ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot():
            result = operators.equal(cx, left, right)
        case ast.In() | ast.NotIn():
            result = operators.contains(cx, right, left)
        case _:
            return operators.order(cx, {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}[type(op)], left, right)
    return operators.negate(cx, result) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else result


@syntax(ast.Compare)
def _comparison(cx: Context, tree: ast.Compare) -> Value:
    def chain(left: Value, position: int) -> Value:
        right = cx.lower(tree.comparators[position])
        result = _compare(cx, tree.ops[position], left, right)
        if position + 1 == len(tree.ops):
            return result
        return flow.branch(cx, result, lambda: chain(right, position + 1), lambda: False)

    return chain(cx.lower(tree.left), 0)


@syntax(ast.NamedExpr)
def _walrus(cx: Context, tree: ast.NamedExpr) -> Value:
    return bind_local(cx, tree.target.id, cx.lower(tree.value))


def spread(cx: Context, trees: Sequence[ast.expr]) -> list[Value]:
    values: list[Value] = []
    for tree in trees:
        if not isinstance(tree, ast.Starred):
            values.append(cx.lower(tree))
        elif (items := sequences.known_items(cx, cx.lower(tree.value))) is not None:
            values += items
        else:
            with cx.at(tree):
                cx.refuse("* needs a tuple, whose length is known", "Pass the items one by one.")
    return values


@syntax(ast.Tuple)
def _tuple(cx: Context, tree: ast.Tuple) -> Value:
    return tuple(spread(cx, tree.elts))


@syntax(ast.List)
def _list(cx: Context, tree: ast.List) -> Value:
    result: Value = Fresh()
    for item in tree.elts:
        if isinstance(item, ast.Starred):
            part = cx.call(list, cx.lower(item.value))
        else:
            part = Fresh([stored_away(cx, cx.lower(item))])
        result = operators.binary(cx, "+", result, part)
    return result


@syntax(ast.Set)
def _set(cx: Context, tree: ast.Set) -> Value:
    items = spread(cx, tree.elts)
    if not all(map(is_static, items)):
        cx.refuse("a set must be constant", "Use a tuple.")
    return frozenset(items)


@syntax(ast.Dict)
def _dict(cx: Context, tree: ast.Dict) -> Value:
    keys = [key and cx.lower(key) for key in tree.keys]
    if None in tree.keys or not all(map(is_static, keys)):
        cx.refuse("a dict's keys must be constants", "Use a list, or fields.")
    return dict(zip(keys, (contents(cx, cx.lower(value)) for value in tree.values), strict=True))


@syntax(ast.JoinedStr)
def _f_string(cx: Context, tree: ast.JoinedStr) -> Value:
    return text.joined(cx, [cx.lower(part) for part in tree.values])


@syntax(ast.FormattedValue)
def _formatted(cx: Context, tree: ast.FormattedValue) -> Value:
    conversion = chr(tree.conversion) if tree.conversion > 0 else None
    return text.formatted(cx, cx.lower(tree.value), cx.lower(tree.format_spec) if tree.format_spec else "", conversion)


@syntax(ast.Lambda)
def closure(cx: Context, tree: ast.Lambda | ast.FunctionDef) -> Value:
    spec = tree.args
    positional = [*spec.posonlyargs, *spec.args][::-1]
    pairs = [*zip(positional, spec.defaults[::-1], strict=False), *zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
    return Closure(tree, cx.frame, {arg.arg: cx.lower(default) for arg, default in pairs if default})


@syntax(ast.GeneratorExp)
def _generator(
    cx: Context, tree: ast.GeneratorExp | ast.ListComp, first: Value = MISSING, unroll: bool = False
) -> Value:
    outer = cx.frame
    first = cx.lower(tree.generators[0].iter) if first is MISSING else first

    def run(on_yield: Callable[[Value], Value]) -> None:
        names = assigned_names(
            *(loop.target for loop in tree.generators), tree.elt, *(c for g in tree.generators for c in g.ifs)
        )
        frame = Frame(outer.function, names, outer.depth + 1, outer, first_argument=outer.first_argument)

        def loop(position: int) -> None:
            if position == len(tree.generators):
                on_yield(cx.lower(tree.elt))
                return
            clause = tree.generators[position]

            def passes(conditions: Sequence[ast.expr]) -> None:
                if conditions:
                    flow.when(cx, test(cx, conditions[0]), lambda: passes(conditions[1:]))
                else:
                    loop(position + 1)

            def turn(item: Value) -> None:
                assign(cx, clause.target, item)
                passes(clause.ifs)

            iterable = cx.lower(clause.iter) if position else first
            if unroll:
                sequences.unroll(cx, sequences.known_items(cx, iterable) or (), turn)
            else:
                sequences.iterate(cx, iterable, (), turn)

        with cx.having(frame=frame, site=(*cx.site, tree)), cx.at(tree):
            loop(0)

    return Coroutine(run)


@syntax(ast.ListComp)
def _comprehension(cx: Context, tree: ast.ListComp) -> Value:
    first = cx.lower(tree.generators[0].iter)
    items = sequences.known_items(cx, first)
    if items is not None and len(tree.generators) == 1 and not tree.generators[0].ifs:
        uses_target = assigned_names(tree.generators[0].target) & {
            n.id for n in ast.walk(tree.elt) if isinstance(n, ast.Name)
        }
        is_plain = not any(isinstance(part, ast.Call | ast.Attribute) for part in ast.walk(tree.elt))
        if len(items) <= sequences.SHORT or (is_plain and not uses_target and len(items) <= MOST_FOLDED):
            result = Fresh()
            _generator(cx, tree, first, unroll=True).run(lambda item: result.append(stored_away(cx, item)))
            return result
    return cx.call(builtins.list_, _generator(cx, tree, first))
