"""A game's files, built again whenever one is saved."""

import asyncio
import linecache
import traceback
from collections.abc import Callable
from pathlib import Path

from watchfiles import awatch

from apl_sprites import compiler
from apl_sprites.bundle import Bundle
from apl_sprites.deploy.server_code import ServerCode
from apl_sprites.errors import GameError

QUIET_MS = 40
"""An editor saves in several steps. A build waits until the files have been still for this long."""


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, GameError) else "".join(traceback.format_exception(error))


class Project:
    """`bundle` is the last good build, and `error` says why there is no newer one. Listeners hear of each change."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.saves = self.path.parent / ".apl-sprites" / f"{self.path.stem}-saves.json"
        self.bundle: Bundle | None = None
        self.error: str | None = None
        self.listeners: set[Callable[[], None]] = set()
        self._server_code = b""
        self._sources = {self.path}
        self._watched: set[Path] = set()
        self._stale = asyncio.Event()
        self._stopping = asyncio.Event()

    async def follow(self) -> None:
        """Build, and go on building until `stop`."""
        async with asyncio.TaskGroup() as watchers:
            self._stale.set()
            while await self._stale.wait() and not self._stopping.is_set():
                self._stale.clear()
                self._watch_more(watchers)
                await self._rebuild()
                self._watch_more(watchers)

    def stop(self) -> None:
        self._stopping.set()
        self._stale.set()

    async def _rebuild(self) -> None:
        before = self.bundle, self._server_code, self.error
        self.bundle, self._server_code, self.error = await asyncio.to_thread(self._build)
        if (self.bundle, self._server_code, self.error) != before:
            for listener in self.listeners:
                listener()

    def _build(self) -> tuple[Bundle | None, bytes, str | None]:
        linecache.clearcache()  # Messages quote the line as it is now.
        try:
            bundle = compiler.build(self.path)
            server_files = ServerCode(bundle).files
            self._sources = {self.path, *map(Path, bundle.sources), *server_files}
            return bundle, b"".join(map(Path.read_bytes, server_files)), None
        except BaseException as error:  # A game's module may do anything, even exit.
            if isinstance(error, GameError) and error.where:
                self._sources = self._sources | {Path(error.where.file)}
            return self.bundle, self._server_code, describe(error)

    def _watch_more(self, watchers: asyncio.TaskGroup) -> None:
        """Folders are watched one by one, since a game may lie at the top of a huge tree."""
        folders = {source if source.is_dir() else source.parent for source in self._sources}
        if self.error:
            folders.update(self.path.parent.glob("[!._]*/"))  # The remedy may be a file that no build has read yet.
        if new := {folder for folder in folders - self._watched if folder.is_dir()}:
            self._watched |= new
            watchers.create_task(self._watch(new))

    async def _watch(self, folders: set[Path]) -> None:
        async for changes in awatch(
            *folders, recursive=False, step=QUIET_MS, stop_event=self._stopping, ignore_permission_denied=True
        ):
            kinds = {source.suffix for source in self._sources}
            if self.error or any(Path(path).suffix in kinds for _, path in changes):
                self._stale.set()
