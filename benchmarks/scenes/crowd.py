"""Sprites of one class bounce about the stage, and change colour when two meet."""

import os
import random

from apl_sprites import Game, Physics, Sheet, Sprite, overlaps

COUNT = int(os.environ.get("COUNT", "100"))


class Dancer(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4, size=(16, 16))
    physics = Physics(edges="bounce")
    pool = COUNT

    @overlaps("Dancer", first=True)
    def greet(self, other):
        self.frame = (self.frame + 4) % 16


class Crowd(Game):
    size = (960, 480)

    def start(self):
        for _ in range(COUNT):
            x, y = random.randrange(960), random.randrange(480)
            Dancer.spawn(x=x, y=y, vx=random.uniform(-90, 90), vy=random.uniform(-90, 90))


game = Crowd()
