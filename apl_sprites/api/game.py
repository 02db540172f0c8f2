"""The game and its scenes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from apl_sprites.api.declaration import Colour, Declaration, Pair, Text, is_rgb, on_device
from apl_sprites.api.hud import Bar, Label, Panel
from apl_sprites.api.maps import TileMap
from apl_sprites.api.pictures import Backdrop
from apl_sprites.api.skill import Shared
from apl_sprites.api.sound import Music
from apl_sprites.api.sprite import Actor, Alias
from apl_sprites.api.talker import Talker
from apl_sprites.errors import BuildError, caller

Background = Colour | os.PathLike[str] | Backdrop
YIELDING = frozenset(
    ["width", "height", "on_tv", "shake", "notice", "objects", "locale", "ask", "end", "heard", "speaking", "listening"]
)
"""Members of `Game` that become the user's own field as soon as the user's code assigns them."""


def layers_of(background: object) -> Sequence[object]:
    return background if isinstance(background, list | tuple) and not is_rgb(background) else [background]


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
    hud: ClassVar[Sequence[Label | Bar | Panel]] = ()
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


class Game(Stage, Talker):
    """Subclass it, and make the one instance: `game = MyGame()`."""

    name: ClassVar[Text] = "my game"
    size: ClassVar[Pair] = (320, 160)
    fps: ClassVar[float] = 20
    fit: ClassVar[str]

    time = Alias[float](writable=False)
    locale = Alias[str](writable=False)
    width = Alias[int](writable=False)
    height = Alias[int](writable=False)
    on_tv = Alias[bool](writable=False)
    camera_x = Alias[float]()
    camera_y = Alias[float]()
    pointer_x = Alias[float](writable=False)
    pointer_y = Alias[float](writable=False)
    pointer_down = Alias[bool](writable=False)
    paused = Alias[bool](writable=False)
    scene = Alias[Any](writable=False)  # Its fields depend on which scene it is.

    def __init__(self) -> None:
        if type(self) is Game:
            raise BuildError(caller(), "Game is only the base of a game", "Call your own subclass: game = MyGame().")

    if not TYPE_CHECKING:  # Otherwise mypy would allow any misspelt field.

        def __setattr__(self, name: str, value: object) -> None:
            """What `__init__` or module-level code declares counts as if the class had."""
            if isinstance(value, Shared):
                type(self)._shared = self._shared | {name: value}
                setattr(type(self), name, value.value)
            elif isinstance(value, Declaration) or name in (
                "name",
                "size",
                "fps",
                "fit",
                "background",
                "hud",
                *YIELDING,
            ):
                setattr(type(self), name, value)
            else:
                super().__setattr__(name, value)

    def go(self, scene: type[Scene], fade: float = 0) -> None:
        """Switch at the tick's end. Sprites and the old scene's scripts end; the game's fields stay.

        With `fade`, the screen goes through black in that many seconds, and the switch comes halfway.
        """
        on_device("go")

    def notice(self, text: Text, final: bool = False) -> Any:
        """Pause, and show the text until the player taps, presses Select or says "continue". `yield` it to go on then.

        Any command also ends it, unless it is `final`, as a result should be: a spoken word can come late.
        """
        on_device("notice")

    def shake(self, seconds: float = 0.3) -> None:
        """Shake the stage, but not its hud or the buttons."""
        on_device("shake")

    def restart(self) -> None:
        """Start again at the tick's end, with every field that is not saved reset."""
        on_device("restart")

    def send_event(self, name: str, *values: object) -> None:
        """Send the skill a UserEvent whose arguments are the name and the values."""
        on_device("send_event")

    def tile_at(self, x: float, y: float) -> str:
        """The kind of the tile at a point: "" where it has none, or outside the map."""
        on_device("tile_at")

    def objects(self, kind: str) -> Sequence[Any]:
        """The objects of a class in the Tiled map that is showing, such as its triggers or its paths."""
        on_device("objects")

    def solid_at(self, x: float, y: float) -> bool:
        on_device("solid_at")

    def set_tile(self, x: float, y: float, kind: str | None) -> None:
        """Change a changeable tile to another kind, or with `None` remove it."""
        on_device("set_tile")
