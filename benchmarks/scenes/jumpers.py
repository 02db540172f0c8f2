"""Sprites run, turn at walls, fall, land and jump."""

import os

from apl_sprites import Game, Sheet, Sprite

COUNT = int(os.environ.get("COUNT", "100"))
TILE = 32
LEVEL = [
    *["#............................#"] * 8,
    "#.....####........####.......#",
    "#............................#",
    "#............................#",
    "#..###......#####......###...#",
    "#............................#",
    "#........#..........#........#",
    "##############################",
]
SOLID = [[tile == "#" for tile in row] for row in LEVEL]


def solid(x, y):
    return SOLID[y // TILE][x // TILE]


class Jumper(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4)
    anchor = "feet"
    pool = COUNT
    heading = 1
    fall = 0
    age = 0

    def update(self):
        self.age += 1
        if solid(self.x + 16 * self.heading, self.y - 1):
            self.heading = -self.heading
        else:
            self.x += 3 * self.heading
        self.fall = min(self.fall + 1, 12)
        if self.fall > 0 and solid(self.x, self.y + self.fall):
            self.y = (self.y + self.fall) // TILE * TILE
            self.fall = -14 if self.age % 40 == 0 else 0
            cell = 2 + self.age // 3 % 4
        else:
            self.y += self.fall
            cell = 6 if self.fall < 0 else 7
        self.frame = cell + (8 if self.heading < 0 else 0)


class Jumpers(Game):
    size = (960, 480)

    def start(self):
        for i in range(COUNT):
            heading = 1 if i % 2 else -1
            Jumper.spawn(x=48 + i * 37 % 860, y=40 + i * 13 % 160, heading=heading, age=i % 40, frame=11 - 4 * heading)


game = Jumpers()
