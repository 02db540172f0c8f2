"""Timed events on clips."""

from typing import Any

from apl_sprites.behaviour.clips import expire
from apl_sprites.behaviour.intrinsics import body_of, game, invoke, now, reel_of, seldom
from apl_sprites.behaviour.motion import span

UNDERFOOT = 0.5


def fire(self: Any) -> None:
    reel = reel_of(self)
    expire(self)
    for ender in reel.enders:
        if self._ended == ender.clip and self:
            invoke(self, ender.method)
    if self._cue:
        seldom()
        for group in reel.cued:
            if self._cue == group.number:
                for cue in group.cues:
                    if self:
                        cue.action(self, cue)


def sound(_: Any, cue: Any) -> None:
    cue.target.play()


def state(self: Any, cue: Any) -> None:
    """An attack box is a state too."""
    setattr(self, cue.target, True)
    setattr(self, "_until." + cue.target, max(getattr(self, "_until." + cue.target), now() + cue.ticks))


def effect(self: Any, cue: Any) -> None:
    cue.target.spawn(x=self.x, y=self.y, flip_x=self.flip_x, _owner=self, _until=now() + cue.ticks)


def footstep(self: Any, cue: Any) -> None:
    ground = game.tile_at(self.x, self.y + span(self, body_of(self).box, 1)[1] + UNDERFOOT)
    for step in cue.target:
        if step.kind == "*" or ground == step.kind:
            if step.sound:
                step.sound.play()
            if step.effect:
                step.effect.spawn(x=self.x, y=self.y, flip_x=self.flip_x)
            break


def custom(self: Any, cue: Any) -> None:
    invoke(self, cue.target, cue.id, cue.seconds)


def follow(self: Any) -> None:
    """An effect keeps to its owner, and goes with it."""
    owner = self._owner
    if self._until:
        if owner and now() < self._until:
            self.x, self.y, self.flip_x = owner.x, owner.y, owner.flip_x
        else:
            self.destroy()
