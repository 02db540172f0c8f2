"""Maps in a game, the camera and parallax."""

import pytest

from apl_sprites import Backdrop, Camera, Game, Grid, Label, Physics, Scene, Sprite, Tile, TileMap, command
from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.art.helpers import properties, save
from tests.game.helpers import MARK, SMALL, cells, file, refuses, seen, strip, trace, work

TILES = cells(8)


class Gem(Sprite):
    sheet = cells(8)
    frame = 7
    worth = 1
    word = ""


class Post(Sprite):
    anchor = "feet"


def tiled(body, inside="", attributes=""):
    tileset = (
        '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8" columns="8">'
        f'<image source="tiles.png" width="128" height="16"/>{inside}</tileset>'
    )
    size = 'width="3" height="2" tilewidth="16" tileheight="16"'
    text = f'<map {attributes} orientation="orthogonal" {size}>{tileset}{body}</map>'
    return TileMap(save(file("tiles.png", strip(8, marked=True)).with_name("level.tmx"), text))


def layer(numbers, inside=""):
    return f'<layer name="l" width="3" height="2">{inside}<data encoding="csv">{numbers}</data></layer>'


KINDS = {"solid": [1], "legend": {2: Tile(kind="lava"), 9: Gem, 8: Post}, "tiles": TILES}
SAME_MAPS = {
    "rows": TileMap(
        [".gp", "#~#"], tiles=TILES, legend={"#": 1, "~": Tile(2, kind="lava"), "g": Gem, "p": Post}, solid="#"
    ),
    "csv": TileMap(file("level.csv", "0,9,8,\n1,2,1,\n"), **KINDS),
    "csv with -1": TileMap(file("level.csv", "\ufeff-1;9;8\r\n1;2;1\r\n"), **KINDS),
    "tiled": tiled(
        layer("0,0,0,2,3,2") + '<objectgroup><object id="1" type="Gem" x="16" y="0" width="16" height="16"/>'
        '<object id="2" type="Post" x="40" y="16"><point/></object></objectgroup>',
        f'<tile id="1">{properties(solid=True)}</tile><tile id="2" type="lava"/>',
    ),
}


@pytest.mark.parametrize("form", SAME_MAPS)
def test_every_form_of_map_draws_places_sprites_and_answers_questions(form):
    outside = [(-1, 20), (-17, 20), (48, 20), (8, -1), (8, -12), (24, 32), (1e9, 20), (8, -1e9), (56, 4)]

    class Level(Game):
        tilemap = SAME_MAPS[form]
        found = [("", False)]

        def start(self):
            for x, y in [(8, 8), (0, 16), (16, 31.9), (47.9, 20), *outside]:
                self.found.append((self.tile_at(x, y), self.solid_at(x, y)))

    p = play(Level(), screen=SMALL)
    assert p.game.found[1:] == [("", False), ("", True), ("lava", False), ("", True), *[("", False)] * len(outside)]
    assert [(sprite.x, sprite.y) for sprite in (p.one(Gem), p.one(Post))] == [(24, 8), (40, 16)]
    assert seen(p, (12, 12), (28, 12), (44, 12), (12, 28), (28, 28), (60, 28)) == [None, 7, None, 1, 2, None]


def test_a_map_of_like_tiles_ends_where_it_ends():
    class Slab(Game):
        tilemap = TileMap(["##", "##"], tiles=TILES, legend={"#": 1}, solid="#")
        found = (False,) * 4

        def start(self):
            self.camera_x = 40
            self.found = (
                self.solid_at(8, 8),
                self.solid_at(40, 8),
                self.solid_at(8, self.camera_x),
                self.solid_at(8, 99),
            )

    assert play(Slab()).game.found == (True, False, False, False)


def test_tiled_objects_give_their_sprites_fields_and_front_layers_cover_them():
    objects = (
        f'<object id="1" type="Gem" x="0" y="0" width="16" height="16">{properties(worth=5, word="${x}")}</object>'
        '<object id="2" type="Gem" x="16" y="0" width="16" height="16"/>'
        '<object id="3" name="a note" x="0" y="0" width="4" height="4"/>'
    )

    class Level(Game):
        tilemap = tiled(
            f"<objectgroup>{objects}</objectgroup>" + layer(f"0,{2**31 + 4},0,0,0,0", properties(front=True))
        )

    p = play(Level(), screen=SMALL)
    assert [(gem.x, gem.worth, gem.word) for gem in p.all(Gem)] == [(8, 5, "${x}"), (24, 1, "")]
    assert seen(p, (8, 8), (20, 4), (28, 4)) == [7, 3, MARK]


