"""Aseprite's own files."""

import pytest
from aseprite import BlendMode, LoopDirection, Sprite

from apl_sprites import Sheet
from apl_sprites.art.sheets import read_sheet
from tests.art.helpers import refused

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def paint(sprite, frame, layer, at, colour):
    pixels = sprite.blank_pixels()
    pixels[at] = colour
    sprite.frames[frame][layer] = pixels


def read(sprite, path, **options):
    sprite.save(path)
    return read_sheet(Sheet(path, **options))


@pytest.mark.parametrize("name", ["hero.aseprite", "HERO.ASE"])
def test_visible_layers_are_flattened_and_tags_become_clips(tmp_path, name):
    sprite = Sprite(2, 1)
    hat, sketch = sprite.add_layer("hat"), sprite.add_layer("sketch")
    sketch.visible = False
    sprite.add_frame(duration_ms=250)
    sprite.add_frame(duration_ms=50)
    paint(sprite, 0, sprite.layers[0], (0, 0), RED)
    paint(sprite, 0, hat, (1, 0), GREEN)
    paint(sprite, 0, sketch, (0, 0), BLUE)
    sprite.add_tag("back", 1, 2).direction = LoopDirection.REVERSE
    frames = read(sprite, tmp_path / name)
    assert [frames.images[0].getpixel((x, 0)) for x in (0, 1)] == [RED, GREEN]
    clip = frames.clips["back"]
    assert (list(clip.frames), list(clip.durations), clip.mode) == ([2, 1], [0.05, 0.25], "loop")


def test_a_single_frame_can_be_a_grid(tmp_path):
    sprite = Sprite(8, 4)
    paint(sprite, 0, sprite.layers[0], (4, 0), RED)
    assert read(sprite, tmp_path / "tiles.ase", columns=2).images[1].getpixel((0, 0)) == RED
    sprite.add_frame()
    with refused("has frames of its own"):
        read(sprite, tmp_path / "tiles.ase", columns=2)


def test_what_cannot_be_drawn_rightly_or_quickly_is_refused(tmp_path):
    sprite = Sprite(2, 2)
    sprite.add_layer("shadow").blend_mode = BlendMode.MULTIPLY
    with refused('"shadow"', "Multiply", "Export Sprite Sheet"):
        read(sprite, tmp_path / "a.ase")
    with refused("limit is 8,000,000"):
        read(Sprite(4000, 4000), tmp_path / "a.ase")


def test_a_file_that_is_cut_short_anywhere_is_refused(tmp_path):
    sprite, path = Sprite(2, 2), tmp_path / "a.ase"
    paint(sprite, 0, sprite.layers[0], (0, 0), RED)
    sprite.save(path)
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with refused('"a.ase"'):
            read_sheet(Sheet(path))
