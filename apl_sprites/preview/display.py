"""What the page shows of a running game, as JSON."""

import json
from typing import Any

from apl_sprites import voice
from apl_sprites.bundle import Command, Named
from apl_sprites.bundle.shapes import Json
from apl_sprites.preview.device import LiveDevice
from apl_sprites.testing.views import Cells, State, View, fields

MAX_LISTED_SPRITES = 3
MAX_CHIPS = 60
MAX_VALUE_LENGTH = 20_000
PAINTED = {
    "Image": ("source",),
    "Frame": ("backgroundColor", "borderRadius"),
    "Text": ("lines", "color", "fontSize", "fontWeight", "textAlign", "textAlignVertical"),
}


def game(device: LiveDevice) -> Json:
    """What holds for a whole launch."""
    skill, (width, height) = device.bundle.skill, device.screen.dp
    return {
        "type": "game",
        "name": skill["name"][device.locale],
        "fps": device.bundle.fps,
        "locales": skill["locales"],
        "locale": device.locale,
        "width": width,
        "height": height,
        "round": device.screen.shape == "round",
    }


def controls(device: LiveDevice, commands: list[Command]) -> Json:
    """The ways to give these commands. One name gives it to every class that has it."""
    numbers = {each["number"] for each in commands}
    forms = [_form(each) for each in device.bundle.skill.get("named", ()) if each["number"] in numbers]
    return {
        "type": "controls",
        "phrases": voice.example_phrases({**device.bundle.skill, "commands": commands}, device.locale, MAX_CHIPS),
        "keys": [(" ".join(each["keys"]), each["name"]) for each in commands if each["keys"]],
        "commands": [form for place, form in enumerate(forms) if form not in forms[:place]],
    }


def _form(command: Named) -> Json:
    parameters = [
        {
            "name": name,
            "kind": shape["kind"],
            "choices": [True, False] if shape["kind"] == "bool" else list(shape.get("names", {}).values()),
            "required": name in command["required"],
        }
        for name, shape in command["arguments"].items()
    ]
    return {"name": command["name"], "parameters": parameters}


def take_frame(device: LiveDevice, drawn: list[Json]) -> Json:
    """What is on the screen, and what has been played, said and sent since the last frame."""
    activity = "speaking" if device.speaking else "listening" if device.listening else ""
    frame = {
        "type": "frame",
        "tick": device.ticks,
        "ended": device.ended,
        "awaited": device.answered + 1 if device.is_waiting else None,
        "alexa": "" if device.ended else activity,
        "items": _paint_list(drawn),
        "sounds": device.audio,
        "speech": device.speech,
        "events": [json.dumps(arguments, ensure_ascii=False) for arguments in device.events],
    }
    device.audio, device.speech, device.events = [], [], []
    return frame


def _paint_list(drawn: list[Json]) -> list[Json]:
    """Only what leaves paint. The upright clips are all in `clip` already, so only the tilted ones go beside it."""
    return [
        {key: item[key] for key in ("type", "matrix", "size", "clip", "opacity", *PAINTED[item["type"]])}
        | {"tilted": [clip for clip in item["clips"] if clip[0][1] or clip[0][2]]}
        for item in drawn
        if item["type"] in PAINTED and (item["type"] != "Frame" or item["backgroundColor"][3])
    ]


def marks(state: State, drawn: list[Json]) -> list[Json]:
    """Each sprite's hit box, anchor, clip and frame, in the screen's dp."""
    to_screen = state.device.stage_to_screen(drawn)
    camera_x, camera_y = fields(state.game, "camera_x", "camera_y").values()

    def mark(sprite: View) -> Json:
        x, y, clip, frame = fields(sprite, "x", "y", "clip", "frame").values()
        shown = {"anchor": to_screen(x - camera_x, y - camera_y), "caption": f"{clip or ''} {frame}".strip()}
        if box := state.hit_box(sprite):
            left, top = to_screen(box[0] - camera_x, box[1] - camera_y)
            right, bottom = to_screen(box[2] - camera_x, box[3] - camera_y)
            return shown | {"box": [left, top, right - left, bottom - top]}
        return shown

    return [mark(sprite) for sprite in state.sprites()]


def field_groups(state: State) -> list[Json]:
    """The fields of the game, of its scene, and of the oldest few sprites of each class, the player's own first."""
    groups = [_group(view, view._class) for view in (state.game, state.scene) if view is not None]
    sprites = state.sprites()
    steered = {command["owner"] for command in state.device.bundle.skill["commands"]}
    for name in sorted(state.pools, key=lambda name: steered.isdisjoint([name, *state.pools[name]["bases"]])):
        own = [sprite for sprite in sprites if sprite._class == name]
        for place, sprite in enumerate(own[:MAX_LISTED_SPRITES], 1):
            title = f"{name} {place} of {len(own)}" if len(own) > 1 else name
            groups.append(_group(sprite, title) | {"key": f"{name} {place}"})
    return [group for group in groups if group["values"]]


def _group(view: View, title: str) -> Json:
    return {"key": title, "title": title, "values": [(name, _text(value)) for name, value in fields(view).items()]}


def _text(value: Any) -> str:
    """A grid has a line for each row, with its columns aligned."""
    if isinstance(value, Cells):
        rows = [list(map(_text, row)) for row in value]
        width = max(len(cell) for row in rows for cell in row)
        text = "".join(" ".join(cell.rjust(width) for cell in row) + "\n" for row in rows)
    else:
        text = repr(round(value, 3) if isinstance(value, float) else value)
    return text if len(text) <= MAX_VALUE_LENGTH else text[:MAX_VALUE_LENGTH] + "…"
