"""Cards: shuffle a deck, deal four hands, and score each as in poker."""

from apl_sprites import Game, Label, command


def score(hand):
    counts = [0] * 13
    for card in hand:
        counts[card % 13] += 1
    pairs = sum(1 for count in counts if count == 2)
    flush = all(card // 13 == hand[0] // 13 for card in hand)
    straight = any(all(counts[low + step] for step in range(5)) for low in range(9))
    return 100 * max(counts) + 40 * pairs + 500 * flush + 400 * straight + max(card % 13 for card in hand)


class Cards(Game):
    name = "card table"
    hud = [Label("{result}")]
    result, seed = 0, 7

    def roll(self, sides):
        self.seed = self.seed * 48271 % 2147483647
        return self.seed % sides

    @command("go", key="Space")
    def play_turn(self):
        deck = list(range(52))
        for i in range(51, 0, -1):
            j = self.roll(i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        self.result = 0
        for player in range(4):
            hand = [deck.pop() for _ in range(5)]
            self.result += score(hand) * (player + 1)


game = Cards()
