"""The document around a game that has the screen to itself: the viewport, focus, keys, buttons and reports."""

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.buttons import screen_buttons
from apl_sprites.compiler.backend.components import component, overlay
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.game import Host, game_component
from apl_sprites.compiler.backend.keys import key_handlers
from apl_sprites.compiler.backend.names import TABLES
from apl_sprites.compiler.backend.screen import has_margins, share_screen
from apl_sprites.compiler.backend.versions import lowest_version
from apl_sprites.compiler.ir.nodes import Program
from apl_sprites.compiler.ir.view import View

STAY_AWAKE = {"type": "Idle", "delay": 2 * bundle.KEEP_ALIVE_SECONDS * 1000, "screenLock": True, "sequencer": "awake"}
FAINT = {"opacity": 0.01}
"""The web view host draws a ring round what has the focus. With no opacity at all, the pad would get no touches."""


def document_of(program: Program, view: View, writer: Writer) -> Json:
    room, resources = share_screen(view)
    drawing = Drawing(view, writer, room, {})
    # The touch area has the focus, because a document's own key handlers miss the arrows.
    pad = component(drawing, view.touch) | FAINT | key_handlers(drawing)
    controls = [pad, *overlay(drawing), *screen_buttons(drawing)]
    margins = [component(drawing, node) | {"when": has_margins(view)} for node in view.margins]
    properties: Json = {"id": bundle.GAME, "width": "100vw", "height": "100vh"}
    if view.status:
        properties["entities"] = [{"id": bundle.GAME, "value": drawing.follow(view.status)}]
    launch: list[Json] = [{"type": "SetFocus", "componentId": view.touch.id}, STAY_AWAKE]
    game, commands = game_component(program, drawing, Host(controls, launch, _session_commands))
    game["items"][:0] = margins
    document = {
        "settings": {"idleTimeout": (bundle.IDLE_SECONDS + bundle.KEEP_ALIVE_SECONDS) * 1000},
        "resources": resources,
        "layouts": drawing.layouts,
        "commands": commands,
        "mainTemplate": {"parameters": [TABLES, "assets", "launch"], "item": properties | game},
    }
    return {"type": "APL", "version": lowest_version(document), **document}


def _session_commands(effect: str, values: list[str]) -> list[Json]:
    if effect == "finish":
        return [{"type": "Finish"}]
    arguments = [bundle.EVENT, f"${{[{values[0]}]}}"]
    return [{"type": "SendEvent", "sequencer": "report", "arguments": arguments}, STAY_AWAKE]
