"""What the skill says of its own accord."""

import itertools
from collections.abc import Sequence

from apl_sprites.bundle import Skill
from apl_sprites.voice.claims import claims_of
from apl_sprites.voice.language import language_of
from apl_sprites.voice.phrases import Phrase

MAX_PHRASES_IN_HELP = 8
SCENE_LINES = ("help", "fallback")


def examples(skill: Skill, locale: str, longest: bool = False) -> list[list[str]]:
    """For each command and question, its first phrase or its longest, once for each word that a slot can take."""
    language = language_of(locale)
    ways: dict[object, list[Phrase]] = {}
    for claim in claims_of(skill, locale):
        if all(blank.sample or not blank.type for blank in claim.phrase.blanks):
            ways.setdefault(claim.identity, []).append(claim.phrase)

    def said(phrase: Phrase) -> list[str]:
        return [language.key(each) for each in phrase.examples(language.lines["number"])]

    groups = []
    for phrases in ways.values():
        main = max(phrases, key=lambda phrase: len(said(phrase)[0])) if longest else phrases[0]
        worded = next((each for each in [main, *phrases] if any(blank.words for blank in each.blanks)), main)
        groups.append(tuple(dict.fromkeys(said(main) + said(worded))))
    return list(map(list, dict.fromkeys(groups)))


def example_phrases(
    skill: Skill, locale: str, most: int | None = None, scenes: Sequence[str | None] = (), longest: bool = False
) -> list[str]:
    """Those that work in every one of `scenes`. Within `most`, each command has one before any has two."""
    groups = examples(_in_scene(skill, scenes[0]) if scenes else skill, locale, longest)
    for scene in scenes[1:]:
        shared = set(itertools.chain(*examples(_in_scene(skill, scene), locale, longest)))
        groups = [[phrase for phrase in group if phrase in shared] for group in groups]
    in_turn = dict.fromkeys(filter(None, itertools.chain(*itertools.zip_longest(*groups))))
    chosen = set(itertools.islice(in_turn, most))
    return [phrase for phrase in dict.fromkeys(itertools.chain(*groups)) if phrase in chosen]


def store_phrases(skill: Skill, locale: str, name: str, count: int) -> list[str]:
    """Examples for the store's page. "Ask it to" needs a verb: "go left" suits it, but not "left" or a question."""
    language = language_of(locale)
    commands: Skill = {**skill, "questions": []}
    longest, first = (example_phrases(commands, locale, None, skill["opening"], each) for each in (True, False))
    phrases = longest + first
    suitable = [each for each in phrases if language.verbs is None or each.split()[0] in language.verbs.split()]
    one_shots = [language.lines["one_shot"].format(name=name, phrase=each) for each in dict.fromkeys(suitable)]
    return [language.lines["open"].format(name=name), *one_shots][:count]


def _in_scene(skill: Skill, scene: str | None) -> Skill:
    """As the game opens, commands come last if their sprites are yet to be spawned."""
    commands = [each for each in skill["commands"] if each["scene"] in (None, scene)]
    waiting = skill["waiting"] if scene in skill["opening"] else []
    return {**skill, "commands": sorted(commands, key=lambda each: each["number"] in waiting)}


def lines_of(skill: Skill, locale: str, scenes: Sequence[str | None] = ()) -> dict[str, str]:
    """The language's lines, filled in for these scenes, or else for the game's opening."""
    lines = language_of(locale).lines
    working = example_phrases(skill, locale, MAX_PHRASES_IN_HELP, scenes or skill["opening"])
    every = example_phrases(skill, locale, MAX_PHRASES_IN_HELP)
    # Where no phrase works, help still tells how the game is played.
    offers = {"help": working or every, "description": every}

    def filled(key: str) -> str:
        phrases = offers.get(key, working)
        how = lines["by_voice" if phrases else "by_touch"].format(phrases=lines["comma"].join(phrases))
        if skill.get("asking"):  # It never tells the choices, which might give an answer away.
            how = f"{lines['by_answers']} {how if phrases else ''}".strip()
        first = phrases[0] if phrases else ""
        tip = first and lines["tip"].format(phrase=first)
        return lines[key].format(name=skill["name"][locale], how=how, tip=tip, phrase=first, phrases="").strip()

    return {key: filled(key) for key in lines}


def lines_by_scene(skill: Skill, locale: str) -> dict[str, dict[str, str]]:
    """The lines that depend on the scene. Those under "" are for any scene that has no commands of its own."""
    scenes = dict.fromkeys([None, *(command["scene"] for command in skill["commands"])])
    lines = {scene or "": lines_of(skill, locale, [scene]) for scene in scenes}
    return {scene: {key: own[key] for key in SCENE_LINES} for scene, own in lines.items()}
