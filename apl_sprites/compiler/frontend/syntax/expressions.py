"""Lower each kind of expression."""

import ast
import builtins as python_builtins
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from types import FunctionType
from typing import Any

import apl_sprites
from apl_sprites.compiler.frontend import comparisons, operators, sequences
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.aliasing.aliases import tied
from apl_sprites.compiler.frontend.attributes import attribute, outer_namespace, read_global, wrapped
from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.classes import special
from apl_sprites.compiler.frontend.context import Context, syntax
from apl_sprites.compiler.frontend.convert import peek, record
from apl_sprites.compiler.frontend.lazy_imports import finish_import
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.sizes import bounded
from apl_sprites.compiler.frontend.source import assigned_names, count_of, is_ours
from apl_sprites.compiler.frontend.storage import stored_away
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.frontend.syntax.targets import assign, bind_local, pinned
from apl_sprites.compiler.frontend.unification import Conflict
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import (
    Bound,
    CallFrame,
    Closure,
    Coroutine,
    Fresh,
    FreshDict,
    Place,
    Test,
    Value,
    is_static,
)
from apl_sprites.compiler.model.world import MISSING
from apl_sprites.errors import did_you_mean
from apl_sprites.runtime.stdlib import builtins, collections

MAX_FOLDED = 4_096
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


@syntax(ast.Constant)
def _constant(_: Context, tree: ast.Constant) -> Value:
    return tree.value


def outer_names(function: FunctionType) -> dict[str, Any]:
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
    if frame := cx.frame.holding(name):
        value = (cx.env or {}).get((frame, name), MISSING)
        if type(value) is int or (type(value) is Expr and not value.type.items):
            return value
        value = flow.resolved(cx, value)
        if value is MISSING:
            cx.refuse(f"{name} is read before it has a value", f"Assign it first. A field is written self.{name}.")
        if isinstance(value, Coroutine) and not is_ours(frame.function.__code__.co_filename):
            _use_up(cx, frame, name, value)
        if not is_ours(frame.function.__code__.co_filename):
            sharing.note_use(cx, value)
        return value
    if name == "game":
        return cx.game
    function = cx.frame.function
    namespace = outer_namespace(cx, function, name)
    if is_ours(function.__code__.co_filename) and name in namespace:
        return wrapped(cx, namespace[name])
    finish_import(namespace, name, cx.where)
    if (value := read_global(cx, namespace, name)) is MISSING:
        value = getattr(python_builtins, name, MISSING)
    if value is MISSING:
        remedy = unknown_name_remedy(cx, name, [*outer_names(function), *cx.frame.names])
        cx.refuse(f'there is nothing called "{name}"', remedy)
    return value


def _use_up(cx: Context, frame: CallFrame, name: str, iterator: Coroutine) -> None:
    """Refuse an iterator's second use: on a device it would start again, where Python would go on."""
    env = cx.env or {}
    if (frame, "used " + name) in env or len(cx.mode["loops"]) > iterator.loops:
        cx.refuse(f"{name} is an iterator, which a device can go through only once", "Make it a list, with list(...).")
    env[frame, "used " + name] = True


def unknown_name_remedy(cx: Context, name: str, known: Sequence[str]) -> str:
    if any(hasattr(entity.cls, name) for entity in cx.world.entities.values()):
        return f"A field is written self.{name}, or game.{name}."
    if name in apl_sprites.__all__:
        return f"Add it to the import: from apl_sprites import {name}."
    if name in ("math", "random"):
        return f"Add `import {name}` at the top."
    return did_you_mean(name, known) or "Define it, or import it."


def operand(cx: Context, tree: ast.expr, later: Iterable[ast.expr]) -> Value:
    """Lower an operand, and keep hold of its list or object if a call in a `later` operand could replace that."""
    value = cx.lower(tree)
    if isinstance(value, Place) and any(count_of(each, ast.Call) for each in later):
        return tied(cx, value, "this value", tree)
    return value


@syntax(ast.Attribute)
def _attribute(cx: Context, tree: ast.Attribute) -> Value:
    return attribute(cx, cx.lower(tree.value), tree.attr)


