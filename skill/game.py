"""A rabbit in a meadow, steered by voice, arrow keys or buttons."""

from apl_sprites import (
    Clip,
    Game,
    Label,
    Physics,
    Question,
    Sheet,
    Sound,
    Sprite,
    Tile,
    TileMap,
    command,
    exposed,
    overlaps,
    saved,
    start_script,
    wait,
)

HOP = Sound("hop.mp3")
MUNCH = Sound("munch.mp3")


class Carrot(Sprite):
    sheet = Sheet("carrot.png", columns=8)
    clips = {
        "ripe": Clip([0, 1, 0, 2], fps=4),
        "regrow": Clip([3, 4, 5, 6, 7], durations=[0.1, 0.1, 0.1, 4, 4], mode="once"),
    }
    anchor = "feet"
    hitbox = (8, 14)
    ripe = True

    def pose(self):
        return "ripe" if self.ripe else "regrow"

    def regrow(self):
        self.ripe = False
        yield wait(8)
        self.ripe = True


class MyChara(Sprite):
    sheet = Sheet("rabbit.png", columns=4, rows=3)
    clips = {
        "stay": Clip([0, 1, 0, 1, 2, 0, 3], durations=[0.5, 0.5, 0.5, 0.4, 0.15, 0.5, 0.3]),
        "walk": Clip([4, 5, 6, 7], fps=10),
        "jump": Clip([8]),
        "fall": Clip([9]),
    }
    anchor = "feet"
    hitbox = (14, 20)
    physics = Physics(gravity=600, edges=("stop", "pass"))
    speed = 60

    @command({"en-US": ["left", "go left"], "ja-JP": ["左", "左に行って"]}, key="ArrowLeft", button="←", release="stay")
    def walk_left(self):
        self.vx = -self.speed
        self.flip_x = True

    @command(
        {"en-US": ["right", "go right"], "ja-JP": ["右", "右に行って"]}, key="ArrowRight", button="→", release="stay"
    )
    def walk_right(self):
        self.vx = self.speed
        self.flip_x = False

    @command({"en-US": ["stay", "stand still"], "ja-JP": ["待て", "止まれ"]}, key="ArrowDown", button="■")
    def stay(self):
        self.vx = 0

    @command(
        {"en-US": ["jump", "hop"], "ja-JP": ["ジャンプ", "跳んで"]}, key=["ArrowUp", "Space"], button="↑", swipe="up"
    )
    def jump(self):
        if self.on_ground:
            self.vy = -250
            HOP.play()

    def pose(self):
        if not self.on_ground:
            return "jump" if self.vy < 0 else "fall"
        return "walk" if self.vx else "stay"

    @overlaps(Carrot)
    def eat(self, carrot):
        if carrot.ripe:
            start_script(carrot.regrow())
            game.score += 1
            game.best = max(game.best, game.score)
            MUNCH.play()


class Meadow(Game):
    name = {"en-US": "rabbit meadow", "ja-JP": "うさぎの原っぱ"}
    size = (320, 160)
    background = "meadow.png"
    tilemap = TileMap(
        [
            "                    ",
            "                    ",
            "         cc         ",
            "      c  []  c      ",
            "     [-]    [-]     ",
            "  c              c  ",
            " [--]          [--] ",
            "f,c *c , *@ , c*mc f",
            "====================",
            "#%##%###%##%####%##%",
        ],
        tiles=Sheet("tiles.png", columns=10),
        legend={
            "=": Tile(0, solid=True),
            "#": Tile(1, solid=True),
            "%": Tile(2, solid=True),
            "[": Tile(3, one_way=True),
            "-": Tile(4, one_way=True),
            "]": Tile(5, one_way=True),
            ",": 6,
            "*": 7,
            "m": 8,
            "f": 9,
            "c": Carrot,
            "@": MyChara,
        },
    )
    hud = [
        Label(
            {"en-US": "Carrots {score}   Best {best}", "ja-JP": "にんじん {score}　最高 {best}"},
            at=(6, 4),
            color="#27406b",
        )
    ]
    score = exposed(0)
    best = saved(0)
    how_many = Question(
        {"en-US": ["what's my score", "how many carrots"], "ja-JP": ["スコアを教えて", "にんじんは何本"]},
        answer={
            "en-US": "Your score is {score}, and your best is {best}.",
            "ja-JP": "にんじんは{score}本、最高記録は{best}本です。",
        },
    )


game = Meadow()
