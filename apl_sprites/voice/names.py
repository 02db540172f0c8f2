"""Amazon's rules for an invocation name."""

from apl_sprites.alexa.program import as_heard
from apl_sprites.bundle import Skill
from apl_sprites.errors import BuildError, Where
from apl_sprites.voice.language import language_of
from apl_sprites.voice.phrases import unsayable

MAX_NAME_LENGTH = 50
AMAZONS_WORDS = ("alexa", "amazon", "echo", "computer", "skill", "app")


def invocation_name(skill: Skill, locale: str) -> str:
    typed, language = skill["name"][locale], language_of(locale)
    name = as_heard(typed)
    words = name.split()

    def refuse(cause: str, remedy: str) -> BuildError:
        where = Where(skill["name_file"], skill["name_line"])
        return BuildError(where, f'the name "{typed:.60}" cannot open a skill in {locale}: {cause}', remedy)

    if problem := unsayable(name, also=" '."):
        raise refuse(*problem)
    if not 2 <= len(name) <= MAX_NAME_LENGTH:
        raise refuse(f"it has {len(name)} characters", f"Give it from 2 to {MAX_NAME_LENGTH}.")
    for word in (*AMAZONS_WORDS, *language.launch_words):
        if word in (words if language.spaced or word.isascii() else name):
            raise refuse(f'Alexa keeps the word "{word}" for itself', "Choose a name without it.")
    if language.spaced and len(words) == 1:
        raise refuse("it is one word", f'Give it two or more, such as "{name} world".')
    if len(words) == 2 and (small := [word for word in words if word in language.small_words]):
        raise refuse(f'"{small[0]}" does not count as one of its two words', "Add another word.")
    return name
