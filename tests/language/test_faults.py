"""Where CPython would raise, a test gets the file and the line, and a device gets a harmless value."""

import textwrap

import pytest

from apl_sprites.errors import GameFault
from apl_sprites.limits import DEFAULT_CAPACITY, MOST_LOOP_TURNS
from apl_sprites.testing import play
from tests.language.harness import build, updating

FIELDS = "out = 7\nitems = [1, 2]\nsmall = List(capacity=1)\ngrid = Grid(2, 2, 5)\nbook = {0: 1}\nmaybe = 1"
FAULTS = [
    ("self.out = 1 / (self.n - 1)", "division by zero", "out", 0),
    ("self.out = 5 % (self.n - 1)", "division by zero", "out", 0),
    ("self.out = 5 // (self.n - 1.0)", "division by zero", "out", 0),
    ("self.out = math.sqrt(-self.n)", "sqrt has no value", "out", 0),
    ("self.out = (-self.n) ** 0.5", "not a real number", "out", 0),
    ("self.out = self.items[self.n + 1]", "out of range", "out", 0),
    ("self.out = self.items[self.n / 2]", "a whole number", "out", 1),
    ("self.items[-self.n - 2] = 9", "out of range", "items", [1, 2]),
    ("self.items.pop(self.n + 5)", "no such item|out of range", "items", [1, 2]),
    ("self.items.remove(self.n + 5)", "not in the list", "items", [1, 2]),
    ("for k in (1, 2): self.small.append(k)", "full, at 1", "small", [1]),
    ("self.grid[self.n + 1, 0] = 9", "out of range", "grid", [[5, 5], [5, 5]]),
    ("self.out = self.book[self.n]", "no such key", "out", 1),
    ("self.out = max(self.items[self.n + 1 :])", "nothing to take", "out", 0),
    ("self.out = random.choice(self.items[self.n + 1 :])", "nothing to choose", "out", 0),
    ("self.out = int('x' * self.n)", "not a whole number", "out", 0),
    ("self.out = (None if self.n else 1) + 2", "is None", "out", 2),
    ("self.out, _ = self.items[self.n :]", "does not have 2 items", "out", 2),
    ("assert self.n > 1, 'too soon'", "too soon", "out", 7),
    ("if self.n: raise ValueError('no')", "raised ValueError", "out", 7),
    ("while self.n: self.out += 1", f"more than {MOST_LOOP_TURNS} turns", "n", 1),
    ("self.out = sum(range(10**12))", f"more than {MOST_LOOP_TURNS} turns", "n", 1),
]


@pytest.mark.parametrize(("line", "cause", "field", "harmless"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_fault_names_its_line_and_the_tick_goes_on(line, cause, field, harmless):
    source = updating(f"self.out += self.n - 1\n{line}\nself.maybe = 2", FIELDS)
    p = play(build(source))
    with pytest.raises(GameFault, match=cause) as caught:
        p.step()
    where = caught.value.where
    assert (where.file[-7:], source.splitlines()[where.line - 1].strip()) == ("game.py", line)
    assert getattr(p.game, field) == harmless
    assert p.game.maybe == (1 if "raise" in line else 2)


def test_a_list_that_grows_for_ever_stops_at_its_capacity():
    p = play(build(updating("for k in range(200):\n    self.items.append(k)", "items = []")))
    p.step()
    with pytest.raises(GameFault, match=f"full, at {DEFAULT_CAPACITY} items"):
        p.step()
    assert len(p.game.items) == DEFAULT_CAPACITY


@pytest.mark.parametrize("growth", ["self.text += self.text", "self.items = self.items + self.items"])
def test_what_doubles_stops_at_a_cap(growth):
    p = play(build(updating(growth, "text = 'ab'\nitems = [1]")))
    with pytest.raises(GameFault, match=r"longer than|full"):
        p.step(12)


def test_the_tick_after_an_endless_loop_runs_its_loops_again():
    body = """
        while self.n == 1:
            pass
        k = 0
        while k < self.n:
            k += 1
        self.out = k
    """
    p = play(build(updating(textwrap.dedent(body))))
    with pytest.raises(GameFault):
        p.step()
    p.step()
    assert p.game.out == 2
