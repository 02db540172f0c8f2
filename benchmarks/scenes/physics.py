"""Sprites with built-in physics run and jump about a map, and turn at its walls."""

import os
import random

from apl_sprites import Clip, Game, Physics, Sheet, Sprite, Tile, TileMap, on_wall

COUNT = int(os.environ.get("COUNT", "100"))
SHEET = Sheet("sheet.png", columns=4, rows=4)
LEVEL = [
    *["#                            #"] * 8,
    "#     ----        ----       #",
    *["#                            #"] * 2,
    "#  ###      #####      ###   #",
    *["#                            #"] * 2,
    "##############################",
]


class Runner(Sprite):
    sheet = SHEET
    clips = {"idle": Clip([12]), "run": Clip([12, 13, 14, 15]), "jump": Clip([5]), "fall": Clip([7])}
    anchor = "feet"
    hitbox = (20, 28)
    physics = Physics(gravity=900, top_speed=400)
    pose = Sprite.platformer_pose
    pool = COUNT

    def update(self):
        if self.on_ground and random.random() < 0.03:
            self.vy = -400

    @on_wall
    def turn(self, side):
        if side != "top":
            self.vx = 70 if side == "left" else -70


class Yard(Game):
    size = (960, 480)
    tilemap = TileMap(LEVEL, tiles=SHEET, legend={"#": Tile(0, solid=True), "-": Tile(4, one_way=True)})

    def start(self):
        for _ in range(COUNT):
            Runner.spawn(x=random.randint(60, 900), y=random.randint(40, 200), vx=random.choice([-70, 70]))


game = Yard()
