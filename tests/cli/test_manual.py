"""The code in the manuals of the tools."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)
    return [code for kind, code in found if kind == language]


@pytest.mark.parametrize("page", ["simulator.md", "testing.md"])
def test_the_python_runs_beside_the_starter(game, page):
    code = "\n".join(blocks(page, "python"))
    assert "assert" in code
    game.with_name("manual.py").write_text(code, "utf-8")
    for name, test in runpy.run_path(str(game.with_name("manual.py"))).items():
        if name.startswith("test_"):
            test()


def test_the_script_plays_the_rabbit(cli):
    Path("input.txt").write_text(blocks("tools.md", "")[0], "utf-8")
    run = cli("record", str(ROOT / "skill" / "game.py"), "-o", "last.png", "--script", "input.txt")
    assert not run.failed, run.text
