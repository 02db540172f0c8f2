"""A user's classes, Enums and Flags, and the standard library, mean what they mean in CPython."""

import textwrap

import pytest

from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, game_of, updating

BEFORE = """
import copy, functools, heapq, operator, statistics
from dataclasses import astuple
from enum import Flag, IntFlag, StrEnum
from itertools import *

class Tower:
    cost, built = 1, 0
    def __init__(self, level):
        self.level, self.hits = level, []
    def damage(self):
        return self.level
    def upgrade(self):
        self.level += 1
        self.hits.append(self.damage())
    @property
    def worth(self):
        return self.cost * self.level
class Gun(Tower):
    cost = 5
    def __init__(self, level):
        super().__init__(level)
        self.ammo = 3
    def damage(self):
        self.ammo -= 1
        return super().damage() + self.ammo
    def __str__(self):
        return f"gun {self.ammo}"
class Ice(Tower):
    ammo = 9
    @property
    def worth(self):
        return 0
    def __str__(self):
        return "ice"

@dataclass(frozen=True)
class Heal:
    points: int
@dataclass(frozen=True)
class Move:
    way: str
    points: int = 0

@dataclass(order=True)
class Node:
    cost: int
    name: str = field(compare=False, repr=False)
class Point(NamedTuple):
    x: int
    y: int

@functools.total_ordering
class Low:
    def __init__(self, v): self.v = v
    def __eq__(self, other): return self.v % 3 == other.v % 3 if isinstance(other, Low) else NotImplemented
    def __lt__(self, other): return self.v % 3 < other.v % 3
@functools.total_ordering
class High:
    def __init__(self, v): self.v = v
    def __eq__(self, other): return self.v == other.v
    def __ge__(self, other): return self.v >= other.v
class Money:
    made = 0
    def __init__(self, v):
        self.v = v
        Money.made += 1
    def __format__(self, spec): return f"${self.v}{spec}"
    def __int__(self): return self.v * 100
    def __ne__(self, other): return "differs"
    def __copy__(self): return Money(0)
    def __reversed__(self): return iter([self.v, 0])

class Rank(Enum):
    LOW, HIGH = 2, 1
    def __lt__(self, other): return self.value < other.value
    def __neg__(self): return Rank(3 - self.value)
class Word(StrEnum):
    A, B = "aa", "bb"
class Key(Flag):
    RED, BLUE, GOLD = 1, 4, 16
    COLD = 20
class Bits(IntFlag):
    A, B = auto(), auto()
"""
FIELDS = "towers, keys, bits, seen = [Ice(1)], Key(0), Bits.A, []"
STATEMENTS = {
    "subclasses in one list": """
        self.towers.append(Gun(n) if n % 2 else Ice(n))
        for tower in self.towers:
            tower.upgrade()
        max(self.towers, key=lambda tower: tower.worth).level += 1
        self.out = [(t.level, t.worth, t.cost, t.ammo, str(t), t.hits[:], isinstance(t, Gun)) for t in self.towers]
        self.names = [type(t).__name__ for t in self.towers if hasattr(t, "ammo")]
    """,
    "unrelated classes in one list": """
        self.seen.append(Heal(n % 3) if n % 2 else Move("up"))
        self.out = []
        for event in self.seen:
            match event:
                case Heal(points):
                    self.out.append(str(points))
                case Move(way=way):
                    self.out.append(way)
        self.found = Heal(1) in self.seen, self.seen[0] == self.seen[-1], repr(replace(self.seen[-1], points=7))
    """,
    "a heap of fields that are not compared": """
        heap = []
        for at, name in enumerate("zyxwv"):
            heapq.heappush(heap, Node(at % n, name))
        self.out = [heapq.heappop(heap).name for _ in range(5)]
    """,
    "flags": """
        self.keys ^= list(Key)[n % 3]
        self.bits |= Bits.B if n > 2 else Bits.A
        if Key.COLD in self.keys:
            self.keys &= ~Key.BLUE
        self.out = self.keys.value, bool(self.keys & Key.RED), [key.name for key in self.keys], int(self.bits)
        self.text = str(self.keys), self.keys == Key.RED | Key.GOLD, Key(n % 2 * 5) is Key.RED | Key.BLUE
        self.keys = self.keys if n < 5 else Key(0)
    """,
    "mapping patterns": """
        match {"hp": n % 3, "mp": 2} if n % 2 else {"mp": n}:
            case {"hp": 1, **rest}:
                self.out = len(rest)
            case {"hp": hp, "mp": mp}:
                self.out = hp + mp
            case {}:
                self.out = -1
    """,
    "unpacking an iterator": "*self.rest, self.last = map(str, range(n))",
    "unzipping": "self.names, self.points = zip(*[(str(k), k) for k in range(n)])",
    "keywords from a comprehension": """
        def moved(point, **steps):
            return point._replace(**{name: getattr(point, name) + step for name, step in steps.items()})
        self.out = tuple(moved(Point(1, 2), y=n))
    """,
}
EXPRESSIONS = """
Node(n % 2, "a") == Node(1, "b"), Node(n, "a") < Node(n, "b"), [Node(n, "a")] == [Node(2, "b")]
Node(1, "c") in [Node(n, "")]
Low(n) < Low(2), Low(n) <= Low(2), Low(n) > Low(1), Low(n) >= Low(1), Low(n) == 1, (Low(n), 1) == (Low(4), 1)
High(n) < High(2), High(n) <= High(2), High(n) > High(2), High(n) >= High(2)
[{1: n, 2: 0}] == [{2: 0, 1: 3}], ({n, 1}, 0) == ({1, 2}, 0), {2, 1} in [{1, n}]
f"{Money(n):c}", int(Money(n)), Money(n) != 1, copy.copy(Money(n)).v, list(reversed(Money(n))), Money.made
[rank.name for rank in sorted([Rank(n % 2 + 1), Rank.HIGH, Rank.LOW])], (-Rank(n % 2 + 1)).name
list(Word)[n % 2].upper(), list(Word)[n % 2].startswith("a")
str([None] * n), str(Node(n, "a")), repr(Point(n, 1)), str({"a": [n]}), str({n}), str(Counter("ab" * n + "b"))
f"{str(n) * 5:>4.2}", str([Heal(None)] * n)
astuple(Move("up", n)), str(tuple(map(operator.add, (n, 1), (1, 1)))), functools.reduce(operator.mul, range(1, n + 1))
list(map(functools.partial(pow, n), [1, 2])), str(statistics.mean([n, 1])), statistics.median(range(n))
[(key, len(list(run))) for key, run in groupby([n, 2, 2, 3, n], key=lambda k: k % 2)]
list(combinations(range(n), 3)), list(permutations([n, 0, 9], 2)), list(permutations((n, 0)))
list(islice(count(n), 3)), list(islice(range(9), n, None, 2)), list(repeat(1, n)), list(accumulate(range(n)))
list(takewhile(lambda k: k < n, [1, 3, 0])), list(dropwhile(lambda k: k < n, [1, 3, 0]))
list(starmap(max, [(n, 2), (3, n)])), list(zip_longest(range(n), [7, 8], fillvalue=0))
list(chain.from_iterable([range(n), range(2)]))
dict(Counter("ab" * n) - Counter("abbb")), dict(Counter([n]) + Counter([1])), list(Counter({7: n}).elements())
f"{n}=b=c".partition("="), f"{n}=b=c".rpartition("="), f"{n}".partition("="), f"a{n}a".rfind("a")
f"a\\n{n}\\n".splitlines(), f" {n} b  c d".split(None, 2), f"{n},b,c".split(",", n)
f"{n}a".isalnum(), str(n).isnumeric()
"""


