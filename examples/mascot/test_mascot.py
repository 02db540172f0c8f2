import pytest

from apl_sprites.testing import play


@pytest.fixture
def p():
    with play("mascot.py") as playing:
        yield playing


def test_it_cheers_and_settles(p):
    p.send("cheer")
    p.step(3)
    assert p.one("Owl").clip == "cheer"
    p.wait(1)
    assert p.one("Owl").clip == "idle"


def test_it_walks_but_stays_on_the_stage(p):
    p.send("walk_to", x=500)
    p.step()
    assert p.one("Owl").clip == "walk"
    p.wait(2)
    assert p.one("Owl").x == 176


def test_a_tap_reaches_the_skill(p):
    p.tap(96, 20)
    p.step()
    assert p.events == [("tickled",)]


def test_it_talks_while_the_skill_says_so(p):
    p.set(talking=True)
    p.step()
    assert p.one("Owl").clip == "talk"
