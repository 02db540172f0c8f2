"""The characters that a game's text can hold.

A device has no Unicode tables, and Amazon's engine changes the case only of ASCII, unless its view host does more. But
text on a device is made from the game's own constants, so the build can list its characters and ask CPython about each.
A game then pays only for the characters that it has. Text from a save or from `server.py` is not known at build time,
so a game that has any gets the characters of every supported language.
"""

from collections.abc import Callable
from itertools import groupby

from apl_sprites.bundle.text import STAND_INS, to_device
from apl_sprites.compiler.ir.types import Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import World

_ALWAYS = frozenset(map(chr, range(32, 127))).difference(STAND_INS)
_OF_LANGUAGES = (
    *("\t\r", " ~", "\xa0ÿ", "Œœ", "ŸŸ", "ẞẞ"),  # German, English, Spanish, French, Italian and Portuguese
    *("\u2000\u205f", "€€"),  # Spaces and punctuation
    *("\u3000ヿ", "\u4e00\u9fff", "！ﾟ"),  # Japanese: kana, kanji, and the forms of full and half width
)
"""The first and the last character of each range."""


def _found(world: World) -> set[str]:
    return world.remember("alphabet", lambda: set(_ALWAYS))


def add(world: World, text: str) -> None:
    """Record that the device holds a text. Code that was lowered for a smaller alphabet must be lowered again."""
    if not (found := _found(world)).issuperset(text):
        world.solver.learn(facts.AlphabetExceeds(len(found)))
        found.update(text)


def _holds_text(type_: Type) -> bool:
    return type_.kind == "str" or any(map(_holds_text, type_.items))


def add_languages(world: World) -> None:
    """Record that the device may be given text in any supported language."""
    codes = (code for ends in _OF_LANGUAGES for code in range(ord(ends[0]), ord(ends[1]) + 1))
    world.remember("every language", lambda: add(world, "".join(map(chr, codes))))


def characters(world: World) -> set[str]:
    shared = (world.game.cells.get(name) for name, each in world.game.cls._shared.items() if each.saved)
    if world.solver.holds(facts.CallsServer()) or any(cell and _holds_text(cell.type) for cell in shared):
        add_languages(world)
    world.solver.depend(facts.AlphabetExceeds(len(_found(world))))
    return _found(world)


def ranges(world: World, test: Callable[[str], bool]) -> list[list[str]]:
    """The characters that pass a test, as runs in the device's order, with none that fails inside a run."""
    found = characters(world)

    def find() -> list[list[str]]:
        return [list(run) for passes, run in groupby(sorted(found, key=to_device), test) if passes]

    return world.remember((test, len(found)), find)


def changes(world: World, change: Callable[[str], str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The characters beyond ASCII that a function changes, and what it gives for each."""
    found = characters(world)

    def find() -> tuple[tuple[str, ...], tuple[str, ...]]:
        changed = tuple(sorted(each for each in found if not each.isascii() and change(each) != each))
        return changed, tuple(map(change, changed))

    return world.remember((change, len(found)), find)
