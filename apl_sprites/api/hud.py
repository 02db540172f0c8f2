"""Text over the stage."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from types import FunctionType

from apl_sprites.api.declaration import Colour, Pair, Template, Text, is_rgb, is_text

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


@dataclass(eq=False)
class Label(Template):
    """Text whose `{fields}` follow the game. `size` is in stage units.

    `when` shows it: a test of its scene or game, such as `"over"`, `"lives == 0"` or `lambda self: self.lives == 0`.
    """

    text: Text
    at: Pair = (0, 0)
    anchor: str = "topleft"
    when: str | Callable[..., object] | None = None
    _: KW_ONLY
    size: float | None = None
    color: Colour = "white"

    def __post_init__(self) -> None:
        self._require("text", is_text(self.text), 'text, such as "Score {score}"')
        is_written = isinstance(self.when, str) and self.when.strip()
        wanted = 'a test, such as "lives == 0" or lambda self: self.lives == 0'
        self._require("when", is_written or isinstance(self.when, FunctionType | None), wanted)
        wanted = 'a name such as "gold", or red, green and blue from 0 to 255'
        self._require("color", isinstance(self.color, str) or is_rgb(self.color), wanted)
        self._pair("at")
        self._one_of("anchor", list(LABEL_ANCHORS))
        self._numbers("size", positive=True)