@syntax(ast.Subscript)
def _subscript(cx: Context, tree: ast.Subscript) -> Value:
    owner = operand(cx, tree.value, [tree.slice])
    if isinstance(owner, type) and hasattr(owner, "__class_getitem__"):  # Type arguments, as in Stack[int]().
        return owner
    return sequences.subscript(cx, owner, cx.lower(tree.slice))


@syntax(ast.Slice)
def _slice(cx: Context, tree: ast.Slice) -> Value:
    return slice(*(cx.lower(part) if part else None for part in (tree.lower, tree.upper, tree.step)))


@syntax(ast.BinOp)
def _binary(cx: Context, tree: ast.BinOp) -> Value:
    left = operand(cx, tree.left, [tree.right])
    return operators.binary(cx, operators.BINARY[type(tree.op)][0], left, cx.lower(tree.right))


@syntax(ast.UnaryOp)
def _unary(cx: Context, tree: ast.UnaryOp) -> Value:
    if isinstance(tree.op, ast.Not):
        return operators.negate(cx, test(cx, tree.operand))
    value = cx.lower(tree.operand)
    method = special(cx, value, {ast.USub: "__neg__", ast.UAdd: "__pos__"}.get(type(tree.op), "__invert__"))
    return cx.call(method) if method else operators.unary(cx, tree.op, value)


def test(cx: Context, tree: ast.expr) -> Test:
    """Lower an expression for its truth alone, so that the operands of `and` and `or` may be of any types."""
    if isinstance(tree, ast.BoolOp):
        return truth(cx, _short_circuit(cx, tree.op, tree.values, partial(test, cx)))
    if isinstance(tree, ast.IfExp):
        arms = (partial(test, cx, arm) for arm in (tree.body, tree.orelse))
        return truth(cx, flow.branch(cx, test(cx, tree.test), *arms))
    with cx.at(tree):
        value = cx.lower(tree)
        if isinstance(value, Bound) and isinstance(tree, ast.Attribute) and tree.attr == value.name:
            cx.refuse("this names a method, which is always true", f"Write {ast.unparse(tree)}().")
        return truth(cx, value)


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
        if isinstance(op, ast.And) and _is_false_only_if_none(cx, first):
            return None
        if not isinstance(first, Expr):
            return first
        if first.type == ops.TRUE.type:
            return isinstance(op, ast.Or)
        return ops.cast(first, first.type.required) if isinstance(op, ast.Or) else first

    return flow.branch(cx, holds, *((rest, stop) if isinstance(op, ast.And) else (stop, rest)))


def _is_false_only_if_none(cx: Context, value: Value) -> bool:
    is_object = operators.kind_of(peek(cx, value)) == "object"
    return is_object and not (special(cx, value, "__bool__") or special(cx, value, "__len__"))


@syntax(ast.BoolOp)
def _boolean(cx: Context, tree: ast.BoolOp) -> Value:
    """Lower `and` or `or`. If the operands share no type, as in `target and target.x > 0`, the result is a bool."""
    if not cx.world.solver.holds(facts.IsTruthOnly(tree)):
        try:
            return _short_circuit(cx, tree.op, tree.values, cx.lower)
        except Conflict as conflict:
            if "bool" not in conflict.kinds:
                raise
            cx.world.solver.learn(facts.IsTruthOnly(tree))
            raise
    return test(cx, tree)


@syntax(ast.IfExp)
def _conditional(cx: Context, tree: ast.IfExp) -> Value:
    return flow.branch(cx, test(cx, tree.test), lambda: cx.lower(tree.body), lambda: cx.lower(tree.orelse))


def _compare(cx: Context, op: ast.cmpop, left: Value, right: Value) -> Value:
    match op:
        case ast.Is() | ast.IsNot():
            result = comparisons.identical(cx, left, right)
        case ast.NotEq() if right is not None and (method := special(cx, left, "__ne__")):
            return cx.call(method, right)
        case ast.Eq() | ast.NotEq():
            result = comparisons.equality(cx, left, right)
        case ast.In() | ast.NotIn():
            result = comparisons.contains(cx, right, left)
        case _:
            return comparisons.order(
                cx, {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}[type(op)], left, right
            )
    return operators.negate(cx, truth(cx, result)) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else result


