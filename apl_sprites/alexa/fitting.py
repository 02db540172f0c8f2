"""Fits a save to the fields of a build that may not be the one that wrote it."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, cast

from apl_sprites.bundle.forms import KEYS, VALUES, to_parts
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.values import Misfit, number, to_held, to_python
from apl_sprites.limits import DEFAULT_CAPACITY

SET_ASIDE = "{} (set aside)"  # No field can have such a name.
MOST_SET_ASIDE = 3

log = logging.getLogger(__name__)


class Fitted(NamedTuple):
    """`held` goes to the device. `set_aside` must be stored before the device's values replace those in it."""

    held: dict[str, Any]
    set_aside: dict[str, list[Any]]


def fit(stored: Mapping[str, Any], shapes: Mapping[str, Shape]) -> Fitted:
    """A field gets its stored value, or else the nearest that fits, or else one that was set aside and fits again."""
    fitted = Fitted({}, {})
    for name, shape in shapes.items():
        if name not in stored:
            continue
        value, key = stored[name], SET_ASIDE.format(name)
        if exact := _those_that_fit(to_held, [value], shape):
            fitted.held[name] = exact[0]
            continue
        log.warning("The saved %s no longer fits its field, and is set aside.", name)
        earlier = stored.get(key, [])
        if value not in earlier:
            fitted.set_aside[key] = [value, *earlier][:MOST_SET_ASIDE]
        nearest = [held for held in _those_that_fit(_nearest, [value], shape) if held != []]
        if others := nearest or _those_that_fit(to_held, earlier, shape):
            fitted.held[name] = others[0]
    return fitted


def _nearest(value: object, shape: Shape) -> Any:
    """A fraction is cut off, a truth value is 0 or 1, and a list keeps the first items that it can."""
    match shape["kind"], value:
        case "int" | "float", bool():
            return int(value)
        case "int", float():
            return int(number(value))
        case "bool", int() | float():
            return bool(value)
        case "list", list(items) | tuple(items):
            return _those_that_fit(_nearest, items, shape["item"])[: shape.get("capacity", DEFAULT_CAPACITY)]
        case "tuple", dict() | list() if shape.get("form") == "dict":
            return to_held(_nearest_pairs(value, shape), shape)
        case "tuple", dict() | list() if shape.get("form") == ("record" if isinstance(value, dict) else "set"):
            return list(map(_nearest, cast(list[object], to_parts(value, shape)), shape["items"], strict=False))
        case "tuple", list(items) | tuple(items) if len(items) == len(shape["items"]):
            return list(map(_nearest, items, shape["items"], strict=False))
        case "grid", list(rows):
            _check_size(rows, shape)
            return [_nearest(cell, shape["item"]) for row in rows for cell in row]
    return to_held(value, shape)


def _nearest_pairs(stored: Any, shape: Shape) -> list[Any]:
    """A dict's entries stay or go whole."""
    keys, values = (shape["items"][shape["fields"].index(name)] for name in (KEYS, VALUES))
    pair = Shape(kind="tuple", items=[keys["item"], values["item"]])
    pairs = Shape(kind="list", item=pair, capacity=keys["capacity"])
    return list(to_python(_nearest(list(stored.items()) if isinstance(stored, dict) else stored, pairs), pairs))


def _check_size(rows: list[object], grid: Shape) -> None:
    if [len(row) if isinstance(row, list) else None for row in rows] != [grid["columns"]] * grid["rows"]:
        raise Misfit("expected a grid of the same size")


def _those_that_fit(convert: Callable[[object, Shape], Any], values: Any, shape: Shape) -> list[Any]:
    held = []
    for value in values:
        with suppress(Misfit):
            held.append(convert(value, shape))
    return held
