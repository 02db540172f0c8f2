import math
import shutil
from pathlib import Path

import pytest
from PIL import Image

from apl_sprites.errors import GameError, GameFault
from apl_sprites.simulator import SCREENS, Simulator
from apl_sprites.testing import Monkey, Play, play

SAMPLER = Path(__file__).with_name("sampler.py")


@pytest.fixture
def p():
    with play("sampler.py") as playing:
        yield playing


def write_game(path, body):
    path.write_text(f"import os, random\nfrom apl_sprites import *\nclass G(Game):\n{body}\ngame = G()\n")
    return path


def counter(step="1", fps=20):
    return f"    fps = {fps}\n    n = 0\n    def update(self):\n        self.n += {step}"


@pytest.mark.parametrize("fps", [7, 20, 30, 60])
def test_a_step_is_exactly_one_tick(tmp_path, fps):
    p = play(write_game(tmp_path / "game.py", counter(fps=fps)))
    for tick in range(1, 200):
        p.step()
        assert p.game.n == p.ticks == tick
    p.wait(2)
    assert p.game.n == 199 + 2 * fps


def test_until_stops_in_the_first_tick_that_holds(p):
    p.hold("a")
    assert p.until(lambda: p.game.pushed == 7 and "done") == "done"
    assert p.ticks == 7
    with pytest.raises(AssertionError, match=r"within 0\.5 seconds"):
        p.until(lambda: False, seconds=0.5)
    assert p.ticks == 17


@pytest.mark.parametrize(
    ("action", "argument"), [("say", "Alexa, add one"), ("press", "a"), ("press", "KeyA"), ("press_button", "+")]
)
def test_input_takes_effect_once_in_the_next_tick(p, action, argument):
    getattr(p, action)(argument)
    assert p.game.count == 0
    p.step()
    assert p.game.count == 1
    p.step(3)
    assert p.game.count == 1


def test_a_button_stays_held_until_the_finger_lifts(p):
    p.hold_button("+")
    p.step(4)
    p.lift()
    p.step(4)
    assert p.game.pushed == 4


@pytest.mark.parametrize("screen", SCREENS)
def test_touches_are_in_stage_units_on_every_screen(screen):
    p = play("sampler.py", screen=screen)
    p.touch(60, 40)
    p.step()
    assert p.game.finger == (pytest.approx(60, abs=0.5), pytest.approx(40, abs=0.5), True)
    p.drag(120, 30)
    p.lift()
    p.step()
    assert p.game.finger == (pytest.approx(120, abs=0.5), pytest.approx(30, abs=0.5), False)


def test_the_pause_button_stops_the_game(p):
    assert sorted(p.buttons) == ["+", "Pause"]
    p.press_button("Pause")
    p.step()
    assert p.game.paused


def test_labels_sounds_and_speech(p):
    p.press("a")
    p.step()
    p.press("m")
    p.until(lambda: "La la" in p.speech, seconds=5)
    assert p.labels == ["Count 1 <&>"]
    assert [Path(sound).name for sound in p.sounds] == ["hop.mp3", "munch.mp3"]


def test_the_skill_s_answer_comes_back_to_the_game(p):
    p.press("a")
    p.press("d")
    assert p.until(lambda: p.game.doubled, seconds=5) == 2


def test_another_locale():
    p = play("sampler.py", locale="ja-JP")
    p.say("たして")
    p.step()
    assert p.game.count == 1


def test_the_game_stands_still_once_the_skill_has_ended(p):
    p.hold("a")
    p.step(2)
    p.say("stop")
    p.step(2)
    assert p.ended
    assert p.game.pushed == 2


def test_saves_can_be_given_and_carried_over():
    first = play("sampler.py", saves={"best": 1})
    assert first.game.best == 1
    first.press("a")
    first.press("a")
    first.until(lambda: not first.speaking)
    first.wait(3)
    assert play("sampler.py", saves=first.saves).game.best == 2
    assert play("sampler.py").game.best == 0


def test_a_fault_names_the_user_s_line(p):
    p.press("f")
    with pytest.raises(GameFault) as raised:
        p.step()
    assert Path(raised.value.where.file) == SAMPLER
    assert "self.trail[self.count + 5]" in str(raised.value)


