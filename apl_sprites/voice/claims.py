"""Who listens for which phrase, and whether they can be told apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from apl_sprites.alexa.program import Entry, Route, Value
from apl_sprites.bundle import Command, Skill
from apl_sprites.errors import BuildError, Where
from apl_sprites.voice.phrases import Blank, Phrase, parse


@dataclass(frozen=True)
class Claim:
    """One phrase of a command, or of the question with the index `by`. `fixed` has the slots that it spells out."""

    by: Command | int
    where: Where
    phrase: Phrase
    fixed: dict[str, int] = field(default_factory=dict)

    @property
    def identity(self) -> tuple[bool, int]:
        return (False, self.by) if isinstance(self.by, int) else (True, self.by["number"])

    @property
    def scene(self) -> str | None:
        return None if isinstance(self.by, int) else self.by["scene"]

    @property
    def name(self) -> str:
        return "question" if isinstance(self.by, int) else self.by["name"]

    def spelt_out(self) -> Iterator[Claim]:
        for sentence, fixed in self.phrase.sentences():
            yield Claim(self.by, self.where, sentence, fixed)

    def check_against(self, earlier: Claim, sentence: str) -> None:
        """Both are heard as `sentence`. That is fine for one command, or in two scenes."""
        apart = self.scene and earlier.scene and self.scene != earlier.scene
        if self.identity == earlier.identity or apart:
            return
        other = "a question" if isinstance(earlier.by, int) else earlier.name
        cause = f'the phrase "{sentence}" is taken by {other}, at {earlier.where}'
        if self.phrase.typed != earlier.phrase.typed:
            cause += f': Alexa cannot tell "{self.phrase.typed}" from "{earlier.phrase.typed}"'
        raise BuildError(self.where, cause, "Change one of them, or make them commands of different scenes.")


def claims_of(skill: Skill, locale: str) -> Iterator[Claim]:
    for command in skill["commands"]:
        where = Where(command["file"], command["line"])
        for typed in command["phrases"].get(locale, ()):
            yield Claim(command, where, parse(typed, command["slots"], locale, where))
    for index, question in enumerate(skill["questions"]):
        where = Where(question["file"], question["line"])
        for typed in question["phrases"].get(locale, ()):
            yield Claim(index, where, parse(typed, (), locale, where))


def route_of(claims: list[Claim], slots: list[str]) -> Route:
    """The meaning of a sample that all the claims share. `slots` names its slots, in the order of their blanks."""
    entries: dict[int, Entry] = {}
    for claim in claims:
        if isinstance(claim.by, int):
            return {"entries": [], "question": claim.by}
        heard: dict[str, Value] = {
            blank.name: _value(blank, slot) for blank, slot in zip(claim.phrase.blanks, slots, strict=True)
        }
        values = [heard.get(slot["name"], {"fixed": claim.fixed.get(slot["name"])}) for slot in claim.by["slots"]]
        number = claim.by["number"]
        entries.setdefault(number, {"number": number, "owner": claim.by["owner"], "values": values})
    return {"entries": list(entries.values())}


def _value(blank: Blank, slot: str) -> Value:
    if blank.type:
        return {"slot": slot, "is_text": True}
    return {"slot": slot, "words": blank.words} if blank.words else {"slot": slot}
