"""Matches typed words against an interaction model, exactly, where Alexa would match speech loosely."""

import re

from apl_sprites.alexa.program import as_heard
from apl_sprites.bundle.shapes import Json
from apl_sprites.voice.model import NUMBER, Model

MAX_UTTERANCE_LENGTH = 500

_SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate("零一二三四五六七八九")},
    "hundred": 100,
    "thousand": 1_000,
    "million": 1_000_000,
    "十": 10,
    "百": 100,
    "千": 1_000,
    "万": 10_000,
}
_OTHER_LANGUAGES = (
    "null eins zwei drei vier fünf sechs sieben acht neun zehn",
    "zéro un deux trois quatre cinq six sept huit neuf dix",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez",
    "zero uno due tre quattro cinque sei sette otto nove dieci",
    "zero um dois três quatro cinco seis sete oito nove dez",
)
NUMBER_WORDS |= {word: value for words in _OTHER_LANGUAGES for value, word in enumerate(words.split())} | NUMBER_WORDS
_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_NUMBER = f"(?:minus ?|-)?(?:[0-9]+|(?>{_WORD})(?:(?: and |[ -])?(?>{_WORD})){{0,11}}?)"


def number_in(words: str) -> int:
    """The value of "12", "two hundred and five" or "二十三"."""
    parts: list[int] = []
    for word in re.findall(f"[0-9]+|{_WORD}", words.removeprefix("minus")):
        value = int(word) if word.isdecimal() else NUMBER_WORDS[word]
        times = 0
        while parts and parts[-1] < value:
            times += parts.pop()
        parts.append(value * (times or 1))
    return -sum(parts) if words.startswith(("minus", "-")) else sum(parts)


class Ear:
    def __init__(self, model: Model) -> None:
        self._key = model.language.key
        language_model = model.json()["interactionModel"]["languageModel"]
        self._words = {
            kind["name"]: {self._key(value["name"]["value"]): value["name"]["value"] for value in kind["values"]}
            for kind in language_model["types"]
        }
        self._samples = [(sample, intent) for intent in language_model["intents"] for sample in intent["samples"]]
        self._samples.sort(key=lambda pair: pair[0].count("{"))

    def hear(self, utterance: str) -> Json | None:
        """The intent of a request, with its slots. The sample with the fewest slots wins."""
        if len(utterance) > MAX_UTTERANCE_LENGTH:
            return None
        said = self._key(re.sub(r"^(alexa |アレクサ ?)", "", as_heard(utterance)))
        for sample, intent in self._samples:
            kinds = {slot["name"]: slot["type"] for slot in intent.get("slots", ())}
            pattern = self._pattern(sample, kinds)
            if match := re.fullmatch(pattern, said) or re.fullmatch(pattern, said.rstrip(".")):
                heard = match.groupdict()
                slots = {name: self._slot(name, kind, heard.get(name)) for name, kind in kinds.items()}
                return {"name": intent["name"], "confirmationStatus": "NONE", "slots": slots}
        return None

    def _pattern(self, sample: str, kinds: dict[str, str]) -> str:
        def slot(name: str) -> str:
            choices = _NUMBER if kinds[name] == NUMBER else "|".join(map(re.escape, self._words[kinds[name]]))
            return f"(?P<{name}>{choices})"

        pieces = re.split(r"\{(\w+)\}", self._key(sample))
        return "".join(slot(piece) if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))

    def _slot(self, name: str, kind: str, said: str | None) -> Json:
        slot = {"name": name, "confirmationStatus": "NONE"}
        if said is None:
            return slot
        return slot | {"value": str(number_in(said)) if kind == NUMBER else self._words[kind][said]}
