"""Pictures behind the stage."""

import os

from PIL import ImageFilter
from PIL.Image import Image, Resampling

from apl_sprites.api.declaration import Pair
from apl_sprites.api.pictures import Backdrop
from apl_sprites.art.encoding import encode
from apl_sprites.art.files import locate
from apl_sprites.art.pictures import read_picture
from apl_sprites.art.pieces import Canvas, Layer, cut
from apl_sprites.art.scaling import wanted_scale
from apl_sprites.bundle import Asset
from apl_sprites.errors import Where

BLURRED_SIZE = (32, 32)


def read_backdrop(backdrop: Backdrop, pixels_per_unit: float, cover: Pair | None = None) -> Layer:
    """With `cover`, the picture is scaled and cropped to fill that size. Otherwise it is made to repeat sideways."""
    path = locate(backdrop.path, backdrop.where)
    picture = read_picture(path, backdrop.where)
    if cover:
        picture = _cropped_to_shape(picture, cover)
    width, height = cover or backdrop.size or picture.size
    photo = path.suffix.lower() in (".jpg", ".jpeg")
    smooth = backdrop.smooth or photo
    wanted = wanted_scale(picture.size, (width, height), pixels_per_unit, smooth)
    pixel = (width / picture.width, height / picture.height)
    canvas = Canvas(picture, (0, 0 if cover else backdrop.y), pixel, smooth, repeats=not cover)
    [pieces] = cut([canvas], wanted, path.name, lossy=photo)
    return Layer(pieces, (backdrop.parallax, backdrop.parallax), (width, height), False, [path])


def read_blurred(file: str | os.PathLike[str], where: Where) -> Asset:
    """A tiny, soft copy of a picture, to be stretched over a screen's margins."""
    path = locate(file, where)
    small = read_picture(path, where).resize(BLURRED_SIZE, Resampling.BOX)
    return encode(small.filter(ImageFilter.GaussianBlur(2)), 1, path.name)


def _cropped_to_shape(picture: Image, shape: Pair) -> Image:
    fit = min(picture.width / shape[0], picture.height / shape[1])
    width, height = (max(1, round(length * fit)) for length in shape)
    left, top = (picture.width - width) // 2, (picture.height - height) // 2
    return picture.crop((left, top, left + width, top + height))
