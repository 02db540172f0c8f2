"""Key handlers. A table says what each key appends to the game's queue as it goes down, repeats and comes up."""

from typing import Any

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.commands import set_value
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr

ALIASES = {"Space": " ", "Control": "Ctrl", "Delete": "ForwardDel"}
"""A key's second name. Browsers send the first of these, and Android the others."""
ROW = "keys[String.toLowerCase(event.keyboard.key)]"
IS_DOWN = "down[data.n]"
MOVES_FOCUS = "String.slice(event.keyboard.key,0,5)=='Arrow'||event.keyboard.key=='Tab'"
"""Unless the pad takes these keys, they move the focus to a button, and the pad hears no more."""


def key_handlers(drawing: Drawing) -> Json:
    """The pad's properties. Android swallows Select's key-down, so a key is pressed by whichever event comes first."""
    rows = {
        name: {event: _written(drawing, entries) for event, entries in vars(key).items() if entries is not ops.EMPTY}
        for name, key in drawing.view.keys.items()
    }
    if [list(row) for row in rows.values()] == [["release"]]:
        [(name, row)] = rows.items()
        return _on_release(name, row["release"])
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


def _on_release(key: str, entries: Any) -> Json:
    """One key that acts only as it comes up needs no table."""
    is_key = f"event.keyboard.key=='{key}'"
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


def _written(drawing: Drawing, entries: Expr) -> Any:
    return [list(entry) for entry in entries.value] if entries.constant else drawing.follow(entries)
