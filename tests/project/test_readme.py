import re
import shutil
from pathlib import Path

from apl_sprites.testing import play

ROOT = Path(__file__).parents[2]
ACTION, CONVERSATION = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)


def test_the_readmes_game_walks_and_jumps(tmp_path):
    folder = shutil.copytree(ROOT / "skill", tmp_path / "game")
    (folder / "game.py").write_text(ACTION, "utf-8")
    p = play(folder / "game.py")
    rabbit = p.one("Rabbit")
    p.until(lambda: rabbit.on_ground)
    x, y = rabbit.x, rabbit.y
    p.say("jump")
    p.step(3)
    assert rabbit.x == x + 9
    assert rabbit.y < y


def test_the_readmes_conversation_ends_with_its_verdict(tmp_path):
    (tmp_path / "game.py").write_text(f"from apl_sprites import Game\n{CONVERSATION}game = Quiz()\n", "utf-8")
    p = play(tmp_path / "game.py")
    p.until(lambda: p.listening)
    p.say("kiwi")
    p.until(lambda: p.ended)
    assert p.speech[-1] == "Right!"
