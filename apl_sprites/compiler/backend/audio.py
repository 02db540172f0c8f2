"""The two Videos that play sound, and the commands that start them.

They work round Android's view host. There a Video that starts takes the audio focus, which pauses the other. PlayMedia
on a paused or loading player keeps its old file, and a loading player ignores a pause.
"""

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.commands import PLAY_COMMANDS, control_media, set_value
from apl_sprites.compiler.backend.drawing import Drawing, url
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import BOOL
from apl_sprites.compiler.ir.view import View

SOUND, MUSIC = "sound", "music"
STALLED = "stalled"
"""A binding of the game: whether the effects' player was paused, and so still holds an old file."""


def audio_state(view: View) -> Json:
    return {STALLED: False} if SOUND in view.channels else {}


def audio_commands(view: View) -> Json:
    """An effect is reloaded only if it must be: effects that come faster than they load would never be heard."""
    track = {"url": "${url}"}
    play = {"type": "PlayMedia", "componentId": SOUND, "sequencer": SOUND, "audioTrack": "background", "source": track}
    recover = {"type": "Sequential", "commands": [*_reload(SOUND, track), set_value(STALLED, False)]}
    bodies = {
        SOUND: [{"when": f"${{!{STALLED}}}"} | play, {"when": f"${{{STALLED}}}"} | recover],
        MUSIC: _reload(MUSIC, track | {"repeatCount": -1}),
    }
    return {
        PLAY_COMMANDS[channel]: {"parameters": ["url"], "commands": body}
        for channel, body in bodies.items()
        if channel in view.channels
    }


def _reload(channel: str, track: Json) -> list[Json]:
    """Play a file from its start, whatever the player was doing."""
    rewind = control_media(channel, "setTrack") | {"value": 0}
    return [set_value("source", track, channel), rewind, control_media(channel, "play")]


def players(drawing: Drawing) -> list[Json]:
    view, condition = drawing.view, drawing.writer.condition
    handlers: dict[str, Json] = {SOUND: {"onPause": [set_value(STALLED, True)]}}
    if MUSIC in view.channels:
        handlers[SOUND]["onEnd"] = [control_media(MUSIC, "play") | {"when": condition(view.music_plays)}]
        handlers[MUSIC] = {"onPlay": [control_media(MUSIC, "pause") | {"when": condition(ops.not_(view.music_plays))}]}
    return [_video(channel, asset) | handlers[channel] for channel, asset in view.channels.items()]


def while_asleep(drawing: Drawing) -> Json:
    """The handler for a binding that is true while the game sleeps. Music goes on when it wakes."""
    view, audible = drawing.view, "!environment.disallowVideo"
    commands = [control_media(each, "pause") | {"when": f"${{event.current&&{audible}}}"} for each in view.channels]
    if MUSIC in view.channels:
        plays = drawing.writer.condition(ops.and_(ops.outside(audible, BOOL), view.music_plays))
        commands.append(control_media(MUSIC, "play") | {"when": plays})
    return {"onChange": commands} if commands else {}


def _video(channel: str, asset: str) -> Json:
    """A Video is heard only while it is on screen, and at least one dp in size. A view host needs a first source."""
    place = {"position": "absolute", "left": "50%", "top": 0, "width": 1, "height": 1}
    return {
        "type": "Video",
        "id": channel,
        "when": "${!environment.disallowVideo}",
        **place,
        "audioTrack": "background",
        "screenLock": False,
        "source": url(asset),
    }
