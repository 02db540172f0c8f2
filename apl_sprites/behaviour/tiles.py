"""Read and change the map. A place holds a code, and the kinds that block have the highest."""

import math
from typing import Any

from apl_sprites.behaviour.intrinsics import fault, game, peek, terrain


def _stored(column: Any, row: Any) -> Any:
    """A negative index would count from the end."""
    return peek(peek(peek(terrain().maps, game._map), row), column) if min(column, row) >= 0 else 0


def code_at(column: Any, row: Any) -> Any:
    maps, code = terrain(), _stored(column, row)
    if maps.changes and code >= maps.first_changeable:
        return peek(game._tiles, code - maps.first_changeable)
    return code


def _place(x: Any, y: Any) -> Any:
    width, height = terrain().tile
    return math.floor(x / peek(width, game._map)), math.floor(y / peek(height, game._map))


def tile_at(_: Any, x: Any, y: Any) -> Any:
    code = code_at(*_place(x, y))
    return peek(terrain().kinds, code) if code else ""


def solid_at(_: Any, x: Any, y: Any) -> Any:
    return code_at(*_place(x, y)) >= terrain().first_wall


def set_tile(x: Any, y: Any, codes: Any) -> None:
    """`codes` has the new kind's code on each map."""
    maps, stored = terrain(), _stored(*_place(x, y))
    if stored >= maps.first_changeable:
        game._tiles[stored - maps.first_changeable] = peek(codes, game._map)
    elif stored:
        fault("this tile is not changeable", "Mark its kind with Tile(..., changeable=True).")
