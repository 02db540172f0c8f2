import random

import pytest

from apl_sprites import Box, Camera, Clip, Game, Physics, Sprite, Tile, TileMap, command, on_land, on_wall
from apl_sprites.errors import BuildError
from apl_sprites.testing import fields, play
from tests.game.helpers import SMALL, cells, game, refuses, seen, trace, warns, work

SHEET = cells(4)
LEGEND = {"#": Tile(1, solid=True), "=": Tile(2, one_way=True), "?": Tile(3, solid=True, changeable=True)}


class Body(Sprite):
    sheet = SHEET

    @command("throw {vx} {vy}")
    def throw(self, vx, vy):
        self.vx, self.vy = vx, vy

    @on_wall
    def bump(self, side):
        game.log += f"{side} "

    @on_land
    def land(self):
        game.log += "land "


def launch(rows=None, at=(160, 80), base=Body, **settings):
    cls = type("Tested", (base,), settings)

    class World(Game):
        tilemap = rows and TileMap(rows, tiles=SHEET, legend=LEGEND)
        log = ""

        def start(self):
            cls.spawn(x=at[0], y=at[1])

    p = play(World(), screen=SMALL)
    return p, p.one(cls)


def test_gravity_speeds_a_fall_up_to_top_speed():
    p, body = launch(physics=Physics(gravity=200, top_speed=30))
    assert trace(p, lambda: (body.y, body.vy), 6) == [(80, 0), (80, 10), (80.5, 20), (81.5, 30), (83, 30), (84.5, 30)]


def test_acceleration_top_speed_and_friction():
    class Car(Sprite):
        @command("push {force}")
        def push(self, force):
            self.ax, self.ay = force, -force

    p, car = launch(base=Car, physics=Physics(friction=300, top_speed=(40, 20)))
    p.say("push 300")
    assert trace(p, lambda: (car.vx, car.vy), 5) == [(0, 0), (15, -15), (30, -20), (40, -20), (40, -20)]
    p.say("push 0")
    assert trace(p, lambda: (car.vx, car.vy), 5) == [(40, -20), (25, -5), (10, 0), (0, 0), (0, 0)]


def test_gravity_and_friction_are_fields():
    class Feather(Sprite):
        def update(self):
            self.gravity, self.friction = 20, 100

    p, feather = launch(base=Feather, vx=12)
    p.step(2)
    assert (feather.vx, feather.vy) == (2, 2)


ROOM = ["#######", "#.....#", "#.....#", "#.....#", "#######"]


@pytest.mark.parametrize(
    ("speed", "place", "log"),
    [
        ("90 0", (88, 40), "right "),
        ("-90 0", (24, 40), "left "),
        ("0 -90", (56, 24), "top "),
        ("0 90", (56, 56), "bottom land "),
    ],
)
def test_solid_tiles_stop_a_sprite_and_tell_it_the_side(speed, place, log):
    p, body = launch(ROOM, (56, 40), physics=Physics())
    p.say(f"throw {speed}")
    p.until(lambda: p.game.log)
    assert ((body.x, body.y), p.game.log) == (place, log)


def test_a_sprite_lands_once_and_is_on_the_ground_until_it_jumps():
    p, body = launch(ROOM, (56, 40), physics=Physics(gravity=600), anchor="feet")
    assert not body.on_ground
    p.wait(1)
    assert (body.y, body.vy, body.on_ground, p.game.log) == (64, 0, True, "land ")
    p.say("throw 0 -400")
    p.step()
    assert not body.on_ground
    p.wait(1)
    assert (body.y, p.game.log) == (64, "land top land ")


def test_a_sprite_spawned_on_the_ground_is_on_it_and_does_not_land():
    p, body = launch(ROOM, (56, 64), physics=Physics(gravity=600), anchor="feet")
    assert trace(p, lambda: (body.on_ground, body.y, p.game.log), 3) == [(True, 64, "")] * 3


def test_a_one_way_tile_holds_only_from_above():
    rows = [".....", ".....", "..=..", ".....", "#####"]
    p, body = launch(rows, (8, 44), physics=Physics(gravity=600), anchor="feet", vx=400)
    p.step(3)
    assert (body.x, p.game.log) == (68, "")
    p, body = launch(rows, (40, 64), physics=Physics(gravity=600), anchor="feet")
    for jump, rests in ((-120, 64), (-220, 32)):
        p.say(f"throw 0 {jump}")
        p.wait(1.5)
        assert (body.y, body.on_ground) == (rests, True)
    assert p.game.log == "land land "


