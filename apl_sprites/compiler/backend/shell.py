"""The document around a game that has the screen to itself: the viewport, focus, keys, buttons and reports."""

import math

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.components import component, touch_handlers
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.game import Host, game_component
from apl_sprites.compiler.backend.geometry import Room, digits
from apl_sprites.compiler.backend.keys import key_handlers
from apl_sprites.compiler.backend.names import TABLES
from apl_sprites.compiler.backend.versions import lowest_version
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Program
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.ir.view import BUTTON_GAP, Pair, ScreenButton, Text, View

SCREEN = Room("viewport.width", "viewport.height", "@k")
IS_ROUND = "viewport.shape=='round'"
SHORTER_SIDE = "Math.min(viewport.width,viewport.height)"
STAY_AWAKE = {"type": "Idle", "delay": 2 * bundle.KEEP_ALIVE_SECONDS * 1000, "screenLock": True, "sequencer": "awake"}
BUTTON, PAUSE_BUTTON = 0.15, 0.09
"""Their heights, as parts of the screen's shorter side."""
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


def document_of(program: Program, view: View, writer: Writer) -> Json:
    drawing = Drawing(view, writer, SCREEN, {"Button": BUTTON_LAYOUT})
    # The touch area has the focus, because a document's own key handlers miss the arrows.
    pad = component(drawing, view.touch) | key_handlers(drawing)
    controls = [pad, *(_button(drawing, button) for button in view.buttons), _pause_button(drawing)]
    properties: Json = {"id": bundle.GAME, "width": "100vw", "height": "100vh"}
    if view.status:
        properties["entities"] = [{"id": bundle.GAME, "value": drawing.follow(view.status)}]
    launch: list[Json] = [{"type": "SetFocus", "componentId": view.touch.id}, STAY_AWAKE]
    game, commands = game_component(program, drawing, Host(controls, launch, _session_commands))
    document = {
        "settings": {"idleTimeout": (bundle.IDLE_SECONDS + bundle.KEEP_ALIVE_SECONDS) * 1000},
        "resources": [{"numbers": {SCREEN.unit.removeprefix("@"): _unit(view.size)}}],
        "layouts": drawing.layouts,
        "commands": commands,
        "mainTemplate": {"parameters": [TABLES, "assets", "launch"], "item": properties | game},
    }
    return {"type": "APL", "version": lowest_version(document), **document}


def _unit(size: Pair) -> str:
    """The dp in one stage unit. A round screen must hold the stage's corners."""
    fitted = f"Math.min(viewport.width/{digits(size[0])},viewport.height/{digits(size[1])})"
    return f"${{{IS_ROUND}?viewport.width/{digits(math.hypot(*size))}:{fitted}}}"


def _session_commands(effect: str, values: list[str]) -> list[Json]:
    if effect == "finish":
        return [{"type": "Finish"}]
    arguments = [bundle.EVENT, f"${{[{values[0]}]}}"]
    return [{"type": "SendEvent", "sequencer": "report", "arguments": arguments}, STAY_AWAKE]


def _button(drawing: Drawing, button: ScreenButton) -> Json:
    """Half of a row stands at the bottom left and half at the right. On a round screen they close up in the middle."""
    start, length, captions = button.start, button.row_length, button.captions
    edge = f"viewport.width-side*{length - start:.4g}" if button.keeps_right else f"side*{start:.4g}"
    caption = captions[0] if len(set(captions)) == 1 else f"${{{drawing.writer.table(captions)}[launch.locale]}}"
    return {
        "type": "Button",
        "id": button.id,
        "side": f"${{Math.min({BUTTON}*{SHORTER_SIDE},viewport.width*({IS_ROUND}?0.64:1)/{length:.4g})}}",
        "caption": caption,
        "width": f"${{side*{button.width:.4g}}}",
        "left": f"${{{IS_ROUND}?viewport.width/2+side*{start - length / 2:.4g}:{edge}}}",
        "bottom": f"${{{IS_ROUND}?viewport.height*0.125:side*{BUTTON_GAP}}}",
        **touch_handlers(drawing, button),
        **drawing.display(button.visible),
    }


def _corner_is_taken(view: View) -> bool:
    """Whether a text is anchored at the top right, where the pause button would hide it."""
    reach = PAUSE_BUTTON * (1 + BUTTON_GAP) * min(view.size)
    texts = [node for node in view.stage if isinstance(node, Text)]
    anchors = ([text.at[n].value + text.align[n] * text.size[n] for n in (0, 1)] for text in texts)
    return any(x > view.size[0] - reach and y < reach for x, y in anchors)


def _pause_button(drawing: Drawing) -> Json:
    paused = drawing.view.paused
    toggle = drawing.writer.value(ops.select(paused, ops.number(bundle.RESUME), ops.number(bundle.PAUSE)))
    top = "(viewport.height-side)/2" if _corner_is_taken(drawing.view) else f"side*{BUTTON_GAP}"
    return {
        "type": "Button",
        "id": "buttonPause",
        "side": f"${{{PAUSE_BUTTON}*{SHORTER_SIDE}}}",
        "caption": drawing.follow(ops.select(paused, ops.const("►", STR), ops.const("II", STR))),
        "accessibilityLabel": "Pause",
        "right": f"${{{IS_ROUND}?(viewport.width-side)/2:side*{BUTTON_GAP}}}",
        "top": f"${{{IS_ROUND}?side:{top}}}",
        "onDown": [bundle.append(bundle.GAME, [[toggle]])],
    }
