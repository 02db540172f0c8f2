import itertools
import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from apl_sprites.bundle import GAME
from apl_sprites.bundle.messages import Call, Reply, pack
from apl_sprites.cli.common import write_whole
from apl_sprites.deploy.data_files import RECORD
from apl_sprites.deploy.manifest import VIEWPORTS
from apl_sprites.deploy.project import package
from apl_sprites.deploy.settings import STACK, resources
from apl_sprites.errors import GameError
from apl_sprites.voice.language import LOCALES
from tests.alexa.handmade import INT, SKILL_ID, Device, bundle, call, command, entries, envelope, intent
from tests.deploy.runtime import running
from tests.node import node_modules

MANIFEST, MODEL = "skill-package/skill.json", "skill-package/interactionModels/custom/en-US.json"
ENVIRONMENT = {"SKILL_ID": SKILL_ID, "ASSETS_URL": "https://art.test"}
JUMPER = bundle(command(1, "jump", "hop"), locales=["en-US", "ja-JP"])


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    package(JUMPER, folder, write_whole)
    return folder


@pytest.fixture
def project(untouched, tmp_path):
    return shutil.copytree(untouched, tmp_path / "project")


def load(path):
    return json.loads(path.read_bytes())


def edit(path, change):
    content = load(path)
    change(content)
    path.write_text("\ufeff" + json.dumps(content, indent=4).replace("\n", "\r\n"), encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def samples(model):
    return {each["name"]: each["samples"] for each in model["interactionModel"]["languageModel"]["intents"]}


def test_the_project_has_all_that_it_names(untouched):
    profile = load(untouched / "ask-resources.json")["profiles"]["default"]
    settings = profile["skillInfrastructure"]["userConfig"]
    assert (untouched / settings["templatePath"]).is_file()
    assert (untouched / profile["code"]["default"]["src"] / "lambda_function.py").is_file()
    assert settings["cfn"]["parameters"] == {"Saves": "false", "CloudFront": "false"}
    assert settings["runtime"] == "python3.15"
    listings = load(untouched / MANIFEST)["manifest"]["publishingInformation"]["locales"]
    assert listings["en-US"]["examplePhrases"] == ["Alexa, open Test Game", "Alexa, ask Test Game to jump"]
    for locale, listing in listings.items():
        assert (untouched / MODEL).with_stem(locale).is_file()
        for key, side in [("smallIconUri", 108), ("largeIconUri", 512)]:
            with Image.open(untouched / "skill-package" / listing[key].removeprefix("file://")) as icon:
                assert icon.size == (side, side)
    assert (untouched / "assets/hero-0123.png").read_bytes() == JUMPER.assets["a"].content


def test_the_lambda_is_light_and_its_bytecode_goes_by_hash(untouched):
    code = untouched / "lambda"
    modules = {path.relative_to(code).parts[0] for path in code.rglob("*.py")}
    sdk = {"ask_sdk_core", "ask_sdk_model", "ask_sdk_runtime", "dateutil", "six.py"}
    assert modules == {"apl_sprites", "lambda_function.py", *sdk}
    assert {path.stem for path in (code / "apl_sprites").iterdir()} == {
        "__init__",
        "__pycache__",
        "alexa",
        "bundle",
        "limits",
    }
    command = [sys.executable, "-S", "-B", "-v", "-c", "import lambda_function"]
    log = subprocess.run(command, cwd=code, env=ENVIRONMENT, capture_output=True, text=True, check=True).stderr
    loaded = [line for line in log.splitlines() if line.startswith("# code object from") and str(code) in line]
    assert len(loaded) > 30
    assert all(line.endswith(".pyc'") for line in loaded)


def test_it_answers_under_the_runtime_client_with_its_server(project, tmp_path):
    (tmp_path / "server.py").write_text(
        "import requests\nlazy from rules import factor\ndef rank(n): return n * factor()"
    )
    (tmp_path / "rules.py").write_text("def factor(): return int(open('factor.txt').read())")
    (tmp_path / "factor.txt").write_text("3")
    (tmp_path / "private.py").write_text("")
    package(bundle(command(1, "jump"), folder=tmp_path, calls=[call("rank", INT)]), project, write_whole)
    assert not (project / "lambda/private.py").exists()
    with running(project / "lambda", tmp_path, ENVIRONMENT) as invoke:
        device = Device(handler=invoke)
        assert device.launch()["directives"][0]["datasources"]["assets"] == {"a": "https://art.test/hero-0123.png"}
        assert entries(device.send(intent("ActIntent"))["directives"]) == [("Hero", [[1]])]
        assert entries(device.report(1, [], [pack(Call(4, 0, [2]))])["directives"]) == [(GAME, [pack(Reply(4, 6))])]
        assert invoke(envelope(intent("ActIntent"), skill_id="other"))["errorType"] == "WrongSkill"


def test_packaging_the_same_game_writes_nothing_new(project):
    before = contents(project)
    assert package(JUMPER, project, write_whole).kept == []
    assert contents(project) == before


def test_packaging_again_brings_the_games_changes_and_keeps_the_users(project):
    def describe(manifest):
        manifest["manifest"]["publishingInformation"]["locales"]["en-US"]["description"] = "Mine"
        manifest["manifest"]["apis"]["custom"]["endpoint"] = {"uri": "arn:function"}

    edit(project / MANIFEST, describe)
    edit(project / MODEL, lambda model: samples(model)["ActIntent"].append("up you go"))
    own = {
        STACK: b"# mine",
        ".ask/ask-states.json": b"{}",
        "skill-package/assets/icon-108.png": b"png",
        "lambda/extra.py": b"",
    }
    for name, content in own.items():
        write_whole(project / name, content)

    packaged = package(bundle(command(1, "leap", "hop"), name="other game", saved={"best": INT}), project, write_whole)

    manifest = load(project / MANIFEST)["manifest"]
    [listing] = manifest["publishingInformation"]["locales"].values()
    assert (listing["name"], listing["description"]) == ("Other Game", "Mine")
    assert manifest["apis"]["custom"]["endpoint"] == {"uri": "arn:function"}
    assert samples(load(project / MODEL))["ActIntent"] == ["hop", "up you go", "leap"]
    assert not (project / MODEL).with_stem("ja-JP").exists()
    assert {name: (project / name).read_bytes() for name in own} == own
    assert packaged.kept == [f"{MANIFEST}: manifest.publishingInformation.locales.en-US.description"]


@pytest.mark.parametrize("interruptions", [(0,), (1,), (3,), (6, 2), (2, 6), (RECORD,), (RECORD, RECORD)])
def test_an_interrupted_update_is_never_taken_for_an_edit(project, tmp_path, interruptions):
    """Each interruption comes after so many writes, or just before the record is finished."""

    def update(word, write=write_whole):
        (tmp_path / "server.py").write_text(f"import {word}")
        (tmp_path / f"{word}.py").write_text("")
        return package(bundle(command(1, word), name=f"{word} game", folder=tmp_path), project, write)

    def interrupted(moment):
        count = itertools.count()

        def write(path, content):
            if next(count) == moment or (path.name == moment and b'"unfinished"' not in content):
                raise KeyboardInterrupt
            write_whole(path, content)

        return write

    update("walk")
    for word, moment in zip(["dash", "slide"], interruptions, strict=False):
        with pytest.raises(KeyboardInterrupt):
            update(word, interrupted(moment))
    edit(project / MODEL, lambda model: samples(model)["ActIntent"].append("mine"))
    assert update("leap").kept == []
    assert (project / "lambda/server.py").read_text() == "import leap"
    assert {path.stem for path in (project / "lambda").glob("*.py")} == {"lambda_function", "six", "server", "leap"}
    assert sorted(samples(load(project / MODEL))["ActIntent"]) == ["leap", "mine"]
    assert load(project / MANIFEST)["manifest"]["publishingInformation"]["locales"]["en-US"]["name"] == "Leap Game"
    assert "unfinished" not in load(project / RECORD)


def test_a_function_that_cannot_start_is_no_success(project, tmp_path):
    (tmp_path / "server.py").write_text("import boto3\nimport lark\n")
    game = bundle(folder=tmp_path)
    with pytest.raises(GameError, match=r"(?s)lambda.server.py:2: .* No module named 'lark'.*pip install -t"):
        package(game, project, write_whole)
    write_whole(project / "lambda/lark/__init__.py", b"from . import native")
    write_whole(project / "lambda/lark/native.so", b"built for another machine")
    package(game, project, write_whole)


@pytest.mark.parametrize(
    ("locales", "region"),
    [
        (["en-US", "ja-JP"], "us-east-1"),
        (["ja-JP", "en-US"], "us-west-2"),
        (["en-US", "en-GB", "de-DE"], "eu-west-1"),
        (["en-IN"], "eu-west-1"),
        (LOCALES[1:], "us-east-1"),
    ],
)
def test_the_region_is_that_of_most_locales_or_else_of_the_first(tmp_path, locales, region):
    profile = resources(tmp_path, ["default"], locales, False, False)["profiles"]["default"]
    assert profile["skillInfrastructure"]["userConfig"]["awsRegion"] == region


def test_the_manifest_has_each_of_amazons_viewport_profiles():
    folder = node_modules() / "apl-suggester/dist/src/configs/viewportProfiles"
    profiles = [load(path) for path in folder.glob("*.json")]
    theirs = [{"mode": each["mode"].upper(), "shape": each["shape"].upper()} | each["dpSizeRange"] for each in profiles]
    assert {frozendict(each) for each in VIEWPORTS} == {frozendict(each) for each in theirs}


def test_the_table_stays_once_a_game_has_saved(project):
    package(bundle(saved={"best": INT}), project, write_whole)
    package(bundle(), project, write_whole, "work")
    profiles = load(project / "ask-resources.json")["profiles"]
    saves = {
        name: each["skillInfrastructure"]["userConfig"]["cfn"]["parameters"]["Saves"] for name, each in profiles.items()
    }
    assert saves == {"default": "true", "work": "true"}


def test_a_broken_edit_is_named_and_nothing_is_written(project):
    (project / MANIFEST).write_text('{\n"manifest": oops}')
    before = contents(project)
    with pytest.raises(GameError, match=r"skill.json:2: cannot be read"):
        package(bundle(command(1, "leap")), project, write_whole)
    assert contents(project) == before


def test_the_packaged_sdk_has_every_name_and_loads_it_on_first_use(untouched):
    script = """
import importlib, pkgutil, sys, ask_sdk_model
print(len([name for name in sys.modules if name.startswith("ask_sdk_model.")]))
for found in pkgutil.walk_packages(ask_sdk_model.__path__, "ask_sdk_model."):
    if found.ispkg:
        names = {}
        exec(f"from {found.name} import *", names)
        values = [eval(name, names) for name in list(names)]
        print(sorted(f"{each.__module__}.{each.__name__}" for each in values if isinstance(each, type)))
"""
    packaged, installed = (
        subprocess.check_output([sys.executable, "-B", "-c", script], cwd=folder).splitlines()
        for folder in (untouched / "lambda", untouched)
    )
    assert int(packaged[0]) == 0 < int(installed[0])
    assert packaged[1:] == installed[1:]
