"""Keys, buttons and fingers that stay down: `release` and `held`."""

import pytest

from apl_sprites import Game, Scene, Sprite, command, held
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play
from tests.game.helpers import game


class Walker(Sprite):
    pushed = False

    @command("left", key=["ArrowLeft", "a"], button="←", release="stay")
    def left(self):
        self.vx = -20

    @command("right", key="ArrowRight", button="→", release="stay")
    def right(self):
        self.vx = 20

    def stay(self):
        self.vx = 0

    @command("push", key="Space", button="Push", tap=True)
    def push(self):
        pass

    def update(self):
        self.pushed = held(self.push)


class Walk(Game):
    def start(self):
        Walker.spawn()


@pytest.fixture(scope="module")
def walk():
    return compile_game(Walk())


def test_a_spoken_command_goes_on_and_a_key_or_button_is_released(walk):
    p = play(walk)
    walker = p.one(Walker)
    p.say("left")
    p.step(5)
    assert walker.x == -5
    p.hold("ArrowRight")
    p.step(2)
    p.release("ArrowRight")
    p.step(5)
    assert walker.x == -3
    p.hold_button("→")
    p.step(4)
    p.lift()
    p.step(5)
    assert walker.x == 1


def test_a_cancelled_touch_releases_its_button(walk):
    p = play(walk)
    p.hold_button("→")
    p.step()
    p.pointer("cancel", 0, 0)
    p.step()
    assert p.one(Walker).vx == 0


@pytest.mark.parametrize(("let_go", "speed"), [("ArrowLeft", 20), ("ArrowRight", -20)])
def test_the_key_that_is_still_down_takes_over(walk, let_go, speed):
    p = play(walk)
    p.hold("ArrowLeft")
    p.hold("ArrowRight")
    p.step()
    p.release(let_go)
    p.step()
    assert p.one(Walker).vx == speed


def test_a_button_that_goes_with_its_scene_is_still_let_go():
    class Menu(Scene):
        @command(button="Go")
        def leave(self):
            game.go(Level)

    class Level(Scene):
        def update(self):
            game.down = held(Menu.leave)

    class Whole(Game):
        down = False

        def start(self):
            self.go(Menu)

    p = play(Whole())
    p.hold_button("Go")
    p.step(2)
    assert p.game.down
    p.lift()
    p.step()
    assert not p.game.down


def test_a_key_up_alone_is_a_press_and_a_release(walk):
    p = play(walk)
    p.say("left")
    p.release("ArrowLeft")
    p.step()
    assert p.one(Walker).vx == 0


def test_a_key_that_is_let_go_in_a_pause_is_released(walk):
    p = play(walk)
    p.hold("ArrowLeft")
    p.step()
    p.press_button("Pause")
    p.step()
    p.release("ArrowLeft")
    p.step()
    p.press_button("Pause")
    p.step(3)
    assert (p.one(Walker).x, p.one(Walker).vx) == (-2, 0)


def test_held_follows_keys_buttons_and_the_finger_but_not_speech(walk):
    p = play(walk)
    walker = p.one(Walker)
    for down, up in [
        (lambda: p.hold("Space"), lambda: p.release("Space")),
        (lambda: p.hold_button("Push"), p.lift),
        (lambda: p.touch(50, 50), p.lift),
    ]:
        down()
        p.step(3)
        assert walker.pushed
        up()
        p.step()
        assert not walker.pushed
    p.say("push")
    p.step()
    assert not walker.pushed
