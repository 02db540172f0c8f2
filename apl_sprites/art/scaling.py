"""How large art should be on a device, which only ever draws images with smoothing."""

import math

from PIL import Image

from apl_sprites.api.declaration import Pair

MAX_SCALE = 64
"""Edges are already sharp at this factor, however large an art pixel is drawn."""


def wanted_scale(pixels: tuple[int, int], drawn: Pair, pixels_per_unit: float, smooth: bool) -> float:
    """Pixel art grows by a whole factor, to at least the size shown. Smooth art only shrinks, to the size shown."""
    shown = min(MAX_SCALE, pixels_per_unit * max(drawn[0] / pixels[0], drawn[1] / pixels[1]))
    return min(1, shown) if smooth else max(1, math.ceil(round(shown, 6)))


def resized(picture: Image.Image, size: tuple[int, int], smooth: bool) -> Image.Image:
    """Pixel art keeps its colours, and so its palette."""
    if picture.size == size:
        return picture
    return picture.resize(size, Image.Resampling.LANCZOS if smooth else Image.Resampling.NEAREST)
