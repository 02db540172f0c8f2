import random
from collections import deque

from apl_sprites import Game, Grid, Label, Sheet, Sound, command, wait

RIGHT, DOWN, LEFT, UP = range(4)
APPLE, HEAD, TAIL, BODY = 1, 4, 8, 12  # Cells of the sheet. Its column is the way out; a body's row is the way in.
PLACES = [(x, y) for y in range(10) for x in range(20)]
CRUNCH = Sound("crunch.mp3")


class Snake(Game):
    name, background = "garden snake", "garden.png"
    hud = [Label("Apples {score}", at=(160, 147), anchor="center")]
    board = Grid(20, 10, 0, sheet=Sheet("snake.png", columns=4, rows=7), at=(40, 12))
    body = deque([(x, 5) for x in range(3, 8)], maxlen=200)
    heading, wanted, score = RIGHT, RIGHT, 0

    def start(self):
        for place, part in zip(self.body, [TAIL, BODY, BODY, BODY, HEAD], strict=True):
            self.board[place] = part
        while len(self.body) < len(PLACES):
            if APPLE not in self.board:
                self.board[random.choice([place for place in PLACES if not self.board[place]])] = APPLE
            yield wait(0.25)
            (x, y), (dx, dy) = self.body[-1], [(1, 0), (0, 1), (-1, 0), (0, -1)][self.wanted]
            head = (x + dx) % 20, (y + dy) % 10
            if self.board[head] == APPLE:
                self.score += 1
                CRUNCH.play()
            else:
                self.board[self.body.popleft()] = 0
                self.board[self.body[0]] = TAIL + self.board[self.body[0]] % 4
            if self.board[head] >= HEAD:
                self.restart()
            self.board[x, y], self.board[head] = BODY + 4 * self.heading + self.wanted, HEAD + self.wanted
            self.body.append(head)
            self.heading = self.wanted

    @command("left", key="ArrowLeft", button="←")
    def left(self):
        self.wanted = self.wanted if self.heading == RIGHT else LEFT

    @command("right", key="ArrowRight", button="→")
    def right(self):
        self.wanted = self.wanted if self.heading == LEFT else RIGHT

    @command("up", key="ArrowUp", button="↑")
    def up(self):
        self.wanted = self.wanted if self.heading == DOWN else UP

    @command("down", key="ArrowDown", button="↓")
    def down(self):
        self.wanted = self.wanted if self.heading == UP else DOWN


game = Snake()
