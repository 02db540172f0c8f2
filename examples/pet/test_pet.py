from datetime import datetime, timedelta

import pytest

from apl_sprites.simulator import SCREENS
from apl_sprites.testing import fields, play

MONDAY = datetime(2030, 4, 1, 9)


def visit(hours=0, saves=None, **options):
    pet = play("game.py", now=MONDAY + timedelta(hours=hours), saves=saves, **options)
    if pet.game.paused:
        pet.press("Select")
    pet.step(2)
    return pet


def leave(pet):
    pet.say("stop")
    return pet.saves


def test_only_the_first_visit_begins_with_the_goal():
    pet = play("game.py", now=MONDAY)
    assert "Keep her fed" in pet.labels[-2]
    assert not play("game.py", now=MONDAY, saves=leave(visit())).game.paused


def test_time_passes_between_visits_and_each_new_day_pays():
    pet = visit(10, leave(visit()))
    assert fields(pet.game, "food", "joy", "coins") == pytest.approx({"food": 20, "joy": 30, "coins": 5}, abs=0.01)
    assert (pet.one("Mochi").clip, pet.one("Bubble").words) == ("sad", "I am so hungry")
    pet = visit(24, leave(pet))
    assert fields(pet.game, "food", "coins", "streak") == {"food": 0, "coins": 10, "streak": 2}
    pet = visit(24 * 5, leave(pet))
    assert "Day 1, best 2" in pet.labels


def test_a_clock_that_goes_back_changes_nothing():
    pet = visit(-48, leave(visit()))
    assert fields(pet.game, "food", "coins") == {"food": 50, "coins": 5}


def test_feeding_and_playing_fill_the_bars_and_float_their_words():
    pet = visit()
    pet.say("feed mochi")
    pet.press_button("Play")
    pet.step()
    assert fields(pet.game, "food", "joy", "coins") == {"food": 70, "joy": 70, "coins": 6}
    assert {"Yum", "+1 coin"} <= set(pet.labels)
    pet.wait(3)
    assert pet.all("Floater") == pet.all("Bubble") == []


def test_the_shop_sells_what_can_be_paid_for_and_mochi_keeps_it():
    pet = visit(saves={"coins": 3})
    pet.press_button("Shop")
    pet.wait(0.5)
    for text in ("Bow 6", "Dye 2", "Crown 15"):
        pet.press_button(text)
        pet.step()
    assert ("We need 15 more" in pet.labels, pet.buttons[0]) == (True, "Bow ✓")
    pet = visit(1, leave(pet))
    assert (pet.one("Hat").frame, pet.one("Mochi").tint) == (0, "pink")


@pytest.mark.parametrize("screen", SCREENS)
def test_mochi_can_be_stroked_and_nothing_overlaps_on_any_screen(screen):
    pet = visit(screen=screen)
    mochi = pet.one("Mochi")
    pet.tap(mochi.x, mochi.y - 10)
    pet.step()
    assert pet.game.joy == 52
    boxes = [item["box"] for item in pet.engine.draw() if item["id"].startswith(("button", "panel"))]
    assert len(boxes) == 7
    for n, a in enumerate(boxes):
        assert not any(all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1)) for b in boxes[:n])
