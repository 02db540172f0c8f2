"""Maps from ASCII rows and CSV files."""

import pytest
from PIL import Image

from apl_sprites import Tile, TileMap
from apl_sprites.art.maps import TileKind, bake, read_map
from tests.art.helpers import cell, drawn, meanings, place, refused, same, save

LEGEND = {"#": 1, "%": 2, "=": Tile(3, one_way=True), "^": Tile(4, kind="spikes"), "c": "Coin"}


@pytest.mark.parametrize(
    "source",
    [
        [" c", ".= ^", "#%##"],
        "\n     c\n    .= ^\n    #%##\n    ",
        b" c\n.= ^\n#%##",
        b"\xef\xbb\xbf c   \r\n.= ^ \r\n#%##\r\n\r\n",
    ],
)
def test_ascii_rows_are_the_same_in_a_list_a_string_and_a_file(folder, tiles, source):
    source = save(folder / "map.txt", source) if isinstance(source, bytes) else source
    level = read_map(TileMap(source, tiles=tiles, legend=LEGEND, solid="#%", size=(8, 10)))
    assert meanings(level) == ["....", ".-.s", "####"]
    assert len(level.kinds) == 4 and level.kinds[0] == TileKind() and level.tiles is None
    assert [(p.sprite, p.x, p.y, p.width, p.height) for p in level.placements] == [("Coin", 8, 0, 8, 10)]


def test_the_legend_can_name_a_dot_and_a_wall_can_be_invisible(tiles):
    level = read_map(TileMap([".|"], tiles=tiles, legend={".": Tile(2, kind="pill"), "|": Tile(solid=True)}))
    assert meanings(level) == ["p#"]
    assert drawn(bake(level, 1)).getbbox() == (0, 0, 4, 4)


def test_changeable_places_are_left_out_and_can_show_any_named_kind(tiles):
    legend = {"#": 1, "?": Tile(2, solid=True, changeable=True), "u": Tile(3, kind="used", solid=True)}
    level = read_map(TileMap(["#?"], tiles=tiles, legend=legend))
    assert level.changeable == [(1, 0)]
    assert drawn(bake(level, 1)).getbbox() == (0, 0, 4, 4)
    first, used = level.kinds[level.grid[0][1]], next(kind for kind in level.kinds if kind.kind == "used")
    assert same(level.tiles.images[first.cell], cell(2)) and same(level.tiles.images[used.cell], cell(3))


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        (["##", "#x"], {}, ["Row 2, column 2 has 'x'", "legend"]),
        (["#"], {"legend": {"#": 8}}, ["cell 8", "0 to 7"]),
        (["#"], {"legend": {"#": 1.5}}, ["1.5"]),
        (["#"], {"legend": {"##": 1}}, ["one character"]),
        (["#"], {"solid": ["spike"]}, ['Did you mean "spikes"?']),
        (["#"], {"tiles": None}, ["no sheet"]),
        ([[1, 2]], {}, ["must be strings"]),
        ([], {}, ["no tiles"]),
        (["#" * 600] * 600, {}, ["360,000 places", "250,000"]),
    ],
)
def test_bad_rows_are_refused(tiles, rows, options, words):
    with refused("test_grids.py:", *words):
        read_map(TileMap(rows, **{"tiles": tiles, "legend": LEGEND} | options))


@pytest.mark.parametrize(
    "text",
    [
        "0,2,0\n1,1,3\n",
        "0,2,0,\n1,1,3,\n",
        "0,2,0,\n1,1,3",
        "\ufeff0;2;0\r\n1;1;3\r\n",
        "0\t2\t0\r1\t1\t3",
        "Level one,,\n,,\n0, 2, 0\n\n1,1,3\n,,\n",
        '"0","2.0",0\n1,1e0,3',
        "-1,2,-1\n1,1,3",
        ",2,\n1,1,3",
    ],
)
def test_a_csv_map_is_the_same_however_it_was_saved(folder, tiles, text):
    level = read_map(TileMap(save(folder / "map.csv", text), tiles=tiles, solid=range(2), one_way=[2], legend={3: "A"}))
    assert meanings(level) == [".-.", "##."]
    assert [(p.x, p.y) for p in level.placements] == [(8, 4)]
    picture = drawn(bake(level, 1))
    assert same(place(picture, 1, 0), cell(2)) and not place(picture, 0, 0).getbbox()


