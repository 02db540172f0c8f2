"""The code in docs/skill.md, put together as one game."""

import json
import re
from pathlib import Path
from textwrap import indent

from apl_sprites.alexa.saves import FileStore
from apl_sprites.testing import play

MANUAL = (Path(__file__).parents[2] / "docs/skill.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.M | re.S)


def test_the_manuals_game_plays_from_the_manuals_save(tmp_path):
    jump, game = blocks("python")
    members = f'name = "rabbit meadow"\n{jump}'
    source = f"from apl_sprites import *\n{game}{indent(members, '    ')}game = Meadow()"
    (tmp_path / "game.py").write_text(source, "utf-8")
    (tmp_path / "saves.json").write_text(json.dumps(json.loads(*blocks("json"))))
    p = play(tmp_path / "game.py", saves=FileStore(tmp_path / "saves.json"))
    assert p.say("what's my score") == "You have 0. Your best is 42."
    assert p.say("hop") == ""
