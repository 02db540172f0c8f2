"""Sets a Text in type. A device has other fonts, so this shows the place and size of text and not its exact shape."""

import itertools
import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageDraw, ImageFont

Font = ImageFont.FreeTypeFont

LINE_HEIGHT = 1.25
_BASELINE = 0.975  # below the top of a line, in font sizes
_WIDENING = 1.3  # Pillow's own font is stretched to the width of the widest that a view host has been seen to use
# Pillow's own font has little beyond ASCII. Pillow looks for these in the system's font folders.
_SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "NotoSansCJK-Regular.ttc",
    "NotoSansSymbols2-Regular.ttf",
    "Arial Unicode.ttf",
    "seguisym.ttf",
    "msgothic.ttc",
)
_SHARE_BEFORE = {"center": 0.5, "right": 1.0, "bottom": 1.0}  # of the room that is left over
_WORD = re.compile(r"[\u3000-\u9fff] *|[^ \u3000-\u9fff]+ *| +")  # Japanese may break after any character


@cache
def _typefaces() -> list[Font]:
    default = ImageFont.load_default(16)
    assert isinstance(default, Font)
    found = [default]
    for name in _SYSTEM_FONTS:
        try:
            found.append(ImageFont.truetype(name, 16))
        except OSError:
            continue
    return found


@cache
def _typeface_for(character: str) -> Font:
    """The first that does not draw it as it draws a character that no font has."""

    def shape(font: Font, text: str) -> bytes:
        return bytes(font.getmask(text))

    if character.isascii():
        return _typefaces()[0]
    return next((font for font in _typefaces() if shape(font, character) != shape(font, "\uffff")), _typefaces()[0])


@lru_cache(64)
def _sized(typeface: Font, size: float) -> Font:
    return typeface.font_variant(size=size)


def _runs(text: str, size: float) -> list[tuple[str, Font, float]]:
    """Each has its font, and how much it is stretched."""
    return [
        ("".join(run), _sized(typeface, size), _WIDENING if typeface is _typefaces()[0] else 1)
        for typeface, run in itertools.groupby(text, _typeface_for)
    ]


def _width(text: str, size: float) -> float:
    return sum(font.getlength(run) * stretch for run, font, stretch in _runs(text, size))


def _wrapped(paragraph: str, size: float, room: int) -> Iterator[str]:
    line = ""
    for word in _WORD.findall(paragraph):
        if line and _width(line + word.rstrip(), size) > room:
            yield line.rstrip()
            line = ""
        line += word
    yield line


@lru_cache(128)
def letter(
    paragraphs: tuple[str, ...],
    area: tuple[int, int],
    size: float,
    color: tuple[int, ...],
    weight: str,
    align: str,
    align_vertical: str,
) -> Image.Image:
    """A picture of the text, with premultiplied alpha. Sizes are in pixels."""
    size = max(size, 1.0)
    masks = {stretch: Image.new("L", (math.ceil(area[0] / stretch), area[1])) for stretch in (1, _WIDENING)}
    stroke = size / 40 if weight in ("bold", "600", "700", "800", "900") else 0
    lines = [line for paragraph in paragraphs for line in _wrapped(paragraph, size, area[0])]
    top = max(area[1] - len(lines) * LINE_HEIGHT * size, 0) * _SHARE_BEFORE.get(align_vertical, 0)
    for row, line in enumerate(lines):
        x = (area[0] - _width(line, size)) * _SHARE_BEFORE.get(align, 0)
        y = top + (row * LINE_HEIGHT + _BASELINE) * size
        for run, font, stretch in _runs(line, size):
            ImageDraw.Draw(masks[stretch]).text((x / stretch, y), run, color[3], font, "ls", stroke_width=stroke)
            x += font.getlength(run) * stretch
    widened = masks[_WIDENING].resize(area, box=(0, 0, area[0] / _WIDENING, area[1]))
    picture = Image.new("RGB", area, color[:3])
    picture.putalpha(ImageChops.lighter(masks[1], widened))
    return picture.convert("RGBa")
