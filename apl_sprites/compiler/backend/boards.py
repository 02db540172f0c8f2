"""Lay cells out side by side, in whole pixels. The engine would round each place and size by itself, and leave gaps."""

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing, in_groups, over
from apl_sprites.compiler.backend.geometry import FILLING, OVERSIZED, UPRIGHT, Room, digits
from apl_sprites.compiler.backend.windows import cell, offsets
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.view import Board, Tiles

DOTS = "viewport.dpi/160"
"""The pixels in one dp."""


def _pixels(room: Room, count: object, units: float) -> str:
    return f"Math.round({count}*{digits(units)}*{room.unit}*{DOTS})"


def _length(room: Room, count: object, units: float) -> str:
    return f"${{{_pixels(room, count, units)}/({DOTS})}}"


def _side(room: Room, number: str, units: float) -> str:
    """Of one cell in a line of them."""
    return f"${{({_pixels(room, f'({number}+1)', units)}-{_pixels(room, number, units)})/({DOTS})}}"


def board_component(drawing: Drawing, board: Board) -> Json:
    """Each row binds its own cells, and looks at them only when one has changed."""
    room, (width, height) = drawing.room, board.item.size
    item = cell(drawing, board.item)
    item |= {"left": _length(room, "data", width), "width": _side(room, "data", width), "height": "100%"}
    start = ops.arithmetic("*", ops.DATA, board.columns)
    own = ops.slice_(board.cells, start, ops.arithmetic("+", start, board.columns))
    row = {
        "type": "Container",
        **FILLING,
        "top": _length(room, "data", height),
        "height": _side(room, "data", height),
        "bind": [{"name": "row", "value": drawing.follow(own)}],
        **over(range(board.columns), item),
    }
    return {
        "type": "Container",
        "left": 0,
        "top": 0,
        **drawing.box(board),
        "width": _length(room, board.columns, width),
        "height": _length(room, board.rows, height),
        "bind": [offsets(drawing, board.item)],
        **over(range(board.rows), row),
    }


def tiles_component(drawing: Drawing, tiles: Tiles) -> Json:
    room, (width, height) = drawing.room, tiles.item.size
    column, row = (f"{drawing.writer.table(line)}[data]" for line in zip(*tiles.places, strict=True))
    item = cell(drawing, tiles.item) | {"left": _length(room, column, width), "top": _length(room, row, height)}
    item |= {"width": _side(room, column, width), "height": _side(room, row, height)}
    return {
        "type": "Container",
        **drawing.box(tiles),
        "width": _length(room, 1, tiles.size[0]),
        "height": _length(room, 1, tiles.size[1]),
        **OVERSIZED,
        "bind": [offsets(drawing, tiles.item)],
        **in_groups(range(len(tiles.places)), item, UPRIGHT),
    }
