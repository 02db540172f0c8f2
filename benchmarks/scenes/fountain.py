"""Sparks are spawned, fall, fade and are destroyed, each within two seconds."""

import os
import random

from apl_sprites import Game, Physics, Sheet, Sprite

COUNT = int(os.environ.get("COUNT", "100"))


class Spark(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4, size=(12, 12))
    physics = Physics(gravity=350)
    pool = COUNT

    def update(self):
        self.opacity -= 0.025
        if self.opacity <= 0:
            self.destroy()


class Fountain(Game):
    size = (960, 480)
    owed = 0.0

    def update(self):
        self.owed += COUNT / 40
        while self.owed >= 1:
            self.owed -= 1
            Spark.spawn(x=480, y=440, vx=random.uniform(-150, 150), vy=random.uniform(-480, -340))


game = Fountain()
