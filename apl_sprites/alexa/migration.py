"""Fits a save to the fields of a build that may not be the one that wrote it.

Values here are JSON, as a save holds them. Reading changes nothing in the store, so what an update cannot use is
still there for a rollback. It is moved aside only when the field is next written.
"""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from apl_sprites.alexa.constants import successors
from apl_sprites.bundle.dates import EARLIEST
from apl_sprites.bundle.forms import ITEMS, KEYS, VALUES
from apl_sprites.bundle.shapes import Misfit, Shape
from apl_sprites.bundle.values import normalized, number, to_held
from apl_sprites.limits import DEFAULT_CAPACITY

SET_ASIDE = " (set aside)"  # No field's name can end like this.
MAX_SET_ASIDE = 3
ABSENT: Any = object()

log = logging.getLogger(__name__)


def migrate(stored: Mapping[str, Any], shapes: Mapping[str, Shape]) -> dict[str, Any]:
    """Each field gets as much of its stored value as fits or, if none does, one that was set aside and fits again."""
    fields = {}
    for name, shape in shapes.items():
        if name not in stored:
            continue
        value, initial = _updated(stored[name], shape), shape.get("initial", ABSENT)
        found = _first_to_fit([value], shape, initial)
        if found is ABSENT or (value and found in ([], {})):
            log.warning("The saved %s no longer fits its field.", name)
            earlier = [_updated(each, shape) for each in stored.get(name + SET_ASIDE, [])]
            found = _first_to_fit([each for each in earlier if fits(each, shape)], shape, initial)
        elif lost := (Counter(_scalars(value)) - Counter(_scalars(found))).total():
            log.warning("Part of the saved %s no longer fits its field. Values set aside: %d.", name, lost)
        if found is not ABSENT:
            fields[name] = normalized(found, shape)
    return fields


def _updated(value: object, shape: Shape) -> Any:
    """A stored value, with each constant object in it as this build writes it."""
    renamed = successors((each for each in _scalars(value) if isinstance(each, str)), shape)

    def update(part: Any) -> Any:
        match part:
            case list():
                return list(map(update, part))
            case dict():
                return {update(key): update(item) for key, item in part.items()}
        return renamed.get(part, part)

    return update(value) if renamed else value


def _scalars(value: object) -> Iterator[object]:
    """All that a value holds at any depth, apart from containers. Keys count."""
    if isinstance(value, list | tuple | dict):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _scalars(part)
    else:
        yield value


def fits(value: object, shape: Shape) -> bool:
    """Whether a field can hold all of a stored value, as it is."""
    with suppress(Misfit):
        return _canonical(normalized(value, shape)) == _canonical(value)
    return False


def set_aside(old: Mapping[str, Any], new: Mapping[str, Any], shapes: Mapping[str, Shape]) -> dict[str, Any]:
    """The entries that keep what this build could not read whole, and is about to overwrite."""
    entries = {}
    for name, shape in shapes.items():
        if name in old and new[name] is not old[name] and not fits(old[name], shape):
            others = [value for value in old.get(name + SET_ASIDE, []) if value != old[name]]
            entries[name + SET_ASIDE] = [old[name], *others][:MAX_SET_ASIDE]
    return entries


def _canonical(value: object) -> str:
    """Equal for values that differ only as 2 and 2.0 do, or in the order of their keys."""
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)


def _first_to_fit(values: Iterable[object], shape: Shape, initial: Any = ABSENT) -> Any:
    for value in values:
        if value is not ABSENT:
            with suppress(Misfit):
                return _nearest(value, shape, initial)
    return ABSENT


