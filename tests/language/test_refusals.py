"""What cannot compile gets one message, with the line and the remedy."""

import re

import pytest

from apl_sprites.compiler.frontend import context
from apl_sprites.errors import BuildError
from tests.language.harness import build, game_of, refusal, seeds, updating
from tests.language.programs import ill_typed

FIELDS = """
score, items, rows, other, text = 0, [1], [[1], [2]], [], "a"
grid = Grid(2, 2)
def helper(self, a):
    return a
def blink(self):
    yield
"""
BEFORE = """
import functools
import itertools
import logging
from datetime import date
class Bat(Sprite):
    pass
class Way(Enum):
    UP = 1
@dataclass(frozen=True)
class Vec:
    x: int
@dataclass
class Box2:
    width: int
class Up(NamedTuple):
    by: int
class Down(NamedTuple):
    by: int
@dataclass
class Note:
    width: str
@functools.cache
def roll(): return random.randint(1, 6)
class Plain:
    def __init__(self, x):
        self.x = x
class Hand(list):
    def append(self, card):
        pass
LOOSE, HAND = Grid(2, 2), Hand()
"""
# The line that is blamed is the last, or the one that is marked.
IN_UPDATE = {
    "try:  # here\n    pass\nexcept ValueError:\n    pass": "try cannot be used.*Test first",
    "with open('f'):  # here\n    pass": "with cannot be used",
    "self.ask('Ready?')": "missing a required argument: 'expect'",
    "self.score = random.getrandbits(8)": r"Use random\.random",
    "import os": "import cannot be used.*module level",
    "logging.info('a')": "Use print",
    "self.items = list(itertools.compress(self.items, self.other + [self.n]))": "Write it as a loop",
    "self.items = list(itertools.combinations(self.items, self.n))[0]": "how many to pick must be a constant",
    "self.turns = itertools.cycle(self.items)": "iterator cannot be stored.*a list and an index",
    "self.score = Box2(self.n) < Box2(1)": "Box2 has no order.*__lt__",
    "self.text = str(Plain(self.n))": "cannot be shown as text.*__str__",
    "self.score = len(Hand())": "Hand is a subclass of list.*in an attribute",
    "self.pair = Up(self.n) if self.n else Down(1)": "both Up and Down.*dataclasses",
    "self.thing = Box2(self.n) if self.n else Note('a')": "the width of a Box2 . Note would be both int and str",
    "self.rows = [deque(maxlen=2)]": "maxlen cannot be kept inside",
    "self.items = deque(maxlen=2)\nself.items = deque(maxlen=3)": "maxlen of both 2 and 3",
    "self.items = deque(maxlen=2)\nself.items = [self.n]": "would have none here",
    "self.score = roll()": "no cache",
    "self.items = list(zip(itertools.count(), itertools.count(self.n)))": "never ends.*islice",
    "self.score = Way.UP if self.n else 2": "Turn a number into a member",
    "self.score = len({[1], [2]})": "a set cannot hold a list",
    "HAND.append(self.n)": "Hand is a subclass of list",
    "self.score = (Box2(1) if self.n else Vec(2)).height": r'Box2 \| Vec has no "height"',
    "self.score = open('f')": "open cannot be used while the game plays",
    "self.score = scroe": 'nothing called "scroe"',
    "self.n = score": r"self\.score",
    "if not Way.UP:\n    self.score = mth.pi": 'nothing called "mth".*"math"',
    "self.n = self.scroe": 'no field "scroe".*"score"',
    "self.hleper(1)": 'Did you mean "helper"',
    "self.helper()": r"helper was called wrongly.*takes \(a\)",
    "self.helper": r"does not call it.*self\.helper\(\)",
    "self.score()": "cannot be called",
    "self.score = math.sqr(self.n)": 'Did you mean "sqrt"',
    "self.score = Way.DWON": 'has no "DWON"',
    "self.items.apend(1)": 'Did you mean "append"',
    "self.text = str(self.n).uper()": 'Did you mean "upper"',
    "self.score = {1: self.n}.gett(1)": 'Did you mean "get"',
    "self.score = {'left': 1}['lfet']": "no key 'lfet'.*\"left\"",
    "self.score = Box2(self.n).widht": 'Did you mean "width"',
    "Box2(self.n).widht = 1": 'Did you mean "width"',
    "self.score = Box2().width": "Box2 was called wrongly",
    "Vec(self.n).x = 1": "cannot change.*replace",
    "self.score = 'a'": "score would be both int and str",
    "self.items.append('a')": r"both list\[int\] and list\[str\]",
    "self.text = 'Score ' + self.n": "f-string",
    "self.score = self.n < 'a'": "a number is needed here, not str",
    "self.score = len(self.n)": "int has no items",
    "for k in self.n:  # here\n    pass": "int has no items",
    "self.score = self.n[0]": "int has no items",
    "self.score = self.items['a']": "a number is needed here, not str",
    "self.score = self.grid[1]": r"grid\[x, y\]",
    "self.score = LOOSE[0, self.n]": "Grid must be a field",
    "self.text[0] = 'b'": "cannot be changed in place",
    "pair = (self.n, 1)\npair[0] = 2": "tuple cannot be changed in place",
    "a, b = self.n, 1, 2": "3 items, not 2",
    "self.score += later  # here\nlater = 1": "read before it has a value",
    "self.text = f'{self.n:q}'": "cannot format",
    "info = {'hp': 1, 'name': 'x'}\ninfo['hp'] = self.n": "one kind of value.*dataclass",
    "self.later = lambda: 1": "lambda.*cannot be stored",
    "each = iter(self.items)\nself.score = next(each) + next(each)": r"only once.*list\(",
    "each = (k for k in self.items)\nfor _ in range(9):\n    self.score += sum(each)": "only once",
    "wait(1)": r"yield wait\(1\)",
    "self.blink()": r"start_script\(self\.blink\(\)\)",
    "start_script(self.blink)": "Call it",
    "yield 2": r"wait\(seconds\)",
    "Bat.spawn(1, 2)": "by name",
    "Bat.x = 1": "belongs to a class",
    "while True:  # here\n    self.score += 1": "can never end.*yield",
    "self.update()": "cannot recurse.*loop",
    "self.score = 10**10**10": "too large",
    "self.items = [0] * 10**9": "cannot be repeated",
    "self.score = b'a'": "cannot hold bytes",
    "self.score = 1j": "cannot hold complex",
}


