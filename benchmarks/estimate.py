"""Measures the error of the estimate that `apl-sprites check` gives, and fits its weights to Amazon's engine.

APL_PROBE=/path/to/probe python benchmarks/estimate.py [GAME.py ...]

Each game's ticks under random input are cut into stretches. The weights make the sum of the squared relative errors
least, and none is negative. "Left out" is the error of weights that were fitted to the other games alone.
"""

import statistics
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import NamedTuple

from baselines import BASELINES
from simulator import EXAMPLES, SCENES, Recorder, games, record

from apl_sprites.cli.costs import WEIGHTS
from apl_sprites.simulator import AmazonEngine, AplError, Engine, Simulator

TICKS, STRETCH, ROUNDS = 400, 20, 3
WALKERS, BASELINE_SPRITES, BASELINE_TICK_MS = 100, 20, 50
SWEEPS = 3000

Weights = dict[str, float]


class Stretch(NamedTuple):
    counts: dict[str, int]
    cost: float  # in thousandths of a plain walker

    def estimate(self, weights: Weights) -> float:
        return sum(weights[name] * count for name, count in self.counts.items())


def play_stretch(engine: Engine, recorded: Recorder, stretch: int) -> None:
    size = len(recorded.calls) * STRETCH // TICKS
    for name, arguments in islice(recorded.calls, stretch * size, (stretch + 1) * size):
        getattr(engine, name)(*arguments)


def measure(recorded: Recorder) -> list[Stretch]:
    """The yardstick runs between the stretches, so that a change in the machine's speed touches both alike."""
    stretches, rounds = range(TICKS // STRETCH), []
    for _ in range(ROUNDS):
        with AmazonEngine(*recorded.sources) as engine, AmazonEngine(BASELINES["walkers"]["plain"](WALKERS)) as plain:
            costs = []
            for stretch in stretches:
                before, plain_before = engine.cpu_ms, plain.cpu_ms
                play_stretch(engine, recorded, stretch)
                plain.advance(2 * BASELINE_TICK_MS, BASELINE_TICK_MS)
                costs.append((engine.cpu_ms - before) / (plain.cpu_ms - plain_before) * 2 * WALKERS * 1000)
            rounds.append(costs)
    simulator, found = Simulator(*recorded.sources), []
    for stretch, cost in zip(stretches, map(statistics.median, zip(*rounds, strict=True)), strict=True):
        simulator.work.reset()
        play_stretch(simulator, recorded, stretch)
        found.append(Stretch(asdict(simulator.work.total), cost))
    return found


def fit(stretches: list[Stretch]) -> Weights:
    """Least squares, one weight at a time."""
    columns = {name: [each.counts[name] / each.cost for each in stretches] for name in WEIGHTS}
    products = {a: {b: sum(map(float.__mul__, columns[a], columns[b], strict=False)) for b in columns} for a in columns}
    sums, weights = {name: sum(column) for name, column in columns.items()}, dict.fromkeys(columns, 0.0)
    for _ in range(SWEEPS):
        for name, row in products.items():
            gap = sums[name] - sum(row[other] * weight for other, weight in weights.items())
            weights[name] = max(weights[name] + gap / (row[name] or 1), 0)
    return weights


def error(stretches: list[Stretch], weights: Weights) -> float:
    return sum(each.estimate(weights) for each in stretches) / sum(each.cost for each in stretches) - 1


def recordings() -> Iterator[tuple[str, Recorder]]:
    """The hand-written baselines are there to keep the fit true for documents with another mix of work."""
    for name, bundle in games(sys.argv[1:], EXAMPLES + SCENES):
        yield name, record(bundle, TICKS)
    for scene, styles in BASELINES.items():
        for style in ("plain", "bound"):
            recorded = Recorder(styles[style](BASELINE_SPRITES))
            for _ in range(TICKS):
                recorded.advance(BASELINE_TICK_MS, BASELINE_TICK_MS)
            yield f"{scene} {style}", recorded


def main() -> None:
    measured = {name: measure(recorded) for name, recorded in recordings()}
    weights = fit([each for stretches in measured.values() for each in stretches])
    print(f"{'':18}{'walkers a tick':>16}{'error now':>12}{'refitted':>12}{'left out':>12}")
    for name, own in measured.items():
        others = fit([each for stretches in measured.values() if stretches is not own for each in stretches])
        errors = "".join(f"{error(own, each):+12.0%}" for each in (WEIGHTS, weights, others))
        print(f"{name:18}{sum(each.cost for each in own) / TICKS / 1000:16.1f}{errors}")
    print("WEIGHTS =", {name: float(f"{weight:.2g}") for name, weight in weights.items()})


if __name__ == "__main__":
    try:
        main()
    except AplError as problem:
        sys.exit(str(problem))
