"""The rules of saving, held against compiled games on several devices, a bad network, a failing store and updates."""

import copy
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from uuid import uuid4

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from apl_sprites.alexa.saves import MemoryStore, Save
from apl_sprites.bundle import REPORT_SECONDS
from apl_sprites.testing import play
from apl_sprites.testing.conversation import EXECUTE
from tests.language.harness import build, game_of

CLASSES = """
Mode = Enum("Mode", {modes!r})
@dataclass
class Hero:
    level: int = 1
    {hat}
"""
MEMBERS = """
name = "save rules"
best = saved(0)
lap = saved(1000)
gold = saved(100)
swords = saved(0)
mode = saved(Mode.EASY)
hero = saved(Hero())
stars = saved([0] * {levels})
@command(key="b")
def score(self): self.best += 1
@command(key="c")
def cheat(self): self.best -= 3
@command(key="l")
def race(self): self.lap -= 1
@command(key="s")
def buy(self):
    self.gold -= 5
    self.swords += 1
@command(key="x")
def sell(self):
    self.gold += 5
    self.swords -= 1
@command(key="m")
def switch(self): self.mode = Mode.{other} if self.mode is Mode.EASY else Mode.EASY
@command(key="h")
def train(self): self.hero.level += 1
@command(key="t")
def shine(self): self.stars[-1] += 1
"""
BUILDS = {
    "old": {"modes": "EASY HARD", "other": "HARD", "hat": "", "levels": 2},
    "new": {"modes": "ZEN EASY", "other": "ZEN", "hat": "hat: tuple = (1, 2)", "levels": 3},
}
PICK = st.integers(0, 5)


@cache
def bundle_of(name):
    return build(game_of(MEMBERS.format(**BUILDS[name]), CLASSES.format(**BUILDS[name])))


def shown(p):
    game = p.game
    hero = {name: list(value) if name == "hat" else value for name, value in vars(game.hero).items()}
    numbers = {name: getattr(game, name) for name in ("best", "lap", "gold", "swords")}
    return numbers | {"mode": game.mode.name, "hero": hero, "stars": list(game.stars)}


def expected_at_launch(stored, name):
    modes, levels = BUILDS[name]["modes"].split(), BUILDS[name]["levels"]
    stars = stored.get("stars", [])
    mode = next(each for each in [stored.get("mode"), *stored.get("mode (set aside)", ()), "EASY"] if each in modes)
    return {
        key: stored.get(key, first) for key, first in {"best": 0, "lap": 1000, "gold": 100, "swords": 0}.items()
    } | {
        "mode": mode,
        "hero": {"level": stored.get("hero", {"level": 1})["level"]} | ({"hat": [1, 2]} if name == "new" else {}),
        "stars": stars + [0] * (levels - len(stars)),
    }


class Unreliable:
    """A view of a store, for a player of its own. It can fail before an operation, or after a write has gone in."""

    def __init__(self, store):
        self.store, self.user, self.failures, self.loses_answer = store, uuid4().hex, 0, False

    def read(self, _):
        self.failures -= 1
        if self.failures >= 0:
            raise TimeoutError
        return self.store.read(self.user)

    def write(self, _, save):
        self.store.write(self.user, save)
        if self.loses_answer:
            self.loses_answer = False
            raise TimeoutError


@dataclass(eq=False)
class Launch:
    """A device, and what the rules say about it. `ways` and `unseen` hold directions: 1, -1, or 0 for neither."""

    p: object
    build: str
    may_save: bool
    delivered: dict
    values: dict
    changes: int = 0
    delivered_changes: int = 0
    ways: dict = field(default_factory=lambda: defaultdict(set))
    unseen: dict = field(default_factory=lambda: defaultdict(set))
    strangers: set = field(default_factory=set)
    overruled: bool = False

    def observe(self):
        before, self.values = self.values, shown(self.p)
        self.changes += self.values != before
        for name, value in self.values.items():
            if value != before[name]:
                self.ways[name].add((1 if value > before[name] else -1) if isinstance(value, int) else 0)


