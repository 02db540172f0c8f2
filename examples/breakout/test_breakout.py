import random

import pytest

from apl_sprites.testing import fields, play


@pytest.fixture
def reef():
    with play("game.py") as playing:
        playing.tap(160, 80)
        playing.step()
        yield playing


def test_the_crab_scuttles_while_an_arrow_is_held(reef):
    reef.hold("ArrowLeft")
    reef.wait(0.5)
    reef.release("ArrowLeft")
    reef.wait(0.5)
    assert reef.one("Crab").x == pytest.approx(70)


def test_the_crab_follows_a_finger_and_stays_on_the_stage(reef):
    crab = reef.one("Crab")
    reef.touch(160, 144)
    for finger, place in [(100, 100), (2, 24.5)]:
        reef.drag(finger, 120)
        reef.step()
        assert (crab.x, crab.y) == pytest.approx((place, 144), abs=0.5)


def test_five_pearls_can_be_in_play_at_once_and_no_more(reef):
    for _ in range(6):
        reef.say("serve")
        reef.step()
    assert (len(reef.all("Pearl")), reef.game.pearls) == (5, 0)


def test_a_pearl_breaks_one_brick_and_comes_back(reef):
    reef.press_button("Serve")
    reef.until(lambda: reef.game.score)
    assert (reef.game.bricks.count(0), reef.sounds) == (1, ["crack.mp3"])
    assert reef.one("Pearl").vy > 0


def test_a_good_player_clears_the_reef(reef):
    chance = random.Random(1)
    reef.touch(160, 144)
    for _ in range(5):
        reef.press("Space")
        reef.step(8)
    while not reef.game.paused and reef.ticks < 20_000:
        pearls = [fields(pearl, "x", "y", "vy") for pearl in reef.all("Pearl")]
        if near := [pearl for pearl in pearls if pearl["vy"] > 0 and pearl["y"] > 118]:
            lowest = max(near, key=lambda pearl: pearl["y"])
            reef.drag(min(max(lowest["x"] + chance.uniform(-16, 16), 1), 319), 144)
        reef.step(3)
    assert reef.game.bricks.count(0) == 16 * 8
    assert reef.labels[:2] == ["Bricks 128   Best 128   Pearls 0", "You cleared the reef!\nBricks 128"]


def test_losing_every_pearl_ends_the_game_and_a_late_serve_leaves_the_result(reef):
    for _ in range(5):
        reef.press("Space")
    reef.until(lambda: reef.game.paused)
    reef.wait(1.5)
    reef.say("serve")
    reef.step()
    score = reef.game.score
    assert reef.labels[1] == f"Out of pearls.\nBricks {score}"
    reef.press("Select")
    reef.step()
    assert reef.labels[0] == f"Bricks 0   Best {score}   Pearls 5"


def test_the_serve_button_is_below_the_crab(reef):
    drawn = {item["id"]: item["box"] for item in reef.engine.draw()}
    [serve] = [box for name, box in drawn.items() if name.startswith("button") and name != "buttonPause"]
    assert serve[1] >= drawn["stage"][1] + drawn["stage"][3]
