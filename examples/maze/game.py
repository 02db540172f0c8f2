"""A maze chase: eat every crumb in the pantry, and keep away from the cats until you have had a chilli."""

import math
import random
from enum import Enum

from apl_sprites import (
    Clip,
    Game,
    Label,
    Sheet,
    Sound,
    Sprite,
    Tile,
    TileMap,
    broadcast,
    command,
    on_message,
    overlaps,
    saved,
    start_script,
    wait,
)

TILE = 14
MAZE = [
    "                      ",
    "   ###################",
    "   #*.......#.......*#",
    "   #.##.###.#.###.##.#",
    "   #.................#",
    "   #.##.#.## ##.#.##.#",
    "   #....#.#CCC#.#....#",
    "   #.##.#.#####.#.##.#",
    "   #........M........#",
    "   #.##.###.#.###.##.#",
    "   #*.......#.......*#",
    "   ###################",
]
FOOD = sum(row.count(".") + row.count("*") for row in MAZE)
NIBBLE, SIZZLE, CAUGHT = Sound("nibble.mp3"), Sound("sizzle.mp3"), Sound("caught.mp3")


class Way(Enum):
    LEFT, RIGHT, UP, DOWN = (-1, 0), (1, 0), (0, -1), (0, 1)

    def __init__(self, dx, dy):
        self.dx, self.dy = dx, dy


class Walker(Sprite):
    """It goes from the middle of one tile to the next, and only there is asked which way to take."""

    hitbox = (8, 8)
    way: Way | None = None
    pace = 0.25

    def start(self):
        self.home = self.x, self.y
        start_script(self.walk())

    @on_message("again")
    def go_home(self):
        self.x, self.y = self.home
        self.way = None
        start_script(self.walk())

    def walk(self):
        self.vx = self.vy = 0
        yield wait(1)
        while True:
            self.x, self.y = (self.x // TILE + 0.5) * TILE, (self.y // TILE + 0.5) * TILE
            self.way = self.choose()
            self.vx = self.way.dx * TILE / self.pace if self.way else 0
            self.vy = self.way.dy * TILE / self.pace if self.way else 0
            if self.vx:
                self.flip_x = self.vx < 0
            yield wait(self.pace if self.way else 0)

    def is_open(self, way):
        return not game.solid_at(self.x + way.dx * TILE, self.y + way.dy * TILE)

    def choose(self):
        raise NotImplementedError


class Mouse(Walker):
    sheet = Sheet("mouse.png", columns=2)
    clips = {"sit": Clip([0]), "run": Clip([0, 1])}
    wanted: Way | None = None

    @command("{way}", "go {way}")
    @command(key=["ArrowLeft", "a"], button="←", swipe="left", values={"way": Way.LEFT})
    @command(key=["ArrowRight", "d"], button="→", swipe="right", values={"way": Way.RIGHT})
    @command(key=["ArrowUp", "w"], button="↑", swipe="up", values={"way": Way.UP})
    @command(key=["ArrowDown", "s"], button="↓", swipe="down", values={"way": Way.DOWN})
    def steer(self, way: Way):
        """The turn is kept until there is an opening, so a voice can ask for it early."""
        self.wanted = way

    def pose(self):
        return "run" if self.way else "sit"

    def choose(self):
        if food := game.tile_at(self.x, self.y):
            game.set_tile(self.x, self.y, None)
            game.eat(food)
        for way in (self.wanted, self.way):
            if way and game.lives and game.food and self.is_open(way):
                return way
        return None

    @overlaps("Cat", first=True)
    def meet(self, cat):
        if game.fiery:
            game.earn(100)
            cat.go_home()
        elif game.lives:
            game.lives -= 1
            self.wanted = None
            CAUGHT.play()
            broadcast("again")
            if not game.lives:
                start_script(game.finish())


class Cat(Walker):
    sheet = Sheet("cats.png", columns=8)
    clips = {name: Clip([2 * n, 2 * n + 1], fps=5) for n, name in enumerate(["ginger", "grey", "cream", "scared"])}
    pace = 0.35
    litter = 0

    def __init__(self):
        self.coat = ("ginger", "grey", "cream")[Cat.litter % 3]
        Cat.litter += 1

    def pose(self):
        return "scared" if game.fiery else self.coat

    def choose(self):
        """A cat never turns back unless it must. It mostly heads for the mouse, or away from it when scared."""
        mouse = Mouse.first()

        def cost(way):
            if self.way and (way.dx, way.dy) == (-self.way.dx, -self.way.dy):
                return math.inf
            distance = math.hypot(self.x + way.dx * TILE - mouse.x, self.y + way.dy * TILE - mouse.y)
            return (-distance if game.fiery else distance) + random.uniform(0, 2 * TILE)

        return min((way for way in Way if self.is_open(way)), key=cost) if game.lives else None


class Pantry(Game):
    name = "pantry raid"
    size = (350, 175)
    background = "floor.png"
    tilemap = TileMap(
        MAZE,
        tiles=Sheet("tiles.png", columns=3),
        legend={
            "#": Tile(0, solid=True),
            ".": Tile(1, kind="crumb", changeable=True),
            "*": Tile(2, kind="chilli", changeable=True),
            "M": Mouse,
            "C": Cat,
        },
    )
    hud = [
        Label("Score {score}   Best {best}", at=(42, 1), size=10),
        Label("Lives {lives}", at=(308, 1), anchor="topright", size=10, color=(242, 155, 176)),
    ]
    score, lives, food, fiery = 0, 3, FOOD, False
    best = saved(0)

    def start(self):
        self.notice("Eat every crumb. Keep away from the cats, until you have had a chilli.")

    def finish(self):
        if self.lives:
            for cat in Cat.all():
                cat.destroy()
            self.say(f"You ate it all, for {self.score} points.")
        yield wait(1)
        yield self.notice(f"{'The pantry is bare' if self.lives else 'Caught'}!\nScore {self.score}", final=True)
        self.restart()

    def earn(self, points):
        self.score += points
        self.best = max(self.best, self.score)

    def eat(self, food):
        self.earn(10)
        self.food -= 1
        if not self.food:
            start_script(self.finish())
        elif food == "chilli":
            start_script(self.burn())
        else:
            NIBBLE.play()

    def burn(self):
        SIZZLE.play()
        self.fiery = True
        yield wait(6)
        self.fiery = False


game = Pantry()
