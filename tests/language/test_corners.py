"""Corners of Python in which a simpler lowering would be silently wrong. Cases are as in `test_natural_python`."""

import textwrap

import pytest

from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, game_of, updating

FOE = """
        @dataclass
        class Foe:
            hp: int = 5
"""
CASES = {
    "an in-place operator runs the setter": """
        self.lines += [self.n]
        ---
        shown = []
        @property
        def lines(self): return self.shown
        @lines.setter
        def lines(self, value): self.shown = value[-2:]
    """,
    "a decorator keeps its state": """
        self.greet()
        self.ticket = next_ticket(), next_ticket()
        ---
        greeted = 0
        @once
        def greet(self): self.greeted += 1
        ---
        def once(method):
            done = False
            def guarded(self):
                nonlocal done
                if not done:
                    done = True
                    method(self)
            return guarded
        def counter():
            count = 0
            def step():
                nonlocal count
                count += 1
                return count
            return step
        next_ticket = counter()
    """,
    "hasattr before the first assignment": """
        if not hasattr(self, "timer"):
            self.timer = 30
        self.timer -= 1
        self.best = getattr(self, "best", 100) - self.n
    """,
    "tuples and frozensets do not change in place": """
        old, seen = self.path, self.seen
        self.path += (self.n,)
        self.seen |= {self.n}
        self.out = len(self.path) - len(old), len(self.seen) - len(seen), isinstance(self.path, tuple)
        self.text = str(self.path[1:] * 2), "%d %r" % (self.n, self.path), str(list(zip(*[[self.n, 1], [2, 3]])))
        ---
        path, seen = (), frozenset()
    """,
    "sets and counters do": """
        numbers, counts = {1, self.n}, Counter([self.n, 1])
        same, tally = numbers, counts
        numbers &= {1, 2}
        numbers ^= {5}
        counts += Counter([2])
        counts -= Counter([1])
        counts |= Counter([2, 2])
        self.out = sorted(same), dict(tally), counts.copy()[99], Counter([1]) == Counter({1: 1, self.n + 1: 0})
    """,
    "the class of one of several": """
        self._all.append(B(self.n) if self.n % 2 else A(self.n))
        self.out = self._all[-1] == B(self.n), [str(each) for each in self._all], A(self.n) + B(1)
        self._all[0].speed += 1
        self.speeds = [each.speed for each in self._all], issubclass(type(self._all[-1]), B)
        match self._all[-1]:
            case A(edge=edge):
                self.edge = edge
        ---
        _all = []
        ---
        class A:
            speed = 1
            def __init__(self, v): self.v = v
            def __eq__(self, other): return type(self) is type(other) and self.v == other.v
            def __str__(self): return type(self).__name__
            def __add__(self, other): return 1
        class B(A):
            speed = 5
            def __init__(self, v): self.v, self.edge = v, v * 2
            def __radd__(self, other): return 2
    """,
    "a deque keeps its maxlen": """
        self.turns.rotate(1)
        copied = self.trail.copy()
        copied.extend([self.n] * 3)
        self.out = list(copied), self.turns[0]
        ---
        turns, trail = deque([1, 2, 3]), deque([1], maxlen=2)
    """,
    "extend adds as it goes": """
        self.log.extend(v + self.n for v in (4, 4, 9) if v + self.n not in self.log)
        ---
        log = []
    """,
    "zip and reversed follow their lists": """
        self.cards += [4, self.n, 4]
        for card, at in zip(self.cards, range(9)):
            if card == 4:
                self.cards.remove(card)
            self.out = at
        for card in reversed(self.cards):
            self.total += card
            self.cards.clear()
        ---
        cards, total = [], 0
    """,
    "endless iterators": """
        self.out = [a * b for a, b in zip(count(self.n), self.cards)], list(zip(self.cards, cycle("ab")))
        self.sums = list(takewhile(lambda total: total < 9, accumulate(count(self.n)))), next(pairwise(count(self.n)))
        for a, b in product(self.cards, self.cards):
            self.cards[0] += a * b % 3
        ---
        cards = [4, 5, 9]
        ---
        from itertools import *
    """,
    "what may be None": f"""
        foe = Foe(self.n) if self.n % 2 else None
        self.out = type(foe) is Foe, hasattr(foe, "hp"), isinstance(foe, Foe | None), getattr(foe, "hp", -1)
        ---
        ---{FOE}
    """,
    "NotImplemented": """
        self.out = A(self.n) + B(1)
        ---
        ---
        @dataclass
        class A:
            v: int
            def __add__(self, other): return NotImplemented
        @dataclass
        class B:
            v: int
            def __radd__(self, other): return other.v
    """,
    "a call that replaces the list being changed": """
        self.a[0] += self.swap()
        self.first = self.a[0]
        self.a[self.swap() - 5] = 7
        self.second = self.a[0]
        self.a += [self.swap()]
        ---
        a = [1, 2]
        def swap(self):
            self.a = [self.n, 0]
            return 5
    """,
    "members that equal their values": """
        word = list(Word)[self.n % 2]
        self.out = [Digit(self.n % 2)] == [1], word < Word.B, word in "cab", str(self.n) + Word.B, Digit(self.n).value
        ---
        ---
        class Digit(IntEnum):
            ZERO, ONE = 0, 1
            @classmethod
            def _missing_(cls, value): return cls.ZERO
        class Word(str, Enum):
            A, B = "a", "b"
    """,
    "repr of text": r"""
        self.out = repr(["it's", 'a\\b', "a\nb", "'\""][self.n % 4]), f"{self.n!s:3}|"
    """,
    "a named tuple's own equality": """
        self.out = Row(self.n, 0) == Row(1, 5)
        ---
        ---
        class Row(NamedTuple):
            x: int
            y: int
            def __eq__(self, other): return self.x == other.x
    """,
    "what a dataclass writes": f"""
        self.out = Orc().hp, Boss(self.n, times=2).hp, Boss(self.n).hp
        ---
        ---{FOE}
        from dataclasses import InitVar
        class Orc(Foe):
            def __init__(self):
                super().__init__(10)
        @dataclass
        class Boss(Foe):
            times: InitVar[int] = 1
            def __post_init__(self, times): self.hp *= times
    """,
    "objects that break no tie": f"""
        heapq.heappush(self._heap, (self.n * 5 % 7, self.n, Foe(self.n)))
        self.out = self._heap[0][2].hp
        ---
        _heap = []
        ---{FOE}
        import heapq
    """,
    "a list that a class has": """
        self.out = len(Guest(self.n).everyone)
        ---
        ---
        class Guest:
            everyone = []
            def __init__(self, name):
                Guest.everyone.append(name)
    """,
    "an attribute that only one choice has": f"""
        chosen = self.bag if self.n % 2 else self.foe
        if isinstance(chosen, Bag):
            chosen.gold += self.n
        else:
            chosen.hp += self.n
        self.out = self.bag.gold, self.foe.hp
        ---
        foe, bag = Foe(9), Bag()
        ---{FOE}
        class Bag:
            gold = 0
    """,
    "a constant's property reads the game as it is": """
        way = list(Way)[self.n % 2]
        self.out = SWORD.power, way.reach, Way.UP.reach, str(Way.DOWN), bool(way), divmod(SWORD, self.n)
        ---
        ---
        class Sword:
            @property
            def power(self): return game.n * 2
            def __divmod__(self, other): return other
        SWORD = Sword()
        class Way(Enum):
            UP, DOWN = 1, 2
            @property
            def reach(self): return self.value + game.n
            def __str__(self): return f"{self.name} {game.n}"
            def __bool__(self): return game.n > 2
    """,
    "a decorator that takes any arguments, around a script": """
        pass
        ---
        log = []
        @logged
        def start(self):
            yield
            self.log.append(1)
        ---
        def logged(method):
            def wrapper(self, *args, **kwargs):
                self.log.append(0)
                yield from method(self, *args, **kwargs)
                self.log.append(2)
            return wrapper
    """,
    "a template and a row that are chosen in play": f"""
        self.said = ["Hit for {{}}, {{}}!", "{{{{{{1}}}}}} {{who}}"][self.n % 2].format(self.n, 2, who="you")
        self.hp = Foe(**FOES[self.n % 2]).hp
        ---
        ---{FOE}
        FOES = [{{"hp": 3}}, {{"hp": 8}}]
    """,
    "syntax that is lowered as other syntax": """
        self.out = str(self.cards if self.n % 2 else [self.n]), len({*(card for card in self.cards), self.n})
        self.cards.append(self.n)
        ---
        cards = []
    """,
    "a local that is named like a field": """
        cards = self.cards
        cards += [self.n]
        ---
        cards = []
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_cpython(name):
    assert_agrees(updating(*textwrap.dedent(CASES[name]).split("---\n")))


SPRITES = """
class Foe(Sprite):
    pool = 3
    def update(self):
        self.age = getattr(self, "age", 10) + 1
class Boss(Foe):
    def roar(self):
        game.roars += 1
"""


def test_each_sprite_lacks_a_field_until_it_assigns_it():
    body = "Foe.spawn()\nif self.n > 2:\n    Foe.first().destroy()"
    assert_agrees(updating(body, before=SPRITES))


def test_a_method_that_only_one_class_has_can_be_called_after_a_test():
    members = """
        roars = n = 0
        def start(self):
            self.foes = [Foe.spawn(), Boss.spawn()]
        def update(self):
            self.n += 1
            foe = self.foes[self.n % 2]
            if isinstance(foe, Boss) or self.n == 4:
                foe.roar()
    """
    p = play(build(game_of(members, SPRITES)))
    p.step(3)
    assert p.game.roars == 2
    with pytest.raises(GameFault, match='has no "roar"'):
        p.step()


def test_sprites_in_tuples_have_an_order_until_there_is_a_tie():
    body = "Foe.spawn(x=min(self.n, 2))\nself.far = max((foe.x, foe) for foe in Foe.all())[1].x"
    p = play(build(updating(body, before=SPRITES)))
    p.step(2)
    assert p.game.far == 2
    with pytest.raises(GameFault, match="there is a tie"):
        p.step()


def test_a_script_can_be_started_with_any_number_of_arguments():
    members = """
        def start(self):
            start_script(self.add(1, 2, 3, times=2))
        def add(self, *numbers, **options):
            yield
            self.total = sum(numbers) * options["times"]
    """
    p = play(build(game_of(members)))
    p.step()
    assert p.game.total == 12
