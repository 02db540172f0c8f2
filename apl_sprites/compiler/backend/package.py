"""The package around a game that is a guest in another skill's document. `shell` is its counterpart.

The public layout's root gets whatever properties and handlers the host gives, and the host's expressions are evaluated
there. So it has only `cmd` and bindings whose names end in an underscore. The game's component is its child.
"""

from dataclasses import replace

from apl_sprites import bundle
from apl_sprites.bundle import wire
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend import audio
from apl_sprites.compiler.backend.buttons import row_buttons
from apl_sprites.compiler.backend.commands import set_value
from apl_sprites.compiler.backend.components import component, overlay
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.game import OUTBOX, Host, game_component, passing_binding
from apl_sprites.compiler.backend.geometry import OVERSIZED, Room, digits
from apl_sprites.compiler.backend.isolation import for_each_instance, rewritten, with_own_names
from apl_sprites.compiler.backend.names import SLOTS, TABLES
from apl_sprites.compiler.backend.optimising import optimised
from apl_sprites.compiler.backend.sprites import ENLIST
from apl_sprites.compiler.backend.versions import lowest_version
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SLOT_WIDTH, Program
from apl_sprites.compiler.ir.types import BOOL
from apl_sprites.compiler.ir.view import BUTTON_SIZE, View

BOX = Room("bw", "bh", "un")
WHOLE_BOX = {"position": "absolute", "width": "${'100%'}", "height": "${'100%'}"}
"""Amazon's linter cannot see a layout's parent, and would take a plain percentage for a mistake."""
INBOX, ASLEEP = "inbox_", "asleep"
SEED = "${1+(Math.floor(utcTime)+Math.int(String.slice(event.source.uid,1)))%2147483646}"
"""The uid gives each instance random numbers of its own."""
ENLIST_IN_PLACE = set_value(
    SLOTS, [f"${{Array.slice({SLOTS},0,data)}}", ENLIST["value"][1], f"${{Array.slice({SLOTS},data+{SLOT_WIDTH})}}"]
)
"""A Pager or a Sequence builds its far children late, and their onMount handlers then start in no fixed order."""
COMPONENTS = frozenset(
    """Container EditText FlexSequence Frame GridSequence Host Image Pager ScrollView Sequence Text TouchWrapper
    VectorGraphic Video""".split()  # noqa: SIM905
)
RESERVED = frozenset(
    """
    cmd paused locale type when bind item items data firstItem lastItem id width height minWidth minHeight maxWidth
    maxHeight left top right bottom start end position grow shrink spacing alignSelf alignItems justifyContent direction
    wrap numbered numbering opacity display disabled checked focused transform padding style role speech description
    entities entity action actions preserve lang bounds event viewport environment elapsedTime utcTime localTime
    displayState eval true false null Array Log Map Math String Time
    """.split()  # noqa: SIM905
)
"""What no exposed field can be called: the layout's own parameters, a Container's properties, and APL's own names."""


def package_of(program: Program, view: View, writer: Writer, name: str, fields: list[str], locales: list[str]) -> Json:
    """`fields` are the exposed fields that become parameters."""
    writer.names.give(view.inbox, INBOX)
    view = replace(view, music_plays=ops.and_(view.music_plays, ops.not_(ops.outside(ASLEEP, BOOL))))
    drawing = Drawing(view, writer, BOX, {})
    game, commands = _game(program, drawing, locales)
    parts = {"root": _root(view, fields), "game": game, "layouts": drawing.layouts, "commands": commands}
    parts = rewritten(for_each_instance(parts, name), lambda part: ENLIST_IN_PLACE if part == ENLIST else part)
    parts = optimised(parts, program, writer.names)
    root, game = parts["root"], parts["game"]
    root["bind"][:0] = [each for each in game["bind"] if each["name"] in (INBOX, OUTBOX)]
    game["bind"] = [each for each in game["bind"] if each["name"] not in (INBOX, OUTBOX)]
    layouts = {  # No sprite class can have these names.
        "": {"parameters": [*fields, *["locale"] * (len(locales) > 1), "paused"], "item": root},
        "-box": _box_layout(view),
        # The host may have a binding by the name of the trap, which must be null.
        "-game": {"parameters": [{"name": TABLES, "default": writer.tables}, bundle.FAULT_TRAP], "item": game},
    }
    package = with_own_names(layouts | parts["layouts"], parts["commands"], name)
    return {"type": "APL", "version": lowest_version(package), **package}


