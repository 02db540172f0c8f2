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
            rounding = {"borderRadius": drawing.room.dp(node.radius)} if node.radius else {}
            return {"type": "Frame", **drawing.box(node), "backgroundColor": drawing.text(node.color), **rounding}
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
    face = {"item": dict(component(drawing, node.item))} if node.item else {}
    face.get("item", {}).pop("position", None)  # Only a Container's child has one.
    return {"type": "TouchWrapper", **drawing.box(node), **touch_handlers(drawing, node), **face}


def stage_component(drawing: Drawing, nodes: list[view.Node]) -> Json:
    """A box of the stage's size, in the middle of the game's room."""
    room = drawing.room
    width, height = (f"{side}*{room.unit}" for side in _stage_size(drawing))
    return {
        "type": "Container",
        "position": "absolute",
        "left": f"${{({room.width}-{width})/2}}",
        "top": f"${{({room.height}-{height})/2}}",
        "width": f"${{{width}}}",
        "height": f"${{{height}}}",
        "items": [component(drawing, node) for node in nodes],
    }


def overlay(drawing: Drawing) -> list[Json]:
    """The placed buttons, which go over the touch area."""
    return [stage_component(drawing, drawing.view.overlay)] if drawing.view.overlay else []


def _stage_size(drawing: Drawing) -> list[str]:
    return [side.value for side in view.STAGE_SIZE] if drawing.view.expands else list(map(digits, drawing.view.size))


def size_bindings(drawing: Drawing) -> list[Json]:
    """The size of a stage that expands, in whole units."""
    room = drawing.room
    sides = zip(view.STAGE_SIZE, drawing.view.size, room.reach or room[:2], strict=True)
    return [
        {
            "name": name.value,
            "value": f"${{Math.max({digits(least)},Math.floor({room.unit}&&{most}/{room.unit}+0.01))}}",
        }
        for name, least, most in sides
        if drawing.view.expands
    ]


def _text(drawing: Drawing, text: view.Text) -> Json:
    return {
        "type": "Text",
        **drawing.box(text),
        "text": drawing.follow(text.text),
        "color": drawing.text(text.color),
        "fontSize": f"${{Math.max({view.MIN_FONT_DP},{digits(text.font_size)}*{drawing.room.unit})}}",
        "fontWeight": "bold",
        "textAlign": ("left", "center", "right")[int(2 * text.align[0])],
        "textAlignVertical": ("top", "center", "bottom")[int(2 * text.align[1])],
    }


def touch_handlers(drawing: Drawing, area: view.TouchArea) -> Json:
    """Each is one SetValue, which nothing can cut in half. A button gets the finger's moves right, not its place."""
    room = drawing.room
    finger = {
        place: f"${{(event.component.{axis}-{side}/2)/{room.unit}+{length}/2}}"
        for place, axis, side, length in zip(view.FINGER, "xy", room[:2], _stage_size(drawing), strict=True)
    }
    found: Json = {"accessibilityLabel": drawing.text(area.description)}
    for name, entries in {"onDown": area.down, "onMove": area.move, "onUp": area.up, "onCancel": area.up}.items():
        if written := [[finger.get(item) or drawing.writer.value(item) for item in entry] for entry in entries]:
            found[name] = [bundle.append(area.queue, written)]
    return found
