"""Damaged files give a result or a BuildError, and nothing else."""

import json
import random

import pytest

from apl_sprites import Events, Sheet, Tile, TileMap
from apl_sprites.art.atlas import pack
from apl_sprites.art.events import read_events
from apl_sprites.art.maps import bake, read_map
from apl_sprites.art.sheets import read_sheet
from apl_sprites.errors import BuildError
from tests.art.helpers import export, layer, packed, properties, save, tileset, tmj, tmx
from tests.fuzz.damage import ROUNDS, damaged

FIELDS = [{"name": "speed", "type": "float", "value": 1.5}, {"name": "tint", "type": "color", "value": "#ff102030"}]
FILES = {
    "map.tmx": tmx(
        '<group offsetx="1" opacity="0.5" tintcolor="#ff0000" parallaxx="0.5">'
        + layer(packed([1, 2, 3, 0, 0, 4]), form='encoding="base64" compression="zlib"')
        + '<imagelayer repeatx="1"><image source="tiles.png" trans="000000"/></imagelayer></group>'
        + layer("1,2,3,0,0,2147483652", inside=properties(solid=True))
        + f'<objectgroup><object id="1" type="Coin" x="1" y="2">{properties(a=1)}</object><object template="a.tx"/>'
        + '<object gid="2" x="4" y="4" width="4" height="4" rotation="30"/></objectgroup>',
        tileset(f'<tileoffset x="1" y="1"/><tile id="1" type="ice">{properties(changeable=True)}</tile>'),
    ),
    "map.tmj": json.dumps(
        tmj(
            {"type": "tilelayer", "chunks": [{"x": -2, "y": 0, "width": 2, "height": 1, "data": [1, 2]}], "opacity": 1},
            {"type": "imagelayer", "image": "tiles.png", "offsetx": 2, "repeaty": True, "parallaxy": 2},
            {"type": "objectgroup", "objects": [{"id": 1, "type": "Coin", "gid": 1, "x": 1, "properties": FIELDS}]},
        )
        | {"infinite": True, "backgroundcolor": "#102030", "parallaxoriginx": 3}
    ),
    "map.csv": "Title\n0,1,2,\n-1,3,c,\n",
    "map.txt": " c.\n###\n",
    "sheet.json": json.dumps(export(2, [{"name": "a", "from": 0, "to": 1, "direction": "pingpong", "repeat": "2"}])),
    "sheet.png": None,
    "events.csv": 'Data,sec,event,id,durationTime,comment\nrun,0.15,se,step,0,"a, b"\nrun,0,hit,blade,0.2,\n',
}


def read(path, tiles):
    if path.stem == "events":
        return read_events(Events(path))
    if path.stem == "sheet":
        return pack(read_sheet(Sheet(path)), [0], 2)
    options = {"tiles": tiles, "legend": {"c": "Coin", "#": Tile(1)}} if path.suffix in (".csv", ".txt") else {}
    return bake(read_map(TileMap(path, **options), ["Coin"]), 2, (8, 8))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.filterwarnings("ignore::apl_sprites.errors.GameWarning")
def test_only_a_build_error_comes_out(folder, tiles, name):
    save(folder / "a.tx", '<template><object name="Coin" width="2" height="2"/></template>')
    content = FILES[name].encode() if FILES[name] else (folder / "tiles.png").read_bytes()
    assert read(save(folder / name, content), tiles)
    chance, refusals = random.Random(name), 0
    for _ in range(ROUNDS):
        try:
            read(save(folder / name, damaged(content, chance)), tiles)
        except BuildError as error:
            assert error.where and error.remedy and error.cause in str(error)
            refusals += 1
    assert refusals