def _box_layout(view: View) -> Json:
    """Nearly every component reads the unit. Among the game's bindings, all those readers would slow the rest down."""
    width, height = map(digits, view.size)
    sizes = {
        "box": [0, 0],
        BOX.width: "${box[0]}",
        BOX.height: "${box[1]}",
        BOX.unit: f"${{Math.min(box[0]/{width},box[1]/{height})}}",
    }
    return {"bind": [{"name": name, "value": value} for name, value in sizes.items()], "item": {"type": "-game"}}


def _game(program: Program, drawing: Drawing, locales: list[str]) -> tuple[Json, Json]:
    """The game's component, which fills the box and sleeps while it is out of sight."""
    sleeping = {"name": ASLEEP, "value": "${paused||hidden}"} | audio.while_asleep(drawing)
    launch: Json = {"locale": 0}
    if len(locales) > 1:
        launch["locale"] = f"${{Math.max(0,Array.indexOf({wire.literal(locales)},locale??environment.lang))}}"
    # The first command also lets every slot's onMount run before the game starts.
    start = [set_value("launch", launch | {"seed": SEED})]
    game, commands = game_component(program, drawing, Host(_controls(drawing), [], lambda *_: [], start))
    own = {"launch": launch, "hidden": False}
    for binding in game["bind"]:
        if binding["name"] == SLOTS:
            binding["value"] = [0] * SLOT_WIDTH + [f"${{Array.range({program.slots - SLOT_WIDTH})}}"]
        elif binding["name"] == "cmd":  # A touch while the game sleeps must not wait for it to wake.
            binding["onChange"][-1] |= {"when": f"${{!{ASLEEP}}}"}
    [tick] = game["handleTick"]
    unseen = "${!event.visibleRegionPercentage||!event.cumulativeOpacity}"
    return game | WHOLE_BOX | {
        "bind": [*({"name": name, "value": value} for name, value in own.items()), sleeping, *game["bind"]],
        "handleTick": [tick | {"when": f"${{!{ASLEEP}&&{tick['when'][2:]}"}],
        "onLayout": [set_value("box", ["${event.width}", "${event.height}"])],
        "handleVisibilityChange": [{"commands": [set_value("hidden", unseen)]}],
    }, commands


def _controls(drawing: Drawing) -> list[Json]:
    """A game that has no use for touch leaves it to the host."""
    touch = drawing.view.touch
    is_idle = touch.down == [(ops.number(bundle.NUDGE),)] and not touch.up
    side = f"{BUTTON_SIZE}*Math.min({BOX.width},{BOX.height})"
    row = row_buttons(drawing, BOX.width, BOX.height, "false", side) if drawing.view.buttons else []
    return [*([] if is_idle else [component(drawing, touch)]), *overlay(drawing), *row]


def _root(view: View, fields: list[str]) -> Json:
    """Where the host gives no size, the first child makes it that of the stage."""
    spacer = {"type": "Container", "width": view.size[0], "height": view.size[1], **OVERSIZED}
    return {"type": "Container", "bind": _host_bindings(fields), "items": [spacer, {"type": "-box"}]}


def _host_bindings(fields: list[str]) -> list[Json]:
    """What the host sets goes to the inbox, which is here because a Pager may not yet have built the game."""

    def enqueue(kind: int, value: str) -> Json:
        return set_value(INBOX, [f"${{{INBOX}}}", f"${{[[{kind},{value}]]}}"])

    return [
        passing_binding("cmd", enqueue(bundle.BY_NAME, "event.current")),
        *(
            {
                "name": bundle.parameter_binding(field),
                "value": f"${{[{field}]}}",
                "onChange": [enqueue(bundle.FIRST_PARAMETER - number, "event.current[0]")],
            }
            for number, field in enumerate(fields)
        ),
    ]
