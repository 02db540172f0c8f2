"""Paints a list from `draw` with Pillow, as a view host would."""

import io
import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from PIL import Image, ImageChops, ImageDraw

from .geometry import Matrix, apply, bounding_box, intersect, invert, multiply, translation
from .lettering import letter
from .screens import DEFAULT_SCREEN, Screen
from .values import Json

Box = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

CACHED_PICTURES = 256
_SUPERSAMPLING = 3  # for edges that are not upright
_HAIR = 0.01  # of a pixel: an edge this near to the grid is on it


class Rasterizer:
    """Keep one for many frames: it caches the pictures that `fetch` gives it for each URL."""

    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._fetch = fetch
        self._picture = lru_cache(CACHED_PICTURES)(self._decode)

    def render(
        self, items: Sequence[Json], screen: Screen = DEFAULT_SCREEN, scale: float = 1.0, background: str = "black"
    ) -> Image.Image:
        """An RGB image with `scale` times the screen's pixels each way."""
        size = max(round(screen.width * scale), 1), max(round(screen.height * scale), 1)
        canvas = Image.new("RGB", size, background)
        zoom = screen.pixels_per_dp * scale
        for item in items:
            self._paint(canvas, item, (zoom, 0.0, 0.0, zoom, 0.0, 0.0))
        if screen.shape == "round":
            canvas = Image.composite(canvas, Image.new("RGB", size), _rounded(*size, max(size)))
        return canvas

    def _decode(self, url: str) -> Image.Image:
        # With alpha premultiplied, the color of a transparent pixel cannot bleed into its neighbours.
        return Image.open(io.BytesIO(self._fetch(url))).convert("RGBA").convert("RGBa")

    def _paint(self, canvas: Image.Image, item: Json, to_pixels: Matrix) -> None:
        if not (item.get("source") or item.get("text") or item.get("backgroundColor", [0])[-1]):
            return
        matrix = multiply(to_pixels, item["matrix"])
        x, y, width, height = intersect([edge * to_pixels[0] for edge in item["clip"]], (0, 0, *canvas.size))
        # As in a browser, an upright edge goes to the nearest pixel.
        left, top, right, bottom = (math.floor(edge + 0.5 + _HAIR) for edge in (x, y, x + width, y + height))
        if left >= right or top >= bottom or not invert(matrix) or not all(item["size"]):
            return
        box = left, top, right, bottom
        layer = _sample(self._content(item, matrix), matrix, item["size"], box).convert("RGBA")

        alpha = layer.getchannel("A")
        for outline, *size in (*item["clips"], (item["matrix"], *item["size"])):
            if not _is_upright(outline):
                alpha = ImageChops.multiply(alpha, _coverage(multiply(to_pixels, outline), size, box))
        if item["opacity"] < 1:
            alpha = alpha.point([round(level * item["opacity"]) for level in range(256)])
        canvas.paste(layer, (left, top), alpha)

    def _content(self, item: Json, matrix: Matrix) -> Image.Image:
        """What fills the item's rectangle. Shapes and text are made at the size at which they show."""
        if item["type"] == "Image":
            return self._picture(item["source"])
        zoom = max(math.hypot(*matrix[:2]), math.hypot(*matrix[2:4]))
        width, height = (max(round(extent * zoom), 1) for extent in item["size"])
        if item["type"] == "Text":
            style = tuple(item["color"]), item["fontWeight"], item["textAlign"], item["textAlignVertical"]
            return letter(tuple(item["lines"]), (width, height), item["fontSize"] * zoom, *style)
        return _panel(width, height, item["borderRadius"] * zoom, tuple(item["backgroundColor"]))


def _is_upright(matrix: Sequence[float]) -> bool:
    a, b, c, d = (abs(number) < 1e-9 for number in matrix[:4])
    return (b and c) or (a and d)


def _sample(picture: Image.Image, matrix: Matrix, size: Sequence[float], box: Box) -> Image.Image:
    """The pixels in `box` of a picture that is stretched to `size` and then placed by `matrix`."""
    left, top, right, bottom = box
    area = right - left, bottom - top
    if picture.size == (1, 1):
        return picture.resize(area, Image.Resampling.NEAREST)
    from_pixels = invert(multiply(matrix, (size[0] / picture.width, 0, 0, size[1] / picture.height, 0, 0)))
    assert from_pixels
    a, b, c, d, x, y = mapping = multiply(from_pixels, translation(left, top))
    u, v, width, height = bounding_box(mapping, *area)
    is_inside = u >= 0 and v >= 0 and u + width <= picture.width and v + height <= picture.height
    if b == c == 0 and is_inside:  # resizing is several times as fast as a general transform
        # To shrink, Pillow widens its bilinear filter, which would blur edges that a view host keeps sharp.
        method = Image.Resampling.BOX if min(abs(a), abs(d)) > 1 + _HAIR else Image.Resampling.BILINEAR
        part = picture.resize(area, method, (u, v, u + width, v + height))
        part = part.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if a < 0 else part
        return part.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if d < 0 else part
    return picture.transform(area, Image.Transform.AFFINE, (a, c, x, b, d, y), Image.Resampling.BILINEAR)


def _coverage(matrix: Matrix, size: Sequence[float], box: Box) -> Image.Image:
    """How much of each pixel in `box` lies inside a turned rectangle."""
    left, top, right, bottom = box
    width, height = size
    corners = [apply(matrix, *corner) for corner in ((0, 0), (width, 0), (width, height), (0, height))]
    mask = Image.new("L", ((right - left) * _SUPERSAMPLING, (bottom - top) * _SUPERSAMPLING))
    ImageDraw.Draw(mask).polygon([((x - left) * _SUPERSAMPLING, (y - top) * _SUPERSAMPLING) for x, y in corners], 255)
    return mask.reduce(_SUPERSAMPLING)


@lru_cache(32)
def _rounded(width: int, height: int, radius: float) -> Image.Image:
    mask = Image.new("L", (width * _SUPERSAMPLING, height * _SUPERSAMPLING))
    radius = min(radius, width / 2, height / 2) * _SUPERSAMPLING
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius, 255)
    return mask.reduce(_SUPERSAMPLING)


def _panel(width: int, height: int, radius: float, color: tuple[int, ...]) -> Image.Image:
    if radius <= 0:
        return Image.new("RGBA", (1, 1), color)
    panel = Image.new("RGBA", (width, height), color)
    panel.putalpha(ImageChops.multiply(panel.getchannel("A"), _rounded(width, height, radius)))
    return panel.convert("RGBa")
