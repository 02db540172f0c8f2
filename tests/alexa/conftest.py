from uuid import uuid4

import boto3
import pytest

from apl_sprites.alexa import retrying
from apl_sprites.alexa.dynamo import DynamoStore
from apl_sprites.alexa.saves import FileStore, MemoryStore
from tests.alexa.aws import local_aws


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


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "PAUSES", [0] * len(retrying.PAUSES))
