"""`game.objects` reads a Tiled map's triggers and paths."""

import pytest

from apl_sprites import Game, Scene, TileMap, command
from apl_sprites.errors import GameWarning
from apl_sprites.testing import play
from tests.game.helpers import file, refuses


def tiled(*objects):
    size = 'orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8"'
    return TileMap(file("map.tmx", f'<map version="1.10" {size}><objectgroup>{"".join(objects)}</objectgroup></map>'))


def door(x, target=None):
    properties = f'<properties><property name="leads to" value="{target}"/></properties>' if target else ""
    return f'<object type="door" x="{x}" y="8" width="8" height="8">{properties}</object>'


HALL = tiled(door(0, "cellar"), door(16), '<object type="path" x="1" y="1"><polyline points="0,0 4,0 4,6"/></object>')
CELLAR = tiled(*(door(x, "hall") for x in range(6)))


@pytest.mark.filterwarnings("error")
def test_they_are_those_of_the_map_that_is_showing():
    class Cellar(Scene):
        tilemap = CELLAR

    class House(Game):
        tilemap = HALL

        def update(self):
            self.doors = [(each.x, each.width, each.leads_to) for each in self.objects("door")]
            self.route = [point for path in self.objects("path") for point in path.points]

        @command(key="a")
        def descend(self):
            self.go(Cellar)

    p = play(House())
    p.step()
    assert (p.game.doors, p.game.route) == ([(0, 8, "cellar"), (16, 8, None)], [(1, 1), (5, 1), (5, 7)])
    p.press("a")
    p.step(2)
    assert (p.game.doors, p.game.route) == ([(x, 8, "hall") for x in range(6)], [])


def test_a_class_that_nothing_reads_gets_one_warning():
    class House(Game):
        tilemap = CELLAR

    with pytest.warns(GameWarning, match=r'game\.objects\("door"\)') as caught:
        play(House())
    assert len(caught) == 1


def test_a_misspelt_kind_is_refused():
    class House(Game):
        tilemap = CELLAR

        def start(self):
            self.count = len(self.objects("dor"))

    refuses(House, 'Did you mean "door"')


def test_a_game_keeps_a_field_of_its_own_called_objects():
    class Bag(Game):
        def start(self):
            self.objects = ["key"]

    assert play(Bag()).game.objects == ["key"]