class Saving(RuleBasedStateMachine):
    def __init__(self, store):
        super().__init__()
        self.store, self.build = Unreliable(store), "old"
        self.launches, self.open, self.network = [], [], []
        self.save = Save({})

    @initialize()
    def two_devices(self):
        self.launch(0)
        self.launch(0)

    @precondition(lambda self: len(self.launches) < 8)
    @rule(failures=st.sampled_from([0, 0, 0, 2, 99]))
    def launch(self, failures):
        self.store.failures = failures
        p = play(bundle_of(self.build), saves=self.store)
        self.store.failures, may_save = 0, failures < 99
        assert ("nothing from this visit will be kept" in p.speech[0]) != may_save
        assert shown(p) == expected_at_launch(self.save.fields if may_save else {}, self.build)
        assert self.read() == self.save
        launch = Launch(p, self.build, may_save, shown(p), shown(p))
        self.handler = p.conversation._endpoint._handler

        def post(envelope):
            launch.observe()
            self.network.append((launch, envelope, launch.values, launch.changes, copy.deepcopy(launch.ways)))
            return {"response": {}}

        p.conversation._endpoint._handler = post
        self.launches.append(launch)
        self.open.append(launch)

    @rule(which=PICK, keys=st.text("bbbcllsxmht", max_size=2), sends=st.sampled_from(["now", "now", "later", "never"]))
    def act(self, which, keys, sends):
        launch = self.open[which % len(self.open)]
        for key in keys:
            launch.p.press(key)
            launch.p.step()
            launch.observe()
        waiting = len(self.network)
        launch.p.stall(REPORT_SECONDS + 0.1)
        if sends == "never":
            del self.network[waiting:]
        elif sends == "now" and len(self.network) > waiting:
            self.deliver(-1, False, 0, False)

    @precondition(lambda self: self.network)
    @rule(which=PICK, repeats=st.booleans(), failures=st.sampled_from([0, 0, 2, 99]), loses_answer=st.booleans())
    def deliver(self, which, repeats, failures, loses_answer):
        at = which % len(self.network)
        launch, envelope, snapshot, changes, ways = self.network[at] if repeats else self.network.pop(at)
        self.store.failures, self.store.loses_answer = failures, loses_answer
        response = self.handler(envelope)["response"]
        self.store.failures, self.store.loses_answer = 0, False
        for directive in response.get("directives", ()):
            if directive["type"] == EXECUTE and launch in self.open:
                launch.p.engine.execute(directive["commands"])
        before, self.save = self.save, self.read()
        if launch.may_save and launch.build == self.build and failures < 99 and changes > launch.delivered_changes:
            self.check_merge(launch, snapshot, ways, before)
            launch.delivered, launch.delivered_changes = snapshot, changes
        else:
            assert self.save == before

    def check_merge(self, launch, snapshot, ways, before):
        changed = {name: ways[name] for name in snapshot if snapshot[name] != launch.delivered[name]}
        shared = [name for name in changed if launch.unseen[name]]
        expected = {name: snapshot[name] for name in changed}
        if changed and (
            launch.overruled or any(ways[name] | launch.unseen[name] not in ({1}, {-1}) for name in shared)
        ):
            changed = {name: {0} for name in snapshot if name in changed or launch.unseen[name]}
            expected = {name: snapshot[name] for name in changed}
            assert expected_at_launch(self.save.fields, self.build) == snapshot
            assert self.save.backup == before.fields
            launch.unseen.clear()
            launch.overruled = False
            for other in launch.strangers:
                other.overruled = True
        else:
            expected |= {
                name: (max if ways[name] == {1} else min)(snapshot[name], before.fields[name]) for name in shared
            }
        assert without_set_aside(self.save.fields) == without_set_aside(before.fields) | expected
        for other in self.launches:
            if other is not launch:
                other.strangers.add(launch)
                for name, way in changed.items():
                    other.unseen[name] |= way

    @precondition(lambda self: len(self.launches) < 8)
    @rule()
    def update_or_roll_back(self):
        self.build = "new" if self.build == "old" else "old"
        self.open.clear()
        self.launch(0)

    @invariant()
    def every_sword_was_paid_for(self):
        assert self.save.fields.get("gold", 100) + 5 * self.save.fields.get("swords", 0) == 100

    def teardown(self):
        """Whatever was dropped, a device that stays open gets its changes through."""
        for which, launch in enumerate(self.open):
            self.act(which, "", "now")
            assert launch.delivered_changes == launch.changes or not launch.may_save
        for launch in self.launches:
            launch.p.close()

    def read(self):
        return self.store.read("") or Save({})


def without_set_aside(fields):
    return {name: value for name, value in fields.items() if not name.endswith("(set aside)")}


@pytest.mark.usefixtures("no_pauses")
def test_the_rules_hold(store):
    examples = 25 if isinstance(store, MemoryStore) else 3
    options = settings(
        derandomize=True, max_examples=examples, stateful_step_count=30, deadline=None, phases=[Phase.generate]
    )
    run_state_machine_as_test(lambda: Saving(store), settings=options)
