"""A game with one of everything that the preview shows or does. The tests copy art and sound beside it."""

import time
from typing import Literal

from apl_sprites import Bar, Game, Grid, Label, Music, Sheet, Sound, Sprite, ask_server, command, saved

HOP = Sound("hop.mp3")
TUNE = Music("tune.mp3")


class Apple(Sprite):
    sheet = Sheet("art/apple.png")

    @command({"en-US": "go left", "ja-JP": "左へ"}, key="ArrowLeft", button="←")
    def roll(self):
        self.x -= 5
        HOP.play()


class Lab(Game):
    name = {"en-US": "apple lab", "ja-JP": "りんご"}
    size = (200, 100)
    background = "#204060"
    hud = [Label("Count {count}", at=(4, 4)), Bar("count", 2, at=(20, 20), size=(40, 10), color="#00ff00")]
    count = 0
    ticks = 0
    answer = 0
    fruit = ""
    launched = 0.0
    best = saved(0)
    board = Grid(40, 12)

    def start(self):
        self.launched = time.time()
        Apple.spawn(x=100, y=50)

    def update(self):
        self.ticks += 1

    @command({"en-US": "add one", "ja-JP": "たして"}, key="a", swipe="up")
    def add(self):
        self.count += 1
        self.best = max(self.best, self.count)
        self.board[39, 11] = 10 * self.count

    @command()
    def echo(self, number: int, side: Literal["left", "right"], text: str = "none", loud: bool = False):
        self.send_event("echo", number, side, text, loud)

    @command(key="q")
    def quiz(self):
        self.fruit = (yield self.ask("Which fruit?", ["fig", "lime", "pear", "plum", "quince"])) or "none"

    @command(key="m")
    def sing(self):
        TUNE.play()

    @command(key="f")
    def fail(self):
        self.count = 77
        self.board[self.count, 0] = 1

    @command(key="s")
    def call_slow(self):
        self.answer = yield ask_server("slow", default=-1)

    @command(key="l")
    def call_endless(self):
        self.answer = yield ask_server("endless", default=-1)

    @command(key="x")
    def call_exit(self):
        self.answer = yield ask_server("leave", default=-1)


game = Lab()
