"""Breakout: drag the crab, and serve its five pearls one at a time or all at once."""

import math

from apl_sprites import Box, Clip, Game, Grid, Label, Physics, Sheet, Sound, Sprite, command, on_drag, overlaps

SPEED, TOP, BRICK_WIDTH, BRICK_HEIGHT = 110, 20, 20, 7
BOUNCE, CRACK = Sound("bounce.mp3"), Sound("crack.mp3")


class Crab(Sprite):
    sheet = Sheet("crab.png", columns=2)
    clips = {"scuttle": Clip([0, 1], fps=4)}
    hitbox = Box(48, 24)
    physics = Physics(edges="stop")

    @on_drag
    def follow(self, x, y):
        self.x, self.vx = x, 0

    @command("left", key="ArrowLeft", release="stay")
    def left(self):
        self.vx = -180

    @command("right", key="ArrowRight", release="stay")
    def right(self):
        self.vx = 180

    @command("stay")
    def stay(self):
        self.vx = 0

    @command("serve", key="Space", button="●")
    def serve(self):
        if game.won or game.lost:
            game.restart()
        elif game.pearls:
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
        if self.y > 150 or game.won:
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
    hud = [
        Label("Bricks {score}   Pearls {pearls}", at=(6, 4)),
        Label("You cleared the reef!", at=(160, 96), anchor="center", when="won", size=18),
        Label("Out of pearls", at=(160, 96), anchor="center", when="lost", size=18),
    ]
    score, pearls, won, lost = 0, 5, False, False

    def start(self):
        Crab.spawn(x=160, y=144)
        for row in range(8):
            for column in range(16):
                self.bricks[column, row] = row + 1

    def update(self):
        self.won = self.score == 16 * 8
        self.lost = not (self.won or self.pearls or Pearl.first())

    def smash(self, x, y):
        column, row = int(x // BRICK_WIDTH), int((y - TOP) // BRICK_HEIGHT)
        if brick := self.bricks.get(column, row):
            self.bricks[column, row] = 0
            self.score += 1
            CRACK.play()
        return brick


game = Reef()
