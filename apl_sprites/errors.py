"""Places in a user's files, and the errors that point at them."""

import difflib
import linecache
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import NamedTuple

PACKAGE = str(Path(__file__).parent) + os.sep


class Where(NamedTuple):
    """A file, a line counted from 1 (0 for the whole file), and the columns to underline."""

    file: str
    line: int = 0
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        path = Path(self.file)
        if path.is_relative_to(Path.cwd()):
            path = path.relative_to(Path.cwd())
        return f"{path}:{self.line}" if self.line else str(path)

    def beside(self, path: str | os.PathLike[str]) -> Path:
        """Paths are relative to the file that names them."""
        return Path(self.file).parent / path

    def excerpt(self) -> list[str]:
        """The source line, and a line that underlines the place."""
        source = linecache.getline(self.file, self.line).rstrip() if self.line else ""
        text = source.lstrip()
        if not text:
            return []
        lines = ["    " + text[:200]]
        indent = len(source) - len(text)
        if indent <= self.start < self.end <= indent + 200:
            lines.append(" " * (4 + self.start - indent) + "^" * (self.end - self.start))
        return lines


def calling_frame() -> FrameType:
    """The innermost frame of the user's own code."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith((PACKAGE, "<string>")):
        frame = frame.f_back
    return frame


def caller() -> Where:
    frame = calling_frame()
    return Where(os.path.abspath(frame.f_code.co_filename), frame.f_lineno)


class GameError(Exception):
    """Something that the user can mend. It prints whole, and needs no traceback."""

    def __init__(self, where: Where | None, cause: str, remedy: str = "") -> None:
        super().__init__(where, cause, remedy)
        self.where, self.cause, self.remedy = where, cause, remedy

    def __str__(self) -> str:
        head = [f"{self.where}: {self.cause}", *self.where.excerpt()] if self.where else [self.cause]
        return "\n".join([*head, self.remedy] if self.remedy else head)


class BuildError(GameError):
    """A game, or one of its files, cannot be built."""


class GameFault(GameError):
    """A running game did what Python would raise on, such as a bad index."""


class GameWarning(UserWarning):
    """A likely mistake in a game that builds all the same. Python's `warnings` shows it, with its file and line."""


def listed(names: Iterable[object], joiner: str = "and", most: int = 12) -> str:
    """Quote names as prose: "a", "b" and "c"."""
    quoted = [f'"{name}"' for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    return f" {joiner} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def did_you_mean(word: object, names: Iterable[object], plural: str = "", cutoff: float = 0.6) -> str:
    """A remedy for a misspelt name. With `plural`, such as "Its clips", it lists the right names too."""
    known = {str(name).lower(): str(name) for name in names}
    close = difflib.get_close_matches(str(word).lower(), known, n=1, cutoff=cutoff)
    sentences = [f'Did you mean "{known[close[0]]}"?'] if close else []
    if plural:
        sentences.append(f"{plural} are {listed(known.values())}." if known else f"{plural} are not declared yet.")
    return " ".join(sentences)
