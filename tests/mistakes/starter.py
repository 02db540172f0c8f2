"""A small game that works, for tests to spoil."""

from PIL import Image

FILES = {
    "game.py": """\
import random

from apl_sprites import *
from rules import PRIZE

STEP = Sound("step.mp3")


class Coin(Sprite):
    sheet = Sheet("coin.png", columns=4)
    clips = {"spin": Clip([0, 1, 2, 3])}
    pool = 9


class Hero(Sprite):
    sheet = Sheet("hero.png", columns=4)
    clips = {"idle": Clip([0]), "walk": Clip([1, 2])}
    physics = Physics(gravity=600, edges="stop")
    events = Events("steps.csv", sounds={"step": STEP})
    speed = 60

    @command("jump", key="Space")
    def jump(self):
        self.vy = -200

    @overlaps(Coin)
    def collect(self, coin):
        coin.destroy()
        game.score += PRIZE

    def update(self):
        self.vx = self.speed


class Over(Scene):
    hud = [Label("Game over")]


class Hunt(Game):
    name = "coin hunt"
    background = "navy"
    legend = {"#": Tile(0, kind="wall"), "c": Coin}
    tilemap = TileMap("level.txt", tiles=Sheet("tiles.png", columns=4), legend=legend, solid="#")
    hud = [Label("Coins {score}")]
    score = 0

    def start(self):
        Hero.spawn(x=24, y=8)

    @command("give up")
    def give_up(self):
        self.go(Over)


game = Hunt()
""",
    "rules.py": "PRIZE = 1\n",
    "level.txt": "......\n.c..c.\n######\n",
    "steps.csv": "Data,sec,event,id\nwalk,0.1,se,step\n",
    "step.mp3": "ID3\4",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    for name in ("coin.png", "hero.png", "tiles.png"):
        Image.new("RGB", (64, 16), "gold").save(folder / name)
    return folder / "game.py"
