"""Classes that take part in a game, though nothing ever spawns them."""

from apl_sprites import Camera, Game, Sprite
from apl_sprites.testing import play
from tests.game.helpers import cells


def test_a_camera_and_a_sprite_whose_only_spawner_is_never_spawned():
    class Hero(Sprite):
        vx = 20

    class Puff(Sprite):
        sheet = cells()

    class Boss(Sprite):
        def update(self):
            Puff.spawn()

    class Peace(Game):
        camera = Camera(Hero)
        bosses = 1

        def start(self):
            Hero.spawn()
            self.bosses = len(Boss.all())

    p = play(Peace())
    p.step(3)
    assert (p.game.bosses, p.all(Puff), p.first(Hero).x) == (0, [], 3)
