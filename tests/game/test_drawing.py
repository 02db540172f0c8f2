"""What is on the screen: the stage, sprites, backgrounds and grids."""

from enum import Enum

import pytest

from apl_sprites import Game, Grid, Scene, Sprite, command
from apl_sprites.compiler import compile_game
from apl_sprites.errors import GameFault
from apl_sprites.simulator import SCREENS
from apl_sprites.testing import play
from tests.game.helpers import MARK, SMALL, cells, file, refuses, seen, strip, work

MARKED = cells(3, marked=True)


@pytest.fixture(scope="module")
def cornered():
    class Corner(Sprite):
        sheet = cells(2)
        pool = 4
        frame = 1

    class Corners(Game):
        def start(self):
            for x, y in ((0, 0), (320, 0), (0, 160), (320, 160)):
                Corner.spawn(x=x, y=y)

        @command(button="←")
        def left(self):
            pass

        @command(button="Jump high")
        def jump(self):
            pass

        @command(button="→")
        def right(self):
            pass

    return compile_game(Corners())


@pytest.mark.parametrize("name", SCREENS)
def test_the_stage_and_the_buttons_fit_every_screen(cornered, name):
    p = play(cornered, screen=name)
    (across, down), drawn = p.screen.dp, p.engine.draw()
    left, top, width, height = next(item["box"] for item in drawn if item["id"] == "stage")
    assert width / height == pytest.approx(2, abs=0.01)
    assert (left + width / 2, top + height / 2) == pytest.approx((across / 2, down / 2), abs=1)
    if name == "round":
        assert abs(complex(width, height)) == pytest.approx(across, abs=2)
    else:
        assert max(width / across, height / down) == pytest.approx(1, abs=0.005)
    pictures = [item["clip"] for item in drawn if item["type"] == "Image" and item["id"] != "preload"]
    assert [side for clip in pictures for side in clip[2:]] == pytest.approx([8 * width / 320] * 8, abs=1.5)
    buttons = [item["box"] for item in drawn if item["id"].startswith("button")]
    for x, y, wide, high in buttons:
        assert 0 <= x <= across - wide and 0 <= y <= down - high
        ends = [complex(end - across / 2, y + high / 2 - down / 2) for end in (x + high / 2, x + wide - high / 2)]
        assert name != "round" or all(abs(end) + high / 2 <= across / 2 for end in ends)
    assert buttons[0][0] + buttons[0][2] < buttons[1][0] < buttons[2][0] - buttons[1][2]


def showing(changing, **settings):
    """One sprite at (100, 80), with its state either declared or set as the game runs."""
    state = {name: settings.pop(name) for name in list(settings) if changing and name not in ("anchor", "sheet")}
    shown = type("Shown", (Sprite,), {"sheet": MARKED, **settings})

    class Stage(Game):
        def start(self):
            shown.spawn(x=100, y=80)

        def update(self):
            for name, value in state.items():
                setattr(shown.first(), name, value)

    p = play(Stage(), screen=SMALL)
    p.step()
    return p


def quarters(p, left, top, side=16):
    """The four quarters of a square, which must be all that shows."""
    inside = [(left + x, top + y) for y in (1, side - 1) for x in (1, side - 1)]
    around = [(left - 2, top + 2), (left + 2, top - 2), (left + side + 2, top + 2), (left + 2, top + side + 2)]
    found = seen(p, *inside, *around)
    assert found[4:] == [None] * 4
    return found[:4]


@pytest.mark.parametrize("changing", [False, True])
@pytest.mark.parametrize(
    ("settings", "square", "expected"),
    [
        ({"frame": 2}, (92, 72), [MARK, 2, 2, 2]),
        ({"anchor": "feet", "flip_x": True, "frame": 1}, (92, 64), [1, MARK, 1, 1]),
        ({"anchor": "topleft", "flip_y": True}, (100, 80), [0, 0, MARK, 0]),
        ({"flip_x": True, "flip_y": True, "frame": 2}, (92, 72), [2, 2, 2, MARK]),
        ({"anchor": "feet", "scale": 2}, (84, 48, 32), [MARK, 0, 0, 0]),
        ({"anchor": "feet", "angle": 90}, (100, 72), [0, MARK, 0, 0]),
        ({"anchor": "topleft", "angle": 90, "scale": 2, "flip_x": True}, (68, 80, 32), [0, 0, 0, MARK]),
        ({"opacity": 0.5}, (92, 72), [(128, 128, 128), *[(20, 20, 20)] * 3]),
        ({"visible": False}, (92, 72), [None] * 4),
        ({"sheet": cells(2, 64, marked=True, size=(16, 16)), "frame": 1}, (92, 72), [MARK, 1, 1, 1]),
    ],
)
def test_a_sprite_is_drawn_as_its_state_says(changing, settings, square, expected):
    assert quarters(showing(changing, **settings), *square) == expected


