"""Enemies sink and bullets rise. An enemy that is hit goes back to the top."""

import os

from apl_sprites import Game, Sheet, Sprite, overlaps

COUNT = int(os.environ.get("COUNT", "100"))
BULLETS = 20
SHEET = Sheet("sheet.png", columns=4, rows=4)


class Bullet(Sprite):
    sheet = SHEET
    anchor = "topleft"
    hitbox = (12, 12)
    pool = BULLETS

    def update(self):
        self.x = (self.x + 2) % 928
        self.y = (self.y - 8) % 448


class Enemy(Sprite):
    sheet = SHEET
    anchor = "topleft"
    hitbox = (12, 12)
    pool = COUNT
    frame = 1

    @overlaps(Bullet)
    def go_back(self, bullet):
        self.y = -2

    def update(self):
        self.x = (self.x + 1) % 928
        self.y = (self.y + 2) % 448


class Shooter(Game):
    size = (960, 480)

    def start(self):
        for i in range(BULLETS):
            Bullet.spawn(x=20 + i * 46, y=i * 56 % 448)
        for i in range(COUNT):
            Enemy.spawn(x=i * 53 % 928, y=i * 29 % 448)


game = Shooter()
