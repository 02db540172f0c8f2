"""Dicts, sets and objects, between a compiled game, its store and its server."""

from apl_sprites.alexa.saves import FileStore, MemoryStore, Save
from apl_sprites.testing import play

GAME = "containers/game.py"


def after(phrase, saves=None):
    p = play(GAME, saves=saves)
    p.say(phrase)
    p.wait(2.2)
    return p


def test_they_are_stored_as_plain_json_and_come_back(tmp_path):
    store = FileStore(tmp_path / "saves.json")
    after("gather", store)
    assert store.read("player").fields == {
        "bag": {"rope": 1, "@gem": 2},
        "marks": [[[0, 0], "start"], [[1, 2], "${x}"]],
        "seen": [{"x": 0, "y": 0}, {"x": 1, "y": 2}],
        "tally": [[7, 1]],
        "words": {"a": 1},
        "hero": {"coins": 5, "lives": 3, "steps": list(range(300))},
    }
    again = after("gather", store)
    assert again.game.total == 4 + 2 + 2 + 2 + 600
    assert again.say("how many") == "10 coins and 1 rope"


def test_the_server_gets_and_gives_them():
    assert after("trade").say("how many") == "0 coins and 14 rope"


def test_they_outlive_a_change_of_their_fields():
    store = MemoryStore()
    old = {"hero": {"steps": [], "coins": 8.5}, "bag": {"map": "old", "rope": 2.5}, "seen": [{"x": 4}, "here"]}
    store.write("player", Save(old, revision=1))
    after("gather", store)
    fields = store.read("player").fields
    assert (fields["hero"]["coins"], fields["hero"]["lives"]) == (13, 3)
    assert fields["bag"] == {"rope": 2, "@gem": 2}
    assert fields["seen"] == [{"x": 0, "y": 0}, {"x": 1, "y": 2}, {"x": 4, "y": 0}]
    assert {name: fields[f"{name} (set aside)"][0] for name in old} == old
