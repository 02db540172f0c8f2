"""Sprites pace between the stage's edges, and change frame on every tick."""

import os

from apl_sprites import Game, Sheet, Sprite

COUNT = int(os.environ.get("COUNT", "100"))


class Walker(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4)
    anchor = "topleft"
    pool = int(os.environ.get("POOL", COUNT))
    speed = 4

    def update(self):
        self.x += self.speed
        if self.x <= 0 or self.x >= 928:
            self.speed = -self.speed
        self.frame = (8 if self.speed < 0 else 12) + (self.frame + 1) % 4


class Walkers(Game):
    size = (960, 480)

    def start(self):
        for i in range(COUNT):
            Walker.spawn(x=8 + i * 37 % 900, y=i * 13 % 448, speed=4 if i % 2 else -4, frame=12 if i % 2 else 8)


game = Walkers()
