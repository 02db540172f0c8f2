import random

import pytest

from apl_sprites import Game, Scene, Sprite, command, wait
from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.game.helpers import SMALL, cells, game, refuses, seen, trace, warns, work


def test_fifty_sprites_spawned_in_one_loop_each_get_their_own_fields():
    class Dot(Sprite):
        pool = 50
        began_at = 0

        def start(self):
            self.began_at = self.x

    class Dots(Game):
        def start(self):
            for n in range(50):
                Dot.spawn(x=n * 6, y=n)

    assert [(dot.x, dot.y, dot.began_at) for dot in play(Dots()).all(Dot)] == [(n * 6, n, n * 6) for n in range(50)]


def test_a_clone_copies_its_parents_fields_at_the_call_and_shares_no_list():
    class Cell(Sprite):
        pool = 3
        genes = [1]
        age = 0

        @command("split")
        def split(self):
            self.age, self.flip_x = 7, True
            self.genes.append(2)
            self.clone(y=5).genes.append(3)
            self.age = 8
            self.genes.append(4)

    class Dish(Game):
        def start(self):
            Cell.spawn(x=10)

    p = play(Dish())
    p.say("split")
    p.step()
    found = [(cell.x, cell.y, cell.age, cell.flip_x, cell.genes) for cell in p.all(Cell)]
    assert found == [(10, 0, 8, True, [1, 2, 4]), (10, 5, 7, True, [1, 2, 3])]


def test_a_full_pool_gives_a_sprite_that_is_false_and_inert():
    class Ball(Sprite):
        pool = 2

    class Box(Game):
        got = [True]

        def start(self):
            for n in range(3):
                ball = Ball.spawn(x=n)
                self.got.append(bool(ball))
                ball.y = n + 10
            ball.destroy()

    p = play(Box())
    assert p.game.got[1:] == [True, True, False]
    assert [(ball.x, ball.y) for ball in p.all(Ball)] == [(0, 10), (1, 11)]


def test_without_a_pool_a_second_sprite_is_a_fault():
    class Hero(Sprite):
        pass

    class Twice(Game):
        def update(self):
            Hero.spawn()

    p = play(Twice())
    p.step()
    with pytest.raises(GameFault, match=r"(?s)test_pools.py:\d+: there is room for only 1 of Hero.*pool = 10"):
        p.step()


def test_each_subclass_has_its_own_pool_and_all_includes_them():
    class Enemy(Sprite):
        pool = 2

    class Boss(Enemy):
        pass

    class Arena(Game):
        counts = (0, 0)
        first_x = 0

        def start(self):
            for n in range(3):
                Enemy.spawn(x=n)
                Boss.spawn(x=10 + n)

        def update(self):
            self.counts, self.first_x = (len(Enemy.all()), len(Boss.all())), Enemy.first().x
            Enemy.first().destroy()

    p = play(Arena())
    p.step()
    assert trace(p, lambda: (*p.game.counts, p.game.first_x), 4) == [(4, 2, 0), (3, 2, 1), (2, 2, 10), (1, 1, 11)]


def test_a_stale_reference_never_means_the_next_occupant():
    class Fly(Sprite):
        pool = 1

    class Pond(Game):
        first = None
        revived = False

        def start(self):
            self.first = Fly.spawn()

        def update(self):
            Fly.first().destroy()
            new = Fly.spawn(x=5)
            self.first.x = 99
            self.first.destroy()
            self.revived = self.revived or bool(self.first) or self.first == new

    p = play(Pond())
    assert trace(p, lambda: p.one(Fly).x, 8) == [0] + [5] * 7
    assert not p.game.revived


def test_sprites_hold_references_to_each_other():
    class Link(Sprite):
        pool = 3
        ahead = None

        def update(self):
            self.x = self.ahead.x - 10 if self.ahead else self.x + 1

    class Chain(Game):
        def start(self):
            Link.spawn(ahead=Link.spawn(ahead=Link.spawn(x=50)))

    p = play(Chain())
    p.step(3)
    assert [link.x for link in p.all(Link)] == [53, 42, 31]


def test_a_method_runs_on_after_destroy_and_reads_its_fields():
    class Rock(Sprite):
        pool = 1

        def update(self):
            self.destroy()
            self.destroy()
            Rock.spawn(x=self.x + 1)
            game.last = self.x

    class Field(Game):
        last = 0

        def start(self):
            Rock.spawn(x=5)

    p = play(Field())
    p.step(4)
    assert (p.game.last, p.one(Rock).x) == (8, 9)


