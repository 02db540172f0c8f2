"""Jewels: line up three or more alike, across, down or diagonally."""

import random

from apl_sprites import Game, Grid, Label, Music, Script, Sheet, Sound, Sprite, command, saved, wait

COLUMNS, ROWS, CELL = 6, 13, 12
WELL_X, WELL_Y = 124, 2
ENTRANCE = 2
COLOURS = 6
LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]
GEMS_A_LEVEL = 15
SPEECH_DELAY = 2  # seconds

# Cell 0 is empty, 1 to 6 are the gems, and the rest show one vanishing.
GEMS = Sheet("gems.png", columns=10)
FLASH, BURST, DUST = 7, 8, 9

CYCLE = Sound("cycle.mp3")
LAND = Sound("land.mp3")
MATCH = Sound("match.mp3")
CHAIN = Sound("chain.mp3")
OVER = Sound("over.mp3")


class Gem(Sprite):
    """One of the three in the falling piece."""

    sheet = GEMS
    anchor = "topleft"
    pool = 3
    place = 0

    def start(self) -> None:
        self.update()

    def update(self) -> None:
        self.x = WELL_X + game.column * CELL
        self.y = WELL_Y + (game.row + self.place) * CELL
        self.frame = game.piece[self.place]
        self.visible = game.falling


class Jewels(Game):
    name = "falling jewels"
    background = "cave.png"
    music = Music("cave.mp3")
    hud = [
        Label("Next", at=(226, 14), anchor="top", size=8, color="#c9b8ff"),
        Label("Score", at=(80, 14), anchor="top", size=8, color="#c9b8ff"),
        Label("{score}", at=(80, 24), anchor="top", size=12),
        Label("Level {level}", at=(80, 44), anchor="top", size=8, color="#c9b8ff"),
        Label("Best {best}", at=(80, 56), anchor="top", size=8, color="#c9b8ff"),
        Label("Chain ×{chain}", at=(80, 84), anchor="center", when="chaining", size=12, color="#ffe066"),
    ]

    well = Grid(COLUMNS, ROWS, 0, sheet=GEMS, at=(WELL_X, WELL_Y))
    matched = Grid(COLUMNS, ROWS, False)
    coming = Grid(1, 3, 0, sheet=GEMS, at=(220, 28))
    piece = [0, 0, 0]
    column = ENTRANCE
    row = 0  # of the piece's top gem
    falling = dropped = chaining = False
    dealt_at = 0.0
    score = cleared = chain = 0
    level = 1
    best = saved(0)

    def start(self) -> Script:
        self.notice("Line up three alike: across, down or diagonally.")
        self.deal()
        for place in range(3):
            Gem.spawn(place=place)
        while self.fits(ENTRANCE, 0):
            yield from self.fall()
            yield from self.clear_matches()
        OVER.play()
        for y in reversed(range(ROWS)):
            for x in range(COLUMNS):
                self.well[x, y] = 0
            yield
        yield self.notice(f"Game over\nScore {self.score}", final=True)
        self.restart()

    def deal(self) -> None:
        for place in range(3):
            self.piece[place] = self.coming[0, place]
            self.coming[0, place] = random.randint(1, COLOURS)

    def fits(self, column: int, row: int) -> bool:
        """Nothing floats, so there is room for the piece wherever there is room for its lowest gem."""
        return self.well.inside(column, row + 2) and not self.well[column, row + 2]

    def fall(self) -> Script:
        self.deal()
        self.column, self.row = ENTRANCE, 0
        self.falling, self.dropped, self.dealt_at = True, False, self.time
        while self.falling:
            for _ in range(max(3, 22 - 2 * self.level)):
                yield
                if self.dropped:
                    break
            if self.fits(self.column, self.row + 1):
                self.row += 1
            else:
                self.falling = False
        for place, gem in enumerate(self.piece):
            self.well[self.column, self.row + place] = gem
        LAND.play()
        yield wait(0.1)

    def clear_matches(self) -> Script:
        self.chain = 0
        while count := self.find_matches():
            self.chain += 1
            self.chaining = self.chain > 1
            self.score += 10 * count * self.chain
            self.best = max(self.best, self.score)
            self.cleared += count
            self.level = 1 + self.cleared // GEMS_A_LEVEL
            if self.chaining:
                CHAIN.play()
            else:
                MATCH.play()
            for cell in (FLASH, BURST, DUST, 0):
                yield wait(0.1)
                self.paint_matches(cell)
            yield
            self.collapse()
            yield wait(0.2)
        self.chaining = False

    def find_matches(self) -> int:
        """Mark every gem that is in a line of three, and count them."""
        self.matched.fill(False)
        for y in range(ROWS):
            for x in range(COLUMNS):
                gem = self.well[x, y]
                for dx, dy in LINES:
                    if gem and self.well.get(x - dx, y - dy) == gem == self.well.get(x + dx, y + dy):
                        self.matched[x - dx, y - dy] = self.matched[x, y] = self.matched[x + dx, y + dy] = True
        return self.matched.count(True)

    def paint_matches(self, cell: int) -> None:
        for y in range(ROWS):
            for x in range(COLUMNS):
                if self.matched[x, y]:
                    self.well[x, y] = cell

    def collapse(self) -> None:
        for x in range(COLUMNS):
            floor = ROWS - 1
            for y in reversed(range(ROWS)):
                if gem := self.well[x, y]:
                    if y != floor:
                        self.well[x, floor], self.well[x, y] = gem, 0
                    floor -= 1

    def slide(self, way: int, steps: int) -> None:
        for _ in range(min(steps, COLUMNS)):
            if self.falling and self.fits(self.column + way, self.row):
                self.column += way

    @command("left", "move {steps} left", key="ArrowLeft", button="←", repeat=True)
    def left(self, steps: int = 1) -> None:
        self.slide(-1, steps)

    @command("right", "move {steps} right", key="ArrowRight", button="→", repeat=True)
    def right(self, steps: int = 1) -> None:
        self.slide(1, steps)

    @command("cycle", "swap", key=["ArrowUp", "Space"], button="↻")
    def cycle(self) -> None:
        if self.falling:
            self.piece.insert(0, self.piece.pop())
            CYCLE.play()

    @command("drop", values={"delay": SPEECH_DELAY})
    @command(key="ArrowDown", button="↓", values={"delay": 0})
    def drop(self, delay: int) -> None:
        """A word that was spoken before this piece appeared was meant for the last one."""
        if self.time - self.dealt_at >= delay:
            self.dropped = True


game = Jewels()
