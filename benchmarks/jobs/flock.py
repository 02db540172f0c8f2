"""Floats: twelve bodies pull on each other, and bounce off the walls."""

import math
from dataclasses import dataclass

from apl_sprites import Game, Label, command


@dataclass
class Bird:
    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0


class Flock(Game):
    name = "bird flock"
    hud = [Label("{result}")]
    birds = [Bird(n * 37 % 100 + 0.5, n * 61 % 100 + 0.25) for n in range(12)]
    result = 0

    @command("go", key="Space")
    def play_turn(self):
        for bird in self.birds:
            for other in self.birds:
                dx, dy = other.x - bird.x, other.y - bird.y
                apart = math.sqrt(dx * dx + dy * dy)
                if 0 < apart < 40:
                    bird.vx += dx / apart
                    bird.vy += dy / apart
        for bird in self.birds:
            bird.x, bird.y = bird.x + bird.vx, bird.y + bird.vy
            if not 0 <= bird.x <= 100:
                bird.vx = -bird.vx
        self.result = sum(int(bird.x + bird.y) for bird in self.birds)


game = Flock()
