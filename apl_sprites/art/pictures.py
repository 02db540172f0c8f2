"""Decoding a user's picture files."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from apl_sprites.art.files import read_bytes
from apl_sprites.art.limits import MAX_FRAMES, MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS, within
from apl_sprites.errors import BuildError, Where

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
SHRINK = "Scale it down: no Alexa screen is more than 1920 pixels wide."


def read_picture(path: Path, where: Where) -> Image.Image:
    """The picture as RGBA."""
    with _opened(path, where) as file:
        if _frame_count(file) > 1:
            remedy = "Export one frame of it. Only a Sheet can be an animation."
            raise BuildError(where, f'"{path.name}" is an animation, not one picture', remedy)
        return _as_rgba(file)


def read_frames(path: Path, where: Where) -> tuple[list[Image.Image], list[float]]:
    """A picture's one frame or an animation's many, as RGBA, and the seconds for which each shows."""
    with _opened(path, where) as file:
        count, name = _frame_count(file), f'"{path.name}"'
        within(MAX_FRAMES, count, where, name, "frames", "Split it into several sheets.")
        images, seconds, pixels = [], [], 0
        # An animated PNG may start with a still, for viewers that cannot play it.
        for number in range(count > 1 and bool(file.info.get("default_image")), count):
            file.seek(number)
            pixels += file.width * file.height
            within(MAX_PICTURE_PIXELS, pixels, where, name, "pixels or more in its frames", SHRINK)
            images.append(_as_rgba(file))
            milliseconds = file.info.get("duration", 0)
            seconds.append(milliseconds / 1000 if milliseconds > 10 else 0.1)  # As browsers play it.
        return images, seconds


def _frame_count(file: Image.Image) -> int:
    return 1 if file.format == "MPO" else getattr(file, "n_frames", 1)


@contextmanager
def _opened(path: Path, where: Where) -> Iterator[Image.Image]:
    """Its size is checked from its header, before any pixel is decoded."""
    content = read_bytes(path, where, MAX_PICTURE_BYTES)
    name = f'"{path.name}"'
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=FORMATS) as file:
            within(MAX_PICTURE_PIXELS, file.width * file.height, where, name, "pixels", SHRINK)
            yield file
    except BuildError:
        raise
    except Image.DecompressionBombError:
        cause = f"{name} has hundreds of millions of pixels, and the limit is {MAX_PICTURE_PIXELS:,}"
        raise BuildError(where, cause, SHRINK) from None
    except UnidentifiedImageError:
        remedy = "Export it as a PNG."
        raise BuildError(where, f"{name} is not a PNG, JPEG, GIF, BMP or WebP picture", remedy) from None
    except Exception as error:  # Pillow's decoders raise many kinds of error on a damaged file.
        raise BuildError(where, f"{name} is damaged: {error}", "Export it again.") from None


def _as_rgba(picture: Image.Image) -> Image.Image:
    picture = ImageOps.exif_transpose(picture) or picture
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        picture = picture.convert("I").point(lambda grey: grey * (1 / 257)).convert("L")
    return picture.convert("RGBA")


def blank(width: int, height: int) -> Image.Image:
    return Image.new("RGBA", (width, height))
