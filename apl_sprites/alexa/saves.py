"""Where saves are kept. docs/skill.md gives the format."""

import json
import os
import threading
from pathlib import Path
from typing import Protocol

from apl_sprites.alexa.reports import Snapshot
from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.values import whole

FORMAT = 1
MOST_SAVE_BYTES = 50_000
MOST_STAMP = 2**53 - 2**16  # The next launch's must still be exact on a device.

Save = Snapshot


class Store(Protocol):
    """Either method raises if the store is down, or holds something that this version cannot read."""

    def read(self, user: str) -> Save | None: ...

    def write(self, user: str, save: Save) -> None:
        """Unless the stored save is as new, set these fields and keep its others."""


def from_record(record: Json) -> Save:
    if record["format"] != FORMAT:
        raise ValueError(f"the save's format is not {FORMAT}, the only one that this version reads")
    if not 0 <= whole(record["stamp"]) < MOST_STAMP:
        raise ValueError("the save's stamp is out of range")
    return Save(whole(record["stamp"]), whole(record["step"]), dict(record["fields"]))


def _write_into(records: dict[str, Json], user: str, save: Save) -> None:
    old = from_record(records[user]) if user in records else Save(-1, -1, {})
    if (old.stamp, old.step) < (save.stamp, save.step):
        records[user] = {"format": FORMAT, "stamp": save.stamp, "step": save.step, "fields": old.fields | save.fields}


class MemoryStore:
    def __init__(self) -> None:
        self._records: dict[str, Json] = {}

    def read(self, user: str) -> Save | None:
        return from_record(self._records[user]) if user in self._records else None

    def write(self, user: str, save: Save) -> None:
        _write_into(self._records, user, save)


class FileStore:
    """One JSON file, by user. It is replaced whole, so it is never half written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def read(self, user: str) -> Save | None:
        records = self._records()
        return from_record(records[user]) if user in records else None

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
