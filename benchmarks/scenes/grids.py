"""Grains of sand fall through a drawn grid, which is scanned on every tick."""

import os
import random

from apl_sprites import Game, Grid, Sheet

COUNT = int(os.environ.get("COUNT", "100"))
ROWS = 10
COLUMNS = max(COUNT // ROWS, 1)


class Sand(Game):
    size = (960, 480)
    sand = Grid(COLUMNS, ROWS, 0, sheet=Sheet("sheet.png", columns=4, rows=4))

    def update(self):
        for y in reversed(range(ROWS)):
            for x in range(COLUMNS):
                if self.sand[x, y]:
                    if y + 1 < ROWS:
                        self.sand[x, y + 1] = self.sand[x, y]
                    self.sand[x, y] = 0
        self.sand[random.randrange(COLUMNS), 0] = random.randint(1, 15)


game = Sand()
