"""Times the jobs of ordinary game logic in `jobs` on Amazon's engine, beside the same jobs built by another checkout.

APL_PROBE=/path/to/probe python benchmarks/logic.py [--baseline CHECKOUT] [JOB ...]

A job is a game whose command `play_turn`, on Space, leaves its answer in the label `result`. Each turn's answer is
checked against CPython's. A turn's cost covers the key and the whole tick, and is its least in several rounds.
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.simulator import AmazonEngine, AplError

ROOT = Path(__file__).resolve().parents[1]
JOBS = ROOT / "benchmarks/jobs"
TURNS, ROUNDS = 20, 5


class Measure(NamedTuple):
    turn_ms: float
    load_ms: float
    kilobytes: float


def answers(job: Path) -> list[str]:
    game, found = runpy.run_path(str(job))["game"], []
    for _ in range(TURNS):
        game.play_turn()
        found.append(str(game.result))
    return found


def built(job: Path, checkout: Path) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "job.json")
        command = [sys.executable, "-m", "apl_sprites.cli", "build", job, "-o", output]
        subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.DEVNULL)
        return json.loads(output.read_bytes())


def costs(export: Json, expected: list[str]) -> list[float]:
    """Of the load, and then of each turn."""
    with AmazonEngine(export["document"], export["datasources"]) as engine:
        spent = [engine.cpu_ms]
        for turn, wanted in enumerate(expected, 1):
            before = engine.cpu_ms
            engine.key("down", "Space", " ")
            engine.key("up", "Space", " ")
            engine.advance(50, 50)
            spent.append(engine.cpu_ms - before)
            if wanted not in (shown := [item["text"] for item in engine.draw() if item["type"] == "Text"]):
                raise AplError(f"Turn {turn} shows {shown}, where CPython gives {wanted}.")
    return spent


def measured(exports: list[Json], expected: list[str]) -> list[Measure]:
    rounds = [[costs(export, expected) for export in exports] for _ in range(ROUNDS)]
    least = [list(map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    sizes = [len(json.dumps(export, separators=(",", ":"))) / 1000 for export in exports]
    return [Measure(statistics.mean(turns), load, size) for (load, *turns), size in zip(least, sizes, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time jobs of ordinary game logic on Amazon's engine.")
    parser.add_argument("jobs", nargs="*", type=Path, default=sorted(JOBS.glob("*.py")))
    parser.add_argument("--baseline", type=Path, help="another checkout of the project, to compare with")
    options = parser.parse_args()
    checkouts = [ROOT, *filter(None, [options.baseline])]
    print(
        f"{'job':12}"
        + f"{'turn, ms':>10}{'load, ms':>10}{'KB':>7}" * len(checkouts)
        + "  times as fast" * (len(checkouts) - 1)
    )
    ratios = []
    for job in map(Path.resolve, options.jobs):
        ours, *theirs = results = measured([built(job, checkout) for checkout in checkouts], answers(job))
        ratios += (gains := [each.turn_ms / ours.turn_ms for each in theirs])
        columns = [f"{each.turn_ms:10.2f}{each.load_ms:10.1f}{each.kilobytes:7.1f}" for each in results]
        print(f"{job.stem:12}", *columns, *(f"{gain:15.1f}" for gain in gains), sep="", flush=True)
    if ratios:
        print(f"Geometric mean {statistics.geometric_mean(ratios):.1f} times, and least {min(ratios):.1f}.")


if __name__ == "__main__":
    try:
        main()
    except AplError as error:
        sys.exit(str(error))
