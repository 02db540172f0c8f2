"""Large pictures, cut into images that a device can hold and that show no seams."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from apl_sprites.api.declaration import Pair
from apl_sprites.art.encoding import encode
from apl_sprites.art.limits import DECODED_PIXEL_BUDGET, MAX_IMAGE_SIDE, MAX_PIECES
from apl_sprites.art.scaling import resized
from apl_sprites.bundle import Asset

Box = tuple[int, int, int, int]
OPAQUE_ONLY = [0] * 255 + [255]


@dataclass(frozen=True)
class Piece:
    asset: Asset
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Layer:
    """Pieces, drawn in order, that scroll together. `front` puts them over the sprites."""

    pieces: list[Piece]
    parallax: Pair
    size: Pair
    front: bool
    files: list[Path]


class Canvas(NamedTuple):
    """A picture, where its top left is drawn and the size of one of its pixels, both in stage units.

    One that `repeats` is followed on its right by a copy of itself.
    """

    picture: Image.Image
    corner: Pair
    pixel: Pair
    smooth: bool
    repeats: bool = False


def cut(
    canvases: Sequence[Canvas], wanted: float, source: str, period: tuple[int, int] = (1, 1), lossy: bool = False
) -> list[list[Piece]]:
    """Each canvas's pieces, at the largest scale up to `wanted` that keeps them all within the budget.

    Cuts fall on multiples of `period` pixels, so that stretches of a map that look the same share an asset.
    """
    scale, shrink = _affordable(canvases, wanted, period)
    assets: dict[tuple[int, bytes], Asset] = {}

    def piece(canvas: Canvas, box: Box) -> Piece:
        picture = _with_overlap(canvas, box)
        key = (picture.width, hashlib.sha256(picture.tobytes()).digest())
        if key not in assets:
            assets[key] = encode(picture, scale, source, lossy)
        (x, y), (unit_x, unit_y) = canvas.corner, canvas.pixel
        size = (picture.width * unit_x, picture.height * unit_y)
        return Piece(assets[key], x + box[0] * unit_x, y + box[1] * unit_y, *size)

    shrunk = (_shrunk(canvas, shrink) for canvas in canvases)
    return [[piece(canvas, box) for box in _boxes(canvas.picture, scale, period)] for canvas in shrunk]


def _shrunk(canvas: Canvas, factor: float) -> Canvas:
    old = canvas.picture
    new = resized(old, (max(1, round(old.width * factor)), max(1, round(old.height * factor))), canvas.smooth)
    pixel = (canvas.pixel[0] * old.width / new.width, canvas.pixel[1] * old.height / new.height)
    return canvas._replace(picture=new, pixel=pixel)


def _affordable(canvases: Sequence[Canvas], wanted: float, period: tuple[int, int]) -> tuple[int, float]:
    """A whole factor to grow by, and a fraction to shrink to. At least one of them is 1."""
    scale = max(1, int(wanted))
    while True:
        boxes = [box for canvas in canvases for box in _boxes(canvas.picture, scale, period)]
        pixels = sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in boxes) * scale**2
        room = math.sqrt(DECODED_PIXEL_BUDGET / max(1, pixels))
        if scale == 1:
            return 1, min(1, wanted, 1 if room >= 1 else room * 0.98)  # The rest is for rounding.
        if room >= 1 and len(boxes) <= MAX_PIECES:
            return scale, 1
        scale = min(scale - 1, math.ceil(scale * room))


def _boxes(picture: Image.Image, scale: int, period: tuple[int, int]) -> Iterator[Box]:
    """The parts that are not clear, row by row, each small enough to take its overlap."""
    side = MAX_IMAGE_SIDE // scale - 1
    width, height = (
        length if length <= side else side // step * step or side
        for length, step in zip(picture.size, period, strict=True)
    )
    for top in range(0, picture.height, height):
        for left in range(0, picture.width, width):
            part = picture.crop((left, top, min(left + width, picture.width), min(top + height, picture.height)))
            if used := part.getbbox():
                yield left + used[0], top + used[1], left + used[2], top + used[3]


def _with_overlap(canvas: Canvas, box: Box) -> Image.Image:
    """The box, and one more column and row that the next pieces cover, so that no gap can open between them.

    Only opaque pixels are repeated there: others would show darker for being drawn twice.
    """
    left, top, right, bottom = box
    picture, width, height = canvas.picture, right - left, bottom - top
    part = picture.crop((left, top, right + 1, bottom + 1))
    if canvas.repeats and right == picture.width:
        part.paste(picture.crop((0, top, 1, bottom + 1)), (width, 0))
    for edge in ((width, 0, width + 1, height + 1), (0, height, width + 1, height + 1)):
        strip = part.crop(edge)
        strip.putalpha(strip.getchannel("A").point(OPAQUE_ONLY))
        part.paste(strip, edge)
    return part.crop(part.getbbox())
