"""Tints, stretching, shakes, fades and a stage that expands."""

import random

import pytest
from PIL import Image

from apl_sprites import Game, Label, Panel, Physics, Scene, Sheet, Sprite, command, overlaps
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play
from tests.game.helpers import MARK, SMALL, cells, file, game, refuses, seen, strip, trace, work

WHITE = Sheet(file("white.png", Image.new("RGBA", (16, 16), "white")))
RED, BLUE, LIME = (255, 0, 0), (0, 0, 255), (0, 255, 0)
COLOURS = ["blue", "#00ff00"]


def test_a_tint_colours_the_picture():
    class Fixed(Sprite):
        sheet, tint = WHITE, (255, 0, 0, 128)

    class Blob(Sprite):
        sheet, pool = WHITE, 2

        @command("paint {n}")
        def paint(self, n):
            self.tint, self.flip_x = COLOURS[n] if n < 2 else None, n == 1

    class Studio(Game):
        def start(self):
            Fixed.spawn(x=20, y=80)
            Blob.spawn(x=60, y=80, tint="red")
            Blob.spawn(x=100, y=80)

    p = play(Studio(), screen=SMALL)
    assert seen(p, (20, 80), (60, 80), (100, 80)) == [(255, 127, 127), RED, MARK]
    for n, colour in enumerate([BLUE, LIME, MARK]):
        p.say(f"paint {n}")
        p.step()
        assert seen(p, (60, 80), (100, 80)) == [colour, colour]
    assert work(p).properties == 0


@pytest.mark.parametrize(
    ("choose", "words"),
    [(lambda: "gren", ['"green"']), (lambda: (random.randrange(256), 0, 0), ["cannot see which colours"])],
)
def test_a_tint_that_cannot_be_drawn_is_refused(choose, words):
    class Blob(Sprite):
        sheet = WHITE

    class Studio(Game):
        def start(self):
            Blob.spawn().tint = choose()

    refuses(Studio, "test_effects.py", *words)


def test_a_stretch_is_about_the_anchor_and_counts_in_overlaps():
    class Dot(Sprite):
        hitbox = (2, 2)

    class Bat(Sprite):
        sheet, anchor, scale_y = cells(), "feet", 0.5

        @command("grow")
        def grow(self):
            self.scale_x += 2

        @overlaps(Dot)
        def hit(self):
            game.hit = True

    class Field(Game):
        hit = False

        def start(self):
            Bat.spawn(x=100, y=80)
            Dot.spawn(x=120, y=76)

    p = play(Field(), screen=SMALL)
    places = (100, 74), (100, 70), (78, 76), (122, 76), (126, 76)
    p.step(2)
    assert (seen(p, *places), p.game.hit) == ([0, None, None, None, None], False)
    p.say("grow")
    p.step(2)
    assert (seen(p, *places), p.game.hit) == ([0, None, 0, 0, None], True)


def test_a_games_own_names_stay_its_own():
    class Own(Sprite):
        sheet, tint, scale_x = WHITE, "red", 5

        def update(self):
            self.scale_y = 1
            game.total = len(self.tint) + self.scale_x

    class Counted(Sprite):
        sheet = WHITE

        def start(self):
            self.tint = 3
            self.x += self.tint

    class Old(Game):
        hud = [Label("{width} {height} {shake} {fit} {on_tv} {total}")]
        height, fit, total = "tall", 2, 0

        def __init__(self):
            self.on_tv = "news"

        def start(self):
            self.width, self.shake = 1.5, 2
            Own.spawn(x=100, y=80)
            Counted.spawn(x=200, y=80)

        def update(self):
            if self.shake > 0:
                self.shake -= 1

    p = play(Old(), screen=SMALL)
    p.step()
    assert (p.labels, seen(p, (100, 80), (115, 80), (203, 80))) == (["1.5 tall 1 2 news 8"], [MARK, None, MARK])


class Dusk(Scene):
    background = "white"


class Noon(Game):
    background = "white"
    hud = [Label("Steady")]
    leaving = False

    def start(self):
        Rock.spawn(x=100, y=80)

    def update(self):
        if self.leaving and self.scene is None:
            self.go(Dusk, fade=0.4)

    @command("quake")
    def quake(self):
        self.shake(0.2)

    @command("leave")
    def leave(self):
        self.leaving = True


class Rock(Sprite):
    sheet = cells()


@pytest.fixture(scope="module")
def noon():
    return compile_game(Noon())


def test_a_shake_moves_the_stage_but_not_its_labels_and_then_rests(noon):
    p = play(noon)

    def places():
        return [
            next(str(each["box"]) for each in p.engine.draw() if each["type"] == kind and each["id"] != "preload")
            for kind in ("Image", "Text")
        ]

    p.say("quake")
    rocks, labels = zip(*trace(p, places, 7), strict=True)
    assert [each != rocks[0] for each in rocks] == [False, True, True, True, True, False, False]
    assert (len(set(labels)), work(p).properties) == (1, 0)


def test_a_fade_switches_halfway_even_if_it_is_asked_for_on_every_tick(noon):
    p = play(noon, screen=SMALL)
    p.say("leave")
    p.step()
    shown = trace(p, lambda: (round(p.screenshot().getpixel((400, 200))[0] / 63.75), bool(p.scene)), 10)
    assert shown == [(level, at > 3) for at, level in enumerate([4, 3, 2, 1, 0, 1, 2, 3, 4, 4])]
    assert work(p).properties == 0


class Ball(Sprite):
    sheet, physics = WHITE, Physics(edges="stop")
    vx = vy = 9000


class Roomy(Game):
    fit = "expand"
    background = file("sky.png", strip(1))
    hud = [Label("{width} {height} {on_tv:d}"), Panel(at=(150, 150), size=(20, 10), color="red")]

    def start(self):
        Ball.spawn()

    @command(tap=True)
    def point(self):
        self.finger = round(self.pointer_x), round(self.pointer_y)


def test_an_expanding_stage_fills_the_screen():
    bundle = compile_game(Roomy())
    for screen, width, height in [("show5", 320, 160), ("portrait", 320, 568), ("tv", 320, 180), ("round", 320, 160)]:
        p = play(bundle, screen=screen)
        p.tap(5, height - 5)
        p.step(2)
        assert p.labels == [f"{width} {height} {screen == 'tv':d}"]
        assert (p.one(Ball).x, p.one(Ball).y, p.game.finger) == (width - 8, height - 8, (5, height - 5))
        assert seen(p, (width - 8, height - 8), (160, height - 5), (20, height - 5)) == [MARK, RED, 0]
