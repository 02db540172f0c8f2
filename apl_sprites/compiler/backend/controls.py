"""The finger and buttons. Each handler is one SetValue, which nothing can cut in half."""

from typing import Any

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.geometry import FILLING, digits
from apl_sprites.compiler.backend.keys import key_handlers
from apl_sprites.compiler.engine import inbox
from apl_sprites.compiler.engine.commands import Order, orders_of
from apl_sprites.compiler.engine.hud import as_markup
from apl_sprites.compiler.engine.inbox import FINGER, ITS_BUTTON
from apl_sprites.compiler.engine.locales import by_locale
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.model.world import Entity, World

PAD = "pad"
BUTTON = 0.15
"""A button's height, as a part of the screen's shorter side."""
GAP = 0.15
BUTTON_LAYOUT = {
    "parameters": ["caption", "side"],
    "item": {
        "type": "TouchWrapper",
        "position": "absolute",
        "width": "${side}",
        "height": "${side}",
        "item": {
            "type": "Frame",
            "width": "100%",
            "height": "100%",
            "backgroundColor": "#5a627899",  # It shows on dark art and on light.
            "borderRadius": "${side/2}",
            "item": {
                "type": "Text",
                "width": "100%",
                "height": "100%",
                "text": "${caption}",
                "color": "#ffffff",
                "fontSize": "${side*0.45}",
                "fontWeight": "bold",
                "textAlign": "center",
                "textAlignVertical": "center",
            },
        },
    },
}
IS_ROUND = "viewport.shape=='round'"
SHORTER_SIDE = "Math.min(viewport.width,viewport.height)"
PAUSE_BUTTON = 0.09

Entry = list[Any]


def pad(drawing: Drawing) -> Json:
    """It covers the screen and has the focus, because a document's own key handlers miss the arrows."""
    handlers = _finger_handlers(drawing) | key_handlers(drawing)
    return {"type": "TouchWrapper", "id": PAD, **FILLING, "accessibilityLabel": "Game", **handlers}


def _finger_handlers(drawing: Drawing) -> Json:
    world = drawing.world
    tapped = [order for order in orders_of(world) if order.trigger.tap]
    down: list[Entry] = [] if inbox.shares_taps(world) else inbox.press_entries(world, tapped, FINGER)
    up = inbox.hold_entries(world, inbox.LET_GO, tapped, FINGER)
    move: list[Entry] = []
    if inbox.follows_finger(world):
        place = [
            f"${{(event.component.{axis}-viewport.{side}/2)/@k+{digits(length / 2)}}}"
            for axis, side, length in zip("xy", ("width", "height"), world.size, strict=True)
        ]
        down.insert(0, [inbox.FINGER_DOWN, *place])
        move.append([inbox.FINGER_MOVES, *place])
        up.append([inbox.FINGER_UP])
    entries = {"onDown": down or [[bundle.NUDGE]], "onMove": move, "onUp": up, "onCancel": up}
    return {name: [bundle.append(bundle.GAME, each)] for name, each in entries.items() if each}


def _caption(drawing: Drawing, order: Order) -> dict[str, str]:
    return by_locale(drawing.world, order.trigger.button, order.trigger.where)


def _width(drawing: Drawing, order: Order) -> float:
    """In heights. A character of Chinese or Japanese is twice as wide as others."""
    lengths = [sum(2 if ord(each) >= 0x2E80 else 1 for each in text) for text in _caption(drawing, order).values()]
    return max(1, 0.4 + 0.28 * max(lengths))


def buttons(drawing: Drawing) -> list[Json]:
    """Half stand at the bottom left and half at the right. On a round screen they close up in the middle."""
    world = drawing.world
    places: dict[tuple[Order, str, str], list[Entity]] = {}
    for stage in world.stages:
        own = [order for order in orders_of(world) if order.trigger.button and stage in order.stages]
        widths = [_width(drawing, order) + GAP for order in own]
        total = sum(widths) + GAP
        side = f"Math.min({BUTTON}*{SHORTER_SIDE},viewport.width*({IS_ROUND}?0.64:1)/{total:.4g})"
        for number, order in enumerate(own):
            before = sum(widths[:number]) + GAP
            edge = f"side*{before:.4g}" if number < len(own) / 2 else f"viewport.width-side*{total - before:.4g}"
            left = f"{IS_ROUND}?viewport.width/2+side*{before - total / 2:.4g}:{edge}"
            places.setdefault((order, side, left), []).append(stage)
    items = [_button(drawing, *place) | drawing.only_in(stages) for place, stages in places.items()]
    return [*items, _pause_button(drawing)]


def _button(drawing: Drawing, order: Order, side: str, left: str) -> Json:
    captions = tuple(map(as_markup, _caption(drawing, order).values()))
    caption = captions[0] if len(set(captions)) == 1 else f"${{{drawing.writer.table(captions)}[launch.locale]}}"
    letting_go = inbox.hold_entries(drawing.world, inbox.LET_GO, [order], ITS_BUTTON)
    released = [bundle.append(order.owner, letting_go)] if letting_go else []
    return {
        "type": "Button",
        "id": f"button{order.number}",
        "side": f"${{{side}}}",
        "caption": caption,
        "accessibilityLabel": order.method.replace("_", " "),
        "width": f"${{side*{_width(drawing, order):.4g}}}",
        "left": f"${{{left}}}",
        "bottom": f"${{{IS_ROUND}?viewport.height*0.125:side*{GAP}}}",
        "onDown": [bundle.append(order.owner, inbox.press_entries(drawing.world, [order], ITS_BUTTON))],
        **({"onUp": released, "onCancel": released} if released else {}),
    }


def _corner_is_taken(world: World) -> bool:
    """Whether a label stands at the top right, where the pause button would hide it."""
    reach = PAUSE_BUTTON * (1 + GAP) * min(world.size)
    places = [label.at for stage in world.stages for label in stage.cls.hud]
    return any(x > world.size[0] - reach and y < reach for x, y in places)


def _pause_button(drawing: Drawing) -> Json:
    paused = field_of(drawing.world, drawing.world.game, "_paused")
    toggle = drawing.writer.value(ops.select(paused, ops.number(bundle.RESUME), ops.number(bundle.PAUSE)))
    side = f"{PAUSE_BUTTON}*{SHORTER_SIDE}"
    top = "(viewport.height-side)/2" if _corner_is_taken(drawing.world) else f"side*{GAP}"
    return {
        "type": "Button",
        "id": "buttonPause",
        "side": f"${{{side}}}",
        "caption": drawing.follow(ops.select(paused, ops.const("►", STR), ops.const("II", STR))),
        "accessibilityLabel": "Pause",
        "right": f"${{{IS_ROUND}?(viewport.width-side)/2:side*{GAP}}}",
        "top": f"${{{IS_ROUND}?side:{top}}}",
        "onDown": [bundle.append(bundle.GAME, [[toggle]])],
    }
