"""Notices changes to files and folders.

It polls their paths. A subscription to a folder would end when the folder is replaced, and cannot be made to one that
is yet to be created.
"""

import asyncio
import time
from collections.abc import Iterable
from pathlib import Path

POLL_SECONDS = 0.08

type Stamp = tuple[int, ...] | None


class Watcher:
    """Tells when any of its paths differs from how it was at the last `mark`."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._marked_at = 0
        self._stamps: dict[Path, Stamp] = dict.fromkeys(paths)

    def mark(self) -> None:
        self._marked_at = time.time_ns()
        self._stamps = self._current()

    def watch(self, paths: Iterable[Path]) -> None:
        """Replace the paths. A new one counts as changed if it has been touched since the mark."""

        def at_mark(path: Path) -> Stamp:
            stamp = _stamp(path)
            return self._stamps.get(path, None if stamp and stamp[0] >= self._marked_at else stamp)

        self._stamps = {path: at_mark(path) for path in paths}

    async def changed(self) -> None:
        """Wait for a change, and then until the files are still, since an editor saves in several steps."""
        before = None
        while (now := self._current()) == self._stamps or now != before:
            before = now
            await asyncio.sleep(POLL_SECONDS)

    def _current(self) -> dict[Path, Stamp]:
        return {path: _stamp(path) for path in self._stamps}


def _stamp(path: Path) -> Stamp:
    """A folder's changes when a name in it comes or goes."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