@pytest.mark.parametrize(("given", "expected"), [(None, (255, 0, 0)), ("blue", (0, 0, 255))])
def test_a_tiled_maps_colour_shows_where_the_game_has_no_background(given, expected):
    class Level(Game):
        background = given
        tilemap = tiled(layer("1,0,0,0,0,0"), attributes='backgroundcolor="#ff0000"')

    assert seen(play(Level(), screen=SMALL), (12, 12), (24, 8)) == [0, expected]


class Mine(Game):
    tilemap = TileMap(
        ["?.#", "??."],
        tiles=TILES,
        legend={
            "?": Tile(1, kind="ore", solid=True, changeable=True),
            "#": Tile(2, kind="rock", solid=True),
            "d": Tile(3, kind="dust"),
        },
    )
    found = ("", False)

    @command("dig {x} {y}")
    def dig(self, x, y):
        self.set_tile(x, y, "dust" if self.tile_at(x, y) == "ore" else None if self.tile_at(x, y) else "rock")
        self.found = self.tile_at(x, y), self.solid_at(x, y)

    @command("again")
    def again(self):
        self.restart()


def test_a_changeable_tile_changes_its_picture_and_meaning_until_a_restart():
    p = play(Mine(), screen=SMALL)
    places = (8, 8), (8, 24), (24, 24)
    for found, cell in [(("dust", False), 3), (("", False), None), (("rock", True), 2)]:
        p.say("dig 8 24")
        p.step()
        assert (p.game.found, seen(p, *places)) == (found, [1, cell, 1])
    p.say("again")
    p.step()
    assert seen(p, *places) == [1, 1, 1]


def test_writing_outside_the_map_touches_no_cell_and_a_fixed_place_is_a_fault():
    p = play(Mine(), screen=SMALL)
    for place in ("-8 24", "-40 8", "8 -8", "56 8", "8 40"):
        p.say(f"dig {place}")
    p.step()
    assert seen(p, (8, 8), (8, 24), (24, 24), (40, 8)) == [1, 1, 1, 2]
    for place in ("40 8", "24 8", "40 24"):
        p.say(f"dig {place}")
        with pytest.raises(GameFault, match=r"test_maps.py:\d+: .*not changeable"):
            p.step()


def test_each_scene_has_its_own_map():
    def level(cell, size):
        legend = {"?": Tile(cell, kind="box", changeable=True), "o": Tile(cell + 1, kind="open"), "g": Gem}
        return TileMap(["?" + "g" * cell], tiles=TILES, legend=legend, size=(size, size))

    class One(Scene):
        tilemap = level(1, 16)

    class Two(Scene):
        tilemap = level(3, 32)

    class Bare(Scene):
        pass

    class Levels(Game):
        found = ""

        def update(self):
            self.found = self.tile_at(20, 4)

        @command("level {number}")
        def choose(self, number):
            self.go([One, Two, Bare][number])

        @command("unlock")
        def unlock(self):
            self.set_tile(4, 4, "open")

    p = play(Levels(), screen=SMALL)
    for words, found, cell, gems in [
        ("level 0", "", 1, 1),
        ("unlock", "", 2, 1),
        ("level 1", "box", 3, 3),
        ("unlock", "open", 4, 3),
        ("level 2", "", None, 0),
        ("unlock", "", None, 0),
        ("level 0", "", 1, 1),
    ]:
        p.say(words)
        p.step(2)
        assert (p.game.found, *seen(p, (4, 4)), len(p.all(Gem))) == (found, cell, gems)


def test_mistakes():
    class Kind(Mine):
        def start(self):
            self.set_tile(0, 0, "dsut")

    class Fixed(Game):
        tilemap = SAME_MAPS["rows"]

        def start(self):
            self.set_tile(0, 0, None)

    class Name(Game):
        tilemap = TileMap(["g"], tiles=TILES, legend={"g": "Gme"})

    class Few(Sprite):
        pool = 1

    class Crowded(Game):
        tilemap = TileMap(["ff"], tiles=TILES, legend={"f": Few})

    class Property(Game):
        tilemap = tiled(
            f'<objectgroup><object id="1" type="Gem" x="0" y="0">{properties(worth="a")}</object></objectgroup>'
        )

    class Lost(Game):
        camera = Camera("Gme")

    class Soft(Game):
        tilemap = TileMap(["?" * 100] * 50, tiles=TILES, legend={"?": Tile(1, changeable=True)})

    refuses(Soft, "5,000 changeable tiles", "4,096")
    refuses(Kind, 'no map has a kind of tile "dsut"', '"dust"')
    refuses(Fixed, "no map has a tile that can change", "changeable=True")
    refuses(Name, '"Gme" is not a sprite class', '"Gem"')
    refuses(Crowded, "places 2 of Few, and its pool is 1")
    refuses(Property, "level.tmx", "worth")
    refuses(Lost, '"Gme" is not a sprite class')


