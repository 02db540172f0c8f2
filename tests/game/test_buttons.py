"""Placed buttons, a remote's focus, and swipes."""

import pytest

from apl_sprites import Button, Game, Scene, Sprite, command, held, on_drag, on_tap
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play
from tests.game.helpers import SMALL, cells, game, refuses, seen

GOLD = (255, 210, 63)


class Card(Sprite):
    sheet, pool = cells(), 3
    mark = ""

    @on_tap
    def take(self):
        game.log += self.mark
        self.destroy()


class Shop(Game):
    log, price, charge = "", 1, 0

    def start(self):
        for n, mark in enumerate("xyz"):
            Card.spawn(x=40 + 100 * n, y=120, mark=mark)

    @command("buy", button=Button("Buy for {price}", at=(10, 40), size=(80, 24), when="price < 3"))
    def buy(self):
        self.log += "b"
        self.price += 1

    @command(button=Button(at=(140, 52), anchor="center", size=(24, 24), sheet=cells(3), cell=2), release="let_go")
    def wind(self):
        self.log += "w"

    def let_go(self):
        self.log += "."

    def update(self):
        self.charge += held(self.wind)

    @command(tap=True)
    def miss(self):
        self.log += "m"


@pytest.fixture(scope="module")
def shop():
    return compile_game(Shop())


def log(p, *keys):
    for key in keys:
        p.press(key)
    p.step()
    return p.game.log


def test_a_placed_button_takes_the_touch_while_it_shows(shop):
    p = play(shop, screen=SMALL)
    assert seen(p, (140, 52)) == [2]
    for buttons in (["Buy for 1", "wind", "Pause"], ["Buy for 2", "wind", "Pause"], ["wind", "Pause"]):
        assert p.buttons == buttons
        p.tap(15, 60)
        p.step()
    p.hold_button("wind")
    p.step(3)
    p.lift()
    assert (log(p), p.game.charge) == ("bbmw.", 3)


def test_the_focus_starts_on_the_first_and_goes_where_the_arrows_point(shop):
    p = play(shop, screen="tv")
    assert seen(p, (14, 52)) == [GOLD]
    assert log(p, "Select", "ArrowLeft", "ArrowRight", "Select") == "bw."
    assert seen(p, (14, 52)) != [GOLD]
    assert log(p, "ArrowDown", "ArrowRight") == "bw."
    [(left, top, width, height)] = [item["box"] for item in p.engine.draw() if item["id"] == "focus"]
    assert (left + width / 2, top + height / 2) == pytest.approx(p.stage_to_screen(p.engine.draw())(240, 120), abs=1)
    assert log(p, "Select") == "bw.z"
    assert log(p, "Select") == "bw.zb"  # The card has gone, and now the button.
    assert log(p, "Select") == "bw.zbw."


def test_the_focus_is_hidden_from_those_who_touch(shop):
    p = play(shop, screen=SMALL)
    assert seen(p, (14, 52)) != [GOLD]
    log(p, "ArrowUp")
    assert seen(p, (14, 52)) == [GOLD]


def test_a_paused_game_keeps_its_focus_still(shop):
    p = play(shop, screen="tv")
    assert log(p, "MediaPlayPause") == log(p, "ArrowRight", "Select") == log(p, "MediaPlayPause") == ""
    assert log(p, "Select") == "b"


class Spaced(Scene):
    shown = True

    @command(key="Space")
    def space(self):
        game.log += "s"

    @command(button=Button("Once", when="shown"))
    def once(self):
        game.log += "o"
        self.shown = False


class Entered(Spaced):
    @command(key="Enter", button="Enter")
    def enter(self):
        game.log += "e"


class Steered(Spaced):
    @command(key="ArrowLeft", button="←")
    def left(self):
        game.log += "l"


class Menus(Game):
    log = ""

    @command("spaced", values={"scene": Spaced})
    @command("entered", values={"scene": Entered})
    @command("steered", values={"scene": Steered})
    def show(self, scene):
        self.go(scene)


