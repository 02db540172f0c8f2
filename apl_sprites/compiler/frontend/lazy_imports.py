"""Resolve `lazy import`. Python does so when code reads the name, but a game's methods are compiled and never run."""

from collections.abc import Iterable
from types import LazyImportType, ModuleType
from typing import Any, NamedTuple

from apl_sprites.errors import BuildError, Where


class FailedImport(NamedTuple):
    """Takes the place of a lazy import that raised. As in Python, that matters only if something uses the name."""

    error: Exception


def _resolve(namespace: dict[str, Any], name: str) -> bool:
    if not isinstance(found := namespace.get(name), LazyImportType):
        return False
    try:
        namespace[name] = found.resolve()
    except Exception as error:
        namespace[name] = FailedImport(error)
    return True


def resolve_imports(modules: Iterable[ModuleType]) -> int:
    """Replace the modules' lazy imports with what they import, and count them."""
    return sum(_resolve(vars(module), name) for module in modules for name in list(vars(module)))


def finish_import(namespace: dict[str, Any], name: str, where: Where) -> None:
    """Make a global ready for the code at `where` to read, or refuse that code if importing it fails."""
    _resolve(namespace, name)
    if isinstance(failed := namespace.get(name), FailedImport):
        cause = f"the lazy import of {name} fails: {failed.error}"
        raise BuildError(where, cause, "Mend the import. Without the word lazy, the error shows its own line.")
