"""Art in which every cell has its own colour, and ways to look at a game's screen and work."""

import atexit
import itertools
import shutil
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from apl_sprites import Sheet
from apl_sprites.compiler import compile_game
from apl_sprites.errors import GameWarning
from apl_sprites.simulator import Screen
from tests.art import helpers as art

game = None
"""In a game's methods this name means the game. Importing it only tells the linter so."""

FOLDER = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, FOLDER)
SMALL = Screen(640, 320)
"""Twice the default stage, and quick to draw."""
MARK = "mark"
_COLOURS = [(40 + 100 * (n % 3), 40 + 100 * (n // 3 % 3), 40 + 100 * (n // 9)) for n in range(27)]
_FILES = itertools.count()


def file(name, content):
    """Save a file in a folder of its own."""
    return art.save(FOLDER / str(next(_FILES)) / name, content)


def strip(count, size=16, marked=False):
    """With `marked`, the top left quarter of each cell is white."""
    picture = Image.new("RGBA", (count * size, size))
    for cell in range(count):
        picture.paste(_COLOURS[cell], (cell * size, 0, (cell + 1) * size, size))
        if marked:
            picture.paste("white", (cell * size, 0, cell * size + size // 2, size // 2))
    return picture


def cells(count=1, pixels=16, marked=False, **options):
    return Sheet(file("cells.png", strip(count, pixels, marked)), columns=count, **options)


def audio(kind, name):
    return kind(file(name, b"ID3\4" + name.encode()))


def seen(p, *places):
    """What shows at each place on the stage: a cell's number, MARK, None for black, or else the colour."""
    picture, to_screen = p.screenshot().convert("RGB"), p.stage_to_screen(p.engine.draw())
    names = dict(zip(_COLOURS, itertools.count())) | {(255, 255, 255): MARK, (0, 0, 0): None}
    colours = [picture.getpixel([int(dp * p.screen.pixels_per_dp) for dp in to_screen(*place)]) for place in places]
    return [next((names[known] for known in names if _alike(known, colour)), colour) for colour in colours]


def _alike(first, second):
    return all(abs(a - b) <= 4 for a, b in zip(first, second, strict=True))


def cells_in(asset):
    """The cells that an image holds."""
    colours = {colour[:3] for _, colour in art.decoded(asset).getcolors() if colour[3]}
    return sorted(map(_COLOURS.index, colours))


def work(p, ticks=10):
    """What the engine does in the next ticks."""
    p.engine.work.reset()
    p.step(ticks)
    return p.engine.work.total


def trace(p, read, ticks):
    """A value now, and after each tick but the last."""
    values = [read()]
    for _ in range(ticks - 1):
        p.step()
        values.append(read())
    return values


def refuses(cls, *words):
    """Building the game gives a message that has a place, a remedy and all these words."""
    with art.refused(*words):
        compile_game(cls())


def warns(cls, *words):
    """The game builds, with a warning that has all these words."""
    with pytest.warns(GameWarning) as caught:
        compile_game(cls())
    assert any(all(word in str(each.message) for word in words) for each in caught)
