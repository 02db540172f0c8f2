"""Each sprite runs a script that glides somewhere, and then waits."""

import os
import random

from apl_sprites import Game, Sheet, Sprite, ease_in_out, wait

COUNT = int(os.environ.get("COUNT", "100"))


class Wanderer(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4)
    pool = COUNT

    def start(self):
        while True:
            yield wait(random.uniform(0.5, 2))
            yield self.glide(random.randrange(960), random.randrange(480), 2, ease_in_out)


class Scripts(Game):
    size = (960, 480)

    def start(self):
        for _ in range(COUNT):
            Wanderer.spawn(x=480, y=240)


game = Scripts()
