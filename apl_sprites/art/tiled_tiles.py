"""The tiles of a Tiled map: their pictures as Tiled draws them, and their properties."""

import bisect
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageChops, ImageOps
from pytiled_parser import Color

from apl_sprites.art.files import locate
from apl_sprites.art.flips import NUMBER_BITS, flipped
from apl_sprites.art.limits import MAX_MAP_PIXELS, within
from apl_sprites.art.pictures import read_picture
from apl_sprites.art.tiled_files import TiledFiles, TilesetFile, blaming
from apl_sprites.art.tiled_styles import UNTINTED, Tint, number
from apl_sprites.errors import BuildError, Where


class Look(NamedTuple):
    """How a picture is changed for one use. No `size` leaves it at its own."""

    tint: Tint = UNTINTED
    size: tuple[int, int] | None = None
    angle: float = 0


class Tilesets:
    """Tiles by `gid`: the number that the map gives a tile, with its flips."""

    def __init__(self, tiled: TiledFiles) -> None:
        self._tiled = tiled
        self._firsts = sorted(tiled.tilesets)
        self._files: dict[tuple[Path, Color | None], Image.Image] = {}
        self._pictures: dict[tuple[int, Look], Image.Image] = {}
        self._held = 0

    def find(self, gid: int) -> tuple[TilesetFile, int]:
        """The tile's tileset, and its id there."""
        index = bisect.bisect_right(self._firsts, gid & NUMBER_BITS) - 1
        if index < 0 or not 0 <= gid < 2**32:
            raise BuildError(self._tiled.where, f"This map uses tile {gid}, which no tileset has", "Erase it in Tiled.")
        return self._tiled.tilesets[self._firsts[index]], (gid & NUMBER_BITS) - self._firsts[index]

    def described(self) -> Iterator[int]:
        """The tiles that a tileset says something about."""
        for first in self._firsts:
            yield from (first + int(index) for index in self._tiled.tilesets[first].tileset.tiles or {})

    def class_and_properties(self, gid: int) -> tuple[str, dict[str, Any]]:
        source, index = self.find(gid)
        tile = (source.tileset.tiles or {}).get(index)
        return (str(tile.class_ or ""), tile.properties or {}) if tile else ("", {})

    def offset(self, gid: int) -> tuple[int, int]:
        x, y = self.find(gid)[0].tileset.tile_offset or (0, 0)
        return round(number(x)), round(number(y))

    def on_grid(self, gid: int, tint: Tint, grid: tuple[int, int]) -> Image.Image:
        """The picture as a tile layer shows it: at its own size, unless its tileset asks for the grid's."""
        picture, tileset = self.picture(gid, Look(tint)), self.find(gid)[0].tileset
        if tileset.tile_render_size != "grid":
            return picture
        if tileset.fill_mode != "preserve-aspect-fit":
            return self.picture(gid, Look(tint, grid))
        self._hold(grid[0] * grid[1])
        return ImageOps.pad(picture, grid, Image.Resampling.NEAREST)

    def picture(self, gid: int, look: Look) -> Image.Image:
        if (gid, look) not in self._pictures:
            source, index = self.find(gid)
            with blaming(source.where):
                self._pictures[gid, look] = self.styled(flipped(self._cut(source, index), gid), look)
        return self._pictures[gid, look]

    def file(self, name: Path, clear: Color | None, where: Where) -> Image.Image:
        """A picture file, in which the colour `clear` is transparent."""
        path = locate(name, where)
        if (path, clear) not in self._files:
            picture = read_picture(path, where)
            self._hold(picture.width * picture.height)
            if clear:
                bands = ImageChops.difference(picture, Image.new("RGBA", picture.size, (*clear[:3], 0))).split()
                differs = ImageChops.lighter(ImageChops.lighter(bands[0], bands[1]), bands[2]).point([0] + [255] * 255)
                picture.putalpha(ImageChops.darker(bands[3], differs))
            self._files[path, clear] = picture
            self._tiled.files.append(path)
        return self._files[path, clear]

    def styled(self, picture: Image.Image, look: Look) -> Image.Image:
        width, height = look.size or picture.size
        self._hold(math.ceil(width**2 + height**2) if look.angle else width * height)
        picture = picture.resize((width, height), Image.Resampling.NEAREST)
        if look.tint != UNTINTED:
            picture = picture.point([round(level * factor) for factor in look.tint for level in range(256)])
        return picture.rotate(-look.angle, expand=True) if look.angle else picture

    def _hold(self, pixels: int) -> None:
        self._held += pixels
        remedy = "Use fewer or smaller pictures."
        within(MAX_MAP_PIXELS, self._held, self._tiled.where, "This map", "pixels or more in its pictures", remedy)

    def _cut(self, source: TilesetFile, index: int) -> Image.Image:
        tileset, tiles = source.tileset, source.tileset.tiles or {}
        if index in tiles and (animation := tiles[index].animation):
            index = animation[0].tile_id
        if tileset.image:
            sheet = self.file(tileset.image, tileset.transparent_color, source.where)
            width, height, margin, spacing = tileset.tile_width, tileset.tile_height, tileset.margin, tileset.spacing
            columns = (sheet.width - margin + spacing) // (width + spacing)
            row, column = divmod(index, max(1, columns))
            left, top = margin + column * (width + spacing), margin + row * (height + spacing)
        elif (tile := tiles.get(index)) and tile.image:
            sheet = self.file(tile.image, None, source.where)
            left, top, width, height = tile.x, tile.y, tile.width, tile.height
            if not (left or top) and (width, height) == (tile.image_width or 0, tile.image_height or 0):
                return sheet  # The whole file, whatever size it had when the tileset was saved.
        else:
            raise self._absent(source, index)
        left, top, width, height = map(round, (left, top, width, height))
        if not (0 <= left < left + width <= sheet.width and 0 <= top < top + height <= sheet.height):
            raise self._absent(source, index)
        return sheet.crop((left, top, left + width, top + height))

    def _absent(self, source: TilesetFile, index: int) -> BuildError:
        cause = f'The map uses tile {index} of the tileset "{source.tileset.name}", which has no picture for it'
        return BuildError(source.where, cause, "Check that the tileset's picture is the right one, or erase the tile.")
