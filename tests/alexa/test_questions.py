"""An answer may name whatever the game has."""

from enum import Enum

import pytest

from apl_sprites import Game, Grid, Question, Sprite, command, saved
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play


class Rank(Enum):
    LOW = 1
    HIGH = 2


class Quiz(Game):
    score = 1
    goal = 9
    best = saved(4)
    marks = [3]
    board = Grid(2, 1, fill=5)
    a = Question("field", answer="{{{score}}} of {goal}, {marks[0]}, {bonus}, {board[0][1]}")
    b = Question("property", answer="{left} {rank} {doubled[0]}")
    c = Question("built in", answer="{time:.1f} in {name}")
    d = Question("record", answer="{best}")

    def start(self):
        self.bonus = 7

    @property
    def left(self):
        return self.goal - self.score

    @property
    def rank(self):
        return Rank.HIGH if sum(mark for mark in self.marks) > 3 else Rank.LOW

    @property
    def doubled(self):
        return [2 * mark for mark in self.marks]

    @command("score")
    def gain(self):
        self.score += 1
        self.marks[0] += 1


@pytest.fixture(scope="module")
def quiz():
    return compile_game(Quiz())


def test_answers_are_right_from_the_launch_on(quiz):
    p = play(quiz)
    first = ["{1} of 9, 3, 7, 5", "8 LOW 6"]
    assert [p.say("field"), p.say("property")] == first
    p.say("start over")
    p.step()
    assert [p.say("field"), p.say("property")] == first
    p.say("score")
    p.wait(0.5)
    assert [p.say("field"), p.say("property")] == ["{2} of 9, 4, 7, 5", "7 HIGH 8"]
    assert p.say("built in") == "0.5 in my game"
    p.say("start over")
    p.step()
    assert [p.say("field"), p.say("property")] == first


def test_only_saved_fields_are_known_off_the_screen(quiz):
    p = play(quiz)
    assert list(quiz.skill["saved"]) == ["best"]
    for question, answer in [("property", "I can't tell that yet."), ("record", "4")]:
        p.say("stop")
        assert p.say(question) == answer


GOAL = 10


class Hero(Sprite):
    lives = 3


class Match(Game):
    score, bag = 1, [4, 5]
    stats = saved({"won": 2})
    a = Question(
        "sums", answer="{GOAL - score:02} to go, {score} point{'s' if score != 1 else ''}, {len(bag)} {bag[-1]}"
    )
    b = Question("wins", answer="{stats['won']}")
    c = Question("lives", answer="{hero.lives}")

    def start(self):
        self.hero = Hero.spawn()

    @command("score")
    def gain(self):
        self.score += 1
        self.hero.lives -= 1


def test_an_answer_holds_expressions_as_a_label_does():
    p = play(Match())
    assert [p.say("sums"), p.say("wins"), p.say("lives")] == ["09 to go, 1 point, 2 5", "2", "3"]
    p.say("score")
    p.step()
    assert [p.say("sums"), p.say("lives")] == ["08 to go, 2 points, 2 5", "2"]
    p.say("stop")
    assert p.say("wins") == "2"
