"""Sheets of cells, clips that play them, and pictures behind the stage."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from apl_sprites.api.declaration import Declaration, Pair, is_number


@dataclass(eq=False)
class Sheet(Declaration):
    """A picture cut into cells, a folder of frames, or an Aseprite or TexturePacker export.

    `margin` and `spacing` are pixels in the file. `size` is the size drawn, in stage units: by default, a cell's
    pixels. `smooth` is for art that is not pixel art.
    """

    path: str | os.PathLike[str]
    columns: int = 1
    rows: int = 1
    _: KW_ONLY
    margin: int = 0
    spacing: int = 0
    size: Pair | None = None
    smooth: bool = False

    def __post_init__(self) -> None:
        self._require("path", isinstance(self.path, str | os.PathLike), 'a file name, such as "hero.png"')
        self._whole(1, "columns", "rows")
        self._whole(0, "margin", "spacing")
        self._pair("size", positive=True)


@dataclass(eq=False)
class Clip(Declaration):
    """Cells shown in turn, at `fps`, or for `durations` seconds each. `repeat` stops it after so many passes."""

    frames: Sequence[int]
    fps: float = 10
    _: KW_ONLY
    durations: Sequence[float] | None = None
    mode: Literal["loop", "once", "pingpong"] = "loop"
    repeat: int = 0

    def __post_init__(self) -> None:
        frames = list(self.frames) if isinstance(self.frames, Iterable) else []
        numbered = frames and all(isinstance(frame, int) and frame >= 0 for frame in frames)
        self._require("frames", numbered, "a list of cell numbers, such as [0, 1, 2]")
        self.frames = frames
        self._require("fps", is_number(self.fps) and self.fps > 0, "a number above 0")
        self._one_of("mode", ("loop", "once", "pingpong"))
        self._whole(0, "repeat")
        if self.durations is not None:
            timed = isinstance(self.durations, Sequence) and all(is_number(t) and t > 0 for t in self.durations)
            self._require("durations", timed and len(self.durations) == len(frames), "a time above 0 for each frame")


@dataclass(eq=False)
class Backdrop(Declaration):
    """A picture behind the map that repeats sideways and scrolls at `parallax` times the camera's speed."""

    path: str | os.PathLike[str]
    _: KW_ONLY
    parallax: float = 0
    y: float = 0
    size: Pair | None = None
    smooth: bool = False

    def __post_init__(self) -> None:
        self._require("path", isinstance(self.path, str | os.PathLike), 'a file name, such as "hills.png"')
        self._not_negative("parallax")
        self._numbers("y")
        self._pair("size", positive=True)