def test_classes_are_drawn_in_the_order_defined_unless_layer_says_otherwise():
    class Top(Sprite):
        sheet, layer = cells(3), 1

    class Bottom(Sprite):
        sheet, frame = cells(3), 1

    class Middle(Sprite):
        sheet, frame = cells(3), 2

    class Pile(Game):
        def start(self):
            Middle.spawn(x=48, y=50)
            Top.spawn(x=56, y=50)
            Bottom.spawn(x=40, y=50)

    assert seen(play(Pile(), screen=SMALL), (36, 50), (44, 50), (52, 50)) == [1, 2, 0]


def test_a_background_is_a_colour_or_a_picture_that_covers_the_stage():
    class Night(Scene):
        background = file("night.png", strip(4))

    class Day(Game):
        background = "skyblue"

        @command("night")
        def night(self):
            self.go(Night)

    p = play(Day(), screen=SMALL)
    assert seen(p, (1, 159)) == [(135, 206, 235)]
    p.say("night")
    p.step()
    assert seen(p, (2, 2), (318, 158)) == [1, 2]


@pytest.mark.parametrize(("given", "words"), [("skyblu", ['"skyblue"']), ("sky.png", ["sky.png"]), (5, ["colour"])])
def test_a_wrong_background_is_refused(given, words):
    class Mistaken(Game):
        background = given

    refuses(Mistaken, "test_drawing.py:", *words)


def test_a_frame_that_is_not_on_the_sheet():
    class Card(Sprite):
        sheet = MARKED

        def update(self):
            self.frame += 1

    class Joker(Sprite):
        sheet, frame = MARKED, 3

    class Deal(Game):
        def start(self):
            Card.spawn()

    class Cheat(Game):
        def start(self):
            Joker.spawn()

    with pytest.raises(GameFault, match="no such cell"):
        play(Deal()).step(3)
    refuses(Cheat, "no cell 3", "0 to 2")


class Board(Game):
    grid = Grid(10, 6, sheet=cells(4), at=(32, 16))
    writes = 0

    @command("put {cell}")
    def put(self, cell):
        self.grid[2, 1] = cell

    @command("fill {cell}")
    def fill(self, cell):
        self.grid.fill(cell)


@pytest.fixture(scope="module")
def board():
    return compile_game(Board())


def test_a_grid_draws_its_cells_and_nothing_for_the_blank(board):
    p = play(board, screen=SMALL)
    places = (72, 40), (56, 40), (190, 110), (194, 110)
    assert seen(p, *places) == [None] * 4
    for words, expected in [
        ("put 3", [3, None, None, None]),
        ("fill 1", [1, 1, 1, None]),
        ("put 0", [None, 1, 1, None]),
        ("put 9", [None, 1, 1, None]),
        ("put -2", [None, 1, 1, None]),
    ]:
        p.say(words)
        p.step()
        assert seen(p, *places) == expected


@pytest.mark.parametrize("screen", ["round", "show8", "1024x600"])
def test_a_grids_cells_meet_with_no_gap(board, screen):
    p = play(board, screen=screen)
    boxes = [item["box"] for item in p.engine.draw() if item["layout"] == "Sprite" and item["size"][0] < 60]
    for axis, line in enumerate([boxes[:10], boxes[::10]]):
        ends = [box[axis] + box[axis + 2] for box in line[:-1]]
        assert len(ends) >= 5 and ends == pytest.approx([box[axis] for box in line[1:]], abs=0.01)


def test_only_the_cells_that_changed_cost_anything(board):
    p = play(board)
    p.step()
    resting = work(p, 1)
    p.say("put 2")
    changed = work(p, 1)
    assert (resting.properties, changed.properties) == (0, 1)
    assert changed.bindings - resting.bindings < 30


class Gem(Enum):
    NONE, RED, BLUE = 0, 2, 3


@pytest.mark.parametrize(
    ("fill", "value", "blank", "expected"),
    [
        (Gem.RED, Gem.BLUE, 0, [3, 2]),
        (Gem.NONE, Gem.RED, 0, [2, None]),
        (Gem.BLUE, Gem.RED, Gem.BLUE, [2, None]),
        (None, 0, None, [0, None]),
        (False, True, None, [1, 0]),
        (2, 2, 0, [2, 2]),
    ],
)
def test_a_scenes_grid_draws_enums_and_flags(fill, value, blank, expected):
    class Well(Scene):
        grid = Grid(2, 1, fill, sheet=cells(4), blank=blank)

        def start(self):
            self.grid[0, 0] = value

    class Whole(Game):
        @command("play")
        def begin(self):
            self.go(Well)

    p = play(Whole(), screen=SMALL)
    assert seen(p, (8, 8), (24, 8)) == [None, None]
    p.say("play")
    p.step()
    assert seen(p, (8, 8), (24, 8)) == expected


def test_a_grid_that_never_changes_is_drawn():
    class Floor(Game):
        grid = Grid(2, 2, 1, sheet=cells(2))

    assert seen(play(Floor(), screen=SMALL), (24, 24), (40, 24)) == [1, None]


def test_a_grid_of_text_cannot_be_drawn():
    class Words(Game):
        grid = Grid(2, 2, "a", sheet=cells(2))

    refuses(Words, "cannot hold", "numbers of cells")
