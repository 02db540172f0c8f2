"""Dicts, sets and objects. The device holds each as a tuple of parts, which its shape's `fields` name."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from apl_sprites.bundle import dates
from apl_sprites.bundle.shapes import Misfit, Shape

KEYS, VALUES, ITEMS = "_keys", "_values", "_items"


class Record(tuple[Any, ...]):
    """An object of one of the game's classes, which the skill does not have. It reads like a named tuple."""

    def __new__(cls, fields: Mapping[str, Any]) -> Self:
        record = super().__new__(cls, fields.values())
        vars(record).update(fields)
        return record

    def __repr__(self) -> str:
        return f"({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def from_parts(parts: Sequence[Any], shape: Shape) -> Any:
    if shape.get("form") in dates.EARLIEST:
        return dates.from_counts(parts, shape["form"])
    named = dict(zip(shape.get("fields", ()), parts, strict=False))
    try:
        match shape.get("form"):
            case "dict":
                return dict(zip(named[KEYS], named[VALUES], strict=True))
            case "set":
                return set(named[ITEMS])
            case "record":
                return Record(named)
    except TypeError, ValueError:
        raise Misfit(f"expected the parts of a {shape['form']}") from None
    return tuple(parts)


def to_parts(value: Any, shape: Shape) -> object:
    """It takes what `as_json` gives too. An object's missing field gets its class's default."""
    form = shape.get("form")
    if form is None or (form == "record" and isinstance(value, list | tuple) and not isinstance(value, Record)):
        return value
    if form in dates.EARLIEST:
        return dates.to_counts(value, form)
    try:
        if isinstance(value, str):
            raise TypeError
        if form == "dict":
            pairs = {_hashable(key): item for key, item in (value.items() if isinstance(value, Mapping) else value)}
            named = {KEYS: list(pairs), VALUES: list(pairs.values())}
        elif form == "set":
            named = {ITEMS: list(dict.fromkeys(map(_hashable, value)))}
        elif isinstance(value, Mapping | Record):
            named = vars(value) if isinstance(value, Record) else dict(value)
        else:
            named = {name: getattr(value, name) for name in shape["fields"]}
        return [(shape["defaults"] | named)[name] for name in shape["fields"]]
    except TypeError, ValueError, LookupError, AttributeError:
        wanted = f"the fields {', '.join(shape['fields'])}" if form == "record" else f"a {form}"
        raise Misfit(f"expected {wanted}") from None


def as_json(value: Any) -> Any:
    """A record goes by its fields' names, a set as a list, and a dict whose keys are not all text as pairs."""
    match value:
        case Record():
            return as_json(vars(value))
        case dict() if all(isinstance(key, str) for key in value):
            return {key: as_json(item) for key, item in value.items()}
        case dict():
            return as_json(list(value.items()))
        case set():
            return as_json(sorted(value, key=repr))
        case list() | tuple():
            return list(map(as_json, value))
    return dates.as_json(value) if dates.form_of(value) else value


def _hashable(key: Any) -> Any:
    if isinstance(key, Mapping):
        return Record({name: _hashable(item) for name, item in key.items()})
    return tuple(map(_hashable, key)) if isinstance(key, list) else key
