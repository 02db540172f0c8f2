"""Tells how many ticks are due, by the real clock."""

import math
from collections import deque
from collections.abc import Callable

MAX_TICKS_BEHIND = 3
"""Past this the game slows down, rather than falling ever further behind."""
RATE_SECONDS = 2


class Metronome:
    def __init__(self, fps: float, clock: Callable[[], float]) -> None:
        self._fps, self._clock = fps, clock
        self._due = clock() + 1 / fps
        self._tick_times = deque([clock()])

    @property
    def seconds_left(self) -> float:
        """Until the next tick."""
        return max(self._due - self._clock(), 0)

    @property
    def rate(self) -> float:
        """The ticks a second that have lately been taken."""
        span = self._tick_times[-1] - self._tick_times[0]
        return (len(self._tick_times) - 1) / span if span else self._fps

    def take_ticks(self) -> int:
        now = self._clock()
        if now < self._due:
            return 0
        self._due = max(self._due, now - (MAX_TICKS_BEHIND - 1) / self._fps)
        ticks = math.floor((now - self._due) * self._fps) + 1
        self._due += ticks / self._fps
        self._tick_times.extend([now] * ticks)
        while len(self._tick_times) > 2 and self._tick_times[0] < now - RATE_SECONDS:
            self._tick_times.popleft()
        return ticks
