"""Where CPython would raise, a test gets the file and the line, and a device ends the handler."""

import textwrap

import pytest

from apl_sprites.compiler.passes import OPTIONAL
from apl_sprites.errors import GameFault
from apl_sprites.limits import DEFAULT_CAPACITY, MAX_LOOP_TURNS
from apl_sprites.testing import play
from apl_sprites.testing.views import fields
from tests.language.harness import assert_agrees, build, game_of, indented, updating

FIELDS = """
out = 7
items = [1, 2]
small = List([1], capacity=1)
grid = Grid(2, 2, 5)
book = {0: 1}
bags = {"gems": [1]}
text = "ab" * 400
before = after = 0
"""
FAULTS = [
    ("self.out = 1 / (self.n - 1)", "division by zero"),
    ("self.out = 5 % (self.n - 1)", "division by zero"),
    ("self.out = 5 // (self.n - 1.0)", "division by zero"),
    ("self.out = math.sqrt(-self.n)", "sqrt has no value"),
    ("self.out = (-self.n) ** 0.5", "not a real number"),
    ("self.out = self.items[self.n + 1]", "out of range"),
    ("self.out = self.items[self.n / 2]", "a whole number"),
    ("self.out, self.items[0] = 1, self.items[self.n + 1]", "out of range"),
    ("k = self.items[self.n + 1]; self.out = 1; self.out += k", "out of range"),
    ("self.out = self.n > 0 and self.items[self.n + 1] > 0", "out of range"),
    ("if self.items[self.n + 1] == 0: self.out = 1", "out of range"),
    ("while self.items[self.n + 1] < self.out: self.out -= 1", "out of range"),
    ("for k in range(30): self.out += self.items[self.n + 1 - k]", "out of range"),
    ("self.items[-self.n - 2] = 9", "out of range"),
    ("self.items.pop(self.n + 5)", "no such item|out of range"),
    ("self.items.remove(self.n + 5)", "not in the list"),
    ("self.items.sort(key=lambda k: -1 / (k - 2))", "division by zero"),
    ("self.small.append(self.n)", "full, at 1"),
    ("self.grid[self.n + 1, 0] = 9", "out of range"),
    ("self.out = self.book[self.n]", "no such key"),
    ("self.book[self.n] += 1", "no such key"),
    ("del self.book[self.n]", "no such key"),
    ("self.bags['axe' * self.n].append(9)", "no such key"),
    ("self.text += self.text", "longer than"),
    ("self.out = max(self.items[self.n + 1 :])", "nothing to take"),
    ("self.out = random.choice(self.items[self.n + 1 :])", "nothing to choose"),
    ("self.out = int('x' * self.n)", "not a whole number"),
    ("self.out = (None if self.n else 1) + 2", "is None"),
    ("self.out, _ = self.items[self.n :]", "does not have 2 items"),
    ("assert self.n > 1, 'too soon'", "too soon"),
    ("if self.n: raise ValueError('no')", "raised ValueError"),
    ("while self.n: pass", f"more than {MAX_LOOP_TURNS} turns"),
    ("self.out = sum(k % 2 for k in range(10**12))", f"more than {MAX_LOOP_TURNS} turns"),
    ("self.out = (self.n + 2**30) * 1103515245", r"2\*\*53"),
    ("self.out = 3 ** (self.n + 40)", r"2\*\*53"),
    ("self.out = 3 ** (self.n + 20) * 7 ** (self.n + 10)", r"2\*\*53"),
    ("self.out = self.n << 60", r"2\*\*53"),
    ("self.out = 3**40", r"2\*\*53"),
]


def carry_on(p, ticks=1):
    """Play as a device does, without stopping at a fault. Gives how many ticks had one."""
    faults = 0
    for _ in range(ticks):
        try:
            p.step()
        except GameFault:
            faults += 1
    return faults


