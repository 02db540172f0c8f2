"""APL's operators. Translated expressions call these wherever the types are not known beforehand."""

import math
from math import inf, nan

from .scope import Cell, Cells
from .values import Value, View, as_long, as_text

RESOURCES = "@"  # No expression can spell this name. Its cell holds the document's resources.


def positive(a: Value) -> Value:
    return a if a.__class__ is float else nan


def negative(a: Value) -> Value:
    return -a if a.__class__ is float else nan


def add(a: Value, b: Value) -> Value:
    return a + b if a.__class__ is float is b.__class__ else as_text(a) + as_text(b)


def subtract(a: Value, b: Value) -> Value:
    return a - b if a.__class__ is float is b.__class__ else nan


def multiply(a: Value, b: Value) -> Value:
    return a * b if a.__class__ is float is b.__class__ else nan


def divide(a: Value, b: Value) -> Value:
    if a.__class__ is float is b.__class__:
        return a / b if b else a * math.copysign(inf, b)
    return nan


def remainder(a: Value, b: Value) -> Value:
    return math.fmod(a, b) if a.__class__ is float is b.__class__ and b and -inf < a < inf else nan


def _order(a: Value, b: Value) -> float:
    """Negative, zero or positive, or NaN if either is. Whatever has no order is "less", whichever side it is on."""
    kind = a.__class__
    if kind is b.__class__:
        if kind is str:
            return 0 if a == b else -1 if a < b else 1
        return 0 if a is b and (a is None or kind is bool) else -1
    return nan if (kind is float and a != a) or (b.__class__ is float and b != b) else -1


def less(a: Value, b: Value) -> Value:
    return a < b if a.__class__ is float is b.__class__ else _order(a, b) < 0


def at_most(a: Value, b: Value) -> Value:
    return a <= b if a.__class__ is float is b.__class__ else _order(a, b) <= 0


def more(a: Value, b: Value) -> Value:
    return a > b if a.__class__ is float is b.__class__ else _order(a, b) > 0


def at_least(a: Value, b: Value) -> Value:
    return a >= b if a.__class__ is float is b.__class__ else _order(a, b) >= 0


def equal(a: Value, b: Value) -> Value:
    return a == b if a.__class__ is float is b.__class__ else _order(a, b) == 0


def unequal(a: Value, b: Value) -> Value:
    return a != b if a.__class__ is float is b.__class__ else _order(a, b) != 0


def field(owner: Value, name: str) -> Value:
    if owner.__class__ is list:
        return float(len(owner)) if name == "length" else None
    return owner.get(name) if owner.__class__ is dict or isinstance(owner, View) else None


def item(owner: Value, key: Value) -> Value:
    if key.__class__ is float and owner.__class__ is list:
        index = int(key) if key.is_integer() else as_long(key)
        return owner[index] if -len(owner) <= index < len(owner) else None
    return field(owner, key) if key.__class__ is str else None


def nth(owner: Value, index: int) -> Value:
    """`item`, for an index written as a whole number."""
    return owner[index] if owner.__class__ is list and index < len(owner) else None


def named_item(cell: Cell, key: Value) -> Value:
    """`item` of a name, which may be a trap."""
    owner = cell.value
    return cell.spring(key) if owner is None else item(owner, key)


def named_nth(cell: Cell, index: int) -> Value:
    owner = cell.value
    if owner.__class__ is list:
        return owner[index] if index < len(owner) else None
    return cell.spring(float(index))


def merge(*parts: Value) -> Value:
    """Join the pieces of a string. A value that has only empty text around it keeps its type."""
    kept = [part for part in parts if part != ""]
    result = kept.pop() if kept else ""
    for part in reversed(kept):
        result = part if result == "" else as_text(part) + as_text(result)
    return result


def mapping(*pairs: tuple[Value, Value]) -> Value:
    """Of two entries with one key, the first stays."""
    return {as_text(key): value for key, value in reversed(pairs)}


def spliced(value: Value) -> Value:
    return value if value.__class__ is list else (value,)


def resource(value: Value, cells: Cells) -> Value:
    """Text that names a resource stands for it, however it was made."""
    return cells[RESOURCES].value.get(value, value) if value.__class__ is str else value
