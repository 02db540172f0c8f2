"""Sprites that are far from the camera change no component, and all others are drawn as ever."""

from apl_sprites import Camera, Clip, Game, Sprite, TileMap, command
from apl_sprites.compiler import compile_game
from apl_sprites.simulator import Simulator
from apl_sprites.testing import Play, play
from tests.game.helpers import SMALL, cells, seen, work

SHEET = cells(4)


class Eye(Sprite):
    @command("look at {x}")
    def look(self, x):
        self.x = x


class Torch(Sprite):
    sheet = SHEET
    clips = {"burn": Clip([1, 2], fps=20)}


class Moth(Sprite):
    sheet = SHEET
    frame = 3

    def update(self):
        self.y = 41 if self.y == 40 else 40


class Cave(Game):
    tilemap = TileMap(["." * 100] * 10, tiles=SHEET, legend={})
    camera = Camera(Eye)

    def start(self):
        Eye.spawn(x=0, y=80)
        Torch.spawn(x=1000, y=100)
        Moth.spawn(x=1000, y=40)


def test_far_sprites_change_no_property():
    with Play(compile_game(Cave()), open_engine=Simulator) as p:
        p.step(2)
        assert work(p).properties == 0
        p.say("look at 1000")
        p.step(2)
        assert work(p).properties == 20


def test_a_sprite_shows_as_soon_as_its_edge_is_on_the_stage():
    p = play(Cave(), screen=SMALL)
    for eye, x in [(836, 318), (1000, 160), (1164, 2)]:
        p.say(f"look at {eye}")
        p.step()
        assert seen(p, (x, 100), (x, 40)) == [p.one(Torch).frame, 3]
    p.say("look at 1500")
    p.step()
    assert seen(p, (2, 2), (2, 40)) == [None, None]
