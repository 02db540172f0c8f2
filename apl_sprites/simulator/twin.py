"""Both engines in lockstep."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from .amazon import PROBE_VARIABLE, AmazonEngine
from .compare import context_difference, difference, drawing_difference
from .engine import EPOCH, FRAME_MS, Engine, KeyAction, PointerAction, WallClock
from .errors import Mismatch
from .page import Player
from .scope import Traps
from .screens import DEFAULT_SCREEN, Screen
from .simulator import Simulator
from .values import Json


class Twin(Engine):
    """Gives the simulator's results, and raises Mismatch as soon as Amazon's engine gives others."""

    def __init__(
        self,
        document: Json,
        datasources: Json | None = None,
        packages: Mapping[str, Json] | None = None,
        screen: Screen = DEFAULT_SCREEN,
        *,
        traps: Traps | None = None,
        clock: WallClock = EPOCH,
    ) -> None:
        self.simulator = Simulator(document, datasources, packages, screen, traps=traps, clock=clock)
        self.amazon = AmazonEngine(document, datasources, packages, screen, clock)
        self.screen, self.traps, self.work = screen, self.simulator.traps, self.simulator.work
        self._events: list[Json] = []
        self._sounds: list[str] = []
        try:
            self._compare_output()
        except Mismatch:
            self.close()
            raise

    @property
    def now(self) -> float:
        return self.simulator.now

    @property
    def players(self) -> list[Player]:
        return self.simulator.players

    def advance(self, ms: float, step: float = FRAME_MS) -> None:
        self._both(lambda engine: engine.advance(ms, step))

    def execute(self, commands: list[Json], settle: bool = True) -> None:
        self._both(lambda engine: engine.execute(commands, settle))

    def key(self, type: KeyAction, code: str, key: str | None = None, repeat: bool = False) -> None:
        self._both(lambda engine: engine.key(type, code, key, repeat))

    def pointer(self, type: PointerAction, x: float, y: float) -> None:
        self._both(lambda engine: engine.pointer(type, x, y))

    def cancel(self) -> None:
        self._both(lambda engine: engine.cancel())

    def eval(self, expression: str, component_id: str | None = None) -> Any:
        ours, theirs = self._both(lambda engine: engine.eval(expression, component_id))
        self._check(difference(ours, theirs, expression[:200]))
        return ours

    def draw(self) -> list[Json]:
        ours, theirs = self._both(lambda engine: engine.draw())
        self._check(drawing_difference(ours, theirs))
        return ours

    def context(self) -> Json:
        ours, theirs = self._both(lambda engine: engine.context())
        self._check(context_difference(ours, theirs))
        return ours

    def compare(self) -> None:
        """Check the drawing and the visual context now."""
        self.draw()
        self.context()

    def take_events(self) -> list[Json]:
        events, self._events = self._events, []
        return events

    def take_sounds(self) -> list[str]:
        sounds, self._sounds = self._sounds, []
        return sounds

    def close(self) -> None:
        self.amazon.close()

    def _both[Result](self, call: Callable[[Engine], Result]) -> tuple[Result, Result]:
        results = call(self.simulator), call(self.amazon)
        self._compare_output()
        return results

    def _compare_output(self) -> None:
        events, sounds = self.simulator.take_events(), self.simulator.take_sounds()
        self._events += events
        self._sounds += sounds
        self._check(difference(events, self.amazon.take_events(), "events"))
        self._check(difference(sounds, self.amazon.take_sounds(), "sounds"))

    def _check(self, found: str | None) -> None:
        if found:
            raise Mismatch(f"At {self.now:g} ms, {found}.")


def open_engine(
    document: Json,
    datasources: Json | None = None,
    packages: Mapping[str, Json] | None = None,
    screen: Screen = DEFAULT_SCREEN,
    *,
    traps: Traps | None = None,
    clock: WallClock = EPOCH,
) -> Simulator | Twin:
    """A Twin when APL_PROBE names a program that runs Amazon's engine, and otherwise a Simulator."""
    kind = Twin if os.environ.get(PROBE_VARIABLE) else Simulator
    return kind(document, datasources, packages, screen, traps=traps, clock=clock)
