"""Matches what the player said against the open question.

The interaction model knows nothing of the question, so Alexa may hear "Paris" as a first name, and "left" as a
command. What counts is the words of whichever intent arrives.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from apl_sprites.alexa.numerals import whole_number
from apl_sprites.alexa.program import RESERVED, SAID, Hearing, as_heard
from apl_sprites.alexa.speech import plain
from apl_sprites.alexa.turn import MAX_HEARD_LENGTH, Turn, find, resolutions
from apl_sprites.bundle.messages import Dialogue
from apl_sprites.bundle.speech import CHOICE, NUMBER, WHOLE_NUMBER, choices_in
from apl_sprites.bundle.text import from_device

FORMATTED = {
    f"AMAZON.{name}" for name in ["DATE", "DURATION", "FOUR_DIGIT_NUMBER", "NUMBER", "Ordinal", "PhoneNumber", "TIME"]
}
"""Slot types whose values Alexa rewrites, so that other types cannot stand in for them."""
MAX_CHOICE_WORDS = 16
"""Of a choice that is found inside a sentence. In a language with no spaces, these are characters."""


class Answer(NamedTuple):
    """`value` is a number, or the place of a choice. It is 0 for a slot type, and None for what was not expected."""

    value: int | None
    words: str


class Utterance:
    """The words of an intent request."""

    def __init__(self, turn: Turn, hearing: Hearing) -> None:
        self._hearing, self._samples = hearing, hearing["samples"].get(turn.intent, [])
        self._intent = turn.intent
        self._slots = find(dict, turn.request, "intent", "slots")
        said = {name: plain(find(str, slot, "value"))[:MAX_HEARD_LENGTH] for name, slot in self._slots.items()}
        self._values = {name: value for name, value in said.items() if value.strip(" ?")}
        self.is_answer = turn.intent in hearing["answers"].values()
        """Whether it came as an intent that is made for answers."""

    @property
    def words(self) -> str:
        """As much as Alexa tells. Of an intent with no slots, that is only its phrases."""
        return " ".join(self._values.values()) or next(self._sentences(), "")

    @property
    def intent_meant(self) -> str | None:
        """The command or the intent that has these words, if an answer's slot took them."""
        if not self.is_answer:
            return None
        alone, carried, resolved = (
            [intent for each in readings if (intent := intent_of(each, self._hearing))]
            for readings in (self._alone(), self._sentences(), self._resolved())
        )
        # The carrier is a guess, which must not turn "home" into "go home" and end the skill.
        return next(iter([*alone, *(each for each in carried if not each.startswith("AMAZON.")), *resolved]), None)

    def answer_to(self, question: Dialogue) -> Answer | None:
        if question.expect == CHOICE:
            return self._choice(choices_in(from_device(question.choices)))
        for name, value in self._values.items():
            kind = self._hearing["types"].get(name, "")
            if question.expect == WHOLE_NUMBER:
                if self._stands_alone(name) and (number := whole_number(as_heard(value))) is not None:
                    return Answer(number, value)
            elif kind == question.expect or (self.is_answer and _can_stand_in(kind, question.expect)):
                return Answer(0, value)
        numbers = (Answer(whole_number(each), each) for each in self._sentences() if question.expect == WHOLE_NUMBER)
        return next((each for each in numbers if each.value is not None), None)

    def _choice(self, choices: list[list[str]]) -> Answer | None:
        ways = [(way, place) for place, own in enumerate(choices) for way in own][::-1]
        tables = [(key, {key(way): place for way, place in ways if key(way)}) for key in (as_heard, self._loosely)]

        def whole(readings: list[str]) -> Answer | None:
            found = ((places.get(key(each)), each) for key, places in tables for each in readings)
            return next(
                (Answer(at, self.words if self._values else each) for at, each in found if at is not None), None
            )

        if answer := whole([*self._alone(), *self._sentences()]):
            return answer
        # Alexa does not say which of an intent's phrases she heard, so all must name the same choice.
        named = {frozenset(self._named(each, whole)) for each in self._free_speech()}
        if not any(named):
            return whole(self._resolved())
        places = named.pop()
        return Answer(next(iter(places)), self.words) if not named and len(places) == 1 and None not in places else None

    def _free_speech(self) -> list[str]:
        """The texts in which to look for a choice. The "start" of "start over" is none."""
        meant = self.intent_meant
        if self.is_answer:
            return [] if meant and not meant.startswith(SAID) else self._alone()
        is_command = not self._intent.startswith("AMAZON.") and all(map(self._stands_alone, self._values))
        return list(self._sentences()) if is_command else []

    def _named(self, text: str, match: Callable[[list[str]], Answer | None]) -> Iterator[int | None]:
        """The place of each choice in a sentence, or None for one that it turns down. The longest match wins."""
        hearing, gap = self._hearing, " " * self._hearing["spaced"]
        words = as_heard(text).split() if gap else [*as_heard(text).replace(" ", "")]
        common, covered = {*hearing["small_words"], *hearing["fillers"]}, 0
        for start in range(len(words)):
            for end in range(min(start + MAX_CHOICE_WORDS, len(words)), max(start, covered), -1):
                part = gap.join(words[start:end])
                is_common = common.issuperset(words[start:end])
                if not is_common and (answer := match([part])):
                    rest = f" {gap.join(words[:start] if gap else words[end:])} "
                    yield None if any(f"{gap}{no}{gap}" in rest for no in hearing["negations"]) else answer.value
                elif whole_number(part) is None:  # There is no "twenty" in "twenty two".
                    continue
                covered = end
                break

    def _stands_alone(self, slot: str) -> bool:
        """The number in "move three steps" belongs to that command."""
        return self.is_answer or f"{{{slot}}}" in self._samples or self._hearing["types"].get(slot) != NUMBER

    def _alone(self) -> list[str]:
        return [value for name, value in self._values.items() if self._stands_alone(name)]

    def _resolved(self) -> list[str]:
        """The values that Alexa took the words for."""
        alone = filter(self._stands_alone, self._values)
        return [resolved for name in alone for resolved in resolutions(self._slots[name])[:1]]

    def _sentences(self) -> Iterator[str]:
        for sample in self._samples:
            if {*re.findall(r"\{(\w+)\}", sample)} == self._values.keys():
                yield re.sub(r"\{(\w+)\}", lambda slot: self._values[slot[1]], sample)

    def _loosely(self, text: str) -> str:
        """Equal for "the Côte d'Azur" and "cote dazur", and for "three" and "3"."""
        first, _, rest = as_heard(text).partition(" ")
        text = rest if rest and first in self._hearing["small_words"] else f"{first} {rest}".strip()
        if (number := whole_number(re.sub(r"(?<=[0-9]) (?=[0-9]{3}\b)", "", text))) is not None:
            return str(number)
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
        return re.sub(r"(?![-.][0-9])[\s!-/:-@・]", "", unaccented)


def _can_stand_in(kind: str, expected: str) -> bool:
    return {kind, expected} == {NUMBER, "AMAZON.FOUR_DIGIT_NUMBER"} or FORMATTED.isdisjoint([kind, expected])


def intent_of(words: str, hearing: Hearing) -> str | None:
    return hearing["intents"].get(as_heard(words).replace(" ", ""))


def reserved_among(choices: list[list[str]], hearing: Hearing) -> str | None:
    """A choice that cannot be said, because it is a word for Stop or Help."""
    ways = (way for choice in choices for way in choice)
    return next((way for way in ways if intent_of(way, hearing) in RESERVED), None)
