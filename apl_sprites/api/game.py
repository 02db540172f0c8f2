"""The game and its scenes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from apl_sprites.api.declaration import Declaration, Pair, Text, on_device
from apl_sprites.api.hud import Label
from apl_sprites.api.maps import TileMap
from apl_sprites.api.pictures import Backdrop
from apl_sprites.api.skill import Shared
from apl_sprites.api.sound import Music
from apl_sprites.api.sprite import Actor, Alias
from apl_sprites.errors import caller

Background = str | os.PathLike[str] | Backdrop


@dataclass(eq=False)
class Camera(Declaration):
    """Keeps the first sprite of a class in the middle, as far as the map allows. `lag` is in seconds."""

    follow: type | str
    lag: float = 0

    def __post_init__(self) -> None:
        self._require("follow", isinstance(self.follow, type | str), "a sprite class, or its name")
        self._not_negative("lag")


class Stage(Actor):
    """What the game and its scenes can each put on the screen."""

    background: ClassVar[Background | Sequence[Background] | None] = None
    hud: ClassVar[Sequence[Label]] = ()
    tilemap: ClassVar[TileMap | None] = None
    camera: ClassVar[Camera | None]
    music: ClassVar[Music | None]

    _shared: ClassVar[dict[str, Shared]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        marked = {name: value for name, value in vars(cls).items() if isinstance(value, Shared)}
        cls._shared = cls._shared | marked
        for name, shared in marked.items():
            setattr(cls, name, shared.value)


class Scene(Stage):
    """A title, a level or a game over, with its own map, labels, hooks and commands. Enter it with `game.go`."""


class Game(Stage):
    """Subclass it, and make the one instance: `game = MyGame()`."""

    name: ClassVar[Text] = "my game"
    size: ClassVar[Pair] = (320, 160)
    fps: ClassVar[float] = 20

    time = Alias[float](writable=False)
    camera_x = Alias[float]()
    camera_y = Alias[float]()
    pointer_x = Alias[float](writable=False)
    pointer_y = Alias[float](writable=False)
    pointer_down = Alias[bool](writable=False)
    paused = Alias[bool](writable=False)
    scene = Alias[type[Scene] | None](writable=False)

    def __init__(self) -> None:
        self._made = caller()

    def go(self, scene: type[Scene]) -> None:
        """Switch at the tick's end. Sprites and the old scene's scripts end; the game's fields stay."""
        on_device("go")

    def restart(self) -> None:
        """Start again at the tick's end, with every field that is not saved reset."""
        on_device("restart")

    def say(self, text: Text) -> None:
        """Have Alexa speak."""
        on_device("say")

    def tile_at(self, x: float, y: float) -> str:
        """The kind of the tile at a point: "" where it has none, or outside the map."""
        on_device("tile_at")

    def solid_at(self, x: float, y: float) -> bool:
        on_device("solid_at")

    def set_tile(self, x: float, y: float, kind: str | None) -> None:
        """Change a changeable tile to another kind, or with `None` remove it."""
        on_device("set_tile")
