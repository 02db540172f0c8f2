"""Tiled keeps a tile's flips in the top bits of its number, in its own files and in the CSV that it exports."""

from PIL import Image

NUMBER_BITS = 0x0FFF_FFFF
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 0x8000_0000, 0x4000_0000, 0x2000_0000
FLIPS = (
    (FLIP_DIAGONAL, Image.Transpose.TRANSPOSE),
    (FLIP_X, Image.Transpose.FLIP_LEFT_RIGHT),
    (FLIP_Y, Image.Transpose.FLIP_TOP_BOTTOM),
)


def flipped(picture: Image.Image, number: int) -> Image.Image:
    for bit, flip in FLIPS:
        if number & bit:
            picture = picture.transpose(flip)
    return picture
