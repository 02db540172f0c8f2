"""Reads whole numbers that are written in digits or in words."""

import re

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
NUMERAL = f"(?:minus ?|-)?(?:[0-9]{{1,15}}|(?>{_WORD})(?:(?: and |[ -])?(?>{_WORD})){{0,11}}?)"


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


def whole_number(words: str) -> int | None:
    """The value of words that are a number and nothing else."""
    return number_in(words) if re.fullmatch(NUMERAL, words) else None
