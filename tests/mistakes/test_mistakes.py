"""Each typical mistake gets one message, with the right line and a remedy.

A row is the text to replace, what a beginner writes instead, and words from the message. The line that is blamed is the
last of the new text, or else the one that holds the row's fourth part.
"""

import linecache
import re
from pathlib import Path

import pytest

from apl_sprites import compiler
from apl_sprites.errors import GameError, GameWarning
from apl_sprites.testing import play
from tests.mistakes.starter import FILES, write

END, SPAWN, FIELD, BODY = "game = Hunt()", "Hero.spawn(x=24, y=8)", "speed = 60", "self.vx = self.speed"
JUMP, OVERLAPS = '@command("jump", key="Space")', "@overlaps(Coin)"
SHEET, CLIP, LABEL = 'Sheet("coin.png", columns=4)', "Clip([0, 1, 2, 3])", 'Label("Coins {score}")'
COIN_ART = f'sheet = {SHEET}\n    clips = {{"spin": {CLIP}}}'
ROOT = Path(__file__).parents[2]
SHIPPED = [ROOT / "skill" / "game.py", *sorted(ROOT.glob("examples/*/game.py"))]

AT_MODULE_LEVEL = [
    (END, "game = Hunt", "makes no game.*brackets"),
    (END, "hunt = Hunt()", r"game = Hunt\(\)"),
    (END, 'if __name__ == "__main__":\n    game = Hunt()', "not indented"),
    (END, "game = Game()", "your own subclass"),
    (END, "game = Hunt(640, 480)", r"size = \(320, 160\)"),
    (END, END + "\ngame.run()", "apl-sprites preview"),
    (END, END + "\ngame.start()", "runs start by itself.*Remove"),
    (END, END + "\ngame.give_up()", r"calls give_up.*go works only.*game\.py:\d+"),
    (END, END + "\ngame.fps = 500", "from 1 to 60"),
    (END, END + "\ngame.name = 'hunt'", "one word"),
    (END, END + "\ngame.background = 'nvay'", "navy"),
    (END, END + "\nCoin.pool = 0", "from 1 to"),
    ("score = 0", "score = 0\n    def __init__(self):\n        self.size = 640", "a width and a height"),
    ("score = 0", "score = 0\n    def __init__(self):\n        Hero.spawn(x=1)", "only while the game plays"),
    (END, END + "\nhero = Hero()", "in a method"),
    (END, END + '\n@command("cheat")\ndef cheat(): game.score += 1', "in no class"),
    ("import random", "import pygame_zero", "Install it"),
    ("import random", "import randon", 'Did you mean "random"'),
    ("from apl_sprites", "from apl_sprite", 'Did you mean "apl_sprites"'),
    ("import PRIZE", "import PRISE", 'Did you mean "PRIZE"'),
    ("from rules", "from .rules", "from rules import"),
    ("PRIZE = 1\n", "from game import game", "needs no import"),
    ("PRIZE = 1\n", "import game\nPRIZE = game.Hunt.score", "import each other"),
    ("PRIZE = 1\n", "PRIZE = 1 / 0", "ZeroDivisionError.*ordinary Python"),
    ("PRIZE = 1\n", "PRIZE = int(open('prize.txt').read())", r"Path\(__file__\)"),
    ("PRIZE = 1\n", "PRIZE = \u201c1\u201d", "word processor"),
]
IN_CLASSES = [
    ("class Hunt(Game):", "class Hunt:", r"class Hunt\(Game\)", END),
    ("class Hero(Sprite):", "class Hero:", r"class Hero\(Sprite\)"),
    ("class Over(Scene):", "class Over:", r"class Over\(Scene\)"),
    ("class Hero(Sprite):", "class Hero(Sprite)", "colon"),
    ("gravity=600", "gravity=10**30", "Give a number"),
    (FIELD, FIELD + "\n    hitbox = Box(10**9, 4)", "hitbox or its scale", "class Hero"),
    (FIELD, "self.speed = 60", "there is no self"),
    (FIELD, "speed: 60", "annotation gives it no value", BODY),
    (FIELD, "speed = '60'", "a number is needed", BODY),
    (FIELD, FIELD + "\n    x = game.size[0] / 2", "only in methods"),
    (BODY, BODY + "\n    def jump(self): pass", "replaces the jump on line 23"),
    (BODY, BODY + "\n        def start(self): pass", "inside update"),
    ("score = 0", "score = saved", r"saved\(0\)"),
    ("score = 0", 'score = "0"', "take away its quotes", "game.score += PRIZE"),
    (SPAWN, "self.spawn(Hero)", r"Hero\.spawn"),
    ("self.go(Over)", "self.go(Over())", "no brackets"),
]
IN_HANDLERS = [
    ("def jump(self):", "def jump():", r"def jump\(self\)"),
    ("def jump(self):", "def jump(self, event):", "no value for event.*remove it", JUMP),
    ("def give_up(self):", "def give_up(self, event):", "no phrase gives", '"give up"'),
    ("def collect(self, coin):", "def collect(self, coin, points):", "missing.*points"),
    (JUMP, JUMP[1:], "Write @command"),
    (JUMP, '@command("jump", keys="Space")', 'Did you mean "key"'),
    (JUMP, '@command("jump", "ArrowUp")', 'key="ArrowUp"'),
    (JUMP, '@command({"en-US": ["jump", 2]})', "what the player says"),
    (JUMP, "@command(jump)", "quote it"),
    (JUMP, "@on_tap()", "@on_tap, with no brackets"),
    (JUMP, '@on_wall("left")', "no brackets"),
    (OVERLAPS, "@overlaps", r"@overlaps\(Coin\)"),
    (OVERLAPS, "@overlaps(Hero)", '"Hero" in quotes'),
    (OVERLAPS, "@overlaps(Coin())", "no brackets"),
    (JUMP, '@on_event("se")', "built-in kind"),
    (COIN_ART, "", "Coin has no size.*sheet", OVERLAPS),
]
IN_METHODS = [
    (BODY, new, words)
    for new, words in {
        "self.vx == self.speed": "Assign with =",
        "self.x + 1": r"\+=",
        "self.speed++": r"no \+\+",
        "if self.x = 3: pass": "Compare with ==",
        "self.vx = 0,5": "a number is needed",
        "self.rect.x += 1": "x and y",
        "self.kill()": r"destroy\(\)",
        "self.opacity = 255": "from 0 to 1",
        "self.game.score += 1": "game by itself",
        "self.vx = game.widht": "width",
        "self.vx = Coin.x": r"Coin\.first\(\)\.x",
        "self.vx = random.random * 5": r"with \(\)",
        "self.physics.gravity = 0": r"self\.gravity",
        "Coin.destroy()": "on one sprite",
        "for coin in Coin: pass": r"Coin\.all\(\)",
        "for coin in Coin.all: pass": "Call it",
        "if Coin.first: pass": r"always true.*Coin\.first\(\)",
        "yield wait_until(self.x > 3)": "lambda",
        "game.hud[0].text = 'Hi'": "Assign a field",
        "quit()": r"game\.restart",
    }.items()
]
IN_ART_AND_LABELS = [
    (SHEET, 'Sheet("Coin.PNG", columns=4)', 'Did you mean "coin.png"'),
    (SHEET, "Sheet(coin.png, columns=4)", "quote it"),
    (SHEET, 'Sheet("coin.png", cols=4)', 'Did you mean "columns"'),
    (SHEET, 'Sheet("coin.png")', "columns and rows", CLIP),
    (SHEET, r'Sheet("C:\Users\me\coin.png")', "paths with /"),
    (SHEET, SHEET + ",", "comma"),
    (f"sheet = {SHEET}", "hitbox = (8, 8)", "clips, but no sheet", CLIP),
    (CLIP, "Clip([1, 2, 3, 4])", "0 to 3"),
    (CLIP, "Clip(0, 1, 2, 3)", r"It is Clip\(frames"),
    (CLIP, "Clip([0, 1], loop=False)", "mode="),
    ('Sound("step.mp3")', 'Sound("hero.png")', "Convert it"),
    ('"navy"', "(0, 0, 300)", "Give a colour"),
    (LABEL, 'Label(f"Coins {score}")', "Take away the f"),
    (LABEL, 'Label("Speed {Hero.speed}")', r"\{hero\.lives\}"),
    (LABEL, 'Label("Coins", at=(400, 300))', "off the stage.*320 by 160"),
    (LABEL, 'Label("Coins", at=None)', "two numbers"),
    ('"navy"', 'Backdrop("coin.png", size=(0.5, 8))', "repeat 640 times"),
    (LABEL, 'Label("Won", when=True)', "lambda self"),
    ("score = 0", 'score = 0\n    ask = Question("my score", answer="{scor}")', 'Did you mean "score"'),
]
IN_MAPS_AND_TABLES = [
    ('"c": Coin', '"C": Coin', 'Did you mean "C"', ".c..c."),
    ('"c": Coin', '"c": Coin, "c": Hero', "replaces the entry for 'c' on line 42"),
    ("legend=legend", 'legend=legend | {"x": 1, "x": 2}', "replaces the entry for 'x'"),
    ('"walk": Clip([1, 2])', '"walk": Clip([1, 2]), "idle": Clip([3])', "replaces the entry for 'idle'"),
    ('"step": STEP', '"step": STEP, "step": Sound("step.mp3")', "replaces the entry"),
    ('solid="#"', "solid=True", "a list of tiles"),
    (".c..c.", ".c\tc.", "column 3.*legend"),
    (".c..c.", "c" * 10, "pool 10 or more", "class Coin"),
    ("walk,0.1", "walk,100", "from 0 to 0.2"),
    ("walk,0.1", "walk,0.1s", "Give seconds"),
    ("se,step", "se,step.mp3", 'Did you mean "step"'),
    ("Data,sec,event,id\n", "", "Start the table", "walk,0.1"),
]
MISTAKES = AT_MODULE_LEVEL + IN_CLASSES + IN_HANDLERS + IN_METHODS + IN_ART_AND_LABELS + IN_MAPS_AND_TABLES
GUESSES = [
    (END, END + "\ngame.scroe = 5", 'Did you mean "score"'),
    (END, END + "\ndef update(): game.score += 1", "in no class"),
    (FIELD, FIELD + "\n    sign = Label('Hi')", "hud of the game"),
    (FIELD, FIELD + "\n    def draw(self): pass", "draw themselves"),
    (FIELD, FIELD + "\n    def on_key_down(self, key): pass", "@command"),
    (FIELD, FIELD + "\n    def on_tap(self): pass", "is a decorator"),
    ("score = 0", "score = 0\n    width, height = 640, 480", "size ="),
    (SPAWN, "pass", r"nothing spawns Hero.*Hero\.spawn", "class Hero"),
    (SPAWN, "Hero.spawn(pos=(24, 8))", "x and y"),
    ("self.go(Over)", "pass", r"game\.go\(Over\)", "class Over"),
    (JUMP, '@on_message("leap")', 'nothing sends "leap".*broadcast'),
    (f"{OVERLAPS}\n    def collect", "def collect", r'nothing runs Hero.collect.*@overlaps\("Coin"\)'),
    (FIELD, FIELD + "\n    def bump(self, it: 'Coin'): it.destroy()", r'@overlaps\("Coin"\)'),
    (FIELD, FIELD + "\n    def bump(self, other): self.vy = 0", "@overlaps"),
    (JUMP, '@on_event("dust")', 'no event of Hero has the kind "dust".*Add a row'),
    ("score = 0", 'score = 0\n    hud = [Label(f"Coins {score}")]', "starts with.*Take away the f"),
    (BODY, "vx = self.speed", r"Write self\.vx"),
    (BODY, "score = 5", r"Write game\.score"),
    (BODY, "self.rotation = 4", "angle"),
    (BODY, "if self.clip == 'wlak': pass", 'Did you mean "walk"'),
    (BODY, "if game.tile_at(self.x, self.y) == 'wal': pass", 'Did you mean "wall"'),
    (BODY, "if game.tile_at(self.x, self.y) == 'lava': pass", 'no map has.*kinds are "wall"'),
    (BODY, "if '#' != game.tile_at(self.x, self.y): pass", r"Tile\(kind="),
    (BODY, "if game.tile_at(self.x, self.y) in ('wall', 'ice'): pass", 'never gives "ice"'),
    (BODY, "kind = game.tile_at(0, 0)\n        if kind == 'ice': pass", 'never gives "ice"'),
    (BODY, "match game.tile_at(0, 0):\n            case 'wall' | 'ice': pass", 'never gives "ice"'),
    (BODY, "self.visable = False", 'that anything reads.*Did you mean "visible"'),
    (BODY, "self.angel = 4", 'Did you mean "angle"'),
    ("def collect(self, coin):", "def collect(coin):", r"collect\(self, coin\)"),
    (OVERLAPS, "# " + OVERLAPS, "nothing runs Hero.collect", "def collect"),
    (FIELD, FIELD + "\n    def grab(self, coin): coin.destroy()  # self.grab(Coin.first())", "nothing runs Hero.grab"),
    (SPAWN, "Hero.spawn(x=24, sepde=1)\n        Hero.spawn(sped=1)", 'Did you mean "speed"'),
    (SPAWN, "Coin.spawn(born=0).born += 1\n        Hero.spawn()\n        Coin.spawn(bron=1)", 'Did you mean "born"'),
    (FIELD, FIELD + "\n    gravity = 9", r"Physics\(gravity=9\)"),
    (FIELD, FIELD + "\n    title = Label('Hi')", "only in the hud"),
    (BODY, "self.color = 'red'", "Write tint"),
    (BODY, "self.text = '+10'", "give the class a hud"),
    (BODY, "yield self.play('walk')", "waits one tick"),
    *(
        ("score = 0", f"score = 0\n    {line}", words)
        for line, words in {
            "def updat(self): pass": 'Did you mean "update"',
            "def on_update(self): pass": 'Did you mean "update"',
            "def on_swipe(self, way): pass": "does not make it a handler",
            "music = 'theme.mp3'": r"Music\(",
            "font = 'Missing.ttf'": "device's font",
            "welcome = 'Hello'": r"Voice\(welcome=",
        }.items()
    ),
    (FIELD, FIELD + "\n    image = 'hero.png'", "sheet = Sheet"),
    (BODY, "game.scroe = 1", 'Did you mean "score"'),
    ("background =", "backgrond =", 'Did you mean "background"'),
]

