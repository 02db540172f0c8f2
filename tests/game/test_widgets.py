"""Bars, panels, a sprite's hud, and how the screen is shared."""

import itertools

import pytest

from apl_sprites import Bar, Button, Game, Label, Panel, Scene, Sprite, command, on_tap
from apl_sprites.compiler import compile_game
from apl_sprites.simulator import SCREENS
from apl_sprites.testing import play
from tests.game.helpers import SMALL, cells, file, game, refuses, seen, strip, work

RED, BLUE, GREY = (255, 0, 0), (0, 0, 255), (128, 128, 128)


class Gauges(Game):
    hud = [
        Bar("health", "most", at=(10, 60), size=(100, 10), color="red", background="blue"),
        Panel(at=(160, 100), size=(100, 40), color=GREY, radius=12, when="health < 5"),
        Bar(lambda self: self.friend.health, 10, at=(10, 80), size=(100, 10), color="red"),
    ]
    health, most, friend = 10, 10, None

    def start(self):
        self.friend = Friend.spawn()

    @command("set {health} of {most}")
    def set(self, health, most):
        self.health, self.most, self.friend.health = health, most, health


class Friend(Sprite):
    health = 10


@pytest.fixture(scope="module")
def gauges():
    return compile_game(Gauges())


@pytest.mark.parametrize(
    ("words", "filled"), [("3 of 10", 1), ("3 of 4", 2), ("0 of 5", 0), ("9 of 2", 3), ("1 of 0", 0)]
)
def test_a_bar_fills_to_its_share(gauges, words, filled):
    p = play(gauges, screen=SMALL)
    p.say("set " + words)
    p.step()
    assert seen(p, (38, 65), (83, 65), (108, 65), (113, 65)) == [RED] * filled + [BLUE] * (3 - filled) + [None]


def test_a_panel_shows_when_told_and_a_bar_follows_another_sprite(gauges):
    p = play(gauges, screen=SMALL)
    places = (210, 120), (161, 101), (45, 85), (55, 85)
    assert seen(p, *places) == [None, None, RED, RED]
    p.say("set 4 of 10")
    p.step()
    assert seen(p, *places) == [GREY, None, RED, None]


class Imp(Sprite):
    sheet, pool = cells(2), 20
    hud = [
        Bar("health", 4, at=(0, -12), size=(20, 4), anchor="bottom", color="red", background="blue"),
        Label("{health} left", at=(0, 10), anchor="top", when="health < 4"),
    ]
    health = 4

    @command("hit")
    def hit(self):
        self.health, self.frame, self.angle = 2, 1, 45
        self.x += 100

    @command("hide")
    def hide(self):
        self.visible = False


class Note(Sprite):
    hud = [Label("{words} {score}", anchor="center")]
    pool, words = 2, ""

    def start(self):
        yield
        yield
        self.destroy()


class Cave(Game):
    score = 7

    def start(self):
        Imp.spawn(x=50, y=80)

    @command("note", values={"words": "<b>&"})
    @command("again", values={"words": "${1}"})
    def note(self, words):
        Note.spawn(x=160, y=40, words=words)


@pytest.fixture(scope="module")
def cave():
    return compile_game(Cave())


def test_a_sprites_hud_moves_and_hides_with_it_but_does_not_turn(cave):
    p = play(cave, screen=SMALL)
    assert (p.labels, seen(p, (50, 80), (42, 66), (58, 66))) == ([], [0, RED, RED])
    p.say("hit")
    p.step()
    assert (p.labels, seen(p, (150, 80), (159, 80), (142, 66), (158, 66))) == (["2 left"], [1, 1, RED, BLUE])
    p.say("hide")
    p.step()
    assert (p.labels, seen(p, (142, 66))) == ([], [None])


def test_floating_text_needs_no_sheet_and_shows_as_typed_from_its_first_frame(cave):
    p = play(cave)
    for phrase, text in [("note", "<b>& 7"), ("again", "${1} 7")] * 2:
        p.say(phrase)
        p.step()
        assert p.labels == [text]
        p.step(3)
        assert p.labels == []


def test_widgets_that_rest_cost_nothing():
    def idle(widgets):
        walker = type("Walker", (Sprite,), {"sheet": cells(), "pool": 9, "hud": widgets, "health": 3})

        class Crowd(Game):
            hud = widgets[:2]
            health = 3

            def start(self):
                for n in range(9):
                    walker.spawn(x=20 * n, health=n)

            @command("hit")
            def hit(self):
                self.health = walker.first().health = 1

        p = play(Crowd())
        p.step(2)
        return work(p)

    assert idle([Bar("health", 9), Panel(when="health > 2"), Label("{health}")]) == idle([])


