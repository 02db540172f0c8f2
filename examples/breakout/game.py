"""Breakout: drag or steer the crab, and serve its five pearls one at a time or all at once."""

import math

from apl_sprites import (
    Clip,
    Game,
    Grid,
    Label,
    Physics,
    Sheet,
    Sound,
    Sprite,
    command,
    on_drag,
    overlaps,
    saved,
    start_script,
)

SPEED, TOP, BRICK_WIDTH, BRICK_HEIGHT = 110, 20, 20, 7
BOUNCE, CRACK = Sound("bounce.mp3"), Sound("crack.mp3")


class Crab(Sprite):
    sheet = Sheet("crab.png", columns=2)
    clips = {"scuttle": Clip([0, 1], fps=4)}
    physics = Physics(edges="stop")

    @on_drag
    def follow(self, x, y):
        self.x, self.vx = x, 0

    @command("left", key="ArrowLeft", release="stay", values={"way": -1})
    @command("right", key="ArrowRight", release="stay", values={"way": 1})
    def scuttle(self, way):
        self.vx = 180 * way

    @command("stay")
    def stay(self):
        self.vx = 0

    @command("serve", key="Space", button="Serve")
    def serve(self):
        if game.pearls:
            game.pearls -= 1
            Pearl.spawn(x=self.x, y=self.y - 16, vx=0.6 * SPEED, vy=-0.8 * SPEED)


class Pearl(Sprite):
    sheet = Sheet("pearl.png")
    physics = Physics(edges="bounce")
    pool = 5

    def update(self):
        if game.smash(self.x, self.y + self.vy / game.fps):
            self.vy = -self.vy
        elif game.smash(self.x + self.vx / game.fps, self.y):
            self.vx = -self.vx
        if self.y > 150:
            self.destroy()

    @overlaps(Crab)
    def rebound(self, crab):
        if self.vy > 0:
            slant = (self.x - crab.x) / 26
            self.vx, self.vy = SPEED * math.sin(slant), -SPEED * math.cos(slant)
            BOUNCE.play()


class Reef(Game):
    name = "pearl reef"
    fps = 30
    background = "reef.png"
    bricks = Grid(16, 8, 0, sheet=Sheet("bricks.png", columns=9), at=(0, TOP))
    hud = [Label("Bricks {score}   Best {best}   Pearls {pearls}", at=(6, 4))]
    score, pearls, over = 0, 5, False
    best = saved(0)

    def start(self):
        Crab.spawn(x=160, y=144)
        for row in range(8):
            for column in range(16):
                self.bricks[column, row] = row + 1
        steering = "Steer with the arrows, and serve with Select." if self.on_tv else "Drag the crab, and press Serve."
        self.notice(f"Break every brick.\n{steering}")

    def update(self):
        if not self.over and (self.score == 16 * 8 or not (self.pearls or Pearl.first())):
            start_script(self.finish())

    def finish(self):
        self.over = True
        verdict = "You cleared the reef!" if self.score == 16 * 8 else "Out of pearls."
        yield self.notice(f"{verdict}\nBricks {self.score}", final=True)
        self.restart()

    def smash(self, x, y):
        column, row = int(x // BRICK_WIDTH), int((y - TOP) // BRICK_HEIGHT)
        if brick := self.bricks.get(column, row):
            self.bricks[column, row] = 0
            self.score += 1
            self.best = max(self.best, self.score)
            CRACK.play()
        return brick


game = Reef()
