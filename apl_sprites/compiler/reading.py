"""Finds the data files that a user's module reads as it is imported, through an audit hook."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from apl_sprites.errors import PACKAGE

_READS = ("open", "os.listdir", "os.scandir", "sqlite3.connect")
_IMPORTERS = ("importlib._bootstrap", "_frozen_importlib", "zipimport", "runpy", "pkgutil")
_only_read: ContextVar[dict[str, bool] | None] = ContextVar("only_read", default=None)


@contextmanager
def noting_reads(files: list[Path]) -> Iterator[None]:
    """Adds to `files` each path that the block reads, lists or fails to open, but none that it also writes."""
    _install_hook()
    seen: dict[str, bool] = {}
    token = _only_read.set(seen)
    try:
        yield
    finally:
        _only_read.reset(token)
        if (outer := _only_read.get()) is not None:
            outer |= seen
        paths = (Path(os.path.realpath(name)) for name, only_read in seen.items() if only_read)
        files += [path for path in paths if not any(map(path.is_relative_to, _system_folders()))]


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)  # Python has no way to remove one.


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _READS and (seen := _only_read.get()) is not None:
        target = "." if arguments[0] is None else arguments[0]
        is_importing = str(sys._getframe(1).f_globals.get("__name__")).startswith(_IMPORTERS)
        if isinstance(target, str | bytes | os.PathLike) and not is_importing:
            name = os.path.abspath(os.fsdecode(target))
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            seen[name] = seen.get(name, True) and not writes


@cache
def _system_folders() -> list[Path]:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), PACKAGE]
    return [Path(folder).resolve() for folder in [*libraries, "/dev", "/proc", "/sys"]]
