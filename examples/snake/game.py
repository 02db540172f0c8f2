import random
from collections import deque

from apl_sprites import Game, Grid, Label, Sheet, Sound, command, saved, wait

RIGHT, DOWN, LEFT, UP = range(4)
DX, DY = [1, 0, -1, 0], [0, 1, 0, -1]
GRASS, APPLE, HEAD, TAIL, BODY = 0, 1, 4, 8, 12  # In the sheet, a column is the way out, and a body's row the way in.
CRUNCH = Sound("crunch.mp3")


class Snake(Game):
    name = "garden snake"
    background = "garden.png"
    hud = [Label("Apples {score}", at=(160, 147), anchor="center")]
    board = Grid(20, 10, GRASS, sheet=Sheet("snake.png", columns=4, rows=7), at=(40, 12))
    body = deque([(x, 5) for x in range(3, 8)], maxlen=200)
    heading, wanted, score, alive = RIGHT, RIGHT, 0, True
    best = saved(0)

    def start(self):
        self.notice("Eat the apples, and do not bite yourself.")
        for place, part in zip(self.body, [TAIL, BODY, BODY, BODY, HEAD], strict=True):
            self.board[place] = part
        while self.alive and (free := [(x, y) for x in range(20) for y in range(10) if self.board[x, y] == GRASS]):
            self.board[random.choice(free)] = APPLE
            while self.alive and APPLE in self.board:
                yield wait(0.25)
                self.crawl(*self.body[-1])
        yield self.notice(
            f"{'The lawn is full' if self.alive else 'Ouch'}!\nApples {self.score}, best {self.best}", final=True
        )
        self.restart()

    def crawl(self, x, y):
        head = (x + DX[self.wanted]) % 20, (y + DY[self.wanted]) % 10
        if self.board[head] == APPLE:
            self.score += 1
            self.best = max(self.best, self.score)
            CRUNCH.play()
        else:
            self.board[self.body.popleft()] = GRASS
            self.board[self.body[0]] = TAIL + self.board[self.body[0]] % 4
        self.alive = head not in self.body
        self.body.append(head)
        self.board[head] = HEAD + self.wanted
        self.board[x, y] = BODY + 4 * self.heading + self.wanted
        self.heading = self.wanted

    @command("left", key="ArrowLeft", button="←", swipe="left", values={"way": LEFT})
    @command("right", key="ArrowRight", button="→", swipe="right", values={"way": RIGHT})
    @command("up", key="ArrowUp", button="↑", swipe="up", values={"way": UP})
    @command("down", key="ArrowDown", button="↓", swipe="down", values={"way": DOWN})
    def turn(self, way):
        if way != (self.heading + 2) % 4:
            self.wanted = way


game = Snake()
