"""A game that uses all that the skill offers."""

from enum import Enum

from apl_sprites import Game, Grid, Label, List, Question, ask_server, command, exposed, saved


class Level(Enum):
    EASY = 1
    HARD = 2


class Quiz(Game):
    name = "number quiz"
    hud = [Label("{title}", at=(4, 4))]
    ticks = 0
    chatty = False
    score = exposed(0)
    best = saved(0)
    level = saved(Level.EASY)
    title = saved("nobody")
    history = saved(List([0], capacity=4))
    board = saved(Grid(2, 2))
    won = saved(False)
    how_many = Question("what's my score", answer="{score} of {best} on {level}, {title}")

    def update(self):
        self.ticks += 1
        if self.chatty:
            self.best += 1
            self.say("More!")

    @command("add {points}", key="Space")
    def add(self, points: int = 1):
        self.score += points
        self.best = max(self.best, self.score)

    @command("make it {level}")
    def choose(self, level: Level):
        self.level = level

    @command("finish")
    def finish(self):
        self.won = True
        self.history.append(self.score)
        self.board[1, 0] = self.score
        self.title = yield ask_server("title_for", self.score, self.level, default="unknown")
        self.say(f"You are {self.title}")

    @command("chatter")
    def chatter(self):
        self.chatty = True


game = Quiz()
