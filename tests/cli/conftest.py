import sys
from typing import NamedTuple

import pytest

from apl_sprites.cli import main


class Run(NamedTuple):
    failed: bool
    text: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. Any exception but an exit, which would print a traceback, fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["apl-sprites", *arguments])
        with pytest.raises(SystemExit) as exited:
            main()
        code = exited.value.code
        return Run(bool(code), "".join(capsys.readouterr()) + (code if isinstance(code, str) else ""))

    return run


@pytest.fixture
def game(cli, tmp_path):
    """The starter, as game.py in the current folder."""
    cli("new", ".")
    return tmp_path / "game.py"
