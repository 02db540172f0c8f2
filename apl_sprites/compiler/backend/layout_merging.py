"""Write components that are the same up to numbers and names once, as a layout with parameters.

That covers the layouts of similar sprite classes, the backgrounds and labels of scenes, and buttons.
"""

import itertools
import string
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Any, NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.templates import Forms, Hole, differences
from apl_sprites.compiler.backend.tokens import objects_in

PREFIX = "Like"
ROUNDS = 2
USE_BYTES, DEFINITION_BYTES, PARAMETER_BYTES = 16, 36, 6
LAYOUT_PRICE, USE_PRICE, SLOT_USE_PRICE = 20, 2, 24
"""The bytes that must be saved to make up for the time that a layout takes, and each reading of a parameter."""
PARAMETERS = [f"_{letter}" for letter in string.ascii_letters]


class _Piece(NamedTuple):
    value: Json
    """A component, or the whole layout of a class."""
    repeater: Json | None = None
    """For a class, the component that repeats its layout."""


def merge_layouts(game: Json, layouts: Json, variables: Set[str]) -> None:
    """Adds to `layouts`. `variables` are the game's."""
    repeaters = {each["item"]["type"]: each for each in _components(game) if "data" in each and "item" in each}
    classes = [_Piece(layout, repeaters[name]) for name, layout in layouts.items() if name in repeaters]
    _merge([piece for piece in classes if "parameters" not in piece.value], layouts, variables)
    for _ in range(ROUNDS):
        _merge([_Piece(each) for each in _components(game, repeated=False) if each is not game], layouts, variables)


def _components(component: Json, repeated: bool = True) -> Iterator[Json]:
    yield component
    for child in component.get("items", [component["item"]] if "item" in component else []):
        if repeated or "data" not in component:
            yield from _components(child, repeated)


def _key(column: tuple[Hole, ...]) -> tuple[Any, ...]:
    return column[0].kind == "variable", *(hole.value for hole in column)


def _merge(pieces: list[_Piece], layouts: Json, variables: Set[str]) -> None:
    """Merge the largest first, and leave what is inside them."""
    forms = Forms(variables)
    groups: defaultdict[int, list[_Piece]] = defaultdict(list)
    for piece in pieces:
        groups[forms.of(piece.value).number].append(piece)
    taken: set[int] = set()
    for group in sorted(groups.values(), key=lambda group: -forms.of(group[0].value).size):
        free = [piece for piece in group if id(piece.value) not in taken]
        columns = differences([forms.of(piece.value).holes for piece in free])
        if len(free) > 1 and _gain(free, forms, list(filter(None, columns))) > 0:
            taken.update(id(each) for piece in free for each in objects_in(piece.value))
            _share(free, forms, columns, layouts)


def _gain(pieces: list[_Piece], forms: Forms, columns: list[tuple[Hole, ...]]) -> float:
    arguments, form = set(map(_key, columns)), forms.of(pieces[0].value)
    if len(arguments) > len(PARAMETERS) or not form.names.isdisjoint(PARAMETERS):
        return 0
    passed = sum(PARAMETER_BYTES + len(value) + 3 * watched for watched, *values in arguments for value in values)
    price = LAYOUT_PRICE + len(columns) * (SLOT_USE_PRICE if pieces[0].repeater else USE_PRICE)
    saved = form.size * (len(pieces) - 1) - 3 * len(columns) - 5 * len(arguments)
    return saved - DEFINITION_BYTES - passed - (USE_BYTES + price) * len(pieces)


def _reading(hole: Hole, parameter: str) -> str:
    return f"[{parameter}]" if hole.kind == "member" else parameter


def _share(pieces: list[_Piece], forms: Forms, columns: list[tuple[Hole, ...] | None], layouts: Json) -> None:
    distinct = {_key(column): column for column in columns if column}
    names = dict(zip(distinct, PARAMETERS, strict=False))
    fillings = (_reading(column[0], names[_key(column)]) if column else None for column in columns)
    template = forms.filled(pieces[0].value, fillings)
    name = next(name for number in itertools.count() if (name := f"{PREFIX}{number}") not in layouts)
    for number, (value, repeater) in enumerate(pieces):
        use: Json = {"type": name}
        for key, column in distinct.items():
            argument = f"${{{column[number].value.json}}}" if key[0] else column[number].value.json
            if key[0] and repeater:  # As a parameter, it would be worked out for every slot, even a free one.
                repeater.setdefault("bind", []).append({"name": names[key], "value": argument})
            else:
                use[names[key]] = argument
        value.clear()
        value |= {"item": use} if repeater else use
    parameters = {"parameters": list(use)[1:]} if len(use) > 1 else {}
    layouts[name] = parameters | (template if repeater else {"item": template})
