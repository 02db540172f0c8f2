"""Write each node of the view as a component."""

from functools import partial

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.boards import board_component, tiles_component
from apl_sprites.compiler.backend.drawing import Drawing, image
from apl_sprites.compiler.backend.geometry import OVERSIZED, UNSEEN, UPRIGHT, digits
from apl_sprites.compiler.backend.sprites import slots_component
from apl_sprites.compiler.backend.windows import window_component
from apl_sprites.compiler.ir import view


def component(drawing: Drawing, node: view.Node) -> Json:
    match node:
        case view.Container(items=[]):
            return UNSEEN
        case view.Container():
            outer, inner = (OVERSIZED, UPRIGHT) if node.size else ({}, {})
            items = [component(drawing, item) | inner for item in node.items]
            return {"type": "Container", **drawing.box(node), **outer, "items": items}
        case view.Rectangle():
            return {"type": "Frame", **drawing.box(node), "backgroundColor": node.color}
        case view.Picture():
            return image(node.asset) | drawing.box(node)
        case view.Window():
            return window_component(drawing, node)
        case view.Text():
            return _text(drawing, node)
        case view.Slots():
            return slots_component(drawing, node, partial(component, drawing))
        case view.Board():
            return board_component(drawing, node)
        case view.Tiles():
            return tiles_component(drawing, node)
    assert isinstance(node, view.TouchArea)
    return {"type": "TouchWrapper", **drawing.box(node), **touch_handlers(drawing, node)}


def _text(drawing: Drawing, text: view.Text) -> Json:
    return {
        "type": "Text",
        **drawing.box(text),
        "text": drawing.follow(text.text),
        "color": text.color,
        "fontSize": drawing.room.dp(text.font_size),
        "fontWeight": "bold",
        "textAlign": ("left", "center", "right")[int(2 * text.align[0])],
        "textAlignVertical": ("top", "center", "bottom")[int(2 * text.align[1])],
    }


def touch_handlers(drawing: Drawing, area: view.TouchArea) -> Json:
    """Each is one SetValue, which nothing can cut in half. The finger's place holds for an area that fills the room."""
    room = drawing.room
    finger = {
        place: f"${{(event.component.{axis}-{side}/2)/{room.unit}+{digits(length / 2)}}}"
        for place, axis, side, length in zip(view.FINGER, "xy", room[:2], drawing.view.size, strict=True)
    }
    found: Json = {"accessibilityLabel": area.description}
    for name, entries in {"onDown": area.down, "onMove": area.move, "onUp": area.up, "onCancel": area.up}.items():
        if written := [[finger.get(item) or drawing.writer.value(item) for item in entry] for entry in entries]:
            found[name] = [bundle.append(area.queue, written)]
    return found
