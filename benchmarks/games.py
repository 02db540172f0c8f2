"""Times the example games on Amazon's engine, and their builds, alone or beside another checkout.

APL_PROBE=/path/to/probe python benchmarks/games.py [--baseline CHECKOUT] [NAME ...]

With a baseline, the games are those of that checkout, built by each. Each game gets the same random input several
times, and a tick's cost is its least. The last two games are left out of the means: Jewels, started from a well that is
nearly full, with a piece that sets off a chain; and the large game of `menagerie.py`.
"""

import argparse
import json
import os
import random
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import menagerie
from baselines import BASELINES
from simulator import ROOT

from apl_sprites.bundle.shapes import Json
from apl_sprites.simulator import AmazonEngine, AplError

TICKS, RUNS = 1_000, 5
CHAIN_TICKS = 160
WALKERS, WALKER_TICKS, WALKER_TICK_MS = 20, 20, 50
RECORD = """
import json, sys, time
started = time.process_time()
from apl_sprites.compiler import build
bundle = build(sys.argv[1])
seconds = time.process_time() - started
from simulator import Recorder, record
from apl_sprites.testing import Play
if ticks := int(sys.argv[2]):
    playing = Play(bundle, open_engine=Recorder)
    if playing.game.paused:
        playing.say("continue")
    playing.step(ticks)
    recorded = playing.engine
else:
    recorded = record(bundle, int(sys.argv[3]))
size = len(json.dumps([bundle.document, bundle.tables], separators=(",", ":")))
print(json.dumps({"sources": recorded.sources[:2], "calls": recorded.calls, "size": size, "seconds": seconds}))
"""
"""Runs in a checkout: builds a game, and plays it with no input or with random input."""


class Measure(NamedTuple):
    """Ticks and the load are in plain walkers. A build is in CPU seconds, from a cold process."""

    median: float
    worst: float
    load: float
    kilobytes: float
    build: float


def recording(checkout: Path, game: Path, idle_ticks: int = 0) -> Json:
    command = [sys.executable, "-c", RECORD, game, str(idle_ticks), str(TICKS)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(checkout), str(checkout / "benchmarks")])}
    return json.loads(subprocess.check_output(command, cwd=checkout, env=environment))


def costs(recorded: Json) -> list[float]:
    """Of the load, and then of each tick."""
    with AmazonEngine(*recorded["sources"]) as engine:
        spent = [engine.cpu_ms]
        for name, arguments in recorded["calls"]:
            before = engine.cpu_ms
            getattr(engine, name)(*arguments)
            spent += [engine.cpu_ms - before] * (name == "advance")
    return spent


def walker_cost() -> float:
    ticks = [("advance", (WALKER_TICK_MS, WALKER_TICK_MS))] * WALKER_TICKS
    return min(costs({"sources": [BASELINES["walkers"]["plain"](WALKERS)], "calls": ticks})[1:]) / WALKERS


def measured(recordings: list[Json]) -> list[Measure]:
    """The documents take turns, so that a drift in the machine's speed hits all alike."""
    walkers, *runs = zip(*([walker_cost(), *map(costs, recordings)] for _ in range(RUNS)), strict=True)
    least = [[min(each) / min(walkers) for each in zip(*own, strict=True)] for own in runs]
    return [
        Measure(statistics.median(ticks), max(ticks), load, recorded["size"] / 1000, recorded["seconds"])
        for (load, *ticks), recorded in zip(least, recordings, strict=True)
    ]


def jewels_with_a_full_well(checkout: Path, scratch: Path) -> Path:
    folder = shutil.copytree(checkout / "examples/jewels", scratch / "jewels")
    rules, dice = runpy.run_path(str(folder / "test_jewels.py"))["Model"], random.Random(1)
    chain = 0
    while chain < 3:
        model = rules()
        model.stacks = [[dice.randint(1, 6) for _ in range(10 if x == 2 else 13)] for x in range(6)]
        while matched := model.matches():
            for x, y in matched:
                model.stacks[x][12 - y] = dice.randint(1, 6)
        well, piece = model.well, [dice.randint(1, 6) for _ in range(3)]
        model.enter(piece)
        model.land()
        chain = model.longest_chain
    cells = [well.get((x, y), 0) for y in range(13) for x in range(6)]
    with (folder / "game.py").open("a") as source:
        source.write(f"game.well.cells, game.coming.cells = {cells}, {piece}\n")
        source.write("deal, game.dealt = Jewels.deal, False\n" + KEEP_THE_FIRST_PIECE)
    return folder / "game.py"


KEEP_THE_FIRST_PIECE = """
def deal_later(self):
    if self.dealt:
        deal(self)
    self.dealt = True
Jewels.deal = deal_later
"""


def large_game(scratch: Path) -> Path:
    shutil.copy(ROOT / "benchmarks/scenes/sheet.png", scratch)
    (path := scratch / "menagerie.py").write_text(menagerie.source())
    return path


def row(name: str, measures: list[Measure]) -> str:
    columns = "".join(f"{a:8.2f}{b:7.1f}{c:6.0f}{d:7.1f}{e:7.2f}" for a, b, c, d, e in measures)
    return f"{name:14}{columns}"


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description="Time the example games on Amazon's engine.")
    parser.add_argument("names", nargs="*", help="the games to time, if not all")
    parser.add_argument("--baseline", type=Path, help="another checkout of the project, to compare with")
    options = parser.parse_args()
    checkouts = [ROOT, *([options.baseline.resolve()] if options.baseline else [])]
    source = checkouts[-1]
    examples = {
        path.parent.name: path for path in [source / "skill/game.py", *sorted(source.glob("examples/*/game.py"))]
    }
    games = {name: (path, 0) for name, path in examples.items()}
    games |= {"chain": (jewels_with_a_full_well(source, scratch), CHAIN_TICKS), "menagerie": (large_game(scratch), 0)}
    print(f"{'game':14}" + f"{'median':>8}{'worst':>7}{'load':>6}{'KB':>7}{'build':>7}" * len(checkouts))
    compared = []
    for name in options.names or games:
        if name not in games:
            parser.error(f"There is no game called {name}. Choose from {', '.join(games)}.")
        measures = measured([recording(checkout, *games[name]) for checkout in checkouts])
        compared += [measures] * (name in examples)
        print(row(name, measures), flush=True)
    if options.baseline and compared:
        for at, title in enumerate(Measure._fields):
            ratio = statistics.geometric_mean(ours[at] / theirs[at] for ours, theirs in compared)
            print(f"{title}: {ratio:.2f} of the baseline's, as a geometric mean")


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            main(Path(folder))
    except AplError as error:
        sys.exit(str(error))