@syntax(ast.Compare)
def _comparison(cx: Context, tree: ast.Compare) -> Value:
    def chain(left: Value, position: int) -> Value:
        right = cx.lower(tree.comparators[position])
        result = _compare(cx, tree.ops[position], left, right)
        if position + 1 == len(tree.ops):
            return result
        return flow.branch(cx, truth(cx, result), lambda: chain(right, position + 1), lambda: False)

    return chain(operand(cx, tree.left, tree.comparators), 0)


@syntax(ast.NamedExpr)
def _walrus(cx: Context, tree: ast.NamedExpr) -> Value:
    return bind_local(cx, tree.target.id, cx.lower(tree.value))


def spread(cx: Context, trees: Sequence[ast.expr]) -> list[Value]:
    values: list[Value] = []
    for number, tree in enumerate(trees):
        if not isinstance(tree, ast.Starred):
            values.append(operand(cx, tree, islice(trees, number + 1, None)))
            continue
        value = cx.lower(tree.value)
        items, held = sequences.known_items(cx, value), peek(cx, value)
        with cx.at(tree):
            if items is not None:
                values += items
            elif isinstance(held, Expr) and 0 < held.type.most <= sequences.SHORT:
                values += sequences.unpack(cx, value, int(held.type.most))
            else:
                cx.refuse("* needs a tuple, whose length is known", "Pass the items one by one, or pass the list.")
    return values


@syntax(ast.Tuple)
def _tuple(cx: Context, tree: ast.Tuple) -> Value:
    return bounded(cx, tuple(spread(cx, tree.elts)))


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
    items = cx.lower_as(ast.List(tree.elts, ast.Load()), tree)
    if isinstance(items, Fresh) and any(isinstance(item, list | dict | set) for item in items):
        cx.refuse("a set cannot hold a list, a dict or a set", "Use tuples.")
    if isinstance(items, list) and is_static(items):
        return record(cx, collections.Set, {"_items": Fresh(dict.fromkeys(items))})
    return cx.call(set, items)


@syntax(ast.Dict)
def _dict(cx: Context, tree: ast.Dict) -> Value:
    made: Value = FreshDict()
    for number, (name, item) in enumerate(zip(tree.keys, tree.values, strict=True)):
        key, value = name and cx.lower(name), stored_away(cx, cx.lower(item))
        if name and isinstance(made, FreshDict) and is_static(key) and not isinstance(key, list | dict | set):
            made[key] = value
            continue
        made = pinned(cx, "dict", made, number)
        cx.call(collections.Dict.update, made, ((key, value),) if name else value)
    return made


@syntax(ast.SetComp)
def _set_comprehension(cx: Context, tree: ast.SetComp) -> Value:
    return cx.call(set, generator(cx, tree))


@syntax(ast.DictComp)
def _dict_comprehension(cx: Context, tree: ast.DictComp) -> Value:
    return cx.call(dict, generator(cx, tree))


@syntax(ast.JoinedStr)
def _f_string(cx: Context, tree: ast.JoinedStr) -> Value:
    return text.joined(cx, [cx.lower(part) for part in tree.values])


@syntax(ast.FormattedValue)
def _formatted(cx: Context, tree: ast.FormattedValue) -> Value:
    conversion = chr(tree.conversion) if tree.conversion > 0 else None

    def as_text(_: ast.expr, value: Value) -> Value:
        return text.formatted(cx, value, cx.lower(tree.format_spec) if tree.format_spec else "", conversion)

    return by_branch(cx, tree.value, as_text)


def branches(tree: ast.expr) -> list[ast.expr]:
    """The parts of a conditional expression or an `or` that may give its value."""
    match tree:
        case ast.IfExp():
            return branches(tree.body) + branches(tree.orelse)
        case ast.BoolOp(op=ast.Or()):
            return [branch for operand in tree.values for branch in branches(operand)]
    return [tree]


