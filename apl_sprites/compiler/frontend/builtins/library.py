"""Python's built-in functions, `math` and `random`. Those that are loops are written in `runtime`."""

import ast
import bisect
import builtins as python
import copy
import dataclasses
import functools
import heapq
import itertools
import math
import operator
import random
import statistics
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, cast

from apl_sprites.api.containers import List
from apl_sprites.compiler.frontend import comparisons, objects, operators, sequences
from apl_sprites.compiler.frontend.aliasing.heap import duplicated
from apl_sprites.compiler.frontend.aliasing.sharing import deep_copy
from apl_sprites.compiler.frontend.arithmetic import finite
from apl_sprites.compiler.frontend.attributes import attribute, by_class, is_mixed, split, varies_in_class
from apl_sprites.compiler.frontend.builtins import iteration  # noqa: F401 - It fills the table.
from apl_sprites.compiler.frontend.builtins.folding import at_build_time
from apl_sprites.compiler.frontend.classes import class_of, special
from apl_sprites.compiler.frontend.context import BUILT_INS, Context, built_in
from apl_sprites.compiler.frontend.convert import as_number, contents, peek, settle, storable, to_expr, to_stored
from apl_sprites.compiler.frontend.instances import replaced
from apl_sprites.compiler.frontend.operators import kind_of, truth
from apl_sprites.compiler.frontend.sizes import bounded, check_call
from apl_sprites.compiler.frontend.storage import as_frozen, can_change, shallow_copy
from apl_sprites.compiler.ir import ops, types
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import BOOL, FLOAT, INT, NUMBER
from apl_sprites.compiler.model.values import Coroutine, Fresh, Value, is_static
from apl_sprites.compiler.model.world import MISSING
from apl_sprites.limits import MAX_TABLE_ITEMS
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.stdlib import builtins, chance, collections, standard


def _is_plain(value: Value) -> bool:
    """Whether a value is constant data, which a built-in can take at build time without running the user's code."""
    if isinstance(value, list | tuple):
        return all(type(item) in (int, float, bool, str) or (type(item) is tuple and _is_plain(item)) for item in value)
    return len(value) <= MAX_TABLE_ITEMS if isinstance(value, range) else isinstance(value, int | float | str)


def written_as(original: Any, replacement: Callable[..., Any], folds: bool = True) -> None:
    """Lower a function by inlining another, or run it now if its arguments are known."""

    def lower(cx: Context, *args: Value, **kwargs: Value) -> Value:
        if args and original in (divmod, round, pow) and (method := special(cx, args[0], f"__{original.__name__}__")):
            return cx.call(method, *args[1:], **kwargs)
        held = [peek(cx, arg) for arg in args]
        check_call(cx, original, held)
        if folds and all(map(_is_plain, held)) and all(is_static(v) and not callable(v) for v in kwargs.values()):
            try:
                result = original(*held, **kwargs)
                if isinstance(result, Iterator):
                    return at_build_time(cx, original, held, kwargs)
                return Fresh(result) if isinstance(result, list) else bounded(cx, result)
            except ArithmeticError, ValueError:
                pass  # It faults if it ever runs.
            except TypeError as error:
                cx.refuse(f"{original.__name__} was called wrongly: {error}", "Check its arguments.")
        return cx.call(replacement, *args, **kwargs)

    BUILT_INS[original] = lower


for _name in ("any", "all", "sum", "sorted", "round", "divmod", "pow", "chr", "ord", "bin", "hex"):
    written_as(getattr(python, _name), getattr(builtins, _name + "_"))
for _name in "degrees radians copysign dist isclose prod fmod log comb factorial gcd isqrt lcm perm".split():  # noqa: SIM905
    written_as(getattr(math, _name), getattr(builtins, _name))
for _name in ("map", "filter"):
    written_as(getattr(python, _name), getattr(builtins, _name + "_"), folds=False)
for _name in chance.FUNCTIONS:
    written_as(getattr(random, _name), getattr(chance, _name), folds=False)
