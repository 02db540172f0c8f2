"""Times whole frames in Amazon's web view host: the scenes, the examples, and how many walkers hold 20 ticks a second.

python benchmarks/frames.py /path/to/apl-viewhost-web/index.js [PART ...] [--against CHECKOUT]

A frame's time is the CPU time of the tasks on Chromium's main thread: the engine, the host's script, style, layout and
paint, but not raster. The host is stepped one tick a frame, and the documents take turns, so that a drift in the
machine's speed hits all alike. Each run has fresh pages. A figure is the median of the runs, then their least and most.
Only the part `capacity` runs in real time, and so refuses a busy machine.
"""

import argparse
import base64
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from baselines import BASELINES, SHEET
from rules import TICK_MS
from simulator import EXAMPLES, ROOT
from viewhost import Call, Cost, Host, HostError, open_host

from apl_sprites.bundle.shapes import Json

WARM_UP_TICKS, TICKS_A_TURN = 20, 20
SCENE_TICKS, EXAMPLE_TICKS = 40, 160
HOLD_SECONDS, HELD_SHARE = 2, 0.95
CAPACITY_PRECISION = 1.1
IDLE_TEST_SECONDS, IDLE_SHARE = 0.3, 0.75
GAMES = {path.parent.relative_to(ROOT).as_posix(): path.relative_to(ROOT) for path in EXAMPLES}
GROUPS = {"scenes": list(BASELINES), "examples": list(GAMES), "capacity": ["capacity"]}

# Runs in a checkout, with that checkout's compiler and test kit, since a spoken command's entry depends on the build.
RECORD = """
import json, pathlib, sys
from simulator import build, record
bundle = build(pathlib.Path(sys.argv[1]))
recorded = record(bundle, int(sys.argv[2]))
assets = {key: [asset.name, asset.data_url().partition(",")[2]] for key, asset in bundle.assets.items()}
print(json.dumps([*recorded.sources[:2], assets, recorded.calls]))
"""


class Recording(NamedTuple):
    """A document, and the input and clock to replay on it."""

    document: Json
    datasources: Json
    calls: list[Call]


def ticks(count: int) -> list[Call]:
    return [("advance", [TICK_MS])] * count


