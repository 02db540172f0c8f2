"""A side-on shooter. The ship fires by itself, so all that the pilot does is steer."""

import math
import random

from apl_sprites import (
    Clip,
    Game,
    Grid,
    Label,
    Music,
    Physics,
    Scene,
    Script,
    Sheet,
    Sound,
    Sprite,
    command,
    on_clip_end,
    on_drag,
    overlaps,
    saved,
    start_script,
    wait,
    wait_until,
)

WIDTH, HEIGHT = 320, 160
LIVES = 3
HOW_TO_LAUNCH = "{'Press Select' if on_tv else 'Tap'}, or say “launch”"

POP = Sound("pop.mp3")
BOOM = Sound("boom.mp3")
ALARM = Sound("alarm.mp3")


class Star(Sprite):
    sheet = Sheet("stars.png", columns=3)
    physics = Physics(edges="wrap")
    pool = 12

    def start(self) -> None:
        self.x, self.y = random.randrange(WIDTH), random.randrange(HEIGHT)
        self.frame = random.randrange(3)
        self.vx = -20 - 25 * self.frame


class Bolt(Sprite):
    sheet = Sheet("bolt.png")
    physics = Physics(edges="vanish")
    pool = 15
    vx = 180


class Hazard(Sprite):
    """Anything that the ship must not touch."""

    physics = Physics(edges=("vanish", "pass"))


class Plasma(Hazard):
    sheet = Sheet("plasma.png", columns=2)
    clips = {"pulse": Clip([0, 1])}
    physics = Physics(edges="vanish")
    hitbox = (4, 4)
    pool = 10


class Alien(Hazard):
    clips = {"fly": Clip([0, 1, 2, 3], fps=6)}
    hitbox = (12, 12)
    health = 1
    points = 10
    lane = 0

    def update(self) -> None:
        self.y = self.lane + 9 * math.sin(self.x / 20)

    @overlaps(Bolt)
    def take_hit(self, bolt: Bolt) -> None:
        bolt.destroy()
        self.health -= 1
        if self.health == 0:
            game.score += self.points
            game.best = max(game.best, game.score)
            Blast.spawn(x=self.x, y=self.y)
            POP.play()
            self.destroy()


class Jelly(Alien):
    sheet = Sheet("jelly.png", columns=4)
    pool = 30


class Moth(Alien):
    sheet = Sheet("moth.png", columns=4)
    pool = 10
    health = 2
    points = 20


class Saucer(Alien):
    sheet = Sheet("saucer.png", columns=4)
    hitbox = (20, 12)
    pool = 5
    health = 4
    points = 50

    def start(self) -> Script:
        yield wait_until(lambda: self.x < WIDTH)
        while True:
            yield wait(random.uniform(2, 5))
            if ship := Ship.first():
                aim = math.atan2(ship.y - self.y, ship.x - self.x)
                Plasma.spawn(x=self.x, y=self.y, vx=70 * math.cos(aim), vy=70 * math.sin(aim))


class Ship(Sprite):
    sheet = Sheet("ship.png", columns=2)
    clips = {"fly": Clip([0, 1])}
    hitbox = (16, 10)
    physics = Physics(edges="stop")
    shielded = False

    def start(self) -> Script:
        while True:
            yield wait(0.5)
            for spread in (-24, 0, 24):
                Bolt.spawn(x=self.x + 12, y=self.y + 2, vy=spread)

    @command("up", key="ArrowUp", button="↑", release="stay")
    def up(self) -> None:
        self.vy = -70

    @command("down", key="ArrowDown", button="↓", release="stay")
    def down(self) -> None:
        self.vy = 70

    @command("stay")
    def stay(self) -> None:
        self.vy = 0

    @on_drag
    def follow(self, x: float, y: float) -> None:
        self.y, self.vy = y, 0

    @overlaps(Hazard)
    def crash(self, hazard: Hazard) -> None:
        if not self.shielded:
            hazard.destroy()
            Blast.spawn(x=self.x, y=self.y, scale=2)
            BOOM.play()
            game.lives -= 1
            start_script(self.recover())

    def recover(self) -> Script:
        if game.lives == 0:
            self.destroy()
            return
        self.shielded = True
        for flash in range(20):
            self.opacity = 1 if flash % 2 else 0.3
            yield wait(0.1)
        self.shielded = False


class Blast(Sprite):
    sheet = Sheet("blast.png", columns=5)
    clips = {"burst": Clip(range(5), fps=14, mode="once")}
    pool = 10

    @on_clip_end("burst")
    def vanish(self) -> None:
        self.destroy()


class Menu(Scene):
    ready_at = 0.0

    def start(self) -> None:
        for _ in range(12):
            Star.spawn()
        self.ready_at = game.time + 1 if game.lives == 0 else 0  # The player may still be tapping.

    @command("launch", "new game", key=["Enter", "Space"], tap=True)
    def launch(self) -> None:
        if game.time >= self.ready_at:
            game.score, game.lives = 0, LIVES
            game.go(Battle)


class Title(Menu):
    background = "title.png"
    hud = [
        Label("Dodge and shoot the aliens", at=(160, 132), anchor="center"),
        Label(HOW_TO_LAUNCH, at=(160, 147), anchor="center", color="#ffd45e"),
    ]


class GameOver(Menu):
    background = "space.png"
    hud = [
        Label("Game over", at=(160, 44), anchor="center", size=24, color="#ffd45e"),
        Label("Score {score}   Best {best}", at=(160, 70), anchor="center"),
        Label(HOW_TO_LAUNCH, at=(160, 88), anchor="center"),
    ]


class Battle(Scene):
    background = "space.png"
    music = Music("battle.mp3")
    hud = [Label("Wave {wave}   {score:05d}", at=(160, 3), anchor="top")]
    spares = Grid(LIVES, 1, 1, sheet=Sheet("life.png", columns=2), at=(5, 4))
    wave = 0

    def start(self) -> Script:
        for _ in range(12):
            Star.spawn()
        Ship.spawn(x=44, y=HEIGHT / 2)
        start_script(self.send_waves())
        for life in reversed(range(LIVES)):
            while game.lives > life:
                yield
            self.spares[life, 0] = 0
        yield wait(1.5)
        game.go(GameOver, fade=1)

    def send_waves(self) -> Script:
        while True:
            self.wave += 1
            ALARM.play()
            speed = min(28 + 8 * self.wave, 120)
            for lane in range(34, 140, 24):
                for column in range(6):
                    Jelly.spawn(x=WIDTH + 10 + 20 * column, y=lane, lane=lane, vx=-speed)
                for column in range(6, 8):
                    Moth.spawn(x=WIDTH + 10 + 20 * column, y=lane, lane=lane, vx=-speed)
                Saucer.spawn(x=WIDTH + 180, y=lane, lane=lane, vx=-speed)
            yield wait_until(lambda: not Alien.first())
            yield wait(1)


class JellyNebula(Game):
    name = "jelly nebula"
    size = (WIDTH, HEIGHT)
    score = 0
    lives = LIVES
    best = saved(0)

    def start(self) -> None:
        self.go(Title)


game = JellyNebula()
