"""Compiled games keep a player's progress: through updates, with awkward numbers, and when saves are large or slow."""

import json
import math
from unittest import mock

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from apl_sprites.alexa.handler import log_error
from apl_sprites.bundle import LOAD_TIMEOUT_SECONDS, REPORT_SECONDS
from apl_sprites.errors import GameFault
from apl_sprites.limits import RESPONSE_BYTES
from apl_sprites.testing import conversation, play
from tests.language.harness import build, game_of

pytestmark = pytest.mark.usefixtures("no_pauses")


def game(fields, action="pass", classes=""):
    return build(game_of(f'name = "long game"\n{fields}\n@command("act", key="a")\ndef act(self): {action}', classes))


def act(p, times=1):
    for _ in range(times):
        p.press("a")
        p.step()
    return p


def left(p):
    p.say("stop")
    return p.saves


COINS = "coins = saved(0)", "self.coins += 1"


def test_a_device_that_is_only_open_neither_writes_nor_hinders():
    first = act(play(game(*COINS)), 5)
    first.wait(3)
    second = play(first.bundle, saves=first.saves)
    act(first, 5).wait(3)
    stored = first.saves.read("player")
    second.wait(20)
    assert left(second).read("player") == stored
    left(act(first, 5))
    assert first.saved == {"coins": 15}


def test_a_failed_write_is_soon_repeated_and_the_player_hears_if_it_keeps_failing():
    p = play(game(*COINS))
    with mock.patch.object(p.saves, "write", side_effect=TimeoutError):
        act(p).wait(REPORT_SECONDS + 1)
        assert p.speech[1:] == []
        p.wait(10 * REPORT_SECONDS)
        assert p.speech[1:] == ["I can't save your progress right now."]
    p.wait(REPORT_SECONDS + 0.1)
    assert p.saved == {"coins": 1}
    with mock.patch.object(p.saves, "write", side_effect=TimeoutError):
        assert act(p).say("stop") == "I can't save your progress right now."


HERO = "@dataclass\nclass Hero:\n    level: int = 1\n    {}"
PLAIN = "class Hero:\n    def __init__(self, level=1, at=(3, 4)):\n        self.level = level\n        {}"


@pytest.mark.parametrize(
    ("template", "line", "default"),
    [
        (HERO, "new: list = field(default_factory=lambda: [7])", [7]),
        (HERO, "new: dict = field(default_factory=lambda: {'a': 1})", {"a": 1}),
        (HERO, "new: Job = Job.MAGE", "MAGE"),
        (HERO, "new: tuple = (1, 2)", (1, 2)),
        (PLAIN, "self.new = at", (3, 4)),
        (PLAIN, "self.new, self.other = Job.MAGE, 2", "MAGE"),
    ],
)
def test_an_object_gains_an_attribute_at_any_depth(template, line, default):
    parts = "hero = saved(Hero())\nparty = saved([])", "self.hero.level += 1; self.party.append(Hero(9))"
    header = "from dataclasses import field\nJob = Enum('Job', 'KNIGHT MAGE')\n"
    saves = left(act(play(game(*parts, header + template.format("")))))
    p = play(game(*parts, header + template.format(line)), saves=saves)
    assert [(each.level, each.new) for each in (p.game.hero, *p.game.party)] == [(2, default), (9, default)]


@pytest.mark.parametrize(
    ("old", "new", "action", "expected"),
    [
        ("[0] * 2", "[0] * 4", "self.x[1] += 3", [0, 3, 0, 0]),
        ("[1]", "[1, 1, 1]", "self.x.append(5)", [1, 5, 1]),
        ("[1, 2]", "[1, 2, 3]", "self.x.pop()", [1]),
        ("[1, 2]", "[1, 2, 3]", "self.x = self.x[1:]", [2]),
        ("[1, 2]", "[1, 2, 3]", "self.x = [n for n in self.x if n > 1]", [2]),
        ("[1, 2]", "[1, 2, 3]", "del self.x[len(self.x) - 2]", [2]),
        ("[1, 2]", "[1, 2, 3]", "self.x.clear()", []),
        ("[[0], [0]]", "[[0, 8], [0, 9], [7]]", "self.x[1][0] = 3", [[0, 8], [3, 9], [7]]),
        ("[[0, 1]]", "[[0, 1, 2], [7]]", "self.x[0].pop()", [[0], [7]]),
        ("{'a': 0}", "{'a': 0, 'b': 2}", "self.x['a'] += 4", {"a": 4, "b": 2}),
        ("{'a': 0, 'b': 1}", "{'a': 0, 'b': 1, 'c': 2}", "self.x.pop('a')", {"b": 1}),
        ("{'a': [0]}", "{'a': [0, 1], 'b': [2]}", "self.x['a'][0] = 4", {"a": [4, 1], "b": [2]}),
        ("{1}", "{1, 2}", "self.x.add(5)", {1, 2, 5}),
        ("{1, 3}", "{1, 2, 3}", "self.x.discard(1)", {3}),
        ("Grid(2, 1)", "Grid(3, 2)", "self.x[1, 0] = 4", [[0, 4, 0], [0, 0, 0]]),
    ],
)
def test_new_items_and_keys_are_added_only_where_the_game_removes_none(old, new, action, expected):
    saves = left(act(play(game(f"x = saved({old})", action))))
    assert play(game(f"x = saved({new})", action), saves=saves).saved == {"x": expected}


