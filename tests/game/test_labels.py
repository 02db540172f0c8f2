from datetime import timedelta

import pytest

from apl_sprites import Game, Label, Question, Scene, Sprite, command
from apl_sprites.testing import play
from tests.game.helpers import SMALL, refuses, work

AWKWARD = [
    "${1+1}",
    "#{1+1}",
    "@home",
    "@k",
    "<b>bold</b>",
    "a & b &amp; &#65;",
    "'one' \"two\"",
    "a  b",
    "\\n",
    "日本語",
]


def braced(text):
    return text.replace("{", "{{").replace("}", "}}")


def shown(p):
    return [item["text"].replace("\xa0", " ") for item in p.engine.draw() if item["type"] == "Text" and item["text"]]


def test_text_shows_as_typed():
    class Signs(Game):
        hud = [Label(braced(text), at=(0, 12 * n)) for n, text in enumerate(AWKWARD)]

    assert shown(play(Signs()))[:-1] == AWKWARD


def test_text_that_is_made_at_run_time_shows_as_typed():
    class Signs(Game):
        hud = [Label("{word}"), Label("{first}{rest}", at=(0, 20)), Label("{joined}!", at=(0, 40))]
        number = -1
        word = first = rest = joined = ""

        def update(self):
            self.number += 1
            self.word = AWKWARD[self.number]
            self.first, self.rest = self.word[:1], self.word[1:]
            self.joined = self.first + self.rest

    p = play(Signs())
    for text in AWKWARD:
        p.step()
        assert shown(p)[:-1] == [text, text, text + "!"]


@pytest.mark.parametrize("in_locales", [False, True])
def test_a_buttons_text_shows_as_typed(in_locales):
    def button(text):
        return command(button={"en-US": text, "ja-JP": "押す"} if in_locales else text)(lambda self: None)

    buttons = type("Buttons", (Game,), {f"press{n}": button(text) for n, text in enumerate(AWKWARD)})
    assert shown(play(buttons()))[:-1] == AWKWARD


def test_fields_follow_the_game_with_format_specs():
    class Hero(Sprite):
        lives = 3

    class Board(Game):
        hud = [
            Label("{score:05d} {score:,} {ratio:.2f} {ratio:.0%} {title:*^7} {won}"),
            Label("{hero.lives} {best[1]} {double} {time:.1f} {game.score}\nmore", at=(0, 20)),
        ]
        score, ratio, title, won, best, hero = 1233, 0.25, "abc", False, [1, 2], None

        def start(self):
            self.hero = Hero.spawn()

        @property
        def double(self):
            return 2 * self.score

        @command("win")
        def win(self):
            self.score, self.ratio, self.title, self.won = 1234, 2 / 3, "x", True
            self.best[1] = 9
            self.hero.lives -= 1

    p = play(Board())
    assert p.labels == ["01233 1,233 0.25 25% **abc** False", "3 2 2466 0.0 1233\nmore"]
    p.say("win")
    p.step(2)
    assert p.labels == ["01234 1,234 0.67 67% ***x*** True", "2 9 2468 0.1 1234\nmore"]


def test_when_names_the_field_that_shows_a_label():
    class Blink(Game):
        hud = [Label("on {ticks}", when="lit"), Label("fixed", at=(0, 20), when="lit")]
        lit, ticks = False, 0

        def update(self):
            self.ticks += 1
            self.lit = self.ticks != 2

    p = play(Blink())
    for labels in ([], ["on 1", "fixed"], [], ["on 3", "fixed"]):
        assert p.labels == labels
        p.step()


def test_a_scenes_labels_read_its_own_fields_first_and_the_games_labels_stay():
    class Level(Scene):
        hud = [Label("{title} {score}", at=(0, 20))]
        title = "level"

    class Whole(Game):
        hud = [Label("{title}")]
        title, score = "game", 4

        def start(self):
            self.go(Level)

    assert play(Whole()).labels == ["game", "level 4"]


def test_each_locale_has_its_own_text():
    class Hello(Game):
        hud = [Label({"en-US": "Score {score}", "ja-JP": "{score}点"})]
        score = 0

        def update(self):
            self.score += 1

    p = play(Hello(), locale="ja-JP")
    p.step()
    assert (p.labels, play(p.bundle).labels) == (["1点"], ["Score 0"])


