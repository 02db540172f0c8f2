"""What the skill says of its own accord."""

from apl_sprites.bundle import Skill
from apl_sprites.voice.claims import claims_of
from apl_sprites.voice.language import language_of

MOST_PHRASES_IN_HELP = 8


def example_phrases(skill: Skill, locale: str, longest: bool = False) -> list[str]:
    """One way to give each command and to ask each question: its first, or its longest."""
    language = language_of(locale)
    ways: dict[object, list[str]] = {}
    for claim in claims_of(skill, locale):
        ways.setdefault(claim.identity, []).append(language.key(claim.phrase.example(language.lines["number"])))
    return list(dict.fromkeys(max(each, key=len) if longest else each[0] for each in ways.values()))


def lines_of(skill: Skill, locale: str) -> dict[str, str]:
    """The language's lines, filled in for this game."""
    lines, phrases = language_of(locale).lines, example_phrases(skill, locale)[:MOST_PHRASES_IN_HELP]
    how = lines["by_voice" if phrases else "by_touch"].format(phrases=lines["comma"].join(phrases))
    first = phrases[0] if phrases else ""
    tip = first and lines["tip"].format(phrase=first)
    parts = {"name": skill["name"][locale], "how": how, "tip": tip, "phrase": first, "phrases": ""}
    return {key: line.format_map(parts).strip() for key, line in lines.items()}
