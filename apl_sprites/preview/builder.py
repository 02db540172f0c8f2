"""Builds games in a process of its own, since a game's module may do anything: loop for ever, or crash Python."""

import asyncio
import linecache
import multiprocessing
import signal
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from apl_sprites.bundle import Bundle
from apl_sprites.bundle.sources import fingerprint
from apl_sprites.errors import GameError
lazy from apl_sprites import compiler
lazy from apl_sprites.deploy.server_code import ServerCode


class Outcome(NamedTuple):
    """A bundle or an error, and the files that are known to bear on it."""

    bundle: Bundle | None = None
    error: str | None = None
    sources: frozenset[Path] = frozenset()
    fingerprint: object = None


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, GameError) else "".join(traceback.format_exception(error))


class Builder:
    """The process stays, with its caches warm, until a build is abandoned or it is closed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._process: multiprocessing.process.BaseProcess | None = None

    async def build(self) -> Outcome:
        if not self._process:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=[self._path, far_end], daemon=True)
            with far_end:
                self._process.start()
        try:
            self._pipe.send(None)
            outcome: Outcome = await asyncio.to_thread(self._pipe.recv)
        except EOFError, OSError:
            self.close()
            return Outcome(error=f"{self._path.name}: Python stopped while it ran this file.")
        except asyncio.CancelledError:
            self.close()
            raise
        return outcome

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None


def _serve(path: Path, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the server too, which ends this process.
    with suppress(EOFError, OSError):
        while True:
            pipe.recv()
            pipe.send(_build(path))


def _build(path: Path) -> Outcome:
    linecache.clearcache()  # Messages quote the line as it is now.
    try:
        bundle = compiler.build(path)
        server_files = ServerCode(bundle).files
        sources = frozenset([*map(Path, bundle.sources), *server_files])
        return Outcome(bundle, None, sources, fingerprint(sources))
    except BaseException as error:
        where = error.where if isinstance(error, GameError) else None
        return Outcome(None, describe(error), frozenset([Path(where.file)] if where else []))