@pytest.mark.parametrize(("text", "empty", "shown"), [("0,1", None, 1), ("-1,0", None, 0), ("7,0", 7, 0)])
def test_which_number_is_empty(folder, tiles, text, empty, shown):
    picture = drawn(bake(read_map(TileMap(save(folder / "map.csv", text), tiles=tiles, empty=empty)), 1))
    assert not place(picture, 0, 0).getbbox() and same(place(picture, 1, 0), cell(shown))


def test_a_blank_row_is_sky_where_blank_cells_are_empty_places(folder, tiles):
    level = read_map(TileMap(save(folder / "map.csv", ",,\n,1,\n,,\n1,1,1"), tiles=tiles, solid=[1]))
    assert meanings(level) == ["...", ".#.", "...", "###"]


def test_flips_in_a_csv_file_from_tiled(folder, tiles):
    level = read_map(TileMap(save(folder / "map.csv", f"{2 - 2**31},-1"), tiles=tiles, solid=[2]))
    assert meanings(level) == ["#."]
    assert same(place(drawn(bake(level, 1)), 0, 0), cell(2).transpose(Image.Transpose.FLIP_LEFT_RIGHT))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1,1,1\n1,1\n1,1,1", ["map.csv:2:", "has 2 tiles, but the others have 3"]),
        ("1,1,1,\n1,1,\n1,1,1,", ["map.csv:2:", "has 2 tiles"]),
        ("1,1\n1,1\n\n1,1,1", ["map.csv:4:", "has 3 tiles, but the others have 2"]),
        ("1,1\n1,9", ["map.csv:2:", "cell 9", "empty=9"]),
        ("1,1\n1,1.5", ["map.csv:2:", "'1.5'"]),
        ('1,1\n1,"1\n1,1', ["map.csv:2:", "never closed"]),
        ("1,1".encode("utf-16"), ["not UTF-8"]),
        ("", ["no tiles"]),
    ],
)
def test_a_bad_csv_map_is_refused(folder, tiles, content, words):
    with refused(*words):
        read_map(TileMap(save(folder / "map.csv", content), tiles=tiles))


@pytest.mark.parametrize(("name", "content", "key"), [("map.txt", b"#P#", "P"), ("map.csv", b"1,2,1", 2)])
def test_none_in_a_legend_is_an_empty_place(folder, tiles, name, content, key):
    source = save(folder / name, content)
    level = read_map(TileMap(source, tiles=tiles, legend={"#": 1, key: None}, solid=["#", 1, key]))
    assert meanings(level) == ["#.#"]
    picture = drawn(bake(level, 1))
    assert picture.getpixel((picture.width // 2, 1))[3] == 0


def test_a_number_and_its_text_cannot_both_be_in_a_legend(tiles):
    with refused('both 1 and "1"'):
        read_map(TileMap(["1"], tiles=tiles, legend={1: 0, "1": 2}))


@pytest.mark.parametrize("text", ["-1,12\n1,2\n", "-1;12\n1;2", "-1\t12\n1\t2", '"-1","12"\n"1","2"'])
def test_a_text_file_of_separated_numbers_is_read_as_csv(folder, tiles, text):
    level = read_map(TileMap(save(folder / "level.txt", text), tiles=tiles, legend={12: 3}, solid=[12, 1]))
    assert meanings(level) == [".#", "#."]


def test_ldtk_is_told_to_export_tmx(folder):
    with refused("LDtk", "TMX"):
        read_map(TileMap(save(folder / "world.ldtk", "{}")))
