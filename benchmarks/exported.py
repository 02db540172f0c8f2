"""Times each example's tick on Amazon's engine, in its own document and exported into a box of the same size.

APL_PROBE=/path/to/probe python benchmarks/exported.py [GAME.py ...]

Both get the same commands and random numbers, and run in turn several times. A tick's cost is its least.
"""

import sys
import tempfile
from itertools import compress
from operator import not_
from pathlib import Path
from statistics import fmean

sys.path.append(str(Path(__file__).parents[1]))

from apl_sprites.simulator import AmazonEngine
from tests.export.pairs import EXAMPLES, Pair

TICKS, RUNS = 200, 5


def tick_costs(pair: Pair, is_guest: bool) -> list[float]:
    costs = []
    with pair.open(AmazonEngine, is_guest) as engine:
        for commands in pair.inputs(TICKS, is_guest):
            before = engine.cpu_ms
            pair.tick(engine, commands)
            costs.append(engine.cpu_ms - before)
    return costs


def main() -> None:
    print("| Game | Tick, ms | Exported | Ratio | Tick with a command, ms | Exported |", "|---" * 6 + "|", sep="\n")
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else EXAMPLES:
        with tempfile.TemporaryDirectory() as scratch:
            pair = Pair(path, Path(scratch))
        runs = [[tick_costs(pair, is_guest) for is_guest in (False, True)] for _ in range(RUNS)]
        sides = [list(map(min, *side, strict=True)) for side in zip(*runs, strict=True)]
        busy = list(map(bool, pair.inputs(TICKS, False)))
        own, guest = (fmean(compress(costs, map(not_, busy))) for costs in sides)
        given = [f"{fmean(compress(costs, busy)):.3f}" if any(busy) else "" for costs in sides]
        print(f"| {path.parent.name} | {own:.3f} | {guest:.3f} | {guest / own:.2f} | {' | '.join(given)} |", flush=True)


if __name__ == "__main__":
    main()
