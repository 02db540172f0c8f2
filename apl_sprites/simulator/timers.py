"""The engine's clock, and the threads of commands that take turns on it."""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush

from .bindings import Graph


class Timer(float):
    """It compares by its time alone.

    Ties then fall as the heap's own moves leave them, and `heapq` makes the same moves as the engine's C++ heap. That
    is what decides how the commands of handlers that run together interleave.
    """

    __slots__ = ("action",)

    action: Callable[[], object]


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self._timers: list[Timer] = []

    def after(self, delay: float, action: Callable[[], object]) -> Timer:
        timer = Timer(self.now + delay)
        timer.action = action
        heappush(self._timers, timer)
        return timer

    def cancel(self, timer: Timer) -> None:
        self._timers[:] = [other for other in self._timers if other is not timer]
        heapify(self._timers)

    def run_until(self, time: float) -> None:
        timers = self._timers
        while timers and timers[0] <= time:
            timer = heappop(timers)
            self.now = timer.real
            timer.action()
        self.now = time


class Thread:
    """Runs commands. Its steps yield how long to wait, which is 0 wherever the engine merely lets others go first."""

    __slots__ = ("_clock", "_graph", "_is_stopped", "_steps", "_timer", "_wait")

    def __init__(self, steps: Iterator[float], clock: Clock, graph: Graph) -> None:
        self._steps, self._clock, self._graph = steps, clock, graph
        self._timer: Timer | None = None
        self._is_stopped = False

    def resume(self) -> bool:
        """Take a step, and say whether there is another to come."""
        self.step()
        if self._graph.is_stirred:
            self._graph.spread()
        self.schedule()
        return self._wait is not None

    def step(self) -> None:
        self._timer = None
        self._wait = next(self._steps, None)

    def schedule(self) -> None:
        if self._wait is not None:
            self._timer = self._clock.after(self._wait, self.resume)
            if self._is_stopped:  # during its own step; the engine too sets the timer and then drops it
                self.stop()

    def stop(self) -> None:
        self._is_stopped = True
        if self._timer is not None:
            self._clock.cancel(self._timer)
            self._timer = None