@pytest.fixture(scope="module")
def numbers():
    fields = "best = saved({'easy': math.inf})\nxs = saved([0.5])\nbig = saved(1)\nturn = saved(0)"
    return game(fields, "self.xs = [-x for x in self.xs]; self.big += self.big; self.best['hard'] = 0.1")


@settings(derandomize=True, max_examples=15, deadline=None, phases=[Phase.generate])
@given(st.lists(st.floats(), max_size=70), st.integers(1, 900))
def test_any_number_goes_to_the_device_and_back_exactly(numbers, drawn, power):
    xs = [*drawn, 1 / 3, 2e19, 5e-324, 1.7976931348623157e308, 2**53 - 1.0, 999999999.999999, math.inf, math.nan]
    saves = left(act(play(numbers, saves={"xs": xs, "big": 2**power})))
    fields = saves.read("player").fields
    assert repr([x + 0.0 for x in fields["xs"]]) == repr([-x + 0.0 for x in xs])
    assert (fields["big"], fields["best"]) == (2 ** (power + 1), {"easy": math.inf, "hard": 0.1})


DIARY = """
visits = saved(0)
notes = saved([""])
seen = 0
def start(self): self.seen = len(self.notes)
"""
NOTES = [f"{number} うさぎ ${{1}} '\"\\\n" + "あ" * 100 for number in range(120)]


@pytest.fixture(scope="module")
def diary():
    return game(DIARY, "self.visits += 1; self.notes[0] = 'new'")


def relaunched(p, network=lambda reply: reply):
    """Launch again, with a hand on the replies to reports, and no time passed."""
    event = p.conversation.event
    p.conversation.event = lambda arguments: network(event(arguments))
    p._obey(p.conversation.launch())
    return p


def test_a_large_save_comes_in_small_parts_before_the_game_starts(diary):
    p, sizes = play(diary, saves={"notes": NOTES}), []
    assert (p.game.notes, p.game.seen) == (NOTES, len(NOTES))
    relaunched(p, lambda reply: sizes.append(len(json.dumps(reply.response))) or reply)
    act(p)
    assert (p.game.seen, p.game.visits) == (0, 0)
    p.wait(3)
    assert len(sizes) > 4
    assert max(sizes) < RESPONSE_BYTES
    assert p.saved == {"visits": 1, "notes": ["new", *NOTES[1:]]}


def test_parts_may_be_lost_or_repeated_and_the_save_may_change_meanwhile(diary):
    p, replies = play(diary, saves={"notes": NOTES}), []

    def network(reply):
        replies.append(reply)
        if len(replies) == 3:
            left(act(play(diary, saves=p.saves)))
        return replies[0] if len(replies) in (2, 6) else reply

    relaunched(p, network).wait(10)
    assert (p.game.visits, p.game.notes) == (1, ["new", *NOTES[1:]])


def test_if_a_part_never_comes_the_player_is_told_and_nothing_is_written(diary):
    p = play(diary, saves={"notes": NOTES})
    stored = p.saves.read("player")
    relaunched(p).step(2)
    with mock.patch.object(p.saves, "read", side_effect=TimeoutError):
        p.wait(LOAD_TIMEOUT_SECONDS + 3 * REPORT_SECONDS)
    assert ["nothing from this visit" in line for line in p.speech[2:]] == [True]
    assert (act(p).game.visits, p.game.seen) == (1, 1)
    p.wait(3)
    assert left(p).read("player") == stored


def test_a_field_that_is_too_large_costs_only_itself():
    diary = game("best = saved(0)\nnotes = saved([''])", "self.best += 1; self.notes += ['x' * 900] * 30")
    with mock.patch.object(conversation, "_surface", log_error):
        p = act(play(diary))
        left(act(p))
    assert (p.saved["best"], len(p.saved["notes"])) == (2, 31)
    with pytest.raises(GameFault, match="notes is too large"):
        left(act(play(diary, saves=p.saves)))


def test_a_devices_first_fault_is_logged_once_with_its_place(caplog):
    p = play(game("items = [1]\nat = 0", "self.at += 1; self.items[self.at] += 1"))
    p.raise_fault = lambda: None
    act(p, 2).wait(20)
    [line] = caplog.messages
    fault = p.bundle.faults[int(p._faults[0])]
    assert line.endswith(f"{fault['file'].rpartition('/')[2]}:{fault['line']}: {fault['cause']}")
