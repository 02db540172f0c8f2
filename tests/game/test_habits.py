"""What a Python programmer writes out of habit."""

import json
from enum import Enum

import pytest

from apl_sprites import Game, Grid, Label, Scene, Sprite, TileMap, broadcast, command, held, on_message, saved
from apl_sprites.errors import GameFault
from apl_sprites.testing import fields, play
from tests.game.helpers import SMALL, cells, game, refuses, seen


class Pipe(Sprite):
    pool = 2

    def __init__(self, x, top=False):
        super().__init__(x=x, vx=-20)
        self.flip_y = top
        game.made += 1

    def start(self):
        self.seen = self.x


def test_calling_a_sprite_class_spawns_and_runs_init():
    class Plain(Sprite):
        pass

    class Sky(Game):
        made = 0

        def start(self):
            Plain(y=7)
            self.alive = [bool(Pipe(100, top=True)), bool(Pipe(200)), bool(Pipe(300))]

    p = play(Sky())
    p.step()
    assert [(pipe.seen, pipe.x, pipe.flip_y) for pipe in p.all(Pipe)] == [(100, 99, True), (200, 199, False)]
    assert (p.game.made, p.game.alive, p.one(Plain).y) == (2, [True, True, False], 7)


def test_spawn_and_maps_run_init_and_clone_does_not():
    class Bat(Sprite):
        pool = 3

        def __init__(self, hp=3):
            self.hp, self.home = hp, self.x

    class Cave(Game):
        tilemap = TileMap([".b"], tiles=cells(), legend={"b": Bat})

        def start(self):
            Bat.spawn(x=5, hp=9).clone(x=6)

    assert [(bat.hp, bat.home) for bat in play(Cave()).all(Bat)] == [(3, 24), (9, 5), (9, 5)]


def test_an_init_that_lacks_its_arguments_is_refused():
    class Sky(Game):
        made = 0
        tilemap = TileMap(["p"], tiles=cells(), legend={"p": Pipe})

    refuses(Sky, "__init__ its x", "defaults")


def test_a_sprite_class_can_count_its_sprites():
    class Ghost(Sprite):
        pool, count = 2, 0

        def start(self):
            self.number = Ghost.count
            Ghost.count += 1

        def update(self):
            self.total = self.count

    class Red(Ghost):
        pass

    class Maze(Game):
        def start(self):
            Ghost.spawn()
            Red.spawn()

        @command("again")
        def again(self):
            self.restart()

    p = play(Maze())
    for _ in range(2):
        p.step(2)
        assert [(ghost.number, ghost.total) for ghost in p.all(Ghost)] == [(0, 2), (1, 2)]
        p.say("again")


def test_a_name_cannot_be_state_of_both_a_class_and_its_sprites():
    class Ghost(Sprite):
        count = 0

        def update(self):
            Ghost.count += 1
            self.count += 1

    class Maze(Game):
        def start(self):
            Ghost.spawn()

    refuses(Maze, "both on a class and on its sprites")


def test_the_scene_that_shows_may_have_a_field_that_others_lack():
    class Level(Scene):
        dots = 2

    class Over(Scene):
        pass

    class Maze(Game):
        def start(self):
            self.go(Level)

        @command("eat")
        def eat(self):
            self.scene.dots -= 1
            if not self.scene.dots:
                self.go(Over)

    p = play(Maze())
    p.step()
    for _ in range(2):
        assert p.scene == Level
        p.say("eat")
        p.step()
    p.say("eat")
    with pytest.raises(GameFault, match='this has no "dots"'):
        p.step()


def test_the_games_init_can_declare_what_its_class_can():
    class Late(Game):
        def __init__(self):
            self.background = (10, 20, 30)
            self.hud = [Label("Best {self.best}", at=(100, 0))]
            self.board = Grid(1, 1, 1, sheet=cells(2))
            self.best = saved(0)

    p = play(Late(), screen=SMALL, saves={"best": 4})
    assert (p.labels, seen(p, (8, 8), (50, 50))) == (["Best 4"], [1, (10, 20, 30)])