pytestmark = pytest.mark.filterwarnings("error::apl_sprites.errors.GameWarning")


def test_the_starter_plays(tmp_path):
    p = play(write(tmp_path, FILES))
    p.wait(2)
    assert p.labels == ["Coins 2"]


REASONABLE = [
    (BODY, BODY + "\n        self.range = 30"),
    (FIELD, FIELD + "\n    def distance_to(self, coin): return abs(coin.x - self.x)"),
    (FIELD, FIELD + "\n    def hurt(self, damage): self.vy = damage"),
    (FIELD, FIELD + "\n    def _grab(self, coin): coin.destroy()"),
    (FIELD, FIELD + "\n    def on_hit(self): pass\n    def spare(self): self.on_hit()"),
    (FIELD, FIELD + "\n    def spare(self):\n        import os"),
    (
        JUMP,
        '@command("jump", key="Space", release="on_up")\n    def hop(self): pass\n    def on_up(self): pass',
    ),
    (BODY, "self.text = 'a'\n        self.vx = len(self.text)"),
    (BODY, "kind = game.tile_at(0, 0)\n        kind = kind or 'air'\n        if kind == 'air': self.vx = 1"),
    (BODY, "if game.tile_at(0, 0) in ('', 'wall'): self.vx = 1"),
    ('"c": Coin', '"c": Coin, "c": Coin'),
    ("import PRIZE", "import PRIZE\nWORDS = {'a': 1, 'a': 2}"),
]


