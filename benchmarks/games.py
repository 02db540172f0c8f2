"""Times the example games: their builds, and their ordinary and worst ticks on Amazon's engine.

APL_PROBE=/path/to/probe python benchmarks/games.py

Each game gets the same random input several times, and a tick's cost is its least. Jewels is also started from a well
that is nearly full, with a piece that sets off a chain.
"""

import json
import random
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from baselines import BASELINES
from race import race
from simulator import EXAMPLES, ROOT, Recorder, record

from apl_sprites.bundle import Bundle
from apl_sprites.compiler import build
from apl_sprites.simulator import AmazonEngine, AplError
from apl_sprites.testing import Play

TICKS, RUNS = 1_000, 5
CHAIN_TICKS = 160


def tick_costs(recorded: Recorder) -> list[float]:
    """In plain walkers."""

    def one_run() -> list[float]:
        costs = []
        with AmazonEngine(*recorded.sources) as engine:
            for name, arguments in recorded.calls:
                before = engine.cpu_ms
                getattr(engine, name)(*arguments)
                costs += [engine.cpu_ms - before] * (name == "advance")
        return costs

    walker = min(race({"plain": {"document": BASELINES["walkers"]["plain"](20)}})["plain"].ticks) / 20
    return [min(costs) / walker for costs in zip(*(one_run() for _ in range(RUNS)), strict=True)]


def build_seconds(path: Path, scratch: Path) -> float:
    """The whole command, from a cold process."""
    command = [sys.executable, "-m", "apl_sprites.cli", "build", str(path), "-o", str(scratch / "game.json")]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def jewels_with_a_full_well(scratch: Path) -> Bundle:
    folder = shutil.copytree(ROOT / "examples/jewels", scratch / "jewels")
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
    return build(folder / "game.py")


KEEP_THE_FIRST_PIECE = """
def deal_later(self):
    if self.dealt:
        deal(self)
    self.dealt = True
Jewels.deal = deal_later
"""


def row(name: str, bundle: Bundle, recorded: Recorder) -> str:
    costs, size = tick_costs(recorded), len(json.dumps([bundle.document, bundle.tables]))
    return f"{name:18}{statistics.median(costs):8.1f}{max(costs):8.1f}{size / 1000:8.0f}"


def main(scratch: Path) -> None:
    print(f"{'':18}{'plain walkers':>16}\n{'game':18}{'median':>8}{'worst':>8}{'KB':>8}{'build, s':>10}")
    for path in EXAMPLES:
        bundle, seconds = build(path), min(build_seconds(path, scratch) for _ in range(3))
        print(f"{row(path.parent.name, bundle, record(bundle, TICKS))}{seconds:10.2f}", flush=True)
    playing = Play(jewels_with_a_full_well(scratch), open_engine=Recorder)
    chains = []
    for _ in range(CHAIN_TICKS):
        playing.step()
        chains.append(playing.game.chain)
    assert isinstance(playing.engine, Recorder)
    print(row(f"jewels, chain of {max(chains)}", playing.bundle, playing.engine))


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            main(Path(folder))
    except AplError as error:
        sys.exit(str(error))
