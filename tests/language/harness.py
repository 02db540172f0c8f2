"""Build games from text, and hold them against CPython."""

import math
import os
import tempfile
import textwrap
from collections import deque
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from types import FunctionType, MethodType

import pytest

from apl_sprites import compiler
from apl_sprites.bundle.forms import Record
from apl_sprites.errors import BuildError, GameFault
from apl_sprites.testing import play
from apl_sprites.testing.views import Cells, View, fields
from tests.language.model import Model

IMPORTS = """\
import math
import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from apl_sprites import *
"""
PYTHON_FAULTS = (ArithmeticError, LookupError, ValueError)


def seeds(count):
    """SEEDS=100:600 in the environment tries others."""
    return range(*map(int, os.environ.get("SEEDS", str(count)).split(":")))


def indented(text, levels=1):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "    " * levels)


def game_of(members, before=""):
    """A whole game, from the body of its class and what stands before that."""
    return f"{IMPORTS}\n{indented(before, 0)}\n\nclass Test(Game):\n{indented(members)}\n\ngame = Test()\n"


def updating(body, fields="", before=""):
    """A game whose update is `body`. Its field `n` counts the ticks, so the compiler cannot know it."""
    return game_of(f"n = 0\n{indented(fields, 0)}\ndef update(self):\n    self.n += 1\n{indented(body)}", before)


def build(source, without=()):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.py")
        path.write_text(source, "utf-8")
        return compiler.build(path, without)


def has_heap(source):
    return any(name.startswith("_heap") for name in build(source).classes["Test"]["fields"])


def refusal(source):
    """The error, and the line that it points at."""
    with pytest.raises(BuildError) as caught:
        build(source)
    error = caught.value
    assert Path(error.where.file).name == "game.py"
    return f"{error.cause}. {error.remedy}", source.splitlines()[error.where.line - 1].strip()


def alike(got, wanted):
    if isinstance(got, Cells):
        return alike(got.cells, wanted.cells)
    if isinstance(wanted, Enum):
        return got in (wanted.name, wanted.value, str(wanted.value))
    if isinstance(wanted, float):
        return isinstance(got, int | float) and math.isclose(got, wanted, rel_tol=1e-12, abs_tol=1e-12)
    if got is ... or isinstance(got, View):  # It holds itself, or is a sprite, whose fields are compared in their turn.
        return wanted is not None
    if isinstance(wanted, Mapping):
        return isinstance(got, dict) and alike(list(got.items()), list(wanted.items()))
    if isinstance(wanted, set | frozenset):
        return isinstance(got, set) and len(got) == len(wanted) and all(any(alike(a, b) for a in got) for b in wanted)
    if isinstance(wanted, MethodType):
        return got._function == wanted.__name__
    if isinstance(got, Record) and not isinstance(wanted, tuple):
        held = vars(got) | {"__class__": vars(got).get("_class", type(wanted))}
        return all(alike(value, getattr(wanted, name, None)) for name, value in held.items() if name != "_class")
    if isinstance(wanted, list | tuple | deque | range):
        return isinstance(got, list | tuple) and len(got) == len(wanted) and all(map(alike, got, wanted, strict=True))
    return got == (wanted.__name__ if isinstance(wanted, FunctionType) else wanted)


def _differences(view, actor):
    pairs = {name: (got, vars(actor)[name]) for name, got in fields(view).items() if name in vars(actor)}
    return {name: pair for name, pair in pairs.items() if not alike(*pair)}


def assert_agrees(source, ticks=6, without=(), snapshots=None, may_raise=False):
    """Every public field is the same after every tick. With `may_raise`, that is until CPython raises."""
    __tracebackhide__ = True
    bundle = build(source, without)
    game = None
    for tick in range(ticks + 1):
        try:
            model.step() if tick else (model := Model(source, snapshots))  # noqa: F821
        except PYTHON_FAULTS:
            if may_raise:
                return
            raise
        try:
            game.step() if game else (game := play(bundle))
        except GameFault as fault:
            raise AssertionError(f"a fault in tick {tick}, where CPython has none: {fault}\n{source}") from None
        pairs = [(game.game, model.game)]
        for cls in model.classes:
            pairs += zip(game.all(cls), cls.all(), strict=True)
        for view, actor in pairs:
            wrong = _differences(view, actor)
            assert not wrong, f"in tick {tick}, {view} has (compiled, CPython) {wrong}\n{source}"
