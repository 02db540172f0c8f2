import random
from itertools import groupby

from apl_sprites.testing import fields, play

COLUMNS, ROWS = 6, 13
PLACES = [(x, y) for y in range(ROWS) for x in range(COLUMNS)]
LINES = [
    [place for place in PLACES if line(*place) == number]
    for line in (lambda x, y: x, lambda x, y: y, lambda x, y: x + y, lambda x, y: x - y)
    for number in range(-ROWS, ROWS + COLUMNS)
]


class Model:
    """The rules, in plain Python, with the well as a stack of gems for each column. The game deals the pieces."""

    def __init__(self):
        self.stacks = [[] for _ in range(COLUMNS)]
        self.score = self.cleared = self.longest_chain = 0

    @property
    def level(self):
        return 1 + self.cleared // 15

    @property
    def well(self):
        return {(x, ROWS - 1 - up): gem for x, stack in enumerate(self.stacks) for up, gem in enumerate(stack)}

    def fits(self, column, row):
        return 0 <= column < COLUMNS and row + 3 + len(self.stacks[column]) <= ROWS

    def enter(self, piece):
        self.piece, self.column, self.row = piece, 2, 0
        self.waited, self.dropped, self.falling = 0, False, True

    def press(self, key):
        way = {"ArrowLeft": -1, "ArrowRight": 1}.get(key, 0)
        if self.fits(self.column + way, self.row):
            self.column += way
        if key == "ArrowUp":
            self.piece = self.piece[2:] + self.piece[:2]
        self.dropped |= key == "ArrowDown"

    def tick(self):
        self.waited += 1
        if self.dropped or self.waited == max(3, 22 - 2 * self.level):
            self.waited = 0
            if self.fits(self.column, self.row + 1):
                self.row += 1
            else:
                self.land()

    def land(self):
        self.falling = False
        self.stacks[self.column] += reversed(self.piece)
        chain = 0
        while matched := self.matches():
            chain += 1
            self.score += 10 * len(matched) * chain
            self.cleared += len(matched)
            for x, y in sorted(matched):
                del self.stacks[x][ROWS - 1 - y]
        self.longest_chain = max(self.longest_chain, chain)

    def matches(self):
        well = self.well
        runs = [list(run) for line in LINES for gem, run in groupby(line, well.get) if gem]
        return {place for run in runs if len(run) >= 3 for place in run}


def test_it_agrees_with_a_model_over_5000_random_inputs():
    chance, models, inputs = random.Random(1), [Model()], 0
    with play("game.py") as jewels:
        game, piece = jewels.game, jewels.game.piece
        jewels.say("continue")
        while inputs < 5000:
            model, coming = models[-1], game.coming.cells
            model.enter(piece)
            while model.falling:
                assert fields(game, "piece", "column", "row", "falling") == {
                    name: getattr(model, name) for name in ("piece", "column", "row", "falling")
                }
                keys = chance.choices(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"], [9, 9, 9, 1], k=2)
                for key in keys[: chance.randrange(3)]:
                    jewels.press(key)
                    model.press(key)
                    inputs += 1
                jewels.step()
                model.tick()
            assert not game.falling

            jewels.until(lambda: game.falling or game.paused)
            well = game.well
            assert {place: well[place] for place in PLACES if well[place]} == (model.well if game.falling else {})
            assert (game.score, game.level, game.paused) == (model.score, model.level, not model.fits(2, 0))
            piece = coming
            if game.paused:
                jewels.say("continue")
                jewels.step()
                jewels.say("continue")
                models.append(Model())
                piece = game.piece
    assert len(models) > 3
    assert max(model.longest_chain for model in models) >= 2
    assert max(model.level for model in models) >= 2


def test_a_spoken_number_moves_it_that_far_and_no_further_than_the_wall():
    with play("game.py") as jewels:
        for phrase, column in [("move 2 right", 4), ("left", 3), ("move 99 left", 0)]:
            jewels.say(phrase)
            jewels.step()
            assert jewels.game.column == column


def test_the_falling_gems_show_the_piece():
    with play("game.py") as jewels:
        top, middle, bottom = jewels.game.piece
        jewels.say("cycle")
        jewels.step()
        assert [(gem.frame, gem.y) for gem in jewels.all("Gem")] == [(bottom, 2), (top, 14), (middle, 26)]


def test_a_late_drop_leaves_the_next_piece_alone():
    with play("game.py") as jewels:
        jewels.press("ArrowDown")
        jewels.until(lambda: jewels.game.well.count(0) < COLUMNS * ROWS and jewels.game.falling)
        for dropped in (False, True):
            jewels.wait(1.2)
            jewels.say("drop")
            jewels.step()
            assert jewels.game.dropped == dropped


def test_a_full_column_ends_the_game_and_a_tap_starts_another():
    with play("game.py", saves={"best": 9000}) as jewels:
        jewels.until(lambda: jewels.press("ArrowDown") or jewels.sounds[-1] == "over.mp3")
        jewels.wait(2)
        jewels.say("drop")
        jewels.step()
        assert jewels.labels[-2].startswith("Game over")
        jewels.tap(160, 80)
        jewels.step()
        assert jewels.labels[-2].startswith("Line up")
        assert (jewels.game.well.count(0), jewels.game.score, jewels.game.best) == (COLUMNS * ROWS, 0, 9000)
