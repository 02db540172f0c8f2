"""A whole game of the quiz, between a device and the packaged Lambda, with its tables in moto."""

import json
import xml.etree.ElementTree as ET
from datetime import date, datetime
from pathlib import Path

import boto3
import pytest
from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_model import ResponseEnvelope
from cfnlint.decode import cfn_yaml

from apl_sprites.alexa.dynamo import DynamoStore
from apl_sprites.cli.common import write_whole
from apl_sprites.compiler import build
from apl_sprites.deploy.program import model_of
from apl_sprites.deploy.project import package
from apl_sprites.deploy.server_code import ServerCode
from apl_sprites.deploy.settings import STACK
from apl_sprites.limits import RESPONSE_BYTES
from apl_sprites.simulator import open_engine
from apl_sprites.testing import Play
from apl_sprites.testing.conversation import SKILL_ID, USER
from tests.alexa.aws import local_aws
from tests.deploy.runtime import running

QUIZ = Path(__file__).parents[2] / "examples/quiz"
RIGHT = {row.split(",")[2] for row in (QUIZ / "cards.csv").read_text("utf-8").splitlines()}


class Packaged:
    """An endpoint that checks each response, and keeps it."""

    def __init__(self, bundle, folder, invoke):
        self.bundle, self.folder, self.invoke, self.responses = bundle, folder, invoke, []

    def model(self, locale):
        model = model_of(self.bundle, ServerCode(self.bundle), locale)
        written = self.folder / f"skill-package/interactionModels/custom/{locale}.json"
        assert model.json() == json.loads(written.read_bytes())
        return model

    def answer(self, envelope):
        answer = self.invoke(envelope)
        check(answer)
        self.responses.append(answer["response"])
        return answer

    def open_engine(self, document, sources, _, *rest, **options):
        names = [each["name"] for each in document.get("import", ())]
        packages = {name: json.loads((self.folder / "assets" / f"{name}.json").read_bytes()) for name in names}
        return open_engine(document, sources, packages, *rest, **options)


def check(answer):
    """The SDK's model raises on a type or a word that it does not know, and drops a key that it does not."""
    serializer = DefaultSerializer()
    read = serializer.deserialize(json.dumps(answer), ResponseEnvelope)
    assert serializer.serialize(read) == answer
    assert unknown_keys(read) == []
    assert len(json.dumps(answer, ensure_ascii=False, separators=(",", ":")).encode()) <= RESPONSE_BYTES
    for speech in (read.response.output_speech, getattr(read.response.reprompt, "output_speech", None)):
        if markup := getattr(speech, "ssml", None):
            assert ET.fromstring(markup).tag == "speak"


def unknown_keys(model):
    if isinstance(model, list):
        return [key for item in model for key in unknown_keys(item)]
    known = getattr(model, "attribute_map", None)
    if known is None:
        return []
    return [key for key in vars(model) if key not in known and key[0] != "_"] + unknown_keys([*vars(model).values()])


@pytest.fixture(scope="module")
def skill(tmp_path_factory):
    bundle, folder, scratch = build(QUIZ / "game.py"), tmp_path_factory.mktemp("quiz"), tmp_path_factory.mktemp("run")
    package(bundle, folder, write_whole)
    resources, tables = (
        cfn_yaml.load(folder / STACK)["Resources"],
        {"SAVES_TABLE": "Table", "SHARED_TABLE": "SharedTable"},
    )
    with local_aws(scratch) as aws:
        for name in tables.values():
            boto3.Session().client("dynamodb").create_table(TableName=name, **resources[name]["Properties"])
        settings = aws | tables | {"SKILL_ID": SKILL_ID, "ASSETS_URL": "https://art.test"}
        with running(folder / "lambda", scratch, settings) as invoke:
            yield Packaged(bundle, folder, invoke)


@pytest.mark.parametrize(
    ("locale", "opening", "no", "day"),
    [("en-US", ["two", "yes", "Ann", "Bo"], "no", 1), ("ja-JP", ["二", "はい", "さくら", "けん"], "いいえ", 2)],
)
def test_a_whole_game(skill, locale, opening, no, day):
    skill.responses.clear()
    today = datetime(2027, 3, day, 9)
    with Play(skill.bundle, locale=locale, endpoint=skill, open_engine=skill.open_engine, now=today) as p:
        answers = iter(opening)
        while p.until(lambda: p.listening or p.ended) and not p.ended:
            p.say(next(answers, None) or next((each for each in p.choices if each in RIGHT), no))
        winner = p.game.bubble.splitlines()[1].split()[0]
        assert p.cut_off == []
    assert winner in ["Ann", "Bo", *opening[2:]]
    assert DynamoStore("Table").read(USER).fields["last_played"] == date(2027, 3, day).isoformat()
    kinds = {directive["type"] for response in skill.responses for directive in response.get("directives", ())}
    assert "Dialog.UpdateDynamicEntities" in kinds
    assert any("<emphasis>" in response.get("outputSpeech", {}).get("ssml", "") for response in skill.responses)
    assert [response.get("shouldEndSession") for response in skill.responses].index(True) == len(skill.responses) - 1
