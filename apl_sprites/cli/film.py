"""Play a script, and turn what the screen shows into a GIF or a PNG."""

import io
import math
import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image
from rich.progress import Progress

from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.speech import ms_a_character
from apl_sprites.cli.script import KEYED, TimedInput
from apl_sprites.errors import GameError, did_you_mean
from apl_sprites.testing.player import SELECT, Play, code_and_key

MAX_GIF_PIXELS = 1_000_000_000
"""Pillow holds every frame of a GIF, at a byte a pixel, until it writes them."""
PALETTE_SAMPLES = 16
CAPTION_SECONDS = 1.2
PLAYER_COLOR, ALEXA_COLOR = (20, 26, 44, 255), (0, 94, 140, 255)


@dataclass
class Film:
    playing: Play
    cues: list[TimedInput]
    seconds: float
    scale: float
    captions: bool
    progress: Progress

    def __post_init__(self) -> None:
        self.fps = self.playing.bundle.fps
        self.last_tick = round(self.seconds * self.fps)
        self._codes = {code_and_key(key)[0] for key in [*self.playing.keys, SELECT, "MediaPlayPause"]}
        self._said: TimedInput | None = None
        self._line = -1, 0
        """Which of Alexa's lines was last seen, and in which tick it began."""

    def png(self) -> bytes:
        deque(self._ticks(), maxlen=0)
        self._render(self._draw()).save(content := io.BytesIO(), "PNG")
        return content.getvalue()

    def gif(self, most_fps: float) -> bytes:
        stride = math.ceil(self.fps / most_fps)
        screen = self.playing.screen
        pixels = round((self.last_tick // stride + 1) * screen.width * screen.height * self.scale**2)
        if pixels > MAX_GIF_PIXELS:
            cause = f"This GIF would have {pixels:,} pixels; the limit is {MAX_GIF_PIXELS:,}."
            raise GameError(None, cause, "Lower --seconds, --fps or --scale.")
        frames = [self._draw() for tick in self._ticks() if tick % stride == 0]
        palette = self._palette(frames[:: math.ceil(len(frames) / PALETTE_SAMPLES)] + frames[-1:])
        pictures = (
            self._render(frame).quantize(palette=palette, dither=Image.Dither.NONE)
            for frame in self.progress.track(frames, description="Drawing")
        )
        # A GIF counts in hundredths of a second. Rounding the times, and not the gaps, keeps the speed right.
        times = [round(frame * stride * 100 / self.fps) * 10 for frame in range(len(frames) + 1)]
        durations = [end - start for start, end in pairwise(times)]
        content = io.BytesIO()
        next(pictures).save(content, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0)
        return content.getvalue()

    def _ticks(self) -> Iterator[int]:
        waiting = deque(sorted(self.cues, key=lambda cue: cue.seconds))
        self._note_line()
        yield 0
        for tick in self.progress.track(range(self.last_tick), description="Playing"):
            while waiting and waiting[0].seconds * self.fps < tick + 0.5:
                self._perform(waiting.popleft())
            self.playing.step()
            self._note_line()
            yield tick + 1

    def _note_line(self) -> None:
        if self._line[0] != len(self.playing.speech):
            self._line = len(self.playing.speech), self.playing.ticks

    def _perform(self, cue: TimedInput) -> None:
        if cue.action in KEYED and code_and_key(key := str(cue.arguments[0]))[0] not in self._codes:
            remedy = did_you_mean(key, self.playing.keys, "The game's keys")
            raise GameError(cue.where, f'no command has the key "{key:.80}"', remedy)
        try:
            getattr(self.playing, cue.action)(*cue.arguments)
        except GameError as error:
            error.where = error.where or cue.where
            raise
        if cue.action == "say" and self.captions:
            self._said = cue

    def _draw(self) -> list[Json]:
        drawn, (width, height) = self.playing.engine.draw(), self.playing.screen.dp
        items = [item for item in drawn if item["type"] in ("Image", "Text", "Frame")]
        floor = min((item["box"][1] for item in drawn if re.fullmatch(r"choice\d", item["id"])), default=height)
        if self._said and self.playing.ticks / self.fps < self._said.seconds + CAPTION_SECONDS:
            items += _caption(f"“{self._said.arguments[0]}”", PLAYER_COLOR, width, height, floor)
        elif self.captions and self.playing.speaking and self.playing.speech:
            items += _caption(self._alexas_words(), ALEXA_COLOR, width, height, floor)
        return items

    def _alexas_words(self) -> str:
        """The part of her line that she has reached."""
        width, height = self.playing.screen.dp
        reached = (self.playing.ticks - self._line[1]) / self.fps * 1000 / ms_a_character(self.playing.locale)
        *parts, last = _subtitles(self.playing.speech[-1], width / _font_size(width, height) - 4) or [""]
        for part in parts:
            if (reached := reached - len(part)) < 0:
                return part.strip()
        return last.strip()

    def _render(self, items: list[Json]) -> Image.Image:
        return self.playing.rasterizer.render(items, self.playing.screen, self.scale)

    def _palette(self, samples: list[list[Json]]) -> Image.Image:
        """One palette for all frames: nothing flickers, and what stands still costs nothing."""
        pictures = [self._render(sample) for sample in samples]
        width, height = pictures[0].size
        strip = Image.new("RGB", (width, height * len(pictures)))
        for row, picture in enumerate(pictures):
            strip.paste(picture, (0, row * height))
        return strip.quantize(255)  # The last entry is left for "unchanged".


def _ems(text: str) -> float:
    return sum(1 if unicodedata.east_asian_width(character) in ("W", "F") else 0.6 for character in text)


def _font_size(screen_width: float, screen_height: float) -> float:
    return min(screen_width, screen_height) / 16


def _subtitles(text: str, most_ems: float) -> list[str]:
    """The text in parts that each fit on a line. A part ends with its sentence."""
    parts: list[str] = []
    for word in re.findall(r"[!-\u024f]{1,24}\s*|\S[、。！？]*\s*", text):
        if parts and _ems(parts[-1] + word) <= most_ems and parts[-1].rstrip()[-1] not in ".!?。！？":
            parts[-1] += word
        else:
            parts.append(word)
    return parts


def _caption(text: str, color: tuple[int, ...], screen_width: float, screen_height: float, floor: float) -> list[Json]:
    """Draw-list items for a line of text on a pill, which stands above `floor`."""
    size = _font_size(screen_width, screen_height)
    width, height = min((_ems(text) + 1.5) * size, screen_width), size * 1.8
    box = [(screen_width - width) / 2, floor - height * 1.35, width, height]
    place = {"id": "", "matrix": [1, 0, 0, 1, *box[:2]], "box": box, "clip": box, "size": box[2:], "clips": ()}
    words = {"text": text, "lines": [text], "color": (255, 255, 255, 255), "fontSize": size, "fontWeight": 700}
    return [
        place | {"type": "Frame", "opacity": 1, "backgroundColor": color, "borderRadius": height / 2},
        place | {"type": "Text", "opacity": 1, "textAlign": "center", "textAlignVertical": "center"} | words,
    ]
