"""Recognises the words that open a skill. Alexa hears those herself, and the skill never gets them."""

import re

from apl_sprites.alexa.program import as_heard
from apl_sprites.voice import Model

WAKE_WORD = "(?:alexa|アレクサ)? ?"


def opening_phrase(model: Model) -> str:
    return model.language.lines["open"].format(name=model.name)


def invoked(model: Model, utterance: str) -> str | None:
    """The rest of an invocation: "jump" of "ask rabbit meadow to jump", and "" of "open rabbit meadow"."""
    language = model.language
    said = language.key(as_heard(utterance))

    def pattern(line: str) -> str:
        words = language.key(as_heard(language.lines[line].format(name=model.name, phrase="0")))
        return WAKE_WORD + re.escape(re.sub(f"^{WAKE_WORD}", "", words)).replace("0", "(.+)")

    if one_shot := re.fullmatch(pattern("one_shot"), said):
        return one_shot[1]
    verb, name = f"(?:{'|'.join(language.launch_words)})", re.escape(language.key(model.name))
    return "" if re.fullmatch(rf"{pattern('open')}|{WAKE_WORD}(?:{verb} {name}|{name}を?{verb})\.?", said) else None
