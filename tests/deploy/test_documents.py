"""The documents of the rabbit and the examples: our schema, Amazon's linter, their version, and their packages."""

import copy
import json
from pathlib import Path

import pytest

from apl_sprites.bundle import append
from apl_sprites.compiler import build
from apl_sprites.compiler.backend import schema
from apl_sprites.compiler.backend.versions import lowest_version
from apl_sprites.deploy import delivery
from apl_sprites.errors import BuildError
from apl_sprites.simulator import open_engine
from apl_sprites.testing.device import HEAD_START_MS
from tests.node import lint

ROOT = Path(__file__).parents[2]
GAMES = {
    path.parent.name: path
    for pattern in ("skill/game.py", "examples/*/game.py", "examples/mascot/mascot.py", "tests/alexa/*/game.py")
    for path in sorted(ROOT.glob(pattern))
}


@pytest.fixture(scope="module")
def bundles():
    return {name: build(path) for name, path in GAMES.items()}


def test_amazons_linter_finds_nothing(bundles):
    documents = {name: bundle.document for name, bundle in bundles.items()}
    documents["faulty"] = {"type": "APL", "version": "2024.1", "mainTemplate": {"item": {"type": "Text", "txet": "a"}}}
    misspelt = {"commands": [{"type": "Sequential", "commands": [{"type": "Idle", "dealy": 1}]}]}
    documents["misspelt"] = documents["skill"] | {"commands": documents["skill"]["commands"] | {"Rest": misspelt}}
    assert lint(documents) == [
        "faulty: /mainTemplate/item: should NOT have additional properties : txet",
        "misspelt: /commands/Rest/commands/0/commands/0: should NOT have additional properties : dealy",
    ]


@pytest.mark.parametrize("name", GAMES)
def test_a_document_fits_the_schema(bundles, name):
    schema.check(bundles[name].document)
    assert json.dumps(bundles[name].document).count('"handleTick"') == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"widht": 1}, "'widht' was unexpected"),
        ({"type": "Rabbit"}, "'Rabbit' is not one of"),
        ({"bind": [{"name": "event", "value": 1}]}, r"bind\[0\].name"),
        ({"onMount": [{"type": "MyChara_fly"}]}, "'MyChara_fly' is not one of"),
        ({"onMount": [{"type": "SetValue", "property": "x"}]}, "'value' is a dependency"),
        ({"onMount": [{"type": "Select", "commands": [{"type": "Idle", "when": "x>1"}]}]}, r"commands\[0\].when"),
    ],
)
def test_the_schema_names_a_fault(bundles, change, message):
    document = copy.deepcopy(bundles["skill"].document)
    document["mainTemplate"]["item"] |= change
    with pytest.raises(BuildError, match=message):
        schema.check(document)


@pytest.mark.parametrize(
    ("part", "version"),
    [
        ({"layoutDirection": "RTL", "value": "${Math.isFinite(Array.range(3)[String.length(viewport.shape)])}"}, "1.7"),
        ({"entities": []}, "2023.2"),
        ({"type": "Container", "data": []}, "1.7"),
        ({"type": "Sequential", "data": []}, "2023.3"),
        ({"value": ["${String.charAt(a,1)}"], "entities": []}, "2023.3"),
        ({"bind": [{"onChange": []}], "entities": []}, "2024.1"),
        ({"text": "${String.includes(a,'b')}"}, "2024.3"),
        ({"text": "String.includes(a)", "value": "${a+'String.trim(b)'}"}, "1.7"),
    ],
)
def test_a_document_declares_the_version_of_its_newest_feature(part, version):
    assert lowest_version({"mainTemplate": {"items": [part]}}) == version


@pytest.mark.parametrize("name", GAMES)
def test_a_game_plays_the_same_from_a_package(bundles, name):
    bundle = bundles[name]
    document, package = delivery.split(bundle)
    assert len(json.dumps(document)) < 1000
    sources = bundle.export(lambda asset: f"https://art.test/{asset.name}")["datasources"]
    packages = {document["import"][0]["name"]: json.loads(package.content)}
    frames = []
    for engine in (open_engine(bundle.document, sources), open_engine(document, sources | {"T": {}}, packages)):
        with engine:
            engine.advance(HEAD_START_MS)
            for command in bundle.skill["commands"][::-1]:
                engine.advance(100)
                engine.execute([append(command["owner"], [[command["number"]]])])
            engine.advance(600)
            frames.append([(item["type"], item["box"], item.get("source"), item.get("text")) for item in engine.draw()])
    assert frames[0] == frames[1]
