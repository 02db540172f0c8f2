"""What holds for every example."""

import subprocess
import sys
from pathlib import Path

import pytest

from apl_sprites import Game
from apl_sprites.testing import play
from apl_sprites.voice.names import invocation_name

ROOT = Path(__file__).parent.parent
GAMES = [ROOT / "skill/game.py", *sorted(ROOT.glob("examples/*/game.py"))]
ANNOTATED = [ROOT / "examples/jewels/game.py", ROOT / "examples/shooter/game.py"]


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.parent.name)
def test_it_has_a_name_that_alexa_allows(path):
    with play(path) as playing:
        skill = playing.bundle.skill
    assert Game.name not in [invocation_name(skill, locale) for locale in skill["locales"]]


@pytest.mark.parametrize(("option", "paths"), [("--check-untyped-defs", GAMES), ("--strict", ANNOTATED)])
def test_they_pass_mypy(option, paths, tmp_path):
    # As for a user: none of this project's settings, and no complaints about the inside of a library.
    options = ["--config-file=", "--follow-imports=silent", "--explicit-package-bases", f"--cache-dir={tmp_path}"]
    result = subprocess.run([sys.executable, "-m", "mypy", option, *options, *paths], cwd=ROOT, capture_output=True)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
