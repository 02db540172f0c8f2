"""What can be a question's choices, how a player can name one, and a forgotten yield."""

import warnings

import pytest

from apl_sprites import Game, ask_server, command, start_script
from apl_sprites.compiler import compile_game
from apl_sprites.errors import BuildError, GameWarning
from apl_sprites.testing import play
from tests.alexa.test_conversation import answer, built

WAYS = ["west", "east", "north west", "home", "start", "a", "1", "20", "in the box", "on the box", "not sure"]


class Crossroads(Game):
    name = {"en-US": "cross roads", "ja-JP": "わかれみち"}
    way = "unasked"

    def start(self):
        self.way = yield self.ask("Well?", {"en-US": WAYS, "ja-JP": ["西", "東"]})

    @command("go fishing")
    def fish(self):
        self.way = "fished"

    @command("run east", "dash east")
    def run(self):
        self.way = "ran"

    @command("look around", "look west")
    def look(self):
        self.way = "looked"


@pytest.mark.parametrize(
    ("words", "way"),
    [
        *((words, "west") for words in ["go west", "let's go west", "to the west", "the west one", "no, west it is"]),
        ("we should head north west now", "north west"),
        ("put it on the box", "on the box"),
        ("really not sure", "not sure"),
        ("home", "home"),
        ("give me twenty of them", "20"),
        ("it's one", "1"),
        ("dash east", "east"),
        *((words, None) for words in ["not west", "don't go west", "west or east", "western", "eat a pie"]),
        *((words, None) for words in ["give me twenty two", "that other one"]),
        ("go fishing", "fished"),
        ("look around", "looked"),
        ("start over", "unasked"),
    ],
)
@pytest.mark.parametrize("heard_as", [None, "AskedChoice"])
def test_a_sentence_that_names_one_choice_gives_it(words, way, heard_as):
    p = play(built(Crossroads))
    answer(p, words, heard_as=heard_as)
    assert (p.game.way, p.ended) == (way, False)


@pytest.mark.parametrize(("words", "way"), [("じゃあ西へ進もう", "西"), ("西じゃない", None), ("西か東", None)])
def test_a_choice_is_found_in_a_language_with_no_spaces(words, way):
    p = play(built(Crossroads), locale="ja-JP")
    answer(p, words)
    assert p.game.way == way


def test_any_iterable_gives_choices_and_an_empty_one_asks_nothing():
    class Shop(Game):
        log = ""
        bag = []
        prices = {"lamp": 2}
        seen = {"cave"}

        def start(self):
            self.note((yield self.ask("Drop what?", self.bag)))
            self.bag.append("rope")
            self.prices["map"] = 3
            self.seen.add("hall")
            exits = {"north": "hall", "south": "cave"}
            self.note(exits.get((yield self.ask("1?", exits))))
            self.note((yield self.ask("2?", {"buy", "sell"})))
            self.note((yield self.ask("3?", range(1, 4))))
            self.note((yield self.ask("4?", self.prices)))
            self.note((yield self.ask("5?", self.seen)))
            self.note((yield self.ask("6?", range(len(self.prices)))))
            self.note((yield self.ask("7?", (f"old {item}" for item in self.bag))))
            self.note((yield self.ask("8?", exits.values())))

        def note(self, given):
            self.log += f"{given},"

    p = play(Shop())
    for words in ["south", "sell", "three", "map", "hall", "zero", "old rope", "cave"]:
        answer(p, words)
    assert p.game.log == "None,cave,sell,3,map,hall,0,old rope,cave,"
    assert p.speech[1:] == [f"{number}?" for number in range(1, 9)]


class Careful(Game):
    sure = False

    def confirm(self):
        return (yield self.ask("Sure?", bool))


def in_a_condition(self):
    if self.confirm():
        self.say("Deleted.")


def negated(self):
    sure = self.confirm()
    self.sure = not sure


def asked_in_a_condition(self):
    while not self.ask("Sure?", bool):
        yield


def shown(self):
    sure = self.confirm()
    self.say(f"You said {sure}.")


def named(self):
    way = self.ask("Which way?", ["north", "south"])
    self.say(way.upper())


def named_and_said(self):
    way = self.ask("Which way?", ["north", "south"])
    yield self.say(f"You go {way}.")


def stored(self):
    self.sure = ask_server("is_sure", default=False)


@pytest.mark.parametrize(
    ("method", "remedy"),
    [
        (in_a_condition, "yield from self.confirm"),
        (negated, "yield from self.confirm"),
        (asked_in_a_condition, "yield self.ask"),
    ],
)
def test_a_script_that_nothing_runs_gets_a_warning(method, remedy):
    class Forgetful(Careful):
        start = method

    with pytest.warns(GameWarning, match=f"Write {remedy}") as caught:
        compile_game(Forgetful())
    assert caught[0].lineno == method.__code__.co_firstlineno + 1


@pytest.mark.parametrize(
    ("method", "remedy"),
    [
        (shown, "yield from self.confirm"),
        (named, "yield self.ask"),
        (named_and_said, "yield self.ask"),
        (stored, "yield ask_server"),
    ],
)
def test_a_script_in_place_of_its_result_is_refused_at_the_call(method, remedy):
    class Forgetful(Careful):
        start = method

    with pytest.raises(BuildError, match=f"Write {remedy}") as caught:
        compile_game(Forgetful())
    assert caught.value.where.line == method.__code__.co_firstlineno + 1


def test_a_script_may_be_named_before_it_is_run():
    class Patient(Careful):
        def start(self):
            question, second = self.ask("Ready?", bool), self.confirm()
            start_script(self.confirm())
            last = self.ask("Really?", bool)
            self.sure = (yield question) and (yield from second) and (yield last)

    with warnings.catch_warnings(action="error"):
        p = play(Patient())
    for _ in range(4):
        answer(p, "yes")
    assert p.game.sure
