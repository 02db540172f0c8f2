"""Words: mark a guess against every word of a list, and count those that are still possible."""

from apl_sprites import Game, Label, command

WORDS = ["apple", "brave", "crane", "dream", "eagle", "flame", "grape", "house", "irony", "joker", "knife", "lemon"]
WORDS += ["mango", "night", "ocean", "piano", "queen", "river", "stone", "tiger", "uncle", "voice", "whale", "youth"]


def marks(guess, answer):
    shown = ""
    for i, letter in enumerate(guess):
        if letter == answer[i]:
            shown += "G"
        elif letter in answer:
            shown += "y"
        else:
            shown += "-"
    return shown


class Words(Game):
    name = "word guess"
    hud = [Label("{result}")]
    result, turn = "", 0

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        guess, answer = WORDS[self.turn % 24], WORDS[self.turn * 7 % 24]
        seen = marks(guess, answer)
        possible = [word for word in WORDS if marks(guess, word) == seen]
        vowels = sum(letter in "aeiou" for word in possible for letter in word)
        self.result = f"{guess.upper()} {seen} {len(possible)} {vowels}"


game = Words()
