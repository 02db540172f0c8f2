"""Values as the device holds them, and as Python does.

In Python a symbol is its name, so it outlives a rebuild that renumbers it, and a grid is a list of rows. Both
directions check all that they are given, since it may come from a forged request or an old save.
"""

import sys
from collections.abc import Callable
from enum import Enum
from typing import Any

from apl_sprites.bundle.forms import as_json, from_parts, to_parts
from apl_sprites.bundle.shapes import Misfit, Shape, TooLong
from apl_sprites.bundle.text import from_device, to_device
from apl_sprites.limits import DEFAULT_CAPACITY, MAX_TEXT_LENGTH

__all__ = ["Misfit", "name_of", "normalized", "number", "to_held", "to_python", "whole"]


def to_python(held: object, shape: Shape) -> Any:
    if held is None and (shape.get("optional") or shape["kind"] == "none"):
        return None
    match shape["kind"]:
        case "str":
            return from_device(_text(held))
        case "symbol":
            name = shape["names"].get(str(whole(held)))
            if name is None:
                raise Misfit("expected the number of a known name")
            return name
        case "tuple":
            return from_parts(_items(held, shape, to_python), shape)
        case "list":
            return _items(held, shape, to_python)
        case "grid":
            width = shape["columns"]
            cells = [to_python(cell, shape["item"]) for cell in _exactly(width * shape["rows"], held)]
            return [cells[start : start + width] for start in range(0, len(cells), width)]
    return _scalar(held, shape)


def to_held(value: object, shape: Shape) -> Any:
    """A list may stand for a tuple, as in JSON, and an Enum's member or a class for its name."""
    if value is None and (shape.get("optional") or shape["kind"] == "none"):
        return None
    match shape["kind"]:
        case "str":
            return to_device(_text(value))
        case "symbol":
            given = name_of(value)
            parts = set(given.split("|")) if isinstance(given, str) else None
            for key, name in [*shape["names"].items(), *shape.get("bits", {}).items()]:
                if set(name.split("|")) == parts:
                    return int(key)
            raise Misfit(f"expected one of {', '.join(shape['names'].values())}")
        case "tuple" | "list":
            return _items(to_parts(value, shape), shape, to_held)
        case "grid":
            rows = [_exactly(shape["columns"], row) for row in _exactly(shape["rows"], value)]
            return [to_held(cell, shape["item"]) for row in rows for cell in row]
    return _scalar(value, shape)


def normalized(value: object, shape: Shape) -> Any:
    """A value as a save holds it, after a trip to the device and back."""
    return as_json(to_python(to_held(value, shape), shape))


def name_of(thing: object) -> object:
    """Of a class or an Enum's member. A Flag's is such as "RED|BLUE", or "0". Anything else is left as it is."""
    if isinstance(thing, Enum):
        return thing.name or str(thing.value)
    return thing.__name__ if isinstance(thing, type) else thing


def number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _expected("a number", value)
    if not abs(value) <= sys.float_info.max:
        raise Misfit("expected a finite number")
    return value


def whole(value: object) -> int:
    finite = number(value)
    if finite % 1:
        raise Misfit("expected a whole number, not a fraction")
    return int(finite)


def _scalar(value: object, shape: Shape) -> object:
    match shape["kind"]:
        case "int" | "sprite":
            return whole(value)
        case "float":
            return value if isinstance(value, float) else float(number(value))
        case "bool" if isinstance(value, bool):
            return value
    raise _expected("True or False" if shape["kind"] == "bool" else "None", value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise _expected("text", value)
    if len(value) > MAX_TEXT_LENGTH:
        raise TooLong(f"expected at most {MAX_TEXT_LENGTH} characters, not {len(value)}")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise Misfit("expected text that can be written as UTF-8")
    return value


def _items(value: object, shape: Shape, convert: Callable[[object, Shape], object]) -> list[object]:
    if shape["kind"] == "tuple":
        parts = shape["items"]
        return [convert(item, part) for item, part in zip(_exactly(len(parts), value), parts, strict=True)]
    items, capacity = _sequence(value), shape.get("capacity", DEFAULT_CAPACITY)
    if len(items) > capacity:
        raise TooLong(f"expected at most {capacity} items, not {len(items)}")
    return [convert(item, shape["item"]) for item in items]


def _exactly(count: int, value: object) -> list[object] | tuple[object, ...]:
    items = _sequence(value)
    if len(items) != count:
        raise Misfit(f"expected {count} items, not {len(items)}")
    return items


def _sequence(value: object) -> list[object] | tuple[object, ...]:
    if value is ...:
        raise TooLong("expected a list that is short enough to send")
    if not isinstance(value, list | tuple):
        raise _expected("a list or a tuple", value)
    return value


def _expected(wanted: str, value: object) -> Misfit:
    return Misfit(f"expected {wanted}, not {'None' if value is None else type(value).__name__}")
