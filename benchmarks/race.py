"""Checks that each compiled scene plays by its rules on Amazon's engine, then times it beside the baselines.

APL_PROBE=/path/to/probe python benchmarks/race.py [COUNT]
"""

import os
import statistics
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from baselines import BASELINES
from rules import CELL, SCENES, TICK_MS, Shown

from apl_sprites.bundle import Bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler import build
from apl_sprites.simulator import AmazonEngine, AplError, Engine

CHECKED_TICKS = 300
ROUNDS, TICKS_A_ROUND = 9, 40
GOALS = {"walkers": 10, "jumpers": 6, "shooter": 8}


class Timing(NamedTuple):
    """CPU milliseconds: to load, and for a tick in each round."""

    load: float
    ticks: list[float]

    @property
    def tick(self) -> float:
        return statistics.median(self.ticks)

    def times_faster_than(self, other: Timing) -> float:
        return statistics.median(theirs / ours for ours, theirs in zip(self.ticks, other.ticks, strict=True))


def scene(name: str, count: int, **settings: int) -> Bundle:
    with patch.dict(os.environ, {key: str(value) for key, value in {"COUNT": count, **settings}.items()}):
        return build(Path(__file__).parent / "scenes" / f"{name}.py")


def first_fault(engine: Engine, frames: Iterator[list[Shown]], ticks: int = CHECKED_TICKS) -> str | None:
    """The sheet may be repacked, as long as cells map one to one."""
    cells: set[tuple[int, tuple[int, int]]] = set()
    for tick, expected in enumerate(islice(frames, 1, ticks + 1), 1):
        engine.advance(TICK_MS, TICK_MS)
        images = [item for item in engine.draw() if item["type"] == "Image" and item["id"] != "preload"]
        if len(images) != len(expected):
            return f"tick {tick}: {len(images)} sprites are drawn, not {len(expected)}"
        for image, shown in zip(images, expected, strict=True):
            x, y = (round(edge) for edge in image["clip"][:2])
            if (x, y) != (max(shown.x, 0), max(shown.y, 0)) or max(image["clip"][2:]) > CELL + 1:
                return f"tick {tick}: a sprite is drawn at {image['clip']}, not at {shown}"
            cells.add((shown.cell, (round(shown.x - image["box"][0]), round(shown.y - image["box"][1]))))
    if not len(cells) == len({cell for cell, _ in cells}) == len({offset for _, offset in cells}):
        return "the frames drawn do not match the scene's cells"
    return None


def race(exports: dict[str, Json]) -> dict[str, Timing]:
    """Time the documents in turn, round by round, so that a drift in the machine's speed hits all alike."""

    def load(export: Json) -> AmazonEngine:
        return AmazonEngine(export["document"], export.get("datasources"))

    loads: dict[str, list[float]] = {name: [] for name in exports}
    ticks: dict[str, list[float]] = {name: [] for name in exports}
    with ExitStack() as stack:
        engines = {name: stack.enter_context(load(export)) for name, export in exports.items()}
        for _ in range(ROUNDS):
            for name, engine in engines.items():
                before = engine.cpu_ms
                engine.advance(TICK_MS * TICKS_A_ROUND, TICK_MS)
                ticks[name].append((engine.cpu_ms - before) / TICKS_A_ROUND)
                with load(exports[name]) as fresh:
                    loads[name].append(fresh.cpu_ms)
    return {name: Timing(statistics.median(loads[name]), ticks[name]) for name in exports}


def main(count: int = 100) -> None:
    print(f"{f'{count} sprites':14}{'tick, ms':>10}{'vs plain':>10}{'load, ms':>10}")
    for name, rules in SCENES.items():
        exports = {style: {"document": write(count)} for style, write in BASELINES[name].items()}
        ours = exports["compiled"] = scene(name, count).export()
        with AmazonEngine(ours["document"], ours["datasources"]) as engine:
            if fault := first_fault(engine, rules(count)):
                sys.exit(f"{name}: {fault}")
        timings = race(exports)
        print(f"{name} (goal: {GOALS[name]}×)")
        for style, timing in timings.items():
            print(
                f"  {style:12}{timing.tick:10.2f}{timing.times_faster_than(timings['plain']):9.1f}×{timing.load:10.1f}"
            )


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:2]))
    except AplError as error:
        sys.exit(str(error))
