"""One image that holds the cells that a class can show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from apl_sprites.api.declaration import Pair
from apl_sprites.art.encoding import encode
from apl_sprites.art.limits import MAX_IMAGE_SIDE
from apl_sprites.art.pictures import blank
from apl_sprites.art.scaling import resized, wanted_scale
from apl_sprites.art.sheets import Frames
from apl_sprites.bundle import Asset


@dataclass(frozen=True)
class Atlas:
    """`size` is the whole image's drawn size, and `corners` has each cell's top left, in stage units."""

    asset: Asset
    size: Pair
    corners: dict[int, Pair]


def pack(frames: Frames, cells: Sequence[int], pixels_per_unit: float) -> Atlas:
    """Lay the cells out in the order given, in one row if they fit."""
    cells = list(dict.fromkeys(cells))
    gutter = 1 if len(cells) > 1 else 0
    art = frames.images[0].size
    wanted = wanted_scale(art, frames.size, pixels_per_unit, frames.smooth)
    scale, (width, height) = _fit(art, wanted, len(cells), gutter)
    step_x, step_y = width + 2 * gutter, height + 2 * gutter
    rows = math.ceil(len(cells) / (MAX_IMAGE_SIDE // (step_x * scale)))
    columns = math.ceil(len(cells) / rows)

    unit_x, unit_y = frames.size[0] / width, frames.size[1] / height
    picture, corners = blank(columns * step_x, rows * step_y), {}
    for index, cell in enumerate(cells):
        x, y = index % columns * step_x + gutter, index // columns * step_y + gutter
        _paste_with_gutter(picture, resized(frames.images[cell], (width, height), frames.smooth), x, y, gutter)
        corners[cell] = (x * unit_x, y * unit_y)
    size = (picture.width / width * frames.size[0], picture.height / height * frames.size[1])
    return Atlas(encode(picture, scale, frames.name), size, corners)


def _fit(art: tuple[int, int], wanted: float, count: int, gutter: int) -> tuple[int, tuple[int, int]]:
    """The largest scale up to `wanted` at which the cells fit, as a whole factor and the cell size it applies to."""
    while True:
        scale, shrink = max(1, int(wanted)), min(1, wanted)
        width, height = (max(1, math.ceil(length * shrink)) for length in art)
        across, down = (MAX_IMAGE_SIDE // ((length + 2 * gutter) * scale) for length in (width, height))
        if across * down >= count:
            return scale, (width, height)
        wanted = scale - 1 if scale > 1 else wanted * 0.95


def _paste_with_gutter(picture: Image.Image, cell: Image.Image, x: int, y: int, gutter: int) -> None:
    """The gutter repeats the cell's edge, so that a device's smoothing never reaches a neighbour."""
    shifts = [(-1, -1), (1, -1), (-1, 1), (1, 1), (-1, 0), (1, 0), (0, -1), (0, 1)] if gutter else []
    for dx, dy in [*shifts, (0, 0)]:
        picture.paste(cell, (x + dx, y + dy))