def by_branch(cx: Context, tree: ast.expr, use: Callable[[ast.expr, Value], Value]) -> Value:
    """Use each of `branches` by itself, so that they may be of different types, as in {tile or "."}."""

    def first_true(part: ast.expr, *rest: ast.expr) -> Value:
        match part:
            case ast.IfExp():
                arms = (partial(first_true, arm, *rest) for arm in (part.body, part.orelse))
                return flow.branch(cx, test(cx, part.test), *arms)
            case ast.BoolOp(op=ast.Or()):
                return first_true(*part.values, *rest)
        if not rest:
            return use(part, cx.lower(part))
        value = pinned(cx, "first", cx.lower(part), part)
        return flow.branch(cx, truth(cx, value), lambda: use(part, value), lambda: first_true(*rest))

    return first_true(tree)


@syntax(ast.Lambda)
def closure(cx: Context, tree: ast.Lambda | ast.FunctionDef) -> Value:
    spec = tree.args
    positional = [*spec.posonlyargs, *spec.args][::-1]
    pairs = [*zip(positional, spec.defaults[::-1], strict=False), *zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
    defaults = {arg.arg: pinned(cx, arg.arg, cx.lower(default)) for arg, default in pairs if default}
    return Closure(tree, cx.frame, defaults)


def _yield_element(
    cx: Context, tree: Comprehension, assigned: sequences.Keys, on_yield: Callable[[Value], Value]
) -> None:
    """Yield what one turn of a comprehension gives: an item, a key and its value, or all that `*` or `**` unpacks."""
    match tree:
        case ast.DictComp(key=mapping, value=None):
            sequences.iterate(cx, cx.call(attribute(cx, cx.lower(mapping), "items")), assigned, on_yield)
        case ast.DictComp(key=key, value=ast.expr() as value):
            on_yield((cx.lower(key), cx.lower(value)))
        case ast.GeneratorExp(element) | ast.ListComp(element) | ast.SetComp(element):
            if isinstance(element, ast.Starred):
                sequences.iterate(cx, cx.lower(element.value), assigned, on_yield)
            else:
                on_yield(cx.lower(element))


@syntax(ast.GeneratorExp)
def generator(cx: Context, tree: Comprehension, first: Value = MISSING, unroll: bool = False) -> Coroutine:
    outer = cx.frame
    first = cx.lower(tree.generators[0].iter) if first is MISSING else first
    first = tied(cx, first, "this list")

    def run(on_yield: Callable[[Value], Value]) -> None:
        names = assigned_names(*(loop.target for loop in tree.generators))
        outer_assigned = [(outer.holding(name) or outer, name) for name in assigned_names(tree)]
        frame = CallFrame(outer.function, names, outer.depth + 1, outer, first_argument=outer.first_argument)

        def loop(position: int) -> None:
            if position == len(tree.generators):
                _yield_element(cx, tree, outer_assigned, on_yield)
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
                sequences.iterate(cx, iterable, outer_assigned, turn)

        with cx.inside(frame), cx.within(tree), cx.at(tree):
            loop(0)

    return Coroutine(run, loops=len(cx.mode["loops"]))


@syntax(ast.ListComp)
def _comprehension(cx: Context, tree: ast.ListComp) -> Value:
    first = cx.lower(tree.generators[0].iter)
    items = sequences.known_items(cx, first)
    is_one_for_one = len(tree.generators) == 1 and not tree.generators[0].ifs and not isinstance(tree.elt, ast.Starred)
    if items is not None and is_one_for_one:
        uses_target = assigned_names(tree.generators[0].target) & {
            n.id for n in ast.walk(tree.elt) if isinstance(n, ast.Name)
        }
        is_plain = not any(isinstance(part, ast.Call | ast.Attribute) for part in ast.walk(tree.elt))
        if len(items) <= sequences.SHORT or (is_plain and not uses_target and len(items) <= MAX_FOLDED):
            result = Fresh()
            generator(cx, tree, first, unroll=True).run(lambda item: result.append(stored_away(cx, item)))
            return result
    return cx.call(builtins.list_, generator(cx, tree, first))
