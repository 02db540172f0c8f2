import inspect
import re
import shutil
from pathlib import Path

import pytest

import apl_sprites
from apl_sprites import Game, Grid, Music, Sprite
from apl_sprites.api.hud import LABEL_ANCHORS
from apl_sprites.compiler.engine.commands import NAMED_KEYS
from apl_sprites.testing import play

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/reference.md").read_text("utf-8")
EXAMPLE, *FRAGMENTS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
QUOTED = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", MANUAL, flags=re.DOTALL))
WORDS = {word for code in QUOTED for word in re.findall(r"\w+", code)}


def test_it_misses_no_public_name():
    classes = [base for cls in (Game, Sprite, Grid, Music) for base in cls.__mro__]
    members = [name for cls in classes for name in [*vars(cls), *inspect.get_annotations(cls)] if name[0] != "_"]
    assert {*apl_sprites.__all__, *members, *NAMED_KEYS, *LABEL_ANCHORS} - WORDS <= {"where"}


@pytest.mark.parametrize("name", [name for name in apl_sprites.__all__ if re.search(rf"`@?{name}\([^`]*=", MANUAL)])
def test_it_gives_every_argument_in_order(name):
    parameters = inspect.signature(getattr(apl_sprites, name)).parameters
    pattern = rf"\b{name}\(.*" + ".*".join(rf"\b{parameter}\b" for parameter in parameters)
    assert any(re.search(pattern, code) for code in QUOTED)


def test_its_example_plays(tmp_path):
    (tmp_path / "game.py").write_text(EXAMPLE, "utf-8")
    p = play(tmp_path / "game.py")
    p.wait(1)
    p.say("jump")
    p.wait(1)
    assert p.labels == ["Landings 2"]


def completed(fragment):
    """A whole game that shows the fragment's first scene, or else has one of each of its sprites."""
    if "game = " not in fragment:
        scenes, sprites = (re.findall(rf"class (\w+)\({base}\)", fragment) for base in ("Scene", "Sprite"))
        start = f"self.go({scenes[0]})" if scenes else "; ".join(f"{name}.spawn(x=50, y=50)" for name in sprites)
        fragment += f"class Whole(Game):\n    def start(self):\n        {start}\ngame = Whole()\n"
    return "from apl_sprites import *\n" + fragment


@pytest.mark.filterwarnings("error::apl_sprites.errors.GameWarning")
@pytest.mark.parametrize("fragment", FRAGMENTS, ids=range(len(FRAGMENTS)))
def test_the_example_of_each_part_plays_without_a_warning_or_a_fault(fragment, tmp_path):
    shutil.copytree(ROOT / "skill", tmp_path, dirs_exist_ok=True)
    (tmp_path / "game.py").write_text(completed(fragment), "utf-8")
    p = play(tmp_path / "game.py")
    p.tap(50, 50)
    p.wait(1)
    assert p.game.time >= 1
