"""Run a game's file as a module, and turn whatever goes wrong into a message."""

import linecache
import pkgutil
import re
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from apl_sprites.api.game import Game
from apl_sprites.compiler.module_errors import MODULE, explained
from apl_sprites.compiler.reading import noting_reads
from apl_sprites.errors import BuildError, Where, did_you_mean
from apl_sprites.limits import MOST_SOURCE_BYTES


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
    if path.suffix.lower() not in (".py", ".pyw", ""):
        raise BuildError(Where(str(path)), "this is not a Python file", "Give the game's .py file, such as game.py.")
    if path.stat().st_size > MOST_SOURCE_BYTES:
        raise BuildError(
            Where(str(path)), f"this file is larger than {MOST_SOURCE_BYTES:,} bytes", "Split it into modules."
        )
    files = [path]
    try:
        with _own_modules(path.parent, files), noting_reads(files):
            namespace = runpy.run_path(str(path), run_name=MODULE)
    except (Exception, SystemExit) as error:
        raise explained(error, path) from None
    return Loaded(_game_in(namespace, path), namespace, files)


@contextmanager
def _own_modules(folder: Path, files: list[Path]) -> Iterator[None]:
    """The modules beside a game are imported anew for each build, and leave nothing behind."""
    own = {module.name for module in pkgutil.iter_modules([str(folder)])} - sys.stdlib_module_names - {"apl_sprites"}
    # A test may have imported one of them already, or another game's module of the same name.
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in own}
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
        sys.modules.update(hidden)


def _game_in(namespace: dict[str, Any], path: Path) -> Game:
    game = namespace.get("game")
    if isinstance(game, Game):
        return game
    classes = [
        each for each in namespace.values() if isinstance(each, type) and issubclass(each, Game) and each is not Game
    ]
    name = classes[-1].__name__ if classes else "MyGame"
    lines = enumerate(linecache.getlines(str(path)), 1)
    attempts = [(n, made[1]) for n, line in lines if (made := re.match(r"\s*\w+ *= *([A-Z]\w*)(\(\))?\s*$", line))]
    line, base = next(((n, made) for n, made in reversed(attempts) if made == name or not classes), (0, ""))
    remedy = f"End it with game = {name}(), with the brackets and not indented."
    if not classes:
        remedy = f"Define class {base or name}(Game), and end with game = {base or name}()."
    raise BuildError(Where(str(path), line), "this file makes no game", remedy)
