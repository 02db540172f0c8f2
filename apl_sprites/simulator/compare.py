"""Finds the first difference between what the simulator and Amazon's engine report."""

import math
from collections.abc import Iterable
from typing import Any

from .values import Json

PRECISION = 1e-6  # relative; the engine's geometry is in single precision
SLIVER = 0.02  # dp; rounding decides whether so thin a piece of a component is drawn at all
_GEOMETRY = ("matrix", "box", "clip")
_EXACT = ("type", "id", "opacity", "source", "text")


def _first(differences: Iterable[str | None]) -> str | None:
    return next(filter(None, differences), None)


def difference(ours: Any, theirs: Any, where: str, slack: float = 0.0) -> str | None:
    """Two integers must be equal. Other numbers may differ by their last digits, or by `slack`."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        return _first(
            difference(ours[key], theirs[key], f"{where}.{key}", SLIVER if key == "transform" else slack)
            for key in ours
        )
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return _first(difference(a, theirs[index], f"{where}[{index}]", slack) for index, a in enumerate(ours))
    if {type(ours), type(theirs)} in ({float}, {int, float}):
        if math.isclose(ours, theirs, rel_tol=PRECISION, abs_tol=slack):
            return None
    elif type(ours) is type(theirs) and ours == theirs:
        return None
    return f"{where} is {ours!r:.600} in the simulator and {theirs!r:.600} in Amazon's engine"


def context_difference(ours: Json, theirs: Json) -> str | None:
    """Compare two visual contexts, but for what version 2024.1 does not say of a Video."""
    return difference(_as_in_2024_1(ours), _as_in_2024_1(theirs), "context()")


def _as_in_2024_1(part: Any, name: str = "") -> Any:
    if isinstance(part, dict):
        newer = ("audioTrack", "muted") if name == "media" else ()
        return {key: _as_in_2024_1(value, key) for key, value in part.items() if key not in newer}
    return [*map(_as_in_2024_1, part)] if isinstance(part, list) else part


def _item_difference(ours: Json, theirs: Json, where: str) -> str | None:
    unequal = [key for key in _EXACT if ours.get(key) != theirs.get(key)]
    exact = _first(difference(ours.get(key), theirs.get(key), f"{where}.{key}") for key in unequal)
    if all(ours[key] == theirs[key] for key in _GEOMETRY):
        return exact
    # An error in the last digit of a large coordinate, as in a scrolled world, carries over to small ones.
    largest = max((abs(number) for matrix, *size in ours["clips"] for number in (*matrix, *size)), default=0.0)
    slack = SLIVER / 4 + PRECISION * max(largest, *map(abs, ours["box"]))
    for key in _GEOMETRY:
        for index, (a, b) in enumerate(zip(ours[key], theirs[key], strict=True)):
            if not abs(a - b) <= (10 * PRECISION * (1 + abs(a)) if key == "matrix" and index < 4 else slack):
                return exact or f"{where}.{key} is {ours[key]} in the simulator and {theirs[key]} in Amazon's engine"
    return exact


def _is_sliver(item: Json) -> bool:
    return not (item["clip"][2] > SLIVER and item["clip"][3] > SLIVER)


def drawing_difference(ours: list[Json], theirs: list[Json]) -> str | None:
    """Compare two lists from `draw`, of which either may hold slivers that the other lacks."""
    here = there = 0
    while here < len(ours) or there < len(theirs):
        a, b = (ours[here] if here < len(ours) else None), (theirs[there] if there < len(theirs) else None)
        if a and b:
            found = _item_difference(a, b, f"draw()[{here}] ({a['type']} {a['uid']} {a['layout']})")
        else:
            found = f"only {'the simulator' if a else 'the engine from Amazon'} draws {a or b!r:.600}"
        if not found:
            here, there = here + 1, there + 1
        elif a and _is_sliver(a):
            here += 1
        elif b and _is_sliver(b):
            there += 1
        else:
            return found
    return None
