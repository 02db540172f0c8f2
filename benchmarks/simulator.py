"""Times the simulator beside Amazon's engine: loading, a tick, and a whole run. It also times a drawn frame.

APL_PROBE=/path/to/probe python benchmarks/simulator.py [GAME.py ...]

With no games it takes the hand-written baselines and the examples. Times are CPU milliseconds. A cold run starts with
no expression compiled, as a process's first sight of a document does. Load and tick are the best of the later runs.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from baselines import BASELINES

from apl_sprites.compiler import build
from apl_sprites.simulator import AmazonEngine, AplError, Simulator
from apl_sprites.simulator.formula import forget_compiled

TICKS, ROUNDS, SPRITES = 600, 3, 100
MOST_RATIO = 5
ROOT = Path(__file__).parent.parent

Json = dict[str, Any]


class Times(NamedTuple):
    load: float
    tick: float

    @property
    def whole(self) -> float:
        return self.load + TICKS * self.tick


def cpu_ms(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return (time.process_time() - started) * 1000


def simulated(sources: tuple[Json, Json], tick_ms: float) -> Times:
    loaded: list[Simulator] = []
    load = cpu_ms(lambda: loaded.append(Simulator(*sources)))
    return Times(load, cpu_ms(lambda: loaded[0].advance(TICKS * tick_ms, tick_ms)) / TICKS)


def real(sources: tuple[Json, Json], tick_ms: float) -> Times:
    with AmazonEngine(*sources) as engine:
        load = engine.cpu_ms
        engine.advance(TICKS * tick_ms, tick_ms)
        return Times(load, (engine.cpu_ms - load) / TICKS)


def documents(games: list[Path]) -> Iterator[tuple[str, tuple[Json, Json], float]]:
    if not games:
        for scene, styles in BASELINES.items():
            for style, make in styles.items():
                yield f"{scene} {style}", (make(SPRITES), {}), 50
    for path in games or [ROOT / "skill" / "game.py", *sorted(ROOT.glob("examples/*/game.py"))]:
        bundle = build(path)
        exported = bundle.export(lambda asset: f"https://example.com/{asset.name}")
        yield path.parent.name, (exported["document"], exported["datasources"]), 1000 / bundle.fps


def main() -> int:
    print(f"{'simulator / engine':18}{'load':>18}{'tick':>20}{f'cold, {TICKS} ticks':>24}{'draw':>8}")
    worst = 0.0
    for name, sources, tick_ms in documents([Path(argument) for argument in sys.argv[1:]]):
        forget_compiled()
        cold = simulated(sources, tick_ms)
        rounds = [(simulated(sources, tick_ms), real(sources, tick_ms)) for _ in range(ROUNDS)]
        ours, theirs = (Times(*map(min, zip(*side, strict=True))) for side in zip(*rounds, strict=True))
        ratios = ours.load / theirs.load, ours.tick / theirs.tick, cold.whole / theirs.whole
        worst = max(worst, *ratios)
        print(
            f"{name:18}{ours.load:6.1f}{theirs.load:6.1f}{ratios[0]:5.1f}×{ours.tick:7.2f}{theirs.tick:7.2f}"
            f"{ratios[1]:5.1f}×{cold.whole:10.0f}{theirs.whole:8.0f}{ratios[2]:5.1f}×"
            f"{cpu_ms(Simulator(*sources).draw):8.1f}",
            flush=True,
        )
    print(f"The worst ratio is {worst:.1f}, and the goal is at most {MOST_RATIO}.")
    return worst > MOST_RATIO


if __name__ == "__main__":
    try:
        sys.exit(main())
    except AplError as error:
        sys.exit(str(error))
