import random

import pytest

from apl_sprites import Box, Game, Sprite, command, overlaps
from apl_sprites.testing import fields, play
from tests.game.helpers import cells, game, refuses, trace

SHEET = cells()


def edges(sprite, cls):
    x, y, scale, flip = fields(sprite, "x", "y", "scale", "flip_x").values()
    box = cls.hitbox
    across, down = {"center": (0.5, 0.5), "feet": (0.5, 1), "topleft": (0, 0)}[cls.anchor]
    left = x + ((-box.at[0] if flip else box.at[0]) - across * box.width) * scale
    top = y + (box.at[1] - down * box.height) * scale
    return left, top, left + box.width * scale, top + box.height * scale


@pytest.mark.parametrize(
    ("count", "grows", "same_class"), [(3, False, False), (14, False, False), (14, False, True), (8, True, False)]
)
def test_overlaps_agree_with_testing_every_pair(count, grows, same_class):
    class Drifter(Sprite):
        number = 0

        def update(self):
            self.x = random.randint(-30, 30)
            self.y += random.randint(-6, 6)
            self.flip_x = random.random() < 0.5
            if grows:
                self.scale = random.choice([0.5, 1, 2])

    class Rock(Drifter):
        pool, anchor, hitbox = count, "feet", Box(20, 10, at=(4, 2))

    class Ship(Drifter):
        pool, anchor, hitbox = count, "topleft", Box(8, 14, at=(3, 0))

        @overlaps("Ship" if same_class else Rock)
        def touching(self, other):
            game.touching.append((self.number, other.number))

        @overlaps("Ship" if same_class else Rock, first=True)
        def meeting(self, other):
            game.meeting.append((self.number, other.number))

    class Space(Game):
        touching = meeting = [(0, 0)]
        told = ([(0, 0)], [(0, 0)])
        made = 0

        def update(self):
            self.told = self.touching.copy(), self.meeting.copy()
            self.touching.clear()
            self.meeting.clear()
            if self.made > 4 * count:
                Rock.first().destroy()
                Ship.first().destroy()
            for _ in range(count // 3):
                Rock.spawn(number=self.made + 1, y=random.randint(-20, 20))
                Ship.spawn(number=self.made + 2, y=random.randint(-20, 20))
                self.made += 2

    p, target, before, total = play(Space()), Ship if same_class else Rock, set(), 0
    p.step()
    for _ in range(16):
        ships, others = ({s.number: edges(s, cls) for s in p.all(cls)} for cls in (Ship, target))
        pairs = {
            (m, n)
            for m, a in ships.items()
            for n, b in others.items()
            if m != n and a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
        }
        p.step()
        touching, meeting = p.game.told
        assert (sorted(touching), sorted(meeting)) == (sorted(pairs), sorted(pairs - before))
        before, total = pairs, total + len(pairs)
    assert total > 5


@pytest.mark.parametrize("size", [2, 20])
def test_a_destroyed_carrot_is_never_eaten_twice_and_a_destroyed_eater_eats_no_more(size):
    class Carrot(Sprite):
        sheet, pool = SHEET, size

    class Rabbit(Sprite):
        sheet, pool = SHEET, 3

        @overlaps(Carrot)
        def eat(self, carrot):
            carrot.destroy()
            self.destroy()
            game.score += 1

    class Meadow(Game):
        score = 0

        def start(self):
            for n in range(3):
                Rabbit.spawn(x=n)
            Carrot.spawn()
            Carrot.spawn()

    p = play(Meadow())
    p.step(3)
    assert (p.game.score, [rabbit.x for rabbit in p.all(Rabbit)]) == (2, [2])


@pytest.mark.parametrize("size", [1, 20])
def test_handlers_get_the_overlaps_of_the_last_frame(size):
    class Wall(Sprite):
        sheet, pool = SHEET, size

    class Ghost(Sprite):
        sheet = SHEET
        touches_seen = 0

        @command("go to {x}")
        def go_to(self, x):
            self.x = x

        @overlaps(Wall)
        def touch(self, wall):
            self.touches_seen += 1

    class House(Game):
        def start(self):
            Wall.spawn(x=100)
            Ghost.spawn(x=84)

    p = play(House())
    ghost = p.one(Ghost)
    p.step()
    p.say("go to 85")
    p.step()
    assert ghost.touches_seen == 0
    p.say("go to 0")
    assert trace(p, lambda: ghost.touches_seen, 3) == [0, 1, 1]


def test_subclasses_count_and_the_handler_gets_each_as_its_own_class():
    class Fruit(Sprite):
        sheet, worth = SHEET, 1

    class Melon(Fruit):
        pool, worth, hitbox = 10, 10, (40, 40)

    class Mouth(Sprite):
        sheet = SHEET

        @overlaps(Fruit, first=True)
        def taste(self, fruit):
            game.score += fruit.worth

    class Lunch(Game):
        score = 0
        near = (False, False)

        def start(self):
            mouth = Mouth.spawn()
            Fruit.spawn(x=10)
            self.near = mouth.touches(Melon.spawn(x=25)), mouth.touches(Melon.spawn(x=28))

    p = play(Lunch())
    p.step(4)
    assert (p.game.score, p.game.near) == (11, (True, False))


def test_mistakes():
    def with_one(cls):
        return type("Stage", (Game,), {"start": lambda self: cls.spawn()})

    class Named(Sprite):
        sheet = SHEET

        @overlaps("Nmaed")
        def hit(self, other):
            pass

    class Sizeless(Sprite):
        @overlaps("Sizeless")
        def hit(self, other):
            pass

    class Boxed(Sprite):
        sheet, blade = SHEET, Box(4, 4)

        @overlaps("Boxed", box="bldae")
        def hit(self, other):
            pass

    class Idle(Boxed):
        @overlaps("Idle", box="blade")
        def hit(self, other):
            other.x += 1

    class OnGame(Game):
        @overlaps(Named)
        def hit(self, other):
            pass

    refuses(with_one(Named), '"Nmaed" is not a sprite class', '"Named"')
    refuses(with_one(Sizeless), "have no size", "hitbox")
    refuses(with_one(Boxed), 'no box "bldae"', '"blade"')
    refuses(with_one(Idle), 'nothing switches on Idle\'s box "blade"')
    refuses(OnGame, "only a sprite")
