"""Text over the stage."""

from dataclasses import KW_ONLY, dataclass

from apl_sprites.api.declaration import Declaration, Pair, Text, is_text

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
class Label(Declaration):
    """Text whose `{fields}` follow the game. `when` names a field that shows it. `size` is in stage units."""

    text: Text
    at: Pair = (0, 0)
    anchor: str = "topleft"
    when: str | None = None
    _: KW_ONLY
    size: float | None = None
    color: str = "white"

    def __post_init__(self) -> None:
        self._require("text", is_text(self.text), 'text, such as "Score {score}"')
        self._require("when", isinstance(self.when, str | None), 'a field\'s name, such as "over"')
        self._pair("at")
        self._one_of("anchor", list(LABEL_ANCHORS))
        self._numbers("size", positive=True)
