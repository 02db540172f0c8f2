"""A fox runs home through the autumn woods. A crate stops it before each danger, so a voice is quick enough."""

from apl_sprites import (
    Backdrop,
    Camera,
    Clip,
    Game,
    Label,
    Music,
    Physics,
    Scene,
    Sheet,
    Sound,
    Sprite,
    Tile,
    TileMap,
    command,
    on_clip_end,
    on_land,
    on_wall,
    overlaps,
    saved,
    start_script,
    tween,
    wait,
)

JUMP = Sound("jump.mp3")
COIN = Sound("coin.mp3")
STOMP = Sound("stomp.mp3")
OUCH = Sound("ouch.mp3")
FANFARE = Sound("fanfare.mp3")
MAP_BOTTOM = 160
FINGER_TRAVEL = 0.7  # seconds
AGAIN = Label("{'Press Select' if on_tv else 'Tap'}, or say “new game”", at=(160, 60), anchor="center")
BEST = Label("Best {best}", at=(160, 44), anchor="center")


class Den(Sprite):
    sheet = Sheet("den.png", columns=2)
    clips = {"glow": Clip([0, 1], fps=2)}
    anchor = "feet"
    hitbox = (4, 160)  # Too tall to jump over.


class Coin(Sprite):
    sheet = Sheet("coin.png", columns=4)
    clips = {"spin": Clip([0, 1, 2, 3], fps=8)}


class Twinkle(Sprite):
    sheet = Sheet("twinkle.png", columns=4)
    clips = {"burst": Clip([0, 1, 2, 3], fps=12, mode="once")}
    pool = 4

    @on_clip_end("burst")
    def vanish(self):
        self.destroy()


class Beetle(Sprite):
    sheet = Sheet("beetle.png", columns=3)
    clips = {"walk": Clip([0, 1], fps=5), "flat": Clip([2])}
    anchor = "feet"
    hitbox = (14, 10)
    physics = Physics(gravity=600, sleeps=True)
    speed = 20
    vx = speed
    flat = False

    @on_wall
    def turn(self, side):
        self.flip_x = side == "right"
        self.vx = -self.speed if self.flip_x else self.speed

    def squash(self):
        self.flat, self.vx = True, 0
        self.play("flat")
        yield tween(self, "opacity", 0, 0.8)
        self.destroy()


class Hero(Sprite):
    sheet = Sheet("hero.png", columns=8)
    clips = {"idle": Clip([0, 1], fps=2), "run": Clip([2, 3, 4, 5]), "jump": Clip([6]), "fall": Clip([7])}
    anchor = "feet"
    hitbox = (10, 18)
    physics = Physics(gravity=600, friction=800, top_speed=(80, 300), edges=("stop", "pass"))
    pose = Sprite.platformer_pose
    checkpoint = (0.0, 0.0)
    last_push, let_go_at, leaping = 0.0, 0.0, False

    def start(self):
        self.checkpoint = self.x, self.y

    @command("left", "go left", key="ArrowLeft", button="←", release="stay", values={"way": -1})
    @command("right", "go right", "run", key="ArrowRight", button="→", release="stay", values={"way": 1})
    def run(self, way):
        self.ax = self.last_push = 800 * way
        self.leaping = False

    @command("stay", "wait")
    def stay(self):
        self.ax = 0
        self.let_go_at = game.time

    @command("jump", key="Space", swipe="up")
    def jump(self):
        if self.on_ground:
            self.vy = -270
            JUMP.play()

    @command(key="ArrowUp", button="↑")
    def leap(self):
        """There is only one finger. If it has just come from a run, that goes on until the fox lands."""
        if self.on_ground and not self.ax and game.time - self.let_go_at < FINGER_TRAVEL:
            self.ax, self.leaping = self.last_push, True
        self.jump()

    @on_land
    def land(self):
        if self.leaping:
            self.ax, self.leaping = 0, False

    def update(self):
        underfoot = game.tile_at(self.x, self.y - 1)
        if underfoot == "spikes" or self.y > MAP_BOTTOM + 24:
            self.lose_life()
        elif underfoot == "lantern":
            self.checkpoint = self.x, self.y

    @overlaps(Coin)
    def collect(self, coin):
        Twinkle.spawn(x=coin.x, y=coin.y)
        coin.destroy()
        game.score += 1
        game.best = max(game.best, game.score)
        COIN.play()

    @overlaps(Beetle)
    def meet(self, beetle):
        if beetle.flat:
            return
        if self.clip == "fall":
            start_script(beetle.squash())
            self.vy = -200
            STOMP.play()
        else:
            self.lose_life()

    @overlaps(Den)
    def arrive(self, den):
        FANFARE.play()
        game.go(Home)

    def lose_life(self):
        OUCH.play()
        game.lives -= 1
        if game.lives <= 0:
            game.go(GameOver)
        self.x, self.y = self.checkpoint
        self.ax = self.vx = self.vy = 0
        start_script(self.blink())

    def blink(self):
        for flash in range(8):
            self.visible = flash % 2 == 1
            yield wait(0.1)


class Woods(Scene):
    background = ["sky.png", Backdrop("hills.png", parallax=0.2, y=56), Backdrop("trees.png", parallax=0.5, y=48)]
    tilemap = TileMap(
        "level.csv",
        tiles=Sheet("tiles.png", columns=6, rows=3),
        solid=range(1, 8),
        one_way=[8, 9, 10],
        legend={11: Tile(kind="spikes"), 12: Tile(kind="lantern"), 30: Hero, 31: Coin, 32: Beetle, 33: Den},
    )
    camera = Camera(follow=Hero)
    music = Music("woods.mp3")
    hud = [Label("Coins {score}   Lives {lives}", at=(6, 4))]


class Ending(Scene):
    ready = False

    def start(self):
        yield wait(1)  # The player may still be pressing for a jump.
        self.ready = True

    @command("new game", key="Enter", tap=True)
    def new_game(self):
        if self.ready:
            game.restart()


class Home(Ending):
    background = "home.png"
    hud = [
        Label("Home, with {score} coins!", at=(160, 24), anchor="center", size=16),
        BEST,
        AGAIN,
    ]


class GameOver(Ending):
    background = "night.png"
    hud = [
        Label("Game over", at=(160, 24), anchor="center", size=18),
        BEST,
        AGAIN,
    ]


class FoxRun(Game):
    name = "autumn fox"
    score = 0
    lives = 3
    best = saved(0)

    def start(self):
        self.go(Woods)
        jump = "Press up or Select" if self.on_tv else "Slide your finger up"
        self.notice(f"Run home, and gather coins.\n{jump} to jump.")


game = FoxRun()
