"""The component that is one running game: its state, its tick and its stage. It assumes nothing of the document."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend import audio
from apl_sprites.compiler.backend.bindings import bindings, kernel_component, queue_binding
from apl_sprites.compiler.backend.commands import LOOP, Commands, SessionCommands, set_value
from apl_sprites.compiler.backend.components import size_bindings, stage_component
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.geometry import UNSEEN, UPRIGHT
from apl_sprites.compiler.backend.names import FUEL, ROOT, SLOTS
from apl_sprites.compiler.backend.preload import preloaded
from apl_sprites.compiler.backend.sprites import class_layouts, name_frames
from apl_sprites.compiler.ir import nodes
from apl_sprites.compiler.ir.nodes import SLOT_WIDTH, Program
from apl_sprites.limits import MAX_LOOP_TURNS

FULL_TANK = MAX_LOOP_TURNS + 1
MAX_CATCH_UP_SECONDS = 0.1
"""The most game time that one frame runs, though it may always run two ticks. Past that, the game slows down."""
PACE, OUTBOX = "pace", "outbox_"
EACH_EVENT = {
    "type": "Sequential",
    "when": "${event.current}",
    "sequencer": "events",
    "data": "${Array.range(event.current.length)}",
    "commands": [{"type": "SendEvent", "arguments": ["${event.current[data]}"]}],
}


class Host(NamedTuple):
    """What a document adds to a game's component."""

    controls: list[Json]
    """Components that go over the stage, and can read the game's variables."""
    launch: list[Json]
    """Commands to run once the game has started."""
    session: SessionCommands
    prelude: Sequence[Json] = ()
    """Commands to run before it starts."""


def game_component(program: Program, drawing: Drawing, host: Host) -> tuple[Json, Json]:
    """A Container that the host must give a size, and the commands that it needs. Its layouts go in `drawing`.

    Only the variables that have been named are declared, so the host writes all its own expressions first.
    """
    view, writer = drawing.view, drawing.writer
    name_frames(drawing)
    outbox: list[Json] = []

    def session(effect: str, values: list[str]) -> list[Json]:
        if effect != "send":
            return host.session(effect, values)
        outbox[:] = [passing_binding(OUTBOX, EACH_EVENT)]
        return [set_value(OUTBOX, f"${{{values[0]}}}")]

    commands = Commands(writer, program.steps, session)
    tick, boot = commands.of(program.tick), commands.of(program.boot)
    items = [
        *preloaded(drawing),
        {"id": "stage"} | stage_component(drawing, view.stage),
        *audio.players(drawing),
        *(kernel_component(writer, kernel) for kernel in program.kernels),
        *host.controls,
        # Last, so that every slot has been mounted.
        UNSEEN | {"onMount": [*host.prelude, set_value(ROOT, "${event.source.bind}"), *boot, *host.launch]},
    ]
    drawing.layouts |= class_layouts(drawing)
    state = {ROOT: False, SLOTS: [0] * SLOT_WIDTH, PACE: 0} | audio.audio_state(view)
    if LOOP in commands.defined or any(
        nodes.FUEL in each.value.reads for kernel in program.kernels for each in kernel.bindings
    ):
        state[FUEL], tick = FULL_TANK, [set_value(FUEL, FULL_TANK), *tick]
    own = [*({"name": name, "value": value} for name, value in state.items()), queue_binding(writer, view.inbox)]
    game = {
        "bind": size_bindings(drawing) + own + outbox + bindings(writer, None),
        "handleTick": [_tick_handler(view.fps, tick)],
        "items": items,
    }
    return {"type": "Container", **UPRIGHT, **game}, commands.defined | audio.audio_commands(view)


def passing_binding(name: str, command: Json) -> Json:
    """A binding that runs a command for each value that it is set to, even the same twice, by becoming null again."""
    return {"name": name, "value": None, "onChange": [set_value(name, None) | {"sequencer": name}, command]}


def _tick_handler(fps: float, commands: list[Json]) -> Json:
    """The engine runs every tick that a long frame has missed, which would make the next frame longer still.

    `elapsedTime` stands still within a frame, so PACE less `elapsedTime` counts the ticks that this frame has run.
    """
    most = max(2, math.ceil(fps * MAX_CATCH_UP_SECONDS))
    count = set_value(PACE, f"${{Math.max({PACE},elapsedTime)+1}}")
    return {"when": f"${{{PACE}<elapsedTime+{most - 0.5}}}", "minimumDelay": 1000 / fps, "commands": [count, *commands]}
