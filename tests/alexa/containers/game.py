"""A game that shares dicts, sets and objects with its skill."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from apl_sprites import Game, Question, ask_server, command, saved


class Spot(NamedTuple):
    x: int
    y: int = 0


@dataclass
class Hero:
    coins: int = 0
    lives: int = 3
    steps: list[int] = field(default_factory=list)


class Hoard(Game):
    name = "dragon hoard"
    total = 0
    bag = saved({"rope": 1})
    marks = saved({(0, 0): "start"})
    seen = saved({Spot(0)})
    tally = saved(defaultdict(int))
    words = saved(Counter())
    hero = saved(Hero())
    how_many = Question("how many", answer="{hero.coins} coins and {bag['rope']} rope")

    @command("gather")
    def gather(self):
        self.bag["@gem"] = self.bag.get("@gem", 0) + 2
        self.marks[1, 2] = "${x}"
        self.seen.add(Spot(1, 2))
        self.tally[7] += 1
        self.words["a"] += 1
        self.hero.coins += 5
        self.hero.steps.extend(range(300))
        self.total = self.bag["@gem"] + len(self.marks) + len(self.seen) + self.tally[7] + len(self.hero.steps)

    @command("trade")
    def trade(self):
        self.bag = yield ask_server("trade", self.bag, self.hero, self.seen, default={"rope": 0})


game = Hoard()
