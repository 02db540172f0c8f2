"""A board game for two to four, hosted by an owl. A right answer moves your pawn, and the first one home wins."""

import csv
import random
from datetime import date
from pathlib import Path
from typing import NamedTuple

from apl_sprites import Clip, Game, Label, Panel, Sheet, Slot, Sprite, Voice, ask_server, saved, ssml, wait

HOME = 6
LANES = [65, 81, 97, 113]
ANIMALS = [("Fox", "キツネ"), ("Frog", "カエル"), ("Rabbit", "ウサギ"), ("Bear", "クマ")]
COUNTING = [("One!", "いち！"), ("One, two!", "いち、に！"), ("One, two, three!", "いち、に、さん！")]
INK = "#2b2140"
NAME = Slot("AMAZON.FirstName")


class Card(NamedTuple):
    question: str
    choices: list[str]  # The first is right.


def cards(locale):
    with Path(__file__).with_name("cards.csv").open(encoding="utf-8-sig") as file:
        return [Card(row[1], row[2:]) for row in csv.reader(file) if row[:1] == [locale]]


DECK = list(zip(cards("en-US"), cards("ja-JP"), strict=True))


def local(english, japanese):
    return japanese if game.locale == "ja-JP" else english


class Owl(Sprite):
    sheet = Sheet("owl.png", columns=6)
    clips = {"idle": Clip([0, 1], durations=[2.5, 0.15]), "talk": Clip([2, 3, 2, 4], fps=8), "listen": Clip([5])}

    def pose(self):
        return "talk" if game.speaking else "listen" if game.listening else "idle"


class Pawn(Sprite):
    sheet = Sheet("pawns.png", columns=4)
    pool = 4
    square = 0

    def hop(self, steps):
        """A hop for each number that the owl counts."""
        yield wait(0.5)
        for _ in range(steps):
            self.square += 1
            yield self.glide(self.x + 13.5, self.y - 7, 0.2)
            yield self.glide(self.x + 13.5, self.y + 7, 0.2)


class Quiz(Game):
    name = {"en-US": "owl quiz", "ja-JP": "ふくろうクイズ"}
    voice = Voice(
        welcome={"en-US": "Welcome to Owl Quiz.", "ja-JP": "ふくろうクイズへようこそ。"},
        help={"en-US": "Say or tap one of the choices.", "ja-JP": "答えを言うか、タップしてください。"},
    )
    fps = 15
    background = "board.png"
    hud = [
        Panel(at=(66, 4), size=(250, 46), color="#fff6e6", radius=5),
        Label("{bubble}", at=(73, 8), size=11, color=INK),
        Label({"en-US": "Day\n{streak}", "ja-JP": "{streak}\n日目"}, at=(40, 20), anchor="center", size=8, color=INK),
        *(Label(f"{{names[{lane}]:.9}}", at=(71, y), anchor="left", size=9) for lane, y in enumerate(LANES)),
    ]
    bubble = ""
    names = [""] * 4
    streak = saved(0)
    last_played = saved(date.min)

    def start(self):
        Owl.spawn(x=34, y=80)
        self.count_the_day()
        yield self.gather()
        winner = yield self.race()
        yield self.crown(winner)
        again = local("Play again?", "もう一度遊びますか？")
        self.bubble += f"\n{again}"
        if (yield self.ask(again, bool)):
            self.restart()
        else:
            self.end(local("Come back tomorrow!", "また明日！"))

    def count_the_day(self):
        days = (date.today() - self.last_played).days
        if days > 0:
            self.streak = self.streak + 1 if days == 1 else 1
            self.last_played = date.today()
            if self.streak > 1:
                self.say(local(f"That's {self.streak} days in a row!", f"{self.streak}日連続です！"))

    def put(self, question, expect):
        """Ask, with the question in the owl's bubble."""
        self.bubble = question
        return (yield self.ask(question, expect))

    def gather(self):
        count = yield self.put(
            local("Two, three or four players?", "人数は？二、三、四から選んでください。"), [2, 3, 4]
        )
        by_name = yield self.put(local("Will you tell me your names?", "名前を教えてくれますか？"), bool)
        for lane in range(count or 2):
            Pawn.spawn(x=134, y=LANES[lane], frame=lane)
            self.names[lane] = animal = local(*ANIMALS[lane])
            if by_name:
                name = yield self.put(local(f"Who is the {animal}?", f"{animal}は誰ですか？"), NAME)
                self.names[lane] = name or animal

    def race(self):
        order, turn = random.sample(range(len(DECK)), len(DECK)), 0
        while True:
            for pawn in Pawn.all():
                yield self.take_turn(pawn, local(*DECK[order[turn % len(DECK)]]))
                if pawn.square == HOME:
                    return self.names[pawn.frame]
                turn += 1

    def take_turn(self, pawn, card):
        name, right = self.names[pawn.frame], card.choices[0]
        a, b, c = choices = random.sample(card.choices, 3)
        self.bubble = f"{name}\n{card.question}"
        prompt = local(f"{name}: {card.question} Is it {a}, {b}, or {c}?", f"{name}、{card.question}{a}、{b}、{c}")
        if (yield self.ask(prompt, choices)) != right:
            self.bubble = local(f"The answer was {right}.", f"正解は{right}でした。")
            yield self.say(self.bubble)
            return
        steps = min(random.randint(1, 3), HOME - pawn.square)
        self.bubble = local("Right!", "正解！")
        counting = self.say(ssml(t"<emphasis>{self.bubble}</emphasis> {local(*COUNTING[steps - 1])}"))
        yield pawn.hop(steps)
        yield counting

    def crown(self, winner):
        cheer = local(f"{winner} wins!", f"{winner}さんの勝ち！")
        top = yield ask_server("record_win", winner, default=[("", 0)])
        self.bubble = cheer + "\n" + "   ".join(f"{name} ×{wins}" for name, wins in top if name)
        self.say(cheer)


game = Quiz()
