"""The built-in functions of APL expressions. None raises on a bad argument: each gives what the engine gives."""

import math
import string
from collections.abc import Callable
from math import inf, nan

from .errors import Unsupported
from .values import Value, as_int, as_long, as_number, as_text, round_half_away, same

Function = Callable[..., Value]

MAX_RANGE_ITEMS = 1_000_000


def _unary(function: Callable[[float], Value], poles: dict[float, float] | None = None, odd: bool = False) -> Function:
    """Python raises where C gives NaN or an infinity."""

    def call(*arguments: Value) -> Value:
        if len(arguments) != 1:
            return nan
        x = arguments[0]
        if x.__class__ is not float:
            x = as_number(x)
        try:
            return function(x)
        except ValueError:
            return (poles or {}).get(x, nan)
        except OverflowError:
            return math.copysign(inf, x) if odd else inf

    return call


def _binary(function: Callable[[float, float], float]) -> Function:
    return lambda *arguments: function(*map(as_number, arguments)) if len(arguments) == 2 else nan


def _predicate(function: Callable[[float], bool]) -> Function:
    return lambda *arguments: len(arguments) == 1 and function(as_number(arguments[0]))


def _floor(x: float) -> float:
    return x // 1.0 if -inf < x < inf else x


def _pow(x: float, y: float) -> float:
    try:
        return math.pow(x, y)
    except OverflowError, ValueError:
        if x < 0 and not y.is_integer():
            return nan
        return math.copysign(inf, x) if y % 2 == 1 else inf


def _min(*arguments: Value) -> float:
    least = inf
    for x in map(as_number, arguments):
        if x < least or x != x:
            least = x
    return least


def _max(*arguments: Value) -> float:
    most = -inf
    for x in map(as_number, arguments):
        if x > most or x != x:
            most = x
    return most


def _clamp(*arguments: Value) -> float:
    if len(arguments) != 3:
        return nan
    low, x, high = map(as_number, arguments)
    return max(low, min(x, high))


def _hypot(*arguments: Value) -> float:
    total = 0.0
    for x in map(as_number, arguments):  # `sum` is more exact than the engine from Python 3.12 on
        total += x * x
    return math.sqrt(total)


def _int(*arguments: Value) -> float:
    base = as_int(arguments[1]) if len(arguments) == 2 else 10
    if len(arguments) not in (1, 2) or base == 1 or not 0 <= base <= 36:
        return nan
    return float(as_long(arguments[0], base))


def _index_of(*arguments: Value) -> float:
    if len(arguments) < 2 or arguments[0].__class__ is not list:
        return -1.0
    array, wanted = arguments[:2]
    index = -1
    try:
        while not same(array[index := array.index(wanted, index + 1)], wanted):
            pass
    except ValueError:
        return -1.0
    return float(index)


def _range(*arguments: Value) -> list[float]:
    numbers = [as_number(argument) for argument in arguments[:3]]
    if not numbers or not all(map(math.isfinite, numbers)):
        return []
    start, stop, step = [0.0, *numbers, 1.0] if len(numbers) == 1 else [*numbers, 1.0][:3]
    count = max((stop - start) / step, 0) if step else 0
    if count > MAX_RANGE_ITEMS:
        raise Unsupported(f"an Array.range of {count:,.0f} items; the most is {MAX_RANGE_ITEMS:,}")
    return [start + step * index for index in range(math.ceil(count))]


def _slice_array(array: Value = None, *bounds: Value) -> Value:
    if array.__class__ is not list:
        return []
    return array[as_long(bounds[0]) if bounds else 0 : as_long(bounds[1]) if len(bounds) > 1 else None]


def _slice_text(text: Value = None, *bounds: Value) -> str | None:
    return as_text(text)[as_int(bounds[0]) : as_int(bounds[1]) if len(bounds) > 1 else None] if bounds else None


def _char_at(*arguments: Value) -> str | None:
    if len(arguments) < 2:
        return None
    text, index = as_text(arguments[0]), as_int(arguments[1])
    return text[index] if -len(text) <= index < len(text) else ""


def _recase(old: str, new: str) -> Function:
    table = str.maketrans(old, new)
    return lambda *arguments: as_text(arguments[0]).translate(table) if len(arguments) in (1, 2) else None


_AS_IN_PYTHON = "acos acosh asin asinh atan cbrt cos cosh exp exp2 expm1 sin sqrt tan tanh"

NUMERIC: dict[str, Function] = {
    **{f"Math.{name}": _unary(getattr(math, name)) for name in _AS_IN_PYTHON.split()},
    **{f"Math.{name}": _unary(getattr(math, name), {0.0: -inf}) for name in ("log", "log2", "log10")},
    "Math.abs": _unary(abs),
    "Math.atan2": _binary(math.atan2),
    "Math.atanh": _unary(math.atanh, {1.0: inf, -1.0: -inf}),
    "Math.ceil": _unary(lambda x: -_floor(-x)),
    "Math.clamp": _clamp,
    "Math.float": _unary(float),
    "Math.floor": _unary(_floor),
    "Math.hypot": _hypot,
    "Math.int": _int,
    "Math.log1p": _unary(math.log1p, {-1.0: -inf}),
    "Math.max": _max,
    "Math.min": _min,
    "Math.pow": _binary(_pow),
    "Math.round": _unary(round_half_away),
    "Math.sign": _unary(lambda x: 0.0 if x == 0 else -1.0 if x < 0 else 1.0),
    "Math.sinh": _unary(math.sinh, odd=True),
    "Math.trunc": _unary(lambda x: math.modf(x)[1]),
    "Array.indexOf": _index_of,
}
FUNCTIONS: dict[str, Function] = NUMERIC | {
    "Math.isFinite": _predicate(math.isfinite),
    "Math.isInf": _predicate(math.isinf),
    "Math.isNaN": _predicate(math.isnan),
    "Array.range": _range,
    "Array.slice": _slice_array,
    "Map.keys": lambda *arguments: list(arguments[0]) if arguments and arguments[0].__class__ is dict else [],
    "String.charAt": _char_at,
    "String.length": lambda *arguments: float(len(as_text(arguments[0]))) if arguments else None,
    "String.slice": _slice_text,
    "String.toLowerCase": _recase(string.ascii_uppercase, string.ascii_lowercase),
    "String.toUpperCase": _recase(string.ascii_lowercase, string.ascii_uppercase),
}
MATH_CONSTANTS = {
    "E": math.e,
    "LN2": math.log(2),
    "LN10": math.log(10),
    "LOG2E": math.log2(math.e),
    "LOG10E": math.log10(math.e),
    "PI": math.pi,
    "SQRT1_2": math.sqrt(0.5),
    "SQRT2": math.sqrt(2),
}
