"""docs/quiz-tutorial.md shows the quiz template whole, and its code runs."""

import re
import runpy
from pathlib import Path

from apl_sprites.cli.starting import Starter, new
from apl_sprites.testing import play

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/quiz-tutorial.md").read_text("utf-8"), re.M | re.S)
GAME, TEST, FURTHER = "".join(BLOCKS[:4]), BLOCKS[4], BLOCKS[5:]


def test_the_tutorials_game_is_the_template_and_passes_the_tutorials_test(tmp_path):
    new(folder := tmp_path / "owl-quiz", Starter.QUIZ)
    _, *template = filter(None, (folder / "game.py").read_text().splitlines())
    assert [*filter(None, GAME.splitlines())] == template
    (folder / "game.py").write_text(GAME)
    (folder / "test_it.py").write_text(TEST)
    names = runpy.run_path(str(folder / "game.py")) | {"play": play}
    runpy.run_path(str(folder / "test_it.py"), names)["test_a_perfect_game"]()


def test_the_rest_is_quoted_from_the_example():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "examples/quiz").glob("*.py"))
    assert FURTHER
    assert [quoted for quoted in FURTHER if quoted not in source] == []
