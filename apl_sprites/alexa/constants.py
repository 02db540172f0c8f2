"""Finds the constant object that a save means, after an update has changed some of its attributes.

A save holds a constant as text, such as "Crop(name='carrot', price=5)". Attributes are compared as they are written
there, so nothing in a save is evaluated.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from apl_sprites.bundle.shapes import Shape

NAMING = ("name", "id", "key", "title", "label")
"""The first of these attributes that a constant has is its name."""

_CONSTANT = re.compile(r"(\w+)\((.*)\)( \d+)?", re.DOTALL)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|.""", re.DOTALL)


class Constant(NamedTuple):
    text: str
    cls: str
    attributes: dict[str, str]
    is_twin: bool
    """Its text is numbered, because an earlier constant has the same attributes."""


def successors(texts: Iterable[str], shape: Shape) -> dict[str, str]:
    """For the texts of one saved field: what each constant that the field no longer has is now, where that is clear."""
    names = set(_names(shape))
    current = _parsed(names)
    saved = _parsed(set(texts)) if current else []
    found = {old.text: _successor(old, saved, current) for old in saved if old.text not in names and not old.is_twin}
    return {text: new.text for text, new in found.items() if new}


def _successor(old: Constant, saved: Sequence[Constant], current: Sequence[Constant]) -> Constant | None:
    """The one constant that agrees on what tells it from the others, both in this build and in the save."""
    candidates = [each for each in current if each.cls == old.cls]
    kept = [name for name in old.attributes if any(name in each.attributes for each in candidates)]

    def agreeing(constants: Iterable[Constant], names: Sequence[str]) -> list[Constant]:
        return [each for each in constants if all(each.attributes.get(name) == old.attributes[name] for name in names)]

    def closeness(other: Constant) -> int:
        return sum(other.attributes.get(name) == old.attributes[name] for name in kept)

    naming = [name for name in NAMING if name in kept][:1]
    naming = naming or [name for name in kept if old.attributes[name].startswith(("'", '"'))]
    matches = namesakes = agreeing(candidates, naming)
    rivals = agreeing((each for each in saved if each.cls == old.cls and each is not old), naming)
    for name in kept:
        if len(matches) > 1 or rivals:
            matches, rivals = agreeing(matches, [name]), agreeing(rivals, [name])
    if len(matches) != 1 or rivals:
        return None
    [match] = matches
    is_closest = all(closeness(each) < closeness(match) for each in namesakes if each is not match)
    return match if is_closest and (naming or 2 * closeness(match) > len(kept)) else None


def _names(shape: Shape) -> Iterator[str]:
    yield from shape.get("names", {}).values()
    for part in [shape["item"]] if "item" in shape else shape.get("items", ()):
        yield from _names(part)


def _parsed(texts: Iterable[str]) -> list[Constant]:
    found = filter(None, map(_CONSTANT.fullmatch, texts))
    return [Constant(each[0], each[1], _attributes(each[2]), bool(each[3])) for each in found]


def _attributes(text: str) -> dict[str, str]:
    """Split "a=1, b=(2, 3)" at the commas that are outside all brackets and quotes."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return {name.strip(): value for name, _, value in (part.partition("=") for part in parts) if value}
