"""Widgets: the labels, bars, panels and buttons that are drawn over the stage, or with a sprite."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from types import FunctionType

from apl_sprites.api.declaration import Colour, Pair, Template, Text, is_number, is_rgb, is_text
from apl_sprites.api.pictures import Sheet

LABEL_ANCHORS = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "feet": (0.5, 1),
    "bottomright": (1, 1),
}


type Formula = str | Callable[..., object]
"""An expression of fields, such as `"lives == 0"` or `lambda self: self.lives == 0`."""


def _is_formula(value: object) -> bool:
    return isinstance(value, FunctionType) or (isinstance(value, str) and bool(value.strip()))


class Widget(Template):
    """`at` is the place of the point of its box that `anchor` names, in stage units. `when` shows it."""

    at: Pair | None
    anchor: str
    when: Formula | None
    color: Colour

    def __post_init__(self) -> None:
        wanted = 'a test, such as "lives == 0" or lambda self: self.lives == 0'
        self._require("when", self.when is None or _is_formula(self.when), wanted)
        self._colour("color")
        self._pair("at")
        self._one_of("anchor", list(LABEL_ANCHORS))

    def _colour(self, name: str) -> None:
        holds = isinstance(value := getattr(self, name), str) or is_rgb(value)
        self._require(name, holds, 'a name such as "gold", or red, green and blue from 0 to 255')


@dataclass(eq=False)
class Label(Widget):
    """Text whose `{fields}` follow the game. `size` is the font's."""

    text: Text
    at: Pair = (0, 0)
    anchor: str = "topleft"
    when: Formula | None = None
    _: KW_ONLY
    size: float | None = None
    color: Colour = "white"

    def __post_init__(self) -> None:
        self._require("text", is_text(self.text), 'text, such as "Score {score}"')
        super().__post_init__()
        self._numbers("size", positive=True)


@dataclass(eq=False)
class Bar(Widget):
    """A gauge, filled from the left to `value` out of `maximum`."""

    value: float | Formula
    maximum: float | Formula
    at: Pair = (0, 0)
    size: Pair = (48, 6)
    color: Colour = "limegreen"
    anchor: str = "topleft"
    when: Formula | None = None
    _: KW_ONLY
    background: Colour = "#00000080"

    def __post_init__(self) -> None:
        for name in ("value", "maximum"):
            holds = is_number(given := getattr(self, name)) or _is_formula(given)
            self._require(name, holds, 'a number, or an expression such as "health"')
        super().__post_init__()
        self._pair("size", positive=True)
        self._colour("background")


@dataclass(eq=False)
class Panel(Widget):
    """A filled box. `radius` rounds its corners. The labels that follow it, and lie on it, wrap at its edge."""

    at: Pair = (0, 0)
    size: Pair = (96, 32)
    color: Colour = "#000000b0"
    radius: float = 0
    when: Formula | None = None
    anchor: str = "topleft"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._pair("size", positive=True)
        self._not_negative("radius")


@dataclass(eq=False)
class Button(Widget):
    """A command's button. Without `at` it stands among the automatic ones.

    With a `sheet` it shows that sheet's `cell`, and `text` is only what a screen reader says.
    """

    text: Text = ""
    at: Pair | None = None
    size: Pair | None = None
    anchor: str = "topleft"
    when: Formula | None = None
    _: KW_ONLY
    color: Colour = "#4a5370e6"
    sheet: Sheet | None = None
    cell: int = 0

    def __post_init__(self) -> None:
        self._require("sheet", isinstance(self.sheet, Sheet | None), 'a sheet, such as Sheet("icons.png", columns=4)')
        self._require("text", is_text(self.text) and (self.text or self.sheet), 'text, such as "Feed", or a sheet=')
        super().__post_init__()
        self._pair("size", positive=True)
        self._whole(0, "cell")
        self._require("at", self.at or not (self.size or self.sheet), "a place too, such as at=(8, 120)")