class Scout(Sprite):
    sheet = cells(8)
    frame = 6

    @command("fly to {x} {y}")
    def fly(self, x, y):
        self.x, self.y = x, y


def wide_map(columns, rows, **legend):
    lines = ["." * columns] * (rows - 1) + ["s" + "." * (columns - 4) + "g?" + "#"]
    known = {"s": Scout, "g": Gem, "#": Tile(1, solid=True), "?": Tile(2, changeable=True)}
    return TileMap(lines, tiles=TILES, legend=known | legend)


def test_the_camera_follows_and_stays_inside_the_map():
    class World(Game):
        tilemap = wide_map(60, 20)
        camera = Camera(Scout)

    p = play(World(), screen=SMALL)
    assert (p.game.camera_x, p.game.camera_y, *seen(p, (8, 152))) == (0, 160, 6)
    for place, camera, on_screen in [("500 150", (340, 70), (160, 80)), ("950 8", (640, 0), (310, 40))]:
        p.say(f"fly to {place}")
        p.step()
        assert (p.game.camera_x, p.game.camera_y) == camera
        assert seen(p, (160, 80), (280, 152)) == [6 if on_screen == (160, 80) else None, None]
    p.say("fly to 900 290")
    p.step()
    assert seen(p, (260, 130), (280, 152), (296, 152), (312, 152)) == [6, 7, 2, 1]


def test_a_lagging_camera_starts_on_its_target_and_catches_up():
    class World(Game):
        camera = Camera(Scout, lag=0.2)

        def start(self):
            Scout.spawn(x=1160, y=80)

    p = play(World())
    p.say("fly to 1260 80")
    assert trace(p, lambda: p.game.camera_x, 3) == pytest.approx([1000, 1020, 1036])
    p.wait(3)
    assert p.game.camera_x == 1100


def test_the_camera_stays_when_its_target_is_destroyed():
    class World(Game):
        camera = Camera(Scout)

        def start(self):
            Scout.spawn(x=1160, y=80)
            yield
            Scout.first().destroy()

    p = play(World())
    p.step(3)
    assert (p.game.camera_x, p.game.camera_y) == (1000, 0)


def test_backdrops_scroll_at_their_own_speeds_and_repeat_while_the_hud_stays():
    picture = file("hills.png", strip(4))

    class World(Game):
        background = [Backdrop(picture), Backdrop(picture, parallax=0.5, y=40), Backdrop(picture, parallax=1, y=80)]
        hud = [Label("here", at=(10, 110))]
        hearts = Grid(1, 1, 5, sheet=TILES, at=(0, 130))

        @command("look at {x}")
        def look(self, x):
            self.camera_x = x

    p = play(World(), screen=SMALL)
    label = next(item["box"] for item in p.engine.draw() if item["id"] == "label")
    for x in (0, 32, 1000, -48):
        p.say(f"look at {x}")
        p.step()
        places = [(across, y, speed) for across in (2, 286) for y, speed in ((8, 0), (48, 0.5), (88, 1))]
        expected = [int((across + x * speed) // 16 % 4) for across, _, speed in places]
        assert seen(p, *(place[:2] for place in places), (8, 138)) == [*expected, 5]
        assert next(item["box"] for item in p.engine.draw() if item["id"] == "label") == label


def test_a_tick_does_the_same_work_on_a_small_and_a_large_map():
    class Runner(Sprite):
        sheet = TILES
        physics = Physics(gravity=600)
        vx = 60

    def cost(columns, rows):
        lines = ["." * columns] * (rows - 2) + ["." * 11 + "r" + "." * (columns - 12), "#" * columns]

        class World(Game):
            tilemap = TileMap(lines, tiles=cells(2, 2), size=(16, 16), legend={"r": Runner, "#": 1}, solid="#")
            camera = Camera(Runner)

        p = play(World())
        p.step(2)
        return work(p)

    assert cost(30, 15) == cost(300, 50)
