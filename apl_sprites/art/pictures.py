"""Decoding a user's picture files."""

import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from apl_sprites.art.files import read_bytes
from apl_sprites.art.limits import MOST_PICTURE_BYTES, MOST_PICTURE_PIXELS, within
from apl_sprites.errors import BuildError, Where

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
SHRINK = "Scale it down: no Alexa screen is more than 1920 pixels wide."


def read_picture(path: Path, where: Where) -> Image.Image:
    """The picture as RGBA. Its size is checked from its header, before any pixel is decoded."""
    content = read_bytes(path, where, MOST_PICTURE_BYTES)
    name = f'"{path.name}"'
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=FORMATS) as file:
            within(MOST_PICTURE_PIXELS, file.width * file.height, where, name, "pixels", SHRINK)
            if file.format != "MPO" and getattr(file, "is_animated", False):
                remedy = "Export its frames as a sheet, or as a folder of pictures."
                raise BuildError(where, f"{name} is an animation, not one picture", remedy)
            return _as_rgba(ImageOps.exif_transpose(file) or file)
    except BuildError:
        raise
    except Image.DecompressionBombError:
        cause = f"{name} has hundreds of millions of pixels, and the limit is {MOST_PICTURE_PIXELS:,}"
        raise BuildError(where, cause, SHRINK) from None
    except UnidentifiedImageError:
        remedy = "Export it as a PNG. From Aseprite, use File > Export Sprite Sheet, with JSON data."
        raise BuildError(where, f"{name} is not a PNG, JPEG, GIF, BMP or WebP picture", remedy) from None
    except Exception as error:  # Pillow's decoders raise many kinds of error on a damaged file.
        raise BuildError(where, f"{name} is damaged: {error}", "Export it again.") from None


def _as_rgba(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        picture = picture.convert("I").point(lambda grey: grey * (1 / 257)).convert("L")
    return picture.convert("RGBA")


def blank(width: int, height: int) -> Image.Image:
    return Image.new("RGBA", (width, height))