def _game(body):
    return updating("n = self.n\n" + textwrap.dedent(body), FIELDS, BEFORE)


@pytest.mark.parametrize("name", STATEMENTS)
def test_statements_agree_with_cpython(name):
    assert_agrees(_game(STATEMENTS[name]))


@pytest.mark.parametrize("expression", EXPRESSIONS.strip().splitlines())
def test_expressions_agree_with_cpython(expression):
    assert_agrees(_game(f"self.out = {expression}"), ticks=4)


def test_what_only_some_of_a_lists_classes_have_is_a_fault_for_the_others():
    shapes = "class Bell:\n    def ring(self): return 1\nclass Rock:\n    pass"
    p = play(build(updating("self.out = (Bell() if self.n < 2 else Rock()).ring()", before=shapes)))
    p.step()
    with pytest.raises(GameFault, match='Rock has no "ring"'):
        p.step()


def test_an_attribute_that_has_no_value_yet_is_none():
    pet = (
        "class Pet:\n    def __init__(self):\n        self.age = 0\n    def call(self, name):\n        self.name = name"
    )
    p = play(build(updating("self.pets.append(Pet())\nself.pets[0].call('Rex')", "pets = []", pet)))
    p.step(3)
    assert [each.name for each in p.game.pets] == ["Rex", None, None]


def test_sprites_have_special_methods():
    sprites = """
        class Runner(Sprite):
            pool = 3
            def __lt__(self, other):
                return self.x < other.x
            def __str__(self):
                return f"at {self.x}"
    """
    members = """
        def start(self):
            for x in (5, 2, 9):
                Runner.spawn(x=x)
            self.order = [str(runner) for runner in sorted(Runner.all())]
    """
    assert_agrees(game_of(members, sprites), ticks=0)


def test_a_decorator_can_guard_a_script():
    guard = """
        def only_alive(method):
            def guarded(self):
                if self.lives:
                    return method(self)
            return guarded
    """
    members = """
        lives = 2
        @command(key="a")
        @only_alive
        def die(self):
            yield
            self.lives -= 1
    """
    p, lives = play(build(game_of(members, guard))), []
    for _ in range(3):
        p.press("a")
        p.step(3)
        lives.append(p.game.lives)
    assert lives == [1, 0, 0]
