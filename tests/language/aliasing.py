"""Random programs that give lists, dicts and objects several names and several homes."""

import random
import re

from tests.language.harness import game_of, indented

BEFORE = """
import copy

@dataclass
class Box:
    items: list

def grow(items):
    items += [0]

def either(flag, first, second):
    if flag:
        return first
    return second

def find(rows, parity):
    for row in rows:
        if row[0] % 2 == parity:
            return row
    return rows[0]
"""
FIELDS = """
n, a, b, rows, spare = 0, [3], [4], [[5], [6], [7]], [[8], [9]]
box, book = Box([10]), {"k": [11], "j": [12]}
"""
HOLES = {
    "@": "self.a; self.b; x; y; x; y; self.rows[?]; self.rows[?]; $[?]; self.box.items; self.book['k']",
    "$": "self.rows; self.rows; self.spare; table",
    "?": "0; 1; -1; i; j",
}
"""A list of numbers, a list of two or more of those, and an index."""
MOVES = """
x = @; y = @; x = @; y = @[:]; x = [#]; x, y = y, x; x = @ if j else @; y = either(i, @, @); x = max($)
self.a = [#]; self.b = @[:]; self.a = @; self.a, self.b = self.b, self.a; self.box.items = @; self.box = Box(@)
self.book['k'] = @; self.book = {'k': @, 'j': [#]}; self.box = copy.copy(self.box)
$[?] = [#]; $[?] = @; $[?] = @; $[?] = @.copy(); $.insert(0, [#]); $.append(@); $.insert(1, @); $.reverse(); $.sort()
self.rows[i], self.rows[j] = self.rows[j], self.rows[i]; table[0], table[?] = table[?], table[0]
$.append([#]) | x = $.pop(?); $.append(self.rows[?]) | self.rows.append([#]) | del self.rows[?]; $[:] = $
table = $; table = $[:]; table = [@, @]; table = [row[:] for row in $]; table = sorted($); self.spare = $
self.rows = $[:]; self.rows = [[#], [#]]; self.rows = $[1:] + $[:1]; self.rows = [@] + $[1:]; self.rows = table
self.rows = [row for row in $ if row]; self.rows = [@ for _ in range(2 + i)]; self.rows = copy.deepcopy($)
pair = (@, #) if i else (@, #) | @.append(#) | self.seen = pair[0][:]; x = self.a | self.a = [#] | self.b = x
self.seen = @ + either(i, $.pop(0), [#]) | self.rows.append([#]) | self.spare.append([#]) | table.append([#]); x += [#]
x = min($, key=len); y = next(row for row in $ if row); x = next((row for row in $ if row[0] % 2), @); x = find($, i)
y = self.book.get("kz"[i], @); table = $ if i else $; x = (self.rows if j else self.spare)[?]; (@ if i else @).append(#)
for x in $: |     if x[0] % 2 == i: |         break; for row in $: |     if row[0] % 2 == j: |         y = row
if j: |     x = @ | else: |     x = @ | self.seen = x[:];
self.same = x is y; self.same = @ is @; while len(x) < 2: |     x.append(#) |     x = @
"""
CHANGES = "@.append(#); @.append(#); @[0] = #; @[0] += 1; grow(@); self.seen = @[:]"
HEADS = [
    "if self.n % 2:",
    "if self.n % 3 == 1:",
    "for _ in range(self.n % 3):",
    "for j in range(2):",
    "for y in $[:2]:",
    "for _ in self.box.items[:2]:",
]
RESULTS = "self.out = x[:], y[:], copy.deepcopy(table), self.box.items[:], self.book['k'][:]"


def _options(text):
    return [each.strip() for each in re.split("[;\n]", text) if each.strip()]


def aliasing(seed):
    """Every third program pauses, and has a second method that runs meanwhile."""
    choose, pauses = random.Random(seed).choice, seed % 3 == 0

    def filled(form):
        return re.sub(
            "[@$?#]", lambda hole: filled(choose(_options(HOLES[hole[0]]))) if hole[0] in HOLES else next(numbers), form
        )

    def statement(depth, may_pause):
        if depth and choose(range(4)) == 0:
            return "\n".join([filled(choose(HEADS)), *(indented(statement(depth - 1, may_pause)) for _ in range(2))])
        forms = choose([MOVES, MOVES, CHANGES, "yield" if may_pause else CHANGES])
        return filled(choose(_options(forms))).replace(" | ", "\n")

    def body(count, may_pause):
        start = "x, y, table, i, j = [1], [2], [[13], [14]], self.n % 2, self.n // 2 % 2"
        return "\n".join([start, *(statement(2, may_pause) for _ in range(count)), RESULTS])

    numbers = map(str, range(20, 999))
    update = f"def update(self):\n    self.n += 1\n{indented(body(2 if pauses else choose([3, 4, 5]), False))}"
    script = f"def start(self):\n    yield\n{indented(body(5, True))}" if pauses else ""
    return game_of(f"{FIELDS}\n{update}\n{script}", BEFORE)
