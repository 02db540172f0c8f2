"""A game with one of everything that the test kit can read or do."""

from enum import Enum

from apl_sprites import (
    Game,
    Grid,
    Label,
    Music,
    Scene,
    Sheet,
    Sound,
    Sprite,
    ask_server,
    command,
    held,
    saved,
)

HOP = Sound("../../skill/hop.mp3")
TUNE = Music("../../skill/munch.mp3")


class Mood(Enum):
    CALM = 1
    CROSS = 2


class Apple(Sprite):
    sheet = Sheet("../../templates/starter/apple.png")
    pool = 3


class Windfall(Apple):
    pool = 2


class Cellar(Scene):
    hud = [Label("Down here", at=(4, 20))]
    depth = 3

    def update(self):
        self.depth += 1


class Sampler(Game):
    name = {"en-US": "kit sampler", "ja-JP": "みほん"}
    size = (200, 100)
    background = "#204060"
    hud = [Label("Count {count} <&>", at=(4, 4))]
    count = 0
    pushed = 0
    doubled = 0
    best = saved(0)
    mood = Mood.CALM
    board = Grid(3, 2)
    trail = [(0, "start")]
    favourite: Apple | None = None
    finger = (0.0, 0.0, False)

    def start(self):
        self.favourite = Apple.spawn(x=50, y=50)
        Apple.spawn(x=100, y=50)
        Windfall.spawn(x=150, y=50)

    def update(self):
        self.finger = (self.pointer_x, self.pointer_y, self.pointer_down)
        if held(self.add):
            self.pushed += 1

    @command({"en-US": "add one", "ja-JP": "たして"}, key="a", button="+")
    def add(self):
        self.count += 1
        self.best = max(self.best, self.count)
        self.mood = Mood.CROSS
        self.board[2, 1] = self.count
        self.trail.append((self.count, "{added}"))
        HOP.play()

    @command(key="e")
    def eat(self):
        Apple.first().destroy()

    @command(key="c")
    def descend(self):
        self.go(Cellar)

    @command(key="m")
    def sing(self):
        TUNE.play()
        self.say("La la")

    @command(key="d")
    def double(self):
        self.doubled = yield ask_server("double", self.count, default=0)

    @command(key="f")
    def fail(self):
        self.count = self.trail[self.count + 5][0]


game = Sampler()
