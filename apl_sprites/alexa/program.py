"""The compiled game as the handlers get it. It is JSON, so a Lambda needs no compiler."""

import re
import unicodedata
from typing import NotRequired, TypedDict

from apl_sprites.bundle import Skill
from apl_sprites.bundle.shapes import Json

HOST = "host"
"""A document with this data source gets the `url` of the assets' folder, in place of the URL of each asset."""
RESERVED = {
    "AMAZON.StopIntent": "ends the skill",
    "AMAZON.CancelIntent": "ends the skill",
    "AMAZON.NavigateHomeIntent": "ends the skill",
    "AMAZON.HelpIntent": "asks for help",
}
"""The intents whose words a game cannot have, with what each does."""
SAID = "said "
"""Begins the key of a route that stands for one sentence of a command, and for no intent."""
MAX_SLOT_VALUE_LENGTH = 140


class Value(TypedDict, total=False):
    """Where one value of an entry comes from: a slot (a number, one of `words`, or text), or else `fixed`."""

    slot: str
    words: dict[str, int]
    is_text: bool
    fixed: int | None


class Entry(TypedDict):
    number: int
    owner: str
    values: list[Value]


class Route(TypedDict):
    """What an intent means: commands, one for each scene that has the phrase, or an index into the questions."""

    entries: list[Entry]
    question: NotRequired[int]


class Hearing(TypedDict):
    """What the skill needs of one locale's model, to find the words of any intent."""

    answers: dict[str, str]
    """The intents that are made for answers, by the type of their slot."""
    samples: dict[str, list[str]]
    types: dict[str, str]
    """By slot."""
    intents: dict[str, str]
    """For the phrases of commands and of other intents, without spaces: the intent, or another key of the routes."""
    small_words: list[str]
    fillers: list[str]
    negations: list[str]
    spaced: bool


class Voice(TypedDict):
    """One locale's routes, by intent, and the skill's own lines, by name. `scenes` has those that differ by scene."""

    routes: dict[str, Route]
    lines: dict[str, str]
    scenes: dict[str, dict[str, str]]
    hearing: Hearing | None
    """Only a game that asks questions has one."""


class Program(TypedDict):
    """`assets` gives each key's file name. The document's imports have a file name as their `source`."""

    skill: Skill
    voices: dict[str, Voice]
    document: Json
    tables: Json
    assets: dict[str, str]
    faults: list[str]
    """The place and the cause of each fault that a device can report."""


_PUNCTUATION = str.maketrans({"’": "'"} | dict.fromkeys(",?!¿¡、。", " "))


def as_heard(text: str) -> str:
    """Text without what cannot be heard: letter case, character widths, punctuation and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().translate(_PUNCTUATION).split())


def slot_value(text: str) -> str:
    """Text as a slot type's value, with only the characters that Amazon allows there."""
    return " ".join(re.sub(r"[^\w'.-]", " ", as_heard(text)).split())[:MAX_SLOT_VALUE_LENGTH]
