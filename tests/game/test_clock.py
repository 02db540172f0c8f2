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


def test_code_that_reads_the_clock_runs_once_a_tick_and_not_once_a_frame():
    class Counter(Sprite):
        pool = 3
        total = 0.0

        def update(self):
            self.total += min(time.time(), 1)

    class Race(Game):
        hud = [Label("{time_of_day:.0f}")]

        @property
        def time_of_day(self):
            return time.time()

        def start(self):
            yield wait(2)
            Counter.spawn()

    p = play(Race())
    p.wait(2)
    p.engine.advance(1000, step=10)
    assert p.one(Counter).total == 20
    assert p.labels == ["3"]
