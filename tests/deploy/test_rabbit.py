"""The rabbit, from the command line to the screen."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from apl_sprites.compiler import build
from apl_sprites.simulator import open_engine
from tests.alexa.handmade import SKILL_ID, Device
from tests.deploy.runtime import running
from tests.node import node_modules

SKILL = Path(__file__).parents[2] / "skill"


@pytest.fixture(scope="module")
def rabbit():
    return build(SKILL / "game.py")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rabbit")
    subprocess.run([sys.executable, "-m", "apl_sprites.cli", "package", SKILL / "game.py", "-o", folder], check=True)
    return folder


def place(engine, bundle):
    chara = bundle.classes["MyChara"]
    [sprite] = engine.eval("${" + chara["living"] + "}")
    return [engine.eval("${" + chara["fields"][axis]["expression"].replace("§", str(sprite)) + "}") for axis in "xy"]


@pytest.mark.parametrize(
    ("locale", "utterances"),
    [
        ("en-US", ["go left", "right", "stay", "jump", "stop"]),
        ("ja-JP", ["左に行って", "右", "待て", "ジャンプ", "ストップ"]),
    ],
)
def test_virtual_alexa_steers_the_packaged_rabbit(rabbit, project, tmp_path, locale, utterances):
    model = project / f"skill-package/interactionModels/custom/{locale}.json"
    with running(project / "lambda", tmp_path, {"SKILL_ID": SKILL_ID, "ASSETS_URL": "https://art.test"}) as api:
        script = [
            Path(__file__).with_name("steer.js"),
            node_modules(),
            model,
            locale,
            f"http://{api.address}/",
            SKILL_ID,
        ]
        output = subprocess.run(["node", *script, *utterances], stdout=subprocess.PIPE, check=True).stdout
    launch, *commands, stop = json.loads(output.splitlines()[-1])
    assert stop["shouldEndSession"]
    [render] = launch["directives"]
    packages = {
        each["name"]: json.loads((project / "assets" / f"{each['name']}.json").read_bytes())
        for each in render["document"].get("import", ())
    }
    moves = []
    with open_engine(render["document"], render["datasources"], packages) as engine:
        engine.advance(500)
        for response in commands:
            [execute] = response["directives"]
            assert execute["token"] == render["token"]
            before = place(engine, rabbit)
            engine.execute(execute["commands"])
            engine.advance(200)
            moves.append(
                tuple((now > then) - (now < then) for now, then in zip(place(engine, rabbit), before, strict=True))
            )
    assert moves == [(-1, 0), (1, 0), (0, 0), (0, -1)]


def test_the_skill_runs_from_its_source():
    device = Device(handler=runpy.run_path(str(SKILL / "lambda_function.py"))["lambda_handler"])
    assert "too old" in device.launch(version="2024.1")["outputSpeech"]["text"]
    assert "MyChara" in device.launch()["directives"][0]["document"]["layouts"]
