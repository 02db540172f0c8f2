"""A game that saves the awkward kinds of value, and has commands in some of its scenes."""

from enum import Enum

from apl_sprites import Game, Label, Scene, Sprite, ask_server, command, exposed, saved

AWKWARD = "${1+1} #{2} @k <b>&amp;'\"\\ 🐇"


class Gem(Enum):
    RUBY = 1
    JADE = 2
    OPAL = 3


class Counter(Sprite):
    @command("count")
    def count(self):
        game.counted += 1


class Hall(Scene):
    def start(self):
        Counter.spawn()

    @command("onward")
    def onward(self):
        game.go(Cellar)


class Cellar(Scene):
    def start(self):
        Counter.spawn()

    @command("onward")
    def onward(self):
        game.go(Attic)


class Attic(Scene):
    @command("count")
    def count(self):
        game.counted += 100


class Keepsakes(Game):
    name = "box of keepsakes"
    hud = [Label("{shown}", at=(4, 4))]
    shown = ""
    counted = exposed(0)
    lives = saved(3)
    motto = saved("none yet")
    gem = saved(Gem.RUBY)
    route = saved([1, 2])
    third = saved(0.0)
    huge = saved(0)
    rows = saved([[1], [2]])
    notes = saved([("first", 1)])
    gaps = saved([1, None])
    later = saved(None)
    names = saved([])
    place = saved((1, "here"))

    def start(self):
        self.shown = self.notes[-1][0]
        self.go(Hall)

    @command("forget")
    def forget(self):
        self.lives = self.motto = self.gem = self.route = self.place = None

    @command("remember")
    def remember(self):
        self.lives, self.motto, self.gem, self.route = 0, "", Gem.JADE, []
        self.third = 1 / (self.counted + 3)
        self.huge = 2**53 - 1 - self.counted
        self.rows = [[], [1, 2, 3], []]
        self.notes.append((AWKWARD, 2))
        self.gaps = [None, 2, None]
        self.later = ["@k", "true", "12"]
        self.names.append(AWKWARD)
        self.place = (2, "")

    @command("fetch")
    def fetch(self):
        self.notes = yield ask_server("notes", self.rows, self.lives, default=[("none", 0)])


game = Keepsakes()
