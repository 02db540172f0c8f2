"""Sprites pace between the stage's edges, and change frame on every tick."""

import os

from apl_sprites import Game, Sheet, Sprite

COUNT = int(os.environ.get("COUNT", "100"))


class Walker(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4)
    anchor = "topleft"
    pool = COUNT
    heading = 1
    stride = 0

    def update(self):
        self.x += 4 * self.heading
        if self.x <= 0 or self.x >= 928:
            self.heading = -self.heading
        self.stride = (self.stride + 1) % 4
        self.frame = (8 if self.heading < 0 else 12) + self.stride


class Walkers(Game):
    size = (960, 480)

    def start(self):
        for i in range(COUNT):
            Walker.spawn(x=8 + i * 37 % 900, y=i * 13 % 448, heading=1 if i % 2 else -1, frame=12 if i % 2 else 8)


game = Walkers()
