"""The back end: a program and its art as one APL document."""

import math
from functools import partial
from typing import NamedTuple

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend import audio, controls, scenery, sprites
from apl_sprites.compiler.backend.bindings import bindings, sieve_component
from apl_sprites.compiler.backend.boards import grid_component
from apl_sprites.compiler.backend.commands import LOOP, STAY_AWAKE, Commands, set_value
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.geometry import UNSEEN, UPRIGHT, digits, placed, unit_resource
from apl_sprites.compiler.backend.labels import labels
from apl_sprites.compiler.backend.names import FUEL, ROOT, SLOTS, TABLES, Names
from apl_sprites.compiler.backend.pictures import Picture, picture_of
from apl_sprites.compiler.backend.preload import preloaded
from apl_sprites.compiler.backend.versions import lowest_version
from apl_sprites.compiler.engine import link
from apl_sprites.compiler.engine.commands import orders_of, pool_id
from apl_sprites.compiler.engine.describing import classes_of
from apl_sprites.compiler.engine.hud import drawn_grids
from apl_sprites.compiler.engine.inbox import inbox_of
from apl_sprites.compiler.engine.properties import add_properties
from apl_sprites.compiler.ir.nodes import Expr, Program
from apl_sprites.compiler.model.world import SLOT_WIDTH, Entity, World
from apl_sprites.limits import MOST_LOOP_TURNS

FULL_TANK = MOST_LOOP_TURNS + 1
MAX_CATCH_UP_SECONDS = 0.1
"""The most game time that one frame runs, though it may always run two ticks. Past that, the game slows down."""
PACE = "pace"


class Written(NamedTuple):
    document: Json
    tables: Json
    classes: dict[str, bundle.Class]


def write_document(world: World, program: Program) -> Written:
    writer = Writer(Names())
    drawing = Drawing(world, program, writer, {"Button": controls.BUTTON_LAYOUT})
    pictures = {entity: picture_of(drawing, entity) for entity in world.sprites if entity.capacity}
    classes = classes_of(world, lambda expr: writer.text(program.relocate(expr)))
    commands = Commands(writer, program.steps)
    tick, boot = commands.of(program.tick), commands.of(program.boot)
    fuel = [{"name": FUEL, "value": FULL_TANK}] if LOOP in commands.defined else []
    focus = {"type": "SetFocus", "componentId": controls.PAD}
    launch = [set_value(ROOT, "${event.source.bind}"), *boot, focus, STAY_AWAKE]
    stage = _stage(drawing, pictures)
    items = [
        *preloaded(drawing),
        stage,
        *audio.players(drawing),
        *(sieve_component(writer, sieve) for sieve in program.sieves),
        controls.pad(drawing),
        *controls.buttons(drawing),
        # Last, so that every slot has been mounted.
        UNSEEN | {"onMount": launch},
    ]
    top: Json = {"type": "Container", "id": bundle.GAME, "width": "100vw", "height": "100vh", **UPRIGHT}
    if value := link.entity_value(world):
        top["entities"] = [{"id": bundle.GAME, "value": drawing.follow(value)}]
    drawing.layouts |= sprites.class_layouts(drawing, pictures)
    own = [{"name": ROOT, "value": False}, {"name": SLOTS, "value": [0] * SLOT_WIDTH}, *fuel, _queue(drawing)]
    top["bind"] = [*own, {"name": PACE, "value": 0}, *audio.audio_bindings(world), *bindings(writer, None)]
    refill = [set_value(FUEL, FULL_TANK)] if fuel else []
    top["handleTick"] = [_tick_handler(world.fps, refill + tick)]
    document = {
        "settings": {"idleTimeout": (bundle.IDLE_SECONDS + bundle.KEEP_ALIVE_SECONDS) * 1000},
        "resources": [unit_resource(world.size)],
        "layouts": drawing.layouts,
        "commands": commands.defined | audio.audio_commands(world),
        "mainTemplate": {"parameters": [TABLES, "assets", "launch"], "item": top | {"items": items}},
    }
    add_properties(world, classes, partial(_for_tools, writer.names, program))
    return Written({"type": "APL", "version": lowest_version(document), **document}, writer.tables, classes)


def _tick_handler(fps: float, commands: list[Json]) -> Json:
    """The engine runs every tick that a long frame has missed, which would make the next frame longer still.

    `elapsedTime` stands still within a frame, so PACE less `elapsedTime` counts the ticks that this frame has run.
    """
    most = max(2, math.ceil(fps * MAX_CATCH_UP_SECONDS))
    count = set_value(PACE, f"${{Math.max({PACE},elapsedTime)+1}}")
    return {"when": f"${{{PACE}<elapsedTime+{most - 0.5}}}", "minimumDelay": 1000 / fps, "commands": [count, *commands]}


def _for_tools(names: Names, program: Program, expr: Expr) -> str | None:
    """An expression's text, unless it needs a table, or a variable that the document lacks."""
    expr, writer = program.relocate(expr), Writer(names)
    if any(var not in names.declared.get(var.pool, ()) for var in expr.reads):
        return None
    text = writer.text(expr)
    return None if writer.tables else text


def _queue(drawing: Drawing) -> Json:
    """`cmd` passes what it is given on to the inbox, and is empty again. The sequencer makes both happen at once."""
    inbox = drawing.writer.names.of(inbox_of(drawing.world))
    emptying = set_value("cmd", []) | {"sequencer": "cmd"}
    return {"name": "cmd", "value": [], "onChange": [emptying, set_value(inbox, [f"${{{inbox}}}", "${event.current}"])]}


def _stage(drawing: Drawing, pictures: dict[Entity, Picture]) -> Json:
    world = drawing.world
    owners = {order.owner for order in orders_of(world)}
    layered = [
        (grid.layer, grid_component(drawing, stage, name, grid))
        for stage in world.stages
        for name, grid in drawn_grids(stage).items()
    ]
    for entity in world.sprites:
        pool = sprites.pool_component(drawing, entity, pictures.get(entity))
        if pool_id(entity) in owners:
            pool["bind"].append(_queue(drawing))
        if entity.capacity or pool_id(entity) in owners:
            layered.append((entity.cls.layer, pool))
    items = [
        *scenery.backgrounds(drawing),
        *scenery.maps(drawing, front=False),
        *(component for _, component in sorted(layered, key=lambda pair: pair[0])),
        *scenery.maps(drawing, front=True),
        *labels(drawing),
    ]
    width, height = world.size
    middle = {
        "left": f"${{(viewport.width-{digits(width)}*@k)/2}}",
        "top": f"${{(viewport.height-{digits(height)}*@k)/2}}",
    }
    return {"type": "Container", "id": "stage", **placed(width, height), **middle, "items": items}