def test_braces_and_when_hold_expressions():
    class Table(Game):
        hud = [
            Label("Level {level + 1}, {len(cards)} cards, {sum(card for card in cards if card > level):02}"),
            Label("Last", at=(0, 20), when="level == 1 and cards"),
        ]
        level, cards = 0, [1, 2]

        def update(self):
            self.level += 1

    p = play(Table())
    assert p.labels == ["Level 1, 2 cards, 03"]
    p.step()
    assert p.labels == ["Level 2, 2 cards, 02", "Last"]


def test_braces_can_name_what_the_module_has():
    class Cave(Game):
        hud = [Label("{n} of {len(AWKWARD)}{':' if n != 1 else '!'} {AWKWARD[2][1:3]!r:>5} {{{n}}}")]
        n = 0

        def update(self):
            self.n += 1

    p = play(Cave())
    assert shown(p)[0] == "0 of 10:  'ho' {0}"
    p.step()
    assert shown(p)[0] == "1 of 10!  'ho' {1}"


def test_a_property_with_loops_is_worked_out_only_when_its_fields_change():
    class Board(Game):
        hud = [Label("{total}")]
        cells = [1] * 100

        @property
        def total(self):
            return sum(cell * cell for cell in self.cells)

        @command("score")
        def add(self):
            self.cells[0] += 1

    p = play(Board())
    p.say("score")
    p.step()
    assert p.labels == ["103"]
    assert work(p, ticks=1).commands < 20


def test_a_label_whose_values_rest_changes_nothing():
    class Board(Game):
        hud = [Label("{score} {place}")]
        score, place = 0, (0, 0)

        @command("score")
        def add(self):
            self.score += 1
            self.place = (1, self.score)

    p = play(Board())
    p.say("score")
    p.step(2)
    assert (p.labels, work(p).properties) == (["1 (1, 1)"], 0)


@pytest.mark.parametrize(
    ("anchor", "across", "down"), [("topleft", 0, 0), ("center", 0.5, 0.5), ("bottomright", 1, 1), ("top", 0.5, 0)]
)
def test_the_anchor_is_the_point_that_at_names(anchor, across, down):
    class Sign(Game):
        hud = [Label("HHHH", at=(100, 60), anchor=anchor, size=16, color="red")]

    picture = play(Sign(), screen=SMALL).screenshot().crop((0, 0, 500, 320))
    left, top, right, bottom = picture.getchannel("R").point(lambda red: red > 128).getbbox()
    assert ((left + across * (right - left)) / 2, (top + down * (bottom - top)) / 2) == pytest.approx((100, 60), abs=6)


@pytest.mark.parametrize(
    ("label", "words"),
    [
        (Label("{scoer}"), ['"scoer"', '"score"']),
        (Label("{score"), ["stray brace"]),
        (Label("{}"), ["cannot work out {}"]),
        (Label("{score+}"), ["cannot work out {score+}"]),
        (Label("{(yield score)}"), ["cannot work out"]),
        (Label("{open(score)}"), ['"open"']),
        (Label("{score:q}"), ["q"]),
        (Label("x", when="ovre"), ['"ovre"', '"over"']),
        (Label("x", when="{over}"), ["always true", "Take away the braces"]),
        (Label("x", color="gren"), ["not a colour", '"green"']),
        (Label("{method}"), []),
    ],
)
def test_mistakes(label, words):
    class Mistaken(Game):
        hud = [label]
        score, over = 0, False

        def method(self):
            self.score += 1

    refuses(Mistaken, f"test_labels.py:{label.where.line}", *words)


def test_branches_of_different_kinds_are_each_shown_as_python_would():
    class Timer(Game):
        hud = [
            Label("{timedelta(hours=n) if n else 'idle'}"),
            Label("{n or word or None!r}", at=(0, 20)),
            Label("[{n if n else '-':3}]", at=(0, 40)),
            Label("{both}", at=(0, 60)),
        ]
        left = Question("how long", answer="{n if n else 'no'} hours")
        n, word = 0, ""

        @property
        def both(self):
            return f"{self.n or self.word or timedelta(0)} {(self.word if self.n < 2 else self.n) or 0.5}"

        @command("next", key="a")
        def advance(self):
            self.n, self.word = (2, "") if self.word else (0, "soon")

    p = play(Timer())
    assert shown(p)[:4] == ["idle", "None", "[-  ]", "0:00:00 0.5"]
    assert p.say("how long") == "no hours"
    for expected in (["idle", "'soon'", "[-  ]", "soon soon"], ["2:00:00", "2", "[  2]", "2 2"]):
        p.press("a")
        p.step(2)
        assert shown(p)[:4] == expected
    assert p.say("how long") == "2 hours"