def test_a_slot_is_as_new_for_its_next_occupant():
    class Spark(Sprite):
        pool = 1
        trail = [0]

        def start(self):
            game.fresh = game.fresh and self.trail == [0] and self.opacity == 1 and self.vx == 0
            self.trail.append(1)
            self.opacity, self.vx = 0.5, 3
            yield wait(0.2)
            game.late += 1

    class Fire(Game):
        fresh = True
        late = 0

        def update(self):
            Spark.first().destroy()
            Spark.spawn()

    p = play(Fire())
    p.step(12)
    assert (p.game.fresh, p.game.late) == (True, 0)


@pytest.mark.parametrize("seed", [1, 2])
def test_no_slot_leaks_however_sprites_come_and_go(seed):
    class Bug(Sprite):
        pool = 8

        def start(self):
            if random.random() < 0.2:
                self.destroy()

        def update(self):
            if random.random() < 0.3:
                self.clone()
            if random.random() < 0.3:
                Bug.first().destroy()
            if random.random() < 0.2:
                self.destroy()

    class Swarm(Game):
        filled = 0

        def update(self):
            Bug.spawn()

        @command("refill")
        def refill(self):
            for bug in Bug.all():
                bug.destroy()
            self.filled = sum(bool(Bug.spawn()) for _ in range(10))

        @command("again")
        def again(self):
            self.restart()

    p = play(Swarm(), seed=seed)
    for tick in range(60):
        if tick % 25 == 10:
            p.say("again")
        p.step()
        assert len(set(p.all(Bug))) == len(p.all(Bug)) <= 8
    p.say("refill")
    p.step()
    assert p.game.filled == 8


def test_free_slots_cost_nothing_and_are_not_drawn():
    def swarm(size):
        class Bee(Sprite):
            sheet = cells()
            pool = size
            vx = 20

        class Hive(Game):
            def start(self):
                for n in range(5):
                    Bee.spawn(x=40, y=20 + 20 * n)

        p = play(Hive(), screen=SMALL)
        p.step(2)
        return p

    few, many = swarm(20), swarm(200)
    assert work(many).commands <= work(few).commands
    assert work(many).bindings <= work(few).bindings + 10 * 180 / 16
    assert seen(many, (2, 2), (62, 20)) == [None, 0]


def test_the_same_seed_gives_the_same_game_and_each_sprite_has_its_own_stream():
    class Die(Sprite):
        pool = 3

        def update(self):
            self.x = random.random()

    class Dice(Game):
        def start(self):
            for _ in range(3):
                Die.spawn()

    def rolls(game, seed):
        p = play(game, seed=seed)
        p.step(2)
        return [die.x for die in p.all(Die)]

    built = play(Dice()).bundle
    assert rolls(built, 1) == rolls(built, 1)
    assert len({*rolls(built, 1), *rolls(built, 2)}) == 6


def test_mistakes():
    class Ball(Sprite):
        speed = 1

        def update(self):
            self.x += self.speed

    class Positional(Game):
        def start(self):
            Ball.spawn(1, 2)

    class Misspelt(Game):
        def start(self):
            Ball.spawn(sped=2)

    class Called(Game):
        def start(self):
            Ball(1, 2)

    refuses(Positional, "spawn takes fields by name")
    warns(Misspelt, '"sped"', '"speed"')
    refuses(Called, "by name")


@pytest.mark.parametrize("room", [2, 50])
@pytest.mark.parametrize("by_scene", [False, True])
def test_a_destroyed_sprite_can_be_read_for_the_rest_of_the_tick_and_never_again(room, by_scene):
    class Foe(Sprite):
        pool = room
        bounty = 0

    class Later(Scene):
        pass

    class Hunt(Game):
        foe = None
        paid = []

        def start(self):
            self.foe = Foe.spawn(bounty=5)
            yield
            if by_scene:
                self.go(Later)
            else:
                self.foe.destroy()
                Foe.spawn(bounty=6)
            self.paid.append(self.foe.bounty)
            yield
            self.paid.append(self.foe.bounty)

    p = play(Hunt())
    p.step()
    with pytest.raises(GameFault, match="this sprite was destroyed"):
        p.step()
    assert p.game.paid == [5]
