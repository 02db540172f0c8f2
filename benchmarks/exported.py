"""Times each example's tick on Amazon's engine, in its own document and exported into a box of the same size.

APL_PROBE=/path/to/probe python benchmarks/exported.py

Both get the same commands and random numbers, and run in turn several times. A tick's cost is its least.
"""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from apl_sprites.simulator import AmazonEngine
from tests.export.pairs import EXAMPLES, Pair

TICKS, RUNS = 300, 5


def tick_costs(pair: Pair, is_guest: bool) -> list[float]:
    costs = []
    with pair.open(AmazonEngine, is_guest) as engine:
        for commands in pair.inputs(TICKS, is_guest):
            before = engine.cpu_ms
            pair.tick(engine, commands)
            costs.append(engine.cpu_ms - before)
    return costs


def main() -> None:
    print("| Game | Own document, ms a tick | Exported | Ratio |\n|---|---|---|---|")
    for path in EXAMPLES:
        with tempfile.TemporaryDirectory() as scratch:
            pair = Pair(path, Path(scratch))
        runs = [[tick_costs(pair, is_guest) for is_guest in (False, True)] for _ in range(RUNS)]
        own, guest = (sum(map(min, *side, strict=True)) / TICKS for side in zip(*runs, strict=True))
        print(f"| {path.parent.name} | {own:.3f} | {guest:.3f} | {guest / own:.2f} |", flush=True)


if __name__ == "__main__":
    main()