for _python, _ours in [
    *((python_class, ours) for ours, python_class in objects.STANDS_FOR.items()),
    (dict.fromkeys, collections.from_keys),
    (itertools.chain.from_iterable, standard.chain_from),
]:
    written_as(_python, cast(Callable[..., Any], _ours), folds=False)
for _module, _names, _folds in [
    (itertools, "product chain pairwise count cycle repeat takewhile dropwhile starmap groupby", False),
    (itertools, "islice accumulate zip_longest combinations permutations", True),
    (functools, "reduce partial", False),
    (statistics, "mean median", True),
    (bisect, "bisect_left bisect_right insort", False),
    (heapq, "heappush heappop heapify", False),
    (operator, "itemgetter attrgetter", False),
]:
    for _name in _names.split():
        written_as(getattr(_module, _name), getattr(standard, _name), _folds)


def _operator(function: Callable[..., Any], lower: Callable[..., Value], *sign: object) -> None:
    BUILT_INS[function] = lambda cx, *operands: lower(cx, *sign, *operands)


for _sign, _function in operators.BINARY.values():
    _operator(_function, operators.binary, _sign)
for _sign, _function in comparisons.ORDERS.items():
    _operator(_function, comparisons.order, _sign)
_operator(operator.neg, operators.unary, ast.USub())
_operator(operator.eq, comparisons.equality)
built_in(dataclasses.replace)(replaced)
written_as(next, builtins.next_, folds=False)

TOTAL = ("sin", "cos", "tan", "atan", "atan2", "hypot", "tanh", "asinh", "cbrt")
PARTIAL = ("sqrt", "asin", "acos", "exp", "log2", "log10", "log1p", "sinh", "cosh", "pow")

_FOLDED_AS: dict[Any, Callable[..., Any]] = {
    intrinsics.natural_log: math.log,
    intrinsics.round_away: lambda x: math.trunc(x) + math.trunc(2 * math.fmod(x, 1)),
}
"""What an intrinsic gives for a constant."""


def _math_function(original: Any, name: str, result: types.Type | None, partial: bool = False) -> None:
    def lower(cx: Context, *args: Value) -> Value:
        if all(isinstance(arg, int | float) for arg in args):
            try:
                return _FOLDED_AS.get(original, original)(*args)
            except ArithmeticError, ValueError, TypeError:
                pass
        if len(args) == 1 and (method := special(cx, args[0], f"__{name}__")):
            return cx.call(method)
        numbers = [as_number(cx, arg) for arg in args]
        if len(numbers) != (2 if name in ("atan2", "pow") else 1) and not (name == "hypot" and numbers):
            cx.refuse(f"{original.__name__} was given {len(numbers)} numbers", "Check its arguments.")
        if result == INT and numbers[0].type.whole:
            return settle(cx, numbers[0])
        called = ops.call("Math." + name, result or numbers[0].type, *numbers)
        return settle(cx, finite(cx, called, f"{name} has no value here") if partial else called)

    BUILT_INS[original] = lower


for _name in TOTAL + PARTIAL:
    _math_function(getattr(math, _name), _name, FLOAT, _name in PARTIAL)
for _name in ("floor", "ceil", "trunc"):
    _math_function(getattr(math, _name), _name, INT)
_math_function(abs, "abs", None)
_math_function(math.fabs, "abs", FLOAT)
_math_function(math.isfinite, "isFinite", BOOL)
_math_function(math.isnan, "isNaN", BOOL)
_math_function(math.isinf, "isInf", BOOL)
_math_function(intrinsics.natural_log, "log", FLOAT, partial=True)
_math_function(intrinsics.round_away, "round", INT)


@built_in(int)
def _int(cx: Context, value: Value = 0) -> Value:
    if isinstance(value, str):
        return at_build_time(cx, int, [value], {})
    if method := special(cx, value, "__int__"):
        return cx.call(method)
    return cx.call(builtins.parse_int, value) if kind_of(value) == "str" else cx.call(math.trunc, value)


@built_in(float)
def _float(cx: Context, value: Value = 0.0) -> Value:
    if isinstance(value, str):
        return at_build_time(cx, float, [value], {})
    if method := special(cx, value, "__float__"):
        return cx.call(method)
    return settle(cx, ops.cast(as_number(cx, value), FLOAT))


