"""A cat with a sword holds the ford against ten imps. The timing of every move is in moves.csv."""

from apl_sprites import (
    Box,
    Clip,
    Events,
    Game,
    Grid,
    Label,
    Music,
    Physics,
    Sheet,
    Sound,
    Sprite,
    Tile,
    TileMap,
    command,
    overlaps,
    saved,
    start_script,
    tween,
    wait,
    wait_until,
)

FLOOR = 128
HEARTS = 5
FULL_HEART, EMPTY_HEART = 1, 2
IMPS = 10

SWISH = Sound("swish.mp3")
RUSTLE = Sound("rustle.mp3")
SPLASH = Sound("splash.mp3")
THUD = Sound("thud.mp3")
PLUNGE = Sound("plunge.mp3")
THWACK = Sound("thwack.mp3")
MEOW = Sound("meow.mp3")
GONG = Sound("gong.mp3")


class Effect(Sprite):
    clips = {"burst": Clip([0, 1, 2, 3], fps=15, mode="once")}
    anchor = "feet"
    layer = 1


class Arc(Effect):
    sheet = Sheet("arc.png", columns=4)
    pool = 2


class Leaves(Effect):
    sheet = Sheet("leaves.png", columns=4)
    pool = 4


class Spray(Effect):
    sheet = Sheet("spray.png", columns=4)
    pool = 4


class Imp(Sprite):
    sheet = Sheet("imp.png", columns=5)
    clips = {"walk": Clip([0, 1, 2, 3], fps=8), "reel": Clip([4])}
    anchor = "feet"
    hitbox = (12, 16)
    pool = 4
    speed = 34
    health = 2
    reeling = False

    def update(self):
        cat = Cat.first()
        if cat and not self.reeling and abs(cat.x - self.x) > 4:
            self.flip_x = cat.x < self.x
            self.vx = -self.speed if self.flip_x else self.speed

    def pose(self):
        return "reel" if self.reeling else "walk"

    def reel(self, way):
        self.reeling, self.vx = True, 130 * way
        yield tween(self, "vx", 0, 0.5)
        if self.health <= 0:
            yield tween(self, "opacity", 0, 0.3)
            game.beaten += 1
            game.best = max(game.best, game.beaten)
            if game.beaten == IMPS:
                start_script(game.finish())
            self.destroy()
        self.reeling = False


class Cat(Sprite):
    sheet = Sheet("cat.png", columns=6, rows=2)
    clips = {
        "idle": Clip([0, 1], fps=2),
        "run": Clip([2, 3, 4, 5], fps=10),
        "leap": Clip([6, 7], durations=[0.4, 0.4]),
        "slash": Clip([8, 9, 10], durations=[0.1, 0.1, 0.25], mode="once"),
        "hurt": Clip([11], durations=[0.4], mode="once"),
    }
    events = Events(
        "moves.csv",
        sounds={"swish": SWISH, "meow": MEOW},
        effects={"arc": Arc},
        footsteps={
            "light": {"grass": (RUSTLE, Leaves), "water": (SPLASH, Spray)},
            "heavy": {"grass": (THUD, Leaves), "water": (PLUNGE, Spray)},
        },
    )
    anchor = "feet"
    hitbox = (12, 22)
    blade = Box(32, 28, at=(18, 0))
    physics = Physics(gravity=700, edges=("stop", "pass"))
    armoured = False

    @command("left", key="ArrowLeft", button="←", release="stay")
    def left(self):
        self.vx, self.flip_x = -70, True

    @command("right", key="ArrowRight", button="→", release="stay")
    def right(self):
        self.vx, self.flip_x = 70, False

    @command("stay")
    def stay(self):
        self.vx = 0

    @command("leap", "jump", key="ArrowUp", button="↑", swipe="up")
    def leap(self):
        if self.on_ground:
            self.vy = -250

    @command("slash", "attack", key="Space", button="╳")
    def slash(self):
        self.play("slash")

    def pose(self):
        if not self.on_ground:
            return "leap"
        return "run" if self.vx else "idle"

    @overlaps(Imp, box="blade", first=True)
    def strike(self, imp):
        if imp.health > 0:
            imp.health -= 1
            start_script(imp.reel(-1 if self.flip_x else 1))
            THWACK.play()

    @overlaps(Imp)
    def get_bitten(self, imp):
        if self.armoured or imp.reeling or game.health == 0:
            return
        self.play("hurt")
        start_script(imp.reel(-1 if imp.x < self.x else 1))
        game.lose_heart()
        if game.health == 0:
            start_script(self.faint())
            start_script(game.finish())

    def faint(self):
        yield tween(self, "opacity", 0, 0.8)
        self.destroy()


class Ford(Game):
    name = "moonlit ford"
    background = "night.png"
    music = Music("ford.mp3")
    tilemap = TileMap(
        [" " * 20] * 8 + ["======<~~~~~~>======", "##%#####%###%####%##"],
        tiles=Sheet("tiles.png", columns=6),
        legend={
            "=": Tile(0, kind="grass", solid=True),
            "<": Tile(1, kind="grass", solid=True),
            "~": Tile(2, kind="water", solid=True),
            ">": Tile(3, kind="grass", solid=True),
            "#": 4,
            "%": 5,
        },
    )
    hearts = Grid(HEARTS, 1, FULL_HEART, sheet=Sheet("hearts.png", columns=3), at=(6, 5))
    hud = [Label(f"Imps {{beaten}} of {IMPS}   Best {{best}}", at=(160, 4), anchor="top")]
    health = HEARTS
    beaten = 0
    best = saved(0)

    def start(self):
        Cat.spawn(x=72, y=FLOOR)
        self.notice(f"Hold the ford against ten imps.\nSlash with {'Select' if self.on_tv else '╳'}.")
        for number in range(IMPS):
            yield wait_until(lambda: len(Imp.all()) < 3)
            Imp.spawn(x=-12 if number % 3 == 2 else 332, y=FLOOR, speed=34 + 2 * number)
            yield wait(2)

    def finish(self):
        GONG.play()
        yield wait(1.5)
        verdict = "The ford is safe" if self.health else "The imps have won"
        yield self.notice(f"{verdict}\nImps {self.beaten}", final=True)
        self.restart()

    def lose_heart(self):
        self.health -= 1
        self.hearts[self.health, 0] = EMPTY_HEART


game = Ford()
