"""Sound and pictures in Android's view host."""

from functools import partial

import pytest

from apl_sprites import Game, Grid, Music, Scene, Sound, Sprite, command
from apl_sprites.compiler import compile_game
from apl_sprites.simulator import Simulator
from apl_sprites.testing import Play, play
from tests.game.helpers import audio, cells, file, strip

BEEP, BOOM = audio(Sound, "beep.mp3"), audio(Sound, "boom.mp3")
CALM, WILD = audio(Music, "calm.mp3"), audio(Music, "wild.mp3")


class Band(Game):
    music = CALM

    @command("beep")
    def beep(self):
        BEEP.play()

    @command("boom")
    def boom(self):
        BOOM.play()

    @command("go wild")
    def wild(self):
        WILD.play()

    @command("hush")
    def hush(self):
        CALM.stop()
        WILD.stop()


@pytest.fixture(scope="module")
def band():
    return compile_game(Band())


def heard(p):
    return sorted(p.assets[each.url].source.removesuffix(".mp3") for each in p.engine.players if each.playing)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([0.2], ["calm"]),
        ([0.2, "beep", 0.2], ["beep"]),
        ([0.2, "beep", 1], ["calm"]),
        ([0.2, "beep", 1, "boom", 0.2], ["boom", "calm"]),
        ([0.2, "beep", 0.2, "boom", 0.2], ["boom"]),
        ([0.2, "hush", 0.2, "go wild", 0.2], ["wild"]),
        ([0.2, "hush", "beep", 1], []),
        ([0.2, "beep", 0.2, "go wild", 1], ["wild"]),
        ([0.2, "beep", 0.2, "pause", 1], []),
        ([0.2, "beep", 0.2, "pause", 0.2, "resume", 0.2], ["calm"]),
        ([0.2, "beep", 0.2, "pause", 0.2, "resume", 0.2, "boom", 0.2], ["boom"]),
        ([0.2, "go wild", "pause", 0.5], []),
        ([0.2, "go wild", "pause", 0.5, "resume", 0.2], ["wild"]),
        (["go wild", 0.3], ["wild"]),
        (["hush", 0.3], []),
    ],
    ids=str,
)
def test_what_is_heard(band, script, expected):
    p = Play(band, open_engine=partial(Simulator, android=True))
    for step in script:
        p.say(step) if isinstance(step, str) else p.wait(step)
    assert heard(p) == expected


def test_an_effect_that_is_loading_is_not_loaded_again(band):
    p = Play(band, open_engine=partial(Simulator, android=True))
    for _ in range(2):
        p.say("beep")
        p.step()
    assert [each.starts for each in p.engine.players if not each.loops] == [1]


def test_no_video_holds_the_screen(band):
    p = Play(band, open_engine=Simulator)
    p.say("beep")
    p.step()
    assert heard(p) == ["beep", "calm"]
    assert not p.engine.video_holds_screen


class Shot(Sprite):
    sheet, pool = cells(2), 3

    def update(self):
        self.x += 100
        if self.x > 250:
            self.destroy()


class Later(Scene):
    background = file("later.png", strip(3))
    board = Grid(2, 2, 1, sheet=cells(4), at=(0, 0))

    @command("fire {height}")
    def fire(self, height: int):
        Shot.spawn(x=0, y=height)


class Gallery(Game):
    @command("begin")
    def begin(self):
        self.go(Later)


@pytest.fixture(scope="module")
def gallery():
    return compile_game(Gallery())


def images(p):
    return [item for item in p.engine.draw() if item["type"] == "Image"]


@pytest.mark.parametrize("screen", ["show5", "show8", "round"])
def test_all_art_is_displayed_at_launch_and_none_of_it_is_seen(gallery, screen):
    p = play(gallery, screen=screen)
    assert {item["source"] for item in images(p)} == p.assets.keys()
    assert not any(item["clip"][2] for item in images(p))


def test_a_sheet_is_held_at_the_size_that_a_sprite_shows_it(gallery):
    p = play(gallery)
    held = {item["source"]: item["box"][2:] for item in images(p)}
    for words in ("begin", "fire 40"):
        p.say(words)
        p.step()
    shot = images(p)[-1]
    assert shot["clip"][2] > 0
    assert shot["box"][2:] == pytest.approx(held[shot["source"]], abs=1)


def test_using_a_slot_again_needs_no_layout(gallery):
    p = Play(gallery, open_engine=Simulator)
    p.say("begin")
    p.step()
    before = p.engine.layouts
    for height in range(10, 100, 10):
        p.say(f"fire {height}")
        p.step()
        assert p.one(Shot).y == height
        p.step(4)
    assert p.engine.layouts == before
