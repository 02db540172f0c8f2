"""A queue of recent values, which each tick adds to, sums and searches."""

import os
import random
from collections import deque

from apl_sprites import Game

COUNT = int(os.environ.get("COUNT", "100"))


class Lists(Game):
    recent = deque(range(COUNT), maxlen=COUNT)
    mean = highest = repeats = 0

    def update(self):
        value = random.randrange(1000)
        if value in self.recent:
            self.repeats += 1
        self.recent.append(value)
        self.mean = sum(self.recent) / len(self.recent)
        self.highest = max(self.recent)


game = Lists()