@pytest.mark.parametrize("size", [(2, 2), (16, 16), (40, 40)])
def test_nothing_tunnels_at_any_speed(size):
    rows = ["." * 11] * 2 + ["..#######.."] + ["..#.....#.."] * 5 + ["..#######.."]
    p, body = launch(rows, (88, 88), physics=Physics(), hitbox=size)
    chance, reach = random.Random(1), 40 - size[0] / 2
    for _ in range(25):
        p.say(f"throw {chance.randint(-9000, 9000)} {chance.randint(-9000, 9000)}")
        p.step()
        assert all(abs(place - 88) <= reach for place in fields(body, "x", "y").values())


@pytest.mark.parametrize(("tile", "box"), [((10.5, 7.25), (10.5, 7.25)), ((8, 8), (24, 3))])
def test_a_sprite_that_is_thrown_about_is_never_inside_a_tile(tile, box):
    chance = random.Random(1)
    rows = ["#" * 12, *("#" + "".join(chance.choices("......#=", k=10)) + "#" for _ in range(8)), "#" * 12]
    rows[3:6] = [row[:3] + "......" + row[9:] for row in rows[3:6]]

    class Flea(Sprite):
        hitbox, anchor, physics = box, "topleft", Physics(gravity=555)

        def update(self):
            if random.random() < 0.2:
                self.vx, self.vy = random.uniform(-300, 300), random.uniform(-300, 0)

    class Cave(Game):
        tilemap = TileMap(rows, tiles=SHEET, legend=LEGEND, size=tile)

        def start(self):
            Flea.spawn(x=4 * tile[0], y=4 * tile[1])

    p = play(Cave())
    flea = p.one(Flea)
    for place in trace(p, lambda: fields(flea, "x", "y").values(), 150):
        across, down = (
            slice(int((at + 0.01) // size), int((at + length - 0.01) // size) + 1)
            for at, length, size in zip(place, box, tile, strict=True)
        )
        assert not any("#" in row[across] for row in rows[down])


def test_a_wide_sprite_rests_on_one_tile_and_falls_when_it_is_past_it():
    p, body = launch(["....", "..#."], (40, 16), physics=Physics(gravity=600), anchor="feet", hitbox=(48, 8), vx=160)
    assert trace(p, lambda: body.on_ground, 6) == [True] * 4 + [False] * 2


def test_a_sprite_falls_when_its_tile_is_removed():
    class Digger(Body):
        @command("dig")
        def dig(self):
            game.set_tile(self.x, self.y + 1, None)

    p, body = launch([".", "?", ".", "#"], (8, 16), Digger, physics=Physics(gravity=600), anchor="feet")
    p.step(3)
    assert body.y == 16
    p.say("dig")
    p.wait(1)
    assert body.y == 48


def test_a_walker_goes_on_when_it_has_jumped_the_wall():
    class Walker(Body):
        @command("jump")
        def jump(self):
            self.vy = -200

    p, body = launch(
        ["......", "..#...", "######"], (8, 32), Walker, physics=Physics(gravity=600), anchor="feet", vx=40
    )
    p.wait(1)
    assert body.x == 24
    p.say("jump")
    p.wait(1.2)
    assert (body.x > 56, body.y) == (True, 32)


@pytest.mark.parametrize("settings", [{}, {"physics": Physics(walls=False)}])
def test_walls_stop_only_sprites_with_physics(settings):
    p, body = launch(ROOM, (56, 40), vx=200, **settings)
    p.wait(1)
    assert body.x == 256


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("way", [-1, 1])
@pytest.mark.parametrize(
    ("edges", "outward"),
    [
        ("pass", [-12, -2, 8, 18]),
        ("stop", [-12, -8, -8, -8]),
        ("bounce", [-12, -8, -18, -28]),
        ("wrap", [-12, -2, 8, "round"]),
        ("vanish", [-12, -2, 8, None]),
    ],
)
def test_edges(edges, outward, way, axis, built={}):  # noqa: B006
    """`outward` is how far the middle of the sprite is past the edge, tick by tick."""

    class Ball(Sprite):
        sheet = SHEET
        physics = Physics(edges=edges)

    class Table(Game):
        @command("roll {x} {y} {vx} {vy}")
        def roll(self, x, y, vx, vy):
            Ball.spawn(x=x, y=y, vx=vx, vy=vy)

    p = play(built.get(edges) or Table())
    built[edges] = p.bundle
    length = (320, 160)[axis]
    edge, place, speed = length * (way > 0), [80, 80], [0, 0]
    place[axis], speed[axis] = edge - 12 * way, 200 * way
    p.say("roll {} {} {} {}".format(*place, *speed))
    p.step()
    ball = p.one("Ball")
    found = trace(p, lambda: (getattr(ball, "xy"[axis]) - edge) * way if ball else None, 4)
    assert found == [18 - length - 16 if each == "round" else each for each in outward]


def test_a_sprite_that_enters_from_outside_does_not_vanish():
    p, body = launch(at=(-50, 80), physics=Physics(edges="vanish"), vx=400)
    p.step(5)
    assert body.x == 50


def test_the_bottom_edge_is_ground_and_each_axis_has_its_own_edges():
    p, body = launch(physics=Physics(gravity=600, edges=("wrap", "stop")), anchor="feet", vx=200)
    p.wait(1)
    assert (body.x, body.y, body.on_ground, p.game.log) == (24, 160, True, "land ")


def test_a_ball_bounces_off_tiles():
    p, body = launch(ROOM, (56, 40), physics=Physics(edges="bounce"), vx=200)
    assert trace(p, lambda: body.x, 7) == [56, 66, 76, 86, 88, 78, 68]
    assert p.game.log == "right "


@pytest.mark.parametrize(("height", "speed"), [(80, 0), (73, -50), (30, 300)])
def test_a_ball_that_bounces_under_gravity_keeps_its_energy(height, speed):
    p, ball = launch(at=(160, height), physics=Physics(gravity=600, edges="bounce"), vy=speed)
    energies = trace(p, lambda: (ball.vy - 15) ** 2 - 1200 * ball.y, 60)
    assert p.game.log.count("land") > 1
    assert energies == pytest.approx([energies[0]] * 60)


def test_edges_are_the_maps_when_it_is_larger_than_the_stage():
    p, body = launch(["#" + "." * 29], physics=Physics(edges="stop"), vx=2000)
    p.wait(1)
    assert body.x == 472


@pytest.mark.parametrize(
    ("settings", "x"),
    [
        ({"sheet": cells(1, 64, size=(16, 16))}, 88),
        ({"hitbox": (4, 4)}, 94),
        ({"hitbox": (4, 4), "anchor": "topleft"}, 92),
        ({"hitbox": Box(4, 4, at=(5, 0))}, 89),
        ({"hitbox": Box(4, 4, at=(5, 0)), "flip_x": True}, 99),
        ({"scale": 2}, 80),
    ],
)
def test_walls_stop_the_hit_box(settings, x):
    p, body = launch(ROOM, (56, 40), physics=Physics(), vx=200, **settings)
    p.wait(0.5)
    assert body.x == x


def test_turning_round_at_a_wall_does_not_let_an_offset_box_through():
    class Turner(Body):
        @command("turn")
        def turn(self):
            self.flip_x = False

    p, body = launch(ROOM, (56, 40), Turner, physics=Physics(), hitbox=Box(8, 8, at=(2, 0)), flip_x=True, vx=100)
    p.wait(1)
    p.say("turn")
    p.wait(1)
    assert body.x == 90


def test_a_box_mirrors_with_the_picture_whatever_the_anchor():
    p, body = launch(
        ROOM, (40, 32), physics=Physics(), vx=200, anchor="topleft", hitbox=Box(4, 4, at=(2, 0)), flip_x=True
    )
    p.wait(0.5)
    assert body.x == 96 - 14


def test_a_sprite_far_off_screen_sleeps():
    class Guard(Sprite):
        sheet = SHEET
        physics = Physics(sleeps=True)
        pool, vy, ticks = 2, 20, 0

        def update(self):
            self.ticks += 1

    class World(Game):
        def start(self):
            Guard.spawn(x=400, y=0)
            Guard.spawn(x=1000, y=0)

        @command("look")
        def look(self):
            self.camera_x = 800

    p = play(World())
    p.step(3)
    assert [(guard.y, guard.ticks) for guard in p.all(Guard)] == [(3, 3), (0, 0)]
    p.say("look")
    p.step(2)
    assert [(guard.y, guard.ticks) for guard in p.all(Guard)] == [(3, 3), (2, 2)]


def test_a_sprite_that_falls_asleep_at_a_wall_is_told_once():
    p, body = launch(["." * 40 + "#"], (470, 8), physics=Physics(sleeps=True), vx=4000)
    p.step(4)
    assert (body.x, p.game.log) == (632, "right ")


def test_a_sprite_pays_only_for_what_it_uses():
    class Plain(Sprite):
        sheet = SHEET

    def cost(**settings):
        p, _ = launch(["." * 20] * 9 + ["#" * 20], base=Plain, **settings)
        p.step()
        counts = work(p, 5)
        return counts.terms + counts.parsed

    still, moving = cost(), cost(vx=20)
    assert still == cost(physics=Physics()) < moving < cost(vx=20, physics=Physics(gravity=10))


class Hero(Sprite):
    sheet = SHEET
    clips = {"idle": Clip([0]), "run": Clip([1]), "jump": Clip([2]), "fall": Clip([3])}
    anchor = "feet"
    physics = Physics(gravity=600, friction=200)
    pose = Sprite.platformer_pose

    @command("push {force}")
    def push(self, force):
        self.ax = force

    @command("throw {vx} {vy}")
    def throw(self, vx, vy):
        self.vx, self.vy = vx, vy


def test_the_platformer_pose_follows_the_state_after_physics():
    p, hero = launch(ROOM, (56, 64), Hero)
    assert hero.clip == "idle"
    p.say("throw 0 -90")
    p.step()
    states = trace(p, lambda: (hero.clip, hero.y == 64), 8)
    assert [clip for clip, _ in states] == ["jump"] * 2 + ["fall"] * 4 + ["idle"] * 2
    assert all((clip == "idle") == landed for clip, landed in states)
    assert seen(p, (56, 56)) == [0]


def test_the_platformer_pose_faces_the_last_input_and_never_flickers():
    p, hero = launch(ROOM, (56, 64), Hero)
    p.say("push -400")
    p.step(2)
    p.say("push 100")
    p.step()
    assert (hero.clip, hero.vx < 0, hero.flip_x) == ("run", True, False)
    p.say("push 0")
    assert trace(p, lambda: (hero.clip, hero.flip_x), 6) == [("run", False)] * 4 + [("idle", False)] * 2
    p.say("push -400")
    p.wait(1)
    assert trace(p, lambda: (hero.clip, hero.flip_x, hero.x), 4) == [("idle", True, 24)] * 4


def test_the_platformer_pose_faces_a_speed_that_is_set_and_makes_do_with_fewer_clips():
    p, hero = launch(ROOM, (56, 64), Hero, push=None, clips={"idle": Clip([0]), "jump": Clip([2])})
    p.say("throw -40 -30")
    p.step(2)
    assert (hero.clip, hero.flip_x) == ("jump", True)
    p.say("throw 40 0")
    p.wait(0.5)
    assert (hero.clip, hero.flip_x) == ("idle", False)


def test_with_no_gravity_the_platformer_pose_stands_and_runs():
    p, hero = launch(base=Hero, physics=None)
    p.say("throw 40 40")
    assert trace(p, lambda: hero.clip, 2) == ["idle", "run"]


def test_mistakes():
    class NoIdle(Hero):
        clips = {"stand": Clip([0])}

    class Bare(Sprite):
        gravity = 600

    class Poses(Game):
        def start(self):
            NoIdle.spawn()

    class Falls(Game):
        def start(self):
            Bare.spawn()

    refuses(Poses, 'needs a clip called "idle"')
    warns(Falls, "Physics(gravity=600)")
    with pytest.raises(BuildError, match='Did you mean "bounce"'):
        Physics(edges="bonce")
    with pytest.raises(BuildError, match="a number above 0"):
        Physics(top_speed=0)
    with pytest.raises(BuildError, match="0 or more"):
        Physics(friction=-1)
    with pytest.raises(BuildError, match="0 or more"):
        Camera(Hero, lag=-0.05)