def test_a_label_can_have_a_test_and_a_colour_in_numbers():
    class Flap(Game):
        state = "ready"
        hud = [
            Label("Tap", when=lambda self: self.state == "ready", color=(255, 0, 0)),
            Label("Over", when=lambda: game.state == "over", color=(0, 0, 255, 128)),
        ]

        @command(["crash", "fall"])
        def crash(self):
            self.state = "over"

    p = play(Flap())
    assert p.labels == ["Tap"]
    p.say("fall")
    p.step()
    assert p.labels == ["Over"]
    assert all(colour in json.dumps(p.bundle.document) for colour in ('"#ff0000"', '"#0000ff80"'))


def test_the_pause_button_keeps_off_a_label_at_the_top_right():
    class Board(Game):
        hud = [Label("Best", at=(316, 4), anchor="topright")]

    p = play(Board())
    p.tap(311, 9)
    p.step()
    assert not p.game.paused
    [label], [button] = (
        [item["clip"] for item in p.engine.draw() if item["id"] == id] for id in ("label", "buttonPause")
    )
    assert button[0] >= label[0] + label[2] or button[1] >= label[1] + label[3]
    p.press_button("Pause")
    p.step()
    assert p.game.paused


def test_str_takes_either_of_two_kinds():
    class Row(Game):
        row = [2, 0]

        def update(self):
            self.row.reverse()
            self.text = ", ".join(str(n or "blank") for n in self.row)

    p = play(Row())
    p.step()
    assert p.game.text == "blank, 2"


def test_a_command_is_held_until_the_last_of_its_keys_is_let_go():
    class Walk(Game):
        stops = 0

        @command(key=["ArrowLeft", "a"], button="←", release="stop")
        def left(self):
            pass

        def stop(self):
            self.stops += 1

        def update(self):
            self.down = held(self.left)

    p = play(Walk())
    p.hold("ArrowLeft")
    p.hold("a")
    p.hold_button("←")
    states = []
    for let_go in (lambda: p.release("a"), lambda: p.release("a"), p.lift, lambda: p.release("ArrowLeft")):
        let_go()
        p.step()
        states.append(tuple(fields(p.game, "down", "stops").values()))
    assert states == [(True, 0), (True, 0), (True, 0), (False, 1)]


class Way(Enum):
    LEFT, RIGHT = -1, 1


def churn(owner, amount):
    """Far too long to write out for each command."""

    def stir(least, gain):
        if owner.total % 7 < least:
            owner.total += amount * gain

    def stir_well(gain):
        stir(1, gain), stir(2, gain), stir(3, gain), stir(4, gain), stir(5, gain)

    stir_well(1), stir_well(2), stir_well(3), stir_well(4), stir_well(5)


@pytest.mark.parametrize("base", [Game, Sprite])
def test_commands_share_one_copy_of_a_long_method(base):
    def played(*keys):
        def slide(self, way: Way):
            churn(self, way.value)

        for key in keys:
            command(key=key, values={"way": Way.LEFT if key == "a" else Way.RIGHT})(slide)
        cls = type("Mover", (base,), {"total": 0, "slide": command("slide {way}")(slide)})

        class Stage(Game):
            def start(self):
                cls.spawn()

        return play(cls() if base is Game else Stage())

    few, p = played(), played(*"adefgh")
    assert 0 < json.dumps(p.bundle.document).count("%7") == json.dumps(few.bundle.document).count("%7")
    model = type("Model", (), {"total": 0})
    p.press("d")
    p.say("slide right")
    p.press("a")
    p.step()
    for amount in (1, 1, -1):
        churn(model, amount)
    assert (p.game if base is Game else p.one("Mover")).total == model.total


def test_a_long_method_that_needs_its_value_as_a_constant_still_builds():
    class Relay(Game):
        total, heard = 0, ""

        @command("one", values={"message": "one"})
        @command("two", values={"message": "two"})
        def send(self, message):
            churn(self, 1)
            broadcast(message)

        @on_message("one")
        def one(self):
            self.heard += "1"

        @on_message("two")
        def two(self):
            self.heard += "2"

    p = play(Relay())
    p.say("two")
    p.say("one")
    p.step(2)
    assert p.game.heard == "21"
