"""Edit distance: find the word nearest to a misspelt one."""

from apl_sprites import Game, Label, command

WORDS = ["castle", "dragon", "forest", "goblin", "knight"]
TYPED = ["casle", "dargon", "frost", "gobbling", "night"]


def distance(a, b):
    above = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (x != y)))
        above = row
    return above[-1]


class Spelling(Game):
    name = "spelling bee"
    hud = [Label("{result}")]
    result, turn = "", 0

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        typed = TYPED[self.turn % 5]
        self.result = min(WORDS, key=lambda word: distance(typed, word))


game = Spelling()
