import base64
import gzip
import tracemalloc
import zlib
from compression import zstd

import pytest
from PIL import Image

from apl_sprites import Tile, TileMap
from apl_sprites.art.maps import bake, read_map
from tests.art.helpers import (
    art,
    cell,
    drawn,
    layer,
    meanings,
    packed,
    place,
    properties,
    refused,
    same,
    save,
    strip,
    tileset,
    tmj,
    tmx,
)  # fmt: skip

NUMBERS = [0, 3, 0, 1, 2, 8]
CSV = ",".join(map(str, NUMBERS))
JSON_LAYER = {"type": "tilelayer", "width": 3, "height": 2}
ZLIB = 'encoding="base64" compression="zlib"'


@pytest.fixture
def read(folder):
    def read(content, **options):
        name = "map.tmx" if isinstance(content, str) else "map.tmj"
        return read_map(TileMap(save(folder / name, content), **options), sprites=["Coin", "Hero"])

    return read


def objects(*things, inside=""):
    return "<objectgroup>" + inside + "\n".join(things) + "</objectgroup>"


@pytest.mark.parametrize(
    "content",
    [
        tmx(layer(CSV)),
        "\ufeff" + tmx(layer(CSV)).replace("\n", "\r\n"),
        tmx(layer(packed(NUMBERS, bytes), form='encoding="base64"')),
        tmx(layer(packed(NUMBERS), form=ZLIB)),
        tmx(layer(packed(NUMBERS, gzip.compress), form='encoding="base64" compression="gzip"')),
        tmx(layer(packed(NUMBERS, zstd.compress), form='encoding="base64" compression="zstd"')),
        tmx(layer("".join(f'<tile gid="{number}"/>' if number else "<tile/>" for number in NUMBERS), form="")),
        tmj(JSON_LAYER | {"data": packed(NUMBERS, zstd.compress), "encoding": "base64", "compression": "zstd"}),
        tmx(f"<group><imagelayer/><group>{layer(CSV)}</group></group>"),
        tmj(JSON_LAYER | {"data": NUMBERS}),
        tmj(JSON_LAYER | {"data": [float(number) for number in NUMBERS], "encoding": "csv"}),
        tmj({"type": "group", "layers": [JSON_LAYER | {"data": packed(NUMBERS, bytes), "encoding": "base64"}]}),
    ],
    ids=range(12),
)
def test_every_form_of_a_map_is_the_same(read, content):
    level = read(content, solid=[0, 1], one_way=[2])
    assert meanings(level) == [".-.", "##."]
    picture = drawn(bake(level, 1))
    for index, number in enumerate(NUMBERS):
        assert same(place(picture, index % 3, index // 3), cell(number - 1) if number else Image.new("RGBA", (4, 4)))


def test_an_external_tileset_finds_its_picture_beside_itself(read, folder):
    save(folder / "sets/tiles.png", strip(8).transpose(Image.Transpose.FLIP_TOP_BOTTOM))
    save(folder / "sets/a.tsx", tileset(attributes=""))
    level = read(tmx(layer("5,0,0,0,0,0"), '<tileset firstgid="5" source="sets/a.tsx"/>'))
    assert level.files == [folder / "map.tmx", folder / "sets/a.tsx", folder / "sets/tiles.png"]
    assert same(place(drawn(bake(level, 1)), 0, 0), cell(0).transpose(Image.Transpose.FLIP_TOP_BOTTOM))


@pytest.mark.parametrize(
    ("bits", "change"),
    [(4, "FLIP_LEFT_RIGHT"), (2, "FLIP_TOP_BOTTOM"), (1, "TRANSPOSE"), (5, "ROTATE_270"), (3, "ROTATE_90")],
)
def test_flipped_tiles(read, bits, change):
    level = read(tmx(layer(f"{bits << 29 | 2},0,0,0,0,0")), solid=[1])
    assert same(place(drawn(bake(level, 1)), 0, 0), cell(1).transpose(Image.Transpose[change]))
    assert meanings(level)[0] == "#.."


def test_a_group_passes_on_its_offset_opacity_and_visibility(read):
    shown = '<group offsetx="4" opacity="0.5">' + layer("1,0,0,0,0,0", 'offsety="4" opacity="0.8"') + "</group>"
    level = read(tmx(shown + f'<group visible="0">{layer(CSV)}</group>'), solid=[0])
    picture = drawn(bake(level, 1))
    assert picture.getbbox() == (4, 4, 8, 8) and picture.getpixel((5, 5))[3] == 102
    assert meanings(level) == ["...", ".#."]


def test_a_large_tile_stands_on_its_place(read, folder):
    save(folder / "tree.png", art(6, 7))
    tiles = (
        '<tileset firstgid="1" tilewidth="6" tileheight="7"><tile id="0"><image source="tree.png"/></tile></tileset>'
    )
    assert drawn(bake(read(tmx(layer("0,0,0,0,1,0"), tiles)), 1)).getbbox() == (4, 1, 10, 8)


def test_properties_of_tiles_and_layers_merge_by_meaning(read):
    tiles = tileset(
        f'<tile id="0" type="grass">{properties(Solid=True)}</tile><tile id="1">{properties(oneWay="true")}</tile>'
        f'<tile id="2" class="lava"/><tile id="3">{properties(kind="ice")}</tile>'
    )
    walls = layer("0,0,0,0,0,8", 'visible="0"', properties(solid=True))
    decoration = layer("0,0,0,0,2,0", inside=properties(solid=False))
    level = read(tmx(layer("1,2,3,4,0,0") + walls + decoration, tiles))
    assert meanings(level) == ["#-l", "i.#"]
    assert level.kinds[level.grid[0][0]].kind == "grass"
    assert not place(drawn(bake(level, 1)), 2, 1).getbbox()


def test_the_legend_names_tiles_by_id_or_class(read):
    legend = {"coin": "Coin", 1: Tile(kind="brick", solid=True, changeable=True)}
    level = read(tmx(layer("1,2,3,0,0,0"), tileset('<tile id="0" type="coin"/>')), legend=legend)
    assert [(p.sprite, p.x) for p in level.placements] == [("Coin", 0)]
    assert level.changeable == [(1, 0)]
    assert same(level.tiles.images[level.kinds[level.grid[0][1]].cell], cell(1))
    assert drawn(bake(level, 1)).getbbox() == (8, 0, 12, 4)


def test_layers_are_baked_together_unless_parallax_or_front_parts_them(read):
    body = layer(CSV, 'parallaxx="0.5"') + layer(CSV) + layer(CSV, inside=properties(front=True)) + layer(CSV)
    layers = bake(read(tmx(body)), 1)
    assert [(each.parallax, each.front) for each in layers] == [((0.5, 1), False), ((1, 1), False), ((1, 1), True)]


def test_parallax_is_measured_from_the_middle_of_the_view_and_is_not_solid(read):
    level = read(tmx(layer("1,0,0,0,0,0", 'parallaxx="0.5"')), solid=[0])
    assert bake(level, 1, view=(8, 8))[0].pieces[0].x == 2
    assert meanings(level) == ["...", "..."]


def test_an_image_layer_repeats(read, folder):
    save(folder / "sky.png", art(5, 3))
    picture = drawn(bake(read(tmx('<imagelayer offsetx="2" repeatx="1"><image source="sky.png"/></imagelayer>')), 1))
    assert picture.getbbox() == (0, 0, 12, 3) and same(picture.crop((7, 0, 12, 3)), art(5, 3))


def test_an_infinite_map_starts_at_its_first_tile(read):
    chunks = "".join(f'<chunk x="{x}" y="0" width="2" height="1">0,1</chunk>' for x in (-2, 2))
    body = layer(chunks) + layer("") + objects('<object type="Hero" x="0" y="0"/>')
    level = read(tmx(body, attributes='infinite="1" backgroundcolor="#80102030"'), solid=[0])
    assert (meanings(level), level.placements[0].x, level.background) == (["#...#"], 4, "#10203080")


def test_objects_place_sprites_with_their_properties_as_fields(read):
    fields = {"speed": 2.0, "lives": 3, "angry": True, "says": "hello"}
    body = objects(
        f'<object class="Hero" name="Bob" x="1" y="2" width="3" height="4">{properties(**fields)}</object>',
        '<object name="Coin" x="5" y="6"><point/></object>',
        f'<object gid="{2**31 + 1}" x="4" y="8" width="4" height="4"/>',
        '<object name="a note" x="0" y="0"/>',
        '<object type="Hreo" x="0" y="0"/>',
    )
    level = read(tmx(body, tileset(f'<tile id="0" type="Coin">{properties(worth=5, solid=True)}</tile>')), size=(8, 8))
    assert [(p.sprite, p.x, p.y, p.width, p.height, p.fields, p.where.line, p.strict) for p in level.placements] == [
        ("Hero", 2, 4, 6, 8, fields, 3, True),
        ("Coin", 10, 12, 0, 0, {}, 4, True),
        ("Coin", 8, 8, 8, 8, {"flip_x": True, "worth": 5}, 5, True),
        ("a note", 0, 0, 0, 0, {}, 6, False),
        ("Hreo", 0, 0, 0, 0, {}, 7, True),
    ]
    assert bake(level, 1) == []


def test_a_template_fills_in_what_its_instance_leaves_out(read, folder):
    save(
        folder / "a.tx",
        f'<template><object type="Hero" width="3" height="3">{properties(a=1, b=2)}</object></template>',
    )
    thing = {"id": 7, "template": "a.tx", "x": 1, "y": 1, "width": 5}
    thing["properties"] = [{"name": "b", "type": "float", "value": 9}]
    [hero] = read(tmj({"type": "objectgroup", "objects": [thing]})).placements
    assert (hero.sprite, hero.width, hero.height, repr(hero.fields)) == ("Hero", 5, 3, "{'a': 1, 'b': 9.0}")
    assert '"id": 7' in hero.where.excerpt()[0]


@pytest.fixture(params=["inline", "template"])
def written(request, folder):
    """An object with these attributes and this content, written out in the map or in a template."""

    def written(attributes, inside):
        thing = f'<object width="4" height="4" {attributes}>{inside}</object>'
        save(folder / "a.tx", f"<template>{thing}</template>")
        return thing if request.param == "inline" else '<object template="a.tx"/>'

    return written


@pytest.mark.parametrize("shape", ["<ellipse/>", "<capsule/>", '<polygon points="0,0 4,4 0,4"/>'])
def test_only_a_rectangle_can_be_a_wall(read, written, shape):
    with refused("map.tmx:3", "Only an upright rectangle"):
        read(tmx(objects(written("", shape), inside=properties(solid=True))))


@pytest.mark.parametrize(("shape", "row"), [("", "#.."), ("<point/>", "..."), ("<text>Keep out</text>", "...")])
def test_a_note_among_walls_is_no_wall(read, written, shape, row):
    assert meanings(read(tmx(objects(written("", shape), inside=properties(solid=True))))) == [row, "..."]


@pytest.mark.parametrize(
    "entry",
    [
        f'<property name="stats" type="class" propertytype="Stats">\n{properties(health=9)}</property>',
        '<property name="stats" type="class" propertytype="Stats"/>',
        '<property name="stats" type="list">\n<item type="int" value="9"/></property>',
    ],
)
def test_a_property_with_parts_is_refused(read, written, entry):
    with refused('"stats" cannot be a field'):
        read(tmx(objects(written('type="Hero"', f"<properties>{entry}</properties>"))))
    with refused('"kind" is a custom class or a list'):
        read(tmx(objects(written("", f"<properties>{entry.replace('stats', 'kind')}</properties>"))))


def test_an_object_that_is_no_sprite_is_kept_apart(read):
    line = '<object name="route" x="4" y="2" rotation="90"><polyline points="0,0 4,0"/></object>'
    level = read(
        tmx(objects('<object type="trigger" x="1" y="2" width="3"/>', line, '<object type="Coin"/>')), size=(8, 8)
    )
    assert [each.sprite for each in level.placements if each.strict] == ["Coin"]
    trigger, route = level.objects
    assert (trigger.kind, trigger.x, trigger.y, trigger.width, trigger.is_noted) == ("trigger", 2, 4, 6, False)
    assert (route.kind, route.points) == ("route", ((8, 4), (8, 12)))


def test_a_tile_object_that_is_no_sprite_is_scenery(read):
    level = read(tmx(objects('<object name="tree" gid="3" x="4" y="8"/>')))
    assert same(place(drawn(bake(level, 1)), 1, 1), cell(2))


def test_rectangles_can_be_walls(read):
    walls = objects('<object x="0.4" y="3.7" width="7.9" height="4"/>', inside=properties(solid=True))
    ledge = objects(f'<object x="8" y="0" width="4" height="1">{properties(one_way=True)}</object>')
    assert meanings(read(tmx(walls + ledge))) == ["..-", "##."]


LAUGHS = '<!DOCTYPE map [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>' + tmx("&b;")
SLOPE = objects('<object x="0" y="0"><polygon points="0,0 4,4 0,4"/></object>', inside=properties(solid=True))
HALF_PIXEL_TILES = {"firstgid": 1, "image": "tiles.png", "tilewidth": 4, "tileheight": 0.5}
FAR_CHUNK = layer('<chunk x="900000" y="900000" width="1" height="1">1</chunk>')


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (tmx("", attributes='orientation="isometric"'), ["map.tmx:1:", "isometric", "Orthogonal"]),
        (LAUGHS, ["entities"]),
        (tmx("<group>" * 5000 + "</group>" * 5000), ["nesting", "limit is 40"]),
        (tmx("<layer>"), ["map.tmx:4:", "not valid XML"]),
        (tmx(layer("1,2,3")), ["map.tmx:3:", '"ground" does not hold the 3×2']),
        (tmx(layer("1,2,3,4,5,x")), ["map.tmx:3:", "'x'"]),
        (tmx(layer("1,2,3,4,5,9")), ["tile 8", "no picture"]),
        (tmx(layer("AAAA", form='encoding="base64" compression="lz4"')), ["lz4", "Tile Layer Format"]),
        (tmx(layer(CSV), '<tileset firstgid="1" source="tiles.tsx"/>'), ["map.tmx:2:", 'no file "tiles.tsx"']),
        (tmx(layer(CSV, inside=properties(solid="very"))), ['"solid" is "very"']),
        (tmx(SLOPE), ["map.tmx:3:", "upright rectangle"]),
        (tmx(FAR_CHUNK, attributes='infinite="1"'), ["places", "250,000"]),
        (tmx(objects('<object gid="1" width="99999" height="99999"/>')), ["pixels or more"]),
        (tmj(JSON_LAYER | {"data": NUMBERS}) | {"tilesets": [HALF_PIXEL_TILES]}, ["no picture"]),
        (tileset(), ["not a Tiled map"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_map_is_refused(read, content, words):
    with refused(*words):
        read(content)


@pytest.mark.parametrize(("size", "words"), [('width="3"', "does not hold"), ('width="3000000"', "1,000,000")])
def test_a_compression_bomb_is_never_inflated(read, size, words):
    bomb = base64.b64encode(zlib.compress(bytes(24_000_000))).decode()
    read(tmx(layer(CSV)))  # Imports would count as memory.
    tracemalloc.start()
    try:
        with refused(words):
            read(tmx(layer(bomb, form=ZLIB).replace('width="3"', size)))
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_none_in_the_legend_takes_a_tile_away(read):
    level = read(tmx(layer("1,2,0,0,0,0")), legend={1: None}, solid=[0, 1])
    assert meanings(level) == ["#..", "..."]
    assert drawn(bake(level, 1)).getbbox() == (0, 0, 4, 4)
