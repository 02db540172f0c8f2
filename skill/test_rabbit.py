import pytest

from apl_sprites.testing import play

FLOOR = 128


@pytest.fixture
def meadow():
    with play("game.py") as playing:
        playing.step()
        yield playing


@pytest.mark.parametrize(("phrase", "way"), [("left", -1), ("go left", -1), ("right", 1), ("go right", 1)])
def test_it_walks_until_told_to_stay_and_keeps_its_facing(meadow, phrase, way):
    rabbit = meadow.one("MyChara")
    start = rabbit.x
    meadow.say(phrase)
    meadow.wait(1)
    assert (rabbit.x, rabbit.clip) == (start + 60 * way, "walk")
    meadow.say("stay")
    meadow.wait(1)
    assert (rabbit.x, rabbit.clip, rabbit.flip_x) == (start + 60 * way, "stay", way < 0)


def test_a_key_or_a_button_walks_only_while_it_is_down(meadow):
    rabbit = meadow.one("MyChara")
    start = rabbit.x
    meadow.hold("ArrowLeft")
    meadow.wait(0.5)
    meadow.release("ArrowLeft")
    meadow.wait(0.5)
    assert rabbit.x == start - 30
    meadow.hold_button("→")
    meadow.wait(0.5)
    meadow.lift()
    meadow.wait(0.5)
    assert rabbit.x == start


def test_it_jumps_only_from_the_ground(meadow):
    rabbit = meadow.one("MyChara")
    meadow.say("jump")
    meadow.step()
    assert rabbit.clip == "jump"
    meadow.until(lambda: rabbit.clip == "fall")
    meadow.say("jump")
    meadow.until(lambda: rabbit.on_ground)
    assert (rabbit.y, rabbit.clip) == (FLOOR, "stay")
    assert meadow.sounds == ["hop.mp3"]


def test_it_can_climb_to_the_top_ledge(meadow):
    rabbit = meadow.one("MyChara")
    meadow.say("left")
    meadow.until(lambda: rabbit.x < 95)
    for take_off, ledge in [(0, 96), (70, 64), (120, 48)]:
        meadow.until(lambda take_off=take_off: rabbit.x > take_off)
        meadow.say("jump")
        meadow.step()
        meadow.until(lambda: rabbit.on_ground)
        assert rabbit.y == ledge
        meadow.say("right")


def test_a_carrot_counts_once_until_it_has_grown_again(meadow):
    meadow.say("right")
    meadow.until(lambda: meadow.game.score)
    meadow.say("stay")
    meadow.wait(7)
    assert meadow.labels == ["Carrots 1   Best 1"]
    meadow.wait(2)
    assert meadow.game.score == 2


def test_the_best_score_comes_back_at_the_next_launch(meadow):
    meadow.say("left")
    meadow.wait(20)
    assert meadow.game.score == 2
    with play("game.py", saves=meadow.saves) as again:
        again.step()
        assert again.say("what's my score") == "Your score is 0, and your best is 2."


def test_it_plays_in_japanese():
    with play("game.py", locale="ja-JP") as meadow:
        meadow.say("右")
        meadow.until(lambda: meadow.game.score)
        assert meadow.labels == ["にんじん 1　最高 1"]
        assert meadow.say("にんじんは何本") == "にんじんは1本、最高記録は1本です。"


def test_one_finger_can_walk_and_jump():
    with play("game.py") as p:
        p.step()
        p.hold_button("→")
        p.swipe("up")
        p.step(2)
        assert p.one("MyChara").vx > 0 > p.one("MyChara").vy