@built_in(bool)
def _bool(cx: Context, value: Value = False) -> Value:
    return truth(cx, value)


def _extreme(function: Callable[..., Any]) -> None:
    def lower(cx: Context, *args: Value, key: Value = None, default: Value = MISSING) -> Value:
        items = args if len(args) > 1 else args and sequences.known_items(cx, args[0])
        if items and not key and _is_plain(tuple(items)):
            return at_build_time(cx, function, [tuple(items)], {})
        if items and not key and all(to_expr(cx, item).type.numeric for item in items):
            numbers = [as_number(cx, item) for item in items]
            kinds = {number.type for number in numbers}
            return settle(
                cx, ops.call(f"Math.{function.__name__}", kinds.pop() if len(kinds) == 1 else NUMBER, *numbers)
            )
        fallback = () if default is MISSING else (default,)
        return cx.call(builtins.extreme, args if len(args) != 1 else args[0], function is max, key, *fallback)

    BUILT_INS[function] = lower


_extreme(min)
_extreme(max)
built_in(len)(sequences.length)
built_in(range)(sequences.make_range)


@built_in(list)
def _list(cx: Context, items: Value = ()) -> Value:
    known = sequences.known_items(cx, items)
    if known is not None:
        return Fresh(storable(cx, item) for item in known)
    held = contents(cx, items)
    if kind_of(held) != "list":
        return cx.call(builtins.list_, items)
    return shallow_copy(held) if isinstance(held, Expr) else held


@built_in(copy.copy)
def _copy(cx: Context, value: Value) -> Value:
    if method := special(cx, value, "__copy__"):
        return cx.call(method)
    return shallow_copy(to_expr(cx, value)) if can_change(cx, value) else value


@built_in(copy.deepcopy)
def _deepcopy(cx: Context, value: Value) -> Value:
    return settle(cx, deep_copy(cx, to_stored(cx, duplicated(cx, {0: value})[0])))


@built_in(tuple)
def _tuple(cx: Context, items: Value = ()) -> Value:
    known = sequences.yielded(cx, items) if isinstance(items, Coroutine) else sequences.known_items(cx, items)
    return as_frozen(cx, _list(cx, items)) if known is None else tuple(known)


@built_in(frozenset)
def _frozenset(cx: Context, items: Value = ()) -> Value:
    return as_frozen(cx, cx.call(set, items))


@built_in(frozendict)
def _frozendict(cx: Context, source: Value = (), /, **named: Value) -> Value:
    return as_frozen(cx, cx.call(dict, source, **named))


@built_in(copy.replace)
def _replace(cx: Context, original: Value, /, **changes: Value) -> Value:
    method = special(cx, original, "__replace__")
    return cx.call(method, **changes) if method else replaced(cx, original, **changes)


@built_in(List)
def _with_capacity(cx: Context, items: Value = (), *, capacity: Value, drops: bool = False) -> Value:
    known = sequences.known_items(cx, items)
    if known is None or not isinstance(capacity, int | None):
        cx.refuse("a list with a capacity must start with known items, and a constant capacity", "Extend it afterward.")
    made = Fresh(storable(cx, item) for item in (known[-capacity:] if drops and capacity else known))
    made.capacity, made.drops = capacity, drops
    return made


@built_in(deque)
def _deque(cx: Context, iterable: Value = (), maxlen: Value = None) -> Value:
    return _list(cx, iterable) if maxlen is None else _with_capacity(cx, iterable, capacity=maxlen, drops=True)


@built_in(cast)
def _cast(_: Context, __: Value, value: Value) -> Value:
    return value


@built_in(dataclasses.astuple)
def _astuple(cx: Context, value: Value) -> Value:
    if varies_in_class(value):
        return split(cx, value, lambda each: _astuple(cx, each))
    if is_mixed(cx, value):
        return by_class(cx, value, lambda: _astuple(cx, value))
    cls = class_of(cx, value)
    if not dataclasses.is_dataclass(cls):
        return _deepcopy(cx, value)
    return tuple(_astuple(cx, attribute(cx, value, each.name)) for each in dataclasses.fields(cls))
