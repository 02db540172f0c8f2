"""Show one cell of an atlas: the whole image slides behind a Container of the cell's size."""

from typing import Any

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing, image, url
from apl_sprites.compiler.backend.geometry import OVERSIZED, UPRIGHT, Room
from apl_sprites.compiler.ir.view import Atlas, Frame, Window

OFFSETS = "cut"
"""A binding, around a Sprite, that holds each frame's offset: the transform which brings it into the window.

The engine sorts two names of four letters or more unsteadily, and registers a binding that reads both again and again.
"""
SPRITE_LAYOUT = {
    "item": {
        "type": "Container",
        "position": "absolute",
        # A wrapper slides, because the web view host redraws an Image whenever any of its properties changes.
        "item": {
            "type": "Container",
            "position": "absolute",
            "left": 0,
            "top": "${raised}",
            "width": "${across}",
            "height": "${down}",
            **OVERSIZED,
            "transform": f"${{{OFFSETS}[frame]}}",
            "item": {
                "type": "Image",
                "source": "${sheet}",
                "scale": "fill",
                "width": "100%",
                "height": "100%",
                **UPRIGHT,
            },
        },
    },
}
"""A window the size of one cell, with a sheet behind it. `frame` and the names in `sheet_of` are bound around it."""
CELL_LAYOUT = {"parameters": ["sheet", "across", "down", "raised", "frame"], "item": {"type": "Sprite"}}


def is_still(window: Window) -> bool:
    """Whether layout alone can show its one frame."""
    return len(window.frames) == 1 and window.frames[0].cell in window.atlas.corners and not any(window.frames[0].flips)


def window_component(drawing: Drawing, window: Window) -> Json:
    if not is_still(window):
        item = cell(drawing, window) | {"width": "100%", "height": "100%"}
        return {"type": "Container", **drawing.box(window), "bind": [offsets(drawing, window)], "item": item}
    left, top = window.atlas.corners[window.frames[0].cell or 0]
    sheet = image(window.atlas.asset) | drawing.room.placed(*window.atlas.size, -left, -top)
    return {"type": "Container", **drawing.box(window), "item": sheet}


def cell(drawing: Drawing, window: Window) -> Json:
    """With no place or size. It needs `offsets` bound around it."""
    drawing.layouts["Cell"] = CELL_LAYOUT
    return {"type": "Cell", **sheet_of(drawing, window.atlas), "frame": drawing.follow(window.frame)}


def sheet_of(drawing: Drawing, atlas: Atlas) -> Json:
    """The values that the layout Sprite reads."""
    drawing.layouts["Sprite"] = SPRITE_LAYOUT
    across, down, raised = map(drawing.room.dp, (*atlas.size, -_top(atlas)))
    return {"sheet": url(atlas.asset), "across": across, "down": down, "raised": raised}


def offsets(drawing: Drawing, window: Window) -> Json:
    return {"name": OFFSETS, "value": [_offset(drawing.room, window, frame) for frame in window.frames]}


def _top(atlas: Atlas) -> float:
    """Layout brings the first row into the window, so that most transforms need one key."""
    return next(iter(atlas.corners.values()))[1]


def _offset(room: Room, window: Window, frame: Frame) -> Any:
    """An empty frame slides the image out of the window. A mirror turns the whole image about its middle."""
    atlas, size = window.atlas, window.size
    corner = atlas.corners.get(-1 if frame.cell is None else frame.cell)
    if corner is None:
        return {"translateX": room.dp(2 * size[0])}
    x, y = (atlas.size[n] - corner[n] - size[n] if frame.flips[n] else corner[n] for n in (0, 1))
    move = {"translateX": room.dp(-x)} | ({"translateY": down} if (down := room.dp(_top(atlas) - y)) else {})
    mirror = {name: -1 for name, flipped in zip(("scaleX", "scaleY"), frame.flips, strict=True) if flipped}
    return [move, mirror] if mirror else move
