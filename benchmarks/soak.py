"""Plays each example for an hour of game time on Amazon's engine alone, with random voice, key and touch input.

APL_PROBE=/path/to/probe python benchmarks/soak.py [--minutes N] [GAME.py ...]

It fails on a warning, on a field that is NaN, on a slot that is neither living nor free, and on growth from the second
quarter of the run to the last. A tick's cost is the median of the minutes' means. It needs Linux, to read memory.
"""

import argparse
import json
import mmap
import statistics
import sys
from pathlib import Path
from typing import Any, NamedTuple

from simulator import EXAMPLES, games

from apl_sprites.bundle import GAME, Bundle, append
from apl_sprites.compiler.model.world import SLOT_WIDTH
from apl_sprites.simulator import AmazonEngine, AplError
from apl_sprites.testing import Monkey, Play
from apl_sprites.testing.views import State

MAX_GROWTH = {"tick_ms": 1.5, "state_bytes": 1.5, "memory_mb": 1.1}
SECONDS_BETWEEN_CHECKS = 10
TRIAL_DIRECTIVES = 5000


class Minute(NamedTuple):
    tick_ms: float
    state_bytes: float
    memory_mb: float


class Probe(AmazonEngine):
    """The probe never frees a directive's JSON. That memory is its own, not the engine's, and is measured apart."""

    directives = 0
    advancing_ms = 0.0
    """Of all probes, since a game that ends is opened again on a new one."""

    def __init__(self, *sources: Any, **_: object) -> None:
        super().__init__(*sources)

    def advance(self, *arguments: Any) -> None:
        before = self.cpu_ms
        super().advance(*arguments)
        Probe.advancing_ms += self.cpu_ms - before

    def execute(self, *arguments: Any) -> None:
        self.directives += 1
        super().execute(*arguments)

    @property
    def memory_mb(self) -> float:
        """All that it has allocated, touched or not."""
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[5]) * mmap.PAGESIZE / 1e6


def directive_mb(bundle: Bundle) -> float:
    with Play(bundle, open_engine=Probe) as playing:
        engine = playing.engine
        before = engine.memory_mb
        for _ in range(TRIAL_DIRECTIVES):
            engine.execute([append(GAME, [])])
        return (engine.memory_mb - before) / TRIAL_DIRECTIVES


def whole_state(playing: Play) -> list[Any]:
    return State(playing).evaluate(each["name"] for each in playing.bundle.document["mainTemplate"]["item"]["bind"])


def check_slots(playing: Play) -> None:
    """The bundle does not say which binding lists a pool's free ids, so any list may fill the gaps."""
    state, slots = State(playing), playing.bundle.slots
    lists = [each for each in whole_state(playing) if isinstance(each, list) and all(type(id) is int for id in each)]
    for name, pool in state.pools.items():
        [living] = state.evaluate([pool["living"]])
        every = list(range(*pool["slots"], SLOT_WIDTH))
        if not any(sorted(id % slots for id in living + free) == every for free in [[], *lists]):
            raise AssertionError(f"After {playing.ticks} ticks, a slot of {name} is lost, or taken twice.")


def soak(bundle: Bundle, minutes: int) -> tuple[list[Minute], int]:
    """Each minute's figures, and how many phrases reached the game."""
    kept_mb, found = directive_mb(bundle), []
    with Play(bundle, open_engine=Probe) as playing:
        monkey = Monkey(playing)
        for _ in range(minutes):
            Probe.advancing_ms, ticks = 0.0, playing.ticks
            for _ in range(60 // SECONDS_BETWEEN_CHECKS):
                monkey.play(SECONDS_BETWEEN_CHECKS)
                check_slots(playing)
            engine = playing.engine
            tick_ms, state = Probe.advancing_ms / (playing.ticks - ticks), json.dumps(whole_state(playing))
            found.append(Minute(tick_ms, len(state), engine.memory_mb - kept_mb * engine.directives))
        return found, engine.directives


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("games", nargs="*", metavar="GAME.py")
    options = parser.parse_args()
    if not (quarter := options.minutes // 4) > 0:
        parser.error("give --minutes at least 4")
    print(f"{'':14}{'directives':>10}" + "".join(f"{name:>22}" for name in Minute._fields))
    failed = False
    for name, bundle in games(options.games, EXAMPLES):
        try:
            minutes, directives = soak(bundle, options.minutes)
        except (AplError, AssertionError) as error:
            print(f"{name:14}{error}", flush=True)
            failed = True
            continue
        line = f"{name:14}{directives:10}"
        for field, figures in zip(Minute._fields, zip(*minutes, strict=True), strict=True):
            early, late = statistics.median(figures[quarter : 2 * quarter]), statistics.median(figures[-quarter:])
            has_grown = late > early * MAX_GROWTH[field]
            failed |= has_grown
            line += f"{f'{early:.4g} to {late:.4g}' + ' GREW' * has_grown:>22}"
        print(line, flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
