"""Sprites read in bindings what their own step may write, in the ticks when none of them writes it."""

from apl_sprites import Game, Sprite
from apl_sprites.compiler import compile_game
from apl_sprites.simulator import Simulator
from apl_sprites.testing import Play, play
from tests.game.helpers import game, work

STARTS = [0, 0, 2, 7, 20]


class Grazer(Sprite):
    pool = 5
    place = eaten = 0

    def update(self):
        self.place += 1
        if game.grass[self.place % 40]:
            game.grass[self.place % 40] = 0
            self.eaten += 1


class Field(Game):
    grass = [int(n in (12, 13, 30)) for n in range(40)]

    def start(self):
        for place in STARTS:
            Grazer.spawn(place=place)


def test_the_first_to_arrive_eats_even_when_two_arrive_together():
    class Race(Field):
        grass = [int(n in (1, 3, 9, 12, 30)) for n in range(40)]

    p, grass, places, eaten = play(Race()), list(Race.grass), list(STARTS), [0] * 5
    for _ in range(14):
        p.step()
        for n in range(5):
            places[n] += 1
            eaten[n] += grass[places[n]]
            grass[places[n]] = 0
        assert [(each.place, each.eaten) for each in p.all(Grazer)] == list(zip(places, eaten, strict=True))
    assert eaten[:2] == [1, 0]


def test_a_tick_in_which_none_writes_runs_no_step_as_commands():
    with Play(compile_game(Field()), open_engine=Simulator) as p:
        p.step(2)
        assert work(p, ticks=1).commands == 3
