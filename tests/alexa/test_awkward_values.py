"""Awkward values, all the way from a compiled game to the store and back."""

import json

import pytest

from apl_sprites.alexa.saves import MemoryStore, Save
from apl_sprites.bundle import REPORT_SECONDS
from apl_sprites.testing import play

GAME = "awkward/game.py"
AWKWARD = "${1+1} #{2} @k <b>&amp;'\"\\ 🐇"
REMEMBERED = {
    "lives": 0,
    "motto": "",
    "gem": "JADE",
    "route": [],
    "third": 1 / 3,
    "huge": 2**53 - 1,
    "rows": [[], [1, 2, 3], []],
    "notes": [("first", 1), (AWKWARD, 2)],
    "gaps": [None, 2, None],
    "later": ["@k", "true", "12"],
    "names": [AWKWARD],
    "place": (2, ""),
}


@pytest.mark.parametrize(
    ("phrase", "fields", "label"),
    [
        ("remember", REMEMBERED, AWKWARD),
        ("forget", dict.fromkeys(["lives", "motto", "gem", "route", "place"]), "first"),
        ("fetch", {"notes": [("${[[1], [2]]} @3", 2)]}, "${[[1], [2]]} @3"),
    ],
)
def test_saved_values_come_back_as_they_were(phrase, fields, label):
    first = play(GAME)
    first.say(phrase)
    first.wait(3 * REPORT_SECONDS)
    second = play(GAME, saves=first.saves)
    assert {name: getattr(second.game, name) for name in fields} == fields
    assert second.labels == [label]


def test_a_save_from_a_build_with_other_types_loses_nothing():
    store = MemoryStore()
    store.write("player", Save({"lives": 7.5, "third": 2, "motto": 12, "names": ["a", 1]}, revision=1))
    p = play(GAME, saves=store)
    assert (p.game.lives, p.game.third, p.game.motto, p.game.names) == (7, 2, "none yet", ["a"])
    p.say("remember")
    p.wait(2 * REPORT_SECONDS)
    aside = {"lives (set aside)": [7.5], "motto (set aside)": [12], "names (set aside)": [["a", 1]]}
    assert store.read("player").fields == json.loads(json.dumps(REMEMBERED | aside | {"names": ["a", AWKWARD]}))


def test_a_command_of_several_scenes_runs_once_in_each():
    p, counts = play(GAME), []
    assert [each["scene"] for each in p.bundle.skill["commands"] if each["name"] == "Counter.count"] == [
        "Hall",
        "Cellar",
    ]
    for _ in range(3):
        p.say("count")
        p.say("onward")
        p.step(2)
        counts.append(p.game.counted)
    assert counts == [1, 2, 102]
