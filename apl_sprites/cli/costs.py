"""An estimate of what a game's tick costs Amazon's engine, from the work that the simulator counts."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from apl_sprites.bundle import Bundle
from apl_sprites.simulator import Counts, Simulator
from apl_sprites.testing import Play

MICROSECONDS = {"commands": 2.5, "skipped": 2.0, "parsed": 0.6, "bindings": 0.3, "terms": 0.1, "properties": 2.0}
"""Fitted to the engine's CPU time. Only their ratios to PLAIN_WALKER carry over to other machines."""
PLAIN_WALKER = 88
SECONDS_BETWEEN_INPUTS = 0.5


class Estimate(NamedTuple):
    """Costs are in `plain` walkers, for one tick."""

    by_class: dict[str, float]
    worst: float
    components: int

    @property
    def mean(self) -> float:
        return sum(self.by_class.values())


def walkers(counts: Counts) -> float:
    return float(sum(weight * getattr(counts, name) for name, weight in MICROSECONDS.items()) / PLAIN_WALKER)


def estimate(bundle: Bundle, seconds: float) -> Estimate:
    """Play with random input, the same every time."""
    dice, ticks = random.Random(1), max(round(seconds * bundle.fps), 1)
    by_class: defaultdict[str, float] = defaultdict(float)
    worst = 0.0
    with Play(bundle, open_engine=Simulator) as playing:
        engine = playing.engine
        assert isinstance(engine, Simulator)
        for tick in range(ticks):
            engine.work.reset()
            if tick % max(round(SECONDS_BETWEEN_INPUTS * bundle.fps), 1) == 0:
                dice.choice(_inputs(playing, dice))()
            playing.step()
            costs = [(place, walkers(counts)) for place, counts in engine.work.entries.items()]
            worst = max(worst, sum(cost for _, cost in costs))
            for (layouts, command), cost in costs:
                by_class[_owner(bundle, layouts, command)] += cost / ticks
        ranked = sorted(by_class.items(), key=lambda item: -item[1])
        return Estimate({name: cost for name, cost in ranked if cost}, worst, engine.components)


def _inputs(playing: Play, dice: random.Random) -> list[Callable[[], object]]:
    keys = [key for command in playing.bundle.skill["commands"] for key in command["keys"][:1]]

    def change_key(key: str) -> None:
        for other in keys:
            playing.release(other)
        playing.hold(key)

    # Near the middle, away from the pause button.
    place = [extent * dice.uniform(0.25, 0.75) for extent in playing.bundle.size]
    return [
        partial(playing.tap, *place),
        *(partial(change_key, key) for key in keys),
        *(partial(playing.hear, phrase) for phrase in playing.conversation.phrases()),
    ]


def _owner(bundle: Bundle, layouts: Iterable[str], command: str) -> str:
    """A command is named `Class_method`, and a sprite's bindings are in the layout named after its class."""
    by_command = [name for name in bundle.classes if command.startswith(f"{name}_")]
    by_layout = [name for name in layouts if name in bundle.classes]
    games = [name for name, cls in bundle.classes.items() if cls["kind"] == "game"]
    return max(by_command, key=len) if by_command else (by_layout + games)[0]
