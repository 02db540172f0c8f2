"""A conversation beside server.py."""

import math

import pytest

from apl_sprites.testing import Alexa, play
from tests.alexa.test_conversation import ORDERS, answer

GAME = """
import math
from apl_sprites import *

NAME = Slot("AMAZON.FirstName")

class Host(Sprite):
    mouth = ""

    def start(self):
        game.player = yield game.ask("Who is there?", NAME)

    def update(self):
        self.mouth = "talk" if game.speaking else "listen" if game.listening else "idle"

class Bank(Game):
    name = "server bank"
    score = 0
    player = None
    echo = ""

    def start(self):
        self.host = Host()

    @command("quiz me")
    def quiz(self):
        self.host.destroy()
        for number in (7, 999):
            card = yield ask_server("card", number=number, default=("", [""], 0))
            question, choices, right = card
            self.score += (yield self.ask(question, choices)) == choices[right]

    @command("tell a story")
    def story(self):
        self.host.destroy()
        self.say("Once upon a time. " * 12)
        yield wait(1)
        self.echo = yield ask_server("echo", math.inf, [2e19, 0.1 + self.score], text="'{", default="lost")

game = Bank()
"""
SERVER = """
from ask_sdk_core.utils import is_intent_name

INTENTS = {"JokeIntent": ["tell a joke"]}

def card(number):
    return f"What follows {number}?", [f"item {number + step}" for step in range(4)], 1

def echo(*values, text):
    return repr((*values, text))

def add_handlers(skill):
    @skill.request_handler(is_intent_name("JokeIntent"))
    def joke(handler_input):
        return handler_input.response_builder.speak("A sprite walks into a wall.").response
"""


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    (folder / "game.py").write_text(GAME)
    (folder / "server.py").write_text(SERVER)
    return play(folder / "game.py").bundle


def test_a_sprite_asks_and_moves_its_mouth(bundle):
    p = play(bundle)
    p.step(2)
    assert p.one("Host").mouth == "talk"
    p.until(lambda: p.one("Host").mouth == "listen")
    p.say("pause", heard_as="AMAZON.FirstName")
    p.step()
    assert p.game.paused
    p.say("resume")
    answer(p, "call me Ada")
    p.step()
    assert (p.game.player, p.one("Host").mouth) == ("Ada", "idle")


def test_questions_come_from_the_server_once_the_sprite_that_asked_is_gone(bundle):
    p = play(bundle)
    answer(p, "quiz me")
    answer(p, "item 8")
    answer(p, "item 1000")
    assert (p.game.score, p.speech[1:]) == (2, ["Who is there?", "What follows 7?", "What follows 999?"])


@pytest.mark.parametrize("alexa", ORDERS, ids=lambda alexa: alexa.sign)
def test_a_call_waits_behind_speech_and_its_arguments_arrive_exactly(bundle, alexa):
    p = play(bundle, alexa=alexa)
    answer(p, "tell a story")
    assert p.until(lambda: p.game.echo) == repr((math.inf, [2e19, 0.1], "'{"))
    assert p.cut_off == []


@pytest.mark.parametrize("heard_as", [None, "AskedChoice"])
def test_the_question_comes_back_after_a_handler_of_the_users(bundle, heard_as):
    p = play(bundle, alexa=Alexa("early"))
    answer(p, "tell a joke", heard_as=heard_as)
    answer(p, "Ada")
    assert p.speech[1:] == ["Who is there?", "A sprite walks into a wall.", "Who is there?"]
    assert (p.game.player, p.cut_off) == ("Ada", [])