@pytest.mark.parametrize(("old", "new"), REASONABLE)
def test_what_only_looks_like_a_mistake_plays(old, new, tmp_path):
    assert old in FILES["game.py"]
    assert play(write(tmp_path, FILES | {"game.py": FILES["game.py"].replace(old, new, 1)})).labels == ["Coins 0"]


def test_a_picture_is_not_a_game(tmp_path):
    with pytest.raises(GameError, match=r"(?s)coin.png: this is not a Python file.*game's \.py file"):
        play(write(tmp_path, FILES).with_name("coin.png"))


def spoilt(folder, old, new):
    [name] = [name for name, text in FILES.items() if old in text]
    return write(folder, FILES | {name: FILES[name].replace(old, new, 1)})


def title(row):
    return (row[1] or "no " + row[0]).splitlines()[-1].strip()


def assert_blames(row, folder, file, line):
    assert Path(file).parent == folder
    assert (row[3:] or row[1].splitlines())[-1].strip() in linecache.getline(file, line)


@pytest.mark.parametrize("row", MISTAKES, ids=title)
@pytest.mark.filterwarnings("ignore::apl_sprites.errors.GameWarning")
def test_a_mistake(row, tmp_path):
    with pytest.raises(GameError) as caught:
        play(spoilt(tmp_path, *row[:2]))
    error = caught.value
    assert error.remedy
    assert re.search(row[2], f"{error.cause} {error.remedy}")
    assert_blames(row, tmp_path, *error.where[:2])


@pytest.mark.parametrize("row", GUESSES, ids=title)
def test_a_guess_is_a_warning_and_the_game_builds(row, tmp_path):
    with pytest.warns(GameWarning) as caught:
        assert compiler.build(spoilt(tmp_path, *row[:2])).document
    [warning] = caught
    assert re.search(row[2], str(warning.message))
    assert_blames(row, tmp_path, warning.filename, warning.lineno)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_the_games_that_we_ship_get_no_warning(path):
    assert compiler.explain(path)
