"""Times the simulator beside Amazon's engine, on games under random input.

APL_PROBE=/path/to/probe python benchmarks/simulator.py [GAME.py ...]

With no games it takes the examples and the scenes. Times are CPU milliseconds, the least of a few rounds. A cold run is
a load and all the ticks, and starts with no expression compiled, as a process's first sight of a document does.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from apl_sprites.bundle import Bundle
from apl_sprites.compiler import build
from apl_sprites.simulator import AmazonEngine, AplError, Engine, Simulator
from apl_sprites.simulator.formula import forget_compiled
from apl_sprites.testing import Monkey, Play

TICKS, ROUNDS = 600, 3
MAX_RATIO = 5
ROOT = Path(__file__).parent.parent
EXAMPLES = [ROOT / "skill" / "game.py", *sorted(ROOT.glob("examples/*/game.py"))]
SCENES = sorted(ROOT.glob("benchmarks/scenes/[!_]*.py"))

Call = tuple[str, tuple[Any, ...]]


class Recorder(Simulator):
    """Notes the document and the input, so that any engine can be given the same."""

    def __init__(self, *sources: Any, **options: Any) -> None:
        super().__init__(*sources, **options)
        self.sources = sources
        self.calls: list[Call] = []
        for name in ("advance", "execute", "key", "pointer"):
            setattr(self, name, self._noting(name, getattr(self, name)))

    def _noting(self, name: str, method: Callable[..., None]) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            self.calls.append((name, arguments))
            method(*arguments)

        return call


class Times(NamedTuple):
    load: float
    ticks: float


def games(arguments: list[str], default: list[Path]) -> Iterator[tuple[str, Bundle]]:
    for path in [Path(argument).resolve() for argument in arguments] or default:
        yield path.parent.name if path.name == "game.py" else f"{path.stem} scene", build(path)


def record(bundle: Bundle, ticks: int) -> Recorder:
    playing = Play(bundle, open_engine=Recorder)
    monkey = Monkey(playing, interrupts=False)
    for _ in range(ticks):
        monkey.act()
        playing.step()
    assert isinstance(playing.engine, Recorder)
    return playing.engine


def replay(recorded: Recorder, engine: Engine) -> None:
    for name, arguments in recorded.calls:
        getattr(engine, name)(*arguments)


def simulated(recorded: Recorder) -> Times:
    started = time.process_time()
    engine = Simulator(*recorded.sources)
    loaded = time.process_time()
    replay(recorded, engine)
    return Times((loaded - started) * 1000, (time.process_time() - loaded) * 1000)


def real(recorded: Recorder) -> Times:
    with AmazonEngine(*recorded.sources) as engine:
        load = engine.cpu_ms
        replay(recorded, engine)
        return Times(load, engine.cpu_ms - load)


def main() -> int:
    print(f"{'simulator / engine':18}{'load':>18}{'tick':>20}{f'cold, {TICKS} ticks':>24}")
    worst = 0.0
    for name, bundle in games(sys.argv[1:], EXAMPLES + SCENES):
        recorded = record(bundle, TICKS)
        forget_compiled()
        rounds = [(simulated(recorded), real(recorded)) for _ in range(ROUNDS)]
        cold = sum(rounds[0][0])
        ours, theirs = (Times(*map(min, zip(*side, strict=True))) for side in zip(*rounds, strict=True))
        ratios = ours.load / theirs.load, ours.ticks / theirs.ticks, cold / sum(theirs)
        worst = max(worst, *ratios)
        print(
            f"{name:18}{ours.load:6.1f}{theirs.load:6.1f}{ratios[0]:5.1f}×{ours.ticks / TICKS:7.2f}"
            f"{theirs.ticks / TICKS:7.2f}{ratios[1]:5.1f}×{cold:10.0f}{sum(theirs):8.0f}{ratios[2]:5.1f}×",
            flush=True,
        )
    print(f"The worst ratio is {worst:.1f}, and the goal is at most {MAX_RATIO}.")
    return worst > MAX_RATIO


if __name__ == "__main__":
    try:
        sys.exit(main())
    except AplError as error:
        sys.exit(str(error))
