"""A build's work grows no faster than the game. Calls stand in for time."""

import cProfile
import gc
import pstats
from textwrap import indent

import pytest

from apl_sprites.compiler import build
from apl_sprites.compiler.analysis import bail_outs
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.testing import play
from tests.speed.work import scene

PIECES = {
    "returns": "if self.n == {0}:\n    self.m = {0}\n    return\n",
    "yields": "self.m += 1\nyield\n",
    "yields that end it": "if self.n == {0}:\n    yield\n    return\n",
    "loops that yield": "for i in range(self.n):\n    yield\n",
    "loops": "while self.m < self.n:\n    self.m += 1\n",
    "scans": "for i in range(20):\n    if self.m == i + self.n:\n        self.m += 1\n",
    "bail-outs": "if self.m // self.n == {0}:\n    game.n = {0}\nself.m += self.n\n",
}


def repeating(folder, piece, count):
    """A game with one sprite, whose update has the piece so many times."""
    update = "def update(self):\n    self.n += 1\n" + indent("".join(map(piece.format, range(count))), "    ")
    bee = "class Bee(Sprite):\n" + indent(f"pool = 5\nn = m = 0\n{update}", "    ")
    hive = "class Hive(Game):\n    name = 'big hive'\n    n = 0\n    def start(self):\n        Bee.spawn()\n"
    path = folder / f"game{count}.py"
    path.write_text(f"from apl_sprites import *\n{bee}{hive}game = Hive()\n")
    return path


def calls(path):
    with cProfile.Profile() as profile:
        build(path)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("name", PIECES)
def test_a_long_method_costs_no_more_for_each_line(tmp_path, name, monkeypatch):
    monkeypatch.setattr(bail_outs, "MAX_STATEMENTS", 50)  # So that a short test is past it.
    none, few, many = (calls(repeating(tmp_path, PIECES[name], count)) for count in (1, 60, 240))
    assert many - none < 5 * (few - none)


def test_an_update_that_is_too_long_to_lift_still_runs(tmp_path):
    p = play(repeating(tmp_path, PIECES["returns"], bail_outs.MAX_STATEMENTS // 2))
    p.step(7)
    assert (p.first("Bee").n, p.first("Bee").m) == (7, 7)


def test_a_script_with_hundreds_of_ways_out_takes_the_right_one(tmp_path):
    piece = "if self.n * 50 == {0}:\n    yield\n    self.m += {0}\n    return\n"
    p = play(repeating(tmp_path, piece, 200))
    p.step(10)
    assert p.first("Bee").m == 50 + 100 + 150


def test_a_build_lets_go_of_the_expressions_of_the_last():
    def kept():
        scene("shooter")
        gc.collect()
        return sum(type(each) is Expr for each in gc.get_objects())

    kept()
    assert kept() >= kept()
