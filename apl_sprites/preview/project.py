"""A game's files, built again whenever one is saved."""

import asyncio
import linecache
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from watchfiles import Change, awatch

from apl_sprites.bundle import Bundle
from apl_sprites.preview.builder import Builder, Outcome

QUIET_MS = 40
"""An editor saves in several steps. A build waits until the files have been still for this long."""
PATIENCE_SECONDS = 10
"""After this long the page says that a build may be stuck, and a save abandons it."""


class Project:
    """`bundle` is the last good build, and `error` says why there is no newer one. Listeners hear of each change."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.saves = self.path.parent / ".apl-sprites" / f"{self.path.stem}-saves.json"
        self.bundle: Bundle | None = None
        self.error: str | None = None
        self.times_forgotten = 0
        self.listeners: set[Callable[[], None]] = set()
        self._fingerprint: object = None
        self._sources = {self.path}
        self._watched: set[Path] = set()
        self._stale = asyncio.Event()

    def forget_saves(self) -> None:
        """Each session then starts afresh, without saving what it shows."""
        self.saves.unlink(missing_ok=True)
        self.times_forgotten += 1
        for listener in self.listeners:
            listener()

    async def follow(self) -> None:
        """Build, and go on building until cancelled."""
        with closing(Builder(self.path)) as builder:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    self._stale.clear()
                    self._watch_more(tasks)
                    build = tasks.create_task(self._rebuild(builder, tasks))
                    await asyncio.wait([build], timeout=PATIENCE_SECONDS)
                    if not build.done():
                        cause = f"{self.path.name}: the build has taken more than {PATIENCE_SECONDS} seconds"
                        self._publish(Outcome(error=f"{cause}\nLook for an endless loop outside the classes."))
                    await self._stale.wait()
                    build.cancel()
                    await asyncio.wait([build])

    async def _rebuild(self, builder: Builder, tasks: asyncio.TaskGroup) -> None:
        self._publish(await builder.build())
        self._watch_more(tasks)

    def _publish(self, outcome: Outcome) -> None:
        linecache.clearcache()  # A fault quotes the line as it is now.
        before = self.bundle, self._fingerprint, self.error
        self.error = outcome.error
        if outcome.bundle:
            self.bundle, self._fingerprint, self._sources = outcome.bundle, outcome.fingerprint, {self.path}
        for source in outcome.sources:  # A link and its target may each change.
            self._sources |= {source.resolve(), source.parent.resolve() / source.name}
        if (self.bundle, self._fingerprint, self.error) != before:
            for listener in self.listeners:
                listener()

    def _watch_more(self, watchers: asyncio.TaskGroup) -> None:
        """Folders are watched one by one, since a game may lie at the top of a huge tree."""
        folders = {source if source.is_dir() else source.parent for source in self._sources}
        if self.error:
            folders.update(self.path.parent.glob("[!._]*/"))  # The remedy may be a file that no build has read yet.
        if new := {folder for folder in folders - self._watched if folder.is_dir()}:
            self._watched |= new
            watchers.create_task(self._watch(new))

    async def _watch(self, folders: set[Path]) -> None:
        async for changes in awatch(*folders, recursive=False, step=QUIET_MS, ignore_permission_denied=True):
            if self.error or any(self._matters(change, Path(path)) for change, path in changes):
                self._stale.set()

    def _matters(self, change: Change, path: Path) -> bool:
        """Any module does, since a new server.py is no source yet. A log that the build itself writes does not."""
        is_listed = change is not Change.modified and path.parent in self._sources
        return path.suffix == ".py" or is_listed or path in self._sources
