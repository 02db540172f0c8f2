"""What the interaction model needs so that a game's questions can be answered."""

from collections.abc import Sequence

from apl_sprites.alexa.program import RESERVED, as_heard, slot_value
from apl_sprites.bundle import Asking
from apl_sprites.errors import BuildError, Where
from apl_sprites.voice.language import language_of

MAX_LIKELY_VALUES, MAX_LIKELY_WORDS = 2_000, 4


def yes_and_no(locale: str) -> list[list[str]]:
    """The synonyms of each, with the caption first."""
    built_in = language_of(locale).built_in
    return [[first.capitalize(), *rest] for first, *rest in (built_in[f"AMAZON.{n}Intent"] for n in ("Yes", "No"))]


def built_in_intents(locale: str) -> dict[str, str]:
    """By phrase. A plain string stands in every locale, so English counts everywhere."""
    language = language_of(locale)
    return {
        language.key(phrase): intent
        for each in (language_of("en"), language)
        for intent, phrases in each.built_in.items()
        for phrase in phrases
    }


def check_choices(choices: Sequence[Sequence[str]], locale: str, where: Where) -> None:
    """Refuse choices that a player could not give. Each is a list of synonyms."""
    if not choices:
        raise BuildError(where, "this question has no choices", "Give it at least one.")
    language, built_in, places = language_of(locale), built_in_intents(locale), dict[str, int]()
    for place, ways in enumerate(choices):
        for way in ways or [""]:
            key = language.key(as_heard(way))
            if not key:
                raise BuildError(where, f"a choice has no words in {locale}", "Write what the player says.")
            if intent := RESERVED.get(built_in.get(key, "")):
                cause = f'a question cannot have the choice "{way}": it always {intent}'
                raise BuildError(where, cause, 'Choose another, such as "stay" for "stop" or "hint" for "help".')
            if places.setdefault(key, place) != place:
                raise BuildError(where, f'two of the choices sound like "{way}" in {locale}', "Change one of them.")


def choice_values(asking: Asking, locale: str) -> list[str]:
    """The values of the choices' slot type: those that the build knows, and a fair sample for the rest."""
    language = language_of(locale)
    likely = [text for text in asking["likely"][locale] if len(text.split()) <= MAX_LIKELY_WORDS]
    built_in = built_in_intents(locale)
    values = map(slot_value, [*asking["words"][locale], *likely[:MAX_LIKELY_VALUES], *language.choices])
    return sorted({value for value in values if value and language.key(value) not in built_in})
