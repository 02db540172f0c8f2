"""Counted work stands in for time, which a test cannot measure steadily."""

import json
import math
import sys

import pytest

from apl_sprites.compiler.ir.nodes import GROUP
from apl_sprites.simulator import open_engine
from tests.speed.work import RECORDED, SCENES, TICKS, scene, work_of


@pytest.mark.parametrize("name", sorted(path.stem for path in SCENES.glob("*.py")))
def test_no_scene_does_more_work_than_was_recorded(name):
    recorded, work = json.loads(RECORDED.read_text())[name], work_of(scene(name))
    grown = {key: (recorded[key], count) for key, count in work.items() if count > recorded[key]}
    assert grown == {}, "If the growth is worth it, run: python -m tests.speed.work"


@pytest.mark.parametrize("name", ["walkers", "jumpers", "shooter"])
def test_a_scene_plays_by_its_rules(name, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(SCENES.parent), *sys.path])
    from race import first_fault
    from rules import SCENES as RULES

    export = scene(name, COUNT=20).export()
    with open_engine(export["document"], export["datasources"]) as engine:
        assert first_fault(engine, RULES[name](20), ticks=120) is None


def test_free_slots_cost_next_to_nothing():
    full, roomy = (work_of(scene("walkers", COUNT=5, POOL=pool)) for pool in (5, 200))
    assert (roomy["commands"], roomy["properties"]) == (full["commands"], full["properties"])
    assert roomy["bindings"] - full["bindings"] <= math.ceil(200 / GROUP) * TICKS


@pytest.mark.parametrize("name", ["walkers", "jumpers"])
def test_more_sprites_take_no_more_commands_or_bytes(name):
    few, many = (work_of(scene(name, COUNT=count)) for count in (20, 80))
    assert many["commands"] == few["commands"]
    assert many["bindings"] <= 4.2 * few["bindings"]
    assert many["bytes"] <= few["bytes"] + 20


def test_the_shooter_is_under_30_kb():
    assert work_of(scene("shooter", COUNT=100))["bytes"] < 30_000
