"""The order of one tick, and messages."""

import pytest

from apl_sprites import (
    Camera,
    Clip,
    Event,
    Events,
    Game,
    Physics,
    Scene,
    Sprite,
    broadcast,
    command,
    on_event,
    on_message,
    on_wall,
    overlaps,
)
from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.game.helpers import SMALL, cells, game, refuses, seen, trace


def test_the_steps_of_a_tick_run_in_order():
    class Front(Sprite):
        sheet = cells()
        layer = 1

        def update(self):
            game.log.append("front")

    class Back(Sprite):
        sheet = cells()
        clips = {"only": Clip([0], fps=20)}
        events = Events(Event("only", 0, "note"))
        physics = Physics(edges="stop")
        vx = -20

        def start(self):
            while True:
                yield
                game.log.append("script")

        def update(self):
            game.log.append("back")

        def pose(self):
            game.log.append("pose")
            return "only"

        @overlaps(Front)
        def meet(self, front):
            game.log.append("overlap")

        @on_wall
        def bump(self):
            game.log.append("wall")

        @on_event("note")
        def note(self):
            game.log.append("event")

    class Order(Game):
        log = ["start"]

        def start(self):
            Front.spawn(x=8, y=8)
            Back.spawn(x=8, y=8)
            broadcast("hello")

        @command("go")
        def go_on(self):
            self.log.append("command")

        @on_message("hello")
        def hear(self):
            self.log.append("message")

        def update(self):
            self.log.append("game")

    p = play(Order())
    assert p.game.log == ["start", "pose", "event"]
    p.say("go")
    p.step()
    assert " ".join(p.game.log[3:]) == "command message overlap script game back front wall pose event"


def test_start_and_pose_come_before_the_first_frame_and_update_in_the_next_tick():
    class Pop(Sprite):
        sheet = cells(3)
        clips = {"plain": Clip([0]), "ready": Clip([2])}
        updates = 0
        vy = 20

        def start(self):
            self.x = 100
            yield
            self.x = 200

        def update(self):
            self.updates += 1

        def pose(self):
            return "ready" if self.x else "plain"

    class Stage(Game):
        @command("pop")
        def pop(self):
            Pop.spawn(y=50)

    p = play(Stage(), screen=SMALL)
    p.say("pop")
    p.step()
    pop = p.one(Pop)
    assert seen(p, (100, 50)) == [2]
    assert trace(p, lambda: (pop.x, pop.y, pop.updates), 2) == [(100, 50, 0), (200, 51, 1)]


def test_writes_are_live_and_in_order():
    class Target(Sprite):
        hp = 10

    class Bullet(Sprite):
        pool = 5
        rank = 0

        def update(self):
            game.score += 1
            self.rank = game.score
            Target.first().hp -= 1

    class Range(Game):
        score = 0

        def start(self):
            Target.spawn()
            for _ in range(5):
                Bullet.spawn()

    p = play(Range())
    p.step()
    assert (p.game.score, p.one(Target).hp, [b.rank for b in p.all(Bullet)]) == (5, 5, [1, 2, 3, 4, 5])


def test_an_update_that_only_reads_sees_others_as_they_were_when_updates_began():
    class Writer(Sprite):
        def update(self):
            self.x += 1
            game.score += 10

    class Reader(Sprite):
        saw = (0, 0)

        def update(self):
            self.saw = Writer.first().x, game.score

    class Room(Game):
        score = 0

        def start(self):
            Writer.spawn()
            Reader.spawn()

        def update(self):
            self.score += 1

    p = play(Room())
    p.step(2)
    assert p.one(Reader).saw == (1, 12)


def test_the_camera_moves_after_motion():
    class Car(Sprite):
        vx = 200

    class Road(Game):
        camera = Camera(Car)

        def start(self):
            Car.spawn(x=160)

    p = play(Road())
    assert trace(p, lambda: p.game.camera_x, 3) == [0, 10, 20]


@pytest.mark.parametrize("rate", [1, 7, 20, 30, 60])
def test_speeds_and_time_are_in_seconds_at_any_rate(rate):
    class Car(Sprite):
        vx, vy = 42, -21

    class Road(Game):
        fps = rate
        now = 0

        def start(self):
            Car.spawn()

        def update(self):
            self.now = self.time

    p = play(Road())
    p.step(2 * rate)
    assert (p.one(Car).x, p.one(Car).y, p.game.now) == pytest.approx((84, -42, 2))


def test_messages_arrive_in_order_in_the_next_tick_at_every_living_receiver():
    class Ear(Sprite):
        pool = 3

        @on_message("word")
        def hear(self, word, number):
            game.log.append(f"{self.x}{word}{number}")

        @on_message("bye")
        def leave(self, x):
            if self.x == x:
                self.destroy()

    class Hall(Game):
        log = ["-"]

        def start(self):
            Ear.spawn(x=1)
            Ear.spawn(x=2)

        @command("speak")
        def speak(self):
            number = 5
            broadcast("word", "a", number)
            number += 1
            broadcast("bye", 1)
            broadcast("word", "${b}", number)

        @on_message("word")
        def note(self):
            self.log.append("game")

    p = play(Hall())
    p.say("speak")
    p.step()
    assert p.game.log == ["-"]
    p.step(3)
    assert p.game.log[1:] == ["game", "1a5", "2a5", "game", "2${b}6"]


def test_a_reply_waits_for_the_next_tick():
    class Echo(Game):
        heard = 0

        def start(self):
            broadcast("ping", 1)

        @on_message("ping")
        def hear(self, count):
            self.heard = count
            broadcast("ping", count + 1)

    p = play(Echo())
    assert trace(p, lambda: p.game.heard, 4) == [0, 1, 2, 3]


def test_a_message_carries_sprites_and_lists_and_can_start_a_script():
    class Bee(Sprite):
        pool = 2

        def start(self):
            broadcast("born", self, [self.x, 1])

    class Hive(Game):
        total = 0

        def start(self):
            Bee.spawn(x=3)
            Bee.spawn(x=4)

        @on_message("born")
        def count(self, bee, numbers):
            bee.y = sum(numbers)
            yield
            self.total += 1

    p = play(Hive())
    p.step(3)
    assert ([bee.y for bee in p.all(Bee)], p.game.total) == ([4, 5], 1)


def test_only_the_scene_that_is_showing_receives():
    class Here(Scene):
        @on_message("knock")
        def answer(self):
            game.log += "here"

    class There(Here):
        def answer(self):
            game.log += "there"

    class House(Game):
        log = ""

        def start(self):
            self.go(Here)

        @command("knock")
        def knock(self):
            broadcast("knock")
            self.go(There)

    p = play(House())
    p.say("knock")
    p.step(3)
    assert p.game.log == "there"


def test_a_flood_of_messages_is_a_fault():
    class Flood(Game):
        def update(self):
            for n in range(2049):
                broadcast("drop", n)

        @on_message("drop")
        def drop(self):
            pass

    with pytest.raises(GameFault, match="more than 2048 messages"):
        play(Flood()).step()


def test_mistakes_in_messages():
    class Listening(Game):
        @on_message("hello")
        def hear(self, word):
            pass

    class Misspelt(Listening):
        def start(self):
            broadcast("helo", 1)

    class Uneven(Listening):
        def start(self):
            broadcast("hello", 1)
            broadcast("hello")

    class TooFew(Listening):
        def start(self):
            broadcast("hello")

    refuses(Misspelt, 'nothing receives the message "helo"', '"hello"')
    refuses(Uneven, "sent with 1 arguments elsewhere")
    refuses(TooFew, "word")
