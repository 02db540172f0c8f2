"""From a game's phrases to Alexa's interaction model, and the checks that Alexa would make later."""

from apl_sprites.alexa.program import Voice
from apl_sprites.bundle import Skill
from apl_sprites.errors import BuildError, Where, did_you_mean
from apl_sprites.voice.language import LOCALES
from apl_sprites.voice.lines import example_phrases, lines_by_scene, lines_of
from apl_sprites.voice.model import Model
from apl_sprites.voice.questions import check_answers

__all__ = ["LOCALES", "Model", "check", "example_phrases", "voice_of"]


def voice_of(skill: Skill, model: Model) -> Voice:
    lines, scenes = lines_of(skill, model.locale), lines_by_scene(skill, model.locale)
    return Voice(routes=model.routes, lines=lines, scenes=scenes, hearing=model.hearing)


def check(skill: Skill) -> None:
    """Refuse a locale, an invocation name or a phrase that Alexa would refuse or confuse, or a bad answer."""
    for locale in skill["locales"]:
        if locale not in LOCALES:
            remedy = f"{did_you_mean(locale, LOCALES)} The locales are {', '.join(LOCALES)}.".strip()
            raise BuildError(Where(skill["name_file"], skill["name_line"]), f'there is no locale "{locale}"', remedy)
        Model(skill, locale)
    for question in skill["questions"]:
        check_answers(question, skill["exposed"])
