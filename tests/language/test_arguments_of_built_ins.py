"""Built-ins whose arguments need more than an ordinary call."""

import pytest

from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, updating

PAIRS = [
    "zip(self.a, self.b, strict=True)",
    "zip(self.a, (each for each in self.b), strict=True)",
    "zip(self.a, range(len(self.b)), strict=self.n > 0)",
    "zip(*[self.a, self.b], strict=True)",
    "map(divmod, self.a, self.b, strict=True)",
]


@pytest.mark.parametrize("pairs", PAIRS)
def test_strict_makes_unequal_lengths_a_fault(pairs):
    body = f"self.a.append(self.n)\nself.b = [2] * min(self.n, 2)\nself.sums = [x + y for x, y in {pairs}]"
    source = updating(body, "a = []")
    assert_agrees(source, ticks=2)
    with pytest.raises(GameFault, match="same length"):
        play(build(source)).step(3)


def test_strict_checks_constants_too():
    with pytest.raises(GameFault, match="same length"):
        play(build(updating("self.pairs = list(zip((1, 2), (3,), strict=True))"))).step()


def test_a_method_of_str_can_be_called_on_a_choice():
    assert_agrees(updating("self.shown = str.upper('a' if self.n % 2 else 'b') + str(self.n % 2 or 'x')"))
