"""The phrases that the skill suggests are ones that work."""

import textwrap

import pytest

from apl_sprites.deploy.manifest import manifest
from apl_sprites.testing import Monkey, play
from apl_sprites.voice.lines import store_phrases
from tests.alexa import handmade

SCENES = """
class Play(Scene):
    @command("flap")
    def flap(self): pass

    @command("rest")
    def rest(self): game.go(Quiet)

class Title(Scene):
    @command("begin")
    def begin(self): game.go(Play)

class Intro(Scene):
    @command("hurry")
    def hurry(self): game.go(Title)

    @command("begin")
    def begin(self): game.go(Play)

class Relay(Scene):
    def start(self): game.go(Title)

class Quiet(Scene):
    pass

class Trial(Game):
    name = "small trial"
    seen = saved(False)

    def start(self):
"""
WAYS = """
Way = Enum("Way", "LEFT RIGHT UP DOWN")
Letter = Enum("Letter", list("abcdefghij"))

class Trial(Game):
    name = "small trial"
    went = ""

    @command("{way}")
    def slide(self, way: Way): self.went += way.name[0]
"""


@pytest.fixture
def launch(tmp_path):
    def run(source):
        (tmp_path / "game.py").write_text(f"from enum import Enum\nfrom apl_sprites import *\n{source}\ngame = Trial()")
        return play(tmp_path / "game.py")

    return run


@pytest.mark.parametrize(
    ("start", "tip"),
    [
        ("self.go(Title)", "begin"),
        ("self.go(Relay)", "begin"),
        ("self.go(Play)\nself.go(Intro)", "hurry"),
        ("self.go(Title)\nyield wait(9)\nself.go(Play)", "begin"),
        ("self.go(Title if self.seen else Intro)", "begin"),
        ("if self.seen:\n    self.go(Title)\n    return\nself.go(Intro)", "begin"),
        ("self.go(Play if self.seen else Title)", None),
        ("yield wait(9)\nself.go(Play)", None),
    ],
)
def test_the_welcome_suggests_a_phrase_of_the_first_scene(launch, start, tip):
    p = launch(SCENES + textwrap.indent(start, " " * 8))
    assert p.speech == ["Welcome to small trial." + (f" Try saying: Alexa, {tip}." if tip else "")]


def test_help_and_the_hint_follow_the_scene(launch):
    p = launch(SCENES + "        self.go(Title)")
    for phrase, offer in [("begin", "You can say: begin."), ("rest", "You can say: flap, rest.")]:
        assert p.say("help").startswith(offer)
        assert p.say("sing", strict=False).endswith(offer)
        p.say(phrase)
        p.step()
    assert p.say("sing", strict=False).endswith("Play with the screen or the remote.")
    assert "flap" in p.say("help")
    p.say("stop")
    assert p.say("help").startswith("You can say: begin.")


def test_the_store_shows_only_phrases_that_can_open_the_game(launch):
    skill = launch(SCENES + "        self.go(Title)").bundle.skill
    listing = manifest(skill)["manifest"]["publishingInformation"]["locales"]["en-US"]
    assert listing["examplePhrases"][1:] == ["Alexa, ask Small Trial to begin"]
    assert "flap" in listing["description"]


def test_the_stores_examples_begin_with_a_verb():
    game = handmade.skill(handmade.command(1, "left"), handmade.command(2, "up", "go up"))
    assert store_phrases(game, "en-US", "Snake", 3) == ["Alexa, open Snake", "Alexa, ask Snake to go up"]


@pytest.mark.parametrize(("hook", "tip"), [("start", "jump"), ("other", "begin")])
def test_the_welcome_passes_over_a_sprite_that_is_not_there_yet(launch, hook, tip):
    p = launch(f"""
class Hero(Sprite):
    @command("jump")
    def jump(self): pass

class Trial(Game):
    def {hook}(self): Hero.spawn()

    @command("begin")
    def begin(self): Hero.spawn()
""")
    assert p.speech[0].endswith(f"Alexa, {tip}.")


def test_help_offers_the_words_of_a_slot(launch):
    assert launch(WAYS).say("help").startswith("You can say: left, right, up, down.")


def test_a_slot_of_many_words_crowds_out_no_command(launch):
    more = """
    @command("guess {letter}")
    def guess(self, letter: Letter): pass

    @command("undo")
    def undo(self): pass
"""
    offer = "You can say: left, right, up, down, guess a, guess b, guess c, undo."
    assert launch(WAYS + more).say("help").startswith(offer)


def test_a_monkey_says_every_word_of_a_slot(launch):
    p = launch(WAYS)
    Monkey(p, interrupts=False).play(seconds=15)
    assert set(p.game.went) == set("LRUD")
