"""`print` shows in tests and in the preview, and a device skips it."""

from apl_sprites.testing import Play, play
from tests.language.harness import build, game_of, updating

BEES = """
class Bee(Sprite):
    pool = 2
    def update(self):
        self.x += 1
        print("bee", self.x)
"""


def test_it_writes_what_python_would(capsys):
    body = """
        print()
        print("it's ${n} @home", self.n / 2, [self.n], {"a": None}, sep="|", end="!")
        print(f"{self.n:03}", self.n > 1, "x" * 600, "y" * 600)
    """
    play(build(updating(body))).step()
    assert capsys.readouterr().out == "\nit's ${n} @home|0.5|[1]|{'a': None}!001 False " + f"{'x' * 600} {'y' * 600}\n"


def test_it_takes_sprites_and_grids_and_keeps_the_order_of_updates(capsys):
    members = """
        grid = Grid(2, 1)
        def start(self):
            Bee.spawn()
            print(Bee.spawn(x=5), Bee.all(), self, self.grid)
    """
    play(build(game_of(members, BEES))).step()
    assert capsys.readouterr().out.splitlines() == ["<Bee> [<Bee>, <Bee>] <Test> [[0, 0]]", "bee 1", "bee 6"]


def test_a_device_prints_nothing_but_still_works_out_the_arguments(capsys):
    p = Play(build(updating("print(self.cards.pop())", "cards = [1, 2]")), prints=False)
    p.step()
    assert (capsys.readouterr().out, p.game.cards) == ("", [1])


def test_it_spreads_a_list_of_any_length(capsys):
    play(build(updating("print(0, *range(self.n), *[], *(k for k in 'ab'), sep='-')"))).step(2)
    assert capsys.readouterr().out == "0-0-a-b\n0-0-1-a-b\n"
