"""Small image files, since they may be embedded in a document."""

import io
import struct
import sys
import zlib

from PIL import Image

from apl_sprites.art.files import make_asset
from apl_sprites.art.pictures import blank
from apl_sprites.bundle import Asset

JPEG_QUALITY = 88
EMBEDDABLE_PIXELS = 1_000_000
"""Images larger than this are usually hosted, where the last few bytes are not worth seconds of each build."""
UNFILTERED, SAME_AS_ABOVE = b"\0", b"\2"


def encode(picture: Image.Image, scale: int, source: str, lossy: bool = False) -> Asset:
    """An image file in which each pixel of `picture` is a square of `scale` pixels a side."""
    # Colours hidden in clear pixels would only use up the palette.
    picture = Image.alpha_composite(blank(*picture.size), picture)
    if not lossy and (colours := picture.getcolors(256)):
        palette = sorted((bytes(colour) for _, colour in colours), key=lambda rgba: (rgba[3], rgba))  # type: ignore[arg-type]
        return make_asset(source, ".png", _palette_png(picture, palette, scale))
    opaque = picture.getchannel("A").getextrema()[0] == 255
    picture = picture.convert("RGB") if opaque else picture
    picture = picture.resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)
    file = io.BytesIO()
    if lossy and opaque:
        picture.save(file, "JPEG", quality=JPEG_QUALITY)
        return make_asset(source, ".jpg", file.getvalue())
    picture.save(file, "PNG", compress_level=6 if picture.width * picture.height <= EMBEDDABLE_PIXELS else 3)
    return make_asset(source, ".png", file.getvalue())


def _palette_png(picture: Image.Image, palette: list[bytes], scale: int) -> bytes:
    """Pillow never filters a palette image's rows. In scaled art most repeat the one above, and filter to zeros."""
    indexes = {int.from_bytes(colour, sys.byteorder): index for index, colour in enumerate(palette)}
    pixels = bytes(map(indexes.__getitem__, memoryview(picture.tobytes()).cast("I")))
    width, height = picture.width * scale, picture.height
    wide = Image.frombytes("P", picture.size, pixels).resize((width, height), Image.Resampling.NEAREST)
    bits = next(bits for bits in (1, 2, 4, 8) if len(palette) <= 1 << bits)
    packed = wide.tobytes("raw", "P" if bits == 8 else f"P;{bits}")
    stride = len(packed) // height
    repeat = SAME_AS_ABOVE + bytes(stride)
    lines, above = [], b""
    for start in range(0, len(packed), stride):
        row = packed[start : start + stride]
        lines += [repeat if row == above else UNFILTERED + row, repeat * (scale - 1)]
        above = row
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height * scale, bits, 3, 0, 0, 0),
        b"PLTE": b"".join(colour[:3] for colour in palette),
        b"tRNS": bytes(colour[3] for colour in palette if colour[3] < 255),
        b"IDAT": zlib.compress(b"".join(lines), 7),
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*item) for item in chunks.items() if item[1]) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
