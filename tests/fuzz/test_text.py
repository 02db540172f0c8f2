"""Damaged input gives a result or the reader's own error, and nothing else. tests/art has the same for art files."""

import json
import random
from contextlib import suppress

import pytest

from apl_sprites import voice
from apl_sprites.alexa.saves import FileStore
from apl_sprites.cli.common import write_whole
from apl_sprites.cli.script import read_script
from apl_sprites.deploy import project
from apl_sprites.errors import BuildError, GameError
from apl_sprites.simulator import AplError, Simulator
from apl_sprites.simulator.formula import formula
from apl_sprites.testing import play
from apl_sprites.voice.hearing import Ear
from tests.alexa import handmade
from tests.fuzz.damage import ROUNDS, damaged
from tests.preview.test_session import SAMPLER, Page


def copies(text, rounds=ROUNDS):
    chance = random.Random(text)
    return (damaged(text.encode(), chance) for _ in range(rounds))


def texts(text, rounds=ROUNDS):
    return (each.decode(errors="replace") for each in copies(text, rounds))


def test_scripts_for_record(tmp_path):
    script = "# a walk\n0 hold ArrowLeft\n0.1s say go left\n0.1 tap 16, 8\n0.2 touch 1 2\n0.2 drag 3 4\n0.3 lift\n"
    path, bundle, played = tmp_path / "input.txt", play(SAMPLER).bundle, 0
    for content in copies(script):
        path.write_bytes(content)
        with suppress(GameError):
            cues = read_script(path)
            with play(bundle) as playing:
                for cue in cues:
                    getattr(playing, cue.action)(*cue.arguments)
            played += 1
    assert played


@pytest.mark.parametrize("locale", ["en-US", "ja-JP"])
def test_phrases_and_what_is_said(locale):
    slots, heard = [{"name": "count"}, handmade.words("colour", "red", "dark blue", locale=locale)], 0
    for phrase in texts("pick {count} o'clock {colour} 箱"):
        command = handmade.command(1, phrase, "next", slots=slots, locales=[locale])
        with suppress(BuildError):
            ear = Ear(voice.Model(handmade.skill(command, locales=[locale]), locale))
            said = phrase.replace("{count}", "twenty one").replace("{colour}", "red")
            heard += sum(ear.hear(each) is not None for each in [said, *texts(said, 3)])
    assert heard


@pytest.mark.parametrize(
    "expression",
    [
        "${a > 1 ? Math.round(-a / 2) % 3 : [1, 2][a] ?? {'k': !a}.k} and ${'x${a}' + @k}",
        "${String.slice('abc', a, 2) + Array.slice(Array.range(0, 4, 1), a)[0] + Math.pow(a, 2) + Math.int('12', 10)}",
    ],
)
def test_the_simulators_expressions(expression):
    refusals = 0
    for text in texts(expression):
        try:
            Simulator({"type": "APL", "version": "2024.3", "mainTemplate": {"item": bound(text)}}, {})
        except AplError:
            refusals += 1
    assert 0 < refusals < ROUNDS


def bound(expression):
    return {"type": "Container", "bind": [{"name": "a", "value": 2}, {"name": "b", "value": expression}]}


@pytest.mark.parametrize("opening, closing", [("(", ")"), ("[", "]"), ("-", ""), ("a?a:", ""), ("Math.abs(", ")")])
def test_a_deep_expression_works_or_is_refused(opening, closing):
    with suppress(AplError):
        assert formula("${" + opening * 3_000 + "a" + closing * 3_000 + "}").names == {"a"}


def test_a_damaged_save_still_launches_and_is_inert(tmp_path):
    shapes = {
        "best": handmade.INT,
        "name": handmade.TEXT,
        "trail": {"kind": "list", "item": {"kind": "tuple", "items": [{"kind": "float"}, {"kind": "bool"}]}},
        "board": {"kind": "grid", "item": handmade.INT, "columns": 2, "rows": 1},
    }
    fields = {"best": 4, "best (set aside)": ["a"], "name": "${1}", "trail": [[0.5, True]], "board": [[1, 2]]}
    record = {handmade.SECRETS["userId"]: {"format": 1, "stamp": 100000000000001, "step": 2, "fields": fields}}
    device = handmade.Device(handmade.bundle(saved=shapes), FileStore(tmp_path / "saves.json"))
    for content in copies(json.dumps(record)):
        device.store.path.write_bytes(content)
        assert "document" in device.launch()["directives"][0]
        assert "${" not in json.dumps(device.launched)
        assert not handmade.speech(device.report(1, [5, "b", [], [0, 0]]))


def test_the_previews_messages(tmp_path):
    page = Page(tmp_path / "saves.json")
    messages = [
        {"op": "launch", "screen": "show5", "locale": "en-US"},
        {"op": "key", "type": "down", "code": "KeyA", "key": "a", "repeat": False},
        {"op": "pointer", "type": "down", "x": 10, "y": 20.5},
        {"op": "pause", "on": True},
        {"op": "say", "text": "go left"},
    ]
    for message in messages:
        for text in texts(json.dumps(message), ROUNDS // 3):
            with suppress(json.JSONDecodeError):
                replies = page.session.turn([json.loads(text), {"op": "step"}])
                assert "Traceback" not in json.dumps(replies, allow_nan=False), text
        page.launch()


@pytest.mark.parametrize("name", [project.RECORD, project.RESOURCES, "skill-package/skill.json"])
def test_a_projects_own_files(tmp_path, monkeypatch, name):
    monkeypatch.setattr(project, "function_files", lambda *_: {"game.json": b"{}"})  # The SDK's files are many.
    monkeypatch.setattr(project, "try_import", lambda _: None)  # Without them the function cannot start.
    game = handmade.bundle(handmade.command(1, "jump"))
    project.package(game, tmp_path, write_whole)
    content = json.loads((tmp_path / name).read_bytes())
    chance, refusals = random.Random(name), 0
    for _ in range(ROUNDS // 10):
        junk = {chance.choice(list(content)): chance.choice([None, 1, "a", [], [[]], {"a": 1}, {"a": []}])}
        (tmp_path / name).write_text(json.dumps(content | junk))
        try:
            project.package(game, tmp_path, write_whole)
        except GameError as error:
            assert error.where and error.remedy
            refusals += 1
    assert refusals < ROUNDS // 10


def test_a_script_past_its_limit_is_refused(tmp_path):
    (tmp_path / "input.txt").write_text("0 lift\n" * 200_000)
    with pytest.raises(GameError, match="1,000,000"):
        read_script(tmp_path / "input.txt")
