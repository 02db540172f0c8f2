"""A device that cannot keep up. A frame lasts as long as the work that the simulator counted in the one before."""

import pytest

from apl_sprites import Game, Sprite, command, saved
from apl_sprites.cli.costs import walkers
from apl_sprites.compiler import compile_game
from apl_sprites.errors import GameError
from apl_sprites.testing import play
from tests.game.helpers import cells, work


class Bee(Sprite):
    sheet, pool = cells(), 30

    def update(self):
        self.x = (self.x + 1) % 300


class Hive(Game):
    ticks = 0
    best = saved(0)

    def start(self):
        for number in range(30):
            Bee.spawn(y=number)

    def update(self):
        self.ticks += 1

    @command("score", key="Space", button="Score")
    def score(self):
        self.best += 1
        self.say("Scored")


@pytest.fixture(scope="module")
def hive():
    return compile_game(Hive())


def frames(p, seconds_a_walker, count):
    lengths = [1 / 60]
    for _ in range(count):
        p.engine.work.reset()
        p.stall(lengths[-1])
        lengths.append(max(1 / 60, walkers(p.engine.work.total) * seconds_a_walker))
    return lengths


@pytest.mark.parametrize("overload", [1.5, 4, 10])
def test_frames_stay_short_and_input_speech_and_saves_go_on(hive, overload):
    p = play(hive)
    tick_seconds = overload / hive.fps
    seconds_a_walker = tick_seconds / walkers(work(p, 1))
    assert max(frames(p, seconds_a_walker, 12)) < 4 * tick_seconds
    p.press("Space")
    p.press_button("Score")
    p.say("score")
    frames(p, seconds_a_walker, 40)
    assert (p.saved, " ".join(p.speech).count("Scored")) == ({"best": 3}, 3)


@pytest.mark.parametrize(("fps", "most"), [(1, 2), (20, 2), (30, 3), (60, 6)])
def test_a_stall_is_made_up_only_in_part(fps, most):
    p = play(type("Paced", (Hive,), {"fps": fps})())
    p.step(3)
    p.stall(30)
    assert p.game.ticks == 3 + most
    p.step(5)
    assert p.game.ticks == 8 + most


@pytest.mark.parametrize("fps", [20, 60])
def test_ten_frames_a_second_lose_no_tick(fps):
    p = play(type("Paced", (Hive,), {"fps": fps})())
    for _ in range(20):
        p.stall(0.1)
    assert p.game.ticks == 2 * fps


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_stall_needs_a_length(hive, seconds):
    with pytest.raises(GameError, match="above 0"):
        play(hive).stall(seconds)