def test_a_sprites_own_hud_is_left_alone():
    class Pilot(Sprite):
        hud = 3

        def update(self):
            self.hud += 1

    class Sky(Game):
        def start(self):
            Pilot.spawn()

    p = play(Sky())
    p.step()
    assert p.one(Pilot).hud == 4


class Crowded(Game):
    hud = [Label("{text}", at=(4, 4), size=5), Label("Bottom", at=(2, 158), anchor="bottomleft")]
    text = ""

    def start(self):
        self.text = "質問" * 30

    @command(button="Left", key="ArrowLeft")
    @command(button="Fire")
    def fire(self):
        pass


class Crab(Sprite):
    sheet = cells()

    @on_tap
    def poke(self):
        game.pokes += 1


class Beach(Game):
    size, pokes = (160, 200), 0

    def start(self):
        Crab.spawn(x=152, y=8)

    @command(button="Serve")
    def serve(self):
        pass


def overlap(a, b):
    return all(a[n] + 0.6 < b[n] + b[n + 2] and b[n] + 0.6 < a[n] + a[n + 2] for n in (0, 1))


@pytest.mark.parametrize("cls", [Crowded, Beach])
def test_the_screens_buttons_stay_off_a_stage_that_needs_its_edges(cls):
    bundle = compile_game(cls())
    for screen in SCREENS:
        with play(bundle, screen=screen) as p:
            drawn = p.engine.draw()
        boxes = [item["box"] for item in drawn if item["id"].startswith(("stage", "button"))]
        assert len(boxes) > 2
        assert not any(itertools.starmap(overlap, itertools.combinations(boxes, 2))), screen
        assert min(item["fontSize"] for item in drawn if item["type"] == "Text") >= 14


def test_a_pause_dims_the_screen_and_says_so():
    class Bright(Game):
        background = "white"

    p = play(Bright(), screen=SMALL)
    p.press_button("Pause")
    p.step()
    assert "Paused" in [item.get("text") for item in p.engine.draw()]
    assert max(seen(p, (20, 20))[0]) < 128


@pytest.mark.parametrize("pictured", [False, True])
def test_the_margins_are_filled_from_each_scenes_background(pictured):
    class Night(Scene):
        background = file("night.png", strip(1)) if pictured else (40, 40, 40)

    class Day(Game):
        background = "red"

        @command("night")
        def night(self):
            self.go(Night)

    p = play(Day(), screen="round")
    assert seen(p, (160, -30), (160, 190)) == [RED, RED]
    p.say("night")
    p.step()
    assert seen(p, (160, -30), (160, 190)) == [0, 0]


@pytest.mark.parametrize(
    ("hud", "words"),
    [
        ([Bar("helth", 3)], ['"helth"', '"health"']),
        ([Bar("name", 3)], ["number"]),
        ([Panel(at=(400, 0))], ["this panel is off the stage"]),
        ([Panel(color="gren")], ['"green"']),
        ([Button("Go")], ["a Button belongs to a command"]),
    ],
)
def test_mistakes(hud, words):
    refuses(type("Mistaken", (Game,), {"hud": hud, "health": 3}), *words)


class Race(Game):
    laps = 0

    def start(self):
        yield self.notice({"en-US": "Ready <1>?", "ja-JP": "用意"})
        while self.laps < 2:
            yield
        yield self.notice({"en-US": f"{self.laps} laps", "ja-JP": "終了"}, final=True)
        self.laps = -1

    @command({"en-US": "lap", "ja-JP": "一周"})
    def lap(self):
        self.laps += 1


@pytest.fixture(scope="module")
def race():
    return compile_game(Race())


def test_a_command_ends_a_notice_and_runs_unless_the_notice_is_final(race):
    p = play(race, screen="portrait")
    p.wait(1)
    assert (p.labels, p.game.time) == (["Ready <1>?", "Tap, or say “continue”"], 0)
    for _ in range(3):
        p.say("lap")
        p.step(2)
    p.tap(5, 5)
    p.wait(1)
    assert (p.labels[0], p.game.laps) == ("2 laps", 2)
    p.tap(5, -50)
    p.step()
    p.press_button("Pause")
    p.step()
    p.say("lap")
    p.step()
    assert (p.labels, p.game.laps, p.game.paused) == ([], -1, True)


@pytest.mark.parametrize(("action", "given"), [("press", "Select"), ("say", "続けて")])
def test_a_notice_names_the_devices_control_in_the_players_language(race, action, given):
    p = play(race, screen="tv", locale="ja-JP")
    assert p.labels == ["用意", "選択ボタン、または「続けて」"]
    getattr(p, action)(given)
    p.step()
    assert p.labels == []
