"""The simulator gives what Amazon's engine gave."""

import json
import re

import pytest

from apl_sprites.simulator import Simulator
from apl_sprites.simulator.compare import difference, drawing_difference

from .apl import play
from .recording import read
from .scenarios import WRITTEN

RECORDING = read()
# These come from the machine's C library, and their last bit differs between machines.
INEXACT = re.compile(r"Math\.(a?(sin|cos|tan)|exp|log|pow|cbrt)")


@pytest.mark.parametrize("name", RECORDING)
def test_replay(name):
    recorded = RECORDING[name]
    steps = [["load"], *recorded["script"]]
    for step, ours, theirs in zip(steps, play(Simulator, recorded), recorded["results"], strict=True):
        if step[0] == "draw":
            assert drawing_difference(ours.pop(0), theirs[0]) is None
            theirs = theirs[1:]
        assert difference(ours, theirs, str(step)[:200]) is None
        if name == "expressions" and not INEXACT.search(str(step)):
            assert ours == theirs, step


def test_the_written_scenarios_are_the_recorded_ones():
    for name, written in json.loads(json.dumps(WRITTEN)).items():
        assert written.items() <= RECORDING[name].items(), "Record again: see recording.py."
