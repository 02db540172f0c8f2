"""Sprites steer toward a moving target, and turn to face it."""

import math
import os
import random

from apl_sprites import Game, Physics, Sheet, Sprite

COUNT = int(os.environ.get("COUNT", "100"))
SHEET = Sheet("sheet.png", columns=4, rows=4)


class Lamp(Sprite):
    sheet = SHEET
    physics = Physics(edges="bounce")
    vx, vy = 190, 110


class Moth(Sprite):
    sheet = SHEET
    physics = Physics(top_speed=160)
    pool = COUNT
    frame = 5

    def update(self):
        lamp = Lamp.first()
        aim = math.atan2(lamp.y - self.y, lamp.x - self.x)
        self.ax, self.ay = 300 * math.cos(aim), 300 * math.sin(aim)
        self.angle = math.degrees(aim)


class Swarm(Game):
    size = (960, 480)

    def start(self):
        Lamp.spawn(x=480, y=240)
        for _ in range(COUNT):
            Moth.spawn(x=random.randrange(960), y=random.randrange(480))


game = Swarm()
