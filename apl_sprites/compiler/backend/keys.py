"""Key handlers. A table says what each key appends to the game's queue as it goes down, repeats and comes up."""

from typing import Any

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.commands import set_value
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.engine import inbox
from apl_sprites.compiler.engine.commands import PLAY_PAUSE, SELECT, Order, orders_of, selected
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model.world import Entity, World

ALIASES = {"Space": " ", "Control": "Ctrl", "Delete": "ForwardDel"}
"""A key's second name. Browsers send the first of these, and Android the others."""
ROW = "keys[String.toLowerCase(event.keyboard.key)]"
IS_DOWN = "down[data.n]"
MOVES_FOCUS = "String.slice(event.keyboard.key,0,5)=='Arrow'||event.keyboard.key=='Tab'"
"""Unless the pad takes these keys, they move the focus to a button, and the pad hears no more."""


def key_handlers(drawing: Drawing) -> Json:
    """The pad's properties. Android swallows Select's key-down, so a key is pressed by whichever event comes first."""
    rows = _rows(drawing)
    if not any(order.keys or order.trigger.tap for order in orders_of(drawing.world)):
        return _only_pausing(rows[PLAY_PAUSE]["press"])
    table = {
        name.lower(): {"n": number} | row
        for number, (key, row) in enumerate(rows.items())
        for name in (key, ALIASES.get(key, key))
    }
    return {
        "bind": [{"name": "keys", "value": table}, {"name": "down", "value": [0] * len(rows)}],
        "handleKeyDown": [
            _handler([f"${{event.keyboard.repeat&&{IS_DOWN}?data.again??[]:data.press}}"], is_down=True),
            {"when": f"${{{MOVES_FOCUS}}}", "commands": []},
        ],
        "handleKeyUp": [_handler([f"${{{IS_DOWN}?[]:data.press}}", "${data.release??[]}"], is_down=False)],
    }


def _only_pausing(entries: str) -> Json:
    """A game with no other key needs no table: Play/Pause acts as it comes up."""
    is_key = f"event.keyboard.key=='{PLAY_PAUSE}'"
    return {
        "handleKeyDown": [{"when": f"${{{is_key}||{MOVES_FOCUS}}}", "commands": []}],
        "handleKeyUp": [{"when": f"${{{is_key}}}", "commands": [set_value("cmd", entries)]}],
    }


def _handler(entries: list[str], is_down: bool) -> Json:
    """A command that names a sequencer is not waited for, so both run at once and no other input can come between."""
    append = set_value("cmd", entries) | {"sequencer": "key"}
    note = set_value("down", ["${Array.slice(down,0,data.n)}", int(is_down), "${Array.slice(down,data.n+1)}"])
    commands = [{"type": "Sequential", "data": f"${{[{ROW}]}}", "commands": [append, note]}]
    return {"when": f"${{{ROW}}}", "commands": commands}


def _rows(drawing: Drawing) -> dict[str, Json]:
    world, orders = drawing.world, orders_of(drawing.world)
    rows = {}
    for key in dict.fromkeys([*(key for order in orders for key in order.keys), SELECT, PLAY_PAUSE]):
        own = [order for order in orders if key in order.keys]
        given = {stage: selected(world, stage) if key == SELECT else own for stage in world.stages}
        repeating = {stage: [order for order in each if order.trigger.repeat] for stage, each in given.items()}
        anywhere = list(dict.fromkeys(order for each in given.values() for order in each))
        row = {
            "press": _presses(world, key, given),
            "again": _presses(world, key, repeating),
            "release": _constant(inbox.hold_entries(world, inbox.LET_GO, anywhere, key)),
        }
        if key == PLAY_PAUSE:
            row["press"] = _pausing(world, own, row["press"])
        if anywhere or key == PLAY_PAUSE:
            rows[key] = {name: _written(drawing, value) for name, value in row.items() if value is not ops.EMPTY}
    return rows


def _presses(world: World, key: str, given: dict[Entity, list[Order]]) -> Expr:
    """The entries for the stage that is showing."""
    groups: dict[tuple[Order, ...], list[Entity]] = {}
    for stage, orders in given.items():
        groups.setdefault(tuple(orders), []).append(stage)
    entries = None
    for group, stages in groups.items():
        own = _constant(inbox.press_entries(world, group, key))
        entries = own if entries is None else ops.select(showing(world, stages), own, entries)
    return entries or ops.EMPTY


def _pausing(world: World, own: list[Order], entries: Expr) -> Expr:
    """Play/Pause ends any pause. It starts one, except where the game has a command of its own for that key."""
    taken = showing(world, [stage for order in own for stage in order.stages]) if own else ops.FALSE
    unpaused = ops.select(taken, entries, _constant([[bundle.PAUSE]]))
    return ops.select(field_of(world, world.game, "_paused"), _constant([[bundle.RESUME]]), unpaused)


def _constant(entries: list[list[int]]) -> Expr:
    return ops.array([ops.array(map(ops.number, entry)) for entry in entries]) if entries else ops.EMPTY


def _written(drawing: Drawing, entries: Expr) -> Any:
    return [list(entry) for entry in entries.value] if entries.constant else drawing.follow(entries)
