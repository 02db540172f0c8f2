"""Times each feature's scene, small and large, through each interface, and how a pool's cost grows.

APL_PROBE=/path/to/probe python benchmarks/features.py [SCENE ...]

A tick is in plain walkers on Amazon's engine. The other columns are CPU milliseconds: a build, and one tick in the
simulator, in the preview's server and in a recording.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from baselines import BASELINES
from race import race, scene

from apl_sprites.bundle import Bundle
from apl_sprites.preview.display import paint_list
from apl_sprites.simulator import AplError, Simulator
from apl_sprites.testing import Play

SIZES = (10, 200)
PLAIN_WALKERS = 50
TICKS, FRAMES = 40, 4


def timed[T](work: Callable[[], T], times: int = 1) -> tuple[T, float]:
    started = time.process_time()
    results = [work() for _ in range(times)]
    return results[-1], (time.process_time() - started) * 1000 / times


def walkers_a_tick(*bundles: Bundle) -> list[float]:
    plain = {"document": BASELINES["walkers"]["plain"](PLAIN_WALKERS)}
    timings = race({"plain": plain} | {str(number): bundle.export() for number, bundle in enumerate(bundles)})
    return [PLAIN_WALKERS / timings[str(number)].times_faster_than(timings["plain"]) for number in range(len(bundles))]


def row(name: str, count: int) -> str:
    bundle, building = timed(lambda: scene(name, count))
    [tick] = walkers_a_tick(bundle)
    with Play(bundle, open_engine=Simulator) as playing:
        playing.step(TICKS)
        _, simulating = timed(playing.step, TICKS)
        _, painting = timed(lambda: paint_list(playing.engine.draw()), FRAMES)
        playing.screenshot()
        _, filming = timed(playing.screenshot, FRAMES)
    times = (building, simulating, simulating + painting, simulating + filming)
    return f"{name:12}{count:6}{tick:9.1f}{tick / count:7.2f}" + "".join(f"{each:10.1f}" for each in times)


def main(names: list[str]) -> None:
    print(f"{'scene':12}{'size':>6}{'tick':>9}{'each':>7}{'build':>10}{'simulator':>10}{'preview':>10}{'record':>10}")
    for name in names or sorted(path.stem for path in Path(__file__).parent.glob("scenes/*.py")):
        for count in SIZES:
            print(row(name, count), flush=True)
    if not names:
        few, many = walkers_a_tick(scene("walkers", 40), scene("walkers", 400))
        print(f"A walker among 400 costs {many / 400 / (few / 40):.2f} times one among 40 (goal: 2.2 or less).")
        full, roomy = walkers_a_tick(scene("walkers", 5), scene("walkers", 5, POOL=200))
        print(f"Five walkers in a pool of 200 cost {roomy / full:.2f} times five in a pool of 5 (goal: 1.3 or less).")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except AplError as error:
        sys.exit(str(error))