def compiled(host: Host, checkout: Path, game: Path, count: int = 0, played: int = 0) -> Recording:
    """Build a checkout's game, with `count` sprites if it is a scene, and record `played` ticks of seeded input."""
    command = [sys.executable, "-B", "-c", RECORD, str(checkout / game), str(played)]
    settings = os.environ | {"PYTHONPATH": str(checkout), "COUNT": str(count)}
    done = subprocess.run(
        command, cwd=checkout / "benchmarks", env=settings, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise HostError(f"{checkout / game} could not be built and played:\n{done.stderr}")
    document, datasources, assets, calls = json.loads(done.stdout.splitlines()[-1])
    urls = {key: host.serve(name, base64.b64decode(content)) for key, (name, content) in assets.items()}
    return Recording(document, datasources | {"assets": urls}, calls)


def hand_written(host: Host, write: Callable[[int], Json], count: int) -> Recording:
    url = host.serve("sheet.png", (ROOT / "benchmarks/scenes/sheet.png").read_bytes())
    return Recording(json.loads(json.dumps(write(count)).replace(SHEET["source"], url)), {}, [])


def scene_makers(host: Host, name: str, checkouts: dict[str, Path]) -> dict[str, Callable[[int], Recording]]:
    """For each version of a scene, what makes it with a given number of sprites."""
    game = Path(f"benchmarks/scenes/{name}.py")
    by_hand = {style: partial(hand_written, host, write) for style, write in BASELINES[name].items()}
    return by_hand | {label: partial(compiled, host, checkout, game) for label, checkout in checkouts.items()}


def turns(calls: Sequence[Call]) -> Iterator[Sequence[Call]]:
    """Cut the calls into a warm-up, and then turns of equal numbers of frames."""
    ends = [index for index, (name, _) in enumerate(calls, 1) if name == "advance"]
    start = 0
    for end in ends[WARM_UP_TICKS - 1 :: TICKS_A_TURN]:
        yield calls[start:end]
        start = end


def run(host: Host, recordings: dict[str, Recording]) -> dict[str, Cost]:
    """The mean cost of a tick in each document."""
    costs: dict[str, list[Cost]] = {label: [] for label in recordings}
    with ExitStack() as stack:
        views = [stack.enter_context(host.show(each.document, each.datasources)) for each in recordings.values()]
        for turn in zip(*(turns(each.calls) for each in recordings.values()), strict=False):
            for label, view, calls in zip(recordings, views, turn, strict=True):
                costs[label].append(view.replay(calls))
    return {
        label: Cost(*(statistics.fmean(column) / TICKS_A_TURN for column in zip(*timed, strict=True)))
        for label, (_, *timed) in costs.items()
    }


def spread(values: Sequence[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def compare(host: Host, title: str, recordings: dict[str, Recording], runs: int) -> float:
    """Print a row for each document, and return how many times as fast the last is as the first."""
    results = [run(host, recordings) for _ in range(runs)]
    first = next(iter(recordings))
    print(f"{title:22}{'ms a tick':>22}{f'times {first}':>22}{'frames changed':>16}{'components a tick':>19}")
    for label in recordings:
        times = [result[label].ms for result in results]
        ratios = [result[first].ms / result[label].ms for result in results]
        _, frames, components = results[0][label]
        print(f"  {label:20}{spread(times, 1):>22}{spread(ratios, 2):>22}{frames:16.0%}{components:19.1f}", flush=True)
    return statistics.median(ratios)


def is_idle() -> bool:
    """Whether a thread that wants a whole core gets most of one."""
    started, used = time.perf_counter(), time.thread_time()
    while time.perf_counter() - started < IDLE_TEST_SECONDS:
        pass
    return time.thread_time() - used >= IDLE_SHARE * IDLE_TEST_SECONDS


def holds(host: Host, recording: Recording) -> bool:
    """Whether nearly every tick gets a frame. Ticks would not tell, since a late engine runs several in a frame."""
    with host.show(recording.document, recording.datasources) as view:
        view.replay(ticks(WARM_UP_TICKS))
        if not is_idle():
            raise HostError("The machine is too busy to measure in real time. Run the part `capacity` when it is idle.")
        return view.changed_frames_per_second(HOLD_SECONDS) >= HELD_SHARE * 1000 / TICK_MS


def capacity(passes: Callable[[int], bool], count: int) -> tuple[int, int]:
    """Search from `count` for a number that passes, or 0, and one just above it that fails."""
    low, high = 0, 0
    while not high or high > max(low + 1, low * CAPACITY_PRECISION):
        low, high = (count, high) if passes(count) else (low, count)
        count = (low + high) // 2 if high else 2 * count
    return low, high


def measure(host: Host, parts: list[str], checkouts: dict[str, Path], count: int, runs: int) -> None:
    gains = []
    for part in parts:
        if part in BASELINES:
            recordings = {label: make(count) for label, make in scene_makers(host, part, checkouts).items()}
            idle = ticks(WARM_UP_TICKS + SCENE_TICKS)
            stepped = {label: each._replace(calls=each.calls + idle) for label, each in recordings.items()}
            compare(host, f"{part}, {count} sprites", stepped, runs)
        elif part in GAMES:
            game, played = GAMES[part], WARM_UP_TICKS + EXAMPLE_TICKS
            having = {label: checkout for label, checkout in checkouts.items() if (checkout / game).exists()}
            recordings = {label: compiled(host, checkout, game, played=played) for label, checkout in having.items()}
            gain = compare(host, part, recordings, runs)
            gains += [gain] * (len(recordings) > 1)
        else:
            print(f"walkers that hold {1000 / TICK_MS:.0f} ticks a second")
            makers = scene_makers(host, "walkers", checkouts)
            for label in ("plain", *checkouts):
                low, high = capacity(lambda count, make=makers[label]: holds(host, make(count)), count)
                print(f"  {label:20}{low}, but not {high}", flush=True)
    if len(gains) > 1:
        print(f"The examples are {statistics.geometric_mean(gains):.2f} times as fast as the other's (geometric mean).")


def main() -> None:
    names = [*GROUPS, *BASELINES, *GAMES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("host", type=Path, help="the index.js of a built apl-viewhost-web")
    parser.add_argument("parts", nargs="*", choices=names, metavar="PART", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="also time what this checkout builds")
    parser.add_argument("--count", type=int, default=100, help="sprites in a scene (default: 100)")
    parser.add_argument("--runs", type=int, default=3, help="(default: 3)")
    options = parser.parse_args()
    if min(options.count, options.runs) < 1:
        parser.error("--count and --runs must be 1 or more")
    if options.against and not (options.against / "benchmarks/simulator.py").is_file():
        parser.error(f"{options.against} is not a checkout of apl-sprites")
    checkouts = ({"other": options.against.resolve()} if options.against else {}) | {"compiled": ROOT.resolve()}
    parts = [part for name in options.parts or GROUPS for part in GROUPS.get(name, [name])]
    with open_host(options.host) as host:
        print(f"Chromium {host.browser.version}")
        measure(host, parts, checkouts, options.count, options.runs)


if __name__ == "__main__":
    try:
        main()
    except HostError as error:
        sys.exit(str(error))
