"""Shapes: plain descriptions of how a Python value is held on the device."""

from typing import Any, Literal, NotRequired, TypedDict


class Shape(TypedDict):
    """`kind` says which of the other keys apply.

    none, bool, int, float, str: no others. Text is held as `text.to_device` gives it.
    tuple: `items`. list: `item` and `capacity`. Both are held as arrays.
        A tuple with a `form` holds a dict, a set, an object or a date: `fields` names its items, and `defaults` fills
        some.
    grid: `item`, `columns` and `rows`, held as one array, row by row.
    symbol: an Enum's member, a class or another build-time object, held as a number. `names` maps each number, as
        text, to its name. For an Enum's members, `enum` is that class's name. `bits` spells out, as "RED|BLUE",
        each combination of a Flag that has a name of its own. `objects` has the plain attributes of constant objects.
    sprite: a sprite's id, or -1 for the sprite that a full pool gives.

    A saved field's shape has its `initial` value, as a save holds it, and marks each list in it that `never_shrinks`.
    reference: a shared list or object, held as an index into the game's field that `heap` names. Only tools see one.
    """

    kind: Literal["none", "bool", "int", "float", "str", "tuple", "list", "grid", "symbol", "sprite", "reference"]
    optional: NotRequired[bool]
    items: NotRequired[list[Shape]]
    form: NotRequired[Literal["dict", "set", "record", "date", "time", "datetime", "timedelta"]]
    fields: NotRequired[list[str]]
    defaults: NotRequired[dict[str, Any]]
    item: NotRequired[Shape]
    capacity: NotRequired[int]
    heap: NotRequired[str]
    columns: NotRequired[int]
    rows: NotRequired[int]
    names: NotRequired[dict[str, str]]
    enum: NotRequired[str]
    objects: NotRequired[dict[str, dict[str, Any]]]
    bits: NotRequired[dict[str, str]]
    initial: NotRequired[Any]
    never_shrinks: NotRequired[bool]


class Misfit(ValueError):
    """A value does not have its shape. The message never quotes the value, so it is safe to log."""


class TooLong(Misfit):
    """A list or a text is longer than its capacity."""


Json = dict[str, Any]
