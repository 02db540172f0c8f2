import copy
import json
import math
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

from apl_sprites.alexa import retrying
from apl_sprites.alexa.dynamo import DynamoStore
from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.saves import FileStore, MemoryStore, Outdated, Save
from apl_sprites.alexa.turn import Turn
from apl_sprites.bundle.forms import as_json
from apl_sprites.bundle.text import to_device
from apl_sprites.testing import play
from tests.alexa.handmade import INT, SECRETS, TEXT, Device, bundle, intent, speech

STORED = Path(__file__).with_name("stored")
USER = SECRETS["userId"]
pytestmark = pytest.mark.usefixtures("no_pauses")


def launched(store, **saved):
    device = Device(bundle(saved=saved or {"best": INT}), store)
    device.launch()
    return device


def restored(store, **saved):
    return launched(store, **saved).restored(*saved or ["best"])


def test_a_save_comes_back_with_no_notice_of_the_sessions_end(store):
    launched(store).report(1, [7])
    assert restored(store) == {"best": 7}
    assert store.read("someone else") is None


def test_a_write_needs_the_revision_before_it(store):
    for revision, is_accepted in [(2, False), (1, True), (1, False), (3, False), (2, True), (2, False)]:
        with nullcontext() if is_accepted else pytest.raises(Outdated):
            store.write(USER, Save({"best": revision, "time": math.inf}, revision, backup={"é": None}))
    assert store.read(USER) == Save({"best": 2, "time": math.inf}, 2, backup={"é": None})


def test_a_write_between_a_read_and_its_write_is_merged(store):
    first, second = (launched(store, best=INT | {"initial": 0}, coins=INT | {"initial": 0}) for _ in range(2))
    write = store.write

    def interrupted(user, save):
        store.write = write
        second.report(1, [0, 9])
        write(user, save)

    store.write = interrupted
    first.report(1, [5, 0])
    assert store.read(USER).fields == {"best": 5, "coins": 9}


def test_a_late_or_repeated_report_overwrites_nothing(store):
    first = launched(store)
    for version, best in [(2, 20), (1, 10), (2, 99)]:
        first.report(version, [best])
    second = launched(store)
    assert second.restored("best") == {"best": 20}
    second.report(1, [30])
    first.report(2, [20])
    assert restored(store) == {"best": 30}


def test_adding_or_removing_a_field_loses_no_other(store):
    launched(store, best=INT, coins=INT).report(1, [1, 2])
    changed = launched(store, who=TEXT, coins=INT)
    assert changed.restored("who", "coins") == {"coins": 2}
    changed.report(1, ["me", 3])
    assert restored(store, best=INT, coins=INT, who=TEXT) == {"best": 1, "coins": 3, "who": "me"}


@pytest.mark.parametrize(
    "ending", [intent("AMAZON.StopIntent"), {"type": "SessionEndedRequest"}, {"type": "LaunchRequest"}]
)
def test_leaving_saves_what_the_screen_shows(ending):
    device = launched(MemoryStore())
    late = copy.copy(device)
    device.send(ending, entity=device.entity(2, [8]))
    late.report(1, [7])
    assert restored(device.store) == {"best": 8}


def test_a_value_of_another_type_is_set_aside_until_it_fits_again(store):
    launched(store, best=INT, coins=INT).report(1, [1, 2])
    changed = launched(store, best=TEXT, coins=INT)
    assert changed.restored("best", "coins") == {"coins": 2}
    changed.report(1, ["gold", 3])
    assert restored(store, best=TEXT, coins=INT) == {"best": "gold", "coins": 3}
    reverted = launched(store, best=INT, coins=INT)
    assert reverted.restored("best", "coins") == {"best": 1, "coins": 3}
    reverted.report(1, [4, 3])
    assert restored(store, best=TEXT) == {"best": "gold"}


@pytest.mark.parametrize(
    ("stored", "shape", "held"),
    [
        (1234.5, INT, 1234),
        (True, INT, 1),
        (2, {"kind": "bool"}, True),
        ([1.5, "a", 2, 3], {"kind": "list", "item": INT, "capacity": 2}, [1, 2]),
        (["HARD", "GONE"], {"kind": "list", "item": {"kind": "symbol", "names": {"9": "HARD"}}}, [9]),
        ([1.5, "@a"], {"kind": "tuple", "items": [INT, TEXT]}, [1, to_device("@a")]),
        ([1], {"kind": "tuple", "items": [INT, TEXT], "initial": [0, "new"]}, [1, "new"]),
        ([[True, False]], {"kind": "grid", "item": INT, "columns": 2, "rows": 1}, [1, 0]),
        ([[1, 2]], {"kind": "grid", "item": INT, "columns": 1, "rows": 2, "initial": [[7], [7]]}, [1, 7]),
        ({"a": 1}, INT, None),
    ],
)
def test_a_changed_field_gets_the_nearest_value_and_the_stored_one_is_kept(stored, shape, held):
    store = MemoryStore()
    store.write(USER, Save({"best": stored}, revision=1))
    for _ in range(2):
        assert restored(store, best=shape).get("best") == held
    launched(store, best=TEXT).report(1, ["new"])
    assert store.read(USER).fields == {"best": "new", "best (set aside)": [stored]}


