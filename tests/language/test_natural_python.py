"""Code as a Python programmer would write it means what it means in CPython.

Each case is an update, then after a line of dashes the game's fields, then after another what the module defines.
"""

import textwrap

import pytest

from tests.language.harness import assert_agrees, updating

CASES = {
    "2048": """
        move = "LURD"[self.n * 7 % 4]
        before = [row[:] for row in self.board]
        rows = [list(column) for column in zip(*self.board)] if move in "UD" else self.board
        rows = [self.slide(row[::-1])[::-1] if move in "RD" else self.slide(row) for row in rows]
        self.board = [list(column) for column in zip(*rows)] if move in "UD" else rows
        if self.board != before:
            empty = [(y, x) for y, row in enumerate(self.board) for x, tile in enumerate(row) if not tile]
            y, x = empty[self.n * 5 % len(empty)]
            self.board[y][x] = 2
        self.best = max(max(row) for row in self.board)
        self.text = "\\n".join(" ".join(f"{tile or '.':>4}" for tile in row) for row in self.board)
        ---
        board = [[2, 0, 2, 4], [0, 0, 0, 4], [8, 8, 0, 0], [0, 2, 0, 2]]
        score = 0
        def slide(self, row):
            tiles, merged = [tile for tile in row if tile], []
            while tiles:
                tile = tiles.pop(0)
                if tiles and tiles[0] == tile:
                    tile += tiles.pop(0)
                    self.score += tile
                merged.append(tile)
            return merged + [0] * (4 - len(merged))
    """,
    "a maze chase": """
        start, goal = self.ghost, (1 + self.n % 2 * 4, 3)
        came_from, frontier = {start: None}, deque([start])
        while frontier and (here := frontier.popleft()) != goal:
            for there in neighbours(*here):
                if there not in came_from:
                    came_from[there] = here
                    frontier.append(there)
        path = []
        while goal is not None:
            path.append(goal)
            goal = came_from[goal]
        self.ghost = path[-2] if len(path) > 1 else start
        self.dots.discard(self.ghost)
        self.left = len(self.dots)
        ---
        ghost = (3, 1)
        dots = {(x, y) for y, row in enumerate(MAZE) for x, c in enumerate(row) if c == "."}
        ---
        MAZE = ["#######", "#.....#", "#.###.#", "#..#..#", "#######"]
        def neighbours(x, y):
            for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                if MAZE[y + dy][x + dx] != "#":
                    yield x + dx, y + dy
    """,
    "dicts": """
        word = ["ab", "c", "ab", "d"][self.n % 4]
        self.counts[word] = self.counts.get(word, 0) + self.n
        self.counts.setdefault("z", 5)
        self.groups.setdefault(self.n % 2, []).append(self.n)
        if self.n == 4:
            del self.counts["c"]
        self.top = max(self.counts, key=self.counts.get)
        self.pairs = sorted(self.counts.items(), key=lambda pair: (-pair[1], pair[0]))
        squares = {k: k * k for k in range(self.n)}
        self.out = sum(squares.values()), squares.pop(2, -1), len(squares), {**squares, 0: 9}[0], squares == {0: 0}
        self.unlike = squares == [0], squares == {0}
        self.evens = list(self.groups.get(0, []))
        ---
        counts = {}
        groups = {}
    """,
    "Counter and defaultdict": """
        dice = [self.n * k % 4 for k in range(5)]
        self.common = Counter(dice).most_common(2)
        self.tally[dice[1]] += 2
        by_parity = defaultdict(list)
        for die in dice:
            by_parity[die % 2].append(die)
        self.out = self.tally[1], len(by_parity[1]), Counter(dice)[9]
        ---
        tally = defaultdict(int)
    """,
    "sets": """
        mine = {self.n % 3, 2, 5}
        self.seen |= mine
        self.seen -= {self.n}
        self.out = sorted(self.seen), sorted(mine & {2, 1}), sorted(mine ^ {0, 5}), mine <= self.seen, mine == {2, 5}
        self.more = len({k % 3 for k in range(self.n)}), self.n in {1, 4}, bool(mine - {2, 5}), self.n in VOWELS
        ---
        seen = set()
        ---
        VOWELS = frozenset([1, 5])
    """,
    "tables of dicts": """
        level = LEVELS[self.n % 2]
        self._level = level
        self.out = level["name"], self._level["speed"] * 2, level.get("boss", 0), "boss" in level, PRICES[level["name"]]
        self.names = [name for name, price in PRICES.items() if price > self.n]
        self.first = WAVES["a" if self.n % 2 else "b"][0]
        ---
        ---
        LEVELS = [{"name": "cave", "speed": 1.5}, {"name": "sky", "speed": 2, "boss": 3}]
        PRICES = {"cave": 3, "sky": 5}
        WAVES = {"a": [1, 2], "b": [3]}
    """,
    "dataclasses": """
        self.sparks.append(Spark(Vec(self.n, 0), life=self.n % 3 + 1))
        for spark in self.sparks:
            spark.at += Vec(1, 2) * spark.life
            spark.age()
        self.sparks = [spark for spark in self.sparks if spark.life]
        self.hero.bag.append(self.n)
        self.hero.hp -= 1
        self.out = [(s.at.x, s.at.y) for s in self.sparks], self.hero.weak, replace(Vec(1, 2), y=self.n) == Vec(1, 3)
        self.far = abs(-Vec(3 * self.n, 4))
        ---
        sparks = []
        hero = Hero("Ann")
        ---
        @dataclass(frozen=True)
        class Vec:
            x: float
            y: float
            def __add__(self, other):
                return Vec(self.x + other.x, self.y + other.y)
            def __mul__(self, k):
                return Vec(self.x * k, self.y * k)
            def __neg__(self):
                return self * -1
            def __abs__(self):
                return math.hypot(self.x, self.y)
        @dataclass
        class Spark:
            at: Vec
            life: int = 3
            def age(self):
                self.life -= 1
        @dataclass
        class Hero:
            name: str
            hp: int = 4
            bag: list = field(default_factory=list)
            @property
            def weak(self):
                return self.hp < len(self.bag)
    """,
    "a class of one's own": """
        self.board[self.n % 3, self.n % 2] = self.n
        if self.n == 4:
            self.board = Board(3)
        self.out = self.board.total(), self.board.moves, str(self.board), 2 in self.board, len(self.board)
        ---
        board = Board(3)
        ---
        class Board:
            def __init__(self, size):
                self.rows = [[0] * size for _ in range(size)]
                self.moves = 0
            def __setitem__(self, at, value):
                self.rows[at[1]][at[0]] = value
                self.moves += 1
            def __iter__(self):
                for row in self.rows:
                    yield from row
            def __len__(self):
                return len(self.rows)
            def __str__(self):
                return f"{self.moves} moves"
            def total(self):
                return sum(self)
    """,
    "constant objects keep their identity": """
        self.weapon = WEAPONS[self.n % 2]
        self.out = self.weapon is WEAPONS[0], self.weapon.damage(self.n), self.weapon.name
        ---
        ---
        class Sword:
            name = "sword"
            def damage(self, n):
                return n
        class Bow(Sword):
            name = "bow"
            def damage(self, n):
                return super().damage(n) * 2
        WEAPONS = [Sword(), Bow()]
    """,
    "module-level state": """
        global total
        total += self.n
        LOG.append(total)
        CELLS[self.n % 2][0] += 1
        STATS["ticks"] += 1
        state.bump()
        self.out = total, LOG[-2:], CELLS[1][:], STATS["ticks"], state.count
        ---
        ---
        total, LOG, CELLS, STATS = 0, [], [[0], [5]], {"ticks": 0}
        @dataclass
        class State:
            count: int = 0
            def bump(self):
                self.count += 2
        state = State()
    """,
    "closures": """
        count = 0
        def bump(by=1):
            nonlocal count
            count += by
        for k in range(self.n):
            bump(k)
        bump()
        self.out = count, [last for k in range(self.n) if (last := k * 2) > 2], add(*(1, 2), c=self.n, d=1)
        ---
        ---
        def add(*terms, **more):
            return sum(terms) + sum(more.values())
    """,
    "methods as values": """
        self.state = self.state or self.rise
        self.state()
        {0: self.rise, 1: self.fall}[self.n % 2]()
        (self.rise if self.n > 3 else self.fall)()
        ---
        state = None
        height = 0
        def rise(self):
            self.height += 3
            self.state = self.fall
        def fall(self):
            self.height -= 1
            self.state = self.rise
    """,
    "text": """
        text = f"  it is {self.n},  OK  "
        self.a = text.strip(), text.split(), text.split(","), text.replace("i", "<>"), text.title(), text.count("i")
        self.b = text.find("is"), text[2:].capitalize(), str(self.n).center(4, "*"), text.rjust(19), text.isdigit()
        self.c = chr(64 + self.n), ord(text[8]), "%d of %-3s|%05.1f%%" % (self.n, "x", self.n / 4), int(f" -{self.n} ")
        self.d = f"{[self.n, 2]} {text[2:4]!r} {self.n=}", text.lstrip().startswith(("x", "it")), text[9:1:-2]
    """,
    "bits and flags": """
        self.mask ^= 1 << self.n
        self.out = self.mask & (self.n * 5), self.mask | -self.n, self.mask & ~4, (self.mask >> 1) & 3
        ---
        mask = 6
    """,
    "enums": """
        self.way = Way((self.way + 1) % 4)
        self.out = self.way.opposite.name, self.way in (0, 1), [10, 20, 30, 40][self.way], Suit.RED.loud(self.n)
        self.step = Step[self.way.name].value
        ---
        way = Way.UP
        ---
        class Way(IntEnum):
            UP, RIGHT, DOWN, LEFT = range(4)
            @property
            def opposite(self):
                return Way((self + 2) % 4)
        class Step(Enum):
            UP, RIGHT, DOWN, LEFT = (0, -1), (1, 0), (0, 1), (-1, 0)
        class Suit(Enum):
            RED = auto()
            def loud(self, n):
                return self.name * n
    """,
    "patterns": """
        match list(range(self.n % 4)):
            case []:
                self.out = -1
            case [only]:
                self.out = only
            case [first, *rest]:
                self.out = first + sum(rest)
        match Point(self.n % 2, self.n)._replace(y=5):
            case Point(0, y):
                self.y = y
            case Point(x=x):
                self.y = -x
        ---
        ---
        class Point(NamedTuple):
            x: int
            y: int
    """,
    "itertools": """
        self.a = [x * y for x, y in itertools.product(range(self.n % 3), (1, 2))]
        self.b = [b - a for a, b in itertools.pairwise(itertools.chain(self.a, [self.n]))]
        self.c = next(k for k in itertools.count(self.n) if k % 4 == 0), list(itertools.combinations(range(3), 2))
        self.d = sorted([(self.n % 3, 1), (1, 0)], key=operator.itemgetter(0)), [self.n, 1] < [3, 2]
        ---
        ---
        import itertools, operator
    """,
    "heaps and searches": """
        heapq.heappush(self.heap, (self.n * 5 % 7, self.n))
        if self.n % 3 == 0:
            self.least = heapq.heappop(self.heap)
        bisect.insort(self.scores, self.n * 3 % 5)
        self.out = functools.reduce(lambda a, b: a * b, range(1, self.n + 1), 1), bisect.bisect_left(self.scores, 3)
        ---
        heap, scores, least = [], [], (0, 0)
        ---
        import bisect, functools, heapq
    """,
    "whole numbers": """
        self.a = math.factorial(self.n), math.isqrt(self.n), math.lcm(self.n, 4), (self.n / 2).is_integer()
        self.b = self.n.bit_length(), bin(-self.n), f"{self.n * 7:02X} {self.n:05b}", [1, 2, 1].index(1, self.n % 3)
    """,
    "private names, __init__ and decorators": """
        self.__total += self.twice(self._steps[self.n % 2])
        for items in [self._steps, self.more]:
            items.append(self.__total)
        ---
        __total, more = 0, []
        def __init__(self):
            self._steps = [3, 4]
        @plus_one
        def twice(self, n):
            return n * 2
        ---
        def plus_one(function):
            def wrapper(*args):
                return function(*args) + 1
            return wrapper
    """,
    "queues": """
        self.trail.append(self.n)
        self.ring.rotate(self.n)
        first, *rest = self.ring
        self.out = first, rest
        ---
        trail = deque(maxlen=3)
        ring = deque([1, 2, 3])
    """,
    "a name for a list sees its changes": """
        same = self.items
        same.append(self.n)
        grow(self.items)
        row = self.rows[-1]
        self.rows.append([0])
        row[0] += len(same)
        ---
        items = []
        rows = [[1]]
        ---
        def grow(items):
            items += [0]
    """,
    "a name keeps its list when the field gets another": """
        old = self.items
        self.items.append(self.n)
        if self.n % 2:
            self.items = [7]
        self.items.append(1)
        old.append(2)
        self.out = old[:]
        for item in self.items:
            self.items = [item]
        ---
        items = []
    """,
    "swaps": """
        self.a, self.b = self.b, self.a
        self.front, self.back = self.back, self.front
        self.front.append(self.n)
        k = self.n % 3
        self.rows[0], self.rows[k] = self.rows[k], self.rows[0]
        self.rows[0][0] += 1
        ---
        a, b, front, back, rows = [1], [2, 3], [], [0], [[1], [2], [3]]
    """,
    "a list is followed into its new home": """
        row = []
        self.rows.append(row)
        row.append(self.n)
        made = [1]
        self.last = made
        made.append(self.n)
        self.hand.append(self.deck.pop())
        self.hand[-1].append(0)
        ---
        rows, hand, deck = [], [], [[k] for k in range(9)]
    """,
    "a list that may be None": """
        path = self.route()
        if path:
            path.pop(0)
        self.out = path
        ---
        def route(self):
            return None if self.n % 2 else [self.n, 2]
    """,
    "clearing lines": """
        self.well[self.n % 3][self.n % 2] = 1
        self.well[2] = [1, self.n % 2]
        kept = [row for row in self.well if not all(row)]
        self.well = [[0, 0] for _ in range(3 - len(kept))] + kept
        self.history.append(copy.deepcopy(self.well))
        ---
        well = [[0] * 2 for _ in range(3)]
        history = []
        ---
        import copy
    """,
    "walking a copy, to change and remove its items": """
        self.sparks += [Spark(self.n % 3 + 1), Spark(1), Spark(2)]
        for spark in self.sparks[:]:
            spark.life -= 1
            if not spark.life:
                self.sparks.remove(spark)
            elif spark.life == 2:
                self.sparks.append(Spark(2))
                self.sparks.insert(0, Spark(5))
        self.out = [spark.life for spark in self.sparks]
        ---
        sparks = []
        ---
        @dataclass
        class Spark:
            life: int
    """,
    "removing while walking": """
        self.shots.append([self.n % 3 + 1])
        for shot in self.shots:
            shot[0] -= 1
            if not shot[0]:
                self.shots.remove(shot)
                self.total += len(shot)
        self.others = sum(a is not b for a in self.shots for b in self.shots)
        ---
        shots = []
        total = 0
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_cpython(name):
    assert_agrees(updating(*textwrap.dedent(CASES[name]).split("---\n")), ticks=8)
