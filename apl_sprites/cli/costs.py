"""An estimate of what a game's tick costs Amazon's engine, from the work that the simulator counts."""

from collections import defaultdict
from typing import NamedTuple

from apl_sprites.bundle import Bundle
from apl_sprites.deploy.local_services import Services
from apl_sprites.simulator import Counts, Simulator
from apl_sprites.simulator.work import Place
from apl_sprites.testing import Monkey, Play

WEIGHTS = {
    "commands": 89,
    "skipped": 57,
    "bindings": 30,
    "properties": 12,
    "terms": 0.25,
    "parsed": 0,
    "ticks": 0,
    "items": 0,
}
"""In thousandths of a plain walker, as benchmarks/estimate.py fits them to the engine's CPU time."""


class Part(NamedTuple):
    """A class, and one of its methods or kinds of work, in the user's words."""

    cls: str
    name: str

    def __str__(self) -> str:
        return f"{self.cls}.{self.name}" if self.name.endswith("()") else f"{self.cls}'s {self.name}"


class Estimate(NamedTuple):
    """Costs are in `plain` walkers, for one tick."""

    parts: dict[Part, float]
    worst_parts: dict[Part, float]
    components: int

    @property
    def mean(self) -> float:
        return sum(self.parts.values())

    @property
    def worst(self) -> float:
        return sum(self.worst_parts.values())

    @property
    def by_class(self) -> dict[str, float]:
        """The dearest first."""
        totals: defaultdict[str, float] = defaultdict(float)
        for part, cost in self.parts.items():
            totals[part.cls] += cost
        return dict(sorted(totals.items(), key=lambda item: -item[1]))


def walkers(counts: Counts) -> float:
    return float(sum(weight * getattr(counts, name) for name, weight in WEIGHTS.items()) / 1000)


def estimate(bundle: Bundle, seconds: float) -> Estimate:
    """Play with random input, the same every time."""
    ticks = max(round(seconds * bundle.fps), 1)
    parts: defaultdict[Part, float] = defaultdict(float)
    worst: dict[Part, float] = {}
    known = parts_by_command(bundle)
    with Play(bundle, open_engine=Simulator, prints=False, services=Services(own_handlers=False)) as playing:
        engine, monkey = playing.engine, Monkey(playing, interrupts=False)
        assert isinstance(engine, Simulator)
        for _ in range(ticks):
            engine.work.reset()
            monkey.act()
            playing.step()
            tick: defaultdict[Part, float] = defaultdict(float)
            for place, counts in engine.work.entries.items():
                if cost := walkers(counts):
                    part = _part(bundle, known, place)
                    tick[part] += cost
                    parts[part] += cost / ticks
            worst = max(worst, tick, key=lambda costs: sum(costs.values()))
        return Estimate(dict(parts), dict(worst), engine.components)


def parts_by_command(bundle: Bundle) -> dict[str, Part]:
    return {
        command: Part(name, words) for name, cls in bundle.classes.items() for command, words in cls["work"].items()
    }


def _part(bundle: Bundle, known: dict[str, Part], place: Place) -> Part:
    """A sprite's bindings are in the layout named after its class."""
    layouts, commands = place
    if part := next((known[command] for command in reversed(commands) if command in known), None):
        return part
    if cls := next((name for name in layouts if name in bundle.classes), None):
        return Part(cls, "update, motion and drawing")
    return Part(next(name for name, cls in bundle.classes.items() if cls["kind"] == "game"), "shared work")
