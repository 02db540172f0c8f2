"""The compiled game as the handlers get it. It is JSON, so a Lambda needs no compiler."""

import unicodedata
from typing import NotRequired, TypedDict

from apl_sprites.bundle import Skill
from apl_sprites.bundle.shapes import Json

HOST = "host"
"""A document with this data source gets the `url` of the assets' folder, in place of the URL of each asset."""


class Value(TypedDict, total=False):
    """Where one value of an entry comes from: a slot (a number, or one of `words`), or else `fixed`."""

    slot: str
    words: dict[str, int]
    fixed: int | None


class Entry(TypedDict):
    number: int
    owner: str
    values: list[Value]


class Route(TypedDict):
    """What an intent means: commands, one for each scene that has the phrase, or an index into the questions."""

    entries: list[Entry]
    question: NotRequired[int]


class Voice(TypedDict):
    """One locale's routes, by intent, and the skill's own lines, by name. `scenes` has those that differ by scene."""

    routes: dict[str, Route]
    lines: dict[str, str]
    scenes: dict[str, dict[str, str]]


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
