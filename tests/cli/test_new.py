import subprocess
import sys
from pathlib import Path

import pytest

from apl_sprites import compiler
from apl_sprites.cli.starting import Starter


@pytest.mark.parametrize("template", Starter)
def test_a_template_passes_its_own_tests(cli, template):
    *_, command, game = cli("new", "apple-hunt", "--template", template).text.split()
    assert (command, Path("apple-hunt", game).is_file()) == ("preview", True)
    assert Path("apple-hunt/.gitignore").is_file()
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd="apple-hunt", capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("template", Starter)
def test_a_template_passes_check(cli, template):
    game = cli("new", ".", "--template", template).text.split()[-1]
    run = cli("check", game, "--seconds", "0.2")
    assert not run.failed, run.text
    assert "plain walkers" in run.text


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("games/Apple_Hunt", "apple hunt"),
        ("tom's apples", "tom's apples"),
        ("snake", "hedgehog orchard"),
        ('game 2 "{{x}}"', "hedgehog orchard"),
    ],
)
def test_the_folder_names_the_game_if_alexa_would_take_it(cli, folder, name):
    cli("new", folder)
    assert compiler.build(Path(folder, "game.py")).skill["name"] == {"en-US": name}


def test_nothing_is_written_if_a_file_is_in_the_way(cli):
    Path("test_game.py").write_text("mine")
    run = cli("new", ".")
    assert run.failed
    assert '"test_game.py"' in run.text
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"test_game.py": "mine"}


def test_an_unknown_template_is_refused_with_those_that_there_are(cli):
    run = cli("new", "mine", "--template", "device_check")
    assert run.failed
    assert "device-check" in run.text
    assert not Path("mine").exists()
