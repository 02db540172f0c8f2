import struct
import zlib

import pytest
from PIL import Image, ImageFile, ImageOps

from apl_sprites import Sheet
from apl_sprites.art.sheets import read_sheet
from tests.art.helpers import art, cell, export, refused, same, save, strip


def test_a_grid_is_cut_row_by_row_within_its_margin_and_spacing(tmp_path):
    picture = Image.new("RGBA", (18, 13), "red")
    for number in range(6):
        picture.paste(cell(number), (2 + number % 3 * 5, 2 + number // 3 * 5))
    frames = read_sheet(Sheet(save(tmp_path / "a.png", picture), 3, 2, margin=2, spacing=1, size=(8, 6)))
    assert [same(image, cell(number)) for number, image in enumerate(frames.images)] == [True] * 6
    assert frames.size == (8, 6)


def test_a_grid_that_does_not_divide_says_what_would(folder):
    with refused("test_sheets.py:", "32 pixels wide", "7 columns", "8"):
        read_sheet(Sheet(folder / "tiles.png", columns=7))


def test_a_cells_size_given_for_the_grid_is_noticed(tmp_path):
    path = save(tmp_path / "coin.png", art(64, 16))
    with refused("4×1 pixels", "columns=4, rows=1"):
        read_sheet(Sheet(path, 16, 16))
    assert len(read_sheet(Sheet(path, 16, 16, size=(4, 1))).images) == 256


@pytest.mark.parametrize(("name", "meant"), [("tile.png", "tiles.png"), ("arts/a.png", "art")])
def test_a_missing_file_or_folder_gets_a_suggestion(folder, name, meant):
    (folder / "art").mkdir()
    with refused("There is no file", f'Did you mean "{meant}"?'):
        read_sheet(Sheet(folder / name))


def test_a_folder_is_read_in_natural_order_without_its_other_files(tmp_path):
    for number, name in enumerate(["run1.png", "Run2.PNG", "run10.png"]):
        save(tmp_path / name, cell(number))
    save(tmp_path / "._run1.png", b"resource fork")
    save(tmp_path / "Thumbs.db", b"")
    images = read_sheet(Sheet(tmp_path)).images
    assert [same(image, cell(number)) for number, image in enumerate(images)] == [True] * 3


def test_a_folders_frames_are_padded_to_one_size(tmp_path):
    with refused("has no pictures"):
        read_sheet(Sheet(tmp_path))
    save(tmp_path / "1.png", art(4, 4))
    save(tmp_path / "2.png", art(6, 2))
    images = read_sheet(Sheet(tmp_path)).images
    assert [(image.size, image.getbbox()) for image in images] == [((6, 4), (1, 0, 5, 4)), ((6, 4), (0, 1, 6, 3))]


@pytest.mark.parametrize("side", [6_000, 12_000, 100_000])
def test_a_picture_too_large_to_be_real_is_never_decoded(folder, monkeypatch, side):
    content = bytearray((folder / "tiles.png").read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
    with refused("pixels, and the limit is 25,000,000"):
        read_sheet(Sheet(save(folder / "huge.png", bytes(content))))


def test_files_that_are_not_one_sound_picture_are_refused(folder):
    with refused("is not a PNG"):
        read_sheet(Sheet(save(folder / "hero.psd", b"\0" * 200)))
    with refused("is damaged"):
        read_sheet(Sheet(save(folder / "cut.png", (folder / "tiles.png").read_bytes()[:60])))


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_an_animation_gives_its_frames_and_their_timing(tmp_path, suffix):
    path = tmp_path / f"flame.{suffix}"
    frames = [Image.new("RGBA", (4, 4), colour) for colour in ("red", "lime", "blue")]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=[50, 200, 10], lossless=True)
    sheet = read_sheet(Sheet(path))
    assert [*map(same, sheet.images, frames, strict=True)] == [True] * 3
    assert (sheet.clips["flame"].frames, sheet.clips["flame"].durations) == ([0, 1, 2], [0.05, 0.2, 0.1])
    with refused("is an animation", "no grid"):
        read_sheet(Sheet(path, columns=2))
    with refused("is an animation, not one picture"):
        read_sheet(Sheet(tmp_path))


def test_pictures_look_as_they_do_in_a_viewer(tmp_path):
    grey = read_sheet(Sheet(save(tmp_path / "grey.png", Image.new("I;16", (1, 1), 0x8080))))
    assert grey.images[0].getpixel((0, 0)) == (128, 128, 128, 255)
    exif = Image.Exif()
    exif[0x112] = 6  # Taken with the camera on its side.
    Image.new("RGB", (8, 2)).save(tmp_path / "photo.jpg", exif=exif)
    assert read_sheet(Sheet(tmp_path / "photo.jpg")).size == (2, 8)


@pytest.mark.parametrize(
    ("direction", "repeat", "frames", "mode", "passes"),
    [
        ("forward", None, [1, 2, 3], "loop", 0),
        ("reverse", None, [3, 2, 1], "loop", 0),
        ("pingpong", None, [1, 2, 3], "pingpong", 0),
        ("pingpong_reverse", None, [3, 2, 1], "pingpong", 0),
        ("forward", "1", [1, 2, 3], "once", 0),
        ("reverse", "3", [3, 2, 1], "loop", 3),
        ("pingpong", "1", [1, 2, 3], "once", 0),
        ("pingpong", "3", [1, 2, 3, 2, 1, 2, 3], "once", 0),
        ("pingpong_reverse", "2", [3, 2, 1, 2, 3], "once", 0),
    ],
)
def test_tags_become_clips(folder, direction, repeat, frames, mode, passes):
    tag = {"name": "run", "from": 1, "to": 3, "direction": direction} | ({"repeat": repeat} if repeat else {})
    clip = read_sheet(Sheet(save(folder / "a.json", export(tags=[tag])))).clips["run"]
    assert (clip.frames, clip.mode, clip.repeat) == (frames, mode, passes)
    assert clip.durations == [(100 + 10 * frame) / 1000 for frame in frames]


def test_a_hash_whose_keys_were_sorted_keeps_its_frames_in_order(tmp_path):
    save(tmp_path / "tiles.png", strip(12))
    data = export(12)
    data["frames"] = dict(sorted((f"hero {n}.aseprite", frame) for n, frame in enumerate(data["frames"])))
    images = read_sheet(Sheet(save(tmp_path / "a.json", data))).images
    assert [same(image, cell(number)) for number, image in enumerate(images)] == [True] * 12


@pytest.mark.parametrize(("name", "image"), [("a.json", "C:\\art\\tiles.png"), ("tiles.json", "old name.png")])
def test_the_picture_is_found_after_a_move_or_a_rename(folder, name, image):
    assert read_sheet(Sheet(save(folder / name, export(image=image)))).files == [folder / name, folder / "tiles.png"]


def test_trimmed_and_rotated_frames_are_restored(tmp_path):
    part, picture, expected = art(3, 5), Image.new("RGBA", (9, 9)), Image.new("RGBA", (8, 8))
    picture.paste(part.transpose(Image.Transpose.ROTATE_270), (1, 2))
    expected.paste(part, (4, 1))
    save(tmp_path / "a.png", picture)
    frame = {"frame": {"x": 1, "y": 2, "w": 3, "h": 5}, "rotated": True, "sourceSize": {"w": 8, "h": 8}}
    frame["spriteSourceSize"] = {"x": 4, "y": 1, "w": 3, "h": 5}
    assert same(read_sheet(Sheet(save(tmp_path / "a.json", {"frames": {"a": frame}}))).images[0], expected)


@pytest.mark.parametrize("trim", [{"x": 0, "y": 0, "w": 8, "h": 8}, {"x": 2, "y": 4, "w": 3, "h": 4}])
def test_inner_padding_is_taken_off(tmp_path, trim):
    part, expected = art(trim["w"], trim["h"]), Image.new("RGBA", (8, 8))
    expected.paste(part, (trim["x"], trim["y"]))
    save(tmp_path / "a.png", padded := ImageOps.expand(part, 2))
    frame = {"frame": {"x": 0, "y": 0, "w": padded.width, "h": padded.height}, "sourceSize": {"w": 8, "h": 8}}
    data = {"frames": [frame | {"spriteSourceSize": trim}]}
    assert same(read_sheet(Sheet(save(tmp_path / "a.json", data))).images[0], expected)


def test_a_frame_is_never_cropped_to_its_source_size(folder):
    data = export(2)
    data["frames"][1] |= {"spriteSourceSize": {"x": 4, "y": 0, "w": 4, "h": 4}, "sourceSize": {"w": 4, "h": 4}}
    assert same(read_sheet(Sheet(save(folder / "a.json", data))).images[1], cell(1))
    data["frames"][1]["sourceSize"]["w"] = 6
    with refused("Frame 1 does not fit"):
        read_sheet(Sheet(save(folder / "a.json", data)))


def named_export(names, tags, version="1.3.15"):
    """A hash in which the nth name is that of `cell(n)`."""
    tags = [{"name": name, "from": first, "to": last} for name, (first, last) in tags.items()]
    data = export(len(names), tags, app="https://www.aseprite.org/", version=version)
    return data | {"frames": dict(zip(names, data["frames"], strict=True))}


def default_names(*ends):
    return [f"owl {end}.aseprite" for end in ends]


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (named_export(default_names(0, 2, 3, 4), {"a": (0, 2), "b": (3, 4)}), {"a": [0, 1], "b": [2, 3]}),
        (named_export(default_names(1, 2, 3), {"a": (0, 1), "b": (2, 2)}), {"a": [0], "b": [1]}),
        (named_export(default_names(0, 2), {"gone": (1, 1), "b": (2, 2)}), {"b": [1]}),
        (named_export(default_names(0, 2, 3), {"a": (0, 1), "b": (2, 2)}, "1.2.25-x64"), {"a": [0, 1], "b": [2]}),
        (named_export(["001", "002", "004"], {"a": (0, 2), "b": (3, 3)}), {"a": [0, 1], "b": [2]}),
        (named_export(["a-0", "a-2", "b-0", "b-1"], {"a": (0, 2), "b": (3, 4)}), {"a": [0, 1], "b": [2, 3]}),
        (named_export(default_names("#a 0", "#a 1", "#b 0"), {"a": (1, 2), "b": (2, 2)}), {"a": [0, 1], "b": [2]}),
        (named_export(default_names("#b 0", "#b 1"), {"a": (0, 1), "b": (2, 3)}), {"b": [0, 1]}),
        (named_export(["all 0", "in 0", "all 2"], {"all": (0, 2), "in": (1, 1)}), {"all": [0, 1, 2], "in": [1]}),
        (named_export(["cut2 0", "cut2 1", "cut1 0"], {"cut2": (0, 1), "cut1": (2, 2)}), {"cut2": [0, 1], "cut1": [2]}),
        (named_export(["2_0", "2_1", "1_0"], {"a": (0, 1), "b": (2, 2)}), {"a": [0, 1], "b": [2]}),
        (named_export(["hop 0", "run 0", "run 1"], {"run": (0, 1), "hop": (2, 2)}), {"run": [1, 2], "hop": [0]}),
        (named_export(default_names(3, 2, 0), {"a": (0, 2)}), {"a": [2, 1]}),
    ],
    ids=[
        "ignore empty",
        "first frame empty",
        "whole tag empty",
        "old version that moves tags",
        "counting from 1",
        "ignore empty with tags' names",
        "split tags",
        "one tag exported",
        "nested tags",
        "numbered tags",
        "names out of order",
        "keys sorted by a tool",
        "keys in any order",
    ],
)
def test_a_clip_shows_its_own_tags_frames(folder, data, shown):
    sheet = read_sheet(Sheet(save(folder / "a.json", data)))
    cells = [next(n for n in range(8) if same(image, cell(n))) for image in sheet.images]
    assert {name: [cells[frame] for frame in clip.frames] for name, clip in sheet.clips.items()} == shown


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (default_names("(body) 0", "(body) 1", "(hat) 0", "(hat) 1"), "several layers"),
        (default_names("(body) #a 0", "(body) #a 1", "(hat) #a 0"), "has 2 frames, but this export has 3"),
    ],
)
def test_tags_over_split_layers_are_refused(folder, names, words):
    with refused(words, "Split Layers"):
        read_sheet(Sheet(save(folder / "a.json", named_export(names, {"a": (0, 1)}))))


