"""Lists and objects are shared as in Python, and are held in a heap only where a copy would show."""

import textwrap

import pytest

from tests.language.aliasing import aliasing
from tests.language.harness import assert_agrees, game_of, has_heap, seeds, updating

BEFORE = """
import copy
import heapq

ROWS = [[1], [2]]

@dataclass
class Dot:
    x: int = 0

@dataclass
class Table:
    deck: list
    hand: list

def slide(row):
    tiles = [tile for tile in row if tile]
    return tiles + [0] * (len(row) - len(tiles))
"""
FIELDS = """
a, b, rows = [1], [2], [[0, 3], [4, 0], [5, 6]]
dots, table, piles = [Dot(1), Dot(2), Dot(3)], Table([Dot(n) for n in range(9)], [Dot(9)]), {"k": [1]}
"""
AFTER = """
self.rows[i][0] += 1
self.a.append(7)
self.b.append(8)
self.dots[0].x += 1
self.table.hand[0].x += 1
self.shown = [dot.x for dot in self.dots + self.table.deck + self.table.hand]
"""
HARMLESS = [
    "self.rows[i], self.rows[j] = self.rows[j], self.rows[i]",
    "self.rows[0], self.rows[-1] = self.rows[-1], self.rows[0]",
    "row = self.rows[i]\nself.rows[i] = self.rows[j]\nself.rows[j] = row",
    "row = self.rows[j]\nrow[i] = 9\nself.rows[j] = row",
    "self.a, self.b = self.b, self.a",
    "self.b = self.a\nself.a = []",
    "old = self.a\nself.a = []\nself.b = old",
    "old = self.a\nself.a = [0]\nwhile old:\n    self.b.append(old.pop())",
    "for y in range(j, 0, -1):\n    self.rows[y] = self.rows[y - 1]\nself.rows[0] = [0, 0]",
    "for y in reversed(range(j)):\n    self.rows[y + 1] = self.rows[y]\nself.rows[0] = [0, 0]",
    "kept = [row for row in self.rows if not all(row)]\nself.rows = [[0, 0] for _ in range(3 - len(kept))] + kept",
    "del self.rows[j]\nself.rows.insert(0, [0, 0])",
    "self.rows = self.rows[1:] + [self.rows[0]]",
    "self.rows = [self.rows[-1]] + self.rows[:-1]",
    "self.rows = self.rows[:j] + self.rows[j + 1 :] + [[0, 0]]",
    "self.rows = self.rows[::-1]",
    "self.rows = list(reversed(self.rows))",
    "self.rows.append(self.rows.pop(0))",
    "self.rows[:] = sorted(self.rows)",
    "self.rows = [self.rows[2], self.rows[0], self.rows[1]]",
    "heapq.heapify(self.rows)\nheapq.heappush(self.rows, heapq.heappop(self.rows))",
    "new = []\nfor y in range(3):\n    row = []\n    new.append(row)\n    row += self.rows[y]\nself.rows = new",
    """
    board = self.rows
    for _ in range(j * 2):
        board = [list(row) for row in zip(*board[::-1])]
    moved = [slide(row) for row in board]
    if moved != self.rows:
        self.rows = moved
    """,
    "old = [row[:] for row in self.rows]\nself.rows[0][0] = 2\nself.moved = old != self.rows",
    """
    for end in range(2, 0, -1):
        for k in range(end):
            if self.rows[k] > self.rows[k + 1]:
                self.rows[k], self.rows[k + 1] = self.rows[k + 1], self.rows[k]
    """,
    """
    best = None
    for dot in self.dots:
        dot.x += i
        if best is None or dot.x > best.x:
            best = dot
    self.best = best.x
    """,
    """
    alive = []
    for dot in self.dots:
        dot.x += 1
        if dot.x < 7:
            alive.append(dot)
    self.dots = alive + [Dot()]
    """,
    "self.dots = sorted((dot for dot in self.dots if dot.x != 3), key=lambda dot: -dot.x) + [Dot()]",
    "self.table.hand = [dot for dot in self.table.hand if dot.x] + [Dot(1)]",
    "card = self.table.deck.pop()\ncard.x += 1\nself.table.hand.append(card)",
    "self.dots.extend(self.table.hand)\nself.table.hand.clear()\nself.table.hand.append(Dot())",
    "for dot in self.table.hand:\n    self.dots.append(dot)\nself.table.hand = [Dot()]",
    "self.dots.append(self.table.deck[j])\ndel self.table.deck[j]",
    "self.piles.setdefault(str(i), []).append(j)\nself.piles = {k: v for k, v in self.piles.items() if v}",
    "self.seen = self.rows[0] + self.rows.pop(0)\nself.rows.append([j])",
    "sizes = (len(row) for row in self.rows)\nself.rows = [[1], [2]]\nself.seen = list(sizes)",
    "def count(seen=[]):\n    seen.append(i)\n    return len(seen)\nself.seen = count() + count()",
    "alias = self.a\nalias *= 1 + i",
    "self.rows = copy.deepcopy([self.a, self.b, ROWS[0]])",
]
CHOSEN = [
    "x = self.a if i else self.b\nx.append(3)",
    "(self.a if i else self.rows[j]).append(3)",
    "x = self.a if i else self.b\nx += [1]\nx[0] = 5\nx[1:] = [j, j]\ndel x[0]\nx.sort()\nself.seen = x.pop()",
    "x = self.a if i else self.b\nfor _ in range(j):\n    self.seen = len(x)\n    self.a.append(1)",
    "x = self.a if i else [0]\nx.append(1)\nself.seen = x[:], x is self.a",
    "a = [self.n]\nb = a\nif i:\n    a = [2]\na.append(3)\nself.seen = b[:]",
    "for k, dot in enumerate(self.dots if i else self.table.hand):\n    dot.x += k",
    "giver, taker = (self.dots, self.table.hand) if i else (self.table.hand, self.dots)\ntaker.append(giver.pop())"
    "\ngiver.append(Dot(4))",
    "seen, other = {1}, {2}\ns = seen if i else other\ns.add(j)\ns |= {7}\nself.seen = sorted(seen), sorted(other)",
    "pile = self.piles.get('kz'[i])\nif pile is not None:\n    pile.append(1)",
    "[self.a, self.b][i].append(1)\n{'x': self.a, 'y': self.b}['xy'[i]].append(2)",
    "hands = self.a, self.b, self.rows[0]\nhands[-j].append(1)",
    "max(self.rows).append(1)",
    "min(self.dots, key=lambda dot: dot.x).x += 3",
    "next(dot for dot in self.dots if dot.x > 2).x += 1",
    "dot = next((dot for dot in self.dots if dot.x == 3), None)\nif dot:\n    dot.x += 1",
    "for dot in self.dots:\n    if dot.x > 2:\n        break\nelse:\n    return\ndot.x += 1",
    "def find():\n    for dot in self.dots:\n        if dot.x > 2:\n            return dot\n    raise KeyError"
    "\nfind().x += 1",
    """
    weakest = None
    for dot in self.dots:
        if weakest is None or dot.x < weakest.x:
            weakest = dot
    weakest.x += 10
    self.dots.remove(weakest)
    self.dots.insert(0, Dot(weakest.x + self.n))
    self.seen = weakest.x
    """,
    """
    if i:
        row = self.rows[0]
    else:
        row = self.rows[1]
    self.before = len(row)
    self.rows.insert(0, [7, 7, 7])
    row.append(self.n)
    self.seen = row[:]
    """,
    """
    k = 0
    while (row := self.rows[k])[1] > 100:
        k += 1
    for _ in range(j + 1):
        self.seen = row[0]
        self.rows.insert(0, [self.n, 9])
    """,
    "x, y = self.a, self.b\nfor k in range(j + 2):\n    x.append(k)\n    x, y = y, x",
    "old = self.a\nif i:\n    self.a = [1]\nself.seen = old is self.a",
]
SHARING = [
    "self.rows[i] = self.rows[j]",
    "self.rows[0] = self.rows[1]\nself.rows[0].append(1)\nself.rows[1] = [0]",
    "for y in range(1, 3):\n    self.rows[y] = self.rows[y - 1]\nself.rows[0] = [0, 0]",
    "self.b = self.a\nif i:\n    self.a = []",
    "self.b = self.a\nself.rows[0] = self.a\nself.a = []",
    "self.rows = self.rows + self.rows[:1]",
    "row = [0]\nself.rows = [row, row]",
    "row = [0]\nself.rows = [row for _ in range(j + 2)]",
    "x = self.a\ny = self.a\nself.a = []\nx.append(1)\nself.seen = len(y)",
    "row = self.rows[0]\nself.rows.sort()\nrow.append(1)",
    "self.table.hand = self.table.deck[:2]",
    "row = [0]\nself.rows = copy.deepcopy([row, row])",
    "for row in ROWS[:2]:\n    row += [0]",
    "self.rows = [[0] * 2] * 2",
    "self.rows = [self.a] * (j + 2)",
    "self.pair = self.dots[0], self.dots[j]\none, other = self.pair\nother.x += 1\nself.same = one is other",
    "if self.n == 1:\n    self.pair = [1], [j]\nself.pair[0].append(i)",
]


