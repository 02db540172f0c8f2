"""Names that are built in, the shape of the document, and art that is wrong."""

import json

import pytest

from apl_sprites import Clip, Game, Sheet, Sprite, command
from apl_sprites.testing import play
from tests.game.helpers import SMALL, cells, file, refuses, seen, strip

SHEET = cells(2)


def stage_for(cls):
    class Stage(Game):
        def start(self):
            cls.spawn(x=50, y=50)

    return Stage


def test_the_document_has_the_names_that_stay():
    class Rabbit(Sprite):
        sheet, clips, pool = SHEET, {"hop": Clip([0, 1])}, 3

        @command("hop")
        def hop(self):
            self.y -= 1

    p = play(stage_for(Rabbit)())
    document = p.bundle.document
    assert document["layouts"]["Rabbit"]["item"]["type"] == "Sprite"
    assert json.dumps(document).count('"handleTick"') == 1
    assert p.engine.eval("${cmd}", "Rabbit") == []


@pytest.mark.parametrize("name", ["Button", "Text", "Frame", "Image", "うさぎ"])
def test_a_class_may_have_a_name_that_the_document_uses(name):
    def move(self):
        self.x += 50

    cls = type(name, (Sprite,), {"sheet": SHEET, "move": command("move", key="m", button="Move")(move)})
    p = play(stage_for(cls)(), screen=SMALL)
    p.say("move")
    p.press("m")
    p.press_button("Move")
    p.step()
    assert seen(p, (200, 50)) == [0]


def test_a_users_own_names_hide_the_later_built_ins():
    class Gun(Sprite):
        clip, gravity, events, physics = 6, 2, 0, 1

        def update(self):
            self.clip -= self.gravity
            self.events += self.physics

        def glide(self):
            return self.clip

    class Range(Game):
        time, camera, music, paused, scene = 10, 0, 0, True, "one"

        def start(self):
            Gun.spawn()

        def update(self):
            self.time -= self.paused
            self.camera, self.music, self.scene = Gun.first().glide(), self.music + 1, "two"

    p = play(Range())
    p.step(2)
    gun = p.one(Gun)
    assert (gun.clip, gun.events, gun.y, p.game.time, p.game.camera, p.game.music) == (2, 2, 0, 8, 4, 2)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"anchor": "foot"}, ["anchor"]),
        ({"pool": 0}, ["pool", "from 1 to"]),
        ({"x": "left"}, ["x", "a number"]),
        ({"sheet": "hero.png"}, ['Sheet("hero.png"']),
        ({"update": 3}, ["update is a hook"]),
        ({"sheet": Sheet("no such hero.png")}, ["test_declarations.py:", "no such hero.png"]),
        ({"sheet": Sheet(file("hero.png", strip(4)), columns=3)}, ["test_declarations.py:", "64", "3"]),
    ],
)
def test_mistakes(settings, words):
    refuses(stage_for(type("Hero", (Sprite,), settings)), *words)
