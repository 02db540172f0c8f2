"""A phrase, checked and cut into words and slots."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apl_sprites.alexa.program import as_heard
from apl_sprites.bundle import Slot
from apl_sprites.errors import BuildError, Where, did_you_mean

MAX_PHRASE_LENGTH = 200
MAX_SENTENCES = 10_000


class Blank(NamedTuple):
    """A slot's place in a phrase. It takes one of `words`, or text of one of Amazon's types, or else a number."""

    name: str
    words: dict[str, int]
    type: str = ""

    @property
    def sample(self) -> str:
        """A value of its type that can be suggested in any language, if there is one."""
        return "maria" if "firstname" in self.type.lower().replace("_", "") else ""

    def examples(self, number: str) -> list[str]:
        """The first synonym of each value."""
        firsts: dict[int, str] = {}
        for word, value in self.words.items():
            firsts.setdefault(value, word)
        return list(firsts.values()) or [self.sample or (f"{{{self.type}}}" if self.type else number)]


class Phrase(NamedTuple):
    typed: str
    parts: tuple[str | Blank, ...]

    @property
    def blanks(self) -> list[Blank]:
        return [part for part in self.parts if isinstance(part, Blank)]

    def sentences(self) -> Iterator[tuple[Phrase, dict[str, int]]]:
        """Each way to fill the blanks that take words, with the values chosen. Numbers stay blank."""
        worded = [blank for blank in self.blanks if blank.words]
        for words in itertools.product(*(blank.words for blank in worded)):
            chosen = {blank.name: word for blank, word in zip(worded, words, strict=True)}
            parts = tuple(chosen.get(part.name, part) if isinstance(part, Blank) else part for part in self.parts)
            yield Phrase(self.typed, parts), {blank.name: blank.words[chosen[blank.name]] for blank in worded}

    def example(self, number: str) -> str:
        return next(self.examples(number))

    def examples(self, number: str) -> Iterator[str]:
        """The fewest sentences that use every value of every blank."""
        choices = [[part] if isinstance(part, str) else part.examples(number) for part in self.parts]
        for turn in range(max(map(len, choices))):
            yield " ".join(words[turn % len(words)] for words in choices)


def unsayable(text: str, also: str) -> tuple[str, str] | None:
    """The cause and the remedy, if the text holds anything but letters and the characters in `also`."""
    for character in text:
        if character in also or unicodedata.category(character)[0] in "LM":
            continue
        if character.isdigit():
            return "it has a digit", "Write numbers as words."
        return f"it has the character {character!r}", "Write it as it is said, in letters."
    return None


def parse(typed: str, slots: Sequence[Slot], locale: str, where: Where) -> Phrase:
    def refuse(cause: str, remedy: str) -> BuildError:
        return BuildError(where, f'Alexa cannot listen for "{typed:.60}" in {locale}: {cause}', remedy)

    def blank(name: str) -> Blank:
        slot = next((slot for slot in slots if slot["name"] == name), None)
        if slot is None:
            remedy = did_you_mean(name, [slot["name"] for slot in slots])
            raise refuse(f"nothing takes {{{name}}}", remedy or "A slot names a parameter of a command's method.")
        words = {as_heard(word): value for word, value in slot.get("words", {}).get(locale, {}).items()}
        if "words" in slot and not (words and all(words)):
            raise refuse(f"{{{name}}} lacks words", "Give it at least one word, and no empty one.")
        if len(words) < len(slot.get("words", {}).get(locale, {})):
            raise refuse(f"two of the words for {{{name}}} sound the same", "Letter case and commas are not heard.")
        for word in words:
            if problem := unsayable(word, also=" '._-0123456789"):
                raise refuse(f'{{{name}}} may be "{word}", and {problem[0]}', problem[1])
        return Blank(name, words, slot.get("type", ""))

    if len(typed) > MAX_PHRASE_LENGTH:
        raise refuse(f"it has {len(typed)} characters", f"Shorten it to {MAX_PHRASE_LENGTH} or fewer.")
    parts: list[str | Blank] = []
    for index, piece in enumerate(re.split(r"\{(\w+)\}", typed)):
        if index % 2:
            parts.append(blank(piece))
        elif text := as_heard(piece):
            if problem := unsayable(text, also=" '._-"):
                raise refuse(*problem)
            parts.append(text)
    phrase = Phrase(typed, tuple(parts))
    blanks = phrase.blanks
    if not blanks and not any(map(str.isalpha, typed)):
        raise refuse("it has no words", "Write what the player says.")
    if len({blank.name for blank in blanks}) < len(blanks):
        raise refuse("it has the same slot twice", "Give each slot a parameter of its own.")
    if (count := math.prod(len(blank.words) or 1 for blank in blanks)) > MAX_SENTENCES:
        cause = f"its slots make {count} sentences, and the limit is {MAX_SENTENCES}"
        raise refuse(cause, "Use fewer words, or split it into two commands.")
    return phrase
