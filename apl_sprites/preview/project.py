"""A game's files, built again whenever one is saved."""

import asyncio
import linecache
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from apl_sprites.preview.builder import Build, BuildResult, build
from apl_sprites.preview.watcher import Watcher
from apl_sprites.preview.worker import Worker, WorkerDied

PATIENCE_SECONDS = 10
"""After this long the page says that a build may be stuck, and a save abandons it."""


class Project:
    """`build` is the last good one, and `error` says why there is no newer one. Listeners hear of each change."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.build: Build | None = None
        self.error: str | None = None
        self.warnings: tuple[str, ...] = ()
        self.times_forgotten = 0
        """How often the saves have been deleted. A game that began before the last time must not save."""
        self.listeners: set[Callable[[], None]] = set()
        self._good_sources = frozenset([self.path])
        self._watcher = Watcher(self._good_sources)

    def forget_saves(self) -> None:
        """Have every page start afresh, without saving what it shows."""
        self.times_forgotten += 1
        self._notify()

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()

    async def follow(self) -> None:
        """Build, and go on building until cancelled."""
        with closing(Worker()) as worker:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    self._watcher.mark()
                    building = tasks.create_task(self._rebuild(worker))
                    await asyncio.wait([building], timeout=PATIENCE_SECONDS)
                    if not building.done():
                        cause = f"{self.path.name}: the build is still running after {PATIENCE_SECONDS} seconds"
                        self._publish(
                            self._failure(f"{cause}\nIf it never ends, look for an endless loop outside the classes.")
                        )
                    await self._watcher.changed()
                    building.cancel()
                    await asyncio.wait([building])

    async def _rebuild(self, worker: Worker) -> None:
        try:
            self._publish(await worker.call(build, self.path))
        except WorkerDied:
            self._publish(self._failure(f"{self.path.name}: Python stopped while it ran this file, or server.py."))

    def _failure(self, error: str) -> BuildResult:
        """Of a build that did not end, and so could not tell what it read."""
        return BuildResult(error=error, sources=frozenset(self.path.parent.glob("*.py")))

    def _publish(self, outcome: BuildResult) -> None:
        linecache.clearcache()  # A fault quotes the line as it is now.
        before = self._summary
        self.error, self.warnings = outcome.error, outcome.warnings
        if outcome.build:
            self.build, self._good_sources = outcome.build, outcome.sources
        self._watcher.watch(self._good_sources | outcome.sources)
        if self._summary != before:
            self._notify()

    @property
    def _summary(self) -> object:
        return self.build and (self.build.bundle, self.build.digest), self.error, self.warnings
