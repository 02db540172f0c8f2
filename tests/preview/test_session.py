"""A page's game, on a clock that is moved by hand."""

from pathlib import Path

import pytest

from apl_sprites.alexa.saves import FileStore
from apl_sprites.preview.builder import Build
from apl_sprites.preview.metronome import MAX_TICKS_BEHIND
from apl_sprites.preview.project import Project
from apl_sprites.preview.session import Session
from apl_sprites.preview.skill import Served
from apl_sprites.testing import play
from apl_sprites.testing.conversation import LocalEndpoint
from apl_sprites.testing.device import asset_url

SAMPLER = Path(__file__).parents[1] / "kit" / "sampler.py"


class InstantSkill:
    """Answers in this process, at once."""

    def __init__(self, bundle, saves):
        self.saves, self.endpoint = saves, LocalEndpoint(bundle, FileStore(saves), asset_url, 1)

    def request(self, bundle, envelope, recipient):
        recipient(Served(self.endpoint.answer(envelope)))
        return lambda: None

    def forget_saves(self, recipient):
        self.saves.unlink(missing_ok=True)


class Page:
    """Another tab of the same preview is made `beside` the first."""

    def __init__(self, saves, game=SAMPLER, beside=None):
        self.now, self.inbox = 0.0, []
        if beside:
            self.project, self.skill = beside.project, beside.skill
        else:
            bundle = play(game).bundle
            self.project, self.skill = Project(game), InstantSkill(bundle, saves)
            self.project.build = Build(bundle, {at: self.skill.endpoint.model(at) for at in bundle.skill["locales"]}, 0)
        self.project.listeners.add(lambda: self.inbox.append({"op": "reload"}))
        self.session = Session(self.project, self.skill, lambda: self.now, lambda: self.inbox.append({}))
        self.launch()

    def send(self, op, **fields):
        self.inbox.append({"op": op, **fields})
        return self.wait(0)

    def launch(self):
        return self.send("launch", screen="show5", locale="en-US")

    def wait(self, seconds):
        self.now += seconds
        replies = []
        while True:
            messages, self.inbox = self.inbox, []
            replies += self.session.turn(messages)
            if not self.inbox:
                return {reply["type"]: reply for reply in replies}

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
    other = Page(None, beside=page)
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
    assert Page(tmp_path / "saves.json", path).launch()["controls"]["phrases"] == ["go left", "go right"]


@pytest.mark.parametrize(
    ("locale", "words", "count"),
    [
        ("en-US", "Alexa, open Kit Sampler.", "0"),
        ("en-US", "play kit sampler", "0"),
        ("en-US", "Alexa, ask kit sampler to add one", "1"),
        ("ja-JP", "アレクサ、みほんを開いて", "0"),
        ("ja-JP", "みほんを起動", "0"),
        ("ja-JP", "アレクサ、みほんでたして", "1"),
    ],
)
def test_an_invocation_opens_the_skill_again(page, locale, words, count):
    page.send("launch", screen="show5", locale=locale)
    assert page.send("say", text={"en-US": "stop", "ja-JP": "ストップ"}[locale])["frame"]["ended"]
    assert "game" in page.send("say", text=words)
    page.send("pause", on=True)
    assert dict(page.send("step")["frame"]["fields"][0]["values"])["count"] == count


def test_server_py_may_keep_the_game_off_the_screen(tmp_path):
    (tmp_path / "game.py").write_text("from apl_sprites import Game\nclass G(Game): pass\ngame = G()")
    (tmp_path / "server.py").write_text("""
from ask_sdk_core.utils import is_request_type
def add_handlers(builder):
    greet = lambda handler_input: handler_input.response_builder.speak("Hello").response
    builder.request_handler(is_request_type("LaunchRequest"))(greet)
""")
    page = Page(tmp_path / "saves.json", tmp_path / "game.py")
    page.send("overlay", on=True)
    frame = page.launch()["frame"]
    assert (frame["speech"], frame["fields"]) == (["Hello"], [])
    assert "server.py has the screen" in frame["items"][0]["lines"][0]
    page.send("say", text="resume")
    assert page.wait(1)["frame"]["fields"]
