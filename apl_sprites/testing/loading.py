"""From whatever a test names to a bundle, and back to the test's own Enums."""

import os
import sys
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from pathlib import Path

from apl_sprites import Game, compiler
from apl_sprites.bundle import Bundle
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.sources import fingerprint
from apl_sprites.errors import GameError, caller
from apl_sprites.testing.views import Name, member_named

MAX_CACHED_BUNDLES = 64

Playable = Game | Bundle | str | os.PathLike[str]


def load(game: Playable) -> Bundle:
    if isinstance(game, Bundle):
        return game
    if isinstance(game, Game):
        # Never cached: a test may have patched its classes.
        return compiler.compile_game(game, settable=_may_be_exported(Path(type(game)._where.file)))
    if not isinstance(game, str | os.PathLike):
        raise GameError(caller(), f"play cannot take {game!r:.60}", 'Give it "game.py", or the `game` in that file.')
    path = caller().beside(game).resolve()
    # A game's module may read the environment.
    builds = _builds(path, frozenset(item for item in os.environ.items() if item[0] != "PYTEST_CURRENT_TEST"))
    if not builds or fingerprint(builds[0][0].sources) != builds[0][1]:
        bundle = compiler.build(path, settable=_may_be_exported(path))
        builds[:] = [(bundle, fingerprint(bundle.sources))]
    return builds[0][0]


def _may_be_exported(path: Path) -> bool:
    """Beside a server.py, exposed fields are for that to read, and tests play the very document that is deployed."""
    return not path.with_name("server.py").exists()


@lru_cache(MAX_CACHED_BUNDLES)
def _builds(path: Path, environment: object) -> list[tuple[Bundle, list[bytes | None]]]:
    """A place for the last build of a file."""
    return []


class Members:
    """Finds the real member of an Enum that a game object uses."""

    def __init__(self, game: Game) -> None:
        self._module = type(game).__module__
        self._enums: dict[str, type[Enum] | None] = {}

    def __call__(self, shape: Shape, name: str) -> object:
        enum = shape.get("enum", "")
        if enum not in self._enums:
            parts = (part for each in shape["names"].values() for part in each.split("|"))
            self._enums[enum] = self._find(enum, {part for part in parts if not part[:1].isdigit()})
        found = self._enums[enum]
        return member_named(found, name) if found else Name(name)

    def _find(self, enum: str, names: set[str]) -> type[Enum] | None:
        """Several games in one process may each have a `State`: take the game's own, or else the newest."""
        own = getattr(sys.modules.get(self._module), enum, None)
        alike = [cls for cls in _descendants(Enum) if cls.__name__ == enum and names <= cls.__members__.keys()]
        return max(reversed(alike), key=lambda cls: (cls is own, cls.__module__ == self._module), default=None)


def _descendants(cls: type[Enum]) -> Iterator[type[Enum]]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)
