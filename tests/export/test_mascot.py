"""The example of a skill with an exported character: its handlers' responses, played in its combined document."""

import json
import runpy
import shutil
import subprocess
import sys

import pytest

from apl_sprites.limits import RESPONSE_BYTES
from apl_sprites.simulator import AmazonEngine, open_engine
from tests.export.hosts import events, needs_amazon, run
from tests.export.pairs import ROOT
from tests.node import lint

APL = "Alexa.Presentation.APL"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    copy = shutil.copytree(ROOT / "examples/mascot", tmp_path_factory.mktemp("mascot") / "skill")
    command = ["export", copy / "mascot.py", "--into", copy / "document.json"]
    subprocess.run([sys.executable, "-m", "apl_sprites.cli", *command], check=True, cwd=ROOT)
    return copy


@pytest.fixture(scope="module")
def ask(folder):
    handler = runpy.run_path(str(folder / "lambda_function.py"))["lambda_handler"]

    def respond(intent=None, screen=True, **request):
        if intent:
            request = {"type": "IntentRequest", "intent": {"name": intent}}
        context = {"System": {"device": {"supportedInterfaces": {APL: {}} if screen else {}}}}
        return handler({"version": "1.0", "context": context, "request": request}, None)["response"]

    return respond


def pose(engine, ticks=12):
    """How many different cells the owl shows."""
    seen = set()
    for _ in range(ticks):
        run(engine)
        seen |= {tuple(item["box"]) for item in engine.draw() if item["type"] == "Image" and item["clip"][2]}
    return len(seen)


def test_the_owl_reacts_to_the_skills_intents(ask):
    launch = ask(type="LaunchRequest")
    assert len(json.dumps(launch)) < RESPONSE_BYTES
    render, hush = launch["directives"]
    del render["document"]["mainTemplate"]["item"]["items"][0]["speech"]  # The simulator has no speech.
    with open_engine(render["document"], render["datasources"]) as engine:
        assert pose(engine) == 2
        run(engine, *hush["commands"])
        assert pose(engine) == 1
        run(engine, *ask("CheerIntent")["directives"][0]["commands"])
        assert pose(engine) == 2
        run(engine, *ask("WalkLeftIntent")["directives"][0]["commands"], ticks=40)
        engine.pointer("down", 150, 370)
        run(engine)
        [(source, *arguments)] = events(engine)
    assert source == "owl"
    assert "tickles" in ask(type=f"{APL}.UserEvent", arguments=arguments)["outputSpeech"]["ssml"]


@needs_amazon
def test_the_owl_talks_for_as_long_as_speak_item_does(ask):
    render, speak = ask("FactIntent")["directives"]
    render["datasources"]["page"]["properties"]["speech"] = "https://example.com/speech.mp3"  # As Alexa would.
    speak["commands"][0]["commands"][1]["minimumDwellTime"] = 1000  # The probe's speech takes no time.
    with AmazonEngine(render["document"], render["datasources"]) as engine:
        assert pose(engine) == 1
        for is_cut_short in (True, False):
            run(engine, *speak["commands"])
            assert engine.take_sounds() == ["speak https://example.com/speech.mp3"]
            assert pose(engine) == 2
            if is_cut_short:
                engine.cancel()
            run(engine, ticks=1 if is_cut_short else 10)
            assert pose(engine) == 1


def test_every_intent_is_answered_and_a_device_with_no_screen_gets_no_apl(ask, folder):
    intents = json.loads((folder / "model.json").read_bytes())["interactionModel"]["languageModel"]["intents"]
    for intent in intents:
        assert ask(intent["name"])
        assert "directives" not in ask(intent["name"], screen=False)


def test_amazons_linter_finds_nothing(folder):
    assert lint({"owl": json.loads((folder / "build/document.json").read_bytes())}) == []
