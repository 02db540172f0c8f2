"""How a sprite moves, and what part of it can be hit."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from apl_sprites.api.declaration import Declaration, Pair, is_number

Edge = Literal["pass", "stop", "bounce", "wrap", "vanish"]
EDGES = ("pass", "stop", "bounce", "wrap", "vanish")


@dataclass(eq=False)
class Box(Declaration):
    """A hit box, aligned at the sprite's anchor and moved by `at`, which mirrors when the sprite flips."""

    width: float
    height: float
    _: KW_ONLY
    at: Pair = (0, 0)

    def __post_init__(self) -> None:
        self._numbers("width", "height", positive=True)
        self._pair("at")


@dataclass(eq=False)
class Physics(Declaration):
    """Forces, walls and edges. `top_speed` and `edges` take one value, or one for each of x and y."""

    _: KW_ONLY
    gravity: float = 0
    friction: float = 0
    top_speed: float | Pair | None = None
    walls: bool = True
    edges: Edge | tuple[Edge, Edge] = "pass"
    sleeps: bool = False

    def __post_init__(self) -> None:
        self._require("gravity", is_number(self.gravity), "a number")
        self._not_negative("friction")
        if isinstance(self.top_speed, tuple):
            self._pair("top_speed", positive=True)
        else:
            self._numbers("top_speed", positive=True)
        if isinstance(self.edges, tuple):
            paired = len(self.edges) == 2 and all(edge in EDGES for edge in self.edges)
            self._require("edges", paired, 'one for x and one for y, such as ("stop", "vanish")')
        else:
            self._one_of("edges", EDGES)
