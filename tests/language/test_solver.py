"""The work of settling a game grows with its size, however long the chain from one discovery to the next."""

import pytest

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.solver import Solver, Unsettled
from apl_sprites.testing import play
from tests.language.harness import build, game_of

HANDLERS = {
    "commands": '@command("onward", key="a")\n    def onward(self):',
    "updates": "def update(self):",
    "messages": '@on_message("onward")\n    def onward(self):',
}


def rooms(count, handler="commands"):
    scenes = (
        f"class R{n}(Scene):\n    {HANDLERS[handler]}\n        game.go(R{(n + 1) % count})\n" for n in range(count)
    )
    sending = '\n    broadcast("onward")' * (handler == "messages")
    return game_of(f"def start(self):\n    self.go(R0){sending}", "".join(scenes))


def relay(count):
    """Each field's type comes from the next, which a later procedure assigns."""
    methods = (
        f'@command(key="{chr(0x4E00 + n)}")\ndef m{n}(self):\n    self.f{n} = self.f{n + 1}\n' for n in range(count)
    )
    return game_of(f"{' = '.join(f'f{n}' for n in range(count))} = 0\nf{count} = 0.5\n{''.join(methods)}")


def nodes_lowered(source, monkeypatch):
    lowered, lower = [], Context.lower
    with monkeypatch.context() as patch:
        patch.setattr(Context, "lower", lambda cx, tree: lowered.append(tree) or lower(cx, tree))
        build(source)
    return len(lowered)


@pytest.mark.parametrize("handler", HANDLERS)
def test_a_chain_of_scenes_takes_linear_work(handler, monkeypatch):
    assert nodes_lowered(rooms(80, handler), monkeypatch) <= 4 * nodes_lowered(rooms(20, handler), monkeypatch)


def test_a_chain_of_types_takes_linear_work(monkeypatch):
    assert nodes_lowered(relay(80), monkeypatch) <= 4.2 * nodes_lowered(relay(20), monkeypatch)


def test_205_scenes_can_be_walked_through():
    p = play(build(rooms(205)))
    for _ in range(204):
        p.press("a")
        p.step()
    assert p.game.scene == "R204"


def test_a_fact_costs_a_round_only_if_its_absence_was_relied_on():
    solver, rounds = Solver(), []

    def lower():
        solver.learn(facts.Speaks())
        rounds.append((solver.holds(facts.Speaks()), solver.holds(facts.CallsServer())))
        solver.learn(facts.CallsServer())

    solver.settle(lower)
    assert rounds == [(True, False), (True, True)]


def test_knowledge_that_grows_for_ever_is_given_up_on():
    class Counter:
        count = 0

    solver, counter = Solver(), Counter()
    with pytest.raises(Unsettled):
        solver.settle(lambda: solver.update(counter, count=counter.count + 1))