def _game(body):
    head = "i, j = self.n % 2, self.n % 3"
    return updating("\n".join([head, textwrap.dedent(body), AFTER]), FIELDS, BEFORE)


@pytest.mark.parametrize("body", HARMLESS)
def test_moving_and_rebuilding_need_no_heap(body):
    assert_agrees(_game(body))
    assert not has_heap(_game(body))


@pytest.mark.parametrize("body", CHOSEN)
def test_a_name_can_stand_for_one_of_several(body):
    assert_agrees(_game(body))


def test_a_name_can_stand_for_the_list_of_one_of_several_sprites():
    bag = "class Bag(Sprite):\n    pool = 2\n    items = []"
    members = """
    n, spare = 0, []
    def start(self):
        self.left, self.right = Bag.spawn(), Bag.spawn()
        while True:
            self.n += 1
            items = self.spare if self.n % 3 == 0 else self.left.items if self.n % 2 else self.right.items
            items.append(self.n)
            yield
            items.append(0)
    """
    assert_agrees(game_of(members, bag), ticks=8)


@pytest.mark.parametrize("body", SHARING)
def test_what_is_held_twice_changes_in_both_places(body):
    assert_agrees(_game(body))
    assert has_heap(_game(body))


@pytest.mark.parametrize("declared", ["rows = [[0] * 2] * 2", "rows = dict.fromkeys(range(2), [0])"])
def test_a_field_can_start_with_one_list_twice(declared):
    assert_agrees(updating("self.rows[0][0] += 1", declared))


