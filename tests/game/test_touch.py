import pytest

from apl_sprites import Game, Sprite, command, held, on_drag, on_tap
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play
from tests.game.helpers import SMALL, cells, game, seen


class Card(Sprite):
    sheet, pool = cells(), 3
    hitbox = (2, 2)
    taps = 0

    @on_tap
    def tapped(self):
        self.taps += 1

    @on_drag
    def dragged(self, x, y):
        self.x, self.y = x, y


class Balloon(Sprite):
    sheet, anchor, scale = cells(), "feet", 2

    @on_tap
    def pop(self, x, y):
        game.popped = x, y
        self.destroy()


class Table(Game):
    popped = None
    finger = (0.0, 0.0, False)

    def start(self):
        Card.spawn(x=50, y=50)
        Card.spawn(x=60, y=50)
        Card.spawn(x=100, y=50, visible=False)
        Balloon.spawn(x=200, y=80)

    def update(self):
        self.finger = self.pointer_x, self.pointer_y, self.pointer_down

    @command("scroll", button="Scroll")
    def scroll(self):
        self.camera_x = 100

    @command("discard")
    def discard(self):
        Card.first().destroy()
        Card.spawn(x=10, y=10)


@pytest.fixture(scope="module")
def table():
    return compile_game(Table())


def places(p):
    return [(round(card.x), round(card.y)) for card in p.all(Card)]


@pytest.mark.parametrize("screen", ["show5", "round", "show8", "portrait"])
def test_the_pointer_is_in_stage_units_on_every_screen(table, screen):
    p = play(table, screen=screen)
    for act, expected in [
        (lambda: p.touch(30, 100), (30, 100, 1)),
        (lambda: p.drag(250, 9), (250, 9, 1)),
        (p.lift, (250, 9, 0)),
    ]:
        act()
        p.step()
        assert p.game.finger == pytest.approx(expected, abs=0.5)


def test_a_tap_goes_once_to_the_top_sprite_that_shows_there(table):
    p = play(table)
    for x in (44, 55, 55, 100, 80):
        p.tap(x, 50)
    p.step(3)
    assert [card.taps for card in p.all(Card)] == [1, 2, 0]


def test_the_top_sprite_is_the_one_drawn_last_even_in_a_slot_that_was_used_before():
    class Chip(Sprite):
        sheet, pool = cells(8), 2

        @on_tap
        def tapped(self):
            game.tapped = self.frame

    class Pile(Game):
        tapped = made = 0

        @command("deal")
        def deal(self):
            if self.made > 1:
                Chip.first().destroy()
            self.made += 1
            Chip.spawn(x=50, y=50, frame=self.made)

    p = play(Pile(), screen=SMALL)
    for _ in range(5):
        p.say("deal")
        p.tap(50, 50)
        p.step()
        assert [p.game.tapped] == seen(p, (50, 50))


def test_a_tap_allows_for_anchor_scale_and_camera(table):
    p = play(table)
    p.press_button("Scroll")
    p.step()
    p.tap(100, 84)
    p.tap(186, 50)
    p.step()
    assert p.game.popped is None
    p.tap(86, 50)
    p.step()
    assert (p.game.popped, p.all(Balloon)) == (pytest.approx((186, 50), abs=0.5), [])


def test_a_drag_keeps_the_sprite_that_it_began_on(table):
    p = play(table)
    p.touch(44, 50)
    p.drag(60, 50)
    p.step()
    p.drag(150, 100)
    p.lift()
    p.touch(10, 10)
    p.drag(60, 50)
    p.drag(20, 20)
    p.step()
    assert places(p) == [(150, 100), (60, 50), (100, 50)]


def test_a_drag_ends_with_its_sprite(table):
    p = play(table)
    p.touch(44, 50)
    p.say("discard")
    p.drag(150, 100)
    p.step()
    assert places(p) == [(60, 50), (100, 50), (10, 10)]


def test_a_paused_game_ignores_taps(table):
    p = play(table)
    p.press_button("Pause")
    p.step()
    p.tap(44, 50)
    p.press_button("Pause")
    p.step(2)
    assert p.first(Card).taps == 0


def test_a_touch_never_makes_a_script_skip_ahead():
    class Clock(Game):
        ticks = 0

        def start(self):
            while True:
                yield
                self.ticks += 1

    p = play(Clock())
    for _ in range(5):
        p.tap(10, 10)
        p.step()
    assert p.game.ticks == 5


def test_a_tap_that_a_sprite_takes_gives_no_command():
    class Tower(Sprite):
        sheet, pool = cells(), 4
        level = 1

        @on_tap
        def upgrade(self):
            self.level += 1

    class Field(Game):
        releases = 0
        is_held = False

        @command("build {level}", tap=True, key="b", release="finish")
        def build(self, level=1):
            Tower.spawn(x=self.pointer_x, y=self.pointer_y, level=level)

        def finish(self):
            self.releases += 1

        def update(self):
            self.is_held = held(self.build)

    p = play(Field())
    for x, is_held in [(50, True), (50, False), (100, True)]:
        p.touch(x, 50)
        p.step()
        assert p.game.is_held == is_held
        p.lift()
    p.press("b")
    p.step()
    assert [tower.level for tower in p.all(Tower)] == [2, 1, 1]
    assert p.game.releases == 3