def test_frames_of_different_sizes_line_up_at_their_pivots(folder):
    boxes = [{"x": 0, "y": 0, "w": 4, "h": 4}, {"x": 0, "y": 0, "w": 2, "h": 1}]
    data = {"frames": [{"frame": box, "pivot": {"x": 0.5, "y": 1}} for box in boxes]}
    images = read_sheet(Sheet(save(folder / "tiles.json", data))).images
    assert [(image.size, image.getbbox()) for image in images] == [((4, 4), (0, 0, 4, 4)), ((4, 4), (1, 3, 3, 4))]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (export(tags=[{"name": "run", "from": 2, "to": 4}]), ["a.json:44:", '"run" runs from frame 2 to 4', "0 to 3"]),
        (export(size={"w": 16, "h": 2}), ["32×4", "16×2"]),
        ({"textures": [{}] * 65}, ["65 pictures", "limit is 64"]),
        (export(tags=[{"name": "run", "from": 0, "to": 3, "repeat": "65535"}]), ["limit is 16,384"]),
        (export(9), ["Frame 8 lies outside"]),
        (export(size={"w": 64, "h": 4}), ["32×4", "64×4"]),
        (export(image="other.png"), ['no file "other.png"']),
        ({"frames": [{"frame": {"x": 0}}]}, ["frames/0/frame", "'y' is a required"]),
        ({"layers": []}, ["not a sheet's export"]),
        ('{\n"frames": [,]}', ["a.json:2:", "not valid JSON"]),
        ("[" * 100 + "]" * 100, ["nesting", "limit is 40"]),
        ("[" * 100_000 + "]" * 100_000, ["nesting", "limit is 40"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_export_is_refused(folder, content, words):
    with refused(*words):
        read_sheet(Sheet(save(folder / "a.json", content)))


def test_an_export_cannot_ask_for_endless_padding(folder):
    data = export(1)
    data["frames"][0]["sourceSize"] = {"w": 10**6, "h": 10**6}
    with refused("Untrimmed", "limit"):
        read_sheet(Sheet(save(folder / "a.json", data)))


def test_an_export_takes_no_grid(folder):
    with refused("has no grid"):
        read_sheet(Sheet(save(folder / "a.json", export()), columns=4))


def test_tags_that_share_a_name_are_numbered(folder):
    tags = [{"name": name, "from": n, "to": n} for n, name in enumerate(["run", "run", "run 2"])]
    clips = read_sheet(Sheet(save(folder / "a.json", export(tags=tags)))).clips
    assert {name: clip.frames for name, clip in clips.items()} == {"run": [0], "run 3": [1], "run 2": [2]}


def test_a_picture_may_be_padded_after_packing(folder):
    save(folder / "tiles.png", strip(4).crop((0, 0, 32, 32)))
    assert same(read_sheet(Sheet(save(folder / "a.json", export(size={"w": 16, "h": 4})))).images[3], cell(3))


def test_phasers_layout_is_read(folder):
    data = {"textures": [{"image": "tiles.png", "size": {"w": 32, "h": 4}, "frames": export()["frames"]}]}
    assert same(read_sheet(Sheet(save(folder / "a.json", data))).images[3], cell(3))


def test_frames_that_are_spread_over_several_pictures_are_in_the_order_of_their_names(tmp_path):
    def page(name, *numbers):
        picture = Image.new("RGBA", (4 * len(numbers), 4))
        for at, number in enumerate(numbers):
            picture.paste(cell(number), (4 * at, 0))
        save(tmp_path / name, picture)
        places = [{"x": 4 * at, "y": 0, "w": 4, "h": 4} for at in range(len(numbers))]
        return {
            "image": name,
            "frames": [{"filename": f"run{n}", "frame": p} for n, p in zip(numbers, places, strict=True)],
        }

    frames = read_sheet(Sheet(save(tmp_path / "a.json", {"textures": [page("a0.png", 0, 2), page("a1.png", 1)]})))
    assert [same(image, cell(number)) for number, image in enumerate(frames.images)] == [True] * 3
    assert [file.name for file in frames.files] == ["a.json", "a0.png", "a1.png"]


def test_an_xml_atlas_is_read(tmp_path):
    element = 'SubTexture width="5" height="3" rotated="true" frameX="-4" frameY="-1" frameWidth="8" frameHeight="8"'
    part, picture, expected = art(3, 5), Image.new("RGBA", (9, 9)), Image.new("RGBA", (8, 8))
    picture.paste(part.transpose(Image.Transpose.ROTATE_270), (1, 2))
    expected.paste(part, (4, 1))
    save(tmp_path / "packed.png", picture)
    atlas = f'<TextureAtlas imagePath="packed.png">\n<{element} x="1" y="2"/></TextureAtlas>'
    assert same(read_sheet(Sheet(save(tmp_path / "a.xml", atlas))).images[0], expected)
    generic = '<sprite x="1" y="2" w="5" h="3" r="y" oX="4" oY="1" oW="8" oH="8"/>'
    generic = f'<TextureAtlas imagePath="packed.png">{generic}</TextureAtlas>'
    assert same(read_sheet(Sheet(save(tmp_path / "a.xml", generic))).images[0], expected)
    with refused("a.xml:2", "needs numbers"):
        read_sheet(Sheet(save(tmp_path / "a.xml", atlas.replace('x="1"', 'x="one"'))))
    with refused("not a sheet's atlas"):
        read_sheet(Sheet(save(tmp_path / "a.xml", "<map/>")))