def test_two_module_level_names_can_have_one_object():
    assert_agrees(updating("HERO[0] -= 1\nself.hp = TEAM[0][0]", before="HERO = [5]\nTEAM = [HERO]"))


def test_the_end_of_a_chain_of_objects_can_change():
    link = "@dataclass\nclass Link:\n    value: int\n    next: object"
    body = "link = self.first\nwhile link.next:\n    link = link.next\nlink.value += 1"
    assert_agrees(updating(body, "first = Link(1, Link(2, None))", link))


SIMON = """
    notes, played, n = [1, 2, 3], 0, 0

    def start(self):
        while True:
            for note in self.notes:
                self.played = note
                yield
            yield

    def update(self):
        self.n += 1
        self.notes.append(self.n)
        if self.n % 3 == 0:
            self.notes = [-self.n]
"""


def test_a_name_keeps_its_list_when_that_is_replaced_during_a_pause():
    assert_agrees(game_of(SIMON), ticks=20)
    singer = f"class Singer(Sprite):\n    pool = 2{SIMON}"
    assert_agrees(game_of("def start(self):\n    Singer.spawn()\n    Singer.spawn(n=1)", singer), ticks=20)


@pytest.mark.parametrize("seed", seeds(30))
def test_random_programs_keep_their_meaning(seed):
    assert_agrees(aliasing(seed), ticks=4, may_raise=True)
