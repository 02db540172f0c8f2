"""Small art files, and ways to look at what is made from them."""

import base64
import io
import json
import struct
import zlib
from contextlib import contextmanager

import pytest
from PIL import Image

from apl_sprites.errors import BuildError

TILE = 4


@contextmanager
def refused(*words):
    """Expect a BuildError that has a place, a remedy and all these words."""
    with pytest.raises(BuildError) as caught:
        yield
    assert caught.value.where and caught.value.remedy
    for word in words:
        assert word in str(caught.value)


def art(width, height, shade=0):
    """A picture in which no two pixels nearby are the same, so that any flip or shift shows."""
    picture = Image.new("RGBA", (width, height))
    picture.putdata([(x * 7 % 256, y * 11 % 256, shade, 255) for y in range(height) for x in range(width)])
    return picture


def cell(number):
    return art(TILE, TILE, shade=number * 20)


def strip(count):
    picture = Image.new("RGBA", (count * TILE, TILE))
    for number in range(count):
        picture.paste(cell(number), (number * TILE, 0))
    return picture


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    if isinstance(content, Image.Image):
        content.save(path)
    elif isinstance(content, bytes):
        path.write_bytes(content)
    else:
        path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=1)).encode())
    return path


def decoded(asset):
    return Image.open(io.BytesIO(asset.content)).convert("RGBA")


def same(first, second):
    return first.size == second.size and first.tobytes() == second.tobytes()


def drawn(layers):
    """The layers, one over another, at a pixel a unit."""
    picture = Image.new("RGBA", tuple(map(round, layers[0].size)))
    for piece in (piece for layer in layers for piece in layer.pieces):
        part = decoded(piece.asset).resize((round(piece.width), round(piece.height)), Image.Resampling.NEAREST)
        picture.alpha_composite(part, (round(piece.x), round(piece.y)))
    return picture


def place(picture, column, row):
    return picture.crop((column * TILE, row * TILE, (column + 1) * TILE, (row + 1) * TILE))


def meanings(level):
    """The grid as text: "#" solid, "-" one-way, else the kind's first letter, else "."."""
    marks = ["#" if kind.solid else "-" if kind.one_way else kind.kind[:1] or "." for kind in level.kinds]
    return ["".join(marks[index] for index in row) for row in level.grid]


def export(count=4, tags=(), **meta):
    """An Aseprite export of `strip(count)`, in array form."""
    box = {"y": 0, "w": TILE, "h": TILE}
    frames = [{"frame": {"x": n * TILE} | box, "duration": 100 + 10 * n} for n in range(count)]
    return {"frames": frames, "meta": {"image": "tiles.png", "frameTags": list(tags)} | meta}


def packed(numbers, compress=zlib.compress):
    return base64.b64encode(compress(struct.pack(f"<{len(numbers)}I", *numbers))).decode()


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    entries = (
        f'<property name="{name}" type="{kinds[type(value)]}" value="{str(value).lower()}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(entries)}</properties>"


def layer(data, attributes="", inside="", form='encoding="csv"'):
    return f'<layer name="ground" width="3" height="2" {attributes}>{inside}<data {form}>{data}</data></layer>'


def tileset(inside="", attributes='firstgid="1"'):
    return (
        f'<tileset {attributes} name="tiles" tilewidth="4" tileheight="4" tilecount="8" columns="8">'
        f'<image source="tiles.png" width="32" height="4"/>{inside}</tileset>'
    )


def tmx(body, tiles=None, attributes='orientation="orthogonal"'):
    """A map of 3 by 2. Its body starts on line 3."""
    return f'<map {attributes} width="3" height="2" tilewidth="4" tileheight="4">\n{tiles or tileset()}\n{body}\n</map>'


def tmj(*layers):
    tiles = {"firstgid": 1, "name": "tiles", "image": "tiles.png", "tilewidth": 4, "tileheight": 4}
    size = {"width": 3, "height": 2, "tilewidth": 4, "tileheight": 4}
    return {"orientation": "orthogonal", "tilesets": [tiles], "layers": list(layers)} | size