@pytest.mark.parametrize(("line", "cause"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_fault_names_its_line_stores_nothing_and_ends_the_handler(line, cause):
    source = updating(f"self.out += self.n - 1\nself.before = 1\n{line}\nself.after = 1", FIELDS)
    p = play(build(source))
    start = repr(fields(p.game) | {"n": 1, "before": 1, "time": 0.05})
    with pytest.raises(GameFault, match=cause) as caught:
        p.step()
    where = caught.value.where
    assert (where.file[-7:], source.splitlines()[where.line - 1].strip()) == ("game.py", line)
    assert repr(fields(p.game)) == start


def test_raise_ends_the_callers_too_and_the_next_handler_runs():
    members = """
        gold = 1
        swords = ticks = 0
        def pay(self, price):
            if price > self.gold:
                raise ValueError("too poor")
            self.gold -= price
        @command("buy", key="a")
        def buy(self):
            self.pay(10)
            self.swords += 1
        def update(self):
            self.ticks += 1
            self.gold += 5
    """
    p = play(build(game_of(f'name = "sword shop"\n{indented(members, 0)}')))
    for swords in (0, 0, 1):
        p.press("a")
        carry_on(p)
        assert (p.game.swords, p.game.ticks) == (swords, p.ticks)


def test_a_fault_ends_a_script_and_not_the_code_that_started_it():
    members = """
        log = []
        zero = 0
        running = True
        def count(self, pause):
            self.log.append(1)
            if pause:
                yield
            self.log.append(1 // self.zero)
            yield
            self.log.append(3)
        def start(self):
            yield
            start_script(self.count(False))
            self.log.append(2)
            start_script(self.count(True))
            yield wait(0.2)
            self.running, self.zero = is_running(self.count), 1
    """
    p = play(build(game_of(members)))
    assert carry_on(p, 12) == 2
    assert (p.game.log, p.game.running) == ([1, 2, 1], False)


WALKERS = """
STEPS = [1, 2, 3]

class Walker(Sprite):
    pool = 4
    kind = age = done = 0
    def update(self):
        self.age += 1
        self.x += STEPS[self.kind]
        self.done += 1
"""


@pytest.mark.parametrize("without", [(), ["lift"], OPTIONAL], ids="+".join)
def test_a_fault_ends_one_sprites_update_and_no_more(without):
    source = game_of("def start(self):\n    for k in (0, 5, 2):\n        Walker.spawn(kind=k, vy=20)", WALKERS)
    p = play(build(source, without))
    assert carry_on(p, 3) == 3
    assert [(w.age, w.x, w.done, w.y) for w in p.all("Walker")] == [(3, 3, 3, 3), (3, 0, 0, 3), (3, 9, 3, 3)]


def test_a_sprite_whose_arguments_fault_is_not_spawned():
    body = "Walker.spawn(x=STEPS[self.n + 5])\nWalker.spawn()\nWalker.spawn()"
    p = play(build(updating(body, before=WALKERS)))
    assert carry_on(p) == 1
    assert len(p.all("Walker")) == 0


@pytest.mark.parametrize(
    "step",
    [
        "(v * 1103515245 + 12345) % 2**31",
        "(v * 1664525 + 1013904223) & 0xFFFFFFFF",
        "((v ^ 97) * 16777619) & 0xFFFFFFFF",
        "(v * 25214903917 + 11) % 2**48",
        "(v * 6364136223846793005 - 1442695040888963407) % 1000000007",
        "(v * v * v + 7) % 999999999989",
        "(-v * 1103515245) % 2147483647",
        "pow(v, 65537, 1000000007)",
    ],
)
def test_a_product_under_a_constant_modulus_is_exact(step):
    assert_agrees(updating(f"v = self.v\nself.v = {step}", "v = 1406932606"))


@pytest.mark.parametrize(
    ("growth", "last"), [("self.a *= 3", 3**33), ("self.a, self.b = self.a + self.b, self.a", 8944394323791464)]
)
def test_a_number_is_right_until_it_is_a_fault(growth, last):
    p = play(build(updating(growth, "a = b = 1")))
    with pytest.raises(GameFault, match=r"2\*\*53"):
        p.step(90)
    assert p.game.a == last


def test_a_float_or_a_bound_may_be_larger():
    body = "self.out = math.pow(self.n + 9, 15) + 10.0 ** (self.n + 11) * self.n\nself.fits = self.n < 10**30"
    assert_agrees(updating(body, "out = 0.0\nfits = False"))


def test_counters_need_no_overflow_check():
    body = "self.speed += 2\nself.score += self.speed\nself.out = self.n * self.n + self.speed * 100 + sum(self.items)"
    bundle = build(updating(body + "\nself.items.append(self.n)", "speed = score = out = 0\nitems = []"))
    assert not [fault for fault in bundle.faults if "2**53" in fault["cause"]]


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
