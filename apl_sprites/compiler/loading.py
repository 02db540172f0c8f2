"""Run a game's file as a module, and turn whatever goes wrong into a message."""

import linecache
import re
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import apl_sprites
from apl_sprites.api.game import Game
from apl_sprites.errors import BuildError, GameError, Where, did_you_mean
from apl_sprites.limits import MOST_SOURCE_BYTES

MODULE = "game"


class Loaded(NamedTuple):
    game: Game
    namespace: dict[str, Any]
    files: list[Path]


def load(path: Path) -> Loaded:
    path = path.absolute()
    if not path.is_file():
        others = [each.name for each in path.parent.glob("*.py")]
        remedy = (
            f"Name the file in it, such as {path.name}/game.py." if path.is_dir() else did_you_mean(path.name, others)
        )
        raise BuildError(Where(str(path)), "there is no such file", remedy or "Start a game with: apl-sprites new NAME")
    if path.stat().st_size > MOST_SOURCE_BYTES:
        raise BuildError(
            Where(str(path)), f"this file is larger than {MOST_SOURCE_BYTES:,} bytes", "Split it into modules."
        )
    files = [path]
    try:
        with _own_modules(path.parent, files):
            namespace = runpy.run_path(str(path), run_name=MODULE)
    except GameError:
        raise
    except (Exception, SystemExit) as error:
        raise _explained(error, path) from None
    return Loaded(_game_in(namespace, path), namespace, files)


@contextmanager
def _own_modules(folder: Path, files: list[Path]) -> Iterator[None]:
    """The modules beside a game are imported anew for each build, and leave nothing behind."""
    before, wrote = dict(sys.modules), sys.dont_write_bytecode
    linecache.clearcache()
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote
        for name in sorted(sys.modules.keys() - before.keys()):
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if (
                file.is_relative_to(folder)
                and file.relative_to(folder).parts[0].removesuffix(".py") == name.split(".")[0]
            ):
                files.append(file)
                del sys.modules[name]


def _explained(error: BaseException, path: Path) -> BuildError:
    if type(error) in (SyntaxError, ValueError) and re.search("null bytes|'utf-8' codec|Non-UTF-8", str(error)):
        file = getattr(error, "filename", None) or str(path)
        return BuildError(Where(file), "this file is not in UTF-8", "Save it as UTF-8.")
    if isinstance(error, SyntaxError):
        start, end = ((column or 1) - 1 for column in (error.offset, error.end_offset))
        return BuildError(Where(error.filename or str(path), error.lineno or 0, start, end), error.msg)
    if isinstance(error, MemoryError) or (isinstance(error, RecursionError) and "compil" in str(error)):
        return BuildError(Where(str(path)), "this file is too large or too deeply nested for Python", "Simplify it.")
    frames = [
        each
        for each in traceback.walk_tb(error.__traceback__)
        if each[0].f_code.co_filename.startswith(str(path.parent))
    ]
    own = [each for each in frames if not each[0].f_code.co_filename.startswith(apl_sprites.errors.PACKAGE)]
    where = Where(own[-1][0].f_code.co_filename, own[-1][1]) if own else Where(str(path))
    remedy = ""
    if isinstance(error, NameError) and own:
        known = [*own[-1][0].f_globals, *own[-1][0].f_locals]
        imported = f"Add it to the import: from apl_sprites import {error.name}."
        remedy = imported if error.name in apl_sprites.__all__ else did_you_mean(error.name, known)
    elif isinstance(error, ImportError) and error.name == apl_sprites.__name__:
        name = error.msg.split("'")[1]
        return BuildError(where, f'apl_sprites has no "{name}"', did_you_mean(name, apl_sprites.__all__))
    elif isinstance(error, ImportError) and error.name == MODULE:
        remedy = "In a method, `game` needs no import. For editors, put this line under `if TYPE_CHECKING:`."
        return BuildError(where, "this module and the game's file import each other", remedy)
    elif isinstance(error, AttributeError):
        remedy = did_you_mean(error.name, dir(error.obj))
    return BuildError(where, f"{type(error).__name__}: {error}", remedy)


def _game_in(namespace: dict[str, Any], path: Path) -> Game:
    game = namespace.get("game")
    if isinstance(game, Game):
        return game
    classes = [
        each for each in namespace.values() if isinstance(each, type) and issubclass(each, Game) and each is not Game
    ]
    name = classes[-1].__name__ if classes else "MyGame"
    remedy = f"End it with game = {name}()." if classes else f"Define class {name}(Game), and end with game = {name}()."
    raise BuildError(Where(str(path)), "this file makes no game", remedy)
