"""The games in docs/language.md and docs/scratch.md play, and the tables there and in docs/limits.md are true."""

import builtins
import importlib
import re
from pathlib import Path

import pytest

from apl_sprites import limits
from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.context import BUILT_INS
from apl_sprites.testing import play
from tests.language.harness import build

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def games_in(name):
    return [play(build(source)) for source in re.findall(r"^```python\n(.*?)^```", page(name), re.M | re.S)]


def names_in_row(title):
    return re.findall(r"`(\w+)`", re.search(rf"^\| `?{title}`? \|(.*)", page("language.md"), re.M)[1])


def test_the_games_in_the_language_reference():
    market, dusk = games_in("language.md")
    assert market.labels == ["5 coins, no fruit"]
    market.say("buy")
    market.wait(1)
    assert market.labels in (["4 coins, 1 apple"], ["3 coins, 1 pear"])
    firefly = dusk.one("Firefly")
    assert not firefly.visible
    dusk.wait(2)
    assert (firefly.x, firefly.y, firefly.visible) == (80, 60, True)


def test_the_game_for_people_from_scratch():
    (sky,) = games_in("scratch.md")
    sky.wait(2.1)
    assert sky.labels == ["Stars 3"]
    sky.press("Space")
    sky.step()
    assert sky.game.score <= 1


@pytest.mark.parametrize("title", ["Built-ins", "math", "math.integer", "random", "itertools", "heapq", "bisect"])
def test_every_function_that_is_listed_is_known_to_the_compiler(title):
    module = builtins if title == "Built-ins" else importlib.import_module(title)
    assert [name for name in names_in_row(title) if getattr(module, name) not in BUILT_INS] == []


def test_the_methods_of_text_are_all_listed():
    assert set(names_in_row("Text")) == {*text.METHODS, "format"}


def test_every_limit_is_listed_with_its_value():
    listed = dict(re.findall(r"\| `([A-Z_]+)` \| ([\d,]+) \|", page("limits.md")))
    assert listed == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
