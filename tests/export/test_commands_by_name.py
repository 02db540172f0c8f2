"""Commands by name and events, in a game's own document."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

import pytest

from apl_sprites import Game, Label, Scene, Sprite, command, exposed, wait
from apl_sprites.compiler import compile_game
from apl_sprites.errors import GameError
from apl_sprites.testing import play
from tests.game.helpers import game, refuses

AWKWARD = """@k ${1+1} #{2} <b>&amp; 'a' "b" {x}"""


class Mood(Enum):
    CALM = 1
    CROSS = 2


class Bird(Sprite):
    pool = 2
    cheers = 0

    @command()
    def cheer(self):
        self.cheers += 1


class Night(Scene):
    @command()
    def cheer(self, times=1):
        game.cheers += 10 * times


class Aviary(Game):
    hud = [Label("{words}", at=(0, 0))]
    cheers, x, words, mood, hat, fast = 0, 0.0, "", Mood.CALM, "none", False

    def start(self):
        Bird.spawn()

    @command("hooray", key="Space")
    def cheer(self):
        self.cheers += 1

    @command()
    def walk_to(self, x: float, fast: bool = False):
        self.x, self.fast = x, fast

    @command()
    def show(self, words: str):
        self.words = words.upper() if self.fast else words
        self.send_event("shown", words, self.mood, [(1, words)], None)
        self.send_event("then")

    @command("be {mood}")
    def feel(self, mood: Mood):
        self.mood = mood

    @command()
    def wear(self, hat: Literal["cap", "top hat"]):
        self.hat = hat

    @command(key="a", values={"by": -1})
    @command(key="d", values={"by": 1})
    def nudge(self, by):
        self.x += by

    @command()
    def dusk(self):
        self.go(Night)


@pytest.fixture(scope="module")
def bundle():
    return compile_game(Aviary())


@pytest.fixture
def p(bundle):
    with play(bundle) as playing:
        yield playing


def test_a_name_gives_every_command_that_has_it_once_each_time(p):
    p.send("cheer")
    p.send("cheer")
    p.step()
    assert (p.game.cheers, p.one(Bird).cheers) == (2, 2)
    p.send("dusk")
    p.step()
    p.send("cheer", times=3)
    p.step()
    assert p.game.cheers == 32


def test_each_kind_of_argument_arrives(p):
    p.send("walk_to", x=0.1 + 0.2, fast=True)
    p.send("feel", mood=Mood.CROSS)
    p.send("wear", hat="top hat")
    p.send("show", words="né")
    p.step()
    assert (p.game.x, p.game.fast, p.game.mood, p.game.hat, p.game.words) == (
        0.1 + 0.2,
        True,
        Mood.CROSS,
        "top hat",
        "NÉ",
    )
    p.send("feel", mood="calm")
    p.step()
    assert p.game.mood == Mood.CALM


def test_text_stays_text_on_the_way_in_and_out(p):
    p.send("show", words=AWKWARD)
    p.step()
    assert p.labels == [AWKWARD]
    assert p.events == [("shown", AWKWARD, "CALM", [[1, AWKWARD]], None), ("then",)]


def test_the_same_event_goes_out_each_time_even_after_a_stall(p):
    for _ in range(2):
        p.send("show", words="a")
        p.stall(0.2)
    assert [event[0] for event in p.events] == ["shown", "then"] * 2


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("chear", {}, r'no command by the name "chear". It has cheer\(\), .*walk_to\(x: float, fast\?: bool\)'),
        ("nudge", {}, "no command by the name"),
        ("walk_to", {}, 'cannot take this "x": expected a number'),
        ("walk_to", {"x": 1e300}, "15 digits"),
        ("walk_to", {"x": 1, "y": 2}, 'takes no "y"'),
        ("feel", {"mood": "glad"}, "expected one of CALM, CROSS"),
    ],
)
def test_the_kit_says_why_a_command_would_change_nothing(p, name, arguments, message):
    with pytest.raises(GameError, match=message):
        p.send(name, **arguments)


def test_what_json_cannot_carry_is_refused():
    class Lists(Game):
        @command()
        def take(self, items: list[int]): ...

    class Sprites(Game):
        def start(self):
            self.send_event("made", Bird.spawn())

    class Ours(Game):
        def start(self):
            self.send_event("apl-sprites")

    refuses(Lists, "cannot be given items", "float, bool, str")
    refuses(Sprites, "an event cannot carry")
    refuses(Ours, "an event of our own")


@dataclass
class Poke:
    count: int
    mood: str


USUAL, FIRST = {"count": 1, "mood": "calm"}, Poke(1, "calm")


@pytest.mark.parametrize(
    "make",
    [
        lambda n: {"count": n, "mood": "calm"},
        lambda n: [{"count": n, "mood": "calm"}],
        lambda n: {"count": n},
        lambda n: Poke(n, "calm"),
        lambda n: USUAL,
        lambda n: FIRST,
    ],
)
def test_a_dict_or_an_object_in_an_event_is_refused_with_what_to_do(make):
    class Poked(Game):
        count = 0

        def update(self):
            self.count += 1
            self.send_event("poked", make(self.count))

    refuses(Poked, "an event cannot carry", "values one by one")


class Bubbles(Game):
    words, number, starts = "", 0, 0

    @command()
    def bubble(self, text: str):
        self.words = text
        yield wait(2)
        self.words = ""

    @command("show {number}")
    def show(self, number: int):
        self.number = number
        yield wait(2)

    @command(key="h")
    @command()
    def hop(self):
        self.starts += 1
        yield wait(2)


def test_a_name_starts_a_running_script_again_but_a_player_does_not():
    p = play(Bubbles())
    for text, number in (("Sunny", 1), ("Rain", 2)):
        p.send("bubble", text=text)
        p.send("show", number=number)
        p.send("hop")
        p.wait(1.5)
        assert (p.game.words, p.game.number, p.game.starts) == (text, number, number)
    p.say("show 3")
    p.press("h")
    p.step()
    assert (p.game.number, p.game.starts) == (2, 2)
    p.wait(1)
    assert p.game.words == ""


class Weather(Game):
    degrees, mood, words, hours = exposed(0), exposed(Mood.CALM), exposed(""), exposed([(0, "")])
    hud = [Label("{degrees} {words}")]

    @command()
    def warm(self):
        self.degrees += 1

    @command()
    def again(self):
        self.restart()


def test_the_kit_sets_parameters_as_a_host_does():
    p = play(Weather())
    p.set(degrees=-21, mood="cross", words=AWKWARD, hours=[(9, AWKWARD)])
    p.step()
    assert (p.labels, p.game.mood, p.game.hours) == ([f"-21 {AWKWARD}"], Mood.CROSS, [(9, AWKWARD)])
    p.send("warm")
    p.set(degrees=-21)
    p.step()
    assert p.game.degrees == -20
    p.send("again")
    p.step(2)
    assert (p.game.degrees, p.game.mood) == (-21, Mood.CROSS)
    with pytest.raises(GameError, match=r'no parameter "degree"\. It has degrees, mood'):
        p.set(degree=1)
    with pytest.raises(GameError, match='"degrees" cannot take this value: expected a number'):
        p.set(degrees="hot")
