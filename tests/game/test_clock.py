import time

import pytest

from apl_sprites import Game, Label, Sprite, command, wait
from apl_sprites.testing import play


def test_a_time_that_was_read_stays_as_it_was():
    class Stopwatch(Sprite):
        born = 0.0
        age = 0.0

        def start(self):
            self.born = time.time()

        def update(self):
            self.age = time.time() - self.born

    class Race(Game):
        hud = [Label("{lap:.1f}")]
        lap = 0.0

        def start(self):
            yield wait(1)
            began = time.time()
            Stopwatch.spawn()
            yield wait(2)
            self.lap = time.time() - began

    p = play(Race())
    p.wait(4)
    assert p.labels == ["2.0"]
    assert p.one(Stopwatch).age == pytest.approx(3)


def test_the_clock_goes_on_in_a_pause():
    class Race(Game):
        behind = 0.0

        @command("look")
        def look(self):
            self.behind = time.time() - self.time

    p = play(Race())
    p.say("pause")
    p.wait(5)
    p.say("resume")
    p.say("look")
    p.step(2)
    assert p.game.behind == pytest.approx(5, abs=0.1)
