import json
import shutil
from pathlib import Path
from uuid import uuid4

import boto3
import pytest

from apl_sprites.alexa.dynamo import DynamoStore
from apl_sprites.alexa.saves import FileStore, MemoryStore, Save
from apl_sprites.bundle import EVENT
from apl_sprites.bundle.text import to_device
from tests.alexa.aws import local_aws
from tests.alexa.handmade import INT, SECRETS, TEXT, Device, bundle, intent

STORED = Path(__file__).with_name("stored")
USER = SECRETS["userId"]


@pytest.fixture(scope="module")
def dynamodb(tmp_path_factory):
    with local_aws(tmp_path_factory.mktemp("aws")):
        yield boto3.Session().client("dynamodb")


@pytest.fixture
def table(dynamodb):
    name = uuid4().hex
    dynamodb.create_table(
        TableName=name,
        BillingMode="PAY_PER_REQUEST",
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
    )
    return name


@pytest.fixture(params=["memory", "file", "dynamodb"])
def store(request, tmp_path):
    if request.param == "dynamodb":
        return DynamoStore(request.getfixturevalue("table"))
    return MemoryStore() if request.param == "memory" else FileStore(tmp_path / "new" / "saves.json")


def launched(store, **saved):
    device = Device(bundle(saved=saved or {"best": INT}), store)
    device.launch()
    return device


def restored(store, **saved):
    return launched(store, **saved).launched["saved"]


def test_a_save_comes_back_with_no_notice_of_the_sessions_end(store):
    launched(store).report(1, [7])
    assert restored(store) == {"best": 7}
    assert store.read("someone else") is None


def test_a_late_or_repeated_report_overwrites_nothing(store):
    first = launched(store)
    for serial, best in [(2, 20), (1, 10), (2, 99)]:
        first.report(serial, [best])
    second = launched(store)
    assert second.launched["saved"] == {"best": 20}
    second.report(1, [30])
    first.report(3, [25])
    assert restored(store) == {"best": 30}


def test_adding_or_removing_a_field_loses_no_other(store):
    launched(store, best=INT, coins=INT).report(1, [1, 2])
    changed = launched(store, who=TEXT, coins=INT)
    assert changed.launched["saved"] == {"coins": 2}
    changed.report(1, ["me", 3])
    assert restored(store, best=INT, coins=INT, who=TEXT) == {"best": 1, "coins": 3, "who": "me"}


@pytest.mark.parametrize(
    "ending", [intent("AMAZON.StopIntent"), {"type": "SessionEndedRequest"}, {"type": "LaunchRequest"}]
)
def test_leaving_saves_what_the_screen_shows(ending):
    device = launched(MemoryStore())
    stamp = device.launched["stamp"]
    device.send(ending, entity=[stamp, 1, [8]])
    device.event([EVENT, [stamp, 1, 0, [7], []]])
    assert restored(device.store) == {"best": 8}


def test_a_value_of_another_type_is_set_aside_until_it_fits_again(store):
    launched(store, best=INT, coins=INT).report(1, [1, 2])
    changed = launched(store, best=TEXT, coins=INT)
    assert changed.launched["saved"] == {"coins": 2}
    changed.report(1, ["gold", 3])
    assert restored(store, best=TEXT, coins=INT) == {"best": "gold", "coins": 3}
    reverted = launched(store, best=INT, coins=INT)
    assert reverted.launched["saved"] == {"best": 1, "coins": 3}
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
        ([[True, False]], {"kind": "grid", "item": INT, "columns": 2, "rows": 1}, [1, 0]),
        ([[1, 2]], {"kind": "grid", "item": INT, "columns": 1, "rows": 2}, None),
    ],
)
def test_a_changed_field_gets_the_nearest_value_and_the_stored_one_is_kept(stored, shape, held):
    store = MemoryStore()
    store.write(USER, Save(0, 0, {"best": stored}))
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


def test_a_stamp_from_the_future_cannot_block_saves():
    device = launched(MemoryStore())
    device.event([EVENT, [device.launched["stamp"] + 2**50, 1, 0, [99], []]])
    device.report(1, [5])
    assert restored(device.store) == {"best": 5}


def test_a_save_too_large_to_bring_back_is_refused(caplog):
    shape = {"kind": "list", "item": TEXT, "capacity": 100}
    device = launched(MemoryStore(), notes=shape)
    device.report(1, [["short"]])
    device.report(2, [["x" * 1000] * 60])
    assert restored(device.store, notes=shape) == {"notes": ["short"]}
    assert "the limit is 50000" in caplog.text


class Flaky(MemoryStore):
    down = False

    def read(self, user):
        if self.down:
            raise ConnectionError(f"no answer for {user}")
        return super().read(user)

    def write(self, user, save):
        self.read(user)
        super().write(user, save)


def test_a_launch_while_the_store_is_down_plays_and_never_overwrites(caplog):
    store = Flaky()
    store.write(USER, Save(0, 0, {"best": 50}))
    store.down = True
    device = launched(store)
    assert device.launched["saved"] == {}
    store.down = False
    device.report(1, [0])
    device.send(intent("AMAZON.StopIntent"), entity=[device.launched["stamp"], 1, [0]])
    assert restored(store) == {"best": 50}
    assert "no answer" in caplog.text
    assert USER not in caplog.text


def test_a_failed_write_is_made_up_for():
    device = launched(Flaky())
    device.store.down = True
    assert device.report(1, [5]) == {}
    device.store.down = False
    device.report(2, [5])
    assert restored(device.store) == {"best": 5}


@pytest.mark.parametrize("content", ['{"half', "[1]", json.dumps({USER: {"format": 2}})])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, content):
    path = tmp_path / "saves.json"
    path.write_text(content)
    launched(FileStore(path)).report(1, [5])
    assert path.read_text() == content


def check_format_1(store):
    level = {"kind": "symbol", "names": {"4": "EASY", "9": "HARD"}}
    board = {"kind": "grid", "item": INT, "columns": 2, "rows": 2}
    held = restored(store, best=INT, who=TEXT, level=level, board=board)
    assert held == {"best": 42, "who": to_device("うさぎ ${1+1}"), "level": 9, "board": [1, 0, 0, 2]}


def test_a_file_in_format_1_is_read_and_written(tmp_path):
    stored = FileStore(Path(shutil.copy(STORED / "format-1.json", tmp_path)))
    check_format_1(stored)
    FileStore(tmp_path / "again.json").write(USER, stored.read(USER))
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(stored.path.read_bytes())


def test_an_item_in_format_1_is_read_and_written(dynamodb, table):
    item = json.loads((STORED / "format-1.dynamodb.json").read_bytes())
    dynamodb.put_item(TableName=table, Item=item)
    store = DynamoStore(table)
    check_format_1(store)
    store.write("again", store.read(USER))
    key = {"id": {"S": "again"}}
    assert dynamodb.get_item(TableName=table, Key=key)["Item"] == item | key
