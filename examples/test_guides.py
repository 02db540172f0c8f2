"""The tutorial and the gallery quote the examples, and must quote them as they are."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def quotations(page):
    return re.findall(r"^```(?:python|csv)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)


def code_lines(text):
    return [line for line in text.splitlines() if line]


@pytest.mark.parametrize("page", ["tutorial.md", "gallery.md"])
def test_every_quotation_is_from_an_example(page):
    paths = [ROOT / "skill/game.py", *ROOT.glob("examples/*/*.py"), *ROOT.glob("examples/*/*.csv")]
    sources = [path.read_text("utf-8") for path in paths]
    assert quotations(page)
    assert [quoted for quoted in quotations(page) if not any(quoted in source for source in sources)] == []


def test_the_tutorial_shows_the_whole_of_a_game_of_30_lines():
    game = code_lines((ROOT / "examples/tutorial/game.py").read_text("utf-8"))
    assert len(game) <= 30
    assert code_lines("".join(quotations("tutorial.md")))[: len(game)] == game
