"""Messages name types as Python does."""

import pytest

from tests.language.harness import refusal, updating

BEFORE = """
from datetime import date, datetime, timedelta
class Way(Enum):
    UP = 1
ROOMS = {"a": {"text": "A hall", "exits": {"north": "b"}, "items": ["lamp"]}, "b": {"text": "A cave", "items": []}}
"""


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ("{'a': [self.word]}", "dict[str, list[str]]"),
        ("{self.word}", "set[str]"),
        ("frozenset([self.word])", "frozenset[str]"),
        ("Counter([self.word])", "Counter[str, int]"),
        ("timedelta(self.n)", "timedelta"),
        ("datetime.now()", "datetime"),
        ("[date.today()]", "list[date]"),
        ("Way.UP", "Way"),
    ],
)
def test_two_kinds_in_one_field(value, name):
    message, _ = refusal(updating(f"self.word = str(self.n)\nself.out = {value}", "out, word = 'a', 'b'", BEFORE))
    assert f"out would be both str and {name}." in message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("self.out = [1] - 1", "'list' and 'int'"),
        ("self.out = {'a': 1} + 1", "dict"),
        ("self.out = date(self.n)", "date was called wrongly"),
        ("self.out = datetime.now()[0]", "datetime has no items"),
        ("self.rows[0]['b'] = self.n; self.rows[0]()", "dict[str, int] cannot be called"),
        ("self.out = ROOMS['ab'[self.n]]['items'].pop()", "the dict ROOMS['a'] would hold both str and dict[str, str]"),
        ("self.hero['hp'] -= 1", "the dict hero would hold both str and int"),
        ("self.out = {'a': self.n, 'b': 'x'}", "the dict with the keys 'a', 'b' would hold both int and str"),
    ],
)
def test_other_messages(body, words):
    message, _ = refusal(updating(body, "rows, hero = [{'a': 1}], {'name': 'Al', 'hp': 3}", BEFORE))
    assert words in message
    assert "Fresh" not in message
    assert "new_" not in message
    assert "would hold" not in message or "Use a dataclass" in message
