import os

import pytest

from apl_sprites import Game, Grid, Sprite, command, saved
from apl_sprites.compiler import compile_game
from apl_sprites.errors import GameFault
from apl_sprites.testing import fields, play

TITLES = ["pawn", "knight", "bishop", "rook"]


class Walker(Sprite):
    pool = 2

    def update(self):
        self.x += 2

    @property
    def is_far(self):
        return self.x > 5 and self.x % 2 == 0


class Bare(Game):
    lives = 2
    speed = 3
    _turns = 0
    marks = [1]
    best = saved(None)
    place = saved((0, 0))
    board = saved(Grid(2, 1))

    def start(self):
        Walker.spawn(x=0)
        Walker.spawn(x=10)

    @command("lose")
    def lose(self):
        self.lives -= 1
        self._turns += 1
        self.marks.append(self.lives)
        self.place = self.lives, 5
        self.board[1, 0] = 7


class Rich(Bare):
    @property
    def over(self):
        return self.lives == 0

    @property
    def title(self):
        if self.over:
            return "nobody"
        return f"a {TITLES[self.lives]}"

    @property
    def share(self):
        return 6 / self.lives

    @property
    def total(self):
        return self.marks[0] + len(Walker.all())

    @property
    def mean(self):
        return sum(self.marks) / len(self.marks)

    @property
    def folder(self):
        return os.getcwd()

    @property
    def next_ticket(self):
        self.speed += 1
        return self.speed


@pytest.fixture(scope="module")
def rich():
    return compile_game(Rich())


def lose(p):
    p.say("lose")
    p.step()


def test_a_property_reads_as_a_field_does(rich):
    p = play(rich)
    assert fields(p.game, "over", "title", "share", "total") == {
        "over": False,
        "title": "a bishop",
        "share": 3,
        "total": 3,
    }
    assert [walker.is_far for walker in p.all(Walker)] == [False, True]
    lose(p)
    lose(p)
    assert (p.game.over, p.game.title, p.game.total) == (True, "nobody", 3)
    p.step()
    assert p.first(Walker).is_far


def test_a_fault_in_a_property_is_raised_where_it_is_read(rich):
    p = play(rich)
    lose(p)
    lose(p)
    with pytest.raises(GameFault, match="6 / self"):
        p.game.share  # noqa: B018
    p.step()


def test_properties_add_nothing_to_the_document(rich):
    bare = compile_game(type("Rich", (Bare,), {})())
    assert (rich.document, rich.tables, rich.skill["exposed"]) == (bare.document, bare.tables, bare.skill["exposed"])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("next_ticket", "is a property"),
        ("mean", "is a property"),
        ("folder", "is a property"),
        ("lose", "is a method"),
        ("speed", "never changes"),
        ("_turns", "underscore"),
        ("ovre", 'Did you mean "over"'),
        ("zzz", 'Its fields are .*"lives"'),
    ],
)
def test_what_cannot_be_read_is_called_what_it_is(rich, name, reason):
    with pytest.raises(AttributeError, match=reason):
        getattr(play(rich).game, name)


def test_saved_is_what_the_store_holds(rich):
    p = play(rich)
    lose(p)
    lose(p)
    assert p.saved["place"] == (1, 5)
    p.wait(3)
    assert p.saved == {"best": None, "place": (0, 5), "board": [[0, 7]]}
    assert play(rich, saves=p.saved).game.board[1, 0] == 7
    assert play(rich).saved == {}
