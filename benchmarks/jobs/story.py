"""Text: split a sentence, count its words, and write it in a cipher."""

from collections import Counter

from apl_sprites import Game, Label, command

LINES = [
    "the cat and the dog ran to the red barn",
    "a fox met a hen and a fox ran",
    "we go up and we go down and we stop",
]
LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Story(Game):
    name = "secret story"
    hud = [Label("{result}")]
    result, turn = "", 0

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        words = LINES[self.turn % 3].split()
        word, count = Counter(words).most_common(1)[0]
        coded = ["".join(LETTERS[(LETTERS.index(c) + self.turn) % 26] for c in each) for each in words]
        self.result = f"{word} {count} {max(coded, key=len)} {sorted(coded)[0]}"


game = Story()
