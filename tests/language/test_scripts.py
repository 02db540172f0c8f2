"""Methods that yield."""

import pytest

from apl_sprites import Game, Sprite, command, ease_in, is_running, start_script, stop_script, tween, wait, wait_until
from apl_sprites.testing import play


def history(playing, read, ticks):
    seen = [read()]
    for _ in range(ticks):
        playing.step()
        seen.append(read())
    return seen


@pytest.mark.parametrize(("seconds", "ticks"), [(0, 1), (0.01, 1), (0.1, 2), (0.26, 5), (1, 20)])
def test_wait_is_the_nearest_number_of_ticks_and_at_least_one(seconds, ticks):
    class Waiting(Game):
        done = False

        def start(self):
            yield wait(seconds)
            self.done = True

    p = play(Waiting())
    assert history(p, lambda: p.game.done, ticks) == [False] * ticks + [True]


def test_locals_survive_a_yield_in_loops_branches_and_other_scripts():
    class Counting(Game):
        log = []

        def count(self, upto):
            seen = []
            for k in range(upto):
                seen.append(k)
                if k % 2:
                    yield
            return sum(seen)

        def start(self):
            for upto in (2, 4):
                self.log.append((yield from self.count(upto)) + upto)

    p = play(Counting())
    assert history(p, lambda: p.game.log, 4) == [[], [3], [3], [3, 10], [3, 10]]


def test_several_run_at_once_and_each_can_be_stopped_and_started_again():
    class Two(Game):
        a = b = 0
        running = True

        def fast(self, step):
            while True:
                self.a += step
                yield

        def slow(self):
            while True:
                self.b += 1
                yield wait(0.1)

        def start(self):
            start_script(self.fast(1))
            start_script(self.slow())
            yield wait(0.15)
            stop_script(self.fast)
            self.running = is_running(self.fast)
            yield wait(0.1)
            start_script(self.fast(10))

    p = play(Two())
    seen = history(p, lambda: (p.game.a, p.game.b), 6)
    assert [b for _, b in seen] == [1, 1, 2, 2, 3, 3, 4]
    assert [a for a, _ in seen] == [1, 2, 3, 3, 3, 13, 23]
    assert p.game.running is False


def test_a_script_can_stop_itself():
    class Once(Game):
        turns = 0

        def start(self):
            while True:
                self.turns += 1
                if self.turns == 2:
                    stop_script(self.start)
                yield

    p = play(Once())
    assert history(p, lambda: p.game.turns, 3) == [1, 2, 2, 2]


def test_each_sprite_has_its_own_and_they_end_with_it():
    class Fuse(Sprite):
        pool, left = 3, 0

        def start(self):
            for _ in range(self.left):
                yield
            game.burnt.append(self.left)
            Fuse.all()[-1].destroy()

    class Fuses(Game):
        burnt = []

        def start(self):
            for left in (2, 1, 3):
                Fuse.spawn(left=left)

    game = Fuses()
    p = play(game)
    assert history(p, lambda: p.game.burnt, 4) == [[], [1], [1, 2], [1, 2], [1, 2]]


def test_wait_until_goes_on_in_the_first_tick_in_which_it_holds():
    class Until(Game):
        n, at = 0, -1

        def start(self):
            goal = 3
            yield wait_until(lambda: self.n >= 0)
            self.at = 0
            yield wait_until(lambda: self.n >= goal)
            self.at = self.n

        def update(self):
            self.n += 1

    p = play(Until())
    assert history(p, lambda: p.game.at, 5) == [0, 0, 0, 0, 3, 3]


def test_glide_and_tween_move_each_tick_and_end_exactly():
    class Leaf(Sprite):
        def start(self):
            start_script(tween(self, "opacity", 0, 0.2, ease_in))
            start_script(tween(self, "angle", 0.3, 0.15))
            yield self.glide(8, -4, 0.2)

    class Fall(Game):
        def start(self):
            Leaf.spawn()

    p = play(Fall())
    leaf = p.one(Leaf)
    seen = history(p, lambda: (leaf.x, leaf.y, leaf.opacity), 5)
    assert seen == [(0, 0, 1), (2, -1, 15 / 16), (4, -2, 3 / 4), (6, -3, 7 / 16), (8, -4, 0), (8, -4, 0)]
    assert leaf.angle == 0.3


def test_a_touch_or_a_command_never_makes_one_skip_ahead():
    class Patient(Game):
        taps = rounds = 0

        @command("jump", tap=True)
        def tapped(self):
            self.taps += 1

        def start(self):
            while True:
                yield wait(0.5)
                self.rounds += 1

    p = play(Patient())
    for _ in range(9):
        p.tap(10, 10)
        p.say("jump")
        p.step()
    assert (p.game.taps, p.game.rounds) == (18, 0)
    p.step()
    assert p.game.rounds == 1


def test_an_update_that_yields_begins_again_only_when_it_has_ended():
    class Slow(Game):
        begun = 0

        def update(self):
            self.begun += 1
            yield wait(0.15)

    p = play(Slow())
    assert history(p, lambda: p.game.begun, 5) == [0, 1, 1, 1, 2, 2]


def test_start_runs_when_the_step_that_spawned_or_cloned_ends():
    class Cell(Sprite):
        pool, number = 2, 1

        def start(self):
            game.log.append(self.number)
            self.clone(number=2)

    class Dish(Game):
        log = []

        def start(self):
            Cell.spawn()
            self.log.append(0)

    game = Dish()
    assert play(game).game.log == [0, 1, 2]
