"""Counts what the device check's workload costs, since that changes whenever the compiler does."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from apl_sprites import compiler
from apl_sprites.cli.costs import walkers
from apl_sprites.simulator import Simulator
from apl_sprites.testing import Play

FEW_TURNS, MANY_TURNS = 16, 256


def workload(files: Mapping[str, bytes]) -> dict[str, float]:
    """The plain walkers in a tick of the speed test: those that every tick has, and those of each turn of its loop."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        with Play(compiler.build(Path(folder, "game.py")), open_engine=Simulator) as playing:
            while "Measuring" not in playing.game.prompt:
                playing.say("skip")
                playing.step()
            few, many = (_tick_cost(playing, turns) for turns in (FEW_TURNS, MANY_TURNS))
    turn = (many - few) / (MANY_TURNS - FEW_TURNS)
    return {"base_walkers": round(few - FEW_TURNS * turn, 2), "turn_walkers": round(turn, 4)}


def _tick_cost(playing: Play, turns: int) -> float:
    assert isinstance(playing.engine, Simulator)
    playing.until(lambda: playing.game.turns == turns)
    costs = []
    for _ in range(3):  # A report, or the end of a line, may fall in some.
        playing.engine.work.reset()
        playing.step()
        costs.append(walkers(playing.engine.work.total))
    return min(costs)