def test_select_gives_enter_or_the_focused_button_or_space_and_a_tv_hides_what_the_remote_gives():
    p = play(Menus(), screen="tv")
    for words, given in [("spaced", "os"), ("entered", "ee"), ("steered", "ss")]:
        p.say(words)
        p.step()
        assert p.buttons == ["Once", "Pause"]
        log(p, "Select")
        assert log(p, "Select").endswith(given)


def test_a_sprites_button_reads_its_first_sprite():
    class Gun(Sprite):
        shots = 2

        @command("fire", button=Button("Fire {shots}", at=(10, 100), when="shots"))
        def fire(self):
            self.shots -= 1

    class Range(Game):
        def start(self):
            Gun.spawn()

    p = play(Range())
    for text in ("Fire 2", "Fire 1"):
        p.press_button(text)
        p.step()
    assert p.buttons == ["Pause"]
    assert '"accessibilityLabel": "fire"' in str(p.bundle.document).replace("'", '"')


class Slider(Sprite):
    sheet = cells()

    @on_drag
    def follow(self, x, y):
        self.x = x


def swiping(with_sprite):
    class Board(Game):
        log = ""

        def start(self):
            if with_sprite:
                Slider.spawn(x=20, y=20)

        @command(swipe="left", values={"mark": "l"})
        @command(swipe="right", values={"mark": "r"})
        @command(swipe="up", values={"mark": "u"})
        @command(swipe="down", values={"mark": "d"})
        @command(tap=True, values={"mark": "t"})
        @command(button="Run", release="stop", values={"mark": "("})
        def note(self, mark):
            self.log += mark

        def stop(self):
            self.log += ")"

    return play(Board())


@pytest.mark.parametrize("with_sprite", [False, True])
def test_a_swipe_counts_once_and_is_no_tap(with_sprite):
    p = swiping(with_sprite)
    for direction in ("left", "right", "up", "down"):
        p.swipe(direction)
    p.touch(100, 100)
    p.drag(104, 102)
    p.lift()
    p.touch(100, 100)
    for x in (120, 160, 200):
        p.drag(x, 90)
    assert log(p) == "lrudtr"
    p.touch(20, 20)
    p.drag(90, 20)
    p.lift()
    assert log(p) == "lrudtr" + "r" * (not with_sprite)


def test_one_finger_can_hold_a_button_and_swipe():
    p = swiping(False)
    p.hold_button("Run")
    p.swipe("up")
    p.swipe("up")
    p.lift()
    assert log(p) == "(uu)"


def test_two_commands_cannot_share_a_swipe():
    class Twice(Game):
        @command(swipe="up")
        @command(swipe="up")
        def jump(self):
            pass

    refuses(Twice, 'the swipe "up" is taken')


@pytest.mark.parametrize(("screen", "others"), [("tv", ["Cheer"]), ("round", [])])
def test_an_open_questions_choices_have_the_focus_and_a_round_screens_row(screen, others):
    class Poll(Game):
        log = ""

        def start(self):
            self.log += (yield self.ask("Which?", ["red", "green", "blue"])) or ""

        @command(button="Cheer")
        def cheer(self):
            self.log += "!"

    p = play(Poll(), screen=screen)
    p.until(lambda: p.listening)
    log(p, "ArrowRight")
    assert p.buttons == [*others, "red", "green", "blue", "Pause"]
    assert [item.get("backgroundColor", ())[:3] for item in p.engine.draw()].count(GOLD) == 1
    p.press("Select")
    p.until(lambda: p.game.log)
    assert log(p, "Select") == "green!"


def test_a_button_is_as_wide_as_the_longest_text_of_its_field():
    class Seeds(Game):
        short, long = "pea", "pea"

        @command(button=Button("Seed: {short}", at=(4, 10)))
        def one(self):
            self.short = "corn" if self.short == "pea" else "pea"

        @command(button=Button("Seed: corn", at=(4, 40)))
        def two(self): ...

        @command(button=Button("Seed: {long}", at=(4, 70)))
        def three(self):
            self.long = "watermelon"

        @command(button=Button("Seed: watermelon", at=(4, 100)))
        def four(self): ...

    p = play(Seeds())
    widths = {item["id"]: item["box"][2] for item in p.engine.draw()}
    assert widths["button0"] == widths["button1"] < widths["button2"] == widths["button3"]
