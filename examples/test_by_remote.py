"""Every example can be played with a Fire TV remote: arrows and Select alone."""

from pathlib import Path

import pytest

from apl_sprites.testing import play

ROOT = Path(__file__).parent.parent
GAMES = {path.parent.name: path for path in [ROOT / "skill/game.py", *sorted(ROOT.glob("examples/*/game.py"))]}


def hold(p, key, seconds=0.3):
    p.hold(key)
    p.wait(seconds)
    p.release(key)
    p.step()


def moves(p, sprite, back="ArrowLeft", on="ArrowRight", axis="x"):
    first = getattr(sprite, axis)
    hold(p, on)
    second = getattr(sprite, axis)
    hold(p, back, 0.6)
    assert first < second > getattr(sprite, axis)


def jumps(p, sprite, key):
    p.until(lambda: sprite.on_ground)
    p.press(key)
    p.step(2)
    assert sprite.vy < 0


def begin(p):
    if p.game.paused:
        assert p.labels[-1] == "Press Select, or say “continue”"
        p.press("Select")
    p.step()


def play_again(p):
    p.until(lambda: p.game.paused)
    p.wait(1)
    begin(p)  # The result,
    begin(p)  # and then the goal.


def pet(p):
    for key in ("Select", "ArrowRight", "Select", "ArrowUp", "Select", "ArrowDown", "ArrowRight", "Select"):
        p.press(key)
    p.wait(0.5)
    assert (p.game.food, p.game.joy, p.scene) == (70, 72, "Shop")


def quiz(p):
    for keys in (["ArrowRight", "Select"], ["ArrowRight", "Select"]):  # Three players, and no names.
        p.until(lambda: p.listening)
        for key in keys:
            p.press(key)
        p.until(lambda: not p.listening)
    p.until(lambda: len(p.all("Pawn")) == 3)


def skill(p):
    rabbit = p.one("MyChara")
    moves(p, rabbit)
    jumps(p, rabbit, "Select")


def tutorial(p):
    moves(p, p.one("Hero"))
    jumps(p, p.one("Hero"), "ArrowUp")


def platformer(p):
    hero = p.one("Hero")
    moves(p, hero)
    jumps(p, hero, "Select")
    p.hold("ArrowRight")
    p.until(lambda: p.press("Select") or p.scene != "Woods")
    p.wait(1.1)
    p.press("Select")
    p.step()
    assert (p.scene, p.game.lives) == ("Woods", 3)
    begin(p)


def brawler(p):
    cat = p.one("Cat")
    moves(p, cat)
    jumps(p, cat, "ArrowUp")
    hold(p, "ArrowRight")
    while not p.game.beaten:
        p.until(lambda: cat.clip != "slash" and any(0 < imp.x - cat.x < 42 for imp in p.all("Imp")))
        p.press("Select")
        p.step()
    play_again(p)
    assert p.game.beaten == 0


def breakout(p):
    moves(p, p.one("Crab"))
    p.press("Select")
    p.until(lambda: p.game.score, seconds=5)


def jewels(p):
    column, piece = p.game.column, p.game.piece
    for key in ("ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowUp"):
        p.press(key)
    p.step()
    assert (p.game.column, p.game.piece) == (column - 1, piece[-1:] + piece[:-1])
    p.until(lambda: p.press("ArrowDown") or p.game.paused)
    play_again(p)
    assert p.game.falling


def maze(p):
    for key in ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"):
        p.press(key)
        p.step()
        assert p.one("Mouse").wanted == key.removeprefix("Arrow").upper()
        p.wait(0.5)
    assert p.game.score


def shooter(p):
    p.press("Select")
    p.step()
    moves(p, p.one("Ship"), "ArrowUp", "ArrowDown", "y")


def snake(p):
    x, y = p.game.body[-1]
    for key, place in (("ArrowUp", (x, y - 1)), ("ArrowRight", (x + 1, y - 1)), ("ArrowDown", (x + 1, y))):
        p.press(key)
        p.until(lambda place=place: p.game.body[-1] == place, seconds=0.5)


@pytest.mark.parametrize("name", GAMES)
def test_it_is_played_with_a_remote(name):
    with play(GAMES[name], screen="tv") as p:
        begin(p)
        globals()[name](p)
        p.press("MediaPlayPause")
        p.step()
        assert p.game.paused
        assert not [each["name"] for each in p.bundle.skill["commands"] if each["off_remote"]]
