"""A page's game, on a clock that is moved by hand."""

import copy
from pathlib import Path

import pytest

from apl_sprites.preview.project import Project
from apl_sprites.preview.session import MAX_TICKS_BEHIND, Session
from apl_sprites.testing import play

SAMPLER = Path(__file__).parents[1] / "kit" / "sampler.py"


class Page:
    def __init__(self, saves):
        self.now = 0.0
        project = Project(SAMPLER)
        project.bundle, project.saves = play(SAMPLER).bundle, saves
        self.session = Session(project, 1, lambda: self.now)
        self.launch()

    def send(self, op, **fields):
        return {reply["type"]: reply for reply in self.session.turn([{"op": op, **fields}])}

    def launch(self):
        return self.send("launch", screen="show5", locale="en-US")

    def wait(self, seconds):
        self.now += seconds
        return {reply["type"]: reply for reply in self.session.turn([])}

    def press(self, letter):
        for type in ("down", "up"):
            self.send("key", type=type, code=f"Key{letter.upper()}", key=letter, repeat=False)
        return self.send("step")


@pytest.fixture
def page(tmp_path):
    return Page(tmp_path / "saves.json")


def test_ticks_follow_the_clock(page):
    assert page.wait(0.04) == {}
    assert page.session.idle_seconds == pytest.approx(0.01)
    assert page.wait(0.02)["frame"]["tick"] == 1
    assert page.wait(0.1)["frame"]["tick"] == 3


def test_a_long_stall_is_not_made_up_for(page):
    assert 0 < page.wait(3600)["frame"]["tick"] <= MAX_TICKS_BEHIND


def test_paused_it_moves_only_by_steps(page):
    page.send("pause", on=True)
    assert (page.wait(5), page.session.idle_seconds) == ({}, None)
    assert page.send("step")["frame"]["tick"] == 1
    page.send("pause", on=False)
    assert page.wait(0.06)["frame"]["tick"] == 2


def test_music_loops_and_an_effect_does_not(page):
    assert [change["loop"] for change in page.press("a")["frame"]["sounds"] if change["url"]] == [False]
    assert [change["loop"] for change in page.press("m")["frame"]["sounds"] if change["url"]] == [True]


def test_the_overlay_marks_each_sprite(page):
    marks = page.send("overlay", on=True)["frame"]["marks"]
    assert [mark["anchor"] for mark in marks] == [pytest.approx((x, 240), abs=1) for x in (240, 480, 720)]
    assert marks[1]["box"] == pytest.approx([480 - 28.8, 240 - 28.8, 57.6, 57.6], abs=1)


def test_a_fault_stops_the_game_until_the_next_launch(page):
    assert "self.trail[self.count + 5]" in page.press("f")["error"]["text"]
    assert page.wait(1) == {}
    assert page.launch()["frame"]["tick"] == 0


def test_saves_outlast_a_launch_until_forgotten(page):
    page.press("a")
    for _ in range(60):
        page.send("step")
    assert best_of(page.launch()) == "1"
    assert best_of(page.send("forget")) == "0"


def best_of(replies):
    return dict(replies["frame"]["fields"][0]["values"])["best"]


@pytest.mark.parametrize("op", ["launch", "reload"])
def test_starting_again_saves_first(page, op):
    for _ in range(3):
        page.press("a")
    assert best_of(page.send(op, screen="show5", locale="en-US")) == "3"


def test_forgetting_holds_for_every_tab(page):
    other = copy.copy(page)
    other.session = Session(page.session._project, 1, lambda: other.now)
    other.launch()
    for _ in range(3):
        other.press("a")
    page.send("forget")
    assert best_of(other.wait(0.1)) == "0"
    other.session.close()
    assert best_of(page.launch()) == "0"


def test_the_chips_have_each_word_of_a_slot(tmp_path):
    path = tmp_path / "game.py"
    path.write_text("""
from typing import Literal
from apl_sprites import *
class Slide(Game):
    @command("go {way}")
    def slide(self, way: Literal["left", "right"]): pass
game = Slide()
""")
    project = Project(path)
    project.bundle = play(path).bundle
    replies = Session(project, 1, lambda: 0.0).turn([{"op": "launch", "screen": "show5", "locale": "en-US"}])
    assert [reply["phrases"] for reply in replies if reply["type"] == "controls"] == [["go left", "go right"]]
