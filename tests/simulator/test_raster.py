import io

import pytest
from PIL import Image

from apl_sprites.simulator import SCREENS, Simulator
from apl_sprites.simulator.raster import Rasterizer

from .apl import at, container, document, image

BLACK, RED, GREEN, BLUE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)


def png(picture):
    saved = io.BytesIO()
    picture.save(saved, "PNG")
    return saved.getvalue()


def sheet():
    """A red cell, then a cell that is green on the left and blue on the right."""
    picture = Image.new("RGBA", (80, 40), RED)
    picture.paste(GREEN, (40, 0, 60, 40))
    picture.paste(BLUE, (60, 0, 80, 40))
    return picture


def render(*items, picture=None, screen="show5", **options):
    simulator = Simulator(document(container(*items)), screen=SCREENS[screen])
    return Rasterizer(lambda url: png(picture or sheet())).render(simulator.draw(), simulator.screen, **options)


def sprite(*transform, **more):
    second_cell = image(**at(0, 0, 80, 40), transform=[{"translateX": -40}])
    return container(second_cell, **at(100, 100, 40, 40), transform=list(transform), **more)


def test_a_cell_is_copied_pixel_for_pixel_and_nothing_else():
    picture = render(sprite())
    assert picture.getbbox() == (100, 100, 140, 140)
    assert picture.crop(picture.getbbox()).tobytes() == sheet().crop((40, 0, 80, 40)).convert("RGB").tobytes()


@pytest.mark.parametrize(
    ("step", "green", "blue"),
    [
        ({"scaleX": -1}, (130, 120), (110, 120)),
        ({"rotate": 90}, (120, 110), (120, 130)),
        ({"rotate": 45}, (110, 110), (130, 130)),
        ({"scale": 2}, (90, 85), (155, 155)),
    ],
)
def test_transforms(step, green, blue):
    picture = render(sprite(step))
    assert (picture.getpixel(green), picture.getpixel(blue)) == (GREEN, BLUE)


def test_a_turned_sprite_clips_its_sheet_along_its_own_edges():
    picture = render(sprite({"rotate": 45}))
    assert picture.getpixel((97, 97)) == BLACK  # inside its upright box, where the red cell lies


def test_opacity_multiplies_down_the_tree():
    picture = render(container(sprite(opacity=0.5), **at(0, 0, 200, 200), opacity=0.5))
    assert picture.getpixel((110, 120)) == (0, 64, 0)


def test_sampling_is_bilinear_and_transparent_pixels_lend_no_color():
    dots = Image.new("RGBA", (2, 1), (255, 0, 0, 0))
    dots.putpixel((1, 0), (0, 255, 0, 255))
    picture = render(image(**at(0, 0, 100, 10)), picture=dots)
    assert picture.getpixel((50, 5))[1] == pytest.approx(128, abs=4)
    assert picture.getchannel("R").getbbox() is None


def test_enlarged_art_that_is_shown_smaller_keeps_its_edges():
    picture = render(image(**at(0, 0, 60, 30)))
    assert {color for _, color in picture.getcolors()} == {BLACK, RED, GREEN, BLUE}


def test_density_and_scale():
    assert render(sprite(), screen="tv").getbbox() == (200, 200, 280, 280)
    halved = render(sprite(), scale=0.5)
    assert (halved.size, halved.getbbox()) == ((480, 240), (50, 50, 70, 70))


def test_rounded_frames_and_round_screens():
    picture = render({"type": "Frame", **at(0, 0, 50, 50), "backgroundColor": "red", "borderRadius": 99})
    assert (picture.getpixel((25, 2)), picture.getpixel((3, 3))) == (RED, BLACK)
    picture = render({"type": "Frame", **at(0, 0, 480, 480), "backgroundColor": "red"}, screen="round")
    assert (picture.getpixel((240, 5)), picture.getpixel((30, 30))) == (RED, BLACK)


def test_text_is_aligned_wrapped_and_colored():
    def ink(text, **style):
        return render({"type": "Text", "text": text, **at(0, 0, 200, 200), "fontSize": 20, **style}).getbbox()

    left, top, right, bottom = ink("HH", textAlign="center", textAlignVertical="center")
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((100, 100), abs=3)
    assert ink("HH", textAlign="right", textAlignVertical="bottom")[2:] == pytest.approx((198, 195), abs=3)
    assert ink("HH " * 7)[3] == ink("HH<br>HH")[3] == ink("HH")[3] + 25
    # In DejaVu Sans Bold, which the web view host falls back on in Debian, this is 137 wide.
    assert ink("Seed: carrot", fontWeight="bold")[2] == pytest.approx(137, rel=0.05)
    assert ink("← に") is not None
    assert ink("HH", color="black") is None


def test_each_picture_is_fetched_once():
    fetched = []
    rasterizer = Rasterizer(lambda url: fetched.append(url) or png(sheet()))
    items = Simulator(document(container(sprite(), sprite()))).draw()
    assert rasterizer.render(items) == rasterizer.render(items)
    assert fetched == ["https://example.com/a.png"]
