"""A saved constant object outlives an update to its attributes, and never becomes another."""

import pytest

from apl_sprites.alexa.migration import migrate
from apl_sprites.testing import play
from tests.alexa.test_progress import act, game, left
from tests.language.harness import game_of, refusal

CORN, CARROT, DEARER = "C(name='corn', price=5)", "C(name='carrot', price=5)", "C(name='carrot', price=6)"


def migrated(saved, current):
    item = {"kind": "symbol", "names": {str(number): name for number, name in enumerate(current)}}
    return migrate({"bag": saved}, {"bag": {"kind": "list", "item": item}}).get("bag", [])


@pytest.mark.parametrize(
    ("old", "new", "others"),
    [
        (CARROT, DEARER, [CORN]),
        (CARROT, "C(days=2, name='carrot')", [CORN]),
        ("C(text='A, (b', name=\"it's\")", "C(text='New', name=\"it's\")", ["C(text='A, (b', name='cave')"]),
        ("C(at=(1, 2), kind='a', hp=inf)", "C(at=(1, 3), kind='a', hp=4)", ["C(at=(1, 2), kind='b', hp=inf)"]),
        ("C(suit='S', rank=1, worth=1)", "C(suit='S', rank=1, worth=11)", ["C(suit='S', rank=2, worth=2)"]),
        ("C(level=1, foes=3, speed=2)", "C(level=1, foes=4, speed=2)", ["C(level=2, foes=5, speed=2)"]),
    ],
)
def test_a_changed_constant_is_found(old, new, others, caplog):
    assert migrated([old, *others, old], [*others, new]) == [new, *others, new]
    assert not caplog.messages


@pytest.mark.parametrize(
    ("old", "current"),
    [
        (CARROT, [CORN]),
        (CARROT, ["Seed(name='carrot', price=5)"]),
        (CARROT, [DEARER, "C(name='carrot', price=7)"]),
        (CARROT + " 2", [CARROT]),
        ("C(kind='arm', called='sword')", ["C(kind='arm', called='axe')", "C(kind='food', called='pie')"]),
        ("C(suit='S', rank=5, worth=1)", ["C(suit='S', rank=6, worth=1)", "C(suit='S', rank=7, worth=2)"]),
        ("C(x=1, y=2)", ["C(x=1, y=5)", "C(x=3, y=4)"]),
    ],
)
def test_one_that_is_gone_or_unclear_becomes_no_other(old, current):
    assert migrated([old], current) == []


def test_two_constants_of_a_save_stay_two_and_the_loss_is_logged(caplog):
    assert migrated([CARROT, DEARER], [DEARER]) == [DEARER]
    assert caplog.messages == ["Part of the saved bag no longer fits its field. Values set aside: 1."]


FARM = """
@dataclass(frozen=True)
class Crop:
    name: str
    price: int
@dataclass
class Plot:
    crop: object = None
CROP = Crop({!r}, {})
"""


def test_a_farm_keeps_its_crops_at_any_depth_and_a_rollback_finds_them(caplog):
    def farm(*crop):
        fields = "last = saved(None)\nplots = saved([Plot(), Plot()])\nbarn = saved({})"
        action = "self.last = self.plots[1].crop = CROP; self.barn[CROP] = self.barn.get(CROP, 0) + 1"
        return game(fields, action, FARM.format(*crop))

    first = farm("carrot", 5)
    saves = left(act(play(first)))
    p = play(farm("carrot", 6), saves=saves)
    assert p.game.last == p.game.plots[1].crop == ("carrot", 6)
    saves = left(act(p))
    assert play(first, saves=saves).game.barn == {("carrot", 5): 2}
    assert not caplog.messages
    assert play(farm("corn", 6), saves=saves).game.plots[1].crop is None
    assert any("saved plots" in message for message in caplog.messages)


ROOMS = """
class Room:
    def __init__(self, name):
        self.name, self.exits, self.seen = name, {}, False
hall, cave = Room("hall"), Room("cave")
hall.exits["on"], cave.exits["on"] = cave, hall
"""


def test_rooms_with_exits_are_saved_while_they_are_constants():
    walk = "self.here = self.here.exits['on']"
    bundle = game("here = saved(hall)", walk, ROOMS)
    p = play(bundle, saves=left(act(play(bundle))))
    assert p.game.here.name == "cave"
    assert act(p).game.here.name == "hall"
    message, _ = refusal(game_of(f"here = saved(hall)\ndef update(self): {walk}; self.here.seen = True", ROOMS))
    assert "lead back to their own class" in message
