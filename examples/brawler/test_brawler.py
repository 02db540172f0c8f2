import csv
import io
import shutil
from pathlib import Path

import pytest

from apl_sprites.testing import fields, play

HERE = Path(__file__).parent


@pytest.fixture
def ford():
    with play("game.py") as playing:
        playing.tap(160, 80)
        playing.step()
        yield playing


def effects(ford):
    return [sound for sound in ford.sounds if sound != "ford.mp3"]


def fight(ford):
    """One tick of a player who turns to the nearest imp, and slashes when it is in reach."""
    cat = fields(ford.one("Cat"), "x", "clip", "flip_x")
    gaps = [imp.x - cat["x"] for imp in ford.all("Imp") if not imp.reeling]
    gap = min(gaps, key=abs, default=999)
    if abs(gap) < 42 and cat["clip"] != "slash":
        ford.press("ArrowLeft" if gap < 0 else "ArrowRight")
        ford.press("Space")
    return ford.game.paused


def test_a_good_swordsman_wins(ford):
    ford.until(lambda: fight(ford), seconds=120)
    assert ford.labels[:2] == ["Imps 10 of 10   Best 10", "The ford is safe\nImps 10"]


def test_no_imp_comes_until_the_player_is_ready():
    with play("game.py", screen="tv") as ford:
        ford.wait(15)
        assert ford.game.health == 5
        assert ford.labels[1:] == [
            "Hold the ford against ten imps.\nSlash with Select.",
            "Press Select, or say “continue”",
        ]


def test_an_idle_one_loses_and_can_start_again(ford):
    ford.until(lambda: ford.game.paused)
    ford.say("slash")
    ford.step()
    assert "The imps have won\nImps 0" in ford.labels
    assert effects(ford).count("meow.mp3") == 5
    ford.wait(1)
    assert not ford.first("Cat")
    ford.say("continue")
    ford.step()
    assert (ford.game.health, ford.labels[0]) == (5, "Imps 0 of 10   Best 0")


def test_footsteps_follow_the_ground(ford):
    cat = ford.one("Cat")
    ford.say("right")
    ford.until(lambda: ford.first("Leaves"))
    assert effects(ford) == ["rustle.mp3"]
    ford.until(lambda: ford.first("Spray"))
    assert effects(ford)[-1] == "splash.mp3"
    assert 112 <= cat.x < 208
    ford.say("stay")
    ford.wait(0.5)
    assert ford.all("Effect") == []


def test_a_leap_pushes_off_heavily(ford):
    ford.say("leap")
    ford.wait(1)
    assert effects(ford) == ["thud.mp3"]


def test_a_slash_keeps_to_its_table(ford):
    cat = ford.one("Cat")
    ford.say("right")
    ford.say("slash")
    armoured, arcs = [], []
    for tick in range(9):
        ford.step()
        if cat.armoured:
            armoured.append(tick)
        if arc := ford.first("Arc"):
            assert (arc.x, arc.y) == (cat.x, cat.y)
            arcs.append(tick)
    assert (armoured, arcs, effects(ford)) == ([0, 1, 2, 3, 4, 5], [2, 3, 4, 5, 6], ["swish.mp3"])


def test_one_slash_is_one_hit(ford):
    imp = ford.until(lambda: ford.first("Imp"))
    ford.until(lambda: imp.x < 105)
    ford.say("slash")
    ford.step(2)
    assert imp.health == 2
    ford.wait(0.5)
    assert imp.health == 1


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


WAYS_TO_SAVE = {
    "a BOM": lambda rows: "\ufeff" + table(rows),
    "CRLF": lambda rows: table(rows, lineterminator="\r\n"),
    "semicolons and decimal commas": lambda rows: table(
        [[cell.replace(".", ",") for cell in row] for row in rows], delimiter=";"
    ),
    "blank rows": lambda rows: table([each for row in rows for each in (row, [], [""] * 6)]),
    "a title": lambda rows: table([["The cat's moves", "", "", "", "", ""], *rows]),
    "columns in another order": lambda rows: table([row[::-1] for row in rows]),
    "headers in another case": lambda rows: table([[name.upper() for name in rows[0]], *rows[1:]]),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_the_table_gives_the_same_game_however_it_is_saved(ford, tmp_path, way):
    copy = shutil.copytree(HERE, tmp_path / "brawler")
    rows = list(csv.reader((HERE / "moves.csv").read_text().splitlines()))
    (copy / "moves.csv").write_bytes(WAYS_TO_SAVE[way](rows).encode())
    with play(copy / "game.py") as other:
        assert other.bundle.document == ford.bundle.document
