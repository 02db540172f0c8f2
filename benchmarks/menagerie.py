"""A large game of similar parts: 30 sprite classes that differ only in their numbers, and 20 scenes of them.

`source()` gives its code, which needs `scenes/sheet.png` beside it.
"""

CLASSES, SCENES = 30, 20

HEAD = """
import random

from apl_sprites import Clip, Game, Label, Physics, Scene, Sheet, Sprite, command, on_wall, overlaps, wait

SHEET = Sheet("sheet.png", columns=4, rows=4)


class Hero(Sprite):
    sheet = SHEET

    @command("go left", key="ArrowLeft")
    def left(self):
        self.x = max(self.x - 24, 16)

    @command("go right", key="ArrowRight")
    def right(self):
        self.x = min(self.x + 24, 944)

    @command("fire", key="Space")
    def fire(self):
        Shot.spawn(x=self.x, y=self.y)


class Shot(Sprite):
    sheet = SHEET
    pool = 4

    def update(self):
        self.y -= 20
        if self.y < 0:
            self.destroy()


class Enemy(Sprite):
    sheet = SHEET
    pool = 6
    clips = {"walk": Clip([0, 1, 2, 3], fps=5), "hurt": Clip([4, 5], fps=10)}
    physics = Physics(gravity=300, edges="stop")
    health, speed, leap, worth = 1, 20, 100, 10
    pain = 0

    def start(self):
        self.vx = self.speed
        while True:
            yield wait(random.uniform(1, 2))
            if self.on_ground:
                self.vy = -self.leap

    def update(self):
        self.pain = max(self.pain - 1, 0)

    def pose(self):
        return "hurt" if self.pain else "walk"

    @on_wall
    def turn(self, side):
        self.vx = -self.speed if side == "right" else self.speed

    @overlaps(Hero, first=True)
    def bite(self, hero):
        game.lives -= 1
        if game.lives == 0:
            game.restart()

    @overlaps(Shot)
    def hit(self, shot):
        shot.destroy()
        self.health -= 1
        self.pain = 10
        if self.health <= 0:
            game.score += self.worth
            game.best = max(game.best, game.score)
            self.destroy()
"""
ENEMY = """

class Enemy{n}(Enemy):
    health, speed, leap, worth = {health}, {speed}, {leap}, {worth}
"""
SCENE = """

class Level{n}(Scene):
    hud = [Label("Level {n}   Score {{game.score}}   Lives {{game.lives}}")]

    def start(self):
        Hero.spawn(x=480, y=440)
        for i in range(4):
            Enemy{first}.spawn(x=120 + 200 * i, y=40)
            Enemy{second}.spawn(x=200 + 180 * i, y=90)
        yield wait(5)
        for i in range(3):
            Enemy{third}.spawn(x=random.randint(100, 860), y=20 * i)
        yield wait(10)
        game.go(Level{following})
"""
TAIL = """

class Menagerie(Game):
    size = (960, 480)
    score, best, lives = 0, 0, 3

    def start(self):
        self.go(Level0)


game = Menagerie()
"""


def source(classes: int = CLASSES, scenes: int = SCENES) -> str:
    enemies = (
        ENEMY.format(n=n, health=2 + n % 3, speed=20 + n, leap=100 + 3 * n, worth=10 + 5 * n) for n in range(classes)
    )
    levels = (
        SCENE.format(
            n=n,
            first=n % classes,
            second=(n + classes // 3) % classes,
            third=(n + 2 * classes // 3) % classes,
            following=(n + 1) % scenes,
        )
        for n in range(scenes)
    )
    return "".join([HEAD, *enemies, *levels, TAIL])
