"""Python's newest syntax and library either compile with CPython's meaning, or are refused in the user's words."""

import ast
import inspect
import re

import pytest

import apl_sprites.compiler  # noqa: F401 - It fills the tables.
from apl_sprites.compiler.frontend.context import BUILT_INS, SYNTAX
from apl_sprites.compiler.frontend.source import REFUSED
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, refusal, updating

CASES = {
    "unpacking in comprehensions": (
        """
        self.rows.append([self.n] * (self.n % 3))
        self.flat = [*row for row in self.rows]
        self.short = [*row for row in [[self.n], [2, 3]]]
        self.seen = {*row for row in self.rows if row}
        self.total = sum(*range(k) for k in range(self.n))
        self.merged = {**d for d in [{"a": self.n}, {"b": 1, "a": 2 * self.n}]}
        self.tables = {**{k: self.n, 0: k} for k in range(self.n)}
        """,
        "rows = [[1]]",
        "",
    ),
    "frozendict": (
        """
        made = frozendict({"a": self.n}, b=2)
        self.read = PRICES["pear" if self.n % 2 else "fig"], made["a"], made.get("c", 7), len(made), "b" in made
        self.kinds = isinstance(made, dict), isinstance(made, frozendict), type(made) is frozendict
        self.both = dict(PRICES | made)
        self.spread = {**made, **PRICES}
        self.same = made == {"b": 2, "a": 3}
        match made:
            case {"a": found}:
                self.found = found
        """,
        "",
        "PRICES = frozendict(pear=3, fig=5)",
    ),
    "copy.replace": (
        """
        self.hp = copy.replace(Foe(1, 2), hp=self.n).hp, copy.replace(Point(1, self.n), x=4).y
        self.own = copy.replace(Own(1), size=self.n).size
        """,
        "",
        """
        import copy
        @dataclass
        class Foe:
            hp: int
            speed: int
        class Point(NamedTuple):
            x: int
            y: int
        class Own:
            def __init__(self, size): self.size = size
            def __replace__(self, size): return Own(size * 2)
        """,
    ),
    "math.integer": (
        """
        n = self.n
        self.ways = comb(n, 2), comb(50 + n, 26), comb(2, n), perm(n), perm(4, n), math.integer.factorial(n)
        self.common = math.gcd(12, n, 18), math.gcd(-n), math.lcm(4, n, 6), math.lcm(n - 1, 0)
        self.roots = math.isqrt(n - 1), math.isqrt(94906265**2 - n)
        """,
        "",
        "import math.integer\nfrom math.integer import comb, perm",
    ),
    "type parameters": (
        """
        def twice[T](item: T) -> list[T]:
            return [item, item]
        stack = Stack[int]()
        stack.push(first(twice(self.n)))
        self.items = stack.items + list[int]()
        """,
        "",
        """
        type Row = list[int]
        def first[T](items: list[T]) -> T:
            return items[0]
        class Stack[T]:
            def __init__(self): self.items = []
            def push(self, item: T): self.items.append(item)
        """,
    ),
    "lazy imports": (
        "insort(self.items, bisect.bisect_left([1, 3], self.n))",
        "items = []",
        "lazy import bisect\nlazy from bisect import insort\nlazy import not_installed_and_not_used",
    ),
    "keywords of the standard library": (
        """
        n, rows = self.n, [(1, "a"), (3, "b"), (5, "c")]
        self.at = bisect_left(rows, n, key=lambda row: row[0]), bisect_left([1, 3, 5], n, lo=1, hi=2)
        self.folded = reduce(lambda a, b: a * b, [2, 3], initial=n), pow(n + 1, 20 + n, mod=1009)
        self.sums = list(accumulate(iterable=[n, 2]))
        """,
        "",
        "from bisect import bisect_left\nfrom functools import reduce\nfrom itertools import accumulate",
    ),
    "a logarithm with a base": ("self.logs = math.log(self.n, 2), math.log(8, self.n + 1)", "", ""),
    "infinity with a format spec": (
        """
        v = math.inf if self.n % 3 == 0 else -math.inf if self.n % 3 == 1 else 0.5
        self.text = f"{v:.1f} {v:+07.2f} {v:,} {v:.0%} {v:>6} {v}"
        """,
        "",
        "",
    ),
    "a sum of floats is compensated": (
        """
        v = 0.3 if self.n % 2 else 1e100
        self.items.append(0.1)
        self.exact = sum([0.1, 0.2, v]) == 0.6, sum([1.0, v, 1.0, -v]) == 2, sum(self.items) == 1
        self.endless = sum([math.inf, v]) == math.inf
        """,
        "items = [0.1] * 6",
        "",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_it_means_what_it_means_in_cpython(name):
    assert_agrees(updating(*CASES[name]))


def test_a_games_own_modules_can_be_imported_lazily(tmp_path):
    (tmp_path / "rules.py").write_text("lazy from game import Test\nlazy from prices import PRICES\n")
    (tmp_path / "prices.py").write_text("PRICES = [5, 7]\ndef twice(n): return 2 * n\n")
    before = "lazy import rules\nlazy from prices import twice"
    (tmp_path / "game.py").write_text(updating("self.cost = twice(rules.PRICES[self.n])", before=before))
    p = play(tmp_path / "game.py")
    p.step()
    assert p.game.cost == 14
    assert {"rules.py", "prices.py"} < {source.rpartition("/")[2] for source in p.bundle.sources}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('self.text = t"{self.n}"', "a t-string cannot be used.*f-string"),
        ("type Row = list[int]", "a type statement cannot be used.*module level"),
        ("self.n = (x async for x in self.n)", "async cannot be used"),
        ("self.n = missing.value", "lazy import of missing fails: No module named 'missing'"),
        ("self.n = [*k for k in range(self.n)]", "int has no items"),
        ("self.n = {**k for k in range(self.n)}", 'int has no "items"'),
        ("frozendict(a=self.n)['a'] = 1", "frozendict cannot be changed"),
    ],
)
def test_it_is_refused_in_the_users_words(line, words):
    message, blamed = refusal(updating(line, before="lazy import missing"))
    assert re.search(words, message)
    assert blamed == line


def test_the_compiler_takes_the_keywords_that_the_api_declares():
    for function, lower in BUILT_INS.items():
        if inspect.isfunction(function) and function.__module__.startswith("apl_sprites.api"):
            declared = inspect.signature(function).parameters.values()
            keywords = {each.name for each in declared if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)}
            assert keywords - {"self", "cls"} <= inspect.signature(lower).parameters.keys(), function


def test_every_statement_and_expression_of_the_grammar_is_lowered_or_refused():
    only_inside_others = {ast.Starred, ast.Interpolation, ast.AsyncFor, ast.AsyncWith}
    grammar = {*ast.stmt.__subclasses__(), *ast.expr.__subclasses__()}
    assert grammar - SYNTAX.keys() - REFUSED.keys() == only_inside_others
