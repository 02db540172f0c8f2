"""Matches typed words against an interaction model, exactly, where Alexa would match speech loosely."""

import re
from collections.abc import Callable

from apl_sprites.alexa.numerals import NUMERAL, number_in
from apl_sprites.alexa.program import as_heard
from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.speech import CHOICE, NUMBER, WHOLE_NUMBER
from apl_sprites.voice.model import Model

MAX_UTTERANCE_LENGTH = 500


class Ear:
    def __init__(self, model: Model) -> None:
        self._key = model.language.key
        language_model = model.json()["interactionModel"]["languageModel"]
        self._words = {
            kind["name"]: {self._key(value["name"]["value"]): value["name"]["value"] for value in kind["values"]}
            for kind in language_model["types"]
        }
        self._answers = model.hearing["answers"] if model.hearing else {}
        self._samples = [(sample, intent) for intent in language_model["intents"] for sample in intent["samples"]]
        self._samples.sort(key=lambda pair: (pair[0].count("{"), -len(pair[0])))

    @property
    def answer_types(self) -> list[str]:
        return list(self._answers)

    def hear(self, utterance: str, expect: str | None = None) -> Json | None:
        """The intent of a request, with its slots. The sample with the fewest slots wins.

        Only while a question is open, which `expect` tells, are other words heard as an answer.
        """
        answers = self._answers.values()
        heard = self._first(utterance, lambda intent: intent not in answers)
        if heard or not expect:
            return heard
        return self.hear_as(utterance, NUMBER if expect == WHOLE_NUMBER else expect) or self.hear_as(utterance, CHOICE)

    def hear_as(self, utterance: str, slot_type: str) -> Json | None:
        """The intent for answers of this type, if it can take the words."""
        return self._first(utterance, lambda intent: intent == self._answers.get(slot_type))

    def _first(self, utterance: str, is_wanted: Callable[[str], bool]) -> Json | None:
        if len(utterance) > MAX_UTTERANCE_LENGTH:
            return None
        said = self._key(re.sub(r"^(alexa |アレクサ ?)", "", as_heard(utterance)))
        for sample, intent in (pair for pair in self._samples if is_wanted(pair[1]["name"])):
            kinds = {slot["name"]: slot["type"] for slot in intent.get("slots", ())}
            pattern = self._pattern(sample, kinds)
            if match := re.fullmatch(pattern, said) or re.fullmatch(pattern, said.rstrip(".")):
                heard = match.groupdict()
                slots = {name: self._slot(name, kind, heard.get(name), utterance) for name, kind in kinds.items()}
                return {"name": intent["name"], "confirmationStatus": "NONE", "slots": slots}
        return None

    def _is_open(self, kind: str) -> bool:
        """Whether a slot type takes any words."""
        return kind == CHOICE or (kind not in self._words and kind != NUMBER)

    def _pattern(self, sample: str, kinds: dict[str, str]) -> str:
        def slot(name: str) -> str:
            if self._is_open(kinds[name]):
                return f"(?P<{name}>.+?)"
            choices = NUMERAL if kinds[name] == NUMBER else "|".join(map(re.escape, self._words[kinds[name]]))
            return f"(?P<{name}>{choices})"

        pieces = re.split(r"\{(\w+)\}", self._key(sample))
        return "".join(slot(piece) if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))

    def _slot(self, name: str, kind: str, said: str | None, typed: str) -> Json:
        slot = {"name": name, "confirmationStatus": "NONE"}
        if said is None:
            return slot
        if self._is_open(kind):  # A name keeps its capitals.
            return slot | {"value": [said, *re.findall(re.escape(said), typed, re.IGNORECASE)][-1]}
        return slot | {"value": str(number_in(said)) if kind == NUMBER else self._words[kind][said]}
