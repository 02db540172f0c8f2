import re
import shutil
from pathlib import Path

from apl_sprites.testing import play

ROOT = Path(__file__).parents[2]


def test_the_readmes_game_walks_and_jumps(tmp_path):
    folder = shutil.copytree(ROOT / "skill", tmp_path / "game")
    source = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    (folder / "game.py").write_text(source, "utf-8")
    p = play(folder / "game.py")
    rabbit = p.one("Rabbit")
    p.until(lambda: rabbit.on_ground)
    x, y = rabbit.x, rabbit.y
    p.say("jump")
    p.step(3)
    assert rabbit.x == x + 9
    assert rabbit.y < y
