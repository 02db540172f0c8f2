from apl_sprites import Camera, Clip, Game, Label, Physics, Sheet, Sprite, Tile, TileMap, command, overlaps


class Coin(Sprite):
    sheet, clips = Sheet("coin.png", columns=4), {"spin": Clip([0, 1, 2, 3], fps=8)}


class Hero(Sprite):
    sheet, anchor, hitbox = Sheet("hero.png", columns=8), "feet", (10, 18)
    clips = {"idle": Clip([0, 1], fps=2), "run": Clip([2, 3, 4, 5]), "jump": Clip([6]), "fall": Clip([7])}
    physics = Physics(gravity=600, top_speed=(80, 300), edges=("stop", "pass"))
    pose = Sprite.platformer_pose

    @command("left", key="ArrowLeft", button="←", values={"way": -1})
    @command("right", key="ArrowRight", button="→", values={"way": 1})
    def run(self, way):
        self.ax = 800 * way

    @command("jump", key="ArrowUp", button="↑")
    def jump(self):
        if self.on_ground:
            self.vy = -270

    @overlaps(Coin)
    def collect(self, coin):
        coin.destroy()
        game.score += 1

    def update(self):
        if game.tile_at(self.x, self.y - 1) == "spikes":
            game.restart()


LEGEND = {"=": Tile(0, solid=True), "#": Tile(1, solid=True), "^": Tile(2, kind="spikes"), "o": Coin, "@": Hero}


class FoxRun(Game):
    name = "fox trail"
    tilemap = TileMap("level.txt", tiles=Sheet("tiles.png", columns=3), legend=LEGEND)
    background, camera = "sky.png", Camera(follow=Hero)
    hud, score = [Label("Coins {score}", at=(6, 4))], 0


game = FoxRun()