def test_a_report_in_another_builds_order_is_not_misread():
    old = launched(MemoryStore(), best=INT, coins=INT)
    old.report(1, [1, 2])
    old.handler = launched(old.store, coins=INT, best=INT).handler
    old.report(2, [10, 20])
    assert old.store.read(USER).fields == {"best": 1, "coins": 2}


def test_a_field_with_no_room_in_the_store_costs_only_itself(store, caplog):
    shapes = {"best": INT, "notes": {"kind": "list", "item": TEXT}}
    device = launched(store, **shapes)
    device.report(1, [1, ["short"]])
    device.report(2, [2, ["あ" * 1000] * 140])
    assert restored(store, **shapes) == {"best": 2, "notes": ["short"]}
    assert "notes is too large" in caplog.text


class Flaky(MemoryStore):
    failures = 0

    def read(self, user):
        if self.failures:
            self.failures -= 1
            raise ConnectionError(f"no answer for {user}")
        return super().read(user)


def test_a_few_failures_are_outlasted():
    device = launched(Flaky())
    device.store.failures = 3
    device.report(1, [5])
    device.store.failures = 3
    assert restored(device.store) == {"best": 5}


def test_retries_end_in_time_to_answer_alexa(monkeypatch):
    now = [0]

    def time_out():
        now[0] += 2
        raise TimeoutError

    monkeypatch.setattr(retrying.time, "monotonic", lambda: now[0])
    with pytest.raises(TimeoutError):
        retrying.retry(lambda: retrying.retry(time_out))
    assert now == [4]


@pytest.mark.parametrize("opening", [{"type": "LaunchRequest"}, intent("AMAZON.PauseIntent")])
def test_a_launch_while_the_store_is_down_says_so_and_never_overwrites(opening, caplog):
    device = Device(bundle(saved={"best": INT}), Flaky())
    device.store.write(USER, Save({"best": 50}, revision=1))
    device.store.failures = math.inf
    assert "nothing from this visit will be kept" in speech(device.send(opening))
    device.store.failures = 0
    device.report(1, [0])
    device.send(intent("AMAZON.StopIntent"), entity=device.entity(2, [1]))
    assert restored(device.store) == {"best": 50}
    assert "no answer" in caplog.text
    assert USER not in caplog.text


@pytest.mark.parametrize("content", ['{"half', "[1]", json.dumps({USER: {"format": 3}})])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, content):
    path = tmp_path / "saves.json"
    path.write_text(content)
    launched(FileStore(path)).report(1, [5])
    assert path.read_text() == content


@pytest.fixture(params=["file", "dynamodb"])
def first_release(request, tmp_path):
    """Gives a store that holds what the first release wrote, in format 1, as a game was played."""

    def store_of(game):
        if request.param == "file":
            return FileStore(Path(shutil.copy(STORED / f"{game}.json", tmp_path)))
        item, table = json.loads((STORED / f"{game}.dynamodb.json").read_bytes()), request.getfixturevalue("table")
        request.getfixturevalue("dynamodb").put_item(TableName=table, Item=item)
        return DynamoStore(table)

    return store_of


@pytest.mark.parametrize(("game", "phrase"), [("awkward", "fetch"), ("containers", "gather"), ("quiz", "add nine")])
def test_a_save_in_format_1_opens_whole_and_goes_on(first_release, game, phrase):
    store, fields = first_release(game), json.loads((STORED / f"{game}.json").read_bytes())["player"]["fields"]
    p = play(f"{game}/game.py", saves=store)
    shapes, shown = p.bundle.skill["saved"], p.conversation.say("pause").request
    on_device = Turn(shown, p.bundle.skill, Launches(p.bundle.skill)).player.fields
    assert {name: as_json(on_device[name]) for name in shapes} == {name: fields[name] for name in shapes}
    assert store.read("player") == Save(fields)
    for utterance in ("resume", phrase):
        p.say(utterance)
    p.wait(5)
    saved = store.read("player")
    assert saved.revision > 0
    assert saved.fields.keys() == fields.keys()
    assert saved.fields != fields
