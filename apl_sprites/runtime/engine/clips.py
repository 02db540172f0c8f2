"""Clips. A class's clips are one timeline with an entry for each tick, and `_at` is the sprite's place on it."""

from typing import Any

from apl_sprites.runtime.intrinsics import clip_number, now, peek, show, timeline_of, used

DEAD_ZONE = 1
"""Slower than this, in units a second, a platformer's hero stands."""


def name_of(self: Any) -> Any:
    timeline = timeline_of(self)
    return peek(timeline.names, peek(timeline.clips, self._at))


def is_done(self: Any) -> Any:
    return peek(timeline_of(self).done, self._at)


def play(self: Any, name: Any, restart: Any) -> None:
    timeline = timeline_of(self)
    wanted = clip_number(self, name)
    if restart or wanted != peek(timeline.clips, self._at):
        _interrupt(self, timeline)
        self._at = peek(timeline.waiting, wanted)
    if timeline.posed:
        self._locked = peek(timeline.ending, wanted)


def animate(self: Any) -> None:
    timeline = timeline_of(self)
    name = self.pose()
    at = peek(timeline.following, self._at)
    if timeline.enders:
        self._ended = peek(timeline.ends, self._at)
    if self._locked:
        self._locked = not peek(timeline.done, at)
    if name is not None and not self._locked:
        wanted = clip_number(self, name)
        if wanted != peek(timeline.clips, at):
            if not peek(timeline.done, at):
                _interrupt(self, timeline)
            at = peek(timeline.firsts, wanted)
    _arrive(self, timeline, at)


def begin_at_once(self: Any) -> None:
    """Show the first frame of a clip that was played after this tick's animation step."""
    timeline = timeline_of(self)
    if timeline.played and self._at == peek(timeline.waiting, peek(timeline.clips, self._at)):
        _arrive(self, timeline, peek(timeline.following, self._at))


def _arrive(self: Any, timeline: Any, at: Any) -> None:
    self._at = at
    if timeline.cued:
        self._cue = peek(timeline.cues, at)
    if len(timeline.names) > 1 and (not timeline.stops or at):  # With no clip playing, `frame` is the game's to set.
        show(self, peek(timeline.cells, at))


def _interrupt(self: Any, timeline: Any) -> None:
    for field in timeline.timed:
        _switch_off(self, field.name)


def end_states(self: Any) -> None:
    _interrupt(self, timeline_of(self))


def expire(self: Any) -> None:
    for field in timeline_of(self).timed:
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
