"""Read and change the map. A place holds a code, and the kinds that block have the highest."""

import math
from typing import Any

from apl_sprites.runtime.intrinsics import fault, game, peek, terrain


def _stored(column: Any, row: Any) -> Any:
    """A negative index would count from the end."""
    return (peek(peek(peek(terrain().maps, game._map), row), column) or 0) if min(column, row) >= 0 else 0


def code_at(column: Any, row: Any) -> Any:
    maps, code = terrain(), _stored(column, row)
    if maps.changes and code >= maps.first_changeable:
        return peek(game._tiles, code - maps.first_changeable)
    return code


def _place(x: Any, y: Any) -> Any:
    width, height = terrain().tile
    return math.floor(x / peek(width, game._map)), math.floor(y / peek(height, game._map))


def tile_at(x: Any, y: Any) -> Any:
    code = code_at(*_place(x, y))
    return peek(terrain().kinds, code) if code else ""


def solid_at(x: Any, y: Any) -> Any:
    return code_at(*_place(x, y)) >= terrain().first_wall


def set_tile(x: Any, y: Any, codes: Any) -> None:
    """`codes` has the new kind's code on each map."""
    maps, (column, row) = terrain(), _place(x, y)
    stored, code = _stored(column, row), peek(codes, game._map)
    inside = 0 <= column < peek(maps.columns, game._map) and 0 <= row < peek(maps.rows, game._map)
    if stored >= maps.first_changeable:
        game._tiles[stored - maps.first_changeable] = code
    elif inside and code != stored:
        fault("this place on the map is not changeable", "Put a Tile(..., changeable=True) there. It needs no cell.")
