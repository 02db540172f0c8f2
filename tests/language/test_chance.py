"""`random`."""

import random
from collections import Counter

from apl_sprites import Game, Sprite
from apl_sprites.testing import play
from apl_sprites.testing.views import fields


class Casino(Game):
    def update(self):
        self.die = random.randint(1, 6)
        self.even = random.randrange(0, 10, 2)
        self.share = random.uniform(2, 3)
        self.word = random.choice(["a", "b", "c"])
        self.loaded = random.choices("xyz", weights=[3, 0, 1])[0]
        self.hand = random.sample(range(5), 2)
        self.deck = [1, 2, 3]
        random.shuffle(self.deck)


def draws(seed, ticks):
    p = play(Casino(), seed=seed)
    return [p.step() or fields(p.game) for _ in range(ticks)]


def test_every_outcome_comes_about_as_often_as_it_should():
    seen = draws(1, 300)
    dice, decks = Counter(each["die"] for each in seen), Counter(tuple(each["deck"]) for each in seen)
    assert sorted(dice) == [1, 2, 3, 4, 5, 6]
    assert len(decks) == 6
    assert all(30 < count < 70 for count in [*dice.values(), *decks.values()])
    assert {each["even"] for each in seen} == {0, 2, 4, 6, 8}
    assert {each["word"] for each in seen} == {"a", "b", "c"}
    assert all(2 <= each["share"] < 3 and len(set(each["hand"])) == 2 for each in seen)
    loaded = Counter(each["loaded"] for each in seen)
    assert (loaded["y"], round(loaded["x"] / 75)) == (0, 3)


def test_a_seed_gives_one_game():
    assert draws(5, 3) == draws(5, 3) != draws(6, 3)


def test_each_sprite_draws_from_a_stream_of_its_own():
    class Mote(Sprite):
        pool = 40

        def update(self):
            self.x, self.y = random.random(), random.random()

    class Dust(Game):
        def start(self):
            for _ in range(40):
                Mote.spawn()

    p = play(Dust())
    p.step()
    places = [(mote.x, mote.y) for mote in p.all(Mote)]
    assert len({value for place in places for value in place}) == 80
    assert len({(x < 0.5, y < 0.5) for x, y in places}) == 4
