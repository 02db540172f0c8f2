"""Loads and checks the server.py beside a game, on the developer's machine."""

import ast
import inspect
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from modulefinder import ModuleFinder
from pathlib import Path
from types import ModuleType
from typing import cast

from apl_sprites.alexa.server import ADD_HANDLERS, WrongResult, wants_player
from apl_sprites.bundle import Bundle
from apl_sprites.bundle.shapes import TooLong
from apl_sprites.compiler.reading import noting_reads
from apl_sprites.deploy.data_files import named_files
from apl_sprites.errors import BuildError, GameError, Where, did_you_mean

RUNTIME_PACKAGES = ("apl_sprites.alexa", "apl_sprites.bundle")
"""The parts of this package that a Lambda has."""


def server_file(bundle: Bundle) -> Path:
    return Path(bundle.file).with_name("server.py")


class ServerCode:
    """A game's server.py, imported and checked against the game's calls. `module` is None if there is none."""

    def __init__(self, bundle: Bundle, own_handlers: bool = True) -> None:
        self.path = server_file(bundle)
        self.module: ModuleType | None = None
        self._sources: list[Path] = []
        self._reads: list[Path] = []
        self._modules: dict[str, ModuleType] = {}
        if self.path.exists():
            self.module = self._load(Path(bundle.file))
        for call in bundle.skill["calls"]:
            self._check(
                call["function"], len(call["arguments"]), Where(call["file"], call["line"]), call.get("keywords", [])
            )
        if hasattr(self.module, ADD_HANDLERS):
            self._check(ADD_HANDLERS, 1, Where(str(self.path)))
            if not own_handlers:
                delattr(self.module, ADD_HANDLERS)

    @cached_property
    def data_files(self) -> list[Path]:
        """The files in the game's folder that it read as it was imported, or that its source names."""
        root = self.path.parent
        real = root.resolve()
        read = [path.relative_to(real) for path in self._reads if path.is_relative_to(real) and path.is_file()]
        # A library may read a hidden file of secrets, such as .aws/credentials.
        found = {root / path for path in read if not any(part.startswith(".") for part in path.parts)}
        return sorted(found.union(*(named_files(source, root) for source in self._sources)) - {*self._sources})

    @property
    def uses_store(self) -> bool:
        """Whether it, or a module beside it, may reach `apl_sprites.alexa.store`."""
        for source in self._sources:
            tree = ast.parse(source.read_bytes())
            names = {getattr(node, key, None) for node in ast.walk(tree) for key in ("name", "attr", "module")}
            if names & {"store", "*"} and any(str(name).startswith("apl_sprites") for name in names):
                return True
        return False

    @property
    def files(self) -> list[Path]:
        """All that is packaged: server.py, the modules beside it that it imports, and its data files."""
        return [*self._sources, *self.data_files]

    @contextmanager
    def running(self, kind: type[GameError]) -> Iterator[None]:
        """A context to run it in: it can import the modules beside it, and what it raises becomes a `kind` with a line.

        Those modules are in `sys.modules` only meanwhile, since another game in this process may use the same names.
        """
        folder = str(self.path.parent)
        names = {".".join(file.relative_to(folder).with_suffix("").parts) for file in self._sources}
        names = {name.removesuffix(".__init__") for name in names}
        others = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.modules.update(self._modules)
        sys.path.insert(0, folder)
        try:
            yield
        except WrongResult as error:
            remedy = 'The result must have the type of default=, such as default=0, or default=[""] for a list of text.'
            if isinstance(error.misfit, TooLong):
                remedy = "That is all that an answer can hold. Return less, and fetch the rest with further calls."
            raise kind(Where(error.call["file"], error.call["line"]), str(error), remedy) from None
        except (Exception, SystemExit) as error:
            places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
            places += [(error.filename or str(self.path), error.lineno)] if isinstance(error, SyntaxError) else []
            own = [Where(file, line or 0) for file, line in places if Path(file) in {self.path, *self._sources}]
            if not own:
                raise
            raise kind(own[-1], f"{type(error).__name__}: {error}") from error
        finally:
            sys.path.remove(folder)
            self._modules = {name: sys.modules.pop(name) for name in names if name in sys.modules}
            sys.modules.update(others)

    def intents(self, locale: str) -> dict[str, list[str]]:
        """`INTENTS` gives the phrases of each intent that its handlers answer, as `@command` takes them."""
        declared = getattr(self.module, "INTENTS", {})
        remedy = 'Write INTENTS = {"HintIntent": ["give me a hint"]}. A dict by locale may stand for a phrase.'

        def phrases(given: object) -> list[str]:
            if isinstance(given, Mapping) and locale in given:
                return phrases(given[locale])
            if isinstance(given, list | tuple):
                return [phrase for item in given for phrase in phrases(item)]
            if isinstance(given, str):
                return [given]
            raise BuildError(Where(str(self.path)), f"INTENTS has {given!r:.60}, which is no {locale} phrase", remedy)

        if not isinstance(declared, Mapping):
            raise BuildError(Where(str(self.path)), "INTENTS is not a dict", remedy)
        return {str(name): phrases(given) for name, given in declared.items()}

    def _load(self, game: Path) -> ModuleType:
        finder = ModuleFinder([str(self.path.parent)], excludes=["apl_sprites"])
        with self.running(BuildError):
            code = compile(self.path.read_bytes(), self.path, "exec", dont_inherit=True)
            finder.run_script(str(self.path))
        self._sources = sorted(Path(file) for found in finder.modules.values() if (file := vars(found)["__file__"]))
        tooling = [
            name
            for name in finder.badmodules
            if name.partition(".")[0] == "apl_sprites" and not name.startswith(RUNTIME_PACKAGES)
        ]
        if game in self._sources or tooling:
            cause = f"server.py imports {game.name if game in self._sources else tooling[0]}, which the Lambda lacks"
            remedy = "Pass values with ask_server, or move what both need to a module that imports neither."
            raise BuildError(Where(str(self.path)), cause, remedy)
        module = self._modules["server"] = module_from_spec(
            cast(ModuleSpec, spec_from_file_location("server", self.path))
        )
        with self.running(BuildError), noting_reads(self._reads):
            exec(code, vars(module))
        return module

    def _check(self, name: str, count: int, where: Where, keywords: Sequence[str] = ()) -> None:
        if self.module is None:
            raise BuildError(where, "there is no server.py beside the game", f"Make one that defines {name}.")
        function = getattr(self.module, name, None)
        if not callable(function):
            functions = [key for key, value in vars(self.module).items() if inspect.isfunction(value)]
            raise BuildError(
                where, f'server.py has no function "{name}"', did_you_mean(name, functions, "Its functions")
            )
        if inspect.iscoroutinefunction(function):
            raise BuildError(where, f"{name} in server.py is async", "Make it a plain def.")
        try:
            given = range(count - len(keywords))
            inspect.signature(function).bind(
                *given, **dict.fromkeys(keywords), **({"player": None} if wants_player(function) else {})
            )
        except TypeError as error:
            cause = f"{name}{inspect.signature(function)} in server.py cannot take this call: {error}"
            remedy = f"It is called with {count} value{'s' * (count != 1)}. Give it a parameter for each."
            raise BuildError(where, cause, remedy) from None
