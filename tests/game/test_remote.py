"""A Fire TV remote, and keys as Android's view host delivers them."""

import pytest

from apl_sprites import Game, Scene, command, held
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play
from tests.game.helpers import game


class Tapping(Scene):
    @command("tapping", tap=True)
    def tap(self):
        game.log += "t"


class Spacing(Tapping):
    @command(key="Space", release="let_go")
    def space(self):
        game.log += "s"

    def let_go(self):
        game.log += "."

    def update(self):
        game.charge += held(self.space)


class Entering(Spacing):
    @command(key="Enter", repeat=True)
    def enter(self):
        game.log += "e"

    @command(key="MediaPlayPause")
    def own(self):
        game.log += "p"


class Remote(Game):
    log, charge = "", 0

    @command("one")
    def one(self):
        self.go(Tapping)

    @command("two")
    def two(self):
        self.go(Spacing)

    @command("three")
    def three(self):
        self.go(Entering)

    @command(key="Control", values={"mark": "c"})
    @command(key="Delete", values={"mark": "d"})
    @command(key="ArrowUp", values={"mark": "u"})
    def note(self, mark):
        self.log += mark


@pytest.fixture(scope="module")
def remote():
    return compile_game(Remote())


def entering(bundle, words):
    p = play(bundle, screen="tv")
    p.say(words)
    p.step()
    return p


def log(p):
    p.step()
    return p.game.log


@pytest.mark.parametrize("key", ["Select", "Enter"])
@pytest.mark.parametrize(("words", "given"), [("one", "tt"), ("two", "s.s."), ("three", "ee")])
def test_select_gives_enter_or_else_space_or_else_the_tap(remote, key, words, given):
    p = entering(remote, words)
    p.press(key)
    p.press(key)
    assert log(p) == given


def test_select_does_nothing_where_there_is_none_of_those(remote):
    p = play(remote)
    p.press("Select")
    assert log(p) == ""


@pytest.mark.parametrize(("key", "given"), [("Space", "s."), ("ArrowUp", "u")])
def test_a_key_up_with_no_key_down_is_a_press(remote, key, given):
    p = entering(remote, "two")
    p.release(key)
    p.press(key)
    p.release(key)
    assert log(p) == 3 * given


def test_select_is_held_from_its_first_repeat(remote):
    p = entering(remote, "two")
    p.hold("Select")
    assert log(p) == ""
    for _ in range(3):
        p.repeat("Select")
        p.step()
    p.release("Select")
    assert (log(p), p.game.charge) == ("s.", 3)


def test_select_repeats_a_command_that_asks_for_it(remote):
    p = entering(remote, "three")
    p.hold("Select")
    for _ in range(3):
        p.repeat("Select")
    p.release("Select")
    assert log(p) == "eee"


def test_a_key_that_went_down_in_one_scene_presses_nothing_in_the_next(remote):
    p = entering(remote, "one")
    p.hold("Enter")
    p.say("three")
    p.step()
    p.release("Enter")
    assert log(p) == "t"


def test_select_and_space_each_hold_the_command(remote):
    p = entering(remote, "two")
    p.hold("Space")
    p.press("Select")
    assert log(p) == "ss"
    p.release("Space")
    assert log(p) == "ss."


def test_play_pause_pauses_and_resumes(remote):
    p = entering(remote, "two")
    for paused in (True, False):
        p.hold("MediaPlayPause")
        p.step()
        p.repeat("MediaPlayPause")
        p.release("MediaPlayPause")
        p.step()
        assert p.game.paused is paused


def test_a_games_own_play_pause_comes_first_but_cannot_block_resuming(remote):
    p = entering(remote, "three")
    p.press("MediaPlayPause")
    assert (log(p), p.game.paused) == ("p", False)
    p.say("pause")
    p.step()
    p.press("MediaPlayPause")
    assert (log(p), p.game.paused) == ("p", False)


def test_androids_names_for_keys(remote):
    p = entering(remote, "two")
    for key in ("Control", "Ctrl", "Delete", "ForwardDel"):
        p.press(key)
    p.key("up", "Space", "Space")
    assert log(p) == "ccdds."


def test_the_bundle_says_where_a_remote_cannot_give_a_command(remote):
    lacking = {each["name"].split(".")[1]: each["off_remote"] for each in remote.skill["commands"]}
    assert (sorted(lacking["tap"]), lacking["space"], lacking["enter"]) == (["Entering", "Spacing"], ["Entering"], [])


class Keyless(Game):
    steps = 0

    @command("walk {count}")
    def walk(self, count: int):
        self.steps = 10 * self.steps + count


def test_play_pause_works_in_a_game_with_no_keys():
    p = play(Keyless())
    for paused in (True, False):
        p.press("MediaPlayPause")
        p.step()
        assert p.game.paused is paused


def test_directives_within_one_frame_all_count_in_order():
    p = play(Keyless())
    for count in (1, 1, 2, 3, 3, 4):
        value = f"${{eval('$'+'{{[[0,{count}]]}}')}}"
        p.engine.execute([{"type": "SetValue", "componentId": "game", "property": "cmd", "value": value}], settle=False)
    p.step()
    assert p.game.steps == 112334


def test_finish_closes_the_document():
    p = play(Keyless())
    p.engine.execute([{"type": "Finish"}])
    p.step()
    assert (p.finished, p.ended, p.game.steps) == (True, True, 0)
