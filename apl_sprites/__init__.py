"""Write a game in Python; get a fast APL document and an Alexa skill."""

from apl_sprites.api.containers import Grid, List
from apl_sprites.api.events import Event, Events
from apl_sprites.api.game import Camera, Game, Scene
from apl_sprites.api.handlers import (
    broadcast,
    command,
    held,
    on_clip_end,
    on_drag,
    on_event,
    on_land,
    on_message,
    on_tap,
    on_wall,
    overlaps,
)
from apl_sprites.api.hud import Bar, Button, Label, Panel
from apl_sprites.api.maps import Tile, TileMap
from apl_sprites.api.physics import Box, Physics
from apl_sprites.api.pictures import Backdrop, Clip, Sheet
from apl_sprites.api.scripts import (
    Script,
    ease_in,
    ease_in_out,
    ease_out,
    is_running,
    linear,
    start_script,
    stop_script,
    tween,
    wait,
    wait_until,
)
from apl_sprites.api.skill import Question, ask_server, exposed, saved
from apl_sprites.api.sound import Music, Sound
from apl_sprites.api.speech import Slot, Voice, ssml
from apl_sprites.api.sprite import Sprite

__all__ = [
    "Backdrop",
    "Bar",
    "Box",
    "Button",
    "Camera",
    "Clip",
    "Event",
    "Events",
    "Game",
    "Grid",
    "Label",
    "List",
    "Music",
    "Panel",
    "Physics",
    "Question",
    "Scene",
    "Script",
    "Sheet",
    "Slot",
    "Sound",
    "Sprite",
    "Tile",
    "TileMap",
    "Voice",
    "ask_server",
    "broadcast",
    "command",
    "ease_in",
    "ease_in_out",
    "ease_out",
    "exposed",
    "held",
    "is_running",
    "linear",
    "on_clip_end",
    "on_drag",
    "on_event",
    "on_land",
    "on_message",
    "on_tap",
    "on_wall",
    "overlaps",
    "saved",
    "ssml",
    "start_script",
    "stop_script",
    "tween",
    "wait",
    "wait_until",
]