@pytest.mark.parametrize("body", IN_UPDATE)
def test_a_mistake_in_a_method(body):
    message, line = refusal(updating(body, FIELDS, BEFORE))
    lines = [each.strip() for each in body.splitlines()]
    assert re.search(IN_UPDATE[body], message)
    assert line == next((each for each in lines if each.endswith("# here")), lines[-1])


@pytest.mark.parametrize(
    ("members", "wanted", "line"),
    [
        ("def update(): pass", "self", "def update(): pass"),
        ("def update(self, dt): pass", "dt", "def update(self, dt): pass"),
        ("async def update(self): pass", "yield", "async def update(self): pass"),
        ("update = 3", "must be a method", "update = 3"),
        ("fps = 500", "from 1 to 60", "fps = 500"),
        ("size = (1, 2) 3", "syntax", "size = (1, 2) 3"),
        ("hud = [Lable('a')]", 'Did you mean "Label"', "hud = [Lable('a')]"),
        (
            "@property\ndef p(self): return self.p\ndef update(self): self.q = self.p",
            "recurse",
            "def p(self): return self.p",
        ),
    ],
)
def test_a_mistake_in_a_class(members, wanted, line):
    message, blamed = refusal(game_of(members))
    assert re.search(wanted, message)
    assert blamed == line


@pytest.mark.parametrize(
    ("base", "method"),
    [
        ("object", "def __setattr__(self, name, value): pass"),
        ("object", "def __getattr__(self, name): pass"),
        ("object", "def __new__(cls): pass"),
        ("Sprite", "def __setattr__(self, name, value): pass"),
        ("Sprite", "def __bool__(self): pass"),
    ],
)
def test_a_method_that_python_would_call_unasked_is_refused(base, method):
    message, line = refusal(updating("Thing()", before=f"class Thing({base}):\n    {method}"))
    assert "would not run Thing's __" in message
    assert line == method


@pytest.mark.parametrize("first", ["{}", "saved({})"])
def test_a_dict_of_several_kinds_of_value_cannot_change(first):
    message, _ = refusal(updating('self.pet["age"] += 1', "pet = " + first.format('{"name": "Bo", "age": 3}')))
    assert re.search("both str and int.*dataclass", message)


def test_a_skill_is_not_taken_for_an_unfinished_game():
    with pytest.raises(BuildError, match=r"(?s)makes a skill, and no game.*server\.py"):
        build("from ask_sdk_core.skill_builder import SkillBuilder\nsb = SkillBuilder()\n")


def test_an_error_in_a_helper_names_the_lines_that_call_it():
    source = updating(
        "self.out = outer(self.n)", before="def inner(n):\n    return n[0]\ndef outer(n):\n    return inner(n)"
    )
    message, line = refusal(source)
    number = {text.strip(): number for number, text in enumerate(source.splitlines(), 1)}
    assert line == "return n[0]"
    assert f"from game.py:{number['return inner(n)']}, from game.py:{number['self.out = outer(self.n)']}." in message


@pytest.mark.parametrize("argument", ["self.n", "1"])
def test_helpers_that_multiply_past_the_limit_are_refused(monkeypatch, argument):
    monkeypatch.setattr(context, "MAX_STATEMENTS", 2_000)
    helpers = "\n".join(f"def f{k}(n):\n    return f{k + 1}(n) + f{k + 1}(n + 1)" for k in range(40))
    message, _ = refusal(updating(f"self.out = f0({argument})", before=f"{helpers}\ndef f40(n):\n    return n"))
    assert "written out where it is called" in message


@pytest.mark.parametrize("seed", seeds(20))
def test_a_program_with_the_wrong_types_compiles_or_is_refused_and_never_crashes(seed):
    try:
        assert build(ill_typed(seed)).document
    except BuildError as error:
        assert error.where.line
