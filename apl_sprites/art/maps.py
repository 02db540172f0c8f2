"""A `TileMap` as a `Level`, whichever kind of source it has."""

import os
from collections.abc import Collection

from apl_sprites.api.maps import TileMap
from apl_sprites.art.baking import bake
from apl_sprites.art.files import locate
from apl_sprites.art.grids import read_csv_map, read_text_rows, read_written_rows
from apl_sprites.art.level import Level, Placement, TileKind
from apl_sprites.art.pieces import Layer, Piece
from apl_sprites.errors import BuildError
lazy from apl_sprites.art.tiled_maps import read_tiled

__all__ = ["Layer", "Level", "Piece", "Placement", "TileKind", "bake", "read_map"]


def read_map(tilemap: TileMap, sprites: Collection[str] | None = None) -> Level:
    """`sprites` names the game's sprite classes. With it, a Tiled tile object that is none of them is scenery."""
    source = tilemap.source
    if not isinstance(source, os.PathLike) and (not isinstance(source, str) or "\n" in source):
        return read_written_rows(tilemap, source)
    path = locate(source, tilemap.where)
    match path.suffix.lower():
        case ".tmx" | ".tmj" | ".json" | ".xml":
            return read_tiled(tilemap, path, sprites)
        case ".csv" | ".tsv":
            return read_csv_map(tilemap, path)
        case ".ldtk" | ".ldtkl":
            remedy = "In LDtk's project settings, turn on the export of Tiled TMX files, and name a level's .tmx file."
            raise BuildError(tilemap.where, f'"{path.name}" is in LDtk\'s own format, which is not read', remedy)
        case ".tsx" | ".tsj" | ".world" | ".xlsx" | ".xls" | ".ods" | ".png":
            remedy = "Name a Tiled map (.tmx, .tmj or .json), a CSV file, or a text file of rows."
            raise BuildError(tilemap.where, f'"{path.name}" is not a kind of map that can be read', remedy)
    return read_text_rows(tilemap, path)
