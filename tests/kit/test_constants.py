"""Objects that a game draws from a table at module level."""

from apl_sprites.testing import play
from tests.language.harness import build, game_of

CARDS = """
@dataclass(frozen=True)
class Card:
    name: str
    power: int
DECK = [Card("strike", 6), Card("guard", 5)]
"""
MEMBERS = """
hand = saved([])
def start(self):
    {first}
    if not self.hand:
        self.hand.append(DECK[1])
        self.hand.append(DECK[0])
"""


def test_they_read_as_their_fields_and_a_save_outlives_a_change_to_the_code():
    p = play(build(game_of(MEMBERS.format(first="pass"), CARDS)))
    assert [(card.name, card.power) for card in p.game.hand] == [("guard", 5), ("strike", 6)]
    p.wait(3)
    changed = play(build(game_of(MEMBERS.format(first="self.top = DECK[0]"), CARDS)), saves=p.saves)
    assert changed.game.hand == [("guard", 5), ("strike", 6)]
