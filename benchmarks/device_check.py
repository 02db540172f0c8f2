"""Tries the device check's measurement of speed on a slowed engine.

APL_PROBE=/path/to/probe python benchmarks/device_check.py

To slow the engine n times, each frame lasts n times the CPU time of the one before, rounded up to whole frames of a
60 Hz screen.
"""

import math
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from baselines import BASELINES
from rules import TICK_MS

from apl_sprites.bundle import Bundle
from apl_sprites.cli.starting import Starter, render
from apl_sprites.compiler import build
from apl_sprites.simulator import AmazonEngine, AplError
from apl_sprites.simulator.engine import FRAME_MS
from apl_sprites.testing import Play

WALKERS = 100
SLOWDOWNS = (5, 20, 50, 150)


def open_amazon(*sources: Any, **_: object) -> AmazonEngine:
    return AmazonEngine(*sources)


def skip_to_speed(bundle: Bundle) -> Play:
    playing = Play(bundle, open_engine=open_amazon)
    while "Measuring" not in playing.game.prompt:
        playing.say("skip")
        playing.step()
    playing.until(lambda: playing.game.turns)
    return playing


def frame_cost(engine: Any, ms: float) -> float:
    before = engine.cpu_ms
    engine.advance(ms, ms)
    return float(engine.cpu_ms - before)


def measure(bundle: Bundle, plain: AmazonEngine, slowdown: int) -> tuple[int, float]:
    """The plain walkers a second that the check reports, and those that the slowed engine can really run."""
    cost, yardstick = 0.0, []
    with skip_to_speed(bundle) as playing:
        while not playing.game.speed:
            cost = frame_cost(playing.engine, max(math.ceil(cost * slowdown / FRAME_MS), 1) * FRAME_MS)
            yardstick.append(frame_cost(plain, TICK_MS))
        return playing.game.speed, WALKERS * 1000 / slowdown / statistics.median(yardstick)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, AmazonEngine(BASELINES["walkers"]["plain"](WALKERS)) as plain:
        for name, content in render(Starter.DEVICE_CHECK, "sprite checkup").items():
            Path(folder, name).write_bytes(content)
        bundle = build(Path(folder, "game.py"))
        print(f"{'slowed':>8}{'true speed':>12}{'reported':>10}{'error':>8}")
        for slowdown in SLOWDOWNS:
            reported, true = measure(bundle, plain, slowdown)
            print(f"{slowdown:7}×{true:12.0f}{reported:10}{reported / true - 1:+8.0%}")


if __name__ == "__main__":
    try:
        main()
    except AplError as error:
        sys.exit(str(error))
