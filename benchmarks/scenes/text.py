"""Labels whose numbers change on every tick. There is one for each ten of COUNT."""

import os

from apl_sprites import Game, Label

COUNT = int(os.environ.get("COUNT", "100"))


class Text(Game):
    size = (960, 480)
    hud = [Label("Score {score:06d}   Time {time:.1f}", at=(8, 22 * row), size=18) for row in range(COUNT // 10)]
    score = 0

    def update(self):
        self.score += 7


game = Text()
