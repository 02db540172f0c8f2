"""A player's save, and the stores that keep it in memory or in a file. docs/skill.md gives the format."""

import json
import os
import threading
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypedDict

from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.values import whole

FORMAT = 2


class WritingLaunch(TypedDict):
    """What a save remembers of a launch that has written to it."""

    version: int
    """Of its last snapshot."""
    revision: int
    """The save's, after that."""
    digests: dict[str, str]
    """Of each field's value in that snapshot."""
    unseen: dict[str, int]
    """The `Trend` of each field that other launches have changed without its knowing."""
    overruled: bool
    """Another launch's save has since replaced its own."""


class History(TypedDict):
    """`raised` and `lowered` give the revision at which each field last moved that way."""

    raised: dict[str, int]
    lowered: dict[str, int]
    writers: dict[str, WritingLaunch]


class Save(NamedTuple):
    """`revision` counts the writes. `backup` has the fields as they were before one launch last overruled another."""

    fields: dict[str, Any]
    revision: int = 0
    history: History = History(raised={}, lowered={}, writers={})
    backup: dict[str, Any] | None = None


class Outdated(OSError):
    """The save has changed since it was read, so the write was refused."""


class Store(Protocol):
    """Both methods raise OSError for a failure that may pass, and anything else for one that will not."""

    def read(self, user: str) -> Save | None: ...

    def write(self, user: str, save: Save) -> None:
        """Raises Outdated unless the stored revision is the one before this. No save at all is revision 0."""


def from_record(record: Json) -> Save:
    if record["format"] == 1:
        return Save(dict(record["fields"]))
    if record["format"] != FORMAT:
        raise ValueError(f"the save's format is not one that this version reads, 1 to {FORMAT}")
    return Save(dict(record["fields"]), whole(record["revision"]), record["history"], record["backup"])


def to_record(save: Save) -> Json:
    return {"format": FORMAT, **save._asdict()}


def _read_from(records: dict[str, Json], user: str) -> Save | None:
    return from_record(records[user]) if user in records else None


def _write_into(records: dict[str, Json], user: str, save: Save) -> None:
    if (_read_from(records, user) or Save({})).revision != save.revision - 1:
        raise Outdated
    records[user] = json.loads(json.dumps(to_record(save)))


class MemoryStore:
    def __init__(self) -> None:
        self._records: dict[str, Json] = {}

    def read(self, user: str) -> Save | None:
        return _read_from(self._records, user)

    def write(self, user: str, save: Save) -> None:
        _write_into(self._records, user, save)


class FileStore:
    """One JSON file, by user. It is replaced whole, so it is never half written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def read(self, user: str) -> Save | None:
        return _read_from(self._records(), user)

    def write(self, user: str, save: Save) -> None:
        with self._lock:
            records = self._records()
            _write_into(records, user, save)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.path.with_name(f"{self.path.name}.{os.getpid()}")
            draft.write_text(json.dumps(records, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
            draft.replace(self.path)

    def _records(self) -> dict[str, Json]:
        try:
            return {**json.loads(self.path.read_bytes())}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError) as error:
            raise ValueError(f"{self.path} holds no saves ({error}). Mend it, or delete it to start afresh") from None
