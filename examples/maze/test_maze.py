import runpy
import shutil
from pathlib import Path

import pytest

from apl_sprites.testing import Monkey, fields, play

TILE = 14


@pytest.fixture
def pantry():
    with play("game.py") as playing:
        yield playing


def tile_of(sprite):
    return int(sprite.x // TILE), int(sprite.y // TILE)


def eat_a_chilli(pantry):
    pantry.say("go left")
    pantry.wait(2.4)
    pantry.say("down")
    pantry.until(lambda: pantry.game.fiery, seconds=2)


def test_each_cat_has_its_own_coat(pantry):
    assert [cat.clip for cat in pantry.all("Cat")] == ["ginger", "grey", "cream"]


def test_the_mouse_eats_its_way_to_a_wall(pantry):
    mouse = pantry.one("Mouse")
    pantry.press("a")
    pantry.wait(3.2)
    assert (tile_of(mouse), mouse.clip, mouse.flip_x, pantry.game.score) == ((4, 8), "sit", True, 80)


def test_a_turn_waits_for_an_opening(pantry):
    mouse = pantry.one("Mouse")
    pantry.say("right")
    pantry.wait(1.3)
    pantry.say("up")
    pantry.until(lambda: mouse.vy < 0, seconds=1)
    assert tile_of(mouse)[0] == 15


def test_a_chilli_scares_the_cats_for_six_seconds(pantry):
    eat_a_chilli(pantry)
    pantry.wait(5.9)
    assert {cat.clip for cat in pantry.all("Cat")} == {"scared"}
    pantry.wait(0.2)
    assert not pantry.game.fiery


def test_a_mouse_that_sits_still_is_caught_three_times_and_can_play_again(pantry):
    pantry.tap(175, 80)
    pantry.until(lambda: not pantry.game.lives, seconds=120)
    pantry.wait(2.5)
    pantry.say("up")
    pantry.step()
    assert "Caught!\nScore 0" in pantry.labels
    pantry.tap(175, 80)
    pantry.step()
    assert fields(pantry.game, "lives", "score") == {"lives": 3, "score": 0}


def test_nobody_ever_enters_a_crate(pantry):
    rows = runpy.run_path(Path(__file__).with_name("game.py"))["MAZE"]
    monkey = Monkey(pantry, seed=2)
    for _ in range(400):
        monkey.act()
        pantry.step()
        assert all(rows[y][x] != "#" for x, y in map(tile_of, pantry.all("Walker")))


def test_eating_the_last_crumb_wins(tmp_path):
    folder = shutil.copytree(Path(__file__).parent, tmp_path / "maze")
    source = (folder / "game.py").read_text("utf-8")
    (folder / "game.py").write_text(source.replace("0, 3, FOOD,", "0, 3, 2,"), "utf-8")
    pantry = play(folder / "game.py")
    pantry.say("left")
    pantry.wait(4)
    assert "The pantry is bare!\nScore 20" in pantry.labels
    assert (pantry.all("Cat"), pantry.speech[-1]) == ([], "You ate it all, for 20 points.")
