"""Clips. A class's clips are one timeline with an entry for each tick, and `_at` is the sprite's place on it."""

from typing import Any

from apl_sprites.runtime.intrinsics import clip_number, now, peek, reel_of, show, used

DEAD_ZONE = 1
"""Slower than this, in units a second, a platformer's hero stands."""


def name_of(self: Any) -> Any:
    reel = reel_of(self)
    return peek(reel.names, peek(reel.clips, self._at))


def is_done(self: Any) -> Any:
    return peek(reel_of(self).done, self._at)


def play(self: Any, name: Any, restart: Any) -> None:
    reel = reel_of(self)
    wanted = clip_number(self, name)
    if restart or wanted != peek(reel.clips, self._at):
        _interrupt(self, reel)
        self._at = peek(reel.waiting, wanted)
    if reel.posed:
        self._locked = peek(reel.ending, wanted)


def animate(self: Any) -> None:
    reel = reel_of(self)
    name = self.pose()
    at = peek(reel.following, self._at)
    if reel.enders:
        self._ended = peek(reel.ends, self._at)
    if self._locked:
        self._locked = not peek(reel.done, at)
    if name is not None and not self._locked:
        wanted = clip_number(self, name)
        if wanted != peek(reel.clips, at):
            if not peek(reel.done, at):
                _interrupt(self, reel)
            at = peek(reel.firsts, wanted)
    _arrive(self, reel, at)


def begin_at_once(self: Any) -> None:
    """Show the first frame of a clip that was played after this tick's animation step."""
    reel = reel_of(self)
    if reel.played and self._at == peek(reel.waiting, peek(reel.clips, self._at)):
        _arrive(self, reel, peek(reel.following, self._at))


def _arrive(self: Any, reel: Any, at: Any) -> None:
    self._at = at
    if reel.cued:
        self._cue = peek(reel.cues, at)
    if len(reel.names) > 1 and (not reel.stops or at):  # With no clip playing, `frame` is the game's to set.
        show(self, peek(reel.cells, at))


def _interrupt(self: Any, reel: Any) -> None:
    for field in reel.timed:
        _switch_off(self, field.name)


def end_states(self: Any) -> None:
    _interrupt(self, reel_of(self))


def expire(self: Any) -> None:
    for field in reel_of(self).timed:
        if getattr(self, "_until." + field.name) <= now():
            _switch_off(self, field.name)


def _switch_off(self: Any, name: str) -> None:
    if getattr(self, "_until." + name):
        setattr(self, "_until." + name, 0)
        setattr(self, name, False)


def platformer_pose(self: Any, idle: str, run: str, jump: str, fall: str) -> str:
    push = self._ax if used(self._ax) else self.vx if abs(self.vx) > DEAD_ZONE else 0
    if push:
        self.flip_x = push < 0
    if used(self._on_ground) and not self._on_ground:
        return jump if self.vy < 0 else fall
    return run if abs(self.vx) > DEAD_ZONE else idle
