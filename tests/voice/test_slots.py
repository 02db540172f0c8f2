"""The types that a command's parameter may have."""

from enum import Enum
from typing import Literal

import pytest

from apl_sprites import Game, command
from apl_sprites.testing import play
from tests.game.helpers import refuses

Way = Literal["left", "right", "up_left"]


class Suit(Enum):
    HEARTS = 1
    CLUBS = 2
    SPADES = 3


class Words(Game):
    log = ""

    @command("go {way}", "go")
    def walk(self, way: Way):
        self.log += way + ";"

    @command("guess {letter}", key="g")
    def guess(self, letter: Literal["A"] | Literal["B", "o'clock"] = "?"):
        self.log += letter + ";"

    @command("look {way}", "look")
    def look(self, way: Way | None = None):
        self.log += (way or "around") + ";"

    @command("lead {suit}")
    def lead(self, suit: Literal[Suit.CLUBS, Suit.SPADES]):
        self.log += suit.name + ";"

    @command("wave")
    def wave(self, hand="both", speed: float = 0.5):
        self.log += f"{hand} {speed};"


def test_a_literal_gives_its_value():
    p = play(Words())
    said = ["go right", "go up left", "go", "guess b", "guess o'clock", "look left", "look", "lead spades", "wave"]
    for phrase in said:
        p.say(phrase)
    p.press("g")
    p.step()
    assert p.game.log == "right;up_left;B;o'clock;left;around;SPADES;both 0.5;?;"
    assert not p.hear("lead hearts").understood


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (str, ["every word", "Literal["]),
        (str | None, ["every word"]),
        (list[int], ["of this type"]),
        (Literal[1, 2], ["of this type", "int"]),
        (Literal["a", "A"], ["sound the same"]),
        (Literal["a", "&"], ["'&'"]),
    ],
)
def test_a_type_that_cannot_be_said_is_refused(kind, words):
    class Vague(Game):
        @command("guess {word}")
        def guess(self, word: kind):
            pass

    refuses(Vague, *words)
