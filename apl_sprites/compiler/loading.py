"""Run a game's file as a module, and turn whatever goes wrong into a message."""

import linecache
import pkgutil
import re
import sys
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from apl_sprites.api.game import Game
from apl_sprites.compiler.frontend.lazy_imports import resolve_imports
from apl_sprites.compiler.module_errors import MODULE, explained
from apl_sprites.compiler.reading import noting_reads
from apl_sprites.errors import BuildError, Where, did_you_mean
from apl_sprites.limits import MAX_SOURCE_BYTES


class LoadedGame(NamedTuple):
    game: Game
    namespace: dict[str, Any]
    files: list[Path]


def load(path: Path) -> LoadedGame:
    path = path.absolute()
    if not path.is_file():
        others = [each.name for each in path.parent.glob("*.py")]
        remedy = (
            f"Name the file in it, such as {path.name}/game.py." if path.is_dir() else did_you_mean(path.name, others)
        )
        raise BuildError(Where(str(path)), "there is no such file", remedy or "Start a game with: apl-sprites new NAME")
    if path.suffix.lower() not in (".py", ".pyw", ""):
        raise BuildError(Where(str(path)), "this is not a Python file", "Give the game's .py file, such as game.py.")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise BuildError(
            Where(str(path)), f"this file is larger than {MAX_SOURCE_BYTES:,} bytes", "Split it into modules."
        )
    files = [path]
    try:
        code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
        with _own_modules(path.parent, files), noting_reads(files):
            namespace = _run(code, path)
    except (Exception, SystemExit) as error:
        raise explained(error, path) from None
    return LoadedGame(_game_in(namespace, path), namespace, files)


def _run(code: CodeType, path: Path) -> dict[str, Any]:
    """Run the game's file, then resolve its lazy imports and its modules', while those can still be found."""
    module = ModuleType(MODULE)
    module.__file__ = str(path)
    before, other = set(sys.modules), sys.modules.get(MODULE)
    sys.modules[MODULE] = module
    try:
        exec(code, vars(module))
        sys.modules.setdefault(path.stem, module)  # A module that imports from the game must not run it again.
        while resolve_imports([module, *_modules_in(path.parent, before).values()]):
            pass  # What was just imported may have lazy imports too.
    finally:
        del sys.modules[MODULE]
        sys.modules.update({MODULE: other} if other else {})
    return vars(module)


def _modules_in(folder: Path, before: Set[str]) -> dict[str, ModuleType]:
    """The modules that have been imported from a folder, apart from those named in `before`."""
    found = {}
    for name in sorted(sys.modules.keys() - before):
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        if file.is_relative_to(folder) and file.relative_to(folder).parts[0].removesuffix(".py") == name.split(".")[0]:
            found[name] = sys.modules[name]
    return found


@contextmanager
def _own_modules(folder: Path, files: list[Path]) -> Iterator[None]:
    """The modules beside a game are imported anew for each build, and leave nothing behind."""
    own = {module.name for module in pkgutil.iter_modules([str(folder)])} - sys.stdlib_module_names - {"apl_sprites"}
    # A test may have imported one of them already, or another game's module of the same name.
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in own}
    before, wrote = set(sys.modules), sys.dont_write_bytecode
    linecache.clearcache()
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote
        for name, module in _modules_in(folder, before).items():
            files.append(Path(str(module.__file__)))
            del sys.modules[name]
        sys.modules.update(hidden)


def _game_in(namespace: dict[str, Any], path: Path) -> Game:
    game = namespace.get("game")
    if isinstance(game, Game):
        return game
    classes = [
        each for each in namespace.values() if isinstance(each, type) and issubclass(each, Game) and each is not Game
    ]
    if not classes and any(type(each).__module__.startswith("ask_sdk") for each in namespace.values()):
        remedy = "Name the file that has a class MyGame(Game). Request handlers of your own go in server.py beside it."
        raise BuildError(Where(str(path)), "this file makes a skill, and no game", remedy)
    name = classes[-1].__name__ if classes else "MyGame"
    own = [key for key, each in namespace.items() if isinstance(each, type) and each.__module__ == MODULE]
    meant = [name] if classes else own
    lines = enumerate(linecache.getlines(str(path)), 1)
    attempts = [(n, made[1]) for n, line in lines if (made := re.match(r"\s*\w+ *= *([A-Z]\w*)(\(\))?\s*$", line))]
    line, base = next(((n, made) for n, made in reversed(attempts) if made in meant), (0, name))
    remedy = f"End it with game = {name}(), with the brackets and not indented."
    if not classes:
        remedy = f"Define class {base}(Game), and end with game = {base}()."
    raise BuildError(Where(str(path), line), "this file makes no game", remedy)
