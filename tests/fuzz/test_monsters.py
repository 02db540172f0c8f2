"""Input far past each limit is refused for that reason, under a cap on memory."""

import base64
import io
import json
import struct
import zlib
from textwrap import indent

import pytest
from PIL import Image

from tests.art.helpers import export, layer, save, strip, tileset, tmj, tmx
from tests.fuzz.capped import refusal


def game(update="pass", members="", before=""):
    body = f"name = 'big game'\nn = 0\n{members}\ndef update(self):\n    self.n += 1\n{indent(update, '    ')}"
    head = f"import itertools, math\nfrom apl_sprites import *\n{before}"
    return f"{head}\nclass Big(Game):\n{indent(body, '    ')}\ngame = Big()\n"


def out(expression, before=""):
    return game(f"self.out = {expression}", before=before)


def doubled(first, step):
    return game(f"a = {first}\n" + f"a = {step}\n" * 60 + "self.out = a")


def helpers(count, result):
    steps = (f"def f{n + 1}(x):\n    return {result.replace('F', f'f{n}')}\n" for n in range(count))
    return out(f"f{count}(self.n)", "def f0(x):\n    return x + 1\n" + "".join(steps))


DEEP, LARGE, ITEMS, WIDE = "nested", "number is too large", "limit is 100000", "longer than 1000"
SOURCES = {
    "bytes": (game() + "#" * 2_000_000, "larger than 1,000,000 bytes"),
    "brackets": (out("(" * 5_000 + "1" + ")" * 5_000), DEEP),
    "signs": (out("-" * 500 + "self.n"), DEEP),
    "more signs": (out("-" * 100_000 + "self.n"), DEEP),
    "a sum": (out("+".join(["self.n"] * 50_000)), DEEP),
    "ands": (out(" and ".join(["self.n"] * 5_000)), DEEP),
    "comparisons": (out(" < ".join(["self.n"] * 5_000)), DEEP),
    "cases": (game("match self.n:\n" + "".join(f" case {n}: self.n = 1\n" for n in range(5_000))), DEEP),
    "a chain of helpers": (helpers(2_000, "F(x) + 1"), "too deeply"),
    "helpers that double": (helpers(40, "F(F(x))"), "50000 statements"),
    "a power": (out("9 ** 9 ** 9"), LARGE),
    "pow": (out("pow(9, 9 ** 9)"), LARGE),
    "a shift": (out("1 << 10 ** 11"), LARGE),
    "factorial": (out("math.factorial(10 ** 8)"), LARGE),
    "comb": (out("math.comb(10 ** 9, 10 ** 8)"), LARGE),
    "round": (out("round(5, -10 ** 9)"), LARGE),
    "squares": (doubled("3", "a * a"), LARGE),
    "a width": (out("f'{1:9999999999}'"), WIDE),
    "a width after %": (out("'%9999999999d' % 1"), WIDE),
    "a label's width": (game(members="hud = [Label('{n:9999999999}')]"), WIDE),
    "repeated text": (out("'a' * 10 ** 10"), "100000 items"),
    "doubled text": (doubled("'ab'", "a + a"), ITEMS),
    "a doubled list": (doubled("[1]", "a + a"), ITEMS),
    "a doubled tuple": (doubled("(self.n,)", "(a, a)"), DEEP),
    "permutations": (out("list(itertools.permutations(range(20)))[self.n]"), "100000 items"),
    "a table": (out("T[self.n]", "T = [0] * 2_000_000"), ITEMS),
    "a range": (out("T[self.n]", "T = range(10 ** 12)"), ITEMS),
    "shared rows": (out("T[self.n]", "T = 0\nfor _ in range(7): T = [T] * 50"), ITEMS),
    "a list in itself": (out("T[self.n]", "T = []\nT.append(T)"), DEEP),
    "a grid": (game(members="board = Grid(10 ** 6, 10 ** 6)"), "4096 cells"),
    "a pool": (game(before="class Bee(Sprite):\n    pool = 10 ** 12"), "2000"),
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_source(tmp_path, name):
    source, reason = SOURCES[name]
    assert reason in refusal(save(tmp_path / "game.py", source))


@pytest.mark.parametrize("expression", ["0.5 in range(10 ** 12)", "sum(range(10 ** 12))", "list(range(10 ** 10))"])
def test_a_huge_range_is_never_written_out(tmp_path, expression):
    assert refusal(save(tmp_path / "game.py", out(expression))) is None


def test_thousands_of_branches_that_yield_overflow_no_stack(tmp_path):
    assert refusal(save(tmp_path / "game.py", game("if self.n:\n    yield\n" * 4_000))) is None


def vast_picture(side):
    """A PNG of one pixel, whose header says otherwise."""
    file = io.BytesIO()
    Image.new("RGBA", (1, 1)).save(file, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + file.getvalue()[24:29]
    return file.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + file.getvalue()[33:]


def inflating():
    packer = zlib.compressobj(1)
    block = packer.compress(bytes(10_000_000)) + packer.flush(zlib.Z_FULL_FLUSH)
    again = packer.compress(bytes(10_000_000)) + packer.flush(zlib.Z_FULL_FLUSH)
    return tmx(layer(base64.b64encode(block + again * 99).decode(), form='encoding="base64" compression="zlib"'))


SHEET = "class Bee(Sprite):\n    sheet = Sheet(FILE)"
EVENTS = "class Bee(Sprite):\n    sheet, clips, events = Sheet('tiles.png'), {'a': Clip([0])}, Events(FILE)"
SOUND = "class Bee(Sprite):\n    def start(self):\n        BUZZ.play()\nBUZZ = Sound(FILE)"
TILED, GRID = "TileMap(FILE)", "TileMap(FILE, tiles=Sheet('tiles.png', columns=8), legend={'#': 0})"
ROW, HEADINGS = layer("1,1,1,1,1,1"), "Data,sec,event,id\n"
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
FAR = [{"x": x, "y": x, "width": 1, "height": 1, "data": [1]} for x in (0, 10**5)]
VAST_FRAME = {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "sourceSize": {"w": 10**5, "h": 10**5}}
SPARSE = sentinel("SPARSE")
"""A file of 2 GB that takes no room."""
FILES = {
    "bytes.png": (SHEET, SPARSE, "50,000,000"),
    "pixels.png": (SHEET, lambda: vast_picture(9_000), "25,000,000"),
    "more-pixels.png": (SHEET, lambda: vast_picture(2**31 - 1), "25,000,000"),
    "bytes.json": (SHEET, SPARSE, "8,000,000"),
    "nesting.json": (SHEET, lambda: "[" * 90_000, "40"),
    "elements.json": (SHEET, lambda: "[" + "{}," * 2_600_000 + "{}]", "100,000"),
    "frames.json": (SHEET, lambda: json.dumps(export(17_000)), "16,384"),
    "tags.json": (SHEET, lambda: export(1, [{"name": f"{n}", "from": 0, "to": 0} for n in range(600)]), "500"),
    "padding.json": (SHEET, lambda: export() | {"frames": [VAST_FRAME]}, "25,000,000"),
    "bytes.mp3": (SOUND, SPARSE, "10,000,000"),
    "bytes.csv": (EVENTS, SPARSE, "2,000,000"),
    "events.csv": (EVENTS, lambda: HEADINGS + "a,0,se,b\n" * 6_000, "5,000"),
    "columns.csv": (EVENTS, lambda: "Data,sec,event" + ",more" * 300_000, "100"),
    "rows.csv": (GRID, lambda: "1\n" * 900_000, "20,000"),
    "places.csv": (GRID, lambda: ("1," * 900 + "\n") * 1_000, "250,000"),
    "ragged.txt": (GRID, lambda: "#" * 1_000_000 + "\n#" * 19_000, "250,000"),
    "entities.tmx": (TILED, lambda: f'<!DOCTYPE map [<!ENTITY e0 "a">{LAUGHS}]>' + tmx("&e12;"), "entit"),
    "nesting.tmx": (TILED, lambda: tmx("<group>" * 500_000), "40"),
    "elements.tmx": (TILED, lambda: tmx("<a/>" * 1_900_000), "100,000"),
    "places.tmx": (TILED, lambda: tmx(ROW).replace('width="3"', 'width="1000000000"'), "limit"),
    "inflating.tmx": (TILED, inflating, "ground"),
    "layers.tmx": (TILED, lambda: tmx(ROW * 300), "200"),
    "tilesets.tmx": (TILED, lambda: tmx(ROW, "".join(tileset("", f'firstgid="{n + 1}"') for n in range(200))), "100"),
    "pixels.tmx": (
        TILED,
        lambda: tmx(ROW).replace('tilewidth="4"', 'tilewidth="900000"', 1).replace('t="4"', 't="900"', 1),
        "50,000,000",
    ),
    "chunks.tmj": (TILED, lambda: tmj({"type": "tilelayer", "chunks": FAR}) | {"infinite": True}, "250,000"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file(tmp_path, name):
    use, content, reason = FILES[name]
    save(tmp_path / "tiles.png", strip(8))
    if content is SPARSE:
        with (tmp_path / name).open("wb") as file:
            file.truncate(2**31)
    else:
        save(tmp_path / name, content())
    use = use.replace("FILE", repr(name))
    source = game(members=f"tilemap = {use}") if use.startswith("TileMap") else game("Bee.spawn()", before=use)
    assert reason in refusal(save(tmp_path / "game.py", source))


COLOURS = "import enum\nColour = enum.Enum('Colour', ['a' * n for n in range(1, 41)])"
NAMES = "abcdef"
PHRASES = {
    "characters": ("@command('go ' * 100_000)\ndef go(self): pass", "200"),
    "sentences": (
        f"@command('go {' '.join(f'{{{n}}}' for n in NAMES)}')\n"
        f"def go(self, {', '.join(f'{n}: Colour' for n in NAMES)}): pass",
        "10000",
    ),
    "intents": (
        "".join(f"@command('{'a' * (n % 20 + 1)} {'b' * (n // 20 + 1)}')\ndef go{n}(self): pass\n" for n in range(260)),
        "250",
    ),
}


@pytest.mark.parametrize("name", PHRASES)
def test_phrases(tmp_path, name):
    members, reason = PHRASES[name]
    assert reason in refusal(save(tmp_path / "game.py", game(members=members, before=COLOURS)))
