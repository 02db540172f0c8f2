"""A game with a random slip in it builds and plays, or gives a GameError."""

import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from apl_sprites.compiler import build
from apl_sprites.errors import GameError
from apl_sprites.testing import play
from tests.fuzz.damage import ROUNDS
from tests.fuzz.mutants import mutant

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("name", ["skill", "examples/snake", "examples/tutorial", "examples/breakout"])
def test_only_a_game_error_comes_out(tmp_path, name):
    game = shutil.copytree(ROOT / name, tmp_path / "game", ignore=shutil.ignore_patterns("*-skill")) / "game.py"
    source, chance, refusals = game.read_text("utf-8"), random.Random(name), 0
    for _ in range(ROUNDS // 20):
        game.write_text(mutant(source, chance), "utf-8")
        try:
            bundle = build(game)
        except GameError as error:
            assert error.where
            refusals += 1
        else:
            with suppress(GameError), play(bundle) as playing:
                playing.step(3)
    assert refusals


def test_a_number_that_outgrows_the_engine_is_a_fault(tmp_path):
    (tmp_path / "game.py").write_text(
        "from apl_sprites import Game, Label\n"
        "class Idle(Game):\n"
        "    hud, gold = [Label('{gold}')], 1.0\n"
        "    def update(self):\n"
        "        self.gold *= 10\n"
        "game = Idle()\n"
    )
    with pytest.raises(GameError, match="below 9e18"):
        play(tmp_path / "game.py").step(30)
