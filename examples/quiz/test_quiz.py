from datetime import date, datetime
from pathlib import Path

import pytest

from apl_sprites.testing import Alexa, Monkey, play

RIGHT = {row.split(",")[2] for row in Path(__file__).with_name("cards.csv").read_text("utf-8").splitlines()}


def follow(p, transcript):
    """Say each line that starts with >, once Alexa is listening. The others are what she must have said."""
    lines = [line.strip() for line in transcript.strip().splitlines()]
    heard = []
    for words in [*(line[2:] for line in lines if line[0] == ">"), None]:
        p.until(lambda: p.listening or p.ended)
        heard += p.speech[sum(line[0] != ">" for line in heard) :]
        if words:
            heard.append(f"> {words}")
            p.say(words)
    assert heard == lines
    assert p.cut_off == []


def test_a_whole_game():
    p = play("game.py", store={"wins player": {"Ann": 4, "Bo": 1}})
    follow(
        p,
        """
        Welcome to Owl Quiz.
        Two, three or four players?
        > two
        Will you tell me your names?
        > yes
        Who is the Fox?
        > Ann
        Who is the Frog?
        > Bo
        Ann: What do blue and yellow paint make? Is it purple, green, or orange?
        > purple
        The answer was green.
        Bo: Which of these is a mammal? Is it a dolphin, a shark, or an octopus?
        > a dolphin
        Right! One, two, three!
        Ann: Which country has the pyramids of Giza? Is it India, Egypt, or Peru?
        > Paris
        The answer was Egypt.
        Bo: What does a tadpole grow into? Is it a snail, a crab, or a frog?
        > frog
        Right! One!
        Ann: Which is the tallest animal? Is it the giraffe, the camel, or the elephant?
        > the camel
        The answer was the giraffe.
        Bo: Which tree grows from an acorn? Is it a pine, a maple, or an oak?
        > an oak
        Right! One, two!
        Bo wins! Play again?
        > no
        Come back tomorrow!
        """,
    )
    assert "Bo wins!\nAnn ×4   Bo ×2\nPlay again?" in p.labels


def test_it_speaks_japanese():
    follow(
        play("game.py", locale="ja-JP"),
        """
        ふくろうクイズへようこそ。
        人数は？二、三、四から選んでください。
        > 三
        名前を教えてくれますか？
        > いいえ
        キツネ、青と黄色の絵の具をまぜると？紫、緑、オレンジ
        > 緑
        正解！ いち！
        カエル、ほ乳類はどれ？イルカ、タコ、サメ
        """,
    )


def by_touch(p, choice):
    p.press_button(choice)


def by_remote(p, choice):
    for _ in range(p.buttons.index(choice)):
        p.press("ArrowRight")
    p.press("Select")


@pytest.mark.parametrize(("choose", "sign"), [(by_touch, "early"), (by_remote, "on time")])
def test_it_can_be_won_without_a_word(choose, sign):
    p = play("game.py", alexa=Alexa(sign))
    while p.until(lambda: p.listening or p.ended) and not p.ended:
        choose(p, next(each for each in p.buttons if each in {*RIGHT, "4", "No"}))
        p.until(lambda: not p.listening)
    assert len(p.all("Pawn")) == 4
    [(winner, wins)] = p.store.top("wins player")
    assert (f"{winner} wins! Play again?", wins) == (p.speech[-2], 1)


def test_the_owl_and_the_pawn_keep_time_with_alexa():
    p = play("game.py")
    for words in ("two", "no", "green"):
        p.until(lambda: p.listening)
        p.step()
        assert p.one("Owl").clip == "listen"
        p.say(words)
    p.until(lambda: p.first("Pawn").x > 134)
    assert (p.speech[-1], p.speaking, p.one("Owl").clip) == ("Right! One!", True, "talk")


@pytest.mark.parametrize(("day", "streak"), [(1, 4), (2, 5), (3, 1)])
def test_the_streak_counts_days_in_a_row(day, streak):
    p = play("game.py", saves={"streak": 4, "last_played": date(2027, 3, 1)}, now=datetime(2027, 3, day, 23, 50))
    p.say("stop")
    assert p.saved == {"streak": streak, "last_played": date(2027, 3, day)}


def test_random_play_breaks_nothing():
    Monkey(play("game.py")).play(seconds=60)