def _nearest(value: Any, shape: Shape, initial: Any) -> Any:
    """The nearest value that fits. `initial` is what a new player has in the same place, and fills any gaps."""
    match shape.get("form", shape["kind"]), value:
        case "int" | "float", bool():
            value = int(value)
        case "int", float():
            value = int(number(value))
        case "bool", int() | float():
            value = bool(value)
        case "list", list():
            return _nearest_list(value, shape, initial)
        case "set", list():
            return [key for key, _ in _nearest_entries([(key, None) for key in value], shape, ITEMS, _members(initial))]
        case "dict", list() | dict():
            return _nearest_entries(_pairs(value), shape, KEYS, _pairs(initial))
        case "record", list():
            return _nearest(dict(zip(shape["fields"], value, strict=False)), shape, initial)
        case "record", dict() if not value.keys().isdisjoint(shape["fields"]):
            parts = zip(shape["fields"], shape["items"], strict=True)
            return {name: _part(value, name, part, initial, shape["defaults"]) for name, part in parts}
        case "tuple", list():
            return [_part(value, index, part, initial) for index, part in enumerate(shape["items"])]
        case "grid", [list(), *_]:
            columns, rows = range(shape["columns"]), range(shape["rows"])
            return [[_part(_at(value, y), x, shape["item"], _at(initial, y)) for x in columns] for y in rows]
    return normalized(value, shape)


def _at(whole: Any, key: Any) -> Any:
    with suppress(LookupError, TypeError):
        return whole[key] if isinstance(whole, list | dict) else ABSENT
    return ABSENT


def _part(whole: Any, key: str | int, shape: Shape, initial: Any, defaults: Any = ABSENT) -> Any:
    """An attribute, or an item of a tuple. One that is new and has no default starts empty."""
    value, fallbacks = _at(whole, key), [_at(initial, key), _at(defaults, key)]
    default = _first_to_fit(fallbacks, shape)
    found = _first_to_fit([value, default], shape, default)
    if found is ABSENT and value is not ABSENT:
        raise Misfit("expected a part that fits or has a default")
    return _empty(shape) if found is ABSENT else found


def _empty(shape: Shape) -> Any:
    if shape.get("optional"):
        return None
    match shape.get("form", shape["kind"]):
        case "tuple" | "record":
            return list(map(_empty, shape["items"]))
        case "symbol":
            return next(iter(shape["names"].values()))
        case kind:
            return {"none": None, "bool": False, "str": "", "int": 0, "float": 0, **EARLIEST}.get(kind, [])


def _nearest_list(items: list[Any], shape: Shape, initial: Any) -> list[Any]:
    """In a list that never shrinks an item's index is its identity, so it is matched with the initial one there."""
    firsts = initial if shape.get("never_shrinks") and isinstance(initial, list) else []
    found = [_first_to_fit([item, _at(firsts, at)], shape["item"], _at(firsts, at)) for at, item in enumerate(items)]
    kept = [item for item in found if item is not ABSENT] + firsts[len(items) :]
    return kept[: shape.get("capacity", DEFAULT_CAPACITY)]


def _nearest_entries(entries: list[Any], shape: Shape, keys: str, initial: list[Any]) -> list[Any]:
    """The keys and values of a dict. A set is taken for a dict whose values are None."""
    parts = dict(zip(shape["fields"], shape["items"], strict=True))
    value_shape = parts[VALUES]["item"] if VALUES in parts else Shape(kind="none")
    firsts = {_canonical(key): [key, value] for key, value in initial}
    kept = {}
    for stored_key, stored_value in entries:
        if (key := _first_to_fit([stored_key], parts[keys]["item"])) is not ABSENT:
            _, first = firsts.get(name := _canonical(key), (key, ABSENT))
            if (value := _first_to_fit([stored_value, first], value_shape, first)) is not ABSENT:
                kept[name] = [key, value]
    if parts[keys].get("never_shrinks"):
        kept |= {name: entry for name, entry in firsts.items() if name not in kept}
    return list(kept.values())[: parts[keys]["capacity"]]


def _pairs(value: object) -> list[Any]:
    entries = list(map(list, value.items())) if isinstance(value, dict) else value if isinstance(value, list) else []
    return [entry for entry in entries if isinstance(entry, list) and len(entry) == 2]


def _members(value: object) -> list[Any]:
    return [(member, None) for member in value] if isinstance(value, list) else []


def initial_values(shapes: Mapping[str, Shape]) -> dict[str, Any]:
    """What a launch has for a field that no launch has changed, and that is therefore in no save."""
    return {name: shape["initial"] for name, shape in shapes.items() if "initial" in shape}


def as_held(fields: Mapping[str, Any], shapes: Mapping[str, Shape]) -> dict[str, Any]:
    return {name: to_held(value, shapes[name]) for name, value in fields.items()}
