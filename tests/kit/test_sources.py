"""A build is renewed when a file that the game's module read changes."""

import pytest

from apl_sprites.testing import play

GAME = """
import json, os
from pathlib import Path
from apl_sprites import *

HERE = Path(__file__).parent
(HERE / "log.txt").write_text("built")
{read}

class Shown(Game):
    hud = [Label(TEXT)]

game = Shown()
"""


@pytest.mark.parametrize(
    ("read", "changed"),
    [
        ("TEXT = (HERE / 'data/a.txt').read_text()", "data/a.txt"),
        ("from helper import TEXT", "data/a.txt"),
        ("TEXT = max(HERE.glob('data/*.txt')).read_text()", "data/b.txt"),
        ("try: TEXT = (HERE / 'extra').read_text()\nexcept OSError: TEXT = 'old'", "extra"),
    ],
)
def test_a_data_file_renews_the_build(tmp_path, read, changed):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.txt").write_text("old")
    (tmp_path / "helper.py").write_text("with open(__file__[:-9] + 'data/a.txt') as file:\n    TEXT = file.read()")
    (path := tmp_path / "game.py").write_text(GAME.format(read=read))
    first = play(path)
    assert first.labels == ["old"]
    assert all(source.startswith(f"{tmp_path}/") and "log" not in source[-7:] for source in first.bundle.sources)
    (tmp_path / "notes.txt").write_text("unread")
    assert play(path).bundle is first.bundle
    (tmp_path / changed).write_text("new")
    assert play(path).labels == ["new"]
