"""`store`: tables of numbers that all players share, and the ways to keep them in memory or in a file."""

import heapq
import json
import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Protocol

MAX_NAME_BYTES = 1024
"""Of a table's name or a key. It is DynamoDB's limit for a sort key."""
MAX_NUMBER = 10**15
DECIMAL_PLACES = 6
MAX_TOP = 100

type Row = tuple[str, float]


class Tables(Protocol):
    """Where the numbers are kept. Each method is atomic, and is given checked arguments."""

    def add(self, table: str, key: str, amount: float) -> float: ...

    def set(self, table: str, key: str, value: float, only_higher: bool) -> float: ...

    def get(self, table: str, key: str) -> float | None: ...

    def top(self, table: str, count: int) -> list[Row]: ...


serving: ContextVar[Tables] = ContextVar("tables")
"""Those of the skill that is answering a request."""


class SharedStore:
    """Numbers by table and key. With no `tables` of its own, it uses those of the skill that is answering."""

    def __init__(self, tables: Tables | None = None) -> None:
        self._tables = tables

    @property
    def tables(self) -> Tables:
        if tables := self._tables or serving.get(None):
            return tables
        raise RuntimeError("store works only while the skill answers a request: use it inside a function")

    def add(self, table: str, key: str, amount: float = 1) -> float:
        """Add to a number, which starts at 0, and return the sum. No other player's addition is lost."""
        return _plain(self.tables.add(_name(table), _name(key), _number(amount)))

    def set(self, table: str, key: str, value: float, *, only_higher: bool = False) -> float:
        """Replace a number, and return what is now stored. With `only_higher`, a higher one stays."""
        return _plain(self.tables.set(_name(table), _name(key), _number(value), only_higher))

    def get[T = float](self, table: str, key: str, default: T | int = 0) -> float | T:
        found = self.tables.get(_name(table), _name(key))
        return default if found is None else _plain(found)

    def top(self, table: str, count: int = 10) -> list[Row]:
        """The keys with the highest numbers, as pairs, highest first."""
        if type(count) is not int or not 0 <= count <= MAX_TOP:
            raise ValueError(f"store.top gives from 0 to {MAX_TOP} rows, not {count!r:.40}")
        rows = self.tables.top(_name(table), count) if count else []
        return sorted(((key, _plain(value)) for key, value in rows), key=_rank)


store = SharedStore()


def _rank(row: Row) -> tuple[float, str]:
    return -row[1], row[0]


def _name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a table or a key of the store is text, not {type(name).__name__}")
    if not 0 < len(name.encode()) <= MAX_NAME_BYTES:
        raise ValueError(f"a table or a key of the store has from 1 to {MAX_NAME_BYTES} bytes of text")
    return name


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"the store holds numbers, not {type(value).__name__}")
    if not abs(value) <= MAX_NUMBER:
        raise ValueError(f"the store holds numbers up to {MAX_NUMBER:,}")
    return _plain(value)


def _plain(value: float) -> float:
    """Rounded, so that sums are as DynamoDB's decimal ones, and an int if it is whole."""
    value = round(value, DECIMAL_PLACES)
    return int(value) if value % 1 == 0 else value


class MemoryTables:
    def __init__(self) -> None:
        self._tables: dict[str, dict[str, float]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def _open(self, table: str) -> Iterator[dict[str, float]]:
        with self._lock:
            yield self._tables.setdefault(table, {})

    def add(self, table: str, key: str, amount: float) -> float:
        with self._open(table) as rows:
            rows[key] = _plain(rows.get(key, 0) + amount)
            return rows[key]

    def set(self, table: str, key: str, value: float, only_higher: bool) -> float:
        with self._open(table) as rows:
            rows[key] = max(value, rows.get(key, -math.inf)) if only_higher else value
            return rows[key]

    def get(self, table: str, key: str) -> float | None:
        with self._open(table) as rows:
            return rows.get(key)

    def top(self, table: str, count: int) -> list[Row]:
        with self._open(table) as rows:
            return heapq.nsmallest(count, rows.items(), key=_rank)


class FileTables(MemoryTables):
    """One JSON file, by table and key. It is read at each use, so it can be edited, and is replaced whole."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    @contextmanager
    def _open(self, table: str) -> Iterator[dict[str, float]]:
        with self._lock:
            tables = self._read()
            rows = dict(tables.get(table, {}))
            yield rows
            if rows != tables.get(table, {}):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                draft = self.path.with_name(f"{self.path.name}.{os.getpid()}")
                draft.write_text(json.dumps(tables | {table: rows}, indent=2, ensure_ascii=False) + "\n", "utf-8")
                draft.replace(self.path)

    def _read(self) -> dict[str, dict[str, float]]:
        try:
            tables = json.loads(self.path.read_bytes())
            return {table: {key: _number(value) for key, value in rows.items()} for table, rows in tables.items()}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"{self.path} holds no tables ({error}). Mend it, or delete it to start afresh") from None
