"""Timed events on clips."""

from typing import Any

from apl_sprites.runtime.engine.clips import begin_at_once, expire
from apl_sprites.runtime.engine.motion import centre, span
from apl_sprites.runtime.intrinsics import body_of, game, invoke, now, seldom, timeline_of

UNDERFOOT = 0.5
TAKE_OFF = 0.25
"""For this many seconds after a sprite leaves the ground, its footsteps are still there."""


def fire(self: Any) -> None:
    timeline = timeline_of(self)
    expire(self)
    for ender in timeline.enders:
        if self._ended == ender.clip and self:
            invoke(self, ender.method)
            begin_at_once(self)
    if self._cue:
        seldom()
        for keyframe in timeline.cued:
            if self._cue == keyframe.number:
                for cue in keyframe.cues:
                    if self:
                        cue.action(self, cue)


def sound(_: Any, cue: Any) -> None:
    cue.target.play()


def state(self: Any, cue: Any) -> None:
    """An attack box is a state too."""
    setattr(self, cue.target, True)
    setattr(self, "_until." + cue.target, max(getattr(self, "_until." + cue.target), now() + cue.ticks))


def effect(self: Any, cue: Any) -> None:
    _show(cue.target, self.x, self.y, self.flip_x)._owner = self


def _show(effect: Any, x: Any, y: Any, flip_x: Any) -> Any:
    return effect.cls.spawn(x=x, y=y, flip_x=flip_x, _until=now() + effect.ticks)


def footstep(self: Any, cue: Any) -> None:
    x, y, box = self.x, self.y, body_of(self).solid
    if self._stood_at and not self._on_ground and now() - self._stood_at <= TAKE_OFF * game.fps:
        x, y = self._stood_x, self._stood_y
    ground = game.tile_at(x + centre(self, box, 0), y + span(self, box, 1)[1] + UNDERFOOT)
    for step in cue.target:
        if step.kind == "*" or ground == step.kind:
            if step.sound:
                step.sound.play()
            if step.effect:
                left_behind = _show(step.effect, x, y, self.flip_x)
                left_behind._owner = left_behind
            break


def custom(self: Any, cue: Any) -> None:
    invoke(self, cue.target, cue.id, cue.seconds)


def follow(self: Any) -> None:
    """An effect keeps to its owner, and goes with it."""
    owner = self._owner
    if self._until:
        if now() >= self._until or (owner != self and not owner):
            self.destroy()
        elif owner != self:
            self.x, self.y, self.flip_x = owner.x, owner.y, owner.flip_x
