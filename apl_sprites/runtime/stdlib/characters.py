"""Test, change and order single characters as CPython does. `compiler/frontend/alphabet.py` makes the tables."""

from collections.abc import Callable
from typing import Any

from apl_sprites.api.declaration import on_device
from apl_sprites.runtime.intrinsics import peek, position


def passes(character: str, test: Callable[[str], bool]) -> bool:
    """`test(character)`, where the test is ordinary Python that runs at build time."""
    on_device("passes")


def changes(change: Callable[[str], str]) -> tuple[Any, Any]:
    """The characters beyond ASCII that a build-time function changes in this game, and what it gives for each."""
    on_device("changes")


def ascii_case(text: str, upper: bool) -> str:
    """The engine's own change of case, which is sure to be right only for ASCII."""
    on_device("ascii_case")


def is_cased(character: str) -> bool:
    return character.islower() or character.istitle()


def breaks_line(character: str) -> bool:
    return character.splitlines() != [character]


def as_ascii_digit(character: str) -> str:
    return str(int(character)) if character.isdecimal() else character


def _looked_up(character: str, keys: Any, values: Any, default: str) -> Any:
    at = position(keys, character) if keys else -1
    return default if at < 0 else peek(values, at)


def replaced(character: str, change: Callable[[str], str]) -> Any:
    keys, values = changes(change)
    return _looked_up(character, keys, values, character)


def recased_character(character: str, change: Callable[[str], str], upper: bool) -> Any:
    keys, values = changes(change)
    return _looked_up(character, keys, values, ascii_case(character, upper))


def recased(text: str, change: Callable[[str], str], upper: bool) -> str:
    if not changes(change)[0]:
        return ascii_case(text, upper)
    return "".join(recased_character(each, change, upper) for each in text)


def sort_keys(a: str, b: str, is_short: bool, misplaced: Any, ranks: Any) -> tuple[str, str]:
    """Two texts that a device orders as CPython orders `a` and `b`, made from where those first differ.

    `ranks` sort where the `misplaced` characters should. `is_short` says that `a` or `b` has at most one character.
    """
    at = 0 if is_short else next((at for at, each in enumerate(a) if each != b[at : at + 1]), len(a))

    def key(rest: str) -> str:
        return f"{_looked_up(rest[:1], misplaced, ranks, rest[:1])}{' ' if rest[1:] else ''}"

    return key(a[at:]), key(b[at:])
