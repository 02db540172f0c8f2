"""`store` means the same in memory, in a file and in DynamoDB."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import boto3
import pytest
from cfnlint.decode import cfn_yaml

from apl_sprites.alexa import store as unbound
from apl_sprites.alexa.dynamo_client import Client
from apl_sprites.alexa.dynamo_tables import DynamoTables
from apl_sprites.alexa.shared import FileTables, MemoryTables, SharedStore
from tests.alexa.aws import local_aws

TEMPLATE = Path(__file__).parents[2] / "lambda_deploy/skill-stack.yaml"


@pytest.fixture(scope="module")
def dynamodb(tmp_path_factory):
    with local_aws(tmp_path_factory.mktemp("aws")):
        yield boto3.Session().client("dynamodb")


@pytest.fixture
def deployed(dynamodb):
    name = uuid4().hex
    dynamodb.create_table(TableName=name, **cfn_yaml.load(TEMPLATE)["Resources"]["SharedTable"]["Properties"])
    return SharedStore(DynamoTables(name))


@pytest.fixture(params=["memory", "file", "dynamodb"])
def store(request, tmp_path):
    if request.param == "dynamodb":
        return request.getfixturevalue("deployed")
    return SharedStore(MemoryTables() if request.param == "memory" else FileTables(tmp_path / "new" / "store.json"))


def test_numbers_are_kept_by_table_and_key(store):
    assert (store.get("wins", "Ann"), store.get("wins", "Ann", None), store.top("wins")) == (0, None, [])
    assert [store.add("wins", "Ann"), store.add("wins", "Ann", 4), store.add("losses", "Ann", -2)] == [1, 5, -2]
    assert [store.add("miles", "さくら", 0.1), store.add("miles", "さくら", 0.2)] == [0.1, 0.3]
    assert store.set("wins", "Ann", 2.0) == 2
    assert type(store.get("wins", "Ann")) is int
    assert [store.set("best", "Ann", score, only_higher=True) for score in (-3, 9, 4, 10)] == [-3, 9, 9, 10]


def test_the_top_is_ordered_by_number(store):
    for key, value in {"a": 9, "b": 100, "c": -1, "d": 20.5, "e": 100}.items():
        store.set("best", key, value)
    store.set("other", "z", 1000)
    assert store.top("best", 3) == [("b", 100), ("e", 100), ("d", 20.5)]
    assert (len(store.top("best")), store.top("best", 0)) == (5, [])


def test_no_addition_is_lost(tmp_path):
    store = SharedStore(FileTables(tmp_path / "store.json"))
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: store.add("plays", "all"), range(40))) == list(range(1, 41))
    assert SharedStore(FileTables(tmp_path / "store.json")).get("plays", "all") == 40


def test_an_addition_whose_answer_was_lost_counts_once(deployed, monkeypatch):
    real = Client._try

    def lose_the_answer(client, action, arguments):
        monkeypatch.undo()
        real(client, action, arguments)
        for _ in range(3):  # Other players add meanwhile.
            deployed.add("plays", "all", 10)
        raise ConnectionError

    monkeypatch.setattr(Client, "_try", lose_the_answer)
    assert deployed.add("plays", "all") == 31


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("t", 7, 1), "is text, not int"),
        (("t", "", 1), "from 1 to 1024 bytes"),
        (("t" * 1025, "k", 1), "from 1 to 1024 bytes"),
        (("t", "k", "1"), "holds numbers, not str"),
        (("t", "k", float("nan")), "numbers up to"),
    ],
)
def test_what_dynamodb_would_refuse_is_refused_everywhere(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        SharedStore(MemoryTables()).set(*arguments)


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "store.json").write_text('{"wins": [')
    with pytest.raises(ValueError, match=r"store\.json holds no tables"):
        SharedStore(FileTables(path)).add("wins", "Ann")
    assert path.read_text() == '{"wins": ['


def test_the_store_is_not_there_at_import():
    with pytest.raises(RuntimeError, match="inside a function"):
        unbound.get("wins", "Ann")
