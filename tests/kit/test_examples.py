"""Every example under random input. With APL_PROBE, the simulator and Amazon's engine must agree all the way."""

import math
import os
from pathlib import Path

import pytest

from apl_sprites.testing import Monkey, play

ROOT = Path(__file__).parents[2]
GAMES = [ROOT / "skill" / "game.py", *sorted(ROOT.glob("examples/*/game.py"))]
TICKS = 2000 if os.environ.get("APL_PROBE") else 300
TICKS_BETWEEN_INSPECTIONS = 10


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.parent.name)
def test_random_input(path):
    with play(path) as p:
        monkey, pictures = Monkey(p), set()
        for tick in range(TICKS):
            monkey.act()
            p.step()
            boxes = tuple(number for item in p.engine.draw() for number in item["box"])
            assert all(map(math.isfinite, boxes))
            pictures.add(hash(boxes))
            if tick % TICKS_BETWEEN_INSPECTIONS == 0:
                monkey.inspect()
                p.engine.context()
        assert len(pictures) > 10, "the game hardly moved"
