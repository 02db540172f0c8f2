"""The images that a device is given: atlases, backdrops and baked maps."""

import io
import itertools
import random

import pytest
from PIL import Image

from apl_sprites import Backdrop, Sheet, TileMap
from apl_sprites.art import pieces
from apl_sprites.art.atlas import pack
from apl_sprites.art.backdrops import read_backdrop
from apl_sprites.art.encoding import encode
from apl_sprites.art.maps import bake, read_map
from apl_sprites.art.sheets import Frames, read_sheet
from tests.art.helpers import art, cell, decoded, drawn, place, refused, same, save


def grown(picture, scale):
    return picture.resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)


@pytest.mark.parametrize("colours", [1, 2, 3, 5, 16, 17, 256, 257])
@pytest.mark.parametrize("scale", [1, 3])
def test_encoding_is_lossless_and_uses_a_palette_when_it_can(colours, scale):
    picture = Image.new("RGBA", (19, 15))
    picture.putdata([(n % colours % 256, n % colours // 256, 9, 255 - n % colours % 3) for n in range(19 * 15)])
    asset = encode(picture, scale, "My Hero (1).png")
    assert same(decoded(asset), grown(picture, scale))
    assert Image.open(io.BytesIO(asset.content)).mode == ("P" if colours <= 256 else "RGBA")
    assert asset.name.startswith("my-hero-1-")


def test_an_atlas_holds_only_its_cells_each_within_a_copy_of_its_edge(tiles):
    atlas = pack(read_sheet(tiles), [5, 2, 5], 2.5)
    assert (atlas.size, atlas.corners) == ((12, 6), {5: (1, 1), 2: (7, 1)})
    expected = Image.new("RGBA", (12, 6))
    for (left, number), x, y in itertools.product([(0, 5), (6, 2)], range(6), range(6)):
        expected.putpixel((left + x, y), cell(number).getpixel((min(3, max(0, x - 1)), min(3, max(0, y - 1)))))
    assert same(decoded(atlas.asset), grown(expected, 3))


def test_a_single_cell_has_no_gutter_and_is_drawn_at_its_declared_size(folder):
    atlas = pack(read_sheet(Sheet(folder / "tiles.png", 8, size=(10, 10))), [3], 2)
    assert (atlas.size, atlas.corners) == ((10, 10), {3: (0, 0)})
    assert same(decoded(atlas.asset), grown(cell(3), 5))


def test_the_name_follows_the_content(tiles):
    names = [pack(read_sheet(tiles), cells, 2).asset.name for cells in ([0, 1], [0, 1], [0, 2])]
    assert names[0] == names[1] != names[2]


@pytest.mark.parametrize(
    ("side", "count", "pixels"),
    [(30, 8, (2048, 256)), (30, 9, (1280, 512)), (400, 2, (1608, 804)), (3000, 1, None)],
)
def test_an_atlas_takes_more_rows_and_then_a_lower_scale_to_stay_within_2048(side, count, pixels):
    frames = Frames([Image.new("RGBA", (side, side), "red")] * count, (side, side), False, {}, [], "a")
    size = decoded(pack(frames, range(count), 8).asset).size
    assert size == pixels if pixels else 1900 < max(size) <= 2048


@pytest.mark.parametrize(("drawn_size", "pixels"), [(10, 40), (100, 64)])
def test_smooth_art_shrinks_to_the_size_shown_and_never_grows(drawn_size, pixels):
    frames = Frames([art(64, 64)], (drawn_size, drawn_size), True, {}, [], "a")
    assert decoded(pack(frames, [0], 4).asset).size == (pixels, pixels)


def test_a_backdrop_overlaps_its_next_copy(tmp_path):
    layer = read_backdrop(Backdrop(save(tmp_path / "hills.png", art(10, 4)), parallax=0.5, y=7, size=(20, 8)), 1)
    [piece] = layer.pieces
    assert (layer.size, layer.parallax, piece.y, piece.width, piece.height) == ((20, 8), (0.5, 0.5), 7, 22, 8)
    assert same(decoded(piece.asset).crop((20, 0, 22, 8)), grown(art(1, 4), 2))


def test_a_background_is_cropped_about_its_middle_to_cover_the_stage(tmp_path):
    layer = read_backdrop(Backdrop(save(tmp_path / "sky.png", art(10, 4))), 1, cover=(8, 8))
    assert same(drawn([layer]), grown(art(10, 4).crop((3, 0, 7, 4)), 2))


def test_a_photograph_stays_a_jpeg_no_larger_than_the_screen(tmp_path):
    path = save(tmp_path / "sky.jpg", art(400, 200).convert("RGB"))
    [piece] = read_backdrop(Backdrop(path), 2, cover=(100, 50)).pieces
    assert piece.asset.name.endswith(".jpg") and decoded(piece.asset).size == (200, 100)


def test_a_wide_map_is_cut_into_overlapping_pieces_that_draw_every_tile(tiles):
    rows = ["".join(random.Random(row).choices("0123.", k=200)) for row in range(2)] + ["1" * 200]
    [layer] = bake(read_map(TileMap(rows, tiles=tiles, legend={str(n): n for n in range(4)})), 8)
    assert len(layer.pieces) == 4
    assert all(max(decoded(piece.asset).size) <= 2048 for piece in layer.pieces)
    assert all(left.x + left.width == right.x + 1 for left, right in itertools.pairwise(layer.pieces))
    picture = drawn([layer])
    for y, row in enumerate(rows):
        for x, symbol in enumerate(row):
            assert same(place(picture, x, y), Image.new("RGBA", (4, 4)) if symbol == "." else cell(int(symbol)))


def test_empty_pieces_are_dropped_and_equal_ones_share_an_asset(tiles):
    [layer] = bake(read_map(TileMap(["#" * 189 + "." * 200 + "#"], tiles=tiles, legend={"#": 1})), 8)
    assert len(layer.pieces) == 4
    assert layer.pieces[0].asset is layer.pieces[1].asset


def test_translucent_tiles_are_not_drawn_twice_where_pieces_meet(tmp_path):
    water = Sheet(save(tmp_path / "water.png", Image.new("RGBA", (4, 4), (0, 0, 255, 100))))
    layers = bake(read_map(TileMap(["~" * 200], tiles=water, legend={"~": 0})), 8)
    assert len(layers[0].pieces) > 1
    assert drawn(layers).getcolors() == [(3200, (0, 0, 255, 100))]


@pytest.mark.parametrize("budget", [20_000, 1_000])
def test_the_scale_is_lowered_to_keep_within_the_budget(tiles, monkeypatch, budget):
    monkeypatch.setattr(pieces, "DECODED_PIXEL_BUDGET", budget)
    [layer] = bake(read_map(TileMap(["#" * 20] * 10, tiles=tiles, legend={"#": 1})), 8)
    [piece] = layer.pieces
    width, height = decoded(piece.asset).size
    assert budget / 2 < width * height <= budget
    assert (piece.width, piece.height) == pytest.approx((80, 40))


def test_a_map_with_too_many_pixels_is_refused_before_it_is_drawn(tmp_path):
    sheet = Sheet(save(tmp_path / "a.png", Image.new("RGBA", (500, 500))))
    with refused("pixels or more", "50,000,000"):
        bake(read_map(TileMap(["#" * 400] * 400, tiles=sheet, legend={"#": 0})), 1)
