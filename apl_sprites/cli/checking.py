"""`apl-sprites check`."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Column, Table
lazy from rich.text import Text

from apl_sprites.cli.common import GameFile
from apl_sprites.limits import RESPONSE_BYTES
lazy from apl_sprites import compiler
lazy from apl_sprites.bundle import Bundle
lazy from apl_sprites.cli.costs import Part, estimate, parts_by_command
lazy from apl_sprites.compiler.backend import schema
lazy from apl_sprites.deploy.delivery import deliver

MAX_PARTS = 8
BAR_WIDTH = 24
REPORTED_SPEED = 100
"""In plain walkers a second. An Echo Show 5 is reported to be at its limit with 10, at 10 ticks a second."""


def check(
    game: GameFile,
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="How long the simulated run lasts.")] = 10,
    speed: Annotated[
        float | None, typer.Option(help="A device's plain walkers a second, as the device-check game measures them.")
    ] = None,
) -> None:
    """Report how much of a device's time the game needs, its size, and what a remote cannot do."""
    if speed is not None and not 0 < speed < math.inf:
        raise typer.BadParameter("Give a number above 0.", param_hint="--speed")
    console = Console(markup=False, highlight=False, emoji=False)
    bundle = compiler.build(game)
    schema.check(bundle.document)
    delivery = deliver(bundle)
    size = delivery.whole_bytes
    with Console(stderr=True).status("Playing"):
        cost = estimate(bundle, seconds)
    _verdict(console, cost.mean * bundle.fps, bundle.fps, speed)

    console.print("\nSize", style="bold")
    console.print(f"A launch fits: it takes {delivery.response_bytes:,} bytes of the {RESPONSE_BYTES:,} allowed.")
    if delivery.package:
        console.print(f"The whole game is {size:,} bytes, so `package` puts it in a hosted file for you.")
    hosted = sum(len(asset.content) for asset in bundle.assets.values())
    console.print(f"Art and sound are hosted apart: {hosted:,} bytes in {len(bundle.assets)} file(s).")
    console.print(_chart("Largest parts", "bytes", _parts(bundle).most_common(MAX_PARTS), size, ","))

    console.print("Work", style="bold")
    console.print(f"The document has {cost.components:,} components.")
    console.print(f"In {seconds:g} simulated seconds with random input, a tick went to:")
    console.print(_chart("Class", "plain walkers", cost.by_class.items(), cost.mean, ".2f"))
    console.print(f"Estimate: {cost.mean:.1f} plain walkers a tick. {_dearest(cost.parts)}", style="bold")
    console.print(f"The worst tick took {cost.worst:.1f}. {_dearest(cost.worst_parts)}")
    console.print("A plain walker is a sprite animated by hand-written commands. Drawing is not counted.")

    console.print("\nRemote", style="bold")
    if lacking := _off_remote(bundle):
        console.print("A Fire TV remote cannot give these commands:", *lacking, sep="\n  ")
        console.print("It has arrows, and Select, which gives Enter, or else Space, or else the tap.")
    else:
        console.print("A Fire TV remote can give every command.")


def _verdict(console: Console, needed: float, fps: float, speed: float | None) -> None:
    """`needed` and `speed` are in plain walkers a second."""
    limit, whose = speed or REPORTED_SPEED, "your device's" if speed else "an Echo Show 5's"
    load = needed / limit
    share = f"{load:.0%} of {whose} limit." if load <= 1 else f"{load:.1f} times {whose} limit, and may run slowly."
    console.print(f"This game needs about {share}", style="bold")
    console.print(f"At {fps:g} ticks a second, it takes {needed:.0f} plain walkers a second.")
    if speed:
        console.print(f"Your device runs at most {limit:g}. That is the engine's speed alone.")
        console.print("Drawing comes on top, so aim for half of it or less.")
    else:
        console.print(f"An Echo Show 5 is reported to run at most {limit:g}.")
        console.print("Give your own device's figure with --speed.")
    if load > 1:
        console.print('Start with the largest part, or lower fps. See "Keeping a game fast" in docs/performance.md.')


def _off_remote(bundle: Bundle) -> list[str]:
    lines = []
    for command in bundle.skill["commands"]:
        if stages := command.get("off_remote"):
            scenes = [name for name in stages if bundle.classes[name]["kind"] == "scene"]
            place = f"{Path(command['file']).name}:{command['line']}"
            lines.append(f"{command['name']} ({place})" + f", in {', '.join(scenes)}" * bool(scenes))
    return list(dict.fromkeys(lines))


def _dearest(parts: dict[Part, float]) -> str:
    part, cost = max(parts.items(), key=lambda item: item[1])
    return f"Its largest part is {part} ({cost / sum(parts.values()):.0%})."


def _parts(bundle: Bundle) -> Counter[str]:
    document, known = bundle.document, parts_by_command(bundle)
    parts = [("stage, controls and tick", document["mainTemplate"]), ("constant tables", bundle.tables)]
    for name, layout in document["layouts"].items():
        parts.append((f"{name}'s fields and drawing" if name in bundle.classes else "shared parts", layout))
    parts += [(str(known.get(name, "shared parts")), command) for name, command in document["commands"].items()]
    sizes = Counter[str]()
    for name, part in parts:
        sizes[name] += len(json.dumps(part))
    return sizes


def _chart(title: str, unit: str, rows: Iterable[tuple[str, float]], total: float, style: str) -> Table:
    table = Table(title, Column(unit, justify="right"), Column("share", justify="right"), "", box=box.SIMPLE_HEAD)
    for name, amount in rows:
        bar = Text("━" * round(BAR_WIDTH * amount / total), "cyan")
        table.add_row(name, format(amount, style), f"{amount / total:.0%}", bar)
    return table
