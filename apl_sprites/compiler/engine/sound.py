"""Sound effects and music: one channel for each."""

from apl_sprites.api.sound import Audio, Music, Sound
from apl_sprites.art.sounds import read_sound
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.comparisons import equal
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.operators import negate
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Effect
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Test
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import stage

CHANNELS: dict[type, str] = {Sound: "sound", Music: "music"}


@built_in(intrinsics.media)
def _media(cx: Context, action: str, audio: Audio | type) -> None:
    if isinstance(audio, type):
        if cx.world.solver.holds(facts.UsesChannel(CHANNELS[audio])):
            cx.emit(Effect(cx.where, action, value=CHANNELS[audio]))
        return
    channel = CHANNELS[Music if isinstance(audio, Music) else Sound]
    asset, path = cx.world.remember(audio, lambda: read_sound(audio))
    cx.world.files[path] = None
    cx.world.solver.learn(facts.UsesChannel(channel))
    cx.emit(Effect(cx.where, action, (ops.outside(f"assets.{cx.world.asset(asset, channel)}", STR),), channel))


@built_in(Sound.play)
def _play_sound(cx: Context, self: Sound) -> None:
    _media(cx, "play", self)


@built_in(Music.play)
def _play_music(cx: Context, self: Music) -> None:
    cx.call(stage.play_music, self)


@built_in(Music.stop)
def _stop_music(cx: Context, self: Music) -> None:
    cx.call(stage.stop_music, self)


def _has_music(cx: Context) -> Test:
    return negate(cx, equal(cx, attribute(cx, cx.game, "_music"), None))


def silence_music(cx: Context) -> None:
    flow.when(cx, _has_music(cx), lambda: _media(cx, "pause", Music))
    assign_attribute(cx, cx.game, "_music", None)


def set_paused(cx: Context, paused: bool) -> None:
    """Music goes on from where it was. An effect is too short for that."""

    def change() -> None:
        assign_attribute(cx, cx.game, "_paused", paused)
        flow.when(cx, _has_music(cx), lambda: _media(cx, "pause" if paused else "resume", Music))
        if paused:
            _media(cx, "pause", Sound)

    flow.when(cx, ops.compare("!=", to_expr(cx, attribute(cx, cx.game, "_paused")), to_expr(cx, paused)), change)
