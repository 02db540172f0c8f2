"""Each argument of each declaration, given an odd value, builds and plays or gives a GameError."""

import ast
import random
import shutil
from contextlib import suppress
from pathlib import Path

from apl_sprites.compiler import build
from apl_sprites.errors import GameError
from apl_sprites.testing import play
from tests.art.helpers import save, strip
from tests.fuzz.damage import ROUNDS
from tests.fuzz.mutants import ODD

GAME = """
from apl_sprites import *

TILES = Sheet("tiles.png", columns=8, rows=1, margin=0, spacing=0, size=(8, 8), smooth=False)
NOISE = Sound("crunch.mp3")


class Bee(Sprite):
    sheet = TILES
    clips = {"fly": Clip([0, 1], fps=5, mode="loop", repeat=0), "rest": Clip([2], durations=[0.5])}
    anchor = "feet"
    pool = 2
    layer = 1
    hitbox = Box(4, 4, at=(1, 1))
    physics = Physics(gravity=9, friction=1, top_speed=(9, 9), walls=True, edges="stop", sleeps=False)
    events = Events(Event("fly", 0.1, "se", "buzz", 0), sounds={"buzz": NOISE}, effects={}, footsteps={})
    x = 1
    scale = 1
    opacity = 1
    frame = 0

    @command("go", {"en-US": ["fly"]}, key="a", button="A", tap=False, release="halt", repeat=False, values={"n": 1})
    def go(self, n):
        self.vx = n

    def halt(self):
        self.vx = 0

    @overlaps("Bee", first=True, box=None)
    def meet(self, other):
        broadcast("met")

    @on_clip_end("fly")
    def land(self):
        self.play("rest")


class Hive(Game):
    name = "bee hive"
    size = (64, 32)
    fps = 20
    background = ["red", Backdrop("tiles.png", parallax=0.5, y=2, size=(32, 4), smooth=False)]
    tilemap = TileMap(
        ["b.", "##"],
        tiles=TILES,
        legend={"b": Bee, "#": Tile(1, kind="wax", solid=True, one_way=False, changeable=True)},
        solid="#",
        one_way=(),
        empty=None,
        size=(8, 8),
        smooth=False,
    )
    camera = Camera(follow=Bee, lag=0.1)
    music = Music("crunch.mp3")
    hud = [Label("{best}", at=(1, 1), anchor="top", when="best", size=5, color="red")]
    board = Grid(2, 2, fill=1, sheet=TILES, at=(0, 0), blank=0, layer=1)
    trail = List([1], capacity=9)
    best = saved(1)
    score = exposed(0)
    asked = Question("how many", answer="{best}")

    @on_message("met")
    def count(self):
        self.board[0, 0] = self.trail.pop()


game = Hive()
"""


def odd_games():
    """Each has one argument, setting or item replaced, and comes with the code around that."""
    tree = ast.parse(GAME)
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword | ast.Assign):
            places = [(vars(node), "value")]
        else:
            items = node.args if isinstance(node, ast.Call) else getattr(node, "elts", getattr(node, "values", []))
            places = [(items, index) for index in range(len(items))]
        for holder, key in places:
            before = holder[key]
            for holder[key] in ODD:
                yield ast.unparse(tree), ast.unparse(node)
            holder[key] = before


def test_only_a_game_error_comes_out(tmp_path):
    save(tmp_path / "tiles.png", strip(8))
    shutil.copy(Path(__file__).parents[2] / "examples/snake/crunch.mp3", tmp_path)
    play(save(tmp_path / "game.py", GAME)).step(5)
    games, crashes = list(odd_games()), {}
    for source, change in random.Random(1).sample(games, min(ROUNDS // 3, len(games))):
        try:
            with suppress(GameError), play(build(save(tmp_path / "game.py", source))) as playing:
                playing.step(5)
        except Exception as error:
            crashes.setdefault(repr(error)[:100], change)
    assert not crashes, "\n".join(f"{change}: {error}" for error, change in crashes.items())
