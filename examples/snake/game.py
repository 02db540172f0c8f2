"""Snake: eat the apples, and do not bite yourself."""

import random
from collections import deque

from apl_sprites import Game, Grid, Label, Sheet, Sound, command, wait

RIGHT, DOWN, LEFT, UP = range(4)
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
APPLE, HEAD, TAIL, BODY = 1, 4, 8, 12  # Cells of the sheet. Its column is the way out; a body's row is the way in.
CRUNCH = Sound("crunch.mp3")


class Snake(Game):
    name = "garden snake"
    background = "garden.png"
    hud = [Label("Apples {score}", at=(160, 147), anchor="center")]
    board = Grid(20, 10, 0, sheet=Sheet("snake.png", columns=4, rows=7), at=(40, 12))
    body = deque([(x, 5) for x in range(3, 8)], maxlen=200)
    heading = wanted = RIGHT
    score = 0

    def start(self):
        for part, place in zip([TAIL, BODY, BODY, BODY, HEAD], self.body, strict=True):
            self.board[place] = part
        self.drop_apple()
        while True:
            yield wait(0.25)
            self.step()

    def drop_apple(self):
        free = [(x, y) for y in range(10) for x in range(20) if not self.board[x, y]]
        if free:
            self.board[random.choice(free)] = APPLE

    def step(self):
        way = self.heading if self.wanted == (self.heading + 2) % 4 else self.wanted
        (x, y), (dx, dy) = self.body[-1], STEPS[way]
        head = (x + dx) % 20, (y + dy) % 10
        eats = self.board[head] == APPLE
        if not eats:
            self.board[self.body.popleft()] = 0
            self.board[self.body[0]] = TAIL + self.board[self.body[0]] % 4
        if self.board[head] > APPLE:
            self.restart()
        self.board[x, y], self.board[head] = BODY + 4 * self.heading + way, HEAD + way
        self.body.append(head)
        self.heading = way
        if eats:
            self.score += 1
            self.drop_apple()
            CRUNCH.play()

    @command("left", key="ArrowLeft", button="←")
    def left(self):
        self.wanted = LEFT

    @command("right", key="ArrowRight", button="→")
    def right(self):
        self.wanted = RIGHT

    @command("up", key="ArrowUp", button="↑")
    def up(self):
        self.wanted = UP

    @command("down", key="ArrowDown", button="↓")
    def down(self):
        self.wanted = DOWN


game = Snake()
