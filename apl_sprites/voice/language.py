"""What differs between languages. Each has a file in `languages/`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LOCALES = (
    *("de-DE", "en-AU", "en-CA", "en-GB", "en-IN", "en-US", "es-ES"),
    *("es-MX", "es-US", "fr-CA", "fr-FR", "it-IT", "ja-JP", "pt-BR"),
)


@dataclass(frozen=True)
class Language:
    spaced: bool
    """Are words written with spaces between them?"""
    launch_words: list[str]
    small_words: list[str]
    """Articles and prepositions, which do not count as one of a name's two words."""
    built_in: dict[str, list[str]]
    """The phrases that Alexa hears as each of its built-in intents."""
    near: dict[str, list[str]]
    """Phrases that a device with a screen may take for a scrolling intent."""
    lines: dict[str, str]
    """Templates for what the skill says, and for its page in the store."""
    carriers: list[str]
    """The ways to give an answer, which stands at `{}`."""
    choice_carriers: list[str]
    """More ways, for a choice."""
    negations: list[str]
    """Words that turn a choice down. They come before it in a spaced language, and otherwise after it."""
    fillers: list[str]
    """Words that, like the small words, are too common to name a choice in the middle of a sentence."""
    name_carriers: list[str]
    """More ways, for a first name."""
    choices: list[str]
    """Sample values that teach the model what a choice may sound like."""
    verbs: str | None = None
    """With spaces between them, common verbs that can begin the phrase in the line `one_shot`. None if any word can."""

    def key(self, text: str) -> str:
        """Equal for two phrases that sound the same."""
        return text if self.spaced else text.replace(" ", "")


@cache
def language_of(locale: str) -> Language:
    path = Path(__file__).with_name("languages") / f"{locale[:2]}.json"
    return Language(**json.loads(path.read_bytes()))
