"""The simulator beside Amazon's engine itself."""

import json
import os

import pytest

from apl_sprites.simulator import SCREENS, AmazonEngine, AplError, Mismatch, Simulator, Twin, open_engine

from . import random_documents, random_expressions
from .apl import binds, document, play, put, send, tick
from .scenarios import WARNINGS, WRITTEN, top

pytestmark = pytest.mark.skipif(not os.environ.get("APL_PROBE"), reason="APL_PROBE does not name Amazon's engine")


def assert_same_to_the_last_bit(scenario):
    steps = [["load"], *scenario["script"]]
    for step, ours, theirs in zip(steps, play(Simulator, scenario), play(AmazonEngine, scenario), strict=True):
        assert json.dumps(ours, sort_keys=True) == json.dumps(theirs, sort_keys=True), step  # to Python, true is 1


def test_random_expressions():
    assert_same_to_the_last_bit(random_expressions.evaluated(5000, seed=1))


@pytest.mark.parametrize("seed", range(10, 15))
def test_random_bindings(seed):
    assert_same_to_the_last_bit(random_expressions.bound(200, seed))


@pytest.mark.parametrize("family", [random_documents.ordering, random_documents.layout])
def test_random_documents(family):
    for seed in range(100, 200):
        play(Twin, family(seed))


@pytest.mark.parametrize("name", WRITTEN)
def test_written_scenarios(name):
    play(Twin, WRITTEN[name])


@pytest.mark.parametrize("screen", SCREENS)
def test_every_screen(screen):
    play(Twin, WRITTEN["layouts"] | {"screen": screen})


@pytest.mark.parametrize("message", WARNINGS)
def test_amazons_engine_warns_where_the_simulator_raises(message):
    with pytest.raises(AplError, match="Amazon's engine says"), AmazonEngine(document(WARNINGS[message])) as engine:
        engine.advance(50)


@pytest.mark.parametrize(
    ("look", "place"),
    [
        (lambda twin: twin.eval("${n}"), r"\$\{n\} is 2147483646"),
        (Twin.draw, r"draw\(\)\[0\].*opacity"),
        (Twin.context, r"context\(\)\.entities\[0\]\.n"),
        (lambda twin: twin.advance(50), r"events\[0\]\.arguments"),
    ],
)
def test_a_twin_notices_a_difference(look, place):
    shown = {"opacity": "${n%2?1:0.999}", "entities": [{"n": "${n}"}], "handleTick": tick(send("${n}", sequencer="s"))}
    with open_engine(document(top(bind=binds(n=2147483647), **shown))) as twin:
        twin.simulator.execute([put("n", 2147483646, on="top")])
        with pytest.raises(Mismatch, match=place):
            look(twin)
