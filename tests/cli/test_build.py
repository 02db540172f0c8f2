import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from apl_sprites.simulator import Simulator


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "apl_sprites.cli", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in run.stdout for name in ("new", "preview", "build", "check", "record", "package", "deploy"))
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert not imported & {"PIL", "ask_sdk_core", "rich", "lark", "jinja2", "starlette", "apl_sprites.compiler"}


def test_build_embeds_the_art(cli, game):
    run = cli("build", "game.py", "-o", "out.json")
    export = json.loads(Path("out.json").read_text())
    assert not run.failed
    assert "2024.3" in run.text
    assert list(export) == ["document", "datasources", "sources"]
    drawn = Simulator(export["document"], export["datasources"]).draw()
    assert {item["source"][:15] for item in drawn if item["type"] == "Image"} == {"data:image/png;"}


def test_build_links_to_the_files_that_it_writes(cli, game):
    assert "2024.3" not in cli("build", "game.py", "--assets-url", "https://example.com/art/").text
    urls = json.loads(Path("build/game.json").read_text())["datasources"]["assets"].values()
    assert {f"https://example.com/art/{file.name}" for file in Path("build/assets").iterdir()} == set(urls) != set()


def test_a_warning_prints_its_place_and_the_build_goes_on(game):
    game.write_text(game.read_text() + "game.font = 'serif'\n")
    command = [sys.executable, "-m", "apl_sprites.cli", "build", "game.py", "-o", "out.json"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.search(r"game\.py:\d+: GameWarning: nothing uses \w+\.font\..*\n +game\.font = ", run.stderr)
    assert Path("out.json").exists()


def test_an_error_prints_whole_and_leaves_the_output_alone(cli, game):
    game.write_text(game.read_text().replace('return "walk"', 'return "wlak"'))
    Path("old.json").write_text("old")
    before = set(Path().iterdir())
    for output in ("old.json", "new.json"):
        run = cli("build", "game.py", "-o", output)
        assert run.failed
        assert re.search(r'game\.py:\d+: .*"wlak"\n.*\n.*\^\n.*Did you mean "walk"', run.text)
    assert Path("old.json").read_text() == "old"
    assert set(Path().iterdir()) - {Path("__pycache__")} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py"], "missing.py"),
        (["game.py", "-o", "game.py"], "the game's own files"),
        (["game.py", "-o", "apple.png/out.json"], "cannot be written"),
        (["game.py", "-o", "."], "cannot be written"),
        (["game.py", "--assets-url", "example.com"], "HTTPS"),
        (["game.py", "--assets-url", "https://"], "HTTPS"),
        (["game.py", "--assets-url", "https://example.com/art?v=2"], "file names go at its end"),
        (["game.py", "-o", "test_game.py"], "a name for Python code"),
    ],
)
def test_bad_arguments_are_named(cli, game, arguments, message):
    source = game.read_text()
    run = cli("build", *arguments)
    assert run.failed
    assert message in run.text
    assert game.read_text() == source


def test_ir_is_printed_in_place_of_a_file(cli, game):
    assert "Hedgehog" in cli("build", "game.py", "--ir").text
    assert not Path("build").exists()
