"""Keys, the finger and buttons. Each handler is one SetValue, which nothing can cut in half."""

from typing import Any

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.geometry import FILLING, digits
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
MOVES_FOCUS = "String.slice(event.keyboard.key,0,5)=='Arrow'||event.keyboard.key=='Tab'"
"""Unless the pad takes these keys, they move the focus to a button, and the pad hears no more."""
PAUSE_BUTTON = 0.09

Entry = list[Any]


def _append(orders: list[Order], entries: list[Entry]) -> Json:
    owners = {order.owner for order in orders}
    return bundle.append(owners.pop() if len(owners) == 1 else bundle.GAME, entries)


def _hold_entries(drawing: Drawing, kind: int, orders: list[Order], source: str) -> list[Entry]:
    holdable = [order for order in orders if inbox.is_holdable(drawing.world, order)]
    return [[kind, order.number, inbox.hold_bit(order, source)] for order in holdable]


def _press_entries(drawing: Drawing, orders: list[Order], source: str) -> list[Entry]:
    return _hold_entries(drawing, inbox.HOLD, orders, source) + [[order.number] for order in orders]


def _pressed(drawing: Drawing, orders: list[Order], source: str) -> Json:
    return _append(orders, _press_entries(drawing, orders, source))


def _released(drawing: Drawing, orders: list[Order], source: str) -> list[Json]:
    entries = _hold_entries(drawing, inbox.LET_GO, orders, source)
    return [_append(orders, entries)] if entries else []


def _is_key(key: str) -> str:
    if key == "Space":
        return "event.keyboard.code=='Space'"
    if len(key) > 1:
        return f"event.keyboard.key=='{key}'"
    quote = '"' if key == "'" else "'"
    return f"String.toLowerCase(event.keyboard.key)=={quote}{key}{quote}"


def pad(drawing: Drawing) -> Json:
    """It covers the screen and has the focus, because a document's own key handlers miss the arrows."""
    handlers = _finger_handlers(drawing) | _key_handlers(drawing)
    return {"type": "TouchWrapper", "id": PAD, **FILLING, "accessibilityLabel": "Game", **handlers}


def _key_handlers(drawing: Drawing) -> Json:
    orders = orders_of(drawing.world)
    downs: list[Json] = []
    ups: list[Json] = []
    for key in dict.fromkeys(key for order in orders for key in order.keys):
        own, is_key = [order for order in orders if key in order.keys], _is_key(key)
        repeating = [order for order in own if order.trigger.repeat]
        if repeating != own:
            again = [_pressed(drawing, repeating, key)] if repeating else []
            downs.append({"when": f"${{{is_key}&&event.keyboard.repeat}}", "commands": again})
        downs.append({"when": f"${{{is_key}}}", "commands": [_pressed(drawing, own, key)]})
        ups.append({"when": f"${{{is_key}}}", "commands": _released(drawing, own, key)})
    downs.append({"when": f"${{{MOVES_FOCUS}}}", "commands": []})
    return {"handleKeyDown": downs, **({"handleKeyUp": ups} if ups else {})}


def _finger_handlers(drawing: Drawing) -> Json:
    world = drawing.world
    tapped = [order for order in orders_of(world) if order.trigger.tap]
    down = [] if inbox.shares_taps(world) else _press_entries(drawing, tapped, FINGER)
    up = _hold_entries(drawing, inbox.LET_GO, tapped, FINGER)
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
    released = _released(drawing, [order], ITS_BUTTON)
    return {
        "type": "Button",
        "id": f"button{order.number}",
        "side": f"${{{side}}}",
        "caption": caption,
        "accessibilityLabel": order.method.replace("_", " "),
        "width": f"${{side*{_width(drawing, order):.4g}}}",
        "left": f"${{{left}}}",
        "bottom": f"${{{IS_ROUND}?viewport.height*0.125:side*{GAP}}}",
        "onDown": [_pressed(drawing, [order], ITS_BUTTON)],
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