def test_a_fault_at_launch_is_raised_by_play(tmp_path):
    body = "    n = 0\n    def start(self):\n        self.n = 1 // self.n"
    with pytest.raises(GameFault, match=r"game\.py:6"):
        play(write_game(tmp_path / "game.py", body))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda p: p.say("ad one"), 'Did you mean "add one"'),
        (lambda p: p.press_button("-"), 'no button "-"'),
        (lambda p: p.drag(1, 1), "No finger is down"),
        (lambda p: p.all("Aple"), 'Did you mean "Apple"'),
        (lambda p: play(p.bundle, screen="show"), 'Did you mean "show'),
        (lambda p: play(p.bundle, saves={"bset": 1}), 'Did you mean "best"'),
        (lambda p: play(p.bundle, saves={"best": "one"}), "expected a number"),
        (lambda p: play(Play), "play cannot take"),
    ],
)
def test_a_mistake_in_a_test_is_named(p, mistake, message):
    with pytest.raises(GameError, match=message):
        mistake(p)


def test_the_fallback_can_be_seen(p):
    assert p.say("gibberish", strict=False) == p.speech[-1] != ""


def test_a_screenshot_shows_the_stage(p, tmp_path):
    picture = p.screenshot(tmp_path / "shot.png")
    assert picture.size == Image.open(tmp_path / "shot.png").size == (960, 480)
    assert picture.getpixel((480, 150)) == (0x20, 0x40, 0x60)
    assert picture.getpixel((480, 242)) == (0xE0, 0x44, 0x3E)


def test_infinity_and_nan_read_as_themselves_and_a_monkey_minds_nan(tmp_path):
    body = "    n = 1.0\n    pair = (0.0, 0.0)\n    def update(self):\n        self.n *= 1e200\n"
    p = play(write_game(tmp_path / "game.py", body + "        self.pair = (-self.n, self.n - self.n)"))
    Monkey(p).play(1 / 20)
    with pytest.raises(AssertionError, match=r"pair of <G> is \(-inf, nan\)"):
        Monkey(p).play(1)
    assert p.game.n == math.inf


def test_a_monkey_plays_alike_for_one_seed():
    def seen(seed):
        p = play("../../skill/game.py")
        Monkey(p, seed).play(3)
        return p.engine.draw()

    assert seen(1) == seen(1) != seen(2)


def test_a_monkey_pauses_only_for_moments(tmp_path):
    p = play(write_game(tmp_path / "game.py", counter() + "\n        if self.n == 2:\n            self.restart()"))
    monkey, paused = Monkey(p), 0
    for _ in range(1500):
        monkey.act()
        p.step()
        paused += p.game.paused
    assert 0 < paused < 150


def test_the_seed_decides_the_game(tmp_path):
    path = write_game(tmp_path / "game.py", counter("random.randint(0, 999)"))

    def total(seed):
        p = play(path, seed=seed)
        p.step(5)
        return p.game.n

    assert total(4) == total(4) != total(5)


def test_a_build_is_reused_until_a_source_or_the_environment_changes(tmp_path, monkeypatch):
    path = write_game(tmp_path / "game.py", counter("1"))
    bundle = play(path).bundle
    assert play(path).bundle is bundle
    write_game(path, counter("2"))
    p = play(path)
    p.step()
    assert p.game.n == 2
    write_game(path, "    rise = int(os.environ['RISE'])\n" + counter("self.rise"))
    for rise in (3, 4):
        monkeypatch.setenv("RISE", str(rise))
        p = play(path)
        p.step()
        assert p.game.n == rise


def test_a_changed_picture_is_built_again(tmp_path):
    shutil.copy(SAMPLER.parents[2] / "templates/starter/orchard.png", tmp_path)
    path = write_game(tmp_path / "game.py", "    background = 'orchard.png'")
    play(path)
    Image.new("RGB", (320, 160), "red").save(tmp_path / "orchard.png")
    assert play(path).screenshot().getpixel((480, 240)) == (255, 0, 0)


def test_the_engine_closes_when_the_play_is_dropped(p):
    closed = []

    class Watched(Simulator):
        def close(self):
            closed.append(True)

    playing = Play(p.bundle, open_engine=Watched)
    playing.first("Apple")
    assert not closed
    del playing
    assert closed == [True]
